"""Adjustments that use the logic of all pairs: if A equals B and B equals C, then A equals C."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tacostat.errors import InputError
from tacostat.stats.pairs import pairs_of
from tacostat.stats.ties import Floats

BERGMANN_HOMMEL_LIMIT = 14


@lru_cache(maxsize=64)
def shaffer_factors(pairs: int) -> NDArray[np.intp]:
    """At each step, the most hypotheses that can still be true together. Shaffer (1986)."""
    # Bit s of possible[k] says whether exactly s pairs of k algorithms can be equal.
    possible = [1]
    for k in range(1, _algorithms_of(pairs) + 1):
        counts = 0
        for part in range(1, k + 1):
            counts |= possible[k - part] << math.comb(part, 2)
        possible.append(counts)
    feasible = np.array([bit == "1" for bit in reversed(f"{possible[-1]:b}")])
    return np.maximum.accumulate(feasible * np.arange(pairs + 1))[:0:-1]


def bergmann_hommel(p_values: Floats) -> Floats:
    """Adjust the p-values of all pairs.

    For each pair, the largest |I|·min(p over I) among the sets I of pairs that a partition makes equal. Partitions are
    never listed. For each p-value as a floor, a table over the subsets of algorithms holds the most pairs that a
    partition of the subset makes equal with none below the floor. Bergmann and Hommel (1988).
    """
    count = _algorithms_of(len(p_values))
    if count > BERGMANN_HOMMEL_LIMIT:
        raise InputError(
            f"The Bergmann-Hommel adjustment takes at most {BERGMANN_HOMMEL_LIMIT} algorithms, not {count}. "
            "Choose shaffer, which is nearly as powerful."
        )
    floors, levels = np.unique(p_values, return_inverse=True)
    subsets = np.arange(1 << count)
    pair_bits = (1 << pairs_of(count)).sum(axis=1)[:, None]
    holds = (subsets & pair_bits) == pair_bits
    inner_pairs = holds.sum(axis=0)
    floors_met = np.where(holds, levels[:, None] + 1, len(floors)).min(axis=0)

    most = _most_equal_pairs(count, inner_pairs.tolist(), floors_met.tolist())
    # Reversing the subsets gives their complements.
    products = (inner_pairs[:, None] + most[::-1]) * floors
    as_part = products.max(axis=1, where=np.arange(len(floors)) < floors_met[:, None], initial=0)
    return np.asarray(np.minimum((holds * as_part).max(axis=1), 1))


def _most_equal_pairs(count: int, inner_pairs: list[int], floors_met: list[int]) -> NDArray[np.uint8]:
    """Tabulate the most pairs that a partition makes equal, as [subset, floor].

    With one axis per algorithm, all subsets that contain a part are one slice.
    """
    most = np.zeros((2,) * count + (floors_met[0],), dtype=np.uint8)
    for part in range(1, 1 << count):
        # The part holds the subset's highest algorithm, so the rest of the subset has been solved already.
        bits = f"{part:b}"
        higher, floors = (0,) * (count - len(bits)), slice(floors_met[part])
        with_part = most[(*higher, *(1 if bit == "1" else slice(None) for bit in bits), floors)]
        rest = most[(*higher, *(0 if bit == "1" else slice(None) for bit in bits), floors)]
        np.maximum(with_part, rest + inner_pairs[part], out=with_part)
    return most.reshape(1 << count, -1)


def _algorithms_of(pairs: int) -> int:
    count = (1 + math.isqrt(1 + 8 * pairs)) // 2
    if math.comb(count, 2) != pairs:
        raise InputError(
            f"This adjustment needs the p-values of all pairs of some algorithms: 1, 3, 6, 10 and so on, not {pairs}."
        )
    return count
