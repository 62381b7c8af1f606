"""Values to places along an axis. Infinities, and zeros on a log scale, get places of their own past a break."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from tacostat.document.figure import Scale
from tacostat.render.figures.canvas import EDGE, GRID, INK, LINE, Canvas, Pen, Point
from tacostat.render.figures.lettering import Lettering

Floats = NDArray[np.float64]

_SLOT = 16.0
_PADDING = 5.0
_DECADES_FOR_LOG = 2.0
_FINEST_SPAN = 1e-11
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True, slots=True)
class Tick:
    place: float
    label: str


class Axis:
    """Places are points from the axis's low end."""

    def __init__(
        self, values: ArrayLike, scale: Scale, length: float, font: Lettering, *, vertical: bool = False
    ) -> None:
        given = np.asarray(values, dtype=np.float64).ravel()
        finite = given[np.isfinite(given)]
        positive = finite[finite > 0]
        self.length, self._font, self._vertical = length, font, vertical
        self._log = scale != "linear" and positive.size > 0 and not (finite < 0).any()
        if self._log and scale == "auto":
            self._log = bool(np.log10(positive.max()) - np.log10(positive.min()) >= _DECADES_FOR_LOG)
        # Linear values are counted in a power of ten near their size, so that no difference of two overflows.
        largest = float(np.abs(finite).max(initial=0))
        self._power = max(math.floor(math.log10(largest)), -307) if largest else 0

        low_slots = [(-math.inf, "−∞"), *([(0.0, "0")] if self._log else [])]
        below = [slot for slot in low_slots if (given == slot[0]).any()]
        self._slots = {value: Tick(_PADDING + _SLOT * n, label) for n, (value, label) in enumerate(below)}
        self._start, self._end = _PADDING + _SLOT * len(below), length - _PADDING
        self.breaks = [self._start - _SLOT / 2] if below else []
        if (given == math.inf).any():
            self._slots[math.inf] = Tick(self._end, "∞")
            self._end -= _SLOT
            self.breaks.append(self._end + _SLOT / 2)

        measured = self._measure(positive if self._log else finite)
        self._low, self._high = (float(measured.min()), float(measured.max())) if measured.size else (0.0, 1.0)
        if self._high - self._low < _FINEST_SPAN:
            self._low, self._high = self._low - 1, self._high + 1
        self.ticks = [*self._slots.values(), *(self._ticks() if measured.size else ())]

    def _measure(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log10(values) if self._log else values / 10.0**self._power

    def _place(self, measured: Floats) -> Floats:
        return self._start + (measured - self._low) / (self._high - self._low) * (self._end - self._start)

    def places(self, values: ArrayLike) -> Floats:
        """Convert values to points from the axis's low end. NaN stays NaN."""
        given = np.asarray(values, dtype=np.float64)
        places = self._place(self._measure(given))
        for value, slot in self._slots.items():
            places = np.where(given == value, slot.place, places)
        return places

    def _ticks(self) -> list[Tick]:
        """Choose the fullest set of round values whose labels keep apart."""
        sets = []
        for measured, labels in (
            self._log_ticks() if self._log else self._even_ticks(self._low, self._high, self._power)
        ):
            candidates = map(Tick, self._place(np.array(measured)).tolist(), labels)
            ticks = [tick for tick in candidates if self._start - _PADDING <= tick.place <= self._end + _PADDING]
            sets.append([tick for tick in ticks if all(self._apart(tick, slot, 1) for slot in self._slots.values())])
            if len(sets[-1]) > 1 and all(self._apart(tick, after, 7) for tick, after in pairwise(sets[-1])):
                return sets[-1]
        # One label gives no scale, so the fullest set is thinned instead.
        kept: list[Tick] = []
        for tick in max(sets, key=len):
            kept += [tick] * (not kept or self._apart(kept[-1], tick, 7))
        return kept

    def _apart(self, tick: Tick, other: Tick, gap: float) -> bool:
        extent = LINE if self._vertical else self._font.width(tick.label + other.label) / 2
        return abs(tick.place - other.place) >= extent + gap

    @staticmethod
    def _even_ticks(low: float, high: float, power: int) -> Iterator[tuple[Sequence[float], list[str]]]:
        for bins in (7, 5, 4, 3, 2):
            values = [float(value) for value in MaxNLocator(bins, steps=[1, 2, 5, 10]).tick_values(low, high)]
            yield values, _linear_labels(values, power)

    def _log_ticks(self) -> Iterator[tuple[Sequence[float], list[str]]]:
        first, last = math.floor(self._low), math.ceil(self._high)
        if self._high - self._low < 1:
            for values, labels in self._even_ticks(10 ** (self._low - first), 10 ** (self._high - first), first):
                yield [math.log10(value) + first if value > 0 else -math.inf for value in values], labels
            return
        if self._high - self._low < 2.5:
            pairs = [(digit, power) for power in range(first, last + 1) for digit in (1, 2, 5)]
            plain = first >= -3 and last <= 5
            labels = [f"{d * 10.0**power:g}" if plain else _scientific(str(d), power) for d, power in pairs]
            yield [math.log10(digit) + power for digit, power in pairs], labels
        for stride in (1, 2, 3, 4, 5, 10, 20, 50, 100, 200):
            powers = [power for power in range(first, last + 1) if power % stride == 0]
            yield powers, [_scientific("1", power) for power in powers]

    def paint_below(self, canvas: Canvas, left: float, top: float, bottom: float) -> None:
        """Paint it as the x axis of a frame, with its grid."""
        places = [left + tick.place for tick in self.ticks]
        canvas.strokes([[(x, top), (x, bottom)] for x in places], Pen(GRID, 0.4))
        marks = [[(x, bottom), (x, bottom + 2.5)] for x in places]
        marks += (slash for place in self.breaks for slash in _slashes((left + place, bottom), (1.2, 0)))
        canvas.strokes([[(left, bottom), (left + self.length, bottom)], *marks], Pen(INK, EDGE))
        for x, tick in zip(places, self.ticks, strict=True):
            canvas.text(x, bottom + 3.5 + LINE / 2, [tick.label], "center")

    def paint_beside(self, canvas: Canvas, left: float, right: float, bottom: float) -> None:
        """Paint it as the y axis of a frame, with its grid."""
        places = [bottom - tick.place for tick in self.ticks]
        canvas.strokes([[(left, y), (right, y)] for y in places], Pen(GRID, 0.4))
        marks = [[(left - 2.5, y), (left, y)] for y in places]
        marks += (slash for place in self.breaks for slash in _slashes((left, bottom - place), (0, 1.2)))
        canvas.strokes([[(left, bottom), (left, bottom - self.length)], *marks], Pen(INK, EDGE))
        for y, tick in zip(places, self.ticks, strict=True):
            canvas.text(left - 4, y, [tick.label], "right")


def level_axis(values: ArrayLike, scale: Scale, left: float, right: float, font: Lettering) -> Axis:
    """Make an x axis from `left`, as long as it can be while its last label ends by `right`."""
    axis = Axis(values, scale, right - left, font)
    while any(left + tick.place + font.width(tick.label) / 2 > right for tick in axis.ticks):
        axis = Axis(values, scale, axis.length - 4, font)
    return axis


def _slashes(centre: Point, step: Point) -> list[list[Point]]:
    centres = [(centre[0] + side * step[0], centre[1] + side * step[1]) for side in (-1, 1)]
    across, along = (1.2, 2.5) if step[0] else (2.5, 1.2)
    return [[(x - across, y + along), (x + across, y - along)] for x, y in centres]


def _linear_labels(values: Sequence[float], power: int) -> list[str]:
    """Evenly spaced values, in units of 10^power, with just the digits that tell them apart."""
    decimals = -math.floor(math.log10((values[1] - values[0]) * 1.001))
    if -4 <= power <= 4:
        return [f"{value * 10.0**power:z.{max(0, decimals - power)}f}".replace("-", "−") for value in values]
    labels = []
    for value in values:
        digits, _, exponent = f"{round(value, decimals):z.12e}".partition("e")
        digits = digits.rstrip("0").rstrip(".")
        labels.append("0" if digits == "0" else _scientific(digits.replace("-", "−"), power + int(exponent)))
    return labels


def _scientific(digits: str, power: int) -> str:
    return f"{'' if digits == '1' else f'{digits}×'}10{str(power).translate(_SUPERSCRIPTS)}"
