"""Pairs of algorithms, in the one order that every test uses."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.errors import InputError

Pairs = NDArray[np.intp]
"""One row [a, b] per pair."""


@lru_cache(maxsize=16)
def pairs_of(count: int, control: int | None = None) -> Pairs:
    """List the pairs, read-only: (0, 1), (0, 2), …, (1, 2), …; with a control, (j, control) for every other j."""
    positions = np.arange(count)
    if control is None:
        pairs = np.argwhere(positions[:, None] < positions)
    elif 0 <= control < count:
        pairs = np.column_stack([positions[positions != control], np.full(count - 1, control)])
    else:
        raise InputError(f"The control must be an index from 0 to {count - 1}, not {control}.")
    pairs.flags.writeable = False
    return pairs


def square(count: int, pairs: Pairs, forward: ArrayLike, backward: ArrayLike) -> NDArray[np.float64]:
    """A matrix with `forward` at each [a, b], `backward` at each [b, a], and NaN elsewhere."""
    matrix = np.full((count, count), np.nan)
    matrix[pairs[:, 0], pairs[:, 1]] = forward
    matrix[pairs[:, 1], pairs[:, 0]] = backward
    return matrix
