"""One slice as a dense array, and the summaries of its cells."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import compress, zip_longest
from operator import sub
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.errors import TooLargeError
from tacostat.results.codes import Codes, compact, stable_order, unite
from tacostat.results.direction import Direction
from tacostat.results.model import MISSING, Results, Slice

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
_Column = NDArray[Any]

# Padding to the longest cell may cost this much; beyond it, only a few times the values themselves.
_FREE_PADDING = 10_000_000
_PADDING_FACTOR = 4


@dataclass(frozen=True, eq=False)
class Cube:
    """`values[algorithm, problem, run]`, NaN where there is no run. Summaries are [algorithm, problem].

    Where runs are shared, one index on the last axis is one fold or resample for every algorithm.
    """

    slice: Slice
    algorithms: tuple[str, ...]
    problems: tuple[str, ...]
    values: Floats
    relabelled: bool = False
    """Whether the algorithms label their shared runs differently, so that the pairing is an assumption."""
    _: KW_ONLY
    marked_failed: Mask | None = None
    marked_missing: Mask | None = None
    """What the statuses say. Read `failed` and `gaps` instead."""
    archived: frozenset[str] = frozenset()
    """The stored algorithms, whose blanks are an archive's holes."""
    shared_runs: bool = False
    references: Floats | None = None
    """[problem]: the best-known values, NaN where a problem has none. None where no problem has."""
    curve_codes: Codes | None = None
    """[algorithm, problem, run]: each run's index in `Results.curves`, or -1."""

    @classmethod
    def of(cls, results: Results, part: Slice) -> Self:
        """Lay out one slice. Algorithms with neither a value nor a failed run in it are left out."""
        entries = results.entries(part)
        algorithms, algorithm_codes = compact(results.algorithms, results.algorithm_codes[entries])
        problems, problem_codes = compact(results.problems, results.problem_codes[entries])
        shape, indices, relabelled = _layout(
            results, entries, algorithm_codes, problem_codes, len(algorithms), len(problems)
        )

        def spread(column: _Column, blank: float) -> _Column:
            if indices is None:
                block = np.ascontiguousarray(column[entries]).reshape(shape)
                block.flags.writeable = False  # It may share the memory of the results.
                return block
            block = np.full(shape, blank, dtype=column.dtype)
            block.ravel()[indices] = column[entries]
            return block

        values = spread(results.values, np.nan)
        failed, missing = np.zeros((2, *shape), dtype=bool)
        if results.status_codes is not None:
            failed, missing = spread(results.failed, False), spread(results.has_status([MISSING]), False)
        present = (failed | (values == values)).any(axis=(1, 2)).tolist()
        kept = slice(None) if all(present) else present
        references = results.references_at(part)
        return cls(
            part,
            tuple(compress(algorithms, present)),
            problems,
            values[kept],
            relabelled,
            marked_failed=failed[kept],
            marked_missing=missing[kept],
            archived=frozenset(name for name, source in results.sources.items() if source.origin != "saved"),
            shared_runs=results.design != "independent",
            references=np.array([references.get(name, np.nan) for name in problems]) if references else None,
            curve_codes=None if results.curve_codes is None else spread(results.curve_codes, -1)[kept],
        )

    @cached_property
    def failed(self) -> Mask:
        """[algorithm, problem, run]: the runs that failed. `values` keeps what was measured of them, if anything."""
        return np.zeros(self.values.shape, dtype=bool) if self.marked_failed is None else self.marked_failed

    @cached_property
    def has_failures(self) -> bool:
        return bool(np.count_nonzero(self.failed))

    @cached_property
    def is_full(self) -> bool:
        """Whether every run of every cell has a value."""
        return not np.count_nonzero(np.isnan(self.values))

    @cached_property
    def gaps(self) -> Mask:
        """[algorithm, problem, run]: the runs that have no value and no status, and so may be failures.

        A run is expected where its algorithm has one that far on some problem, and its problem for some algorithm.
        Blanks beyond that only pad a shorter series. A stored algorithm has no gaps.
        """
        if self.is_full:
            return np.zeros(self.values.shape, dtype=bool)
        blank = np.isnan(self.values) & ~self.failed
        recorded = ~blank if self.marked_missing is None else ~blank | self.marked_missing
        if not self.shared_runs:
            recorded = np.logical_or.accumulate(recorded[..., ::-1], axis=2)[..., ::-1]
        expected = recorded.any(axis=1, keepdims=True) & recorded.any(axis=0, keepdims=True)
        own = np.array([name not in self.archived for name in self.algorithms], dtype=bool)
        return np.asarray(blank & expected & own[:, None, None])

    def with_worst(self, runs: Mask, direction: Direction) -> Self:
        """Make these runs, such as `failed` or `failed | gaps`, infinitely bad."""
        if not np.count_nonzero(runs):
            return self
        return replace(self, values=np.where(runs, np.inf if direction == "min" else -np.inf, self.values))

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        if self.is_full:
            return np.full(self.values.shape[:2], self.values.shape[2])
        counts: NDArray[np.intp] = (self.values == self.values).sum(axis=2)
        return counts

    @cached_property
    def means(self) -> Floats:
        if self.values.shape[2] == 1:
            return self.values[..., 0]
        filled = self.values if self.is_full else np.where(np.isnan(self.values), 0, self.values)
        with np.errstate(all="ignore"):
            means: Floats = filled.sum(axis=2) / self.counts
            # Near 1e308 the sum overflows though the mean does not.
            overflowed = ~np.isfinite(means) & (self.counts > 0)
            means[overflowed] = (filled[overflowed] / self.counts[overflowed][:, None]).sum(axis=1)
        if (filled < 0).any():
            # 0.1 + 0.2 - 0.3 leaves only noise, which must not break a tie with 0.
            means[np.abs(means) < 1e-15 * np.abs(filled).max(axis=2)] = 0.0
        return means

    @cached_property
    def deviations(self) -> Floats:
        """Sample standard deviations (n - 1); NaN with one run or an infinite one."""
        lowest, highest = np.fmin.reduce(self.values, axis=2), np.fmax.reduce(self.values, axis=2)
        with np.errstate(all="ignore"):
            # Halved and scaled, because the square of an error such as 2e175 overflows.
            scale = np.maximum(highest / 2 - self.means / 2, self.means / 2 - lowest / 2)
            squares = np.empty(scale.shape)
            for own, runs in enumerate(self.values):  # One algorithm's runs stay in the processor's cache.
                centred = (runs / 2 - self.means[own, :, None] / 2) / scale[own, :, None]
                centred[np.isnan(runs)] = 0
                squares[own] = np.einsum("ij,ij->i", centred, centred)
            deviations = 2 * np.sqrt(squares / (self.counts - 1)) * scale
        defined = (self.counts > 1) & np.isfinite(self.means)
        return np.where(defined, np.where(lowest == highest, 0.0, deviations), np.nan)

    @cached_property
    def medians(self) -> Floats:
        return self.quantile(0.5)

    @cached_property
    def interquartile_ranges(self) -> Floats:
        """NaN with one run, or where a quartile is infinite."""
        with np.errstate(invalid="ignore", over="ignore"):
            ranges = self.quantile(0.75) - self.quantile(0.25)
        return np.where((self.counts > 1) & np.isfinite(ranges), ranges, np.nan)

    def quantile(self, share: float) -> Floats:
        """Give each cell's quantile, interpolated linearly as in NumPy and R. 0 is the minimum and 1 the maximum."""
        position = share * np.maximum(self.counts - 1, 0)
        weight = position - np.floor(position)
        low, high = (
            np.take_along_axis(self._sorted, at.astype(np.intp)[..., None], axis=2)[..., 0]
            for at in (np.floor(position), np.ceil(position))
        )
        with np.errstate(invalid="ignore"):
            return np.where(low == high, low, low * (1 - weight) + high * weight)

    @cached_property
    def _sorted(self) -> Floats:
        return np.sort(self.values, axis=2)


def _layout(
    results: Results, entries: NDArray[np.intp] | slice, algorithms: Codes, problems: Codes, height: int, width: int
) -> tuple[tuple[int, int, int], NDArray[np.int64] | None, bool]:
    """Return a cube's shape, each entry's flat index in it, and whether shared runs were paired by assumption.

    There are no indices where the entries fill the cube in its own order, as those of a program's long table do.
    """
    runs, rest = divmod(len(algorithms), height * width)
    shape = height, width, runs
    if results.design == "independent" and not rest and algorithms[runs * width - 1] == 0:
        in_order = (algorithms.reshape(shape) == np.arange(height, dtype=np.int32)[:, None, None]).all()
        if in_order and (problems.reshape(shape) == np.arange(width, dtype=np.int32)[:, None]).all():
            return shape, None, False
    cells = algorithms.astype(np.int64) * width + problems
    if results.design == "independent":
        if runs == 1 and np.count_nonzero(np.bincount(cells)) == len(cells):
            return shape, cells, False
        run_indices, relabelled = occurrences(cells), False
    else:
        run_indices, relabelled = _shared_indices(cells, algorithms, results.run_codes[entries], results.run_labels)
    runs = int(run_indices.max()) + 1
    if height * width * runs > max(_FREE_PADDING, _PADDING_FACTOR * len(cells)):
        raise TooLargeError(
            f"The results are too uneven to compare: {len(cells):,} values are spread over "
            f"{height:,} algorithms and {width:,} problems with up to {runs:,} runs "
            "each. Check that the algorithm, problem and run columns are the right ones."
        )
    cells *= runs
    cells += run_indices
    return (height, width, runs), cells, relabelled


def occurrences(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """Count, for each entry, the earlier ones that have its key."""
    order = stable_order(keys)
    occurrence = keys[order]
    starts = np.arange(len(keys), dtype=np.int32)
    starts[1:] *= occurrence[1:] != occurrence[:-1]
    occurrence[order] = np.arange(len(keys), dtype=np.int32) - np.maximum.accumulate(starts, out=starts)
    return occurrence


def _shared_indices(
    cells: NDArray[np.int64], algorithms: Codes, labels: Codes, names: Sequence[str]
) -> tuple[NDArray[np.int64], bool]:
    """Return each entry's index among the shared runs, and whether the pairing is an assumption."""
    width = len(names)
    used, use_of = np.unique(algorithms.astype(np.int64) * width + labels, return_inverse=True)
    owners, owned = np.divmod(used, width)
    distinct, relabelled = len(np.unique(owned)), False
    # Where one algorithm has every label, the others merely lack some runs.
    if np.bincount(owners).max() < distinct:
        folds, fold_codes = unite([([name.rpartition("/")[2] for name in names], labels)])
        if len(folds) < width and not occurrences(cells * len(folds) + fold_codes).any():
            # Each fold is there once, so what precedes it in the label, such as a seed, tells no runs apart.
            return _shared_indices(cells, algorithms, fold_codes, folds)
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        keys = [key for own in np.split(owned, starts[1:]) for key in _from_zero([names[code] for code in own])]
        renumbered = unite([(keys, np.arange(len(keys), dtype=np.int32))])[1]
        if relabelled := len(set(keys)) < distinct:
            owned = renumbered.astype(np.int64)
        shared = np.bincount(owned)[owned] > 1
        if not np.logical_or.reduceat(shared, starts).all():
            if len(folds) == width:
                return occurrences(cells), True
            # The repetitions are labelled differently and pair in order, but a fold still meets its namesake.
            return _shared_indices(cells, algorithms, fold_codes, folds)[0], True
    runs = owned[use_of]
    repetition = occurrences(cells * width + runs)
    return np.unique(repetition * width + runs, return_inverse=True)[1].astype(np.int64), relabelled


def _from_zero(labels: list[str]) -> list[tuple[int, ...] | str]:
    """Extract the numbers in one algorithm's labels, such as repetition and fold, each counted from 0."""
    numbers = [[int(digits) for digits in re.findall(r"[0-9]{1,18}", label)] for label in labels]
    firsts = [min(1, *column) for column in zip_longest(*numbers, fillvalue=1)]
    return [tuple(map(sub, own, firsts)) or label for own, label in zip(numbers, labels, strict=True)]
