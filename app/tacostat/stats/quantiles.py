"""What counting values above and below a point says of one sample: quantiles, and the sign test."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from tacostat.stats.discrete import binomial_tails
from tacostat.stats.sided import Sided
from tacostat.stats.tails import Method
from tacostat.stats.ties import Floats, rounded

# A tail that equals the allowed error on paper, such as 1/32, may exceed it in the last bit.
_ROUNDING = 1 + 1e-12


@dataclass(frozen=True, slots=True)
class QuantileInterval:
    """An end is None where the sample is too small to bound that side."""

    lower: float | None
    upper: float | None
    coverage: float


def quantile_interval(x: Floats, *, quantile: float = 0.5, confidence: float = 0.95) -> QuantileInterval:
    """Find a confidence interval between two order statistics, each with at most half of the allowed error."""
    n, rising, allowed = len(x), np.sort(x), (1 - confidence) / 2 * _ROUNDING

    def below(rank: int) -> float:
        return binomial_tails(rank - 1, n, quantile)[0] if rank else 0.0

    def beyond(rank: int) -> float:
        return binomial_tails(rank, n, quantile)[1] if rank <= n else 0.0

    low = bisect_left(range(n + 1), True, key=lambda rank: below(rank) > allowed) - 1
    high = bisect_left(range(n + 1), True, key=lambda rank: beyond(rank) <= allowed)
    return QuantileInterval(
        lower=float(rising[low - 1]) if low else None,
        upper=float(rising[high - 1]) if high <= n else None,
        coverage=1 - below(low) - beyond(high),
    )


def quantile_test(x: Floats, *, value: float, quantile: float = 0.5) -> Sided:
    """Counts the values above `value`. Those equal to it stay in, and count against each alternative."""
    keys, cut, n = rounded(x), rounded(value), len(x)
    above, below = int((keys > cut).sum()), int((keys < cut).sum())
    return Sided.from_tails(above, binomial_tails(below, n, quantile)[1], binomial_tails(n - above, n, quantile)[0])


def sign_test(positives: int, negatives: int, *, method: Method = "auto") -> Sided:
    """Run the sign test. Exact at any size. With a table's two discordant counts, this is McNemar's test."""
    n = positives + negatives
    if method == "asymptotic":
        return Sided.from_normal(positives, n / 2, n / 4, continuity=0.5)
    return Sided.from_tails(positives, *binomial_tails(positives, n, 0.5))
