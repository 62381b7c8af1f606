"""Recognise numbers that were computed from the others: totals, other statistics, differences and ratios."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tacostat.readers.containers.grid import Floats

LAST_ROWS = 8
"""The most rows of statistics that are looked for under a table."""
_SAMPLED_COLUMNS = 8
_NO_ACCIDENT = 1e-6


@dataclass(frozen=True, slots=True)
class Total:
    """The row `row` holds the mean or the sum of the first `count` rows."""

    count: int
    row: int
    chance: float
    """Roughly how often a result would come that close by accident."""

    @property
    def is_likely(self) -> bool:
        """It follows the rows that it sums up, and is worth a question."""
        return self.row == self.count > 2 and self.chance < 2e-3

    @property
    def is_proven(self) -> bool:
        return self.chance < _NO_ACCIDENT


def find_total(values: Floats) -> Total | None:
    """Find among the last rows the mean or the sum of the first ones, to the digits that were printed."""
    first = max(2, len(values) - LAST_ROWS)
    values = values[:, :: -(-values.shape[1] // _SAMPLED_COLUMNS)]
    # A fifth of the columns may hold something else. Two columns rule out nearly every candidate.
    candidates = {found for column in (0, -1) for found in _matches(values[:, column].tolist(), first)}
    if not candidates:
        return None
    present, totals = np.isfinite(values), []
    sums = np.where(present, values, 0).cumsum(axis=0)
    means = sums / np.maximum(1, present.cumsum(axis=0))
    for row, is_sum, count in sorted(candidates):
        units = printed_units(values[row].tolist())
        agree = np.abs(values[row] - (sums if is_sum else means)[count - 1]) <= 0.75 * units
        if agree.sum() > 0.79 * present[row].sum():
            chances = np.fmin(1, 1.5 * units / _medians(np.abs(values[:count] - values[row])))
            # Columns that repeat each other are one piece of evidence.
            totals.append(Total(count, row, float(np.unique(chances[agree]).prod())))
    # A mean is also the mean of the rows above it together with another mean.
    return min(totals, key=lambda total: (max(total.chance, _NO_ACCIDENT), total.count), default=None)


def _matches(column: list[float], first: int) -> Iterator[tuple[int, bool, int]]:
    """Yield each row from `first` on that may be a total, whether a sum or a mean, and of how many rows."""
    above = list(filter(math.isfinite, column[:first]))
    total, size, totals = sum(above), len(above), []
    for row, cell in enumerate(column[first:], first):
        totals += [(total / max(size, 1), False, row), (total, True, row)]
        unit = _last_digit(cell)
        for own, is_sum, count in totals:
            if not abs(own - cell) > unit:
                yield row, is_sum, count
        if math.isfinite(cell):
            total, size = total + cell, size + 1


def _last_digit(number: float) -> float:
    """Return the place value of a number's last digit other than 0, of its first ten."""
    digits, _, exponent = f"{abs(number):.9e}".partition("e")
    return 10.0 ** (int(exponent) + 2 - len(digits.rstrip("0"))) if exponent else 1.0


def printed_units(numbers: list[float]) -> Floats:
    """Return the unit to which each was rounded, where all have the same decimals or the same count of digits."""
    lasts, sizes = np.array(list(map(_last_digit, numbers))), np.abs(numbers)
    firsts = 10 ** np.floor(np.log10(sizes))
    return np.asarray(np.fmax(min(1, lasts.min()), firsts * np.fmin.reduce(lasts / firsts)))


def count_before_extremes(values: Floats) -> int:
    """Return the number of first rows whose minimum and maximum are both among the last rows, or 0."""
    for count in range(max(3, len(values) - LAST_ROWS), len(values) - 1):
        runs, below = values[:count], values[count:]
        ends = runs.min(axis=0), runs.max(axis=0)
        if all((below == end).all(axis=1).any() for end in ends) and len(np.unique(runs, axis=0)) > 0.7 * count:
            return count
    return 0


def is_statistic_of(summary: Floats, others: Floats) -> bool:
    """Tell whether these are, but for rounding, one statistic of each column of the others."""
    if len(others) < 2 or not np.isfinite(summary).any():
        return False
    with warnings.catch_warnings(action="ignore"):
        functions = (np.nanmean, np.nanmedian, np.nanmin, np.nanmax, np.nansum, np.nanstd)
        exact = [function(others, axis=0) for function in functions] + [np.nanstd(others, axis=0, ddof=1)]
        agree = np.abs(summary - exact) <= np.fmax(0.006 * np.abs(summary), printed_units(summary.tolist()) / 2)
    return bool((agree[:, np.isfinite(summary)].mean(axis=1) >= 0.9).any())


def derived_columns(values: Floats) -> list[int]:
    """Return those of the last three columns that hold the difference, the ratio or the best of columns before them."""
    values = values[np.isfinite(values).all(axis=1)]
    first = max(2, values.shape[1] - 3)
    if len(values) < 4 or first >= values.shape[1]:
        return []

    def formulas(rows: Floats) -> Floats:
        """Return what each two columns give, as [per cent or not, formula, one column, another, row]."""
        a, b = rows.T[:-1, None], rows.T[:-1]
        change = (difference := a - b) / b
        results = np.array([difference, a / b, change, -change])
        return np.array([results, 100 * results])

    derived, of_first_row = [], formulas(values[:1])
    *others, last = values[0].tolist()
    if last in (min(others), max(others)):
        same = values[:, :-1] == values[:, -1:]
        is_best = any((pick(values[:, :-1], axis=1) == values[:, -1]).all() for pick in (np.min, np.max))
        derived += [len(others)] if is_best and not same.all(axis=0).any() else []
    for column, cell in enumerate(values[0, first:].tolist(), first):
        if np.count_nonzero(np.abs(of_first_row - cell) <= _last_digit(cell)):  # This rules out nearly every column.
            own = values[:, column]
            units = printed_units(own.tolist())
            fits = (np.abs(formulas(values[:, : column + 1]) - own) <= units).all(axis=-1).any()
            is_copy = (np.abs(values.T[:column] - own) <= 2 * units).all(axis=1).any()
            if fits and not is_copy and np.ptp(own) > 5 * units.min():
                derived.append(column)
    return derived


def unlike_the_rest(values: Floats, *, by_ratio: bool) -> list[int]:
    """Return the columns at either end whose numbers are of another kind than most columns'."""
    height, width = values.shape
    values = np.where(np.isfinite(values), values, np.nan)
    tops, bottoms = np.fmax.reduce(values), np.fmin.reduce(values)
    whole = (np.fmax.reduce(np.abs(values - np.rint(values))) == 0) & (tops > 0)
    odd = tops == bottoms
    odd &= height > 4 and 2 * np.count_nonzero(odd) < width
    positive = tops[bottoms >= 0].tolist()
    for bound in (1, 100):  # Shares, or per cent.
        if 2 * sum(bound / 10 < top <= bound for top in positive) >= width:
            odd |= 2 * (values > 1.5 * bound).sum(axis=0) > height
            break
    few_whole = height > 3 and 0 < 2 * np.count_nonzero(whole) <= width
    if few_whole or by_ratio:
        logs = np.log(np.abs(np.where(values == 0, np.nan, values)))
        logs -= _medians(logs.T)[:, None]
        scatter = _medians(np.abs(logs))  # How far each column usually is from the middle of its row.
        if few_whole:
            odd |= whole & ((scatter > math.log(1.5)) | (tops == 1))
        if by_ratio and 2 * np.count_nonzero(scatter < math.log(1.3)) > width:
            odd |= np.abs(_medians(logs)) > math.log(4)
    # Descriptors stand together before or after the results, and some of them may look like results.
    marked = odd.nonzero()[0].tolist()
    leading, trailing = [c for c in marked if 2 * c < width], [c for c in marked if 2 * c >= width]
    front = range(leading[-1] + 1) if leading and 2 * len(leading) > leading[-1] else ()
    back = range(trailing[0], width) if trailing and 2 * len(trailing) >= width - trailing[0] else ()
    return [*front, *back] if len(front) + len(back) < width - 1 else marked


def _medians(values: Floats) -> Floats:
    """Return a middle value of each column, gaps aside."""
    middles = (values == values).sum(axis=0) // 2 % len(values)
    return np.asarray(np.sort(values, axis=0)[middles, np.arange(values.shape[1])])
