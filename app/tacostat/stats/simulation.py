"""P-values from simulated null distributions. All are seeded, so the same data give the same p-value."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tacostat.stats.batches import batches
from tacostat.stats.ties import Floats

SLACK = 1e-9
"""Statistics this close are equal."""

_BLOCK_VALUES = 2**17
_MOST_SHUFFLES = 9_999
_FEWEST_SHUFFLES = 199
_SHUFFLED_VALUES = 20_000_000


def seeded(seed: int) -> np.random.Generator:
    """Make a generator from any integer. NumPy refuses a negative seed, so those wrap round."""
    return np.random.default_rng(seed % 2**64)


def simulate_null(
    statistics: Callable[[np.random.Generator, tuple[int, int]], Floats], size: int, samples: int, seed: int
) -> Floats:
    """Draw a statistic's null values, sorted. `statistics` draws a block [sample, value], and reduces it."""
    rng = seeded(seed)
    blocks = [statistics(rng, (len(range(samples)[block]), size)) for block in batches(samples, size, _BLOCK_VALUES)]
    return np.sort(np.concatenate(blocks))


def permutation_null(values: Floats, statistics: Callable[[Floats], Floats]) -> Floats:
    """Draw a statistic's null values, sorted, by shuffling a sequence or each row of a table.

    `statistics` takes a stack of shuffled copies. The result does not depend on the order that the values came in.
    """
    ordered = np.sort(values, axis=-1)
    if ordered.ndim == 2:
        ordered = ordered[np.lexsort(ordered.T)]

    def block(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
        copies = np.repeat(ordered[None], shape[0], axis=0)
        return statistics(rng.permuted(copies, axis=-1, out=copies))

    return simulate_null(block, values.size, shuffles(values.size), seed=0)


def shuffles(size: int) -> int:
    """Count the shuffles that so many values get. Large inputs get fewer, which keeps the level but coarsens p."""
    return max(_FEWEST_SHUFFLES, min(_MOST_SHUFFLES, _SHUFFLED_VALUES // size))


def simulated_p_value(statistic: ArrayLike, null: Floats) -> Floats:
    """Find the upper tail among sorted null values. The observed value counts as one more, so p is never 0."""
    at_least = len(null) - np.searchsorted(null, np.asarray(statistic, dtype=np.float64) - SLACK)
    return np.asarray((1 + at_least) / (1 + len(null)))
