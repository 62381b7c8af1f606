"""Analysis of variance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.moments import Moments, binary_unit, require_finite
from tacostat.stats.ties import Floats, difference


@dataclass(frozen=True, slots=True)
class FTest:
    statistic: Floats
    p_value: Floats
    df: NDArray[np.intp]
    df2: NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class OneWay(FTest):
    corrected_p_value: float
    """With allowance for unequal variances."""


@dataclass(frozen=True, slots=True)
class RepeatedMeasures:
    statistic: float
    p_value: float
    df: int
    df2: int
    epsilon: float
    """Greenhouse and Geisser's (1959): 1 where all differences of columns have one variance, and less otherwise."""
    corrected_p_value: float
    """With both degrees of freedom multiplied by epsilon."""


def one_way_anova(groups: Sequence[Floats]) -> OneWay:
    moments = Moments.of_groups(groups)
    if not (moments.deviation[moments.count > 1] != 0).any():
        raise InputError("The analysis of variance needs at least one group whose values are not all equal.")
    test = one_way_anovas(moments)
    require_finite(test.statistic)
    return OneWay(test.statistic, test.p_value, test.df, test.df2, unequal_variances_p_value(moments))


def one_way_anovas(groups: Moments) -> FTest:
    """Run many one-way analyses of variance.

    Groups lie along the last axis. NaN where none of them varies, or a value is infinite.
    """
    count = groups.count
    total, k = count.sum(axis=-1), count.shape[-1]
    deviation = np.where(count > 1, groups.deviation, 0.0)
    unit = binary_unit(deviation.max(axis=-1, keepdims=True))
    with np.errstate(all="ignore"):
        means = groups.mean / unit - groups.mean[..., :1] / unit
        grand = (count * means).sum(axis=-1) / total
        between = (count * np.square(means - grand[..., None])).sum(axis=-1)
        within = ((count - 1) * np.square(deviation / unit)).sum(axis=-1)
        statistic = np.where(within > 0, between / (k - 1) / (within / (total - k)), np.nan)
    return FTest(statistic, special.fdtrc(k - 1, total - k, statistic), np.asarray(k - 1), np.asarray(total - k))


def unequal_variances_p_value(groups: Moments) -> float:
    """Test the means by Brown and Forsythe's (1974) F, with Mehrotra's (1997) degrees of freedom.

    Unlike Welch's F, it takes a constant group. A group of one gets the largest variance of the others.
    """
    count, largest = groups.count, np.nanmax(groups.deviation)
    unit, shares = binary_unit(largest), count / count.sum()
    variances = np.square(np.where(count > 1, groups.deviation, largest) / unit)
    means = groups.mean / unit - groups.mean[0] / unit
    parts = (1 - shares) * variances
    df = parts.sum() ** 2 / ((1 - 2 * shares) @ variances**2 + (shares @ variances) ** 2)
    df2 = parts.sum() ** 2 / (parts**2 / np.maximum(count - 1, 1)).sum()
    with np.errstate(over="ignore"):
        return float(special.fdtrc(df, df2, count @ np.square(means - shares @ means) / parts.sum()))


def repeated_measures_anova(matrix: Floats) -> RepeatedMeasures:
    """F for the columns, with rows as blocks."""
    n, k = matrix.shape
    effects, errors = additive_fit(matrix)
    require_finite(errors)
    if not errors.any():
        raise InputError("The analysis of variance needs two columns whose difference is not the same in every row.")
    df, df2 = k - 1, (n - 1) * (k - 1)
    unexplained = float(np.square(errors).sum())
    with np.errstate(over="ignore"):
        statistic = float(n * np.square(effects).sum() / df / (unexplained / df2))
    require_finite(statistic)
    products = errors.T @ errors if k <= n else errors @ errors.T
    epsilon = min(unexplained**2 / (df * float(np.square(products).sum())), 1.0)
    p_value, corrected = (float(special.fdtrc(df * e, df2 * e, statistic)) for e in (1, epsilon))
    return RepeatedMeasures(statistic, p_value, df, df2, epsilon, corrected)


def additive_fit(matrix: Floats) -> tuple[Floats, Floats]:
    """The columns' effects, and what rows and columns leave unexplained, in a unit near the largest such error."""
    # Differences within a row come first, so that a row near 1e20 does not drown the others in its rounding.
    gaps = difference(matrix, matrix[:, :1])
    columns = Moments.of(gaps.T)
    unit = binary_unit(columns.deviation.max())
    with np.errstate(all="ignore"):
        errors = np.where(columns.deviation == 0, 0.0, gaps / unit - columns.mean / unit)
        effects = columns.mean / unit
        return effects - effects.mean(), errors - errors.mean(axis=1, keepdims=True)
