"""Which cells are marked, by one rule for every report."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.document import Mark
from tacostat.stats.ties import rounded

WEAK_LEVEL = 0.10
"""Tacolab colours at 10%, so p-values between alpha and this get a pale mark."""

_BY_VERDICT = np.array([[None] * 3, [None, "weakly-better", "weakly-worse"], [None, "better", "worse"]], dtype=object)
_BY_BEST = np.array([None, "best"], dtype=object)


def is_best(losses: ArrayLike) -> NDArray[np.bool_]:
    """Find every tied winner along the last axis. A row with a missing value has none."""
    keys = rounded(losses)
    return np.asarray(keys == keys.min(axis=-1, keepdims=True))


def best_marks(best: ArrayLike) -> list[list[Mark | None]]:
    marks: list[list[Mark | None]] = _BY_BEST[np.asarray(best, dtype=np.intp)].tolist()
    return marks


def is_significant(p_values: ArrayLike, alpha: float) -> NDArray[np.bool_]:
    """Test p ≤ α, so that noise in the last digits of an exact p-value cannot tip it."""
    return np.asarray(p_values, dtype=np.float64) <= alpha * (1 + 1e-12)


def marks_of(p_values: ArrayLike, advantage: ArrayLike, alpha: float) -> NDArray[np.object_]:
    """Mark p-values; `advantage` is positive where the cell's subject is the better one."""
    strength = np.where(is_significant(p_values, alpha), 2, is_significant(p_values, WEAK_LEVEL))
    return _BY_VERDICT[strength, np.where(np.less(advantage, 0), 2, np.greater(advantage, 0))]


def verdict_marks(p_values: ArrayLike, advantage: ArrayLike, alpha: float) -> list[list[Mark | None]]:
    """Give the `marks_of` a matrix, for a table."""
    return list(marks_of(p_values, advantage, alpha).tolist())


def starred(flags: ArrayLike) -> list[list[str | None]]:
    """Give a * to each flagged cell, for a conclusion that is neither better nor worse."""
    return [["*" if flag else None for flag in row] for row in np.asarray(flags).tolist()]
