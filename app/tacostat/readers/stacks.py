"""Put tables of one shape on top of each other, so that their layout is worked out once."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np

from tacostat.readers.cells import EMPTY, MISSING, NUMBER, WORD, Cells, count_in_rows
from tacostat.readers.containers.grid import Codes, Grid, Mask, Origin
from tacostat.readers.limits import require_within
from tacostat.readers.messages import quoted, some
from tacostat.readers.options import ReadOptions
from tacostat.readers.tables import Table, find_tables
from tacostat.readers.thinning import Log, thinned
from tacostat.readers.vocabulary import is_measure, may_be_steps, role_of
from tacostat.results.names import are_test_functions, problem_name
from tacostat.settings import Settings
from tacostat.work_budget import checked, track

ColumnKey = tuple[tuple[str, ...], int]
"""A column's headers, and how many columns before it have the same."""

_Member = tuple[Table, Grid, dict[ColumnKey, int]]
"""A table, its grid, and where it has each column."""

_STACKED_CELLS_PER_VALUE = 16
"""More than files may hold, since tables with different columns are padded."""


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
        table = (self.own_columns[:, column] >= 0).argmax()
        return self.tables[table].body.letters(int(self.own_columns[table, column]))

    def header(self, column: int) -> str:
        """Return all that stands above a column, as one text."""
        if len(self.levels) == 1:
            return self.levels[0][column] or self.names[column]
        return " ".join(dict.fromkeys(filter(None, (level[column] for level in self.levels)))) or self.names[column]

    def present(self, rows: slice | np.ndarray, columns: Sequence[int]) -> Mask | None:
        """Return which of these cells their table has, or None where it has all."""
        if len(self.tables) == 1:
            return None
        own = self.own_columns[:, columns] >= 0
        return None if own.all() else own[self.table_codes[rows]]


def stacks_of(
    grids: Sequence[Grid], options: ReadOptions, settings: Settings, notes: list[str]
) -> tuple[list[Stack], list[Grid]]:
    """Return the stacks in order of first mention, and the grids that hold no table."""
    batches = track([list(group) for _, group in groupby(grids, _header_key)], "Reading")
    found = [pair for alike in batches for pair in _tables_of(alike, options, notes)]
    seen = Counter[str]()
    stacks = []
    for group in _groups(found):
        body = group[0][0].body
        name = str(body.origin)
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name}, cell {body.letters(0)}{body.rows[0]}"
        stacks.append(_stacked(name, group, settings, thin=True))
    fruitful = {grid for _, grid in found}
    return stacks, [grid for grid in grids if grid not in fruitful]


def _groups(found: list[tuple[Table, Grid]]) -> list[list[_Member]]:
    """Group the tables that can be stacked."""
    if len(found) == 1:
        return [[(*found[0], {((), column): column for column in _used_columns(found[0][0])})]]
    shapes: dict[object, list[list[_Member]]] = {}
    groups, levels = [], None
    for table, grid in checked(found):
        # The logs that follow a model share its header.
        if table.levels is not levels:
            levels, (shape, columns) = table.levels, _shape(table, grid)
        candidates = shapes.setdefault(shape, [])
        group = next((group for group in candidates[-20:] if _are_alike(group[0][2], columns)), None)
        if group is None:
            candidates.append(group := [])
            groups.append(group)
        group.append((table, grid, columns))
    return groups


def _header_key(grid: Grid) -> object:
    """Give a key that grids share if they have one header over nothing but numbers."""
    return (*grid.texts, grid.codes[:1].tobytes()) if len(grid.texts) < 200 else id(grid.texts)


def _tables_of(alike: list[Grid], options: ReadOptions, notes: list[str]) -> Iterator[tuple[Table, Grid]]:
    """Find the tables of grids that share their texts. A first one of only numbers is the model for the rest."""
    model: Table | None = None
    for grid in checked(alike):
        if model is not None and (body := _body_like(model, grid, options)) is not None:
            yield replace(model, body=body), grid
            continue
        skipped: list[str] = []
        tables = find_tables(Cells.of(grid, options.decimal), skipped, headed=grid.headed)
        if tables and skipped:
            notes.append(f"{grid.origin}: rows with no results were skipped: {some(map(quoted, skipped), 4)}.")
        if len(tables) == 1 and len(tables[0].body) + len(tables[0].header_rows) == len(grid.rows):
            model = tables[0] if alike[1:] and _is_numbers(tables[0].body) else None
        yield from ((table, grid) for table in tables)


def _body_like(model: Table, grid: Grid, options: ReadOptions) -> Cells | None:
    """Give the grid's body, if it is numbers under the model's header. Only one row of words is known to be that."""
    top, values = len(model.header_rows), grid.numbers
    is_alike = values.shape[1] == len(model.names) and grid.first_column == model.body.first_column
    if not (is_alike and top < min(2, len(values)) and np.isnan(values[:top]).all()):
        return None
    kinds = (values[top:] == values[top:]).view(np.int8) * np.int8(NUMBER)
    if kinds.all():
        cells = {"values": values[top:], "kinds": kinds, "codes": grid.codes[top:], "rows": grid.rows[top:]}
        return replace(model.body, origin=grid.origin, **cells)
    body = Cells.of(replace(grid, numbers=values[top:], codes=grid.codes[top:], rows=grid.rows[top:]), options.decimal)
    return body if len(body) == len(kinds) and _is_numbers(body) else None


def _is_numbers(body: Cells) -> bool:
    """Tell whether a body has no text but the marks of gaps, and a number in every row."""
    return not body.codes[body.kinds != MISSING].any() and bool(count_in_rows(body.kinds == NUMBER).all())


def _used_columns(table: Table) -> list[int]:
    """List the columns that have a header or a cell."""
    return [column for column, name in enumerate(table.names) if name or (table.body.kinds[:, column] != EMPTY).any()]


def _shape(table: Table, grid: Grid) -> tuple[object, dict[ColumnKey, int]]:
    """Return what tables must share to be stacked, and the table's columns by their keys."""
    kinds = table.body.kinds[:200]
    words, numbers = (kinds == WORD).sum(axis=0).tolist(), (kinds >= NUMBER).sum(axis=0).tolist()
    seen = Counter[tuple[str, ...]]()
    columns, labels = {}, []
    for column in _used_columns(table):
        name = table.names[column]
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
    """Tell whether two tables differ only in runs, functions or measures. Other columns may be algorithms."""
    if first is second or first.keys() == second.keys():
        return True
    differing = [path[-1] for path, _ in first.keys() ^ second.keys()]
    if 2 * len(first.keys() & second.keys()) < min(len(first), len(second)):
        return False
    named = [name for name in differing if name and not name.rpartition(" ")[2].isdecimal()]
    # Curves and their final results differ in one column only, that of the steps.
    few = 5 * len(named) <= len(first) and not any(map(may_be_steps, named))
    return all(map(is_measure, named)) or are_test_functions(named) or few


def _stacked(name: str, group: list[_Member], settings: Settings, *, thin: bool) -> Stack:
    tables = [table for table, _, _ in group]
    tables, logs = thinned(tables) if thin else (tables, [])
    owners: dict[ColumnKey, tuple[Table, int]] = {}
    for table, _, columns in {id(member[2]): member for member in group}.values():
        owners |= {key: (table, column) for key, column in columns.items() if key not in owners}
    require_within(len(owners), 2 * settings.max_problems, "columns", name)
    heights = [len(table.body) for table in tables]
    require_within(sum(heights) * len(owners), _STACKED_CELLS_PER_VALUE * settings.max_values, "cells", name)
    own_columns = np.array([[columns.get(key, -1) for key in owners] for _, _, columns in group], dtype=np.int32)
    # Zeros that are never written to take no memory.
    table_codes = np.arange(len(tables), dtype=np.int32).repeat(heights) if heights[1:] else np.zeros(heights, np.int32)
    body = _joined([table.body for table in tables], own_columns)
    return Stack(
        name=name,
        # Their cells are in the stack now. The first rows stay, for the preview.
        tables=[
            t if t.body is body else replace(t, body=t.body.take(np.arange(min(len(t.body), 0 if n else 10))))
            for n, t in checked(enumerate(tables))
        ],
        body=body,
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
    if len(bodies) == 1 and own_columns[0].tolist() == list(range(bodies[0].kinds.shape[1])):
        return bodies[0]
    in_order = (own_columns == np.arange(width)).all(axis=1).tolist()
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
