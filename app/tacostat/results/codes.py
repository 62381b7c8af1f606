"""Columns of labels, kept as a tuple of names and an array of indices into it."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]
Key = TypeVar("Key", bound=Hashable)


def compact(names: Sequence[Key], codes: Codes) -> tuple[tuple[Key, ...], Codes]:
    """Drop the names that no code uses, and renumber the codes."""
    used = np.zeros(len(names), dtype=bool)
    # A sample of a long column nearly always shows every name.
    used[codes[:: 1 + len(codes) // 50_000]] = True
    if np.count_nonzero(used) < len(names):
        used[codes] = True
    if np.count_nonzero(used) == len(names):
        return tuple(names), codes
    kept = tuple(names[i] for i in np.flatnonzero(used).tolist())
    return kept, (np.cumsum(used, dtype=np.int32) - 1)[codes]


def unite(coded: Iterable[tuple[Sequence[Key], Codes]]) -> tuple[tuple[Key, ...], Codes]:
    """Join coded columns end to end, under one list of names in order of first mention."""
    indices: dict[Key, int] = {}
    columns = []
    for names, codes in coded:
        recode = [indices.setdefault(name, len(indices)) for name in names]
        unchanged = recode == list(range(len(recode)))
        columns.append(codes if unchanged else np.array(recode, dtype=np.int32).take(codes))
    return tuple(indices), np.concatenate(columns)


def stable_order(keys: NDArray[np.integer]) -> NDArray[np.intp]:
    """A stable argsort of codes. NumPy sorts 16-bit keys by radix, in linear time."""
    small = len(keys) > 0 and keys.max() < 2**16
    return np.argsort(keys.astype(np.uint16) if small else keys, kind="stable")
