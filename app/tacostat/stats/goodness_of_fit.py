"""Tests of a sample against a stated distribution."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.distributions import Distribution
from tacostat.stats.moments import require_finite
from tacostat.stats.rounding import spread_ties
from tacostat.stats.simulation import simulate_null, simulated_p_value
from tacostat.stats.tails import Alternative, ChiSquare, Method, MethodUsed, chosen_method
from tacostat.stats.ties import Floats

EXACT_LIMIT = 100


@dataclass(frozen=True, slots=True)
class Fit:
    statistic: Floats
    p_value: Floats


@dataclass(frozen=True, slots=True)
class KolmogorovSmirnov:
    statistic: float
    p_value: float
    method: MethodUsed


def chi_square_fit(counts: Floats, *, probabilities: Floats | None = None, estimated: int = 0) -> ChiSquare:
    """Pearson's χ². `estimated` counts the parameters that were fitted to these counts."""
    cells = len(counts)
    shares = np.full(cells, 1 / cells) if probabilities is None else probabilities
    if len(shares) != cells:
        raise InputError(f"There are {cells} counts but {len(shares)} probabilities. Give one for each count.")
    if not ((shares > 0) & (shares <= 1)).all() or abs(shares.sum() - 1) > 1e-9:
        raise InputError("The probabilities must be positive and add up to 1.")
    if not counts.any():
        raise InputError("The counts are all 0.")
    df = cells - 1 - estimated
    if df < 1:
        raise InputError(f"No degree of freedom is left: the test needs at least {estimated + 2} counts.")
    with np.errstate(all="ignore"):
        expected = counts.sum() * shares
        statistic = np.asarray((np.square(counts - expected) / expected).sum())
    require_finite(statistic)
    return ChiSquare(statistic, df)


def unrounded(x: Floats, distribution: Distribution) -> Floats | None:
    """Spread the ties of a sample as a stated distribution would; None if that changes nothing."""
    rising = np.sort(x)[None]
    spread = spread_ties(rising, distribution.cdf, distribution.ppf)
    return None if spread is rising else spread[0]


def kolmogorov_smirnov(
    x: Floats, distribution: Distribution, *, alternative: Alternative = "two-sided", method: Method = "auto"
) -> KolmogorovSmirnov:
    """Test one sample. `greater` means that x tends to be too large: the reverse of R's and SciPy's sides."""
    from scipy import stats

    n = len(x)
    used = chosen_method(method, within_limit=n <= EXACT_LIMIT, limit=f"at most {EXACT_LIMIT} values")
    with np.errstate(all="ignore"):
        distance = float(kolmogorov_distance(distribution.cdf(np.sort(x)), alternative))
    require_finite(distance)
    if used == "asymptotic":
        return KolmogorovSmirnov(distance, kolmogorov_limit(distance, n, alternative), used)
    tail = stats.kstwo.sf(distance, n) if alternative == "two-sided" else special.smirnov(n, distance)
    return KolmogorovSmirnov(distance, float(tail), used)


def kolmogorov_distance(levels: Floats, alternative: Alternative = "two-sided") -> Floats:
    """Compute D from the distribution function at a sorted sample, along the last axis."""
    n = levels.shape[-1]
    steps = np.arange(n + 1) / n
    above, below = (steps[1:] - levels).max(axis=-1), (levels - steps[:-1]).max(axis=-1)
    return np.asarray({"less": above, "greater": below, "two-sided": np.maximum(above, below)}[alternative])


def kolmogorov_limit(distance: float, size: float, alternative: Alternative) -> float:
    if alternative == "two-sided":
        return float(special.kolmogorov(distance * math.sqrt(size)))
    return math.exp(-2 * size * distance**2)


def anderson_darling(x: Floats, distribution: Distribution, *, samples: int = 50_000, seed: int = 0) -> Fit:
    """Test against a distribution with known parameters, so that A² is distributed as for uniform values."""
    rising = np.sort(x)
    with np.errstate(all="ignore"):
        statistic = anderson_statistic(distribution.logcdf(rising), distribution.logsf(rising))
    if not np.isfinite(statistic):
        raise InputError(
            "The Anderson-Darling test needs every value inside the range that the distribution can take, "
            "and one is outside it, on its edge or too far out in a tail. Check the parameters."
        )
    null = simulate_null(_uniform_statistics, len(x), samples, seed)
    return Fit(statistic, simulated_p_value(statistic, null))


def anderson_statistic(log_lower: Floats, log_upper: Floats) -> Floats:
    """A² from the logarithms of both tails at a sorted sample, along the last axis."""
    n = log_lower.shape[-1]
    return np.asarray(-n - (log_lower + log_upper[..., ::-1]) @ np.arange(1.0, 2 * n, 2) / n)


def _uniform_statistics(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
    levels = np.sort(rng.random(shape), axis=-1)
    with np.errstate(divide="ignore"):
        return anderson_statistic(np.log(levels), np.log(1 - levels))
