"""Mid-ranks for whole batches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.stats.ties import Floats, rounded


@dataclass(frozen=True, slots=True)
class SortedRanks:
    """Each row in rising order: where each value came from, its mid-rank, and the size of its tie."""

    order: NDArray[np.intp]
    ranks: Floats
    tie_sizes: NDArray[np.intp]

    def in_original_order(self) -> Floats:
        """Give the ranks in the order that their values came in."""
        ranks = np.empty_like(self.ranks)
        np.put_along_axis(ranks, self.order, self.ranks, axis=-1)
        return ranks

    def variance(self, sizes: NDArray[np.intp]) -> Floats:
        """The variance, over size − 1, of each row's ranks; `sizes` counts the values that are not NaN."""
        return rank_variance(self.tie_sizes, sizes)


def rank_variance(tie_sizes: NDArray[np.intp], sizes: NDArray[np.intp]) -> Floats:
    """The same from the tie size of each sorted value, which is 1 for NaN."""
    lost_to_ties = np.einsum("...i,...i", tie_sizes, tie_sizes, dtype=np.float64) - tie_sizes.shape[-1]
    spread = (sizes.astype(np.float64) * (np.square(sizes) - 1) - lost_to_ties) / (12 * np.maximum(sizes - 1, 1))
    return np.where(tie_sizes[..., 0] < sizes, spread, 0.0)


def sorted_ranks(keys: Floats) -> SortedRanks:
    """Rank along the last axis by exact equality, so round first. Each NaN ranks last, alone."""
    return SortedRanks(keys.argsort(axis=-1), *ranks_of_sorted(np.sort(keys, axis=-1)))


def ranks_of_sorted(ordered: NDArray[np.number]) -> tuple[Floats, NDArray[np.intp]]:
    """The mid-rank and the tie size of each value, for rows that are already in order."""
    width = ordered.shape[-1]
    repeats = np.zeros(ordered.shape, dtype=bool)
    np.equal(ordered[..., 1:], ordered[..., :-1], out=repeats[..., 1:])
    ranks, sizes = np.empty(ordered.shape), np.ones(ordered.shape, dtype=np.intp)
    ranks[...] = np.arange(1, width + 1)
    if np.count_nonzero(repeats):
        # Only the values in ties are visited, and they are mostly few.
        flat = repeats.ravel()
        tied = np.flatnonzero(flat | np.append(flat[1:], False))
        firsts = np.flatnonzero(~flat[tied])
        lengths = np.diff(firsts, append=len(tied))
        ranks.ravel()[tied] = np.repeat(ranks.ravel()[tied[firsts]] + (lengths - 1) / 2, lengths)
        sizes.ravel()[tied] = np.repeat(lengths, lengths)
    return ranks, sizes


def midranks(values: ArrayLike) -> Floats:
    """Ranks along the last axis, 1 for the smallest. Ties share their mean rank; NaN stays NaN."""
    keys = rounded(values)
    ranks = sorted_ranks(keys).in_original_order()
    ranks[np.isnan(keys)] = np.nan
    return ranks
