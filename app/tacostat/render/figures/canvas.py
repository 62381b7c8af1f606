"""A drawing surface in points, with y running down. It only records shapes: `svg`, `pdf` and `artists` draw them.

Plots lay themselves out on it from measured text. matplotlib's axes and layout engines would cost several
times as much as the drawing, and would not keep long names apart.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.render.figures.lettering import SANS, SANS_BOLD, SERIF, SERIF_BOLD, Lettering
from tacostat.render.venues import Venue

MARGIN = 3.0
LINE = 9.2
EDGE = 0.6

INK = "#1a1a1a"
GREY = "#707070"
GRID = "#e3e3e3"
WHITE = "#ffffff"
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's colours for colour-blind readers, less the yellow, which a thin line on white loses."""
DASHED = (3.7, 1.6)

_WIDE = 430.0

Point = tuple[float, float]
Points = NDArray[np.float64]
"""[point, x or y]."""
Align = Literal["left", "center", "right"]


class Size(NamedTuple):
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Pen:
    colour: str
    width: float = 0
    """0 draws no line."""
    dashes: tuple[float, ...] = ()
    """The lengths of dashes and spaces, in widths of the line."""
    square_ends: bool = False
    marker: str = ""
    """One of matplotlib's letters, or none."""
    marker_size: float = 0
    opacity: float = 1


class Label(NamedTuple):
    """One line of text, anchored on its baseline."""

    x: float
    y: float
    text: str
    align: Align
    colour: str
    upright: bool
    font: Lettering

    @property
    def lead(self) -> float:
        """How far before its anchor the text starts."""
        return {"left": 0, "center": 0.5, "right": 1}[self.align] * self.font.width(self.text)


class Curve(NamedTuple):
    points: Points
    """The line breaks at NaN."""
    pen: Pen
    marked: Sequence[int] | None
    """The points that get the pen's marker; by default all."""

    @property
    def marked_points(self) -> Points:
        points = self.points if self.marked is None else self.points[self.marked]
        return np.asarray(points[np.isfinite(points).all(axis=1)])


class Area(NamedTuple):
    polygons: Sequence[Points]
    fill: str
    edge: str
    opacity: float


class Raster(NamedTuple):
    """RGB pixels, stretched over a square."""

    pixels: NDArray[np.uint8]
    left: float
    top: float
    side: float

    @property
    def enlarged(self) -> NDArray[np.uint8]:
        """The same with each pixel repeated, for viewers that would blur them."""
        times = math.ceil(1000 / len(self.pixels))
        return self.pixels.repeat(times, 0).repeat(times, 1)


Shape = Label | Curve | Area | Raster


class Drawing(NamedTuple):
    """Plots one under another: each one's shapes, after the y at which it starts."""

    layers: Sequence[tuple[float, Sequence[Shape]]]
    size: Size

    @property
    def shapes(self) -> Iterator[Shape]:
        return (shape for _, shapes in self.layers for shape in shapes)


def polylines(points: Points) -> Iterator[list[list[float]]]:
    """Cut a curve at its NaNs into lines of two points or more, to a hundredth of a point."""
    for is_known, run in groupby(points.round(2).tolist(), lambda point: math.isfinite(point[0] + point[1])):
        if is_known and len(line := list(run)) > 1:
            yield line


@cache
def marker_outline(marker: str, size: float) -> Points:
    from matplotlib.markers import MarkerStyle

    style = MarkerStyle(marker)
    return np.asarray(style.get_path().to_polygons(style.get_transform())[0] * np.array([size, -size]))


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


class Canvas:
    """What is drawn later lies on top."""

    def __init__(self, venue: Venue, *, coloured: bool) -> None:
        self.shapes: list[Shape] = []
        self.coloured = coloured
        self.font, self.bold = (SERIF, SERIF_BOLD) if venue.serif_figures else (SANS, SANS_BOLD)
        # The widths of a figure: one column of a paper, a wide figure, and the whole page.
        self.narrow, self.wide, self.widest = venue.column, min(_WIDE, venue.width), venue.width

    def text(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        align: Align = "left",
        *,
        colour: str = INK,
        upright: bool = False,
        font: Lettering | None = None,
    ) -> None:
        """Write lines centred on y; or, `upright`, reading upwards and centred on x."""
        for number, line in enumerate(lines):
            baseline = (number - (len(lines) - 1) / 2) * LINE + 2.7
            at = (x + baseline, y) if upright else (x, y + baseline)
            self.shapes.append(Label(*at, line, align, self._ink(colour), upright, font or self.font))

    def font_for(self, name: str, proposal: str | None) -> Lettering:
        return self.bold if name == proposal else self.font

    def image(self, pixels: NDArray[np.uint8], left: float, top: float, side: float) -> None:
        if not self.coloured:
            pixels = pixels.mean(axis=2, keepdims=True).astype(np.uint8).repeat(3, 2)
        self.shapes.append(Raster(pixels, left, top, side))

    def strokes(self, paths: Sequence[Sequence[Point]], pen: Pen) -> None:
        """Draw many open paths as one shape."""
        if paths:
            self.curve([point for path in paths for point in (*path, (np.nan, np.nan))], pen)

    def areas(self, polygons: Sequence[ArrayLike], fill: str, edge: str = "none", opacity: float = 1) -> None:
        """Draw many polygons as one shape."""
        if polygons:
            corners = [np.asarray(polygon, dtype=np.float64) for polygon in polygons]
            self.shapes.append(Area(corners, self._ink(fill), self._ink(edge), opacity))

    def curve(self, points: ArrayLike, pen: Pen, marked: Sequence[int] | None = None) -> None:
        pen = pen if self.coloured else replace(pen, colour=self._ink(pen.colour))
        self.shapes.append(Curve(np.asarray(points, dtype=np.float64).reshape(-1, 2), pen, marked))

    def dots(self, points: ArrayLike, colour: str, size: float, opacity: float = 1) -> None:
        self.curve(points, Pen(colour, marker="o", marker_size=size, opacity=opacity))

    def _ink(self, colour: str) -> str:
        """Without colour, lines become black and fills grey."""
        if self.coloured or colour == "none":
            return colour
        return INK if colour in PALETTE else "#" + f"{round(sum(bytes.fromhex(colour[1:])) / 3):02x}" * 3
