"""Plots with one named row for each algorithm: boxes, and estimates with intervals."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tacostat.document.figure import Boxes, Intervals, Scale
from tacostat.render.figures.axis import Floats, level_axis
from tacostat.render.figures.canvas import (
    DASHED,
    EDGE,
    GREY,
    INK,
    LINE,
    MARGIN,
    PALETTE,
    Canvas,
    Pen,
    Point,
    Size,
    rectangle,
)

_WIDEST_NARROW_NAME = 90.0
# As shares of a wide figure.
_WIDEST_NAME = 0.4
_WIDEST_OF_MANY_NAMES = 0.63
_MOST_NARROW_ROWS = 25
_ROWS_ON_A_PAGE = 56
_SHORTEST_AXIS = 80.0
_BOX_FILL = "#cfe6f5"
_PROPOSAL_FILL = "#e89a62"


class _Frame:
    """Names down the left and an axis below, painted as it is made. More rows than a page holds go on beside."""

    def __init__(
        self,
        canvas: Canvas,
        names: Sequence[str],
        values: ArrayLike,
        label: str,
        scale: Scale,
        proposal: str | None = None,
    ) -> None:
        few = len(names) <= _MOST_NARROW_ROWS
        fonts = [canvas.font_for(name, proposal) for name in names]
        room = canvas.wide * (_WIDEST_NAME if few else _WIDEST_OF_MANY_NAMES)
        blocks = [font.lines(name, room) for font, name in zip(fonts, names, strict=True)]
        longest = max((font.block_width([lines]) for font, lines in zip(fonts, blocks, strict=True)), default=0)
        left = MARGIN + max(longest, 16) + 4
        panels = max(1, min(math.ceil(len(names) / _ROWS_ON_A_PAGE), int(canvas.widest // (left + _SHORTEST_AXIS))))
        narrow = few and longest <= _WIDEST_NARROW_NAME
        pitch = canvas.widest / panels if panels > 1 else canvas.narrow if narrow else canvas.wide
        self._axis = level_axis(values, scale, left, pitch - MARGIN, canvas.font)
        self._panel_lefts = left + pitch * np.arange(panels)
        self._row_lefts = np.empty(len(names))
        self.rows: list[float] = []
        heights = np.array([LINE * len(lines) + (4.5 if few else 0.4) for lines in blocks])
        members = np.array_split(np.arange(len(names)), panels)
        self._bottom = bottom = MARGIN + 4 + max(float(heights[rows].sum()) for rows in members)
        lines = canvas.font.lines(label, self._axis.length)
        for rows, start in zip(members, self._panel_lefts.tolist(), strict=True):
            self._row_lefts[rows] = start
            self.rows += (MARGIN + 2 + np.cumsum(heights[rows]) - heights[rows] / 2).tolist()
            self._axis.paint_below(canvas, start, MARGIN, bottom)
            canvas.text(start + self._axis.length / 2, bottom + 5 + LINE * (1 + len(lines) / 2), lines, "center")
        for start, y, name, font in zip(self._row_lefts.tolist(), self.rows, blocks, fonts, strict=True):
            canvas.text(start - 4, y, name, "right", font=font)
        self.size = Size(pitch * panels, bottom + 5 + LINE * (1 + len(lines)) + MARGIN)

    def places(self, values: ArrayLike) -> Floats:
        """Convert values, whose last axis is the rows, to x coordinates."""
        return self._row_lefts + self._axis.places(values)

    def lines_at(self, value: float) -> list[list[Point]]:
        return [[(x, MARGIN), (x, self._bottom)] for x in (self._panel_lefts + self._axis.places(value)).tolist()]


def paint_boxes(canvas: Canvas, plot: Boxes) -> Size:
    frame = _Frame(canvas, plot.names, box_summary(plot), plot.label, plot.scale, plot.proposal)
    paint_box_rows(canvas, plot, frame.rows, frame.places(box_summary(plot)))
    return frame.size


def box_summary(plot: Boxes) -> list[Sequence[float]]:
    return [plot.minimum, plot.lower_quartile, plot.median, plot.upper_quartile, plot.maximum]


def paint_box_rows(canvas: Canvas, plot: Boxes, rows: Sequence[float], places: Floats) -> None:
    """Paint a box at each y of `rows`. `places` holds the x of each number of `box_summary`."""
    whiskers, boxes, medians = [], {}, []
    for name, y, (low, first, median, third, high) in zip(plot.names, rows, places.T.tolist(), strict=True):
        if not np.isnan([low, high]).any():
            whiskers += [[(low, y), (high, y)], *([(x, y - 2), (x, y + 2)] for x in (low, high))]
        if not np.isnan([first, third]).any():
            boxes[name] = rectangle(first, y - 3.2, third, y + 3.2)
        if not np.isnan(median):
            medians.append([(median, y - 3.5), (median, y + 3.5)])
    canvas.strokes(whiskers, Pen(INK, EDGE))
    canvas.areas([box for name, box in boxes.items() if name != plot.proposal], _BOX_FILL, PALETTE[0])
    canvas.areas([box for name, box in boxes.items() if name == plot.proposal], _PROPOSAL_FILL, PALETTE[1])
    canvas.strokes(medians, Pen(INK, 1.4))


def paint_intervals(canvas: Canvas, plot: Intervals) -> Size:
    ends = [plot.estimate if end is None else end for end in (plot.lower, plot.upper)]
    values = np.concatenate([plot.estimate, *ends, [] if plot.reference is None else [plot.reference]])
    frame = _Frame(canvas, plot.names, values, plot.label, plot.scale)
    if plot.reference is not None:
        canvas.strokes(frame.lines_at(plot.reference), Pen(GREY, 0.8, DASHED))
    bars = []
    for y, (low, high) in zip(frame.rows, frame.places(ends).T.tolist(), strict=True):
        if low < high:
            bars += [[(low, y), (high, y)], *([(x, y - 2), (x, y + 2)] for x in (low, high))]
    canvas.strokes(bars, Pen(PALETTE[0], 1.0))
    canvas.dots(np.column_stack([frame.places(plot.estimate), frame.rows]), PALETTE[0], 4.5)
    return frame.size
