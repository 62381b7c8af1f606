"""Posterior samples in a triangle, whose three regions are where each outcome is the likeliest."""

import math

import numpy as np

from tacostat.document.figure import Simplex
from tacostat.render.figures.canvas import DASHED, EDGE, GREY, INK, LINE, MARGIN, PALETTE, Canvas, Pen, Size

_SIDE = 180.0
_MOST_POINTS = 3000


def paint_simplex(canvas: Canvas, plot: Simplex) -> Size:
    half = canvas.narrow / 2
    left, rope, right = (
        [*canvas.font.lines(name, room), _probability(probability)]
        for name, probability, room in zip(
            plot.corners, plot.probabilities, (half - 8, canvas.narrow - 8, half - 8), strict=True
        )
    )
    top = MARGIN + LINE * len(rope) + 3
    base = top + _SIDE * math.sqrt(3) / 2
    corners = np.array([(half - _SIDE / 2, base), (half, top), (half + _SIDE / 2, base)])

    points = np.asarray(plot.points, dtype=np.float64).reshape(-1, 3)[:_MOST_POINTS] @ corners
    canvas.dots(points, PALETTE[0], 2.2, opacity=0.25)
    middles = (corners + np.roll(corners, 1, axis=0)) / 2
    canvas.strokes([[corners.mean(axis=0).tolist(), middle] for middle in middles.tolist()], Pen(GREY, EDGE, DASHED))
    canvas.areas([corners], "none", INK)

    canvas.text(half, MARGIN + LINE * len(rope) / 2, rope, "center")
    canvas.text(MARGIN, base + 4 + LINE * len(left) / 2, left)
    canvas.text(canvas.narrow - MARGIN, base + 4 + LINE * len(right) / 2, right, "right")
    return Size(canvas.narrow, base + 4 + LINE * max(len(left), len(right)) + MARGIN)


def _probability(probability: float) -> str:
    """Spell a sampled probability, never as 0 or 1."""
    if probability < 0.001:
        return "P < 0.001"
    return "P > 0.999" if probability > 0.999 else f"P = {probability:.3f}"
