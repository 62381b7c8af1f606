"""How far apart samples lie, in the data's own units: estimates from medians of differences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import special

from tacostat.errors import InputError
from tacostat.stats import mann_whitney, signed_rank
from tacostat.stats.batches import batches
from tacostat.stats.friedman import checked_matrix
from tacostat.stats.moments import median_of_sorted, row_medians
from tacostat.stats.pairs import pairs_of
from tacostat.stats.sign_flips import untied_lower_tails
from tacostat.stats.splits import rank_sum_distribution
from tacostat.stats.tails import Method, MethodUsed, chosen_method
from tacostat.stats.ties import DIGITS, Floats, Rows, difference, headroom

MAX_DIFFERENCES = 25_000_000


@dataclass(frozen=True, slots=True)
class Shift:
    """The estimate of x − y, with one interval per level. Its ends are None where the samples are too small."""

    estimate: float
    lower: list[float | None]
    upper: list[float | None]
    coverage: list[float]
    method: MethodUsed


class _Depths(NamedTuple):
    depths: tuple[int, ...]
    """For each level, how far from either end of the sorted values its interval ends."""
    coverage: tuple[float, ...]
    method: MethodUsed


def hodges_lehmann(
    x: ArrayLike, y: ArrayLike, *, paired: bool = False, levels: Sequence[float] = (0.95,), method: Method = "auto"
) -> Shift:
    """The median of all differences or, for pairs, of the averages of every two differences, zeros kept.

    The intervals invert the rank test under its distribution without ties. Hodges and Lehmann (1963).
    """
    first, second = np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)
    m, n, scale = len(first), len(second), headroom(first, second)
    if paired:
        return pseudomedian(signed_rank.paired_differences(first, second), levels=levels, method=method, scale=scale)
    _require_few(m * n)
    rows = (difference(first[batch, None] / scale, second / scale).ravel() for batch in batches(m, n))
    return _shift(np.concatenate(list(rows)), scale, _depths(m, n, tuple(levels), method))


def pseudomedian(
    differences: Floats, *, levels: Sequence[float] = (0.95,), method: Method = "auto", scale: float = 1
) -> Shift:
    """The median of the averages of every two differences, which are given in units of `scale`."""
    size = len(differences)
    _require_few(size * (size + 1) // 2)
    halves = differences / 2
    # Row k pairs each half with the one k places on, round a circle. Half a turn gives every pair once.
    turned = sliding_window_view(np.concatenate([halves, halves]), size)[: size // 2 + 1]
    with np.errstate(invalid="ignore"):
        averages = (halves + turned).ravel()[: size * (size + 1) // 2]
    if np.isinf(halves).any():
        averages[np.isnan(averages)] = 0
    return _shift(averages, scale, _depths(None, size, tuple(levels), method))


def contrast_estimation(matrix: ArrayLike) -> Floats:
    """[u, v] estimates column u minus column v, from the medians of the differences of all pairs.

    It is NaN where infinite medians leave it undefined. Doksum (1967); García et al. (2010).
    """
    values = checked_matrix(matrix)
    count, scale = values.shape[1], headroom(values)
    medians = np.concatenate([row_medians(rows) for rows in Rows.of(values.T).differences(pairs_of(count))])
    with np.errstate(over="ignore"):
        return contrasts_of(count, medians) * scale


def contrasts_of(count: int, medians: Floats) -> Floats:
    """The estimates of `contrast_estimation`, from each pair's median difference in the order of `pairs_of`."""
    matrix = np.zeros((count, count))
    matrix[tuple(pairs_of(count).T)] = medians
    with np.errstate(invalid="ignore", over="ignore"):
        effects = ((matrix - matrix.T) / count).sum(axis=1)
        estimates = effects[:, None] - effects
    np.fill_diagonal(estimates, 0)
    return np.asarray(estimates)


def _require_few(count: int) -> None:
    if count > MAX_DIFFERENCES:
        raise InputError(f"These samples give {count:,} differences, and the limit is {MAX_DIFFERENCES:,}.")


@lru_cache(maxsize=256)
def _depths(m: int | None, n: int, levels: tuple[float, ...], method: Method) -> _Depths:
    """Find where the intervals end, for samples of m and n values or, with no m, for n pairs."""
    if m is None:
        count, size, limit = n * (n + 1) // 2, n, signed_rank.EXACT_LIMIT
    else:
        count, size, limit = m * n, m + n, mann_whitney.EXACT_LIMIT
    used = chosen_method(method, within_limit=size <= limit, limit=f"at most {limit} {'values' if m else 'pairs'}")
    tails = (1 - np.array(levels)) / 2
    if used == "exact":
        half = np.arange(count // 2 + 1)
        at_most = np.cumsum(rank_sum_distribution(m, n)) if m else untied_lower_tails(np.full(len(half), n), half)
        depths = np.searchsorted(at_most, tails * (1 + 1e-12), side="right")
        missed = at_most[depths - 1]
    else:
        deviation = math.sqrt(count * ((m or n) + n + 1) / 12)
        depths = np.floor(count / 2 + 0.5 + deviation * special.ndtri(tails)).astype(np.intp)
        missed = special.ndtr((depths - 0.5 - count / 2) / deviation)
    return _Depths(tuple(depths.tolist()), tuple(np.where(depths > 0, 1 - 2 * missed, 1.0).tolist()), used)


def _shift(values: Floats, scale: float, ends: _Depths) -> Shift:
    def tidied(value: Floats) -> float:
        return float(f"{value:.{DIGITS}g}") * scale

    # Only the values within the widest interval need their order, and they are few.
    outside = max(min(ends.depths, default=0) - 1, 0)
    values.partition(outside)
    values[outside:].partition(len(values) - 2 * outside - 1)
    values[outside : len(values) - outside].sort()
    return Shift(
        estimate=tidied(median_of_sorted(values)),
        lower=[tidied(values[depth - 1]) if depth > 0 else None for depth in ends.depths],
        upper=[tidied(values[-depth]) if depth > 0 else None for depth in ends.depths],
        coverage=list(ends.coverage),
        method=ends.method,
    )
