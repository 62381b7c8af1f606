"""A comparison over several dimensions, in which a function's dimensions count as one problem."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.document import Scope
from tacostat.results import Cube, Slice
from tacostat.stats.ties import Floats

Indices = NDArray[np.intp]


class _JoinedCube(Cube):
    """The runs of several cubes side by side. Its gaps are theirs, and not the blanks between them."""

    @cached_property
    def gaps(self) -> Mask:
        return np.asarray(self.marked_missing)


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled(Comparison):
    """Its ranks, and the differences of each pair, are averaged over the dimensions of each problem.

    The dimensions of a function are not independent, so they must not count as more problems. Its cube holds all the
    runs, for counting them; `values` mix the dimensions' units and mean nothing.
    """

    originals: tuple[Comparison, ...]

    @classmethod
    def of(cls, comparisons: Sequence[Comparison], algorithms: Sequence[str]) -> Self:
        """Pool the comparisons of one metric. `algorithms` gives their order."""
        first, cubes = comparisons[0], [comparison.cube for comparison in comparisons]
        present = {name for cube in cubes for name in cube.algorithms}
        names = tuple(name for name in algorithms if name in present)
        problems = tuple(dict.fromkeys(name for cube in cubes for name in cube.problems))
        ends = np.cumsum([cube.values.shape[2] for cube in cubes])
        values = np.full((len(names), len(problems), ends[-1]), np.nan)
        failed, gaps = np.zeros((2, *values.shape), dtype=bool)
        for cube, end in zip(cubes, ends, strict=True):
            runs = np.arange(end - cube.values.shape[2], end)
            cells = np.ix_(_indices(cube.algorithms, names), _indices(cube.problems, problems), runs)
            values[cells], failed[cells], gaps[cells] = cube.values, cube.failed, cube.gaps
        scale: Literal["absolute", "relative"] = "relative" if any(c.relative for c in comparisons) else "absolute"
        return cls(
            _JoinedCube(Slice(first.scope.metric), names, problems, values, marked_failed=failed, marked_missing=gaps),
            Scope(first.scope.metric),
            first.direction,
            first.aggregate,
            pairwise=True,
            differences=scale,
            gaps_may_be_failures=first.gaps_may_be_failures,
            originals=tuple(comparisons),
        )

    @cached_property
    def parts(self) -> list[tuple[Comparison, Indices, Indices]]:
        """Each dimension on this scale, with the index in it of each algorithm and problem here, or −1."""
        passed_on = ("aggregate", "differences", "most_runs", "first_gaps_fail", "rounding_favoured_first")
        return [
            (
                replace(part, **{name: getattr(self, name) for name in passed_on}),
                _indices(self.algorithms, part.algorithms),
                _indices(self.cube.problems, part.cube.problems),
            )
            for part in self.originals
        ]

    @cached_property
    def usual_runs(self) -> Indices:
        """At the dimension where each algorithm has the most."""
        return np.asarray(np.max([np.append(part.usual_runs, 0)[own] for part, own, _ in self.parts], axis=0))

    @cached_property
    def with_gaps_failed(self) -> Self:
        failed = self.of([part.with_gaps_failed for part in self.originals], self.algorithms)
        return replace(failed, differences=self.differences)

    @cached_property
    def without_noise(self) -> Self:
        return replace(self, originals=tuple(part.without_noise for part in self.originals))

    @cached_property
    def rounding_doubted(self) -> Mask:
        return np.full((len(self.algorithms),) * 2, any(part.rounding_doubted.any() for part in self.originals))

    @cached_property
    def _ranks_by_part(self) -> Floats:
        """[part, problem of the cube, algorithm], stretched to the range of all the algorithms."""
        ranks = np.full((len(self.parts), len(self.cube.problems), len(self.algorithms)), np.nan)
        for layer, (part, algorithms, problems) in zip(ranks, self.parts, strict=True):
            # The index −1 reaches the row and the column of NaN.
            padded = np.full((len(part.cube.problems) + 1, len(part.algorithms) + 1), np.nan)
            padded[np.flatnonzero(part.kept), :-1] = part.ranks
            layer[:] = padded[np.ix_(problems, algorithms)] * ((len(algorithms) + 1) / (len(part.algorithms) + 1))
        return ranks

    @cached_property
    def shared(self) -> Indices:
        """Two algorithms share a problem only if they have it at the same dimension."""
        present = ~np.isnan(self._ranks_by_part).transpose(1, 0, 2)
        return sum((rows.T @ rows for rows in present), np.zeros((len(self.algorithms),) * 2, dtype=np.intp))

    @cached_property
    def ranks(self) -> Floats:
        return np.asarray(np.ma.masked_invalid(self._ranks_by_part[:, self.kept]).mean(axis=0).filled(np.nan))

    @property
    def by_rank(self) -> Comparison:
        """A plain comparison of each problem's mean ranks, for the tests of all algorithms together."""
        cube = Cube(self.cube.slice, self.algorithms, self.problems, self.ranks.T[..., None])
        return Comparison(cube, self.scope, "min", "mean", pairwise=True)


def mean_of_layers(layers: Floats) -> Floats:
    """Average differences along the first axis, where NaN is none. Infinite ones cancel or decide by their number."""
    counts, finite = np.count_nonzero(~np.isnan(layers), axis=0), np.where(np.isfinite(layers), layers, 0)
    mean = (finite / np.maximum(counts, 1)).sum(axis=0)
    # Opposite differences leave only noise, which must not break a tie.
    mean[np.abs(mean) < 1e-12 * np.abs(finite).max(axis=0)] = 0
    infinities = np.count_nonzero(layers == np.inf, axis=0) - np.count_nonzero(layers == -np.inf, axis=0)
    return np.where(counts, np.where(infinities, np.copysign(np.inf, infinities), mean), np.nan)


def _indices(names: Sequence[str], among: Sequence[str]) -> Indices:
    index = {name: number for number, name in enumerate(among)}
    return np.array([index.get(name, -1) for name in names], dtype=np.intp)
