"""Put tables of one shape on top of each other, so that their layout is worked out once."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np

from tacostat.readers.cells import EMPTY, NUMBER, WORD, Cells
from tacostat.readers.containers.grid import Codes, Grid, Mask, Origin
from tacostat.readers.limits import require_within
from tacostat.readers.messages import quoted, some
from tacostat.readers.options import ReadOptions
from tacostat.readers.tables import Table, find_tables
from tacostat.readers.thinning import Log, thinned
from tacostat.readers.vocabulary import is_measure, role_of
from tacostat.results.names import are_test_functions, problem_name
from tacostat.settings import Settings
from tacostat.work_budget import checked, track

ColumnKey = tuple[tuple[str, ...], int]
"""A column's headers, and how many columns before it have the same."""

_Member = tuple[Table, Grid, dict[ColumnKey, int]]
"""A table, its grid, and where it has each column."""

_CELLS_PER_VALUE = 16


@dataclass(frozen=True, eq=False, kw_only=True)
class Stack:
    """Tables with the same label columns. Their rows follow each other, under the union of their columns."""

    name: str
    tables: list[Table]
    body: Cells
    names: list[str]
    levels: list[list[str]]
    table_codes: Codes
    """The table that each row comes from."""
    own_columns: Codes
    """[table, column]: where the table has this column, or -1."""
    grid: Grid
    """The first table's grid, for what its container knows."""
    logs: Sequence[Log]
    """Where the tables hold long logs, those logs. The body then has only their kept rows."""
    whole: "Callable[[], Stack]"
    """Stacks all the rows of thinned tables."""

    def cell(self, row: int, column: int) -> tuple[Origin, str]:
        """Return a cell's file and sheet, and its address there."""
        table = self.table_codes[row]
        body = self.tables[table].body
        return body.origin, f"{body.letters(int(self.own_columns[table, column]))}{self.body.rows[row]}"

    def letters(self, column: int) -> str:
        table = int(np.argmax(self.own_columns[:, column] >= 0))
        return self.tables[table].body.letters(int(self.own_columns[table, column]))

    def header(self, column: int) -> str:
        """Return all that stands above a column, as one text."""
        return " ".join(dict.fromkeys(filter(None, (level[column] for level in self.levels)))) or self.names[column]

    def present(self, rows: slice | np.ndarray, columns: Sequence[int]) -> Mask | None:
        """Return which of these cells their table has, or None where it has all."""
        own = self.own_columns[:, columns] >= 0
        return None if own.all() else own[self.table_codes[rows]]


def stacks_of(
    grids: Sequence[Grid], options: ReadOptions, settings: Settings, notes: list[str]
) -> tuple[list[Stack], list[Grid]]:
    """Return the stacks in order of first mention, and the grids that hold no table."""
    shapes: dict[object, list[list[_Member]]] = {}
    groups, tableless = [], []
    for alike in track([list(group) for _, group in groupby(grids, _header_key)], "Reading"):
        columns: dict[ColumnKey, int] = {}
        shape: object = None
        levels, found = None, set()
        for table, grid in _tables_of(alike, options, notes):
            found.add(id(grid))
            if table.levels is not levels:
                levels, (shape, columns) = table.levels, _shape(table, grid)
            candidates = shapes.setdefault(shape, [])
            group = next((group for group in candidates[-20:] if _are_alike(group[0][2], columns)), None)
            if group is None:
                candidates.append(group := [])
                groups.append(group)
            group.append((table, grid, columns))
        tableless += [grid for grid in alike if id(grid) not in found]
    seen = Counter[str]()
    stacks = []
    for group in groups:
        table = group[0][0]
        name = str(table.body.origin)
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name}, cell {table.body.letters(0)}{table.body.rows[0]}"
        stacks.append(_stacked(name, group, settings, thin=True))
    return stacks, tableless


def _header_key(grid: Grid) -> object:
    """Grids with one header over nothing but numbers have the same few texts."""
    return (*grid.texts, grid.codes[:1].tobytes()) if len(grid.texts) < 200 else id(grid.texts)


def _tables_of(alike: list[Grid], options: ReadOptions, notes: list[str]) -> Iterator[tuple[Table, Grid]]:
    """Grids that share their texts have one header over nothing but numbers, so the first stands for all."""
    model: Table | None = None
    for grid in checked(alike):
        if model is not None and len(grid.rows) > (top := len(model.header_rows)):
            values = grid.numbers[top:]
            kinds = (values == values).view(np.int8) * np.int8(NUMBER)
            if kinds.all() and values.shape[1] == len(model.names) and _has_header_of(grid, model):
                cells = {"values": values, "kinds": kinds, "codes": grid.codes[top:], "rows": grid.rows[top:]}
                yield replace(model, body=replace(model.body, origin=grid.origin, **cells)), grid
                continue
        skipped: list[str] = []
        tables = find_tables(Cells.of(grid, options.decimal), skipped, headed=grid.headed)
        if tables and skipped:
            notes.append(f"{grid.origin}: rows with no results were skipped: {some(map(quoted, skipped), 4)}.")
        if len(tables) == 1 and len(tables[0].body) + len(tables[0].header_rows) == len(grid.rows):
            model = None if tables[0].body.codes.any() else tables[0]
        yield from ((table, grid) for table in tables)


def _has_header_of(grid: Grid, table: Table) -> bool:
    """Only a single header row with no numbers in it is known to be the same."""
    top = len(table.header_rows)
    return top < 2 and bool(np.isnan(grid.numbers[:top]).all()) and grid.first_column == table.body.first_column


def _shape(table: Table, grid: Grid) -> tuple[object, dict[ColumnKey, int]]:
    """Return what tables must share to be stacked, and the columns that have a header or a cell."""
    kinds = table.body.kinds[:200]
    words, numbers = (kinds == WORD).sum(axis=0).tolist(), (kinds >= NUMBER).sum(axis=0).tolist()
    seen = Counter[tuple[str, ...]]()
    columns, labels = {}, []
    for column, name in enumerate(table.names):
        if name or words[column] or numbers[column] or (table.body.kinds[:, column] != EMPTY).any():
            path = tuple(map(problem_name, (*(level[column] for level in table.levels[:-1]), name)))
            role = role_of(name) if name else None
            key = ((*path[:-1], name.casefold()) if role or is_measure(name) else path, seen[path])
            seen[path] += 1
            columns[key if key not in columns else (path, seen[path] + len(table.names))] = column
            worded = words[column] > numbers[column] and not is_measure(name)
            if role or (worded and (name or not any(numbers[:column]))):
                labels.append(key)
    return (len(table.levels), grid.keys, grid.format, frozenset(labels)), columns


def _are_alike(first: dict[ColumnKey, int], second: dict[ColumnKey, int]) -> bool:
    """Tables may differ in their runs, functions or measures. Other columns may be algorithms, and keep them apart."""
    if first is second or first.keys() == second.keys():
        return True
    differing = [path[-1] for path, _ in first.keys() ^ second.keys()]
    if 2 * len(first.keys() & second.keys()) < min(len(first), len(second)):
        return False
    named = [name for name in differing if name and not name.rpartition(" ")[2].isdecimal()]
    return all(map(is_measure, named)) or are_test_functions(named) or 5 * len(named) <= len(first)


def _stacked(name: str, group: list[_Member], settings: Settings, *, thin: bool) -> Stack:
    tables = [table for table, _, _ in group]
    tables, logs = thinned(tables) if thin else (tables, [])
    owners: dict[ColumnKey, tuple[Table, int]] = {}
    for table, _, columns in {id(member[2]): member for member in group}.values():
        owners |= {key: (table, column) for key, column in columns.items() if key not in owners}
    require_within(len(owners), 2 * settings.max_problems, "columns", name)
    heights = [len(table.body) for table in tables]
    require_within(sum(heights) * len(owners), _CELLS_PER_VALUE * settings.max_values, "cells", name)
    own_columns = np.array([[columns.get(key, -1) for key in owners] for _, _, columns in group], dtype=np.int32)
    # Zeros that are never written to take no memory.
    table_codes = np.arange(len(tables), dtype=np.int32).repeat(heights) if heights[1:] else np.zeros(heights, np.int32)
    return Stack(
        name=name,
        # Their cells are in the stack now. The first rows stay, for the preview.
        tables=[
            replace(t, body=t.body.take(np.arange(min(len(t.body), 0 if n else 10))))
            for n, t in checked(enumerate(tables))
        ],
        body=_joined([table.body for table in tables], own_columns),
        names=[table.names[column] for table, column in owners.values()],
        levels=[[t.levels[depth][column] for t, column in owners.values()] for depth in range(len(tables[0].levels))],
        table_codes=table_codes,
        own_columns=own_columns,
        grid=group[0][1],
        logs=logs,
        whole=partial(_stacked, name, group if logs else [], settings, thin=False),
    )


def _joined(bodies: list[Cells], own_columns: Codes) -> Cells:
    width = own_columns.shape[1]
    in_order = (own_columns == np.arange(width)).all(axis=1).tolist()
    if len(bodies) == 1 and in_order[0] and bodies[0].kinds.shape[1] == width:
        return bodies[0]
    shape = sum(map(len, bodies)), width
    values, kinds, codes = np.empty(shape), np.zeros(shape, np.int8), np.zeros(shape, np.int32)
    texts: dict[str, int] = {"": 0}
    start, last_texts, recode = 0, None, np.zeros(1, np.int32)
    for body, own, whole in checked(zip(bodies, own_columns, in_order, strict=True)):
        rows = slice(start, start := start + len(body))
        if body.texts is not last_texts:
            last_texts, recode = body.texts, np.array([texts.setdefault(t, len(texts)) for t in body.texts], np.int32)
        here, there = (slice(None), slice(width)) if whole else (np.flatnonzero(own >= 0), own[own >= 0])
        if not whole:
            values[rows] = np.nan
        values[rows, here], kinds[rows, here] = body.values[:, there], body.kinds[:, there]
        if body.codes.any():
            codes[rows, here] = recode[body.codes[:, there]]
    numbers = np.concatenate([body.rows for body in bodies])
    return replace(bodies[0], values=values, kinds=kinds, codes=codes, texts=list(texts), rows=numbers)
