"""Whole convergence logs: each run's values at its own steps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.results.codes import stable_order
from tacostat.work_budget import checked

Floats = NDArray[np.float64]
_Selection = slice | NDArray[np.integer] | NDArray[np.bool_]

_POINTS_AT_ONCE = 50_000
_FEW_RECORDS = 200
"""A curve with no more records than this keeps them all."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Curves:
    """Step functions, stored end to end: curve `i` has the points `starts[i]` to `starts[i + 1]`.

    Each has at least one point, and its steps never fall. A value holds from its step until the next point's.
    """

    starts: NDArray[np.int64]
    steps: Floats
    values: Floats
    lengths: Floats
    """By curve, the step at which the run ended. It may lie after the last point."""
    best_so_far: NDArray[np.bool_]
    """By curve, whether the values are a running best. A learning curve's are not."""
    repeats: NDArray[np.int64] | None = None
    """By curve, how many records `without_repeats` left out. None where it left out none."""

    @classmethod
    def of(
        cls,
        steps: Sequence[ArrayLike],
        values: Sequence[ArrayLike],
        lengths: ArrayLike | None = None,
        *,
        best_so_far: bool = False,
    ) -> Self:
        """Build curves from each run's steps and values. By default a run ends at its last step."""
        starts = np.cumsum([0, *map(np.size, steps)], dtype=np.int64)
        all_steps = np.concatenate(steps, dtype=np.float64)
        return cls(
            starts=starts,
            steps=all_steps,
            values=np.concatenate(values, dtype=np.float64),
            lengths=all_steps[starts[1:] - 1] if lengths is None else np.asarray(lengths, dtype=np.float64),
            best_so_far=np.full(len(steps), best_so_far),
        )

    @classmethod
    def of_points(
        cls, runs: NDArray[np.integer], steps: Floats, values: Floats, best_so_far: NDArray[np.bool_]
    ) -> tuple[Self, NDArray[np.intp]]:
        """Build a curve for each run from points in any order. Also return the order in which they are stored."""
        order = np.argsort(steps, kind="stable")
        order = order[stable_order(runs[order])]
        starts = np.flatnonzero(np.diff(runs[order], prepend=-1, append=-1))
        lengths, kinds = steps[order[starts[1:] - 1]], best_so_far[order[starts[:-1]]]
        return cls(starts=starts, steps=steps[order], values=values[order], lengths=lengths, best_so_far=kinds), order

    @classmethod
    def concatenate(cls, parts: Sequence["Curves"]) -> "Curves":
        return parts[0] if len(parts) == 1 else cls.collect(parts, sum(len(part.steps) for part in parts))

    @classmethod
    def collect(cls, parts: Iterable["Curves"], most_points: int) -> "Curves":
        """Concatenate parts as they are made, so that no point is held twice. Unused room takes no memory."""
        steps, values, end, by_curve = np.empty(most_points), np.empty(most_points), 0, []
        for part in parts:
            points = slice(end, end := end + len(part.steps))
            steps[points], values[points] = part.steps, part.values
            by_curve.append((np.diff(part.starts), part.records, part.lengths, part.best_so_far))
        sizes, records, lengths, best_so_far = map(np.concatenate, zip(*by_curve, strict=True))
        return cls(
            starts=np.append(0, sizes.cumsum()),
            steps=steps[:end],
            values=values[:end],
            lengths=lengths,
            best_so_far=best_so_far,
            repeats=records - sizes if (records > sizes).any() else None,
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def records(self) -> NDArray[np.int64]:
        """How many values each run recorded, counting the repeats that are not stored."""
        return np.diff(self.starts) if self.repeats is None else np.diff(self.starts) + self.repeats

    @property
    def finals(self) -> Floats:
        """Each curve's last value."""
        return self.values[self.starts[1:] - 1]

    def take(self, indices: NDArray[np.integer]) -> "Curves":
        """Take these curves, in this order."""
        if np.array_equal(indices, np.arange(len(self))):
            return self
        sizes = np.diff(self.starts)[indices]
        starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
        points = np.arange(starts[-1]) + np.repeat(self.starts[indices] - starts[:-1], sizes)
        return self._part(indices, points, starts)

    def batches(self) -> Iterator[tuple[slice, slice, "Curves"]]:
        """Yield a few curves at a time, as views, after their slices of the curves and of the points.

        Arithmetic on all points at once would need several copies of them.
        """
        cuts = np.union1d(self.starts.searchsorted(np.arange(0, len(self.steps), _POINTS_AT_ONCE)), [len(self)])
        for first, end in checked(pairwise(cuts.tolist())):
            own, points = slice(first, end), slice(self.starts[first], self.starts[end])
            yield own, points, self._part(own, points, self.starts[first : end + 1] - points.start)

    def _part(self, curves: _Selection, points: _Selection, starts: NDArray[np.int64]) -> "Curves":
        return Curves(
            starts=starts,
            steps=self.steps[points],
            values=self.values[points],
            lengths=self.lengths[curves],
            best_so_far=self.best_so_far[curves],
            repeats=None if self.repeats is None else self.repeats[curves],
        )

    def where(self, kept: NDArray[np.bool_]) -> "Curves":
        """Keep these points, among which is at least one of each curve."""
        starts = np.append(0, np.add.reduceat(kept, self.starts[:-1], dtype=np.int32).cumsum(dtype=np.int64))
        return self._part(slice(None), kept, starts)

    def without_repeats(self) -> "Curves":
        """Store only the improvements of long running bests that were recorded at even intervals.

        The first two and last two records stay, and need not keep the interval. `with_repeats` gives all back.
        """
        if not (self.best_so_far & (np.diff(self.starts) > _FEW_RECORDS)).any():
            return self
        kept = np.concatenate([batch._needed_points() for _, _, batch in self.batches()])
        if kept.all():
            return self
        compact = self.where(kept)
        return replace(compact, repeats=self.records - np.diff(compact.starts))

    def _needed_points(self) -> NDArray[np.bool_]:
        sizes, firsts = np.diff(self.starts), self.starts[:-1]
        long = self.best_so_far & (sizes > _FEW_RECORDS) & (sizes == self.records)
        inner = long.repeat(sizes)
        inner[firsts[long, None] + [0, 1]] = inner[self.starts[1:][long, None] - [1, 2]] = False
        intervals = np.diff(self.steps, prepend=0)
        uneven = np.logical_or.reduceat(inner & ((intervals != np.roll(intervals, -1)) | (intervals == 0)), firsts)
        return np.asarray(~inner | uneven.repeat(sizes) | (self.values != np.roll(self.values, 1)))

    def with_repeats(self) -> "Curves":
        """Give a point for every record."""
        if self.repeats is None:
            return self
        steps, values = (np.split(column, self.starts[1:-1]) for column in (self.steps, self.values))
        records = self.records
        for curve in checked(np.flatnonzero(self.repeats).tolist()):
            own = steps[curve]
            even, interval = np.linspace(own[1], own[-2], records[curve] - 2, retstep=True)
            held = np.rint(np.diff(own[1:-1]) / interval).astype(np.intp)
            values[curve] = values[curve].repeat(np.concatenate([[1], held, [1, 1]]))
            steps[curve] = np.concatenate([own[:1], even, own[-1:]])
        return replace(Curves.of(steps, values, self.lengths), best_so_far=self.best_so_far)

    def until(self, step: float) -> "Curves":
        """End every run at this step at the latest. One that begins after it keeps its first point."""
        whole = self.with_repeats()
        kept = whole.steps <= step
        kept[whole.starts[:-1]] = True
        return replace(whole.where(kept), lengths=np.minimum(self.lengths, step))

    def at(self, steps: ArrayLike) -> Floats:
        """[curve, step]: the last value recorded at or before each step, and NaN before a curve's first point.

        `steps` is one list for all curves, or a row for each.
        """
        wanted = np.broadcast_to(np.asarray(steps, dtype=np.float64), (len(self), np.shape(steps)[-1]))
        counts = np.empty(wanted.shape, np.intp)
        for curve, (start, end) in checked(enumerate(pairwise(self.starts.tolist()))):
            counts[curve] = self.steps[start:end].searchsorted(wanted[curve], side="right")
        return np.where(counts, self.values[self.starts[:-1, None] + counts - 1], np.nan)
