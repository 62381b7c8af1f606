"""Wins, ties and losses of each row against each column, coloured and signed by the verdict."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from tacostat.document import Mark
from tacostat.document.figure import HeatMap
from tacostat.render.cells import LOOKS
from tacostat.render.figures.canvas import GREY, INK, LINE, MARGIN, WHITE, Canvas, Pen, Point, Size, rectangle

_UNMARKED = "#f1f1f1"
_TIED = "#a8a8a8"
_WIDEST_NAME = 150.0
_SMALL_TYPE = 6.5
_MOST_CELLS_ACROSS = 80
# With no room for a sign, better and worse differ in weight too.
_PIXELS: Mapping[Mark | None, tuple[int, int, int]] = {"better": (0, 70, 140), "worse": (240, 150, 135)}


def paint_heat_map(canvas: Canvas, plot: HeatMap) -> Size:
    """Paint a cell for each pair, with its counts where these fit, and otherwise a bar of their shares."""
    count = len(plot.names)
    if count > _MOST_CELLS_ACROSS:
        return _paint_overview(canvas, plot)
    pairs = list(permutations(range(count), 2))
    tallies = {(i, j): f"{plot.wins[i][j]}/{plot.ties[i][j]}/{plot.losses[i][j]}" for i, j in pairs}
    needed = max(map(canvas.font.width, tallies.values()), default=0) + 5
    names = [canvas.font.lines(name, _WIDEST_NAME) for name in plot.names]
    numbered = [canvas.font.lines(f"{number}. {name}", _WIDEST_NAME) for number, name in enumerate(plot.names, 1)]
    # Names head the columns only if they are short; otherwise the rows' numbers do.
    by_name = canvas.font.block_width(names) <= 80
    rows = names if by_name else numbered
    left = MARGIN + canvas.font.block_width(rows) + 4
    counted = left + count * needed + MARGIN <= canvas.widest
    if counted:
        width = max(canvas.narrow, left + count * needed + MARGIN)
    else:
        width = canvas.wide if left + count * LINE + MARGIN <= canvas.wide else canvas.widest
    pitch = (width - MARGIN - left) / count

    heads = names if by_name else [[str(number)] for number in range(1, count + 1)]
    upright = canvas.font.block_width(heads) + 2 > pitch
    top = MARGIN + (canvas.font.block_width(heads) if upright else LINE) + 3
    small = replace(canvas.font, size=min(canvas.font.size, max(pitch - 0.5, _SMALL_TYPE - 0.5)))
    for column, lines in enumerate(heads):
        x = left + (column + 0.5) * pitch
        if not upright:
            canvas.text(x, MARGIN + LINE / 2, lines, "center")
        elif pitch >= _SMALL_TYPE or column % 2 == 0:
            canvas.text(x, top - 3, lines, upright=True, font=small)

    edges = [top]
    for lines in rows:
        edges.append(edges[-1] + max(LINE * len(lines), 2.3 * LINE if counted else min(pitch, 2 * LINE)))
        canvas.text(left - 4, (edges[-2] + edges[-1]) / 2, lines, "right")
    cells = {(i, j): (left + j * pitch, edges[i], left + (j + 1) * pitch, edges[i + 1]) for i, j in pairs}
    for verdict in (None, *LOOKS):
        canvas.areas([rectangle(*cells[i, j]) for i, j in pairs if plot.marks[i][j] == verdict], _fill(verdict), WHITE)
    if counted:
        for (i, j), (x0, y0, x1, y1) in cells.items():
            mark = plot.marks[i][j]
            canvas.text((x0 + x1) / 2, (y0 + y1) / 2, [tallies[i, j], *([LOOKS[mark].sign] if mark else [])], "center")
    else:
        _paint_shares(canvas, plot, cells)
    reading = "wins/ties/losses" if counted else "each cell's left edge shows wins (dark), ties (grey) and losses"
    return Size(
        width, _paint_key(canvas, plot, f"The row against the column: {reading}.", edges[-1] + 4, width, counted)
    )


def _paint_overview(canvas: Canvas, plot: HeatMap) -> Size:
    """Paint the verdicts alone, one pixel for each pair, with as many of the names as fit."""
    count, width = len(plot.names), canvas.widest
    left, top = MARGIN + 0.25 * width, MARGIN + LINE + 3
    side = width - MARGIN - left
    marks = np.array(plot.marks, dtype=object)
    pixels = np.full((count, count, 3), 245, dtype=np.uint8)
    for mark, colour in _PIXELS.items():
        pixels[marks == mark] = colour
    canvas.image(pixels, left, top, side)
    step = math.ceil(count * 1.2 * LINE / side)
    for row in range(0, count, step):
        name, *rest = canvas.font.lines(f"{row + 1}. {plot.names[row]}", left - MARGIN - 14)
        canvas.text(left - 3, top + (row + 0.5) * side / count, [name + "…" * bool(rest)], "right")
    for column in range(0, count - step, 3 * step):
        canvas.text(left + (column + 0.5) * side / count, MARGIN + LINE / 2, [str(column + 1)], "center")
    reading = "The row against the column: the darkest cells are significantly better, and the mid-toned ones worse."
    lines = canvas.font.lines(reading, width - 2 * MARGIN)
    canvas.text(MARGIN, top + side + 4 + LINE * len(lines) / 2, lines)
    return Size(width, top + side + 4 + LINE * len(lines) + MARGIN)


def _fill(mark: Mark | None) -> str:
    return f"#{LOOKS[mark].fill}" if mark else _UNMARKED


def _paint_shares(canvas: Canvas, plot: HeatMap, cells: Mapping[tuple[int, int], Sequence[float]]) -> None:
    """Paint bars of the shares, and the signs as strokes: as text, thousands of them would take seconds."""
    shares: dict[str, list[Sequence[Point]]] = {INK: [], _TIED: [], WHITE: []}
    signs: dict[bool, list[Sequence[Point]]] = {True: [], False: []}
    for (i, j), (x0, y0, x1, y1) in cells.items():
        counts = (plot.wins[i][j], plot.ties[i][j], plot.losses[i][j])
        start, unit = y1 - 0.5, (y1 - y0 - 1) / max(sum(counts), 1)
        for bars, problems in zip(shares.values(), counts, strict=True):
            bars += [[(x0 + 0.9, start), (x0 + 0.9, start - problems * unit)]] if problems else []
            start -= problems * unit
        if mark := plot.marks[i][j]:
            x, y, arm = (x0 + x1) / 2 + 0.7, (y0 + y1) / 2, min(0.24 * (x1 - x0), 2.6)
            strokes = [[(x - arm, y), (x + arm, y)], *([[(x, y - arm), (x, y + arm)]] if "better" in mark else [])]
            signs[mark.startswith("weakly")] += strokes
    for colour, bars in shares.items():
        canvas.strokes(bars, Pen(colour, 1.2))
    canvas.strokes(signs[False], Pen(INK, 0.8))
    canvas.strokes(signs[True], Pen(GREY, 0.35))


def _paint_key(canvas: Canvas, plot: HeatMap, reading: str, top: float, width: float, counted: bool) -> float:
    """Paint the key, and give the figure's height."""
    lines = canvas.font.lines(reading, width - 2 * MARGIN)
    canvas.text(MARGIN, top + LINE * len(lines) / 2, lines)
    used = {mark for row in plot.marks for mark in row}
    x, y = MARGIN, top + LINE * (len(lines) + 0.5) + 2
    for mark, look in LOOKS.items():
        if mark in used:
            if x + 19 + canvas.font.width(look.meaning) > width - MARGIN:
                x, y = MARGIN, y + LINE + 2
            canvas.areas([rectangle(x, y - LINE / 2, x + 16, y + LINE / 2)], _fill(mark))
            faint = not counted and mark.startswith("weakly")
            canvas.text(
                x + 8, y, [look.sign.strip("()") if faint else look.sign], "center", colour=GREY if faint else INK
            )
            canvas.text(x + 19, y, [look.meaning])
            x += 27 + canvas.font.width(look.meaning)
    return y + (LINE / 2 if used - {None} else -LINE / 2) + MARGIN
