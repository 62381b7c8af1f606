"""A drawing as SVG. Its text stays text, which the viewer sets in a font no wider than the one measured.

Every figure on a page is one, and matplotlib's own writer takes twenty times as long.
"""

import io
from base64 import b64encode
from collections.abc import Iterator
from html import escape

from tacostat.render.figures.canvas import (
    EDGE,
    Area,
    Curve,
    Drawing,
    Label,
    Points,
    Raster,
    Shape,
    marker_outline,
    polylines,
)
from tacostat.work_budget import checked

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def svg_of(drawing: Drawing, title: str, description: str) -> bytes:
    width, height = drawing.size
    pens = (shape.pen for shape in drawing.shapes if isinstance(shape, Curve))
    markers = dict.fromkeys((pen.marker, pen.marker_size) for pen in pens if pen.marker)
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xml:space="preserve" '
        f'width="{width:g}pt" height="{height:g}pt" viewBox="0 0 {width:g} {height:g}" stroke-linejoin="round">',
        f"<title>{escape(title)}</title><desc>{escape(description, quote=False)}</desc>",
        f"<defs>{''.join(_marker(*marker) for marker in markers)}</defs>",
        f'<rect width="{width:g}" height="{height:g}" fill="#fff"/>',
    ]
    for top, shapes in drawing.layers:
        lines.append(f'<g transform="translate(0 {top:g})">')
        lines += (element for shape in checked(shapes) for element in _elements(shape))
        lines.append("</g>")
    return "\n".join([*lines, "</svg>\n"]).encode()


def _elements(shape: Shape) -> Iterator[str]:
    match shape:
        case Label(x, y, text, align, colour, upright, font):
            turn = f' transform="rotate(-90 {x:.2f} {y:.2f})"' * upright
            yield (
                f'<text x="{x:.2f}" y="{y:.2f}" text-anchor="{_ANCHORS[align]}" fill="{colour}"{turn} font-family='
                f'"{font.families}" font-size="{font.size:g}" font-weight="{font.weight}">{escape(text)}</text>'
            )
        case Curve():
            yield from _curve(shape)
        case Area(polygons, fill, edge, opacity):
            outline = "".join(f"{_path(polygon)}Z" for polygon in polygons)
            yield f'<path d="{outline}" fill="{fill}" stroke="{edge}" stroke-width="{EDGE}" opacity="{opacity:g}"/>'
        case Raster(_, left, top, side):
            from PIL import Image

            Image.fromarray(shape.enlarged).save(png := io.BytesIO(), "png")
            yield (
                f'<image x="{left:g}" y="{top:g}" width="{side:g}" height="{side:g}" '
                f'xlink:href="data:image/png;base64,{b64encode(png.getvalue()).decode()}"/>'
            )


def _curve(curve: Curve) -> Iterator[str]:
    points, pen, _ = curve
    if pen.width:
        dashes = f' stroke-dasharray="{" ".join(f"{n * pen.width:g}" for n in pen.dashes)}"' * bool(pen.dashes)
        ends = ' stroke-linecap="square"' * pen.square_ends
        stroke = f'stroke="{pen.colour}" stroke-width="{pen.width:g}"{dashes}{ends}'
        yield f'<path d="{_path(points)}" fill="none" {stroke}/>'
    if pen.marker:
        name, known = _marker_id(pen.marker, pen.marker_size), curve.marked_points.tolist()
        uses = "".join(f'<use xlink:href="#{name}" x="{x:.2f}" y="{y:.2f}"/>' for x, y in known)
        yield f'<g fill="{pen.colour}" fill-opacity="{pen.opacity:g}">{uses}</g>'


def _path(points: Points) -> str:
    return "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in line) for line in polylines(points))


def _marker_id(marker: str, size: float) -> str:
    return f"marker-{ord(marker)}-{size:g}"


def _marker(marker: str, size: float) -> str:
    if marker == "o":
        return f'<circle id="{_marker_id(marker, size)}" r="{size / 2:g}"/>'
    return f'<path id="{_marker_id(marker, size)}" d="{_path(marker_outline(marker, size))}Z"/>'
