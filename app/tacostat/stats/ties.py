"""When two numbers are equal: at 12 significant digits, so that floating-point noise never breaks a tie."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.stats.batches import CACHED_VALUES, batches

Floats = NDArray[np.float64]

DIGITS = 12
_EXACT_DIGITS = 15
_ROOMY = 1e304

# To move the decimal point right by s places: × _UP[s] × _FURTHER[s] ÷ _DOWN[s]. No factor is a negative
# power, which binary cannot hold exactly, and none overflows. Negative s index from the end.
_SHIFTS = [*range(350), *range(-308, 0)]
_UP = np.array([float(f"1e{min(max(s, 0), 308)}") for s in _SHIFTS])
_FURTHER = np.array([float(f"1e{max(s - 308, 0)}") for s in _SHIFTS])
_DOWN = np.array([float(f"1e{max(-s, 0)}") for s in _SHIFTS])
_EXACT_POWERS = 22
"""Binary holds the powers of ten up to this one exactly."""

# By binary exponent, which is far cheaper than a logarithm: the decimal exponent of the least such value, and the
# next power of ten. Negative ones index from the end.
_EXPONENTS = np.floor((np.r_[0:1025, -1073:0] - 1) * np.log10(2)).astype(np.intp)
_NEXT_POWERS = np.array([float(f"1e{e}") for e in (*range(309), *range(-324, 0))])[_EXPONENTS + 1]


def rounded(values: ArrayLike) -> Floats:
    """Values at 12 significant digits. There is no absolute floor: 1e-30 differs from 0."""
    array = np.asarray(values, dtype=np.float64)
    if array.ndim and array.size <= CACHED_VALUES:
        return _round_at(array, np.abs(array), DIGITS)
    flat, result = array.ravel(), np.empty(array.size)
    for batch in batches(array.size, 1):
        result[batch] = _round_at(flat[batch], np.abs(flat[batch]), DIGITS)
    return result.reshape(array.shape)


def difference(a: ArrayLike, b: ArrayLike) -> Floats:
    """a - b as decimal arithmetic gives it, so 0.3 - 0.2 ties with 1000.3 - 1000.2.

    It is 0 where a and b tie, equal infinities included.
    """
    left, right = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    return _difference(left, right, rounded(left) == rounded(right))


def relative_difference(a: ArrayLike, b: ArrayLike) -> Floats:
    """2(a - b)/(|a| + |b|), which no unit changes: 0 for values that tie, and ±2 for infinity against a number."""
    left, right = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    return _relative_difference(left, right, rounded(left) == rounded(right))


class Rows(NamedTuple):
    """A matrix that is rounded once, for the differences of many pairs of its rows."""

    values: Floats
    keys: Floats

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        values = np.ascontiguousarray(matrix)
        return cls(values, rounded(values))

    def differences(self, pairs: NDArray[np.intp], *, relative: bool = False) -> Iterator[Floats]:
        """Yield the `relative_difference` of each pair [a, b], or its `difference` over the `headroom`, in batches."""
        values = self.values if relative else self.values / headroom(self.values)
        subtract = _relative_difference if relative else _difference
        for batch in batches(len(pairs), values.shape[1]):
            sides, keys = values.take(pairs[batch].T, axis=0), self.keys.take(pairs[batch].T, axis=0)
            yield subtract(sides[0], sides[1], keys[0] == keys[1])


def decimal_parts(values: Floats) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """Each finite size other than 0 as a whole number of 12 digits, and how many of those are decimals."""
    sizes = np.abs(values)
    shifts = _shifts(sizes, DIGITS)
    whole = np.rint(_shifted(sizes, shifts)).astype(np.int64)
    carried = whole >= 10**DIGITS
    return np.where(carried, whole // 10, whole), shifts - carried


def deviations_from_mean(rows: Floats) -> Floats:
    """Each finite value's `difference` from the mean of its row, the mean being exact in decimal."""
    count = rows.shape[-1]
    with np.errstate(all="ignore"):
        shifts = _shifts(np.abs(rows).max(axis=-1, keepdims=True), _EXACT_DIGITS)
        whole = np.rint(_shifted(rows, shifts)).astype(np.int64)
        # The mean is kept as a whole part and a fraction, so that no digit is lost and no sum overflows.
        shares, remainders = (part.sum(axis=-1, keepdims=True) for part in np.divmod(whole, count))
        mean, fraction = shares + remainders // count, remainders % count / count
        tied = rounded(rows) == rounded(_shifted_back(mean + fraction, shifts))
        return np.where(tied, 0.0, rounded(_shifted_back(whole - mean - fraction, shifts)))


def headroom(*samples: Floats) -> float:
    """The power of ten to divide by so that differences cannot overflow; 1 unless values are near 1e308."""
    are_huge = (np.count_nonzero(np.isfinite(sample[np.abs(sample) >= _ROOMY])) for sample in samples)
    return 1e4 if any(are_huge) else 1.0


def _difference(left: Floats, right: Floats, tied: NDArray[np.bool_]) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        exact = _round_at(left - right, np.maximum(np.abs(left), np.abs(right)), _EXACT_DIGITS)
    return np.where(tied, 0.0, rounded(exact))


def _relative_difference(left: Floats, right: Floats, tied: NDArray[np.bool_]) -> Floats:
    with np.errstate(all="ignore"):
        # In units of the larger value, since the sum of the sizes may overflow.
        larger = np.maximum(np.abs(left), np.abs(right))
        x, y = left / larger, right / larger
        relative = (x - y) / (np.abs(x) + np.abs(y))
        if np.count_nonzero(infinite := np.isinf(larger)):
            relative = np.where(infinite, np.sign(left - right), relative)
    # The noise of a ratio is absolute, so it is rounded to decimals.
    return np.where(tied, 0.0, np.rint(relative * (2 * 10.0**DIGITS)) / 10.0**DIGITS)


def _round_at(values: Floats, magnitudes: Floats, digits: int) -> Floats:
    """Round each value at the given significant digit of its magnitude."""
    shifts = _shifts(magnitudes, digits)
    if _at_most(shifts, _EXACT_POWERS):
        factors = _UP[shifts]
        return np.asarray(np.rint(values * factors) / factors)
    with np.errstate(all="ignore"):
        whole = np.rint(_shifted(values, shifts))
        # 9.999…e29 rounds up to 1e30, and must then be the very same float as a typed 1e30.
        carried = np.abs(whole) == 10.0**digits
        if carried.any():
            whole, shifts = np.where(carried, whole / 10, whole), shifts - carried
        return _shifted_back(whole, shifts)


def _shifts(magnitudes: Floats, digits: int) -> NDArray[np.intp]:
    """How far the decimal point must move right to leave so many digits before it."""
    binary = np.frexp(magnitudes)[1].astype(np.intp)
    return np.asarray(digits - 1 - _EXPONENTS[binary] - (magnitudes >= _NEXT_POWERS[binary]))


def _shifted(values: Floats, shifts: NDArray[np.intp]) -> Floats:
    if _at_most(shifts, 308):
        return np.asarray(values * _UP[shifts])
    return np.asarray(values * _UP[shifts] * _FURTHER[shifts] / _DOWN[shifts])


def _shifted_back(values: Floats, shifts: NDArray[np.intp]) -> Floats:
    if _at_most(shifts, 308):
        return np.asarray(values / _UP[shifts])
    return np.asarray(values * _DOWN[shifts] / _UP[shifts] / _FURTHER[shifts])


def _at_most(shifts: NDArray[np.intp], limit: int) -> bool:
    """Tell whether every shift is from 0 to the limit, as for most data. Read as unsigned, a negative one is huge."""
    return not np.count_nonzero(shifts.view(np.uintp) > limit)
