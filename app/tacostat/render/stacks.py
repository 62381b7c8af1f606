"""For spreadsheets: the tables that share an id, stacked under one header with their scopes as columns."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tacostat.document import Table

_AXES = ("metric", "dimension", "milestone")


@dataclass(frozen=True, slots=True)
class Stack:
    tables: Sequence[Table]
    axes: Sequence[str]
    """The axes that any of the tables states."""
    columns: Sequence[str]
    places: Sequence[Sequence[int]]
    """For each table, where its columns are among `columns`."""

    @property
    def id(self) -> str:
        return self.tables[0].id

    @property
    def title(self) -> str:
        return self.tables[0].title

    @property
    def stub(self) -> str:
        return self.tables[0].stub

    def scope_cells(self, table: Table) -> list[str | int | float | None]:
        return [table.scope.axes.get(axis) for axis in self.axes]

    def columns_with(self, matrices: Iterable[Sequence[Sequence[object]] | None]) -> list[int]:
        """The columns in which any of these matrices, one for each table, has an entry."""
        used = set()
        for matrix, places in zip(matrices, self.places, strict=True):
            columns = zip(places, zip(*matrix or (), strict=True), strict=False)
            used |= {place for place, cells in columns if any(c is not None and c == c for c in cells)}
        return sorted(used)


def stacks(tables: Sequence[Table]) -> list[Stack]:
    by_id: dict[str, list[Table]] = {}
    for table in tables:
        by_id.setdefault(table.id, []).append(table)
    return [_stack(group) for group in by_id.values()]


def infinity_text(value: float) -> str:
    """Spell infinity as in JSON, which Python, pandas and R all read as a number."""
    return "Infinity" if value == math.inf else "-Infinity"


def _stack(tables: Sequence[Table]) -> Stack:
    # An algorithm may be missing from some scopes, so the fullest table sets the order.
    keys = [_column_keys(table) for table in tables]
    ordered = dict.fromkeys(key for row in sorted(keys, key=len, reverse=True) for key in row)
    place = {key: number for number, key in enumerate(ordered)}
    return Stack(
        tables=tables,
        axes=[axis for axis in _AXES if any(axis in table.scope.axes for table in tables)],
        columns=[name for name, _ in ordered],
        places=[[place[key] for key in row] for row in keys],
    )


def _column_keys(table: Table) -> list[tuple[str, int]]:
    """Pair each column's name with its count so far, since an algorithm may have the name of another column."""
    seen: Counter[str] = Counter()
    keys = []
    for name in table.columns:
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys
