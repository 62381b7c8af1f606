"""Tests of equal variances. The batched forms give NaN where a test cannot be made; the single ones refuse."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from tacostat.errors import InputError
from tacostat.stats.anova import FTest, one_way_anovas
from tacostat.stats.moments import Moments, require_finite, row_medians
from tacostat.stats.tails import ChiSquare
from tacostat.stats.ties import Floats, difference

Center = Literal["median", "mean"]


def levene(groups: Sequence[Floats], *, center: Center = "median") -> FTest:
    """The analysis of variance of the distances from each group's centre; with the median, Brown and Forsythe's."""
    _require_pairs(groups, "Levene")
    distances = Moments.of_groups([_distances(group, center) for group in groups])
    if (distances.deviation == 0).all():
        raise InputError("Levene's test needs a group whose values are not all equally far from its centre.")
    test = one_way_anovas(distances)
    require_finite(test.statistic)
    return test


def levene_tests(values: Floats) -> FTest:
    """Run Levene's tests about the median, on [..., group, value], where NaN is no value."""
    distances = Moments.of(_distances(values, "median"))
    spread = np.where(distances.count > 1, distances.mean, np.nan)
    return one_way_anovas(Moments(distances.count, spread, distances.deviation))


def bartlett(groups: Sequence[Floats]) -> ChiSquare:
    _require_pairs(groups, "Bartlett")
    moments = Moments.of_groups(groups)
    if (moments.deviation == 0).any():
        raise InputError("Bartlett's test needs variation in every group, and one group is constant.")
    test = bartlett_tests(moments)
    require_finite(test.statistic)
    return test


def bartlett_tests(groups: Moments) -> ChiSquare:
    """Run Bartlett's tests. Groups lie along the last axis."""
    freedom, k = groups.count - 1, groups.count.shape[-1]
    total = freedom.sum(axis=-1)
    with np.errstate(all="ignore"):
        # In logarithms, since the variances themselves may overflow or vanish.
        logs = 2 * np.log(np.where(groups.deviation > 0, groups.deviation, np.nan))
        logs -= logs.max(axis=-1, keepdims=True)
        spread = total * np.log((freedom * np.exp(logs)).sum(axis=-1) / total) - (freedom * logs).sum(axis=-1)
        statistic = np.maximum(spread, 0) / (1 + ((1 / freedom).sum(axis=-1) - 1 / total) / (3 * (k - 1)))
    return ChiSquare(statistic, k - 1)


def _require_pairs(groups: Sequence[Floats], test: str) -> None:
    if min(map(len, groups)) < 2:
        raise InputError(f"{test}'s test needs at least 2 values in every group.")


def _distances(values: Floats, center: Center) -> Floats:
    centre = (Moments.of(values).mean if center == "mean" else row_medians(values))[..., None]
    return np.where(np.isinf(values), np.inf, np.abs(difference(values, centre)))
