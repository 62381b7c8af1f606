"""The Wilcoxon signed-rank test, for whole batches of pairs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.errors import InputError
from tacostat.stats.batches import batches
from tacostat.stats.ranks import ranks_of_sorted
from tacostat.stats.sign_flips import Integers, lower_tails, untied_lower_tails
from tacostat.stats.tails import CLASSIC_LIMIT, Alternative, MethodUsed, RankMethod, exact_rows, normal_p_value, p_value
from tacostat.stats.ties import Floats, difference, headroom

EXACT_LIMIT = 300
TIED_LIMIT = 100
"""Where ranks tie, each pair has a distribution of its own, so `auto` is exact only up to this size."""


@dataclass(frozen=True, slots=True)
class SignedRank:
    """One entry per test. `n` counts the differences that are not zero."""

    n: Integers
    positives: Integers
    r_plus: Floats
    p_value: Floats
    exact: NDArray[np.bool_]

    @property
    def r_minus(self) -> Floats:
        return self.n * (self.n + 1) / 2 - self.r_plus

    @property
    def rank_biserial(self) -> Floats:
        """From −1, where every difference is negative, to 1; 0 where all are zero."""
        return (self.r_plus - self.r_minus) / np.maximum(self.n * (self.n + 1) / 2, 1)

    @property
    def method(self) -> MethodUsed:
        return "exact" if self.exact.all() else "asymptotic"


@dataclass(frozen=True, slots=True)
class _Ranked:
    """Rows of differences by rising size. Zeros come first, with rank 0 and in no tie."""

    ranks: Floats
    tie_sizes: Integers
    positive: NDArray[np.bool_]
    n: Integers
    r_plus: Floats
    tie_term: Floats
    """Σ(t³ − t) over the ties."""


def signed_rank(
    x: ArrayLike, y: ArrayLike | None = None, *, alternative: Alternative = "two-sided", method: RankMethod = "auto"
) -> SignedRank:
    """Run Wilcoxon signed-rank tests.

    The differences x − y lie along the last axis. Zeros are dropped before ranking. The exact distribution is that of
    the observed mid-ranks, so it holds with ties. Wilcoxon (1945).
    """
    differences = paired_differences(x, y)
    shape = differences.shape[:-1]
    rows = differences.reshape(math.prod(shape), -1)
    return _test((rows[batch] for batch in batches(*rows.shape)), shape, alternative, method)


def signed_rank_rows(differences: Iterable[Floats], *, method: RankMethod = "auto") -> SignedRank:
    """The two-sided test of each row, from batches of rows of differences. NaN is no difference."""
    return _test(differences, (-1,), "two-sided", method)


def signed_rank_without_each(differences: Floats, *, method: RankMethod = "auto") -> SignedRank:
    """`signed_rank_rows` with each difference left out in turn, as [row, difference left out].

    Nothing is ranked again: leaving a difference out lowers each larger one by a rank, and each equal one by half.
    """
    return _joined([_without_each(differences, method)], differences.shape, "two-sided")


def paired_differences(x: ArrayLike, y: ArrayLike | None) -> Floats:
    """x − y, divided by their `headroom`."""
    first = np.asarray(x, dtype=np.float64)
    second = np.zeros(first.shape[-1]) if y is None else np.asarray(y, dtype=np.float64)
    if first.shape[-1] != second.shape[-1]:
        raise InputError(f"Paired samples must be equally long, but x has {first.shape[-1]} and y {second.shape[-1]}.")
    scale = headroom(first, second)
    return difference(first / scale, second / scale)


def smallest_p_value(n: int) -> float:
    """The two-sided exact p-value of n differences that all have one sign."""
    return min(1.0, 0.5 ** (n - 1))


def _test(rows: Iterable[Floats], shape: tuple[int, ...], alternative: Alternative, method: RankMethod) -> SignedRank:
    parts = []
    for differences in rows:
        ranked = _ranked(np.sort(_keys(differences), axis=1))
        part = _approximate(
            ranked.n,
            ranked.positive.sum(axis=1),
            ranked.r_plus,
            ranked.tie_term,
            (differences == differences).sum(axis=1),
            alternative,
            method,
        )
        if np.count_nonzero(tied := part.exact & (ranked.tie_term > 0)):
            doubled = (2 * ranked.ranks[tied]).astype(np.intp)
            part.p_value[tied] = _tied_p_values(doubled, part.r_plus[tied], part.r_minus[tied], alternative)
        parts.append(part)
    return _joined(parts, shape, alternative)


def _keys(differences: Floats) -> NDArray[np.uint64]:
    """Integers in the order of the sizes, with the sign as their last bit: sorting is faster than argsort."""
    keys = (differences.view(np.uint64) << np.uint64(1)) | (differences > 0)
    keys[np.isnan(differences)] = 0
    return np.asarray(keys)


def _ranked(ordered_keys: NDArray[np.uint64]) -> _Ranked:
    nonzero = ordered_keys != 0
    n = nonzero.sum(axis=1)
    ranks, tie_sizes = ranks_of_sorted(ordered_keys >> np.uint64(1))
    if np.count_nonzero(nonzero) < nonzero.size:
        ranks = (ranks - (ordered_keys.shape[1] - n)[:, None]) * nonzero
        tie_sizes = np.where(nonzero, tie_sizes, 1)
    positive = (ordered_keys & np.uint64(1)).astype(bool)
    tie_term = (np.square(tie_sizes) - 1).sum(axis=1, dtype=np.float64)
    return _Ranked(ranks, tie_sizes, positive, n, (ranks * positive).sum(axis=1), tie_term)


def _approximate(
    n: Integers,
    positives: Integers,
    r_plus: Floats,
    tie_term: Floats,
    length: Integers,
    alternative: Alternative,
    method: RankMethod,
) -> SignedRank:
    """The tests with their normal p-values; NaN where an exact one is still due."""
    untied = tie_term == 0
    exact = exact_rows(
        method,
        auto=n <= np.where(untied, EXACT_LIMIT, TIED_LIMIT),
        classic=untied & (n == length) & (n <= CLASSIC_LIMIT),
        within_limit=n <= EXACT_LIMIT,
        limit=f"at most {EXACT_LIMIT} differences that are not zero",
    )
    p_values = np.full(exact.shape, np.nan)
    if not exact.all():
        total = n * (n + 1) / 2
        variance = total * (2 * n + 1) / 12 - tie_term / 48
        np.copyto(p_values, normal_p_value(r_plus, total / 2, variance, alternative, continuity=0.5), where=~exact)
    return SignedRank(n, positives, r_plus, p_values, exact)


def _joined(parts: list[SignedRank], shape: tuple[int, ...], alternative: Alternative) -> SignedRank:
    """One result, in which the exact tests without ties get their p-values from the distributions that they share."""
    columns = ([part.n, part.positives, part.r_plus, part.p_value, part.exact] for part in parts)
    tests = SignedRank(*(np.concatenate(column).reshape(shape) for column in zip(*columns, strict=True)))
    due = np.isnan(tests.p_value)
    bounds = _bounds(tests.r_plus[due], np.asarray(tests.r_minus)[due], alternative)
    tests.p_value[due] = _sided(untied_lower_tails(tests.n[due], bounds.astype(np.intp)), alternative)
    return tests


def _tied_p_values(doubled_ranks: Integers, r_plus: Floats, r_minus: Floats, alternative: Alternative) -> Floats:
    return _sided(lower_tails(doubled_ranks, (2 * _bounds(r_plus, r_minus, alternative)).astype(np.intp)), alternative)


def _bounds(r_plus: Floats, r_minus: Floats, alternative: Alternative) -> Floats:
    """Find the rank sums at which to take the lower tails.

    The distribution is symmetric, so every tail is a lower tail at one of the two rank sums.
    """
    if alternative == "two-sided":
        return np.minimum(r_plus, r_minus)
    return r_plus if alternative == "less" else r_minus


def _sided(tails: Floats, alternative: Alternative) -> Floats:
    return p_value(tails, tails, alternative)


def _without_each(differences: Floats, method: RankMethod) -> SignedRank:
    keys, length = _keys(differences), differences.shape[1]
    order = np.argsort(keys, axis=1)
    ordered = np.take_along_axis(keys, order, axis=1)
    ranked = _ranked(ordered)
    ranks, sizes, nonzero = ranked.ranks, ranked.tie_sizes, ordered != 0

    # The positive differences from the start of each tie on, and those past its end.
    positives_from = np.pad(np.cumsum(ranked.positive[:, ::-1], axis=1)[:, ::-1], ((0, 0), (0, 1)))
    starts = ((ranks + (length - ranked.n)[:, None] - (sizes + 1) / 2) * nonzero).astype(np.intp)
    lowered = sum(np.take_along_axis(positives_from, at, axis=1) for at in (starts, starts + sizes)) / 2
    r_plus = ranked.r_plus[:, None] - nonzero * (lowered + ranked.positive * (ranks - 0.5))
    tie_term = ranked.tie_term[:, None] - 3 * sizes * (sizes - 1)
    n = ranked.n[:, None] - nonzero
    positives: Integers = positives_from[:, :1] - ranked.positive
    present = np.count_nonzero(~np.isnan(differences), axis=1, keepdims=True)
    tests = _approximate(n, positives, r_plus, tie_term, np.maximum(present - 1, n), "two-sided", method)

    # Equal differences leave equal samples, so only the first of them is counted.
    first = np.ones(keys.shape, dtype=bool)
    first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    pairs, positions = np.nonzero(tests.exact & (tie_term > 0) & first)
    r_minus = tests.r_minus
    for batch in batches(len(pairs), length, 1 << 18) if pairs.size else ():
        at = pairs[batch], positions[batch]
        rest, left_out = ranks[at[0]], ranks[at][:, None]
        doubled = (2 * rest - (left_out > 0) * (1 + np.sign(rest - left_out))).astype(np.intp)
        kept = doubled[np.arange(length) != at[1][:, None]].reshape(-1, length - 1)
        tests.p_value[at] = _tied_p_values(kept, r_plus[at], r_minus[at], "two-sided")
    counted_at = np.maximum.accumulate(first * np.arange(length), axis=1)
    source = np.take_along_axis(counted_at, np.argsort(order, axis=1), axis=1)
    back = np.arange(len(keys))[:, None], source
    return SignedRank(n[back], positives[back], r_plus[back], tests.p_value[back], tests.exact[back])
