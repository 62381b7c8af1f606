"""One slice of the results, ready to be ranked and tested."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import compress
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.marks import is_best
from tacostat.analyses.scale import full_score
from tacostat.document import Scope, Style
from tacostat.errors import InputError, unknown_name
from tacostat.results import Cube, Direction
from tacostat.stats.batches import batches
from tacostat.stats.digits import ENOUGH_DIGITS, Printing, is_noise, within_rounding, within_tolerance
from tacostat.stats.pairs import Pairs, pairs_of
from tacostat.stats.ranks import midranks
from tacostat.stats.subsamples import subsample_means
from tacostat.stats.ties import Floats, Rows, rounded

# Accuracies, as shares or in per cent. Smaller values would lose their digits in fixed point.
_FIXED_FROM, _FIXED_TO = 0.01, 100

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Matrices are [problem, algorithm] over `problems`. Those named `all_` cover every problem of the cube."""

    cube: Cube
    """Its failed runs are infinitely bad."""
    scope: Scope
    direction: Direction
    aggregate: Literal["mean", "median"]
    _: KW_ONLY
    pairwise: bool = False
    """Whether `problems` are all that any two algorithms share, with NaN for holes, or only the complete ones."""
    differences: Literal["auto", "absolute", "relative"] = "absolute"
    gaps_may_be_failures: bool = False
    tolerance: float = 0
    printing: Printing | None = None
    """Each algorithm's printed digits, where they differ and so make ties."""
    may_be_rounded: bool = False
    """Whether the last digits are in doubt. They are not once the user gives a tolerance."""
    first_gaps_fail: bool = False
    rounding_favoured_first: bool = False
    """For checking a lead: in each pair, the first algorithm's gaps are failures, or all rounding favoured it."""
    most_runs: int | None = None
    """Replaces the mean of more runs than this by that of a seeded sample of so many."""
    units_in_doubt: bool = False
    """Whether differences are absolute though nothing says that the problems share a unit."""

    @property
    def algorithms(self) -> tuple[str, ...]:
        return self.cube.algorithms

    @property
    def sign(self) -> int:
        """Multiplies a value into a loss, of which lower is always better."""
        return 1 if self.direction == "min" else -1

    @cached_property
    def all_values(self) -> Floats:
        """Each cell's mean or median; NaN where it has no run."""
        cube = self.cube
        if self.most_runs is None or cube.counts.max() <= self.most_runs:
            return (cube.means if self.aggregate == "mean" else cube.medians).T
        sampled = subsample_means(cube.values, self.most_runs, np.argsort(np.argsort(cube.problems)))
        return np.where(cube.counts > self.most_runs, sampled, cube.means).T

    @cached_property
    def all_present(self) -> Mask:
        return np.asarray(~np.isnan(self.all_values))

    @cached_property
    def complete(self) -> Mask:
        """Which of the cube's problems every algorithm has a value for."""
        return np.asarray(self.all_present.all(axis=1))

    @cached_property
    def is_complete(self) -> bool:
        """Whether every algorithm has a value for every problem of the cube."""
        return not np.count_nonzero(np.isnan(self.all_values))

    @cached_property
    def kept(self) -> Mask:
        """Which of the cube's problems are in `problems`. Beside an upload, none that only stored algorithms have."""
        if self.is_complete or not self.pairwise:
            return self.complete
        kept = self.complete | (self.all_present.sum(axis=1) > 1)
        uploaded = np.array([name not in self.cube.archived for name in self.algorithms])
        return np.asarray(kept & self.all_present[:, uploaded].any(axis=1) if uploaded.any() else kept)

    @property
    def has_holes(self) -> bool:
        """Whether some algorithm lacks one of `problems`."""
        return not self.is_complete and bool((self.kept != self.complete).any())

    @cached_property
    def shared(self) -> NDArray[np.intp]:
        """[algorithm, algorithm]: on how many of `problems` both have a value."""
        if not self.has_holes:
            return np.full((len(self.algorithms),) * 2, len(self.problems))
        present = self.all_present[self.kept].astype(np.float64)
        return np.asarray(present.T @ present, dtype=np.intp)

    @cached_property
    def problems(self) -> tuple[str, ...]:
        return self.cube.problems if self.is_complete else tuple(compress(self.cube.problems, self.kept))

    @cached_property
    def problem_indices(self) -> dict[str, int]:
        """Where each of `problems` is in the cube."""
        return dict(zip(self.problems, np.flatnonzero(self.kept).tolist(), strict=True))

    @cached_property
    def values(self) -> Floats:
        return self.all_values[self.kept]

    @property
    def runs(self) -> Floats:
        """[algorithm, problem, run]."""
        return self.cube.values if self.kept.all() else self.cube.values[:, self.kept]

    @cached_property
    def quartiles(self) -> Floats:
        """[the least value, the three quartiles or the greatest, algorithm, problem of the cube]."""
        return np.stack([self.cube.quantile(share) for share in (0, 0.25, 0.5, 0.75, 1)])

    @cached_property
    def run_counts(self) -> NDArray[np.intp]:
        """[algorithm, problem]; 0 at a hole."""
        return self.cube.counts[:, self.kept]

    @property
    def has_runs(self) -> Mask:
        """Which algorithms have several runs of some problem. One value on each may well be a mean."""
        return np.asarray((self.run_counts > 1).any(axis=1))

    @cached_property
    def usual_runs(self) -> NDArray[np.intp]:
        """Each algorithm's median number of runs on the problems that it has."""
        counts = self.cube.counts
        middle = counts.shape[1] - 1 - np.count_nonzero(counts, axis=1) // 2
        return np.asarray(np.sort(counts, axis=1)[np.arange(len(counts)), middle])

    @cached_property
    def fewer_runs(self) -> NDArray[np.intp]:
        """[algorithm, algorithm]: the smaller number of runs, where means of unequal numbers meet; otherwise 0.

        A single value may be a published mean, so it does not count as one run.
        """
        if self.cube.is_full:
            return np.zeros((len(self.algorithms),) * 2, dtype=np.intp)
        fewer, unequal = np.minimum.outer(self.usual_runs, self.usual_runs), self.usual_runs[:, None] != self.usual_runs
        return np.asarray(fewer * (unequal & (fewer > 1) & (self.aggregate == "mean")))

    def with_most_runs(self, runs: int) -> Self:
        """Give the same comparison, on the same scale, as if no cell had more runs than this."""
        return replace(self, most_runs=runs, differences=self.scale)

    @cached_property
    def doubted(self) -> Mask:
        """Which algorithms have gaps that may be failures, so that their wins must be checked."""
        return np.asarray(self.cube.gaps.any(axis=(1, 2)) & self.gaps_may_be_failures)

    @cached_property
    def doubts_gaps(self) -> bool:
        """Whether any algorithm is `doubted`."""
        return not self.cube.is_full and bool(self.doubted.any())

    @cached_property
    def with_gaps_failed(self) -> Self:
        """The same comparison, with every gap counted as a failed run."""
        gaps = self.cube.gaps
        cube = replace(self.cube, marked_failed=self.cube.failed | gaps).with_worst(gaps, self.direction)
        return replace(self, cube=cube, differences=self.scale, gaps_may_be_failures=False, first_gaps_fail=False)

    @cached_property
    def gaps_against_first(self) -> Self:
        return replace(self, first_gaps_fail=True) if self.doubts_gaps else self

    @cached_property
    def rounding_against_first(self) -> Self:
        """The same with floating-point noise as 0, and with rounding counted against each pair's first, as are gaps."""
        return replace(self.without_noise, first_gaps_fail=self.doubts_gaps, rounding_favoured_first=True)

    @cached_property
    def without_noise(self) -> Self:
        """The same comparison with 0 for floating-point noise, and for anything smaller on its problem."""
        if not (self.may_be_rounded and np.count_nonzero(noise := is_noise(self.cube.values))):
            return self
        sizes = np.abs(self.cube.values)
        values = np.where(sizes <= sizes.max(axis=(0, 2), where=noise, initial=0, keepdims=True), 0, self.cube.values)
        return replace(self, cube=replace(self.cube, values=values), differences=self.scale)

    @cached_property
    def rounding_errors(self) -> Floats:
        """[problem of the cube, algorithm]: how far printing to few digits can have moved each value."""
        if self.printing is None:
            return np.zeros(self.all_values.shape)
        if self.aggregate == "median":
            return self.printing.errors(self.all_values)
        errors = self.printing[:, None, None].errors(self.cube.values)
        return np.asarray(errors.sum(axis=2) / np.maximum(self.cube.counts, 1)).T

    @cached_property
    def converged(self) -> Mask:
        """[problem of the cube, algorithm]: where there are several runs, and all end at one value."""
        least, most = np.fmin.reduce(self.cube.values, axis=2), np.fmax.reduce(self.cube.values, axis=2)
        return np.asarray((self.cube.counts > 1) & np.isclose(least, most, rtol=10.0**-ENOUGH_DIGITS, atol=0)).T

    @cached_property
    def rounding_doubted(self) -> Mask:
        """[algorithm, algorithm]: the pairs whose leads could come from noise, or from one's being printed shorter."""
        if self.printing is None or self.without_noise is not self:
            return np.full((len(self.algorithms),) * 2, self.without_noise is not self)
        short = self.rounding_errors.max(axis=0) > 0
        formats = np.array([self.printing.digits, self.printing.decimals])
        return np.asarray((short[:, None] | short) & (formats[:, :, None] != formats[:, None]).any(axis=0))

    @cached_property
    def all_failure_rates(self) -> Floats:
        """The share of failed runs where a cell's value is the worst possible, and otherwise 0.

        Of two such cells, the one that fails less often is the better. Where no status says why, the share is 1.
        """
        failed = self.cube.failed.sum(axis=2).T
        rates = np.where(failed > 0, failed / np.maximum(self.cube.counts.T, 1), 1)
        return np.where(self.sign * self.all_values == np.inf, rates, 0)

    @cached_property
    def _order(self) -> Floats:
        """Numbers that order each problem's algorithms, the best lowest."""
        if not self.cube.has_failures:
            return self.losses
        return midranks(self.losses) + self.all_failure_rates[self.kept]

    @cached_property
    def full_score(self) -> int | None:
        """1 for shares, 100 for percentages, and None for results with no fixed bounds."""
        return full_score(self.all_values, self.direction, self.scope.metric)

    @property
    def relative(self) -> bool:
        """Whether differences across problems are relative, which frees them from each problem's unit."""
        return self.full_score is None if self.differences == "auto" else self.differences == "relative"

    @property
    def scale(self) -> Literal["absolute", "relative"]:
        return "relative" if self.relative else "absolute"

    @cached_property
    def style(self) -> Style:
        """How its values are printed: papers give accuracies in fixed point, and errors with an exponent."""
        means = self.all_values
        unsuited = (means != 0) & np.isfinite(means) & ((means < _FIXED_FROM) | (means > _FIXED_TO))
        return Style.FIXED if self.direction == "max" and not unsuited.any() else Style.VALUE

    @cached_property
    def losses(self) -> Floats:
        return self.sign * self.values

    @cached_property
    def loss_rows(self) -> Rows:
        """[algorithm, problem of the cube], NaN outside `problems`.

        With `first_gaps_fail`, the algorithms follow a second time, with their gaps failed.
        """
        losses, last = self.all_values.T, self
        if self.first_gaps_fail:
            last = self.with_gaps_failed
            losses = np.concatenate([losses, last.all_values.T])
        return Rows.of(self.sign * (losses if last.is_complete else np.where(last.kept, losses, np.nan)))

    @cached_property
    def customary(self) -> Self:
        """The same comparison as other tools make it: on the raw differences, with every printed digit exact."""
        return replace(self, differences="absolute", printing=None) if self.relative or self.printing else self

    @cached_property
    def weighable_values(self) -> Floats:
        """For tests that weigh all values at once: ties made equal and, if `relative`, over each row's mean size."""
        losses, (problems, ahead, behind) = self.losses.copy(), self.close_calls.T
        np.minimum.at(losses, (problems, behind), self.losses[problems, ahead])
        if self.relative:
            shares = np.ma.masked_invalid(np.abs(losses)) / losses.shape[1]
            units = shares.mean(axis=1, keepdims=True).filled(0) * losses.shape[1]
            losses /= np.where(units > 0, units, 1)
        return np.asarray(self.sign * losses)

    @property
    def widens_ties(self) -> bool:
        """Whether values can tie without being equal."""
        return bool(self.tolerance or self.printing)

    def too_close(self, x: Floats, y: Floats, pairs: Pairs) -> Mask:
        """Whether values [pair, ...] of each pair's two algorithms differ only by rounding, or within the tolerance."""
        if self.printing is None:
            return within_tolerance(x, y, self.tolerance)
        with np.errstate(all="ignore"):
            # Only values this near can be one value rounded, and they are few.
            near = np.abs(x - y) <= np.abs(x) * self.printing.widest_share + 10.0 ** -self.printing.decimals.min()
        owners = pairs[np.nonzero(near)[0]]
        near[near] = within_rounding(x[near], y[near], self.printing[owners[:, 0]], self.printing[owners[:, 1]])
        return np.asarray(near)

    @cached_property
    def close_calls(self) -> NDArray[np.intp]:
        """Rows of [problem, algorithm ahead, algorithm behind], for unequal values that count as tied."""
        return np.concatenate(list(self._close_calls())) if self.widens_ties else np.empty((0, 3), dtype=np.intp)

    def _close_calls(self) -> Iterator[NDArray[np.intp]]:
        columns, every = rounded(self.losses.T), pairs_of(len(self.algorithms))
        for batch in batches(len(every), len(self.problems)):
            pairs = every[batch]
            x, y = columns[pairs[:, 0]], columns[pairs[:, 1]]
            at = np.nonzero(self.too_close(x, y, pairs) & (x != y))
            yield np.column_stack([at[1], np.where((x[at] < y[at])[:, None], pairs[at[0]], pairs[at[0], ::-1])])

    @cached_property
    def best(self) -> Mask:
        """The algorithms that no other beats on each problem, and none where all failed outright."""
        best = is_best(np.where(np.isnan(self.losses), np.inf, self._order)) & ~np.isnan(self.losses)
        if np.isinf(self.losses).any():
            best &= self.all_failure_rates[self.kept] < 1
        problems, ahead, behind = self.close_calls.T
        beside_best = best[problems, ahead]
        best[problems[beside_best], behind[beside_best]] = True
        return best

    @cached_property
    def ranks_present(self) -> Floats:
        """Ranks among the algorithms that have each problem. A tie shares out half a rank."""
        ranks = midranks(self._order)
        if self.widens_ties:
            problems, ahead, behind = self.close_calls.T
            np.add.at(ranks, (problems, ahead), 0.5)
            np.add.at(ranks, (problems, behind), -0.5)
        return ranks

    @cached_property
    def ranks(self) -> Floats:
        """Beside a hole, ranks are stretched to those expected among all the algorithms (Prentice 1979)."""
        if not self.has_holes:
            return self.ranks_present
        sizes = self.all_present[self.kept].sum(axis=1, keepdims=True)
        return np.asarray(self.ranks_present * ((len(self.algorithms) + 1) / (sizes + 1)))

    @cached_property
    def mean_ranks(self) -> Floats:
        """Over the problems that each algorithm has; with none, the middle rank."""
        counts = np.diagonal(self.shared)
        means = np.where(counts, np.nansum(self.ranks, axis=0) / np.maximum(counts, 1), (len(counts) + 1) / 2)
        return rounded(means) if self.has_holes else means

    @property
    def best_ranked(self) -> int:
        """The first of the algorithms with the best mean rank."""
        return int(np.argmin(self.mean_ranks))

    def index_of(self, algorithm: str) -> int:
        if algorithm not in self.algorithms:
            where = f" with results at {self.scope.label}" if self.scope.label else ""
            raise InputError(unknown_name(f"algorithm{where} named", algorithm, self.algorithms))
        return self.algorithms.index(algorithm)

    def select(self, algorithms: Mask, problems: Mask) -> Self:
        """Keep only these of the cube's algorithms and problems."""
        if algorithms.all() and problems.all():
            return self
        cube, cells = self.cube, np.ix_(algorithms, problems)
        part = replace(
            cube,
            algorithms=tuple(compress(cube.algorithms, algorithms)),
            problems=tuple(compress(cube.problems, problems)),
            values=cube.values[cells],
            marked_failed=cube.failed[cells],
            marked_missing=cube.gaps[cells],
            references=None if cube.references is None else cube.references[problems],
            curve_codes=None,
        )
        return replace(self, cube=part, printing=self.printing and self.printing[algorithms])
