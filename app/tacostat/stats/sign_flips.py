"""The exact distribution of a sum of scores that each count with probability ½: the signed-rank statistic's."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tacostat.stats.batches import batches
from tacostat.stats.ties import Floats

Integers = NDArray[np.intp]


def untied_lower_tails(sizes: Integers, bounds: Integers) -> Floats:
    """P(T ≤ bound) for the scores 1 to size. Each distribution follows from the one before, so one sweep serves all."""
    tails, wanted = np.ones(len(sizes)), set(sizes.tolist()) - {0}
    first = min(wanted, default=0)
    counts = np.zeros(int(bounds.max(initial=0)) + 1)
    start = _untied_counts(first)[: len(counts)]
    counts[: len(start)] = start
    for size in range(first, max(wanted, default=-1) + 1):
        reached = _with_score(counts, size) if size > first else counts
        if size in wanted:
            rows = sizes == size
            tails[rows] = reached.cumsum()[bounds[rows]] / 2.0**size
    return tails


@lru_cache(maxsize=16)
def _untied_counts(size: int) -> Floats:
    """Count the subsets of 1 to size by their sum. It is kept, as every table of so many problems starts from it."""
    counts = np.zeros(size * (size + 1) // 2 + 1)
    counts[0] = 1
    for score in range(1, size + 1):
        _with_score(counts, score)
    return counts


def _with_score(counts: Floats, score: int) -> Floats:
    """Extend the counts for the scores below this one, in place, and return those that can be reached."""
    reached = counts[: score * (score + 1) // 2 + 1]
    reached[score:] += reached[:-score]
    return reached


def lower_tails(scores: Integers, bounds: Integers) -> Floats:
    """P(T ≤ bound) for each row of rising whole scores, which zeros may pad."""
    tails = np.empty(len(bounds))
    # Sums above the bound are never counted, so rows with like bounds go together.
    order = np.argsort(bounds)
    for batch in batches(len(order), int(bounds.max()) + 1, 1 << 16):
        rows = order[batch]
        tails[rows] = _lower_tails(scores[rows], bounds[rows])
    return tails


def _lower_tails(scores: Integers, bounds: Integers) -> Floats:
    scores = scores[:, scores.any(axis=0)]
    width, margin, rows = int(bounds.max()) + 1, int(scores.max(initial=0)), np.arange(len(bounds))
    padded = np.zeros((len(rows), margin + width))
    counts, shifted = padded[:, margin:], sliding_window_view(padded, width, axis=1)
    counts[:, 0] = 1
    reaches = (np.cumsum(scores.max(axis=0)) + 1).tolist()
    for starts, reach in zip(margin - scores.T, reaches, strict=True):
        counts[:, :reach] += shifted[rows, starts, :reach]
    return np.asarray(counts.sum(axis=1, where=np.arange(width) <= bounds[:, None]) / 2.0 ** scores.shape[1])
