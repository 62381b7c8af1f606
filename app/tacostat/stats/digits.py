"""The digits to which each source printed its values, so that rounding alone never makes a difference."""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tacostat.stats.ties import DIGITS, Floats, decimal_parts

FEWEST_ROUNDED = 3
"""A source that never shows so many significant digits holds short, exact numbers, or else scores such as 0.85."""
SHORT_NUMBERS_DIGITS = 8
"""Those are trusted to so many digits only, since 1.0000000e+02 is read as 100 too."""

ENOUGH_DIGITS = 6
"""Values with so many significant digits are near enough to count as printed, apart from their ties."""

# What is left of 0 by sums of terms from about 1 to a few thousand.
_NOISE_FROM, _NOISE_TO = 1e-16, 1e-12
_SLACK = 1e-6
_MANY_SCORES = 5
_DOUBLE_BITS, _SINGLE_BITS, _SINGLE_DIGITS = 53, 24, 7
_COMPUTED_STEPS = 4
"""A result that was worked out in float32 is off by a few of its steps."""
_NARROW = 4
"""Runs that span no more errors of float32 than this would be ranked by how its grid meets the printed one."""
_FIRST_VALUES = 4
_VALUES_LOOKED_AT = 500
_STRIDE = 37
_TRAILING_ZEROS = np.array([4] + [len(str(n)) - len(str(n).rstrip("0")) for n in range(1, 10_000)], dtype=np.int8)


@dataclass(frozen=True, eq=False)
class Printing:
    """Each source rounds to significant digits or to decimals. The other count is infinite; unrounded, both are."""

    digits: Floats
    decimals: Floats
    single: Floats
    """By how many steps of float32 its values may be off; 0 where they were never float32."""

    @classmethod
    def of(cls, values: Floats) -> Self | None:
        """Infer each source's format from values[source, ...]. None where all sources print alike."""
        if len(values) < 2 or all(map(_is_unrounded, values.reshape(len(values), -1)[:, :_FIRST_VALUES].tolist())):
            return None
        samples = [_sample(source.ravel()) for source in values]
        digits, before_point = _digits_shown(pooled := np.concatenate(samples))
        ends = accumulate(map(len, samples), initial=0)
        parts = [(pooled[a:b], digits[a:b], before_point[a:b]) for a, b in pairwise(ends)]
        formats = [(*_format_of(*part[1:]), _single_steps(*part)) for part in parts]
        return None if len(set(formats)) == 1 else cls(*map(np.array, zip(*formats, strict=True)))

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.digits[index], self.decimals[index], self.single[index])

    def coarsest(self, axis: int) -> Self:
        """The format that keeps only the digits that all the sources along an axis have."""
        fields = self.digits, self.decimals, self.single
        digits, decimals, _ = least = [field.min(axis=axis, keepdims=True) for field in fields]
        unlike = np.any([field != low for field, low in zip(fields, least, strict=True)], axis=0)
        # Sources that print alike are compared as they stand.
        single = self.single.max(axis=axis, keepdims=True) * unlike.any(axis=axis, keepdims=True)
        return type(self)(digits, decimals, single)

    @property
    def widest_share(self) -> float:
        """Bound the share of a value by which significant digits and float32 can part two sources."""
        return float(10.0 ** (1 - self.digits.min()) + self.single.max() * 2.0 ** (2 - _SINGLE_BITS))

    def steps(self, values: Floats) -> Floats:
        """One unit of the last digit printed, for values of this size; 0 for an exact source."""
        with np.errstate(all="ignore"):
            exponents = np.floor(np.log10(np.abs(values))) + 1 - self.digits
            return np.asarray(10.0 ** np.fmax(np.where(np.isfinite(values), exponents, -np.inf), -self.decimals))

    def errors(self, values: Floats) -> Floats:
        """Half a step where values show fewer than `ENOUGH_DIGITS`, and otherwise 0."""
        steps = self.steps(values)
        return np.where(steps > np.abs(values) * 10.0 ** (1 - ENOUGH_DIGITS) * (1 + _SLACK), steps / 2, 0)

    def storage_errors(self, values: Floats) -> Floats | float:
        """How far float32 can have moved values of this size."""
        if not self.single.any():
            return 0
        with np.errstate(all="ignore"):
            # By the spacing of float32 itself 1e-60 would be 0, and the largest float has none unless it is halved.
            return np.asarray(self.single * np.spacing(np.abs(values) / 2) * 2.0 ** (1 + _DOUBLE_BITS - _SINGLE_BITS))

    def rounded(self, values: Floats, halves_towards: Floats) -> Floats:
        """Print the values in this format. A half may itself be rounded, so the caller says which way it goes."""
        with np.errstate(all="ignore"):
            steps = self.steps(values)
            printed = np.rint(values / steps + _SLACK * np.sign(halves_towards - values)) * steps
            if self.single.any():
                beyond_single = (self.single > 0) & (steps <= np.abs(values) * 10.0**-_SINGLE_DIGITS)
                printed = np.where(beyond_single, values.astype(np.float32), printed)
        return np.where(np.isfinite(printed), printed, values)

    def tied(self, runs: Floats, halves_towards: Floats) -> Floats:
        """Cut runs [group, member, problem, run] to the digits that all the members of their group print."""
        common = self.coarsest(axis=1)
        if common.single.any():
            # Any cut parts some values from their float32, and with them all the runs that end at one optimum.
            rising, order = _pooled(runs)
            centred = _clusters_centred(rising, common[:, 0])
            runs = np.where(common.single, _of_members(centred, order, runs.shape), runs)
        return common.rounded(runs, halves_towards)


def within_rounding(x: Floats, y: Floats, of_x: Printing, of_y: Printing) -> NDArray[np.bool_]:
    """Whether the value that was printed shorter could be the other one, rounded."""
    smaller = np.minimum(np.abs(x), np.abs(y))
    steps = of_x.steps(smaller), of_y.steps(smaller)
    stored = np.maximum(of_x.storage_errors(smaller), of_y.storage_errors(smaller))
    unlike = (steps[0] != steps[1]) | (of_x.single != of_y.single)
    with np.errstate(all="ignore"):
        return np.asarray(unlike & (np.abs(x - y) <= np.maximum(*steps) * (0.5 + _SLACK) + stored))


def is_noise(runs: Floats) -> NDArray[np.bool_]:
    """Find the values that are what floating point leaves of 0, such as 4.44e-16 on Ackley's function.

    A difference of nearly equal terms is a multiple of 2⁻⁵³ or of a higher power of two. All the tiny runs along the
    last axis must be one, as far as their digits show. The fewer they are, the less likely a chance fit must be.
    """
    tiny = (runs < _NOISE_TO) & (runs > -_NOISE_TO)
    tiny[tiny] = np.abs(runs[tiny]) > _NOISE_FROM
    if np.count_nonzero(tiny):
        digits, before_point = _digits_shown(sizes := np.abs(runs[tiny]))
        # 4e-15 may have been printed with two digits or with three.
        steps = 10.0 ** (before_point - np.maximum(digits, [[2], [3]]))
        odds = np.broadcast_to(np.where(tiny.sum(axis=-1, keepdims=True) > 2, 4, 16), tiny.shape)[tiny]
        units = 2.0 ** np.maximum(np.ceil(np.log2(odds * steps)), -53)
        misfit = tiny.copy()
        misfit[tiny] = (np.abs(sizes - units * np.rint(sizes / units)) > steps * (0.5 + _SLACK)).all(axis=0)
        tiny &= ~misfit.any(axis=-1, keepdims=True)
    return np.asarray(tiny)


def within_tolerance(x: Floats, y: Floats, tolerance: float) -> NDArray[np.bool_]:
    """Whether two values are at most the tolerance apart, whatever the noise of the subtraction."""
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(x - y) <= tolerance * (1 + _SLACK))


def grouped(runs: Floats, tolerance: float) -> Floats:
    """Group near runs [group, member, problem, run] of all members on each problem.

    From the lowest up, the runs within the tolerance of one take that one's value.
    """
    rising, order = _pooled(runs)
    for index in range(1, rising.shape[-1]):
        before, here = rising[..., index - 1], rising[..., index]
        np.copyto(here, before, where=within_tolerance(here, before, tolerance))
    return _of_members(rising, order, runs.shape)


def _pooled(runs: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Sort runs [group, member, problem, run] into [group, problem, run of any member], and give their order."""
    values = runs.swapaxes(1, 2).reshape(len(runs), runs.shape[2], -1)
    order = np.argsort(values, axis=-1)
    return np.take_along_axis(values, order, axis=-1), order


def _of_members(rising: Floats, order: NDArray[np.intp], shape: tuple[int, ...]) -> Floats:
    """Undo `_pooled` for runs of this shape."""
    groups, members, problems, runs = shape
    values = np.empty_like(rising)
    np.put_along_axis(values, order, rising, axis=-1)
    return values.reshape(groups, problems, members, runs).swapaxes(1, 2)


def _clusters_centred(rising: Floats, printing: Printing) -> Floats:
    """Along the sorted last axis, move each narrow cluster of values that could be one value rounded to its centre.

    Wider clusters stay. Dividing them would favour one of two sources whose values lie on different grids.
    """
    half_steps, errors = printing.steps(rising) / 2, printing.storage_errors(rising)
    with np.errstate(all="ignore"):
        begins = ~(np.diff(rising, axis=-1, prepend=np.nan) <= half_steps + errors)
        cluster = np.cumsum(begins).reshape(rising.shape) - 1
        low, high = rising[begins][cluster], rising[np.roll(begins, -1, axis=-1)][cluster]
        # Steps change at powers of 2 and 10. With a limit for each value, a part would move past the rest.
        limits = np.maximum.reduceat((half_steps + _NARROW * errors).ravel(), np.flatnonzero(begins))[cluster]
        return np.where(high - low <= limits, low + (high - low) / 2, rising)


def _is_unrounded(values: list[float]) -> bool:
    """Tell whether one of these shows all the digits that count, and more bits than single precision has."""
    return any(
        f"{abs(value):.{DIGITS - 1}e}"[DIGITS : DIGITS + 1] > "0" and math.frexp(value)[0] * 2**_SINGLE_BITS % 1
        for value in values
    )


def _single_steps(values: Floats, digits: NDArray[np.intp], before_point: NDArray[np.intp]) -> float:
    """Give the steps of float32 to allow a source, if each of its values is one as far as its digits show."""
    # Whole numbers, and their medians and quartiles, fit by their nature.
    if (most := digits.max(initial=0)) < _SINGLE_DIGITS or not (values % 0.25).any():
        return 0.0
    # Nearly any number of seven digits fits, so these are allowed only what the shortest spelling of a float32 needs.
    if most == _SINGLE_DIGITS:
        return 1.0
    with np.errstate(all="ignore"):
        fits = np.abs(values - values.astype(np.float32)) <= 10.0 ** (before_point - digits) * (0.5 + _SLACK)
    return float(_COMPUTED_STEPS * fits.all())


def _sample(values: Floats) -> Floats:
    """Pick finite values other than 0, spread evenly over one source's. Of many, a part is searched first."""
    for searched in (values[::_STRIDE], values)[len(values) < _STRIDE * _VALUES_LOOKED_AT :]:
        if len(usable := searched[np.isfinite(searched) & (searched != 0)]) >= _VALUES_LOOKED_AT:
            break
    return np.asarray(usable[:: 1 + len(usable) // _VALUES_LOOKED_AT])


def _format_of(digits: NDArray[np.intp], before_point: NDArray[np.intp]) -> tuple[float, float]:
    """Infer one source's significant digits and decimals from the digits that its values show."""
    most, decimals = digits.max(initial=0), digits - before_point
    finest = decimals.max(initial=0)
    if most >= DIGITS:
        return np.inf, np.inf
    # Whole numbers are counts or costs, unless only rounding to significant digits explains them, as in 2.48e+04.
    are_scores = before_point.max(initial=0) <= 1 and np.count_nonzero(digits > 1) >= _MANY_SCORES
    if (most < FEWEST_ROUNDED and not are_scores) or (
        finest == 0 and not before_point.min() >= most < before_point.max()
    ):
        return float(max(SHORT_NUMBERS_DIGITS, before_point.max(initial=0) + 1)), np.inf
    if finest == 0:
        return float(most), np.inf
    # Values from 0.1 to 1 fit both formats. They are likely shares, of which 1.00 has as many decimals as 0.99.
    fixed = np.count_nonzero(decimals == finest) + (finest == most) > np.count_nonzero(digits == most)
    return (np.inf, float(finest)) if fixed else (float(most), np.inf)


def _digits_shown(values: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Count each value's significant digits without trailing zeros, and how many digits stand before its point."""
    whole, shifts = decimal_parts(values)
    high, low = np.divmod(whole, 10**4)
    high, middle = np.divmod(high, 10**4)
    zeros = _TRAILING_ZEROS[low] + (low == 0) * (_TRAILING_ZEROS[middle] + (middle == 0) * _TRAILING_ZEROS[high])
    return DIGITS - zeros.astype(np.intp), DIGITS - shifts
