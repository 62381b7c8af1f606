"""Grids built from Python values, for the containers that do not read cells from text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import LONG_WHOLE, Codes, Floats, Grid, Indices, KeyKind, Origin
from tacostat.readers.containers.opening import Opening

_STEPS = r"milestone|checkpoint|(?:time)?step|epoch|episode|iter|iteration|gen|generation|evaluation|eval|n?fe"
_STEP = re.compile(rf"(?:.*[ _.-])?(?:{_STEPS})s?", re.I)
_LABEL = re.compile(
    r"(?:.*[ _.-])?(?:seed|run|fold|split|trial|rep|repeat|repetition|resample|id|idx|index|dim|dimension|instance"
    rf"|func|funcid|fid|function|problem|dataset|task|{_STEPS})s?",
    re.I,
)


def names_a_label(header: str) -> bool:
    """Whether numbers under this header count or name something, as seeds and steps do."""
    return _matches(_LABEL, header.strip()[-60:])


def may_be_curves(header: Sequence[str]) -> bool:
    """Whether the rows under this header may be the steps of runs. With no header they may."""
    return not any(header) or any(_matches(_STEP, name.strip()[-60:]) for name in header)


@lru_cache(maxsize=1024)
def _matches(pattern: re.Pattern[str], header: str) -> bool:
    """The answer is kept, since every log of a folder has the same header."""
    return pattern.fullmatch(header) is not None


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    header: str
    numbers: Floats
    codes: Codes
    kind: KeyKind | None = None

    def take(self, rows: Indices) -> Self:
        return type(self)(self.header, self.numbers[rows], self.codes[rows], self.kind)


class _Codes(dict[str, int]):
    """Gives each new text the next code."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.texts = [""]

    def __missing__(self, text: str) -> int:
        self[text] = len(self.texts)
        self.texts.append(text)
        return self[text]


class GridBuilder:
    """Makes the columns of one file's tables, and stores each distinct text once."""

    def __init__(self, opening: Opening, path: str) -> None:
        self._allowance, self.path = opening.allowance, path
        self._codes = _Codes()

    def reserve(self, cells: int) -> None:
        """Call before making this many cells."""
        self._allowance.count_cells(cells, self.path)

    def column(self, header: str, values: Sequence[Any] | Floats, kind: KeyKind | None = None) -> Column:
        """Make a column. None is an empty cell and NaN a text, since saying NaN differs from saying nothing."""
        self.reserve(len(values))
        codes = np.zeros(len(values), np.int32)
        types = {float} if isinstance(values, np.ndarray) else set(map(type, values))
        if types == {float}:
            numbers = np.asarray(values, dtype=np.float64)
            if (gaps := np.isnan(numbers)).any():
                codes[gaps] = self._codes["NaN"]
        elif types == {str}:
            numbers = np.full(len(values), np.nan)
            codes = np.fromiter(map(self._codes.__getitem__, values), np.int32, len(values))
        else:
            numbers = np.fromiter(map(_number, values), np.float64, len(values))
            for row in np.flatnonzero(np.isnan(numbers)).tolist():
                value = values[row]
                codes[row] = self._codes["" if value is None else "NaN" if type(value) is float else str(value)]
        return Column(header, numbers, codes, kind)

    def texts(self, column: Column, most: int) -> list[str]:
        """Some of a column's distinct texts."""
        return [self._codes.texts[code] for code in np.unique(column.codes)[:most].tolist() if code]

    def table(self, origin: Origin, columns: Sequence[Column], **facts: Any) -> Grid:
        """Put the columns under one header row. Those with a kind must come first. `facts` go to `Grid`."""
        header = [self._codes[column.header] for column in columns]
        numbers = np.full((len(columns[0].numbers) + 1, len(columns)), np.nan)
        codes = np.empty(numbers.shape, np.int32)
        codes[0] = header
        for index, column in enumerate(columns):
            numbers[1:, index], codes[1:, index] = column.numbers, column.codes
        keys = tuple(column.kind for column in columns if column.kind)
        return self._grid(origin, numbers, codes, headed=True, keys=keys, **facts)

    def cells(self, origin: Origin, rows: Sequence[Sequence[Any]], **facts: Any) -> Grid:
        """Lay rows out as a sheet would, with any titles and headers among them. Short ones are padded."""
        width = max(1, *map(len, rows))
        self._allowance.require_cells(width * len(rows), self.path)
        flat = self.column("", [cell for row in rows for cell in (*row, *[""] * (width - len(row)))])
        return self._grid(origin, flat.numbers.reshape(-1, width), flat.codes.reshape(-1, width), **facts)

    def matrix(self, origin: Origin, values: Floats) -> Grid:
        """A matrix with no header. A vector is one column."""
        flat, height = self.column("", values.astype(np.float64).ravel()), len(values)
        return self._grid(origin, flat.numbers.reshape(height, -1), flat.codes.reshape(height, -1))

    def _grid(self, origin: Origin, numbers: Floats, codes: Codes, **facts: Any) -> Grid:
        texts = self._codes.texts.copy()
        used = np.zeros(len(texts), dtype=bool)
        used[0] = used[codes] = True
        if not used.all():
            texts = [texts[code] for code in np.flatnonzero(used).tolist()]
            codes = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        facts.setdefault("rows", np.arange(1, len(numbers) + 1))
        return Grid(origin=origin, numbers=numbers, codes=codes, texts=texts, **facts)


def _number(value: object) -> float:
    """Give a cell's number, or NaN. A long whole number counts as a text, to keep its digits."""
    if isinstance(value, float) or (type(value) is int and abs(value) < LONG_WHOLE):
        return value
    return math.nan


def records_table(
    origin: Origin, labels: Sequence[dict[str, Any]], values: Sequence[dict[str, Any]], opening: Opening, program: str
) -> Grid:
    """Make a row for each run that a program recorded: its names and settings, then its results."""
    builder = GridBuilder(opening, origin.path)

    def columns(records: Sequence[dict[str, Any]], kind: KeyKind | None) -> list[Column]:
        names = dict.fromkeys(name for record in records for name in record)
        return [builder.column(name, [record.get(name) for record in records], kind) for name in names]

    return builder.table(origin, columns(labels, "field") + columns(values, None), format=program)


def titled_grids(tables: list[tuple[str, list[list[str]]]], file: File, opening: Opening) -> list[Grid]:
    """Make a document's tables into grids. A lone table has its title above it, and several are named by theirs."""
    grids, names = [], set()
    for number, (title, rows) in enumerate(tables, 1):
        name = title[:80].strip() if title and title[:80].strip() not in names else f"Table {number}"
        names.add(name)
        origin = file.table(name if len(tables) > 1 else None)
        rows = [[title], *rows] if title and (len(tables) == 1 or name != title) else rows
        grids.append(GridBuilder(opening, file.path).cells(origin, rows))
    return grids
