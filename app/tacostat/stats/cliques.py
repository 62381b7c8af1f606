"""The bars of a critical-difference diagram."""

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
    order = np.argsort(mean_ranks, kind="stable")
    ranks, apart = mean_ranks[order], differs[order][:, order]
    positions = np.arange(len(order))
    later = positions[:, None] < positions
    first_conflict = np.where(apart & later, positions, len(order)).min(axis=1)
    ends = np.minimum.accumulate(first_conflict[::-1])[::-1]
    rank_opens = ranks.searchsorted(ranks)
    ends = np.array([*rank_opens.tolist(), len(order)])[ends].tolist()

    bars, reached = [], 0
    joined = np.zeros_like(apart)
    for start in dict.fromkeys(rank_opens.tolist()):
        end = ends[start]
        if end > max(reached, start + 1):
            bars.append(order[start:end].tolist())
            joined[start:end, start:end] = True
            reached = end
    return Cliques(bars, order[np.array((later & ~(apart | joined)).nonzero()).T])
