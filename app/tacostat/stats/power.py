"""The chance that a test detects a stated effect, and the size at which it reaches a target."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.parametric import correlated_variance
from tacostat.stats.tails import Alternative
from tacostat.stats.ties import Floats
from tacostat.work_budget import checkpoint

LARGEST_SIZE = 100_000
"""Where the search for a size gives up."""

RANK_EFFICIENCY = 3 / math.pi
"""On normal data, Wilcoxon's and Mann and Whitney's tests make this much use of each value, against the t test."""

_LARGEST_GIVEN_SIZE = 10**12
_CERTAIN_SHIFT = 1e4
# Further out, SciPy's quantiles of t turn infinite, with the wrong sign.
_SMALLEST_ALPHA = 1e-100

PowerCurve = Callable[[Floats], Floats]
"""The power at each size."""


@dataclass(frozen=True, slots=True)
class Power:
    n: int
    power: float


def power_paired_t(
    effect_size: float,
    *,
    n: int | None = None,
    power: float | None = None,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Power:
    _require_question(effect_size, 2, n, power, alternative)
    curve = partial(paired_t_power, effect_size, alpha=alpha, alternative=alternative)
    return _answer(curve, n if power is None else smallest_size(curve, power))


def power_sign(
    probability: float,
    *,
    n: int | None = None,
    power: float | None = None,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Power:
    _require_question(probability - 0.5, 1, n, power, alternative)
    curve = partial(sign_power, probability, alpha=alpha, alternative=alternative)
    return _answer(curve, n if power is None else first_size(curve, power))


def paired_t_power(
    effect: float, sizes: Floats, alpha: float, alternative: Alternative = "two-sided", *, rho: float = 0
) -> Floats:
    """Compute the power of the paired t test or, with `rho`, of the corrected resampled t test."""
    with np.errstate(over="ignore"):
        return _t_power(effect / np.sqrt(correlated_variance(sizes, rho)), sizes - 1, alpha, alternative)


def independent_t_power(effect: float, sizes: Floats, alpha: float) -> Floats:
    """Compute the power of the two-sided t test, with this many values in each sample."""
    return _t_power(effect * np.sqrt(sizes / 2), 2 * sizes - 2, alpha, "two-sided")


def signed_rank_power(effect: float, sizes: Floats, alpha: float) -> Floats:
    """Approximate the two-sided power on normal differences; 0 where no outcome could be significant."""
    return np.where(2.0 ** (1 - sizes) > alpha, 0.0, paired_t_power(effect, sizes * RANK_EFFICIENCY, alpha))


def mann_whitney_power(effect: float, sizes: Floats, alpha: float) -> Floats:
    """Approximate the two-sided power on normal values; 0 where no outcome could be significant."""
    possible = 2 / special.binom(2 * sizes, sizes) <= alpha
    return np.where(possible, independent_t_power(effect, sizes * RANK_EFFICIENCY, alpha), 0.0)


def sign_power(probability: float, sizes: Floats, alpha: float, alternative: Alternative = "two-sided") -> Floats:
    """Compute the sign test's exact power. It is not monotone in the size, since the level attained is not."""
    rejected = _most_rejected(sizes, alpha / 2 if alternative == "two-sided" else alpha)
    low, high = _binomial_cdf(rejected, sizes, probability), _binomial_cdf(rejected, sizes, 1 - probability)
    return {"less": low, "greater": high, "two-sided": low + high}[alternative]


def normal_sign_power(effect: float, sizes: Floats, alpha: float) -> Floats:
    """Compute the two-sided sign test's power on normal differences with a mean of `effect` deviations."""
    return sign_power(float(special.ndtr(effect)), sizes, alpha)


def smallest_size(curve: PowerCurve, target: float) -> int | None:
    """Find the smallest size from 2 to `LARGEST_SIZE` at which a power that only rises reaches the target."""
    return _first(range(2, LARGEST_SIZE + 1), lambda size: power_at(curve, size) >= target)


def first_size(curve: PowerCurve, target: float) -> int | None:
    """Find the first size from 1 to `LARGEST_SIZE` at which a power that may fall again reaches the target."""
    start = 1
    while start <= LARGEST_SIZE:
        sizes = np.arange(start, min(4 * start + 64, LARGEST_SIZE + 1), dtype=np.float64)
        reached = np.flatnonzero(curve(sizes) >= target)
        if len(reached):
            return int(sizes[reached[0]])
        start += len(sizes)
    return None


def smallest_effect(power_of: Callable[[float], float], target: float) -> float | None:
    """Find the smallest effect, in hundredths up to 10 standard deviations, that reaches the target."""
    hundredths = _first(range(1, 1001), lambda effect: power_of(effect / 100) >= target)
    return None if hundredths is None else hundredths / 100


def power_at(curve: PowerCurve, size: int) -> float:
    return float(curve(np.array([size], dtype=np.float64))[0])


def _first(candidates: range, holds: Callable[[int], bool]) -> int | None:
    position = bisect_left(candidates, True, key=holds)
    return candidates[position] if position < len(candidates) else None


def _require_question(lean: float, minimum: int, n: int | None, power: float | None, alternative: Alternative) -> None:
    """Refuse a plan that cannot be answered. `lean` has the sign of the effect."""
    if (n is None) == (power is None):
        raise InputError("Give exactly one of n and power: the other is computed.")
    if n is not None and not minimum <= n <= _LARGEST_GIVEN_SIZE:
        raise InputError(f"n must be at least {minimum} and at most {_LARGEST_GIVEN_SIZE:,}.")
    if n is None and not {"less": lean < 0, "greater": lean > 0, "two-sided": lean != 0}[alternative]:
        raise InputError("No size reaches that power unless there is an effect, on the side of the alternative.")


def _answer(curve: PowerCurve, n: int | None) -> Power:
    if n is None:
        raise InputError(f"That power would need more than {LARGEST_SIZE:,} pairs. State a larger effect.")
    return Power(n, power_at(curve, n))


def _t_power(shift: Floats, df: Floats, alpha: float, alternative: Alternative) -> Floats:
    if alpha < _SMALLEST_ALPHA:
        raise InputError(f"The power of a t test cannot be computed at a level below {_SMALLEST_ALPHA:g}.")
    critical = -np.asarray(special.stdtrit(df, alpha / 2 if alternative == "two-sided" else alpha), dtype=np.float64)
    sides = {"less": (-1,), "greater": (1,), "two-sided": (-1, 1)}[alternative]
    return np.asarray(np.sum([_noncentral_tail(side * shift, df, critical) for side in sides], axis=0).clip(max=1))


def _noncentral_tail(shift: Floats, df: Floats, critical: Floats) -> Floats:
    """P(T > critical). SciPy gives NaN far out in either tail, where the answer is 0 or 1."""
    tail = special.nctdtr(df, -np.clip(shift, -_CERTAIN_SHIFT, _CERTAIN_SHIFT), -critical)
    return np.where(np.isnan(tail), shift > critical, tail)


def _most_rejected(sizes: Floats, level: float) -> Floats:
    """The largest count whose lower tail under the null is within the level; -1 where there is none."""
    checkpoint()
    bound = level * (1 + 1e-12)
    guess = np.clip(np.floor((sizes - 1 + special.ndtri(level) * np.sqrt(sizes)) / 2), -1, sizes - 1)
    # The normal distribution's guess is nearly always right. Where it is not, bisection finishes.
    low = np.where(_binomial_cdf(guess, sizes, 0.5) <= bound, guess, -1.0)
    high = np.where(_binomial_cdf(guess + 1, sizes, 0.5) > bound, guess + 1, sizes)
    while (unsettled := np.flatnonzero(high - low > 1)).size:
        middle = (low[unsettled] + high[unsettled]) // 2
        within = _binomial_cdf(middle, sizes[unsettled], 0.5) <= bound
        low[unsettled[within]], high[unsettled[~within]] = middle[within], middle[~within]
    return low


def _binomial_cdf(count: Floats, sizes: Floats, probability: float) -> Floats:
    return np.where(count < 0, 0.0, special.betainc(sizes - count, count + 1, 1 - probability))
