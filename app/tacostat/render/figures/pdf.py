"""Drawings of lines, areas and the usual characters as PDF, a page for each.

matplotlib, which draws all others, takes 40 ms for a diagram, and half a second to import what it needs.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from tacostat.render.figures.canvas import EDGE, Area, Curve, Drawing, Label, Points, Raster, marker_outline, polylines
from tacostat.render.figures.lettering import USUAL_CHARACTERS, Lettering, metrics, quick_to_embed
from tacostat.render.outline import CREDIT
from tacostat.work_budget import checked

_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def /CMapName /Adobe-Identity-UCS def
/CMapType 2 def 1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def can_write(pages: Sequence[Drawing]) -> bool:
    """Other characters may need another font, or joining, as in Arabic."""
    return all(
        USUAL_CHARACTERS.issuperset(shape.text) if isinstance(shape, Label) else not isinstance(shape, Raster)
        for page in pages
        for shape in page.shapes
    )


def pdf_of(pages: Sequence[Drawing], title: str, description: str) -> bytes:
    """Write a PDF with no date, so that the same figure is the same bytes."""
    objects: list[bytes] = []

    def add(content: str | bytes) -> str:
        objects.append(content.encode() if isinstance(content, str) else content)
        return f"{len(objects)} 0 R"

    # The tree of pages is written last, but each page refers to it.
    tree, shapes = add(""), [shape for page in pages for shape in page.shapes]
    fonts = ""
    runs = (run for shape in shapes if isinstance(shape, Label) for run in shape.font.runs(shape.text))
    for file in dict(runs):
        name, descriptor, widths, program, to_unicode = _font(file)
        described = add(f"<< /Type /FontDescriptor /FontName {name} {descriptor} /FontFile2 {add(program)} >>")
        glyphs = add(
            f"<< /Type /Font /Subtype /CIDFontType2 /BaseFont {name} /FontDescriptor {described} /W [{widths}] "
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /CIDToGIDMap /Identity >>"
        )
        font = f"/Subtype /Type0 /BaseFont {name} /Encoding /Identity-H /ToUnicode {add(to_unicode)}"
        fonts += f"/{file.stem} {add(f'<< /Type /Font {font} /DescendantFonts [{glyphs}] >>')} "
    opacities = sorted({shape.opacity for shape in shapes if isinstance(shape, Curve | Area)} - {1})
    states = " ".join(f"/A{opacity:g} << /CA {opacity:g} /ca {opacity:g} >>" for opacity in opacities)
    kids = [
        add(
            f"<< /Type /Page /Parent {tree} /MediaBox [0 0 {page.size.width:g} {page.size.height:g}] /Resources "
            f"<< /Font << {fonts}>> /ExtGState << {states} >> >> /Contents {add(_stream(_content(page)))} >>"
        )
        for page in pages
    ]
    objects[0] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>".encode()
    texts = {"Title": title, "Subject": description, "Creator": CREDIT}
    info = add(f"<< {' '.join(f'/{key} <feff{_utf16(text)}>' for key, text in texts.items())} >>")
    root = add(f"<< /Type /Catalog /Pages {tree} >>")

    file_bytes, index = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), f"0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(file_bytes):010d} 00000 n \n"
        file_bytes += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = f"<< /Size {len(objects) + 1} /Root {root} /Info {info} >>"
    return bytes(file_bytes) + f"xref\n{index}trailer\n{trailer}\nstartxref\n{len(file_bytes)}\n%%EOF\n".encode()


def _content(page: Drawing) -> bytes:
    width, height = page.size
    lines = [f"1 g 0 0 {width:g} {height:g} re f 1 j"]
    for top, shapes in page.layers:
        lines.append(f"q 1 0 0 -1 0 {height - top:g} cm")
        for shape in checked(shapes):
            if isinstance(shape, Label):
                lines.append(_text(shape))
            elif isinstance(shape, Curve | Area):
                lines += ["q", f"/A{shape.opacity:g} gs" * (shape.opacity < 1), *_painting(shape), "Q"]
        lines.append("Q")
    return "\n".join(lines).encode()


def _text(label: Label) -> str:
    x, y, font = label.x, label.y, label.font
    matrix = f"0 -1 -1 0 {x:.2f} {y + label.lead:.2f}" if label.upright else f"1 0 0 -1 {x - label.lead:.2f} {y:.2f}"
    runs = (
        f"/{file.stem} {font.size:g} Tf <{''.join(map(_glyphs(file).__getitem__, text))}> Tj"
        for file, text in font.runs(label.text)
    )
    return f"BT {_rgb(label.colour)} rg {matrix} Tm {' '.join(runs)} ET"


def _painting(shape: Curve | Area) -> Iterator[str]:
    if isinstance(shape, Area):
        filled, edged = shape.fill != "none", shape.edge != "none"
        yield f"{_rgb(shape.fill)} rg" if filled else ""
        yield f"{_rgb(shape.edge)} RG {EDGE} w" if edged else ""
        yield from (f"{_path(polygon)} h" for polygon in shape.polygons)
        yield "B" if filled and edged else "f" if filled else "S"
        return
    pen = shape.pen
    yield f"{_rgb(pen.colour)} RG {_rgb(pen.colour)} rg"
    if pen.width and (path := _path(shape.points)):
        dashes = " ".join(f"{length * pen.width:g}" for length in pen.dashes)
        yield f"{pen.width:g} w {2 * pen.square_ends} J [{dashes}] 0 d {path} S"
    if pen.marker == "o":
        # A line of no length with round ends is a dot.
        yield f"{pen.marker_size:g} w 1 J [] 0 d"
        yield from (f"{x:.2f} {y:.2f} m {x:.2f} {y:.2f} l S" for x, y in shape.marked_points.tolist())
    elif pen.marker:
        yield from (f"{_path(marker_outline(pen.marker, pen.marker_size) + at)} f" for at in shape.marked_points)


def _path(points: Points) -> str:
    return " ".join(f"{first} m {' l '.join(rest)} l" for first, *rest in polylines(points))


def _rgb(colour: str) -> str:
    return " ".join(f"{part / 255:.3f}" for part in bytes.fromhex(colour[1:]))


def _utf16(text: str) -> str:
    return text.encode("utf-16-be").hex()


def _stream(content: bytes, entries: bytes = b"") -> bytes:
    packed = zlib.compress(content)
    return b"<< /Length %d /Filter /FlateDecode %b>>\nstream\n%b\nendstream" % (len(packed), entries, packed)


@cache
def _glyphs(file: Path) -> dict[str, str]:
    """Give each usual character's glyph in the font that is embedded, as a hexadecimal number."""
    font = metrics(quick_to_embed(file))
    return {chr(code): f"{glyph:04x}" for code, glyph in font.get_charmap().items() if chr(code) in USUAL_CHARACTERS}


@cache
def _font(file: Path) -> tuple[str, str, str, bytes, bytes]:
    """Give a font's name, the entries of its descriptor, its widths, its program and its map to Unicode."""
    font, program, glyphs = metrics(file), quick_to_embed(file).read_bytes(), _glyphs(file).items()
    *box, up, down = (round(1000 * size / font.units_per_EM) for size in (*font.bbox, font.ascender, font.descender))
    sizes = f"/FontBBox [{' '.join(map(str, box))}] /Ascent {up} /Descent {down} /CapHeight {up} /StemV 80"
    width = Lettering(file, "", 1000).width
    widths = " ".join(f"{int(glyph, 16)} [{width(character):.1f}]" for character, glyph in glyphs)
    pairs = "\n".join(f"1 beginbfchar <{glyph}> <{_utf16(character)}> endbfchar" for character, glyph in glyphs)
    streams = _stream(program, b"/Length1 %d " % len(program)), _stream(_TO_UNICODE.format(pairs).encode())
    return f"/TACOST+{font.postscript_name}", f"/Flags 4 /ItalicAngle 0 {sizes}", widths, *streams
