"""A check of the Mann-Whitney test, whose variance is too small when the spreads of the samples differ."""

import numpy as np
from scipy import special

from tacostat.stats.moments import Moments, row_medians
from tacostat.stats.parametric import independent_t_tests
from tacostat.stats.ties import Floats

# Beside the largest value, anything smaller is zero to the digits on which values tie.
_SMALLEST_SHARE = 1e-12
# A variance that is larger by less than this hardly moves the level.
_INFLATION = 1.05
# In median absolute deviations. Even five normal values seldom have one that far out.
_OUTLYING = 15


def unequal_spreads_p_values(x: Floats, y: Floats, superiority: Floats) -> Floats:
    """Test [row, value] samples in two ways that allow for their spreads, and give the smaller two-sided p-value.

    One is Welch's test. The other tests `superiority`, P(x > y), with the variance that it has on normal samples of
    these spreads. The p-value is 0 where that variance is about the usual one. NaN is no value.
    """
    side = np.sign(superiority[:, None] - 0.5)
    # An infinite value that widens the lead is an outlier. One that goes against it is the widest spread of all.
    unbounded = np.isneginf(np.concatenate([side * x, -side * y], axis=1)).any(axis=1)
    fewest = np.minimum(*(np.count_nonzero(~np.isnan(sample), axis=1) for sample in (x, y))).astype(np.float64)
    x, y = (np.where(np.isinf(sample), np.nan, sample) for sample in (x, y))
    x, y = np.split(_logarithms_of_one_sign(np.concatenate([x, y], axis=1)), [x.shape[1]], axis=1)
    p_values = _p_values(x, y, superiority)
    # A collapsed run widens the spread only away from the other sample, and must not weaken that one's lead.
    rows = np.flatnonzero(p_values)
    trimmed = _without_outliers(x[rows], side[rows]), _without_outliers(y[rows], -side[rows])
    p_values[rows] = np.minimum(p_values[rows], _p_values(*trimmed, superiority[rows]))
    return np.where(unbounded, share_p_values(superiority, fewest), p_values)


def _p_values(x: Floats, y: Floats, superiority: Floats) -> Floats:
    of_x, of_y = Moments.of(x), Moments.of(y)
    welch = independent_t_tests(of_x, of_y, pooled=False)
    by_means = np.where(np.sign(welch.estimate) == np.sign(superiority - 0.5), welch.p_value, 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        share = np.square(of_x.deviation / np.hypot(of_x.deviation, of_y.deviation))
        # Two values of x both exceed one of y with the chance ¼ + arcsin(1 − share) / 2π, and likewise for y.
        variance = (np.arcsin(share) / of_x.count + np.arcsin(1 - share) / of_y.count) / (2 * np.pi)
        inflated = variance > _INFLATION * (1 / of_x.count + 1 / of_y.count) / 12
    return np.where(inflated, np.fmin(share_p_values(superiority, 1 / (4 * variance)), by_means), 0)


def share_p_values(share: Floats, trials: Floats) -> Floats:
    """Give the two-sided sign test of a share of wins, in a number of trials that need not be whole.

    Against a constant, the Mann-Whitney statistic is such a share. No spreads give it a larger variance than the
    smaller sample has as trials.
    """
    wins = np.maximum(share, 1 - share) * trials
    return np.asarray(np.minimum(2 * special.betainc(wins, trials - wins + 1, 0.5), 1))


def _without_outliers(rows: Floats, side: Floats) -> Floats:
    """Blank the values that lie far from their row's median on one side: above it for 1, and below it for −1."""
    away = side * (rows - row_medians(rows)[:, None])
    return np.where(away > _OUTLYING * row_medians(np.abs(away))[:, None], np.nan, rows)


def _logarithms_of_one_sign(rows: Floats) -> Floats:
    """Take logarithms of the rows that have one sign, keeping their order, since errors spread over decades."""
    sign = 1.0 * (np.fmin.reduce(rows, axis=1) >= 0) - (np.fmax.reduce(rows, axis=1) <= 0)
    sizes = np.abs(rows)
    with np.errstate(all="ignore"):
        logarithms = np.log(np.maximum(sizes, _SMALLEST_SHARE * np.fmax.reduce(sizes, axis=1, keepdims=True)))
        return np.where(sign[:, None] == 0, rows, sign[:, None] * logarithms)
