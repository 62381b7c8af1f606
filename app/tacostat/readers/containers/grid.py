"""A rectangle of cells, as every container gives it."""

from dataclasses import dataclass, replace
from typing import Literal, Self
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]
KeyKind = Literal["key", "index", "field"]

LONG_WHOLE = 10**15
"""A whole number from here on is kept as a text. It may be a label, and as a number would show only 15 digits."""

_SHARED_FROM = 2**16
_in_use: WeakValueDictionary[int, Codes] = WeakValueDictionary()


def row_numbers(start: int, stop: int) -> Codes:
    """Count from `start` up to `stop`. The stages of reading a long table share one read-only array."""
    if stop < _SHARED_FROM:
        return np.arange(start, stop, dtype=np.int32)
    size = (stop // _SHARED_FROM + 1) * _SHARED_FROM
    if (numbers := _in_use.get(size)) is None:
        numbers = _in_use[size] = np.arange(size, dtype=np.int32)
        numbers.flags.writeable = False
    return numbers[start:stop]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a grid comes from. An archive's name is the first folder of its members' paths."""

    path: str
    sheet: str | None = None
    """The name of one table among several in a file: a sheet, a variable, a JSON key or a caption."""
    batch: int = 0
    """That of its upload."""

    def __str__(self) -> str:
        return self.path if self.sheet is None else f"{self.path}, sheet {self.sheet}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid:
    """A table's cells: numbers, texts or empty. Each distinct text is stored once, so that it is interpreted once.

    Files that have one header over nothing but numbers share their `texts` and `codes`: never write to those.
    """

    origin: Origin
    numbers: Floats
    """NaN where the cell is not a number."""
    codes: Indices
    """Indices into `texts`, whose first is "": 0 where the cell is not a text. They may be as narrow as 16 bits."""
    texts: list[str]
    rows: Indices
    """The number that a spreadsheet shows beside each row."""
    first_column: int = 0
    decimal_marks: frozenset[str] = frozenset()
    """The decimal marks seen in text that the container has already turned into numbers."""
    spaced: bool = False
    """Cells were split at blanks, so an empty one would have shifted its neighbours."""
    headed: bool = False
    """The container knows that the first row is the whole header, and that all other rows are one table's body."""
    keys: tuple[KeyKind, ...] = ()
    """What the leading columns hold in a table made from nested data. They are labels, and never results.

    A key is a mapping's, and an index is a position in a list, counted from 1. Their headers, such as `key 1` and
    `index 2`, are not the user's words. A field is a setting, or a value of an outer record, under its own name.
    """
    format: str = ""
    """The program that wrote it, where a format has recognised and tidied the table."""
    hidden_rows: frozenset[int] = frozenset()
    """The rows that were left out for being hidden. They leave gaps in `rows` that are no empty rows."""
    in_memory: bool = False
    """It was given as a Python object, not as a file."""

    def take(self, rows: slice | Mask) -> Self:
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows], rows=self.rows[rows])

    def texts_at(self, row: int | slice, column: int | slice = slice(None)) -> list[str]:
        """List the texts of one row or one column, with "" for a number."""
        return [self.texts[code] for code in self.codes[row, column].tolist()]
