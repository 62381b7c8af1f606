"""Tests of a sample against a distribution that is fitted to it."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.batches import batches
from tacostat.stats.goodness_of_fit import Fit, anderson_statistic, kolmogorov_distance
from tacostat.stats.moments import Moments, binary_unit, require_finite, standardised
from tacostat.stats.rounding import spread_ties
from tacostat.stats.simulation import simulate_null, simulated_p_value
from tacostat.stats.tails import ChiSquare
from tacostat.stats.ties import Floats
from tacostat.work_budget import track

FittedDistribution = Literal["normal", "exponential"]

SHAPIRO_SIZES = range(3, 5001)
LILLIEFORS_MINIMUM = 5
DAGOSTINO_MINIMUM = 8
DAGOSTINO_SIMULATED = 500
DAGOSTINO_SAMPLES = 20_000
_ANDERSON_MINIMUM = 8
_SIMULATIONS_KEPT = 8


def unrounded(x: Floats, distribution: FittedDistribution = "normal") -> Floats | None:
    """Spread the ties of a sample that varies, as the fitted distribution would; None if that changes nothing.

    The result is rescaled, which no test of a fitted distribution notices.
    """
    if distribution == "normal":
        scores = _sorted_scores(x)[None]
        spread = spread_ties(scores, special.ndtr, special.ndtri)
    else:
        scaled = np.sort(x / binary_unit(x.max()))
        scores = scaled[None] / scaled.mean()
        spread = spread_ties(scores, lambda value: -np.expm1(-np.maximum(value, 0)), lambda share: -np.log1p(-share))
    return None if spread is scores else spread[0]


def shapiro_wilk(x: Floats) -> Fit:
    if len(x) > SHAPIRO_SIZES[-1]:
        raise InputError(f"The Shapiro-Wilk test takes at most {SHAPIRO_SIZES[-1]:,} values, and there are {len(x):,}.")
    return _shapiro_wilk(_scores(x, "Shapiro-Wilk", SHAPIRO_SIZES[0]))


def dagostino_pearson(x: Floats) -> ChiSquare:
    fit = _dagostino_pearson(_scores(x, "D'Agostino-Pearson", DAGOSTINO_MINIMUM))
    require_finite(fit.statistic)
    return fit


def dagostino_calibrated(fit: ChiSquare, size: int) -> Floats:
    """Find K²'s p-value among simulated normal samples, since χ² rejects too often unless the sample is large."""
    return simulated_p_value(fit.statistic, _dagostino_null(size)) if size <= DAGOSTINO_SIMULATED else fit.p_value


def lilliefors(x: Floats, *, distribution: FittedDistribution = "normal", samples: int = 50_000, seed: int = 0) -> Fit:
    """Test Kolmogorov and Smirnov's distance to the fitted distribution. Each simulated sample is fitted afresh."""
    scores = _scores(x, "Lilliefors", LILLIEFORS_MINIMUM)
    if distribution == "normal":
        return _lilliefors(scores, "normal", samples, seed)
    if (x < 0).any():
        raise InputError("The exponential distribution has no negative values, and the sample has some.")
    return _lilliefors(x / binary_unit(x.max()), "exponential", samples, seed)


def anderson_darling_normal(x: Floats) -> Fit:
    """Test against a fitted normal distribution. The p-value follows D'Agostino and Stephens (1986), table 4.9."""
    scores, n = _scores(x, "Anderson-Darling", _ANDERSON_MINIMUM), len(x)
    statistic = anderson_statistic(special.log_ndtr(scores), special.log_ndtr(-scores))
    b = min(10.0, float(statistic) * (1 + 0.75 / n + 2.25 / n**2))
    if b < 0.2:
        p_value = -math.expm1(-13.436 + 101.14 * b - 223.73 * b**2)
    elif b < 0.34:
        p_value = -math.expm1(-8.318 + 42.796 * b - 59.938 * b**2)
    elif b < 0.6:
        p_value = math.exp(0.9177 - 4.279 * b - 1.38 * b**2)
    else:
        p_value = math.exp(1.2937 - 5.709 * b + 0.0186 * b**2)
    return Fit(statistic, np.asarray(p_value))


def shapiro_p_values(values: Floats, *, classic: bool = False) -> Floats:
    """Test each sample along the last axis, where NaN is no value, allowing for rounding unless `classic`.

    The p-value is NaN for a sample that is constant, infinite or of a wrong size.
    """
    return _by_size(values, SHAPIRO_SIZES, lambda scores: _shapiro_wilk(scores).p_value, classic)


def dagostino_p_values(values: Floats, *, classic: bool = False) -> Floats:
    """Test each sample as `shapiro_p_values` does. `classic` also takes the p-value from χ²."""

    def p_values(scores: Floats) -> Floats:
        fit = _dagostino_pearson(scores)
        return fit.p_value if classic else dagostino_calibrated(fit, scores.shape[-1])

    return _by_size(values, range(DAGOSTINO_MINIMUM, values.shape[-1] + 1), p_values, classic)


def lilliefors_p_values(values: Floats, *, samples: int, seed: int, classic: bool = False) -> Floats:
    """Test each sample as `shapiro_p_values` does. Samples of one size share one simulation."""
    sizes = range(LILLIEFORS_MINIMUM, values.shape[-1] + 1)
    return _by_size(values, sizes, lambda scores: _lilliefors(scores, "normal", samples, seed).p_value, classic)


def normal_quantiles(x: Floats, *, most: int = 200) -> tuple[Floats, Floats]:
    """Give a Q-Q plot's points: Blom's normal scores and the standardised sample, thinned but for both extremes.

    Along the last axis, where NaN is no value. Both are NaN past a sample's size, and where it has no variation.
    """
    scores = _sorted_scores(x)
    count = np.count_nonzero(~np.isnan(scores), axis=-1, keepdims=True)
    shown, steps = np.minimum(count, most), np.arange(min(x.shape[-1], most))
    positions = np.where(steps < shown, np.rint(steps * (count - 1) / np.maximum(shown - 1, 1)), 0).astype(np.intp)
    expected, observed = (
        special.ndtri((positions + 0.625) / (count + 0.25)),
        np.take_along_axis(scores, positions, axis=-1),
    )
    return np.where(steps < shown, expected, np.nan), np.where(steps < shown, observed, np.nan)


def _scores(x: Floats, test: str, minimum: int) -> Floats:
    if len(x) < minimum:
        raise InputError(f"The {test} test needs at least {minimum} values, and there are {len(x)}.")
    if Moments.of(x).deviation == 0:
        raise InputError(f"The {test} test needs some variation, and all values are equal.")
    return _sorted_scores(x)


def _sorted_scores(values: Floats) -> Floats:
    """Standardise and sort, so that no test meets 1e-300 or 1e308. NaN sorts last."""
    return np.sort(standardised(values), axis=-1)


def _by_size(values: Floats, sizes: range, test: Callable[[Floats], Floats], classic: bool) -> Floats:
    scores = _sorted_scores(values)
    counts = np.count_nonzero(~np.isnan(scores), axis=-1)
    p_values = np.full(counts.shape, np.nan)
    for size in track([size for size in np.unique(counts).tolist() if size in sizes], "Testing normality"):
        alike = scores[counts == size][:, :size]
        parts = (alike[part] for part in batches(len(alike), size))
        spread = parts if classic else (spread_ties(part, special.ndtr, special.ndtri) for part in parts)
        p_values[counts == size] = np.concatenate([test(part) for part in spread])
    return p_values


def _shapiro_wilk(scores: Floats) -> Fit:
    from scipy import stats

    test = stats.shapiro(scores, axis=-1)
    return Fit(np.asarray(test.statistic), np.asarray(test.pvalue))


def _dagostino_pearson(scores: Floats) -> ChiSquare:
    from scipy import stats

    return ChiSquare(np.asarray(stats.normaltest(scores, axis=-1).statistic), 2)


@lru_cache(maxsize=_SIMULATIONS_KEPT)
def _dagostino_null(size: int) -> Floats:
    def statistics(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
        return np.asarray(_dagostino_pearson(rng.standard_normal(shape)).statistic)

    return simulate_null(statistics, size, DAGOSTINO_SAMPLES, 0)


def _lilliefors(values: Floats, distribution: FittedDistribution, samples: int, seed: int) -> Fit:
    statistic = _fitted_distance(values, distribution)
    return Fit(statistic, simulated_p_value(statistic, _lilliefors_null(distribution, values.shape[-1], samples, seed)))


def _fitted_distance(values: Floats, distribution: FittedDistribution) -> Floats:
    rising = np.sort(values, axis=-1)
    mean = rising.mean(axis=-1, keepdims=True)
    if distribution == "exponential":
        return kolmogorov_distance(-np.expm1(-rising / mean))
    return kolmogorov_distance(special.ndtr((rising - mean) / rising.std(axis=-1, ddof=1, keepdims=True)))


@lru_cache(maxsize=_SIMULATIONS_KEPT)
def _lilliefors_null(distribution: FittedDistribution, size: int, samples: int, seed: int) -> Floats:
    """Simulate the distances. They are cached, since all of a study's slices have the same number of runs."""

    def distances(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
        draws = rng.standard_normal(shape) if distribution == "normal" else rng.standard_exponential(shape)
        return _fitted_distance(draws, distribution)

    return simulate_null(distances, size, samples, seed)
