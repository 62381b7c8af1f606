"""Demšar's (2006) critical-difference diagram: mean ranks on an axis, and bars that join those not shown to differ."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tacostat.document.figure import CriticalDifference
from tacostat.render.figures.canvas import GREY, INK, LINE, MARGIN, PALETTE, Align, Canvas, Pen, Point, Size
from tacostat.render.figures.lettering import Lettering

_MOST_NARROW = 12
_MOST_WIDE = 24
_MOST_DOTTED = 60
_TWO_COLUMNS_FROM = 400.0
_WIDEST_NARROW_NAME = 0.3
_AXIS_MARGIN = 16.0
_LANE = 4.6
_ELBOW = 6.0


class _Form(NamedTuple):
    """A width of the diagram, and the most that a line of a name may take of it."""

    width: float
    widest_line: float
    shortest_axis: float = 0.0
    rank_below: bool = False


def paint_critical_difference(canvas: Canvas, plot: CriticalDifference) -> Size:
    """Paint the diagram, with the better half named on the left and the rest on the right."""
    names = sorted(plot.mean_ranks, key=plot.mean_ranks.__getitem__)
    half = math.ceil(len(names) / 2)
    sides = (names[:half], names[half:][::-1])
    # Aligned and Quade ranks need not lie between 1 and the number of algorithms.
    ranks = list(plot.mean_ranks.values())
    low, high = math.floor(min(1, *ranks)), math.ceil(max(len(names), 2, *ranks))
    fonts = {name: canvas.font_for(name, plot.proposal) for name in names}
    for form in _forms(canvas, names, plot.proposal):
        labels = {name: _label(fonts[name], name, plot.mean_ranks[name], form) for name in names}
        widths = [max((fonts[name].block_width([labels[name]]) for name in side), default=0.0) for side in sides]
        left, unit = _longest_axis((low, high), (min(ranks), max(ranks)), widths, form.width)
        if unit * (high - low) >= form.shortest_axis:
            break
    place = {name: left + (rank - low) * unit for name, rank in plot.mean_ranks.items()}

    top = MARGIN
    if plot.critical_difference is not None:
        top = _paint_ruler(canvas, plot.critical_difference, left, unit, form.width - MARGIN)
    axis = top + LINE + 4
    _paint_axis(canvas, low, high, left, unit, axis)

    bars = _bars([[place[name] for name in clique] for clique in plot.cliques if len(clique) > 1], axis + 7)
    first_row = max((points[0][1] for points in bars), default=axis) + 5
    leads, bottom = {}, first_row
    edges = (min(place.values()), max(place.values()))
    for side, edge, outwards in zip(sides, edges, (-1, 1), strict=True):
        y = first_row
        for name in side:
            lines = labels[name]
            middle = y + LINE * len(lines) / 2
            leads[name] = [(place[name], axis), (place[name], middle), (edge + outwards * _ELBOW, middle)]
            align: Align = "right" if outwards < 0 else "left"
            canvas.text(edge + outwards * (_ELBOW + 2), middle, lines, align, font=fonts[name])
            y += LINE * len(lines) + 2.5
        bottom = max(bottom, y)
    canvas.strokes(list(leads.values()), Pen(GREY, 0.6))
    if plot.proposal in leads:
        canvas.strokes([leads[plot.proposal]], Pen(PALETTE[1], 1.4))
    canvas.strokes([[min(bar), max(bar)] for bar in bars], Pen(PALETTE[0], 1.9, square_ends=True))
    # A dot on each member, as a bar's end may lie a hair from an algorithm that it does not join.
    dotted = bars if len(names) <= _MOST_DOTTED else [[min(bar), max(bar)] for bar in bars]
    canvas.dots([point for bar in dotted for point in bar], PALETTE[0], 3.2)
    return Size(form.width, bottom + MARGIN)


def _forms(canvas: Canvas, names: Sequence[str], proposal: str | None) -> list[_Form]:
    """List the widths to try, starting with one column of a paper if no name has to break for it."""
    width = canvas.wide if len(names) <= _MOST_WIDE else canvas.widest
    wide = _Form(width, width * (0.29 if len(names) <= _MOST_WIDE else 0.34))
    longest = max(canvas.font_for(name, proposal).width(name) for name in names)
    if len(names) > _MOST_NARROW or longest > _WIDEST_NARROW_NAME * canvas.narrow:
        return [wide]
    # Only on a page of two columns is it worth squeezing the diagram into one.
    squeezed = [_Form(canvas.narrow, canvas.narrow, 90.0, rank_below=True)] * (canvas.widest > _TWO_COLUMNS_FROM)
    return [_Form(canvas.narrow, canvas.narrow, 140.0), *squeezed, wide]


def _label(font: Lettering, name: str, rank: float, form: _Form) -> list[str]:
    *lines, last = font.lines(name, form.widest_line)
    joined = f"{last} ({rank:.2f})"
    below = form.rank_below or font.width(joined) > form.widest_line
    return [*lines, last, f"({rank:.2f})"] if below else [*lines, joined]


def _longest_axis(ends: Point, extremes: Point, label_widths: Sequence[float], width: float) -> Point:
    """Find where the axis starts, and the length of one rank.

    The axis may reach out over the labels. Only the best and worst ranks must stay between them.
    """
    starts = [(ends[0], _AXIS_MARGIN), (extremes[0], MARGIN + label_widths[0] + _ELBOW + 2)]
    stops = [(ends[1], width - _AXIS_MARGIN), (extremes[1], width - MARGIN - label_widths[1] - _ELBOW - 2)]
    unit = min((x1 - x0) / (last - first) for first, x0 in starts for last, x1 in stops if last > first)
    earliest = max(x - (rank - ends[0]) * unit for rank, x in starts)
    latest = min(x - (rank - ends[0]) * unit for rank, x in stops)
    return (earliest + latest) / 2, unit


def _paint_ruler(canvas: Canvas, difference: float, left: float, unit: float, limit: float) -> float:
    """Paint the critical difference, with no end if it runs off the page, and give its lower edge."""
    y, end = MARGIN + LINE + 3, left + difference * unit
    caps = [[(x, y - 2), (x, y + 2)] for x in (left, end) if x <= limit]
    canvas.strokes([[(left, y), (min(end, limit), y)], *caps], Pen(INK, 0.8))
    canvas.text(left, MARGIN + LINE / 2, [f"CD = {difference:.2f}"])
    return y + 4


def _paint_axis(canvas: Canvas, low: int, high: int, left: float, unit: float, y: float) -> None:
    room = canvas.font.width(str(high)) + 5
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(step for step in steps if step * unit >= room)
    labelled = [low, *(rank for rank in range(0, high + 1, step) if (rank - low) * unit >= room)]
    ticks = dict.fromkeys(range(low, high + 1), 1.8) if unit >= 2.5 else {}
    ticks |= dict.fromkeys(labelled, 3.2)
    marks = [[(left + (rank - low) * unit, y), (left + (rank - low) * unit, y - size)] for rank, size in ticks.items()]
    canvas.strokes([[(left, y), (left + (high - low) * unit, y)], *marks], Pen(INK, 0.8, square_ends=True))
    for rank in labelled:
        canvas.text(left + (rank - low) * unit, y - 4 - LINE / 2, [str(rank)], "center")


def _bars(cliques: Sequence[Sequence[float]], top: float) -> list[list[Point]]:
    """Place each clique's members as points, in the highest lane that has room."""
    lane_ends: list[float] = []
    bars = []
    for members in sorted(cliques, key=min):
        lane = next((number for number, end in enumerate(lane_ends) if end + 10 < min(members)), len(lane_ends))
        lane_ends[lane : lane + 1] = [max(members)]
        bars.append([(x, top + lane * _LANE) for x in members])
    return bars
