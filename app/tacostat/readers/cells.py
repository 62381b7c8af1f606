"""A grid whose cells have been interpreted: what each holds, its value, its name, and where it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from tacostat.errors import InputError
from tacostat.readers.containers.grid import Codes, Floats, Grid, Indices, Mask, Origin
from tacostat.readers.messages import column_letters
from tacostat.readers.spelling import Kind, clean_name, read_texts
from tacostat.work_budget import checked, checkpoint

# NumPy compares with plain integers several times faster than with members of an enumeration.
EMPTY, MISSING, WORD, NUMBER, PERCENT, DECORATED, GROUPED, SERIES, AMBIGUOUS, UNIT = map(int, Kind)
_STEP = 2**16
_FEW_ROWS = 64

Counts = NDArray[np.signedinteger]


@dataclass(frozen=True, slots=True, eq=False)
class Labels:
    """A column as names in order of first mention, and each row's place among them. Empty cells are named ""."""

    names: list[str]
    codes: Codes

    @classmethod
    def of(cls, names: list[str], codes: Codes | None = None) -> Self:
        """From names that may repeat; by default one for each row."""
        checkpoint()
        if len(set(names)) == len(names):
            return cls(list(names), np.arange(len(names), dtype=np.int32) if codes is None else codes)
        places: dict[str, int] = {}
        recode = np.array([places.setdefault(name, len(places)) for name in names], dtype=np.int32)
        return cls(list(places), recode if codes is None else recode[codes])


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells:
    origin: Origin
    values: Floats
    kinds: NDArray[np.int8]
    codes: Indices
    texts: list[str]
    rows: Indices
    first_column: int
    spaced: bool
    hidden_rows: frozenset[int]

    @classmethod
    def of(cls, grid: Grid, decimal: Literal["auto", "point", "comma"]) -> Self:
        """Takes over the grid's array of numbers. Empty rows are dropped."""
        text_values, text_kinds = read_texts(grid.texts, decimal, grid.decimal_marks)
        value_of, kind_of = np.array(text_values), np.array(text_kinds, dtype=np.int8)
        values, has_numbers = grid.numbers, max(text_kinds) >= NUMBER
        kinds = np.empty(values.shape, np.int8)
        for rows in _in_steps(len(values), values.shape[1]):
            numbers, codes = values[rows], grid.codes[rows]
            kinds[rows] = kind_of.take(codes)
            if has_numbers:
                np.putmask(numbers, kinds[rows] >= NUMBER, value_of.take(codes))
            kinds[rows] += ((codes == 0) & (numbers == numbers)).view(np.int8) * np.int8(NUMBER)
        cells = cls(
            origin=grid.origin,
            values=values,
            kinds=kinds,
            codes=grid.codes,
            texts=grid.texts,
            rows=grid.rows,
            first_column=grid.first_column,
            spaced=grid.spaced,
            hidden_rows=frozenset(grid.hidden_rows),
        )
        return cells.where(count_in_rows(kinds != EMPTY) > 0)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: slice | Indices) -> Self:
        return replace(
            self, values=self.values[rows], kinds=self.kinds[rows], codes=self.codes[rows], rows=self.rows[rows]
        )

    def follows_gap(self, row: int) -> bool:
        """Tell whether an empty row stands above this one."""
        number = int(self.rows[row])
        return row > 0 and number > int(self.rows[row - 1]) + 1 and number - 1 not in self.hidden_rows

    def columns(self, start: int, stop: int) -> Self:
        """These columns, without the rows that are empty in them."""
        cut = {name: getattr(self, name)[:, start:stop] for name in ("values", "kinds", "codes")}
        block = replace(self, first_column=self.first_column + start, **cut)
        return block.where(count_in_rows(block.kinds != EMPTY) > 0)

    def where(self, keep: Mask) -> Self:
        if (count := int(np.count_nonzero(keep))) == len(keep):
            return self
        first = int(keep.argmax())
        stretch = slice(first, first + count)
        return self.take(stretch if keep[stretch].all() else np.flatnonzero(keep))

    def row_texts(self, row: int) -> list[str]:
        return list(map(self._text, self.codes[row].tolist(), self.values[row].tolist()))

    def text(self, row: int, column: int) -> str:
        return self._text(int(self.codes[row, column]), float(self.values[row, column]))

    def _text(self, code: int, value: float) -> str:
        return clean_name(self.texts[code]) if code else "" if value != value else f"{value:.15g}"

    def first_labels(self, column: int, rows: int) -> list[str]:
        """Give the distinct labels in a column's first rows."""
        return (self if len(self) <= rows else self.take(slice(rows))).labels(column).names

    def labels(self, column: int) -> Labels:
        checkpoint()
        keys = self.codes[:, column]
        if len(keys) <= _FEW_ROWS:
            return Labels.of(list(map(self._text, keys.tolist(), self.values[:, column].tolist())))
        indices: dict[str, int] = {}
        codes = np.empty(len(keys), np.int32)
        for rows in _in_steps(len(keys)):
            names, own = self.take(rows)._spellings(column)
            np.array([indices.setdefault(name, len(indices)) for name in names], np.int32).take(own, out=codes[rows])
        return Labels(list(indices), codes)

    def _spellings(self, column: int) -> tuple[list[str], Codes]:
        """Give a column's texts and numbers in order of first mention, and each row's index among them."""
        keys, numbers, first = self.codes[:, column].astype(np.intp), np.empty(0), len(self.texts)
        stored = (keys == 0) & (self.kinds[:, column] == NUMBER)
        if stored.any():
            own = slice(None) if stored.all() else stored
            numbers, indices = _distinct(self.values[own, column])
            keys[own] = first + indices
        mentioned, codes = in_order_of_mention(keys, first + len(numbers))
        return [self._text(k, np.nan) if k < first else self._text(0, numbers[k - first]) for k in mentioned], codes

    def letters(self, column: int) -> str:
        return column_letters(self.first_column + column)

    def refuse(self, row: int, column: int, reason: str) -> NoReturn:
        raise InputError(f"{self.origin}, cell {self.letters(column)}{self.rows[row]}: {reason}")


def _in_steps(height: int, width: int = 1) -> Iterator[slice]:
    """Give the rows a few at a time. Work on all the rows of a long table would need several copies of them."""
    step = max(1, _STEP // max(width, 1))
    return checked(slice(start, start + step) for start in range(0, height, step))


def _distinct(values: Floats) -> tuple[Floats, NDArray[np.integer]]:
    """Return candidates for the values, and each value's index among them. Small whole numbers need no sorting."""
    if len(values) > 1_000 and values.min() >= 0 and values.max() < len(values):
        whole = values.astype(np.int32)
        if (whole == values).all():
            return np.arange(whole.max() + 1.0), whole
    return np.unique(values, return_inverse=True)


def count_in_rows(mask: Mask) -> Counts:
    """Count the marked cells of each row."""
    checkpoint()
    if not _is_tall(mask):
        return np.asarray(mask.view(np.uint8).sum(axis=1, dtype=np.int32))
    counts = np.zeros(len(mask), dtype=np.int8)
    for column in mask.T:
        counts += column
    return counts


def in_columns(mask: Mask) -> list[bool]:
    """Whether each column has a marked cell."""
    return [bool(column.any()) for column in mask.T] if _is_tall(mask) else list(np.logical_or.reduce(mask).tolist())


def _is_tall(mask: Mask) -> bool:
    """NumPy reduces tall, narrow tables slowly unless it goes column by column, and those are the large ones."""
    return len(mask) >= 1_000 and mask.shape[1] <= 16


def in_order_of_mention(keys: NDArray[np.integer], size: int) -> tuple[list[int], Codes]:
    """The distinct keys, all below `size`, and each key's place among them."""
    checkpoint()
    if size > 10 * len(keys):
        distinct, keys = np.unique(keys, return_inverse=True)
        mentioned_places, codes = in_order_of_mention(keys, len(distinct))
        return distinct[mentioned_places].tolist(), codes
    first = np.full(size, len(keys), dtype=np.int32)
    np.minimum.at(first, keys, np.arange(len(keys), dtype=np.int32))
    mentioned = np.argsort(first)[: np.count_nonzero(first < len(keys))]
    first[mentioned] = np.arange(len(mentioned))
    return mentioned.tolist(), first[keys]


def crossed(first: Codes, second: Codes) -> tuple[list[tuple[int, int]], Codes]:
    """The distinct pairs of two columns of codes, in order of first mention, and each row's place among them."""
    width = int(second.max()) + 1
    pairs, codes = in_order_of_mention(first.astype(np.int64) * width + second, (int(first.max()) + 1) * width)
    return [divmod(pair, width) for pair in pairs], codes


def converted(values: Floats, sizes: Floats) -> Floats:
    """Multiply values by the sizes of their units. Rounding keeps 1100 ms and 1.1 s equal."""
    exact = values * sizes
    return np.reshape([float(f"{value:.12g}") for value in exact.ravel().tolist()], exact.shape)
