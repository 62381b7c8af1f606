"""Drawings as PDF, a page for each, by ReportLab. matplotlib takes several times as long."""

import io
import threading
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from tacostat.render.figures.canvas import (
    EDGE,
    WHITE,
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
from tacostat.render.figures.lettering import BUNDLED, SANS
from tacostat.render.outline import CREDIT
from tacostat.work_budget import checked

_ROUND, _SQUARE = 1, 2
# All documents share a font's reader, which ReportLab moves about as it embeds the glyphs.
_FONT_LOCK = threading.Lock()


def can_write(pages: Sequence[Drawing]) -> bool:
    """ReportLab neither joins letters, as in Arabic, nor embeds every kind of font that a system may have."""
    labels = (shape for page in pages for shape in page.shapes if isinstance(shape, Label))
    return all(
        file.parent == BUNDLED and {"R", "AL", "NSM"}.isdisjoint(map(unicodedata.bidirectional, text))
        for label in labels
        for file, text in label.font.runs(label.text)
    )


def pdf_of(pages: Sequence[Drawing], title: str, description: str) -> bytes:
    """Write a PDF with a fixed date, so that the same figure is the same bytes."""
    # The default font is Helvetica, which would be listed but not embedded. Publishers refuse that.
    pdf = Canvas(io.BytesIO(), invariant=True, pageCompression=True, initialFontName=_font_name(SANS.file))
    pdf.setTitle(title)
    pdf.setSubject(description)
    pdf.setAuthor("")
    pdf.setCreator(CREDIT)
    for page in pages:
        pdf.setPageSize(page.size)
        pdf.setFillColor(WHITE)
        pdf.rect(0, 0, *page.size, stroke=0, fill=1)
        pdf.setLineJoin(_ROUND)
        for top, shapes in page.layers:
            pdf.saveState()
            pdf.transform(1, 0, 0, -1, 0, page.size.height - top)
            for shape in checked(shapes):
                pdf.saveState()
                _draw(pdf, shape)
                pdf.restoreState()
            pdf.restoreState()
        pdf.showPage()
    with _FONT_LOCK:
        return bytes(pdf.getpdfdata())


def _draw(pdf: Canvas, shape: Shape) -> None:
    match shape:
        case Label(x, y, words, _, colour, upright, font):
            text = pdf.beginText()
            text.setTextTransform(*((0, -1, -1, 0, x, y + shape.lead) if upright else (1, 0, 0, -1, x - shape.lead, y)))
            text.setFillColor(colour)
            for file, run in font.runs(words):
                text.setFont(_font_name(file), font.size)
                text.textOut(run)
            pdf.drawText(text)
        case Curve():
            _draw_curve(pdf, shape)
        case Area(polygons, fill, edge, opacity):
            if filled := fill != "none":
                pdf.setFillColor(fill, opacity)
            if edged := edge != "none":
                pdf.setStrokeColor(edge, opacity)
                pdf.setLineWidth(EDGE)
            _draw_paths(pdf, polygons, closed=True, fill=filled, stroke=edged)
        case Raster(_, left, top, side):
            pdf.transform(1, 0, 0, -1, left, top + side)
            pdf.drawImage(ImageReader(Image.fromarray(shape.enlarged)), 0, 0, side, side)


def _draw_curve(pdf: Canvas, curve: Curve) -> None:
    pen = curve.pen
    pdf.setStrokeColor(pen.colour, pen.opacity)
    if pen.width:
        pdf.setLineWidth(pen.width)
        pdf.setLineCap(_SQUARE * pen.square_ends)
        pdf.setDash([length * pen.width for length in pen.dashes])
        _draw_paths(pdf, [curve.points], stroke=True)
    if pen.marker == "o":
        # A line of no length with round ends is a dot.
        pdf.setLineWidth(pen.marker_size)
        pdf.setLineCap(_ROUND)
        pdf.setDash([])
        for point in curve.marked_points.tolist():
            pdf.line(*point, *point)
    elif pen.marker:
        pdf.setFillColor(pen.colour, pen.opacity)
        outline = marker_outline(pen.marker, pen.marker_size)
        _draw_paths(pdf, (outline + point for point in curve.marked_points), closed=True, fill=True)


def _draw_paths(
    pdf: Canvas, paths: Iterable[Points], *, closed: bool = False, fill: bool = False, stroke: bool = False
) -> None:
    if lines := [line for points in paths for line in polylines(points)]:
        path = pdf.beginPath()
        for first, *rest in lines:
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
            if closed:
                path.close()
        pdf.drawPath(path, stroke=stroke, fill=fill, fillMode=FILL_NON_ZERO)


@cache
def _font_name(file: Path) -> str:
    """Register a font with ReportLab, under a name that no other program in the process would use."""
    with _FONT_LOCK:
        registerFont(TTFont(name := f"tacostat-{file.stem}", file))
    return name
