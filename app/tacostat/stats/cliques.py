"""The bars of a critical-difference diagram."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats


@dataclass(frozen=True, slots=True)
class Cliques:
    bars: list[list[int]]
    """Each with its algorithms in rank order."""
    undrawn: Pairs
    """The pairs that do not differ, but that no bar can join."""


def cliques(mean_ranks: Floats, differs: NDArray[np.bool_]) -> Cliques:
    """The longest runs of algorithms, in rank order, within which no two differ.

    A bar covers all that lies between its ends, so algorithms with one mean rank are under it together or not at all.
    """
    ranks, size = mean_ranks.tolist(), len(mean_ranks)
    order = sorted(range(size), key=ranks.__getitem__)
    ranks.sort()
    apart = differs.take(order, axis=0).take(order, axis=1).tolist()
    conflicts = [[*row, True].index(True, at + 1) for at, row in enumerate(apart)]
    rank_opens = [*(bisect_left(ranks, rank) for rank in ranks), size]

    bars, undrawn, reached = [], [], 0
    for start in range(size):
        end = rank_opens[min(conflicts[start:])]
        if rank_opens[start] == start and end > max(reached, start + 1):
            bars.append(order[start:end])
            reached = end
        undrawn += [(order[start], order[at]) for at in range(max(reached, start + 1), size) if not apart[start][at]]
    return Cliques(bars, np.array(undrawn, dtype=np.intp).reshape(-1, 2))
