"""Do several independent samples differ? The Kruskal-Wallis test, and Dunn's comparisons after it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.adjust import Adjustment
from tacostat.stats.batches import batches
from tacostat.stats.friedman import Direction
from tacostat.stats.post_hoc import PostHoc, checked_pairs, compare_mean_ranks
from tacostat.stats.ranks import sorted_ranks
from tacostat.stats.ties import Floats, rounded


@dataclass(frozen=True, slots=True)
class KruskalWallis:
    """One entry per test; `mean_ranks` and `sizes` have a last axis of groups. Empty groups do not count."""

    statistic: Floats
    df: NDArray[np.intp]
    p_value: Floats
    mean_ranks: Floats
    sizes: NDArray[np.intp]
    rank_variance: Floats


def kruskal_wallis(groups: Iterable[ArrayLike], *, direction: Direction = "min") -> KruskalWallis:
    """Run Kruskal-Wallis tests.

    Each group's values lie along its last axis, where NaN is no value. H is corrected for ties. Kruskal and Wallis
    (1952).
    """
    samples = [np.asarray(group, dtype=np.float64) for group in groups]
    widths = [sample.shape[-1] for sample in samples]
    if len(samples) < 2 or not all(widths):
        raise InputError("The test needs at least 2 groups, each with a value.")
    shape, rows = samples[0].shape[:-1], [sample.reshape(-1, sample.shape[-1]) for sample in samples]
    sign = 1 if direction == "min" else -1
    parts = [
        _rank_sums(sign * rounded(np.concatenate([row[batch] for row in rows], axis=1)), widths)
        for batch in batches(len(rows[0]), sum(widths))
    ]
    sums, sizes, variance = (
        np.concatenate(column).reshape(shape + column[0].shape[1:]) for column in zip(*parts, strict=True)
    )
    total, df = sizes.sum(axis=-1), np.count_nonzero(sizes, axis=-1) - 1
    with np.errstate(invalid="ignore", divide="ignore"):
        mean_ranks = sums / sizes
        between = np.nansum(sizes * np.square(mean_ranks - (total[..., None] + 1) / 2), axis=-1)
        statistic = np.where(df > 0, np.where(variance > 0, between / variance, 0.0), np.nan)
    return KruskalWallis(statistic, df, special.chdtrc(np.maximum(df, 1), statistic), mean_ranks, sizes, variance)


def _rank_sums(keys: Floats, widths: list[int]) -> tuple[Floats, NDArray[np.intp], Floats]:
    """For rows of groups laid end to end, give each group's rank sum and size, and the variance of each row's ranks."""
    present, starts, ranked = ~np.isnan(keys), np.cumsum([0, *widths[:-1]]), sorted_ranks(keys)
    sizes = np.add.reduceat(present, starts, axis=1, dtype=np.intp)
    sums = np.add.reduceat(ranked.in_original_order() * present, starts, axis=1)
    return sums, sizes, ranked.variance(sizes.sum(axis=1))


def dunn(
    test: KruskalWallis, *, control: int | None = None, adjust: Adjustment = "holm", alpha: float = 0.05
) -> PostHoc:
    """Compare all pairs of one test's groups, or each with a control. Dunn (1964)."""
    pairs = checked_pairs(len(test.sizes), control, adjust)
    se = np.sqrt(test.rank_variance * (1 / test.sizes[pairs]).sum(axis=1))
    return compare_mean_ranks(test.mean_ranks, pairs, se, adjust, alpha)
