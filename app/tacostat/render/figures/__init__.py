"""Figures as SVG, PDF and PNG, at the size at which a paper prints them."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from tacostat.document import Figure, Report
from tacostat.document.figure import Boxes, CriticalDifference, Grid, HeatMap, Intervals, Lines, Plot, Simplex
from tacostat.errors import InputError
from tacostat.render.cells import printable
from tacostat.render.figures.canvas import LINE, MARGIN, Canvas, Drawing, Size
from tacostat.render.figures.critical_difference import paint_critical_difference
from tacostat.render.figures.grid import paint_grid
from tacostat.render.figures.heat_map import paint_heat_map
from tacostat.render.figures.lines import paint_lines
from tacostat.render.figures.rows import paint_boxes, paint_intervals
from tacostat.render.figures.simplex import paint_simplex
from tacostat.render.figures.svg import svg_of
from tacostat.render.numbering import scoped_title
from tacostat.render.options import Job, PictureFormat
from tacostat.render.venues import VENUES

_MOST_IN_ONE_FILE = 100
_PLAIN = Report(id="", title="")


class Picture(NamedTuple):
    content: bytes
    width: float
    """In points."""
    height: float


def picture(figure: Figure, picture_format: PictureFormat, report: Report = _PLAIN) -> Picture:
    """Draw a figure in the widths, font and colours of the report's venue."""
    drawing = drawing_of([figure], report)
    return Picture(_saved([drawing], picture_format, scoped_title(figure), ""), *drawing.size)


def write(report: Report, job: Job) -> bytes:
    """Several scopes are drawn one under another, or one to a page of a PDF. Notes go in the file's description."""
    figures = report.figures
    if len(figures) > _MOST_IN_ONE_FILE:
        raise InputError(
            f"That is {len(figures)} figures, and one file holds {_MOST_IN_ONE_FILE}. "
            f"Choose a metric, dimension or milestone, or one figure, as in figure={figures[-1].key}."
        )
    picture_format = cast(PictureFormat, job.output.format)
    pages = [[figure] for figure in figures] if picture_format == "pdf" else [figures]
    drawings = [drawing_of(page, report, titled=len(figures) > 1) for page in pages]
    title = figures[0].title if len(figures) > 1 else scoped_title(figures[0])
    return _saved(drawings, picture_format, title, " ".join([figures[0].caption, *report.notes, *report.sources]))


def drawing_of(figures: Sequence[Figure], report: Report, *, titled: bool = False) -> Drawing:
    """Lay the figures out one under another, each below its title if they are several or `titled`."""
    layers, width, height = [], 0.0, 0.0
    for figure in figures:
        canvas = Canvas(VENUES[report.venue], coloured=report.coloured)
        size = _paint(canvas, figure.plot())
        if titled or len(figures) > 1:
            lines = canvas.font.lines(scoped_title(figure), size.width - 2 * MARGIN)
            canvas.text(MARGIN, -LINE * len(lines) / 2 - MARGIN, lines)
            height += LINE * (len(lines) + 1)
        layers.append((height, canvas.shapes))
        width, height = max(width, size.width), height + size.height
    return Drawing(layers, Size(width, height))


def _saved(pages: Sequence[Drawing], picture_format: PictureFormat, title: str, description: str) -> bytes:
    texts = printable(title), printable(description)
    if picture_format == "svg":
        return svg_of(pages[0], *texts)
    if picture_format == "pdf":
        from tacostat.render.figures import pdf

        if pdf.can_write(pages):
            return pdf.pdf_of(pages, *texts)
    from tacostat.render.figures import artists

    return artists.pdf_of(pages, *texts) if picture_format == "pdf" else artists.png_of(pages[0], *texts)


def _paint(canvas: Canvas, plot: Plot) -> Size:
    match plot:
        case CriticalDifference():
            return paint_critical_difference(canvas, plot)
        case Lines():
            return paint_lines(canvas, plot)
        case Boxes():
            return paint_boxes(canvas, plot)
        case Grid():
            return paint_grid(canvas, plot)
        case Intervals():
            return paint_intervals(canvas, plot)
        case HeatMap():
            return paint_heat_map(canvas, plot)
        case Simplex():
            return paint_simplex(canvas, plot)
