"""From the tails of a null distribution to a p-value, by one rule for every test."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.ties import Floats

Alternative = Literal["two-sided", "less", "greater"]
Method = Literal["auto", "exact", "asymptotic"]
RankMethod = Literal["auto", "exact", "asymptotic", "classic"]
"""`classic` is R's rule, which Tacolab follows: exact only for small samples with no ties."""
MethodUsed = Literal["exact", "asymptotic"]

CLASSIC_LIMIT = 49


@dataclass(frozen=True, slots=True)
class ChiSquare:
    """One or many statistics that are referred to the upper tail of χ²."""

    statistic: Floats | float
    df: int

    @property
    def p_value(self) -> Floats:
        return np.asarray(special.chdtrc(self.df, self.statistic))


def p_value(lower: ArrayLike, upper: ArrayLike, alternative: Alternative) -> Floats:
    """Combine P(T ≤ t) and P(T ≥ t). `greater` is the upper tail, and two-sided doubles the smaller one."""
    if alternative == "two-sided":
        return np.asarray(np.minimum(1.0, 2 * np.minimum(lower, upper)))
    return np.asarray(np.minimum(1.0, lower if alternative == "less" else upper))


def normal_p_value(
    statistic: ArrayLike, mean: ArrayLike, variance: ArrayLike, alternative: Alternative, *, continuity: float = 0.0
) -> Floats:
    """Find a p-value from a normal distribution. With no variance there is nothing to permute, and p is 1."""
    excess, deviation = np.subtract(statistic, mean, dtype=np.float64), np.sqrt(variance, dtype=np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        lower = special.ndtr((continuity + excess) / deviation)
        upper = special.ndtr((continuity - excess) / deviation)
    return np.where(deviation == 0, 1.0, p_value(lower, upper, alternative))


def chosen_method(method: Method, *, within_limit: ArrayLike, limit: str) -> MethodUsed:
    """Choose the exact or the asymptotic method. `limit` completes the sentence "The exact method needs …"."""
    within = bool(np.all(within_limit))
    if method == "exact" and not within:
        raise InputError(f"The exact method needs {limit}. Choose the method auto or asymptotic.")
    return "exact" if within and method != "asymptotic" else "asymptotic"


def exact_rows(
    method: RankMethod, *, auto: NDArray[np.bool_], classic: NDArray[np.bool_], within_limit: ArrayLike, limit: str
) -> NDArray[np.bool_]:
    """Which tests of a batch use the exact distribution, given where `auto` and `classic` would."""
    if method in ("auto", "classic"):
        return auto if method == "auto" else classic
    return np.full(auto.shape, chosen_method(method, within_limit=within_limit, limit=limit) == "exact")
