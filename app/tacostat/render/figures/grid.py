"""Small plots of several problems side by side, which share their names and their axis labels."""

import math
from collections.abc import Sequence

from tacostat.document.figure import Boxes, Grid, Lines
from tacostat.render.figures.axis import level_axis
from tacostat.render.figures.canvas import LINE, MARGIN, Canvas, Size
from tacostat.render.figures.lines import Legend, paint_frame, series_styles
from tacostat.render.figures.rows import box_summary, paint_box_rows

_NARROWEST_PANEL = 105.0
_NARROWEST_BOXES = 80.0
_FRAME_HEIGHT = 74.0
_GUTTER = 12.0


def paint_grid(canvas: Canvas, plot: Grid) -> Size:
    titles = [panel.title for panel in plot.panels]
    curves = [panel.plot for panel in plot.panels if isinstance(panel.plot, Lines)]
    boxes = [panel.plot for panel in plot.panels if isinstance(panel.plot, Boxes)]
    return _paint_curves(canvas, titles, curves) if curves else _paint_boxes(canvas, titles, boxes)


def _across(count: int, room: float, narrowest: float) -> int:
    """Choose the number of panels in a row, so that the rows are as few and as even as they can be."""
    return math.ceil(count / math.ceil(count / max(1, int(room // narrowest))))


def _paint_titles(canvas: Canvas, titles: Sequence[str], left: float, pitch: float, top: float) -> float:
    """Paint one row's titles, and give their lower edge."""
    blocks = [canvas.font.lines(title, pitch - _GUTTER) for title in titles]
    bottom = top + LINE * max(map(len, blocks))
    for column, lines in enumerate(blocks):
        canvas.text(left + (column + 0.5) * pitch, bottom - LINE * len(lines) / 2, lines, "center")
    return bottom + 1


def _paint_curves(canvas: Canvas, titles: Sequence[str], plots: Sequence[Lines]) -> Size:
    first, width = plots[0], canvas.widest
    left = MARGIN + LINE + 2
    across = _across(len(plots), width - left, _NARROWEST_PANEL)
    pitch = (width - left) / across
    names = list(dict.fromkeys(series.name for plot in plots for series in plot.series))
    styles = series_styles(canvas, first, names)
    top = MARGIN
    for start in range(0, len(plots), across):
        top = _paint_titles(canvas, titles[start : start + across], left + 8, pitch, top)
        for column, plot in enumerate(plots[start : start + across]):
            edge = left + column * pitch
            paint_frame(canvas, plot, styles, (edge, edge + pitch - MARGIN - 2), (top, top + _FRAME_HEIGHT))
        top += _FRAME_HEIGHT + LINE + 8
    canvas.text(MARGIN + LINE / 2, top / 2, canvas.font.lines(first.y_label, top)[:1], "center", upright=True)
    canvas.text((left + width) / 2, top + 1, canvas.font.lines(first.x_label, width - left)[:1], "center")
    legend = Legend(canvas, names, width, first.proposal)
    legend.paint(top + LINE, styles)
    return Size(width, top + LINE + legend.height + MARGIN)


def _paint_boxes(canvas: Canvas, titles: Sequence[str], plots: Sequence[Boxes]) -> Size:
    """Paint panels of box plots. All hold the same algorithms, which are named once in each row."""
    first, width = plots[0], canvas.widest
    fonts = [canvas.font_for(name, first.proposal) for name in first.names]
    names = [font.lines(name, 0.3 * width) for font, name in zip(fonts, first.names, strict=True)]
    left = MARGIN + max(font.block_width([lines]) for font, lines in zip(fonts, names, strict=True)) + 4
    across = _across(len(plots), width - left, _NARROWEST_BOXES)
    pitch = (width - left) / across
    top = MARGIN
    for start in range(0, len(plots), across):
        bottom = top = _paint_titles(canvas, titles[start : start + across], left - _GUTTER / 2, pitch, top)
        rows = []
        for font, lines in zip(fonts, names, strict=True):
            rows.append(bottom + 1 + LINE * len(lines) / 2)
            canvas.text(left - 4, rows[-1], lines, "right", font=font)
            bottom += LINE * len(lines) + 0.4
        for column, plot in enumerate(plots[start : start + across]):
            edge = left + column * pitch
            axis = level_axis(box_summary(plot), plot.scale, edge, edge + pitch - _GUTTER, canvas.font)
            axis.paint_below(canvas, edge, top, bottom + 2)
            paint_box_rows(canvas, plot, rows, edge + axis.places(box_summary(plot)))
        top = bottom + LINE + 10
    canvas.text((left + width) / 2, top + 1, canvas.font.lines(first.label, width - left)[:1], "center")
    return Size(width, top + LINE / 2 + 1 + MARGIN)
