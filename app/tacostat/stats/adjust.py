"""P-values adjusted for the number of tests."""

import math
from collections import deque
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.related_pairs import bergmann_hommel, shaffer_factors
from tacostat.stats.ties import Floats
from tacostat.work_budget import checked

AnyFamilyAdjustment = Literal[
    "holm", "none", "bonferroni", "hochberg", "hommel", "holland", "finner", "rom", "li", "benjamini-hochberg"
]
Adjustment = Literal[AnyFamilyAdjustment, "shaffer", "bergmann-hommel"]

ALL_PAIRS_ONLY: tuple[Adjustment, ...] = ("shaffer", "bergmann-hommel")
"""These need the p-values of all pairs, in the order of `pairs_of`."""

# The terms of Rom's recurrence fall as 1/d!, so those past this many vanish in double precision.
_ROM_TERMS = 200


def adjusted_p_values(
    p_values: ArrayLike, adjust: Adjustment = "holm", *, alpha: float = 0.05, untested: int = 0
) -> Floats:
    """Adjust p-values for their number.

    Each family lies along the last axis, where NaN is no test. Only Rom's values depend on `alpha`.
    `untested` further members of each family count with p = 1.
    """
    given = np.asarray(p_values, dtype=np.float64)
    if np.count_nonzero((given < 0) | (given > 1)):
        raise InputError("Every p-value must lie between 0 and 1.")
    families = given.reshape(math.prod(given.shape[:-1]), given.shape[-1])
    if adjust == "bergmann-hommel":
        return np.array([bergmann_hommel(family) for family in families]).reshape(given.shape)
    rows, order = np.arange(len(families))[:, None], families.argsort(axis=1)
    rising = families[rows, order]
    if families.size and not np.count_nonzero(np.isnan(rising[:, -1])):
        rising = _adjusted(rising, adjust, alpha, untested)
    else:
        sizes = (families == families).sum(axis=1)
        for size in set(sizes.tolist()) - {0}:
            rising[sizes == size, :size] = _adjusted(rising[sizes == size, :size], adjust, alpha, untested)
    adjusted = np.empty(families.shape)
    adjusted[rows, order] = np.minimum(rising, 1)
    return adjusted.reshape(given.shape)


def least_adjusted(p_value: float, tests: int, adjust: Adjustment) -> float:
    """The smallest adjusted p-value of a family in which no raw one can be below `p_value`."""
    if adjust in ("holland", "finner"):
        return float(_any_of(tests, np.asarray(p_value)))
    return min(1.0, p_value * tests) if adjust in ("holm", "bonferroni", *ALL_PAIRS_ONLY) else p_value


def _adjusted(p: Floats, adjust: Adjustment, alpha: float, untested: int = 0) -> Floats:
    """Adjust rows of rising p-values."""
    if untested and adjust != "holm":
        return _adjusted(np.pad(p, ((0, 0), (0, untested)), constant_values=1), adjust, alpha)[:, :-untested]
    m: int = p.shape[1]
    position, remaining = np.arange(1, m + 1), np.arange(m, 0, -1)
    match adjust:
        case "bonferroni":
            return m * p
        case "holm":
            return _step_down((remaining + untested) * p)
        case "hochberg":
            return _step_up(remaining * p)
        case "hommel":
            return np.array([_hommel(family) for family in p])
        case "holland":
            return _step_down(_any_of(remaining, p))
        case "finner":
            return _step_down(_any_of(m / position, p))
        case "rom":
            return _step_up(_rom_factors(m, alpha)[::-1] * p)
        case "li":
            return np.divide(p, p + (1 - p[:, -1:]), out=np.zeros_like(p), where=p > 0)
        case "benjamini-hochberg":
            return _step_up(m / position * p)
        case "shaffer":
            return _step_down(shaffer_factors(m) * p)
    return p


def _step_down(values: Floats) -> Floats:
    return np.maximum.accumulate(values, axis=1)


def _step_up(values: Floats) -> Floats:
    return np.minimum.accumulate(values[:, ::-1], axis=1)[:, ::-1]


def _any_of(count: int | NDArray[np.intp] | Floats, p: Floats) -> Floats:
    """1 − (1 − p)^count, keeping the digits of a tiny p."""
    return np.asarray(0 - np.expm1(count * special.log1p(-p)), dtype=np.float64)


def _hommel(p: Floats) -> Floats:
    """The largest min(j·p, Simes's p-value of the j largest), over j. The one rises with j and the other falls.

    Hommel (1988), in linear time by a convex hull, after Meijer, Krebs and Goeman (2019).
    """
    slopes = np.array(_least_slopes(p.tolist()))
    simes = np.append(slopes * np.arange(1, len(p) + 1), 0.0)
    crossing = np.searchsorted(-slopes, -p, side="right")
    return np.asarray(np.maximum(crossing * p, simes[crossing]))


def _least_slopes(p: list[float]) -> list[float]:
    """For j = 1, 2, …: the least ratio of the rth of the j largest p-values to r."""
    hull: deque[int] = deque()
    slopes = []
    for i in reversed(range(len(p))):
        while len(hull) > 1 and (p[hull[0]] - p[i]) * (hull[1] - i) >= (p[hull[1]] - p[i]) * (hull[0] - i):
            hull.popleft()
        hull.appendleft(i)
        while len(hull) > 1 and p[hull[-2]] * (hull[-1] - i + 1) <= p[hull[-1]] * (hull[-2] - i + 1):
            hull.pop()
        slopes.append(p[hull[-1]] / (hull[-1] - i + 1))
    return slopes


@lru_cache(maxsize=64)
def _rom_factors(count: int, alpha: float) -> Floats:
    """α/cᵢ for Rom's (1990) critical values, which are kept as shares of α so that a tiny α cannot underflow."""
    shares = np.ones(count + 1)
    log_factorials, log_alpha = special.gammaln(np.arange(count + 1) + 1), math.log(alpha)
    powers = 0.0
    for i in checked(range(2, count + 1)):
        powers += alpha ** (i - 2)
        j = np.arange(max(1, i - _ROM_TERMS), i - 1)
        log_binomials = log_factorials[i] - log_factorials[j] - log_factorials[i - j]
        spent = np.exp(log_binomials + (i - j) * (np.log(shares[j + 1]) + log_alpha) - log_alpha).sum()
        shares[i] = (powers - spent) / i
    return 1 / shares[1:]
