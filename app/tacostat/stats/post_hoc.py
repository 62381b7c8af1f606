"""Which algorithms differ, judged by their mean ranks."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.adjust import ALL_PAIRS_ONLY, Adjustment, adjusted_p_values, least_adjusted
from tacostat.stats.batches import batches
from tacostat.stats.friedman import Omnibus
from tacostat.stats.pairs import Pairs, pairs_of
from tacostat.stats.ties import Floats

StandardError = Literal["null-variance", "published"]

_STEP = 0.08
_GRID = np.arange(-9, 9, _STEP)


@dataclass(frozen=True, slots=True)
class PostHoc:
    """For each pair [a, b], z = (mean rank of a − mean rank of b) / se, and its two-sided p-value."""

    mean_ranks: Floats
    pairs: Pairs
    se: Floats
    """One for all pairs, or one each."""
    z: Floats
    p_values: Floats
    adjusted: Floats


@dataclass(frozen=True, slots=True)
class CriticalRanks:
    """Two mean ranks differ if they are at least the critical difference apart."""

    critical_value: float
    critical_difference: float


def friedman_post_hoc(
    test: Omnibus,
    *,
    control: int | None = None,
    adjust: Adjustment = "holm",
    alpha: float = 0.05,
    standard_error: StandardError = "null-variance",
) -> PostHoc:
    """Compare the mean ranks of all pairs, or of each algorithm and a control, whatever the overall test says.

    The `published` standard errors, of García et al. (2010), miss the nominal level for aligned ranks and Quade.
    """
    pairs = checked_pairs(len(test.mean_ranks), control, adjust)
    return compare_mean_ranks(test.mean_ranks, pairs, _standard_error(test, standard_error), adjust, alpha)


def checked_pairs(count: int, control: int | None, adjust: Adjustment) -> Pairs:
    if control is not None and adjust in ALL_PAIRS_ONLY:
        raise InputError(f"The adjustment {adjust} is for all pairs. Leave the control out, or choose holm.")
    return pairs_of(count, control)


def compare_mean_ranks(mean_ranks: Floats, pairs: Pairs, se: ArrayLike, adjust: Adjustment, alpha: float) -> PostHoc:
    errors = np.asarray(se, dtype=np.float64)
    leads = mean_ranks[pairs[:, 0]] - mean_ranks[pairs[:, 1]]
    z = np.divide(leads, errors, out=np.zeros(len(pairs)), where=errors > 0)
    p_values = 2 * special.ndtr(-np.abs(z))
    return PostHoc(mean_ranks, pairs, errors, z, p_values, adjusted_p_values(p_values, adjust, alpha=alpha))


def nemenyi(test: Omnibus, *, alpha: float = 0.05) -> CriticalRanks:
    """Find Nemenyi's (1963) critical difference for all pairs, from the studentized range with infinite df."""
    critical_value = _range_quantile(len(test.mean_ranks), alpha) / math.sqrt(2)
    return CriticalRanks(critical_value, critical_value * _standard_error(test))


def nemenyi_p_values(comparisons: PostHoc) -> Floats:
    """The adjusted p-values that agree with Nemenyi's critical difference."""
    sizes, positions = np.unique(np.abs(comparisons.z), return_inverse=True)
    count = len(comparisons.mean_ranks)
    tails = [_range_tail(sizes[batch] * math.sqrt(2), count) for batch in batches(len(sizes), len(_GRID))]
    return np.asarray(np.concatenate(tails)[positions])


def bonferroni_dunn(test: Omnibus, *, alpha: float = 0.05) -> CriticalRanks:
    """Find the critical difference for the comparisons with one control. Dunn (1961)."""
    critical_value = -float(special.ndtri_exp(math.log(alpha) - math.log(2 * test.df)))
    return CriticalRanks(critical_value, critical_value * _standard_error(test))


def smallest_adjusted(test: Omnibus, comparisons: PostHoc, adjust: Adjustment | Literal["nemenyi"]) -> float:
    """Find the smallest adjusted p-value that data of this size could give any of these comparisons."""
    # One algorithm always first and another always last; for other scores, the Cauchy-Schwarz bound.
    z = test.df / float(comparisons.se) if test.ranking == "friedman" else math.sqrt(test.problems * test.df)
    if adjust == "nemenyi":
        return float(_range_tail(np.array([z * math.sqrt(2)]), len(test.mean_ranks))[0])
    return least_adjusted(float(2 * special.ndtr(-z)), len(comparisons.pairs), adjust)


def _standard_error(test: Omnibus, kind: StandardError = "null-variance") -> float:
    n, k = test.problems, len(test.mean_ranks)
    if test.ranking == "friedman":
        # No correction for ties, so that the tests agree with the usual critical differences.
        return math.sqrt(k * (k + 1) / (6 * n))
    if kind == "null-variance":
        return test.null_standard_error
    if test.ranking == "aligned-ranks":
        return math.sqrt(k * (k * n + 1) / 6)
    return math.sqrt(k * (k + 1) * (2 * n + 1) * (k - 1) / (18 * n * (n + 1)))


def _range_tail(widths: Floats, count: int) -> Floats:
    """P(the range of `count` standard normals ≥ width), by the trapezoid rule over their maximum.

    The integrand is the chance that some other value lies a width below it, so small tails keep their digits.
    """
    top = widths[:, None] / 2 + _GRID
    below_top = special.ndtr(top)
    with np.errstate(divide="ignore"):
        share_far_below = np.minimum(special.ndtr(top - widths[:, None]) / below_top, 1)
        some_far_below = -np.expm1((count - 1) * np.log1p(-share_far_below))
    density = count * np.exp(-np.square(top) / 2) / math.sqrt(2 * math.pi) * below_top ** (count - 1)
    return np.where(widths > 0, np.minimum((density * some_far_below).sum(axis=1) * _STEP, 1), 1.0)


@lru_cache(maxsize=256)
def _range_quantile(count: int, alpha: float) -> float:
    low, high = 0.0, 64.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _range_tail(np.array([middle]), count)[0] > alpha else (low, middle)
    return high
