"""Curves, steps and points over two axes, with bands, reference lines and a legend."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tacostat.document.figure import Lines
from tacostat.render.figures.axis import Axis, Floats, level_axis
from tacostat.render.figures.canvas import GREY, LINE, MARGIN, PALETTE, Canvas, Pen, Point, Size, rectangle

# With the seven colours, these lengths give 140 series a look of their own.
_MARKERS = "os^DvP<X>*"
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2))
_MARKER_PITCH = 10.0
_SAMPLE = 20.0
_MOST_NARROW_SERIES = 10
_TALLEST_NARROW_LEGEND = 8 * LINE
_REFERENCE = Pen(GREY, 0.7, (3, 2))

Styles = Mapping[str, Pen]
"""Each series' pen, by its name."""


def paint_lines(canvas: Canvas, plot: Lines) -> Size:
    names = [series.name for series in plot.series]
    listed = names if len(names) > 1 else []
    legend = Legend(canvas, listed, canvas.narrow, plot.proposal)
    narrow = len(names) <= _MOST_NARROW_SERIES and legend.height <= _TALLEST_NARROW_LEGEND
    width, frame_height = (canvas.narrow, 135.0) if narrow else (canvas.wide, 220.0)
    top = MARGIN + 2
    bottom = top + frame_height

    styles = series_styles(canvas, plot, names)
    y_label = canvas.font.lines(plot.y_label, frame_height)
    left, right = paint_frame(canvas, plot, styles, (MARGIN + LINE * len(y_label) + 3, width - MARGIN), (top, bottom))
    x_label = canvas.font.lines(plot.x_label, right - left)
    canvas.text(MARGIN + LINE * len(y_label) / 2, (top + bottom) / 2, y_label, "center", upright=True)
    canvas.text((left + right) / 2, bottom + 5 + LINE * (1 + len(x_label) / 2), x_label, "center")

    legend_top = bottom + 7 + LINE * (1 + len(x_label))
    legend = Legend(canvas, listed, width, plot.proposal)
    legend.paint(legend_top, styles)
    return Size(width, legend_top + legend.height + MARGIN)


def paint_frame(canvas: Canvas, plot: Lines, styles: Styles, across: Point, down: Point) -> Point:
    """Paint the axes and the series. The ticks' labels lie within `across`; gives the ends of the x axis."""
    top, bottom = down
    xs = np.concatenate([[], *(series.x for series in plot.series), plot.span or ()])
    bands = (band for series in plot.series for band in (series.lower, series.upper) if band is not None)
    ys = np.concatenate([[] if plot.level is None else [plot.level], *(series.y for series in plot.series), *bands])
    y_axis = Axis(ys, plot.y_scale, bottom - top, canvas.font, vertical=True)
    left = across[0] + 4 + canvas.font.block_width([tick.label] for tick in y_axis.ticks)
    x_axis = level_axis(xs, plot.x_scale, left, across[1], canvas.font)
    right = left + x_axis.length
    y_axis.paint_beside(canvas, left, right, bottom)
    x_axis.paint_below(canvas, left, top, bottom)

    if plot.span is not None:
        start, end = (left + x_axis.places(plot.span)).tolist()
        canvas.areas([rectangle(start, top, end, bottom)], GREY, opacity=0.15)
        canvas.strokes([[(x, top), (x, bottom)] for x in {start, end}], _REFERENCE)
    if plot.level is not None:
        canvas.curve([(x, bottom - float(y_axis.places(plot.level))) for x in (left, right)], _REFERENCE)
    if plot.diagonal and (ends := _shared_range(xs, ys)):
        canvas.curve(np.column_stack([left + x_axis.places(ends), bottom - y_axis.places(ends)]), _REFERENCE)

    for series in plot.series:
        if series.lower is not None and series.upper is not None:
            x = left + x_axis.places(series.x)
            edges = bottom - y_axis.places([series.lower, series.upper])
            _paint_band(canvas, x, edges, styles[series.name].colour, min(0.18, 0.9 / len(plot.series)))
    # The proposal, or else the first series, is drawn last, on top.
    for series in sorted(plot.series, key=lambda series: series.name != plot.proposal)[::-1]:
        x, y = left + x_axis.places(series.x), bottom - y_axis.places(series.y)
        marked = _marked_points(plot, x, x_axis.length)
        if plot.joined == "step":
            x, y, marked = x.repeat(2)[1:], y.repeat(2)[:-1], marked and [2 * point for point in marked]
        canvas.curve(np.column_stack([x, y]), styles[series.name], marked)
    return left, right


def _shared_range(xs: Floats, ys: Floats) -> list[float]:
    xs, ys = xs[np.isfinite(xs)], ys[np.isfinite(ys)]
    low = max(xs.min(initial=math.inf), ys.min(initial=math.inf))
    high = min(xs.max(initial=-math.inf), ys.max(initial=-math.inf))
    return [low, high] if low < high else []


def series_styles(canvas: Canvas, plot: Lines, names: Sequence[str]) -> Styles:
    """Give each series a look of its own. Colour is never the only difference between two."""
    marked = plot.joined in ("line", "points") or len(names) > len(_DASHES)
    dashes_each = len(PALETTE) if plot.joined == "line" and canvas.coloured else 1
    width = 1.1 if len(names) <= _MOST_NARROW_SERIES and plot.proposal is None else 0.75
    # The proposal has the colour that it has in diagrams and box plots, and no rival shares it.
    colours = PALETTE if plot.proposal is None else (PALETTE[1], *(PALETTE[0], *PALETTE[2:], GREY) * len(names))
    return {
        name: Pen(
            colour=colours[number % len(colours)],
            width=0 if plot.joined == "points" else 1.6 if name == plot.proposal else width,
            dashes=() if plot.joined == "points" else _DASHES[number // dashes_each % len(_DASHES)],
            marker=_MARKERS[number % len(_MARKERS)] * marked,
            marker_size=3.9 if plot.proposal is None else 3.3,
        )
        for number, name in enumerate(sorted(names, key=lambda name: name != plot.proposal))
    }


def _marked_points(plot: Lines, x: Floats, length: float) -> list[int] | None:
    """Choose the points that get a marker: all of a few, and of many some that are spread along x."""
    if plot.joined == "points" or len(x) < 2 or (plot.joined == "line" and len(x) <= length / _MARKER_PITCH):
        return None
    _, firsts = np.unique(np.nan_to_num(x) // (length / 5.5), return_index=True)
    return sorted(firsts.tolist())


def _paint_band(canvas: Canvas, x: Floats, edges: Floats, colour: str, opacity: float) -> None:
    known = np.flatnonzero(~np.isnan(x) & ~np.isnan(edges).any(axis=0))
    runs = [run for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if run.size]
    outlines = [
        np.column_stack([np.r_[x[run], x[run[::-1]]], np.r_[edges[0, run], edges[1, run[::-1]]]]) for run in runs
    ]
    canvas.areas(outlines, colour, opacity=opacity)


class Legend:
    """Names in as many columns as fit, read across."""

    def __init__(self, canvas: Canvas, names: Sequence[str], width: float, proposal: str | None) -> None:
        self._canvas, self._names = canvas, names
        self._fonts = [canvas.font_for(name, proposal) for name in names]
        room, longest = width - 2 * MARGIN, canvas.narrow - 2 * MARGIN - _SAMPLE - 33
        self._lines = [font.lines(name, longest) for font, name in zip(self._fonts, names, strict=True)]
        widths = (font.block_width([lines]) for font, lines in zip(self._fonts, self._lines, strict=True))
        self._pitch = _SAMPLE + max(widths, default=0) + 11
        across = max(1, int((room + 8) // self._pitch))
        rows = math.ceil(len(names) / across)
        self._across = math.ceil(len(names) / rows) if rows else 1
        self._left = (width - self._across * self._pitch + 8) / 2
        self._row_heights = [
            LINE * max(map(len, self._lines[start : start + self._across])) + 1
            for start in range(0, len(names), self._across)
        ]
        self.height = sum(self._row_heights)

    def paint(self, top: float, styles: Styles) -> None:
        canvas = self._canvas
        for number, (name, lines, font) in enumerate(zip(self._names, self._lines, self._fonts, strict=True)):
            row, column = divmod(number, self._across)
            x = self._left + column * self._pitch
            y = top + sum(self._row_heights[:row]) + self._row_heights[row] / 2
            canvas.curve([(x, y), (x + _SAMPLE / 2, y), (x + _SAMPLE, y)], styles[name], marked=[1])
            canvas.text(x + _SAMPLE + 3, y, lines, font=font)
