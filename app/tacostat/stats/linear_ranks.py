"""Two-sample tests of location and scale that differ only in the score given to each position of the pooled order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.sided import Sided
from tacostat.stats.simulation import SLACK
from tacostat.stats.tails import Method, chosen_method
from tacostat.stats.ties import Floats, rounded

Scoring = Literal["van-der-waerden", "ansari-bradley", "david-barton", "mood", "klotz", "siegel-tukey"]

EXACT_LIMIT = 20


@dataclass(frozen=True, slots=True)
class _Scores:
    of: Callable[[Floats, int], Floats]
    """From the positions 1 to N, and N."""
    falling: bool = False
    """Whether a small sum speaks for `greater`."""


def _from_nearer_end(positions: Floats, size: int) -> Floats:
    return np.minimum(positions, size + 1 - positions)


def _normal(positions: Floats, size: int) -> Floats:
    """Give normal scores, taken from the nearer end so that opposite positions have exactly opposite ones."""
    return np.asarray(
        np.copysign(special.ndtri(_from_nearer_end(positions, size) / (size + 1)), 2 * positions - size - 1)
    )


def _alternating(positions: Floats, size: int) -> Floats:
    """Give Siegel and Tukey's scores: 1, 4, 5, 8, … from the bottom and 2, 3, 6, 7, … from the top.

    A middle position is left with N.
    """
    depth = _from_nearer_end(positions, size)
    return np.minimum(2 * depth - np.where(positions == depth, depth % 2, 1 - depth % 2), size)


_SCORES: Mapping[Scoring, _Scores] = {
    "van-der-waerden": _Scores(_normal),
    "ansari-bradley": _Scores(_from_nearer_end, falling=True),
    "david-barton": _Scores(lambda positions, size: size // 2 + 1 - _from_nearer_end(positions, size)),
    "mood": _Scores(lambda positions, size: np.square(positions - (size + 1) / 2)),
    "klotz": _Scores(lambda positions, size: np.square(_normal(positions, size))),
    "siegel-tukey": _Scores(_alternating, falling=True),
}


def linear_rank_test(x: Floats, y: Floats, scoring: Scoring, *, method: Method = "auto") -> Sided:
    """The sum of x's scores. Tied values share the mean of their scores, and no sample is centred."""
    m, n = len(x), len(y)
    if min(m, n) < 2:
        raise InputError("The test needs at least 2 values in each sample.")
    size, rule = m + n, _SCORES[scoring]
    used = chosen_method(method, within_limit=size <= EXACT_LIMIT, limit=f"at most {EXACT_LIMIT} values in all")
    _, tie_of, tie_sizes = np.unique(rounded(np.concatenate([x, y])), return_inverse=True, return_counts=True)
    totals = np.add.reduceat(rule.of(np.arange(1.0, size + 1), size), np.cumsum(tie_sizes) - tie_sizes)
    scores = (totals / tie_sizes)[tie_of]
    statistic = float(scores[:m].sum())
    if np.ptp(scores) <= SLACK:
        return Sided.uninformative(statistic, used)
    if used == "exact":
        test = Sided.from_distribution(statistic, _subset_sums(scores, m))
    else:
        test = Sided.from_normal(statistic, m * scores.mean(), m * n * scores.var(ddof=1) / size)
    return test.mirrored() if rule.falling else test


def _subset_sums(scores: Floats, chosen: int) -> Floats:
    """The sum of every subset of that size: one of the first half's subsets joined to one of the second half's."""
    halves = []
    for half in np.array_split(scores, 2):
        members = np.arange(2 ** len(half))[:, None] >> np.arange(len(half)) & 1
        halves.append((members @ half, members.sum(axis=1)))
    (left, left_sizes), (right, right_sizes) = halves
    joined = (np.add.outer(left[left_sizes == size], right[right_sizes == chosen - size]) for size in range(chosen + 1))
    return np.concatenate([sums.ravel() for sums in joined])
