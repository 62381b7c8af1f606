"""The Mann-Whitney (Wilcoxon rank-sum) test, for whole tables of samples."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.stats.batches import batches
from tacostat.stats.ranks import rank_variance, ranks_of_sorted
from tacostat.stats.splits import rank_sum_distribution, split_tails
from tacostat.stats.tails import CLASSIC_LIMIT, Alternative, MethodUsed, RankMethod, exact_rows, normal_p_value, p_value
from tacostat.stats.ties import Floats, rounded

EXACT_LIMIT = 120
"""Values in both samples together."""
TIED_LIMIT = 40
"""With ties, `auto` is exact while at most so many values lie outside the largest tie."""
_NO_VALUE = np.iinfo(np.int64).max - 1
_NEAR = 1 << 16


@dataclass(frozen=True, slots=True)
class MannWhitney:
    """One entry per test. Where a sample is empty, the p-value is NaN."""

    m: NDArray[np.intp]
    n: NDArray[np.intp]
    rank_sum: Floats
    p_value: Floats
    exact: NDArray[np.bool_]

    @property
    def statistic(self) -> Floats:
        """U: the pairs in which x is the larger, and half of those that tie."""
        return self.rank_sum - self.m * (self.m + 1) / 2

    @property
    def superiority(self) -> Floats:
        """Vargha and Delaney's A12: P(x > y) + ½ P(x = y)."""
        with np.errstate(invalid="ignore"):
            return self.statistic / (self.m * self.n)

    @property
    def method(self) -> MethodUsed:
        return "exact" if self.exact.all() else "asymptotic"


def mann_whitney(
    x: ArrayLike, y: ArrayLike, *, alternative: Alternative = "two-sided", method: RankMethod = "auto"
) -> MannWhitney:
    """Run Mann-Whitney tests. Samples lie along the last axis, where NaN is no value; the other axes broadcast.

    The exact distribution is that of the observed mid-ranks, so it holds with ties. Mann and Whitney (1947).
    """
    first, second = np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)
    shape = np.broadcast_shapes(first.shape[:-1], second.shape[:-1])
    samples = [np.broadcast_to(sample, (*shape, sample.shape[-1])) for sample in (first, second)]
    pooled = np.concatenate(samples, axis=-1).reshape(math.prod(shape), -1)
    ordered = (_sorted_keys(pooled[batch], first.shape[-1]) for batch in batches(*pooled.shape, values=1 << 16))
    parts = [_test_rows(keys, alternative, method) for keys in ordered]
    return MannWhitney(*(np.concatenate(column).reshape(shape) for column in zip(*parts, strict=True)))


def smallest_p_value(m: int, n: int) -> float:
    """The two-sided exact p-value of samples that do not overlap, without ties."""
    return min(1.0, 2 / math.comb(m + n, m))


def _sorted_keys(pooled: Floats, width_of_x: int, *, is_rounded: bool = False) -> NDArray[np.int64]:
    """Sort rows as integers, which is faster than argsort: those of x are odd, and NaN comes last.

    Only the rows with unequal values that may agree to 12 digits are rounded.
    """
    keys = (pooled + 0.0).view(np.int64)
    keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys &= ~1
    keys[np.isnan(pooled)] = _NO_VALUE
    keys[:, :width_of_x] |= 1
    keys.sort(axis=1)
    if not is_rounded and (rows := ((np.diff(keys >> 1) - 1).view(np.uint64) < _NEAR).any(axis=1)).any():
        keys[rows] = _sorted_keys(rounded(pooled[rows]), width_of_x, is_rounded=True)
    return keys


def _test_rows(
    ordered: NDArray[np.int64], alternative: Alternative, method: RankMethod
) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats, Floats, NDArray[np.bool_]]:
    present = ordered < _NO_VALUE
    of_x = (ordered & 1).astype(bool) & present
    size, m = np.count_nonzero(present, axis=1), np.count_nonzero(of_x, axis=1)
    ranks, tie_sizes = ranks_of_sorted(ordered >> 1)
    tie_sizes[~present] = 1
    n, rank_sum, largest_tie = size - m, np.einsum("ij,ij->i", ranks, of_x), tie_sizes.max(axis=1)
    untied, within_limit = largest_tie == 1, size <= EXACT_LIMIT
    exact = exact_rows(
        method,
        auto=within_limit & (untied | (size - largest_tie <= TIED_LIMIT)),
        classic=untied & (np.maximum(m, n) <= CLASSIC_LIMIT),
        within_limit=within_limit,
        limit=f"at most {EXACT_LIMIT} values in all",
    )
    variance = m * n * rank_variance(tie_sizes, size) / np.maximum(size, 1)
    p_values = normal_p_value(rank_sum, m * (size + 1) / 2, variance, alternative, continuity=0.5)
    testable = (m > 0) & (n > 0)
    if (rows := exact & testable & untied).any():
        u = (rank_sum - m * (m + 1) / 2).astype(np.intp)
        p_values[rows] = p_value(*_untied_tails(m[rows], n[rows], u[rows]), alternative)
    if (rows := exact & testable & ~untied & (largest_tie < size)).any():
        doubled, sums = (2 * ranks[rows]).astype(np.intp), (2 * rank_sum[rows]).astype(np.intp)
        tails = split_tails(doubled, tie_sizes[rows], size[rows], m[rows], sums)
        p_values[rows] = p_value(*tails, alternative)
    return m, n, rank_sum, np.where(testable, p_values, np.nan), exact


def _untied_tails(m: NDArray[np.intp], n: NDArray[np.intp], u: NDArray[np.intp]) -> tuple[Floats, Floats]:
    lower, upper = np.empty(len(u)), np.empty(len(u))
    designs = np.minimum(m, n) * EXACT_LIMIT + np.maximum(m, n)
    for design in set(designs.tolist()):
        rows = designs == design
        cumulative = np.cumsum(rank_sum_distribution(*divmod(design, EXACT_LIMIT)))
        lower[rows], upper[rows] = cumulative[u[rows]], cumulative[::-1][u[rows]]
    return lower, upper
