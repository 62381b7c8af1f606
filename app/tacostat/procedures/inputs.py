"""A test's inputs from the columns of a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from tacostat.document.prose import counted, listing
from tacostat.errors import InputError, unknown_name
from tacostat.procedures.declaration import Names, Procedure
from tacostat.procedures.examples import Columns
from tacostat.procedures.requests import Request


@dataclass(frozen=True)
class Inputs:
    values: Mapping[str, Any]
    """Lists and lists of lists, as JSON would give them."""
    names: Names = field(default_factory=dict)
    notes: Sequence[str] = ()

    @property
    def headings(self) -> list[str]:
        return [heading for picked in self.names.values() for heading in picked]


def completed_picks(model: type[Request], headings: Sequence[str], picks: Names) -> dict[str, list[str]]:
    """Choose columns for every input.

    Inputs with no pick share out the remaining columns in order. An optional one stays empty if any is picked.
    """
    shapes = model.inputs()
    taken = {heading for picked in picks.values() for heading in picked}
    if unknown := taken.difference(headings):
        raise InputError(unknown_name("numeric column", min(unknown), headings))
    free = [heading for heading in headings if heading not in taken]
    completed = {name: list(picks.get(name, ())) for name in shapes}
    waiting = [name for name in shapes if not completed[name] and (model.model_fields[name].is_required() or not taken)]
    for index, name in enumerate(waiting):
        count = 1 if shapes[name] == "list" else len(free) // (len(waiting) - index)
        completed[name], free = free[:count], free[count:]
    return completed


def from_columns(model: type[Request], columns: Columns, picks: Names, options: Mapping[str, object]) -> Inputs:
    """Take a test's inputs from columns. An empty cell is left out, with its row if rows belong together."""
    shapes = model.inputs()
    names = {name: picked for name, picked in completed_picks(model, list(columns), picks).items() if picked}
    for name, shape in shapes.items():
        _check_picks(name, shape == "list", names.get(name, []), model.model_fields[name].is_required())
    used = {heading: columns[heading] for picked in names.values() for heading in picked}
    kept, notes = _complete_rows(used, model.takes_gaps) if model.is_aligned(options) else _each_alone(used)
    values: dict[str, Any] = {}
    for name, picked in names.items():
        lists = [kept[heading] for heading in picked]
        if shapes[name] == "rows":
            values[name] = [list(row) for row in zip(*lists, strict=True)]
        else:
            values[name] = lists if shapes[name] == "groups" else lists[0]
    return Inputs(values, names, notes)


def example_request(declared: Procedure[Any]) -> dict[str, Any]:
    """Give a test's example as a JSON body."""
    example = declared.example
    return {**from_columns(declared.request, example.columns, {}, example.options).values, **example.options}


def _check_picks(name: str, single: bool, picked: Sequence[str], required: bool) -> None:
    count = len(picked)
    if len(set(picked)) < count:
        raise InputError(f"{name} names a column twice.")
    if single and count > 1:
        raise InputError(f"{name} takes one column, and {count} are chosen.")
    if required and count < (1 if single else 2):
        raise InputError(f"{name} needs {'a column' if single else 'at least 2 columns'} of numbers, and has {count}.")


def _complete_rows(columns: Columns, takes_gaps: bool) -> tuple[dict[str, list[float | None]], list[str]]:
    rows = [row for row in zip_longest(*columns.values()) if row.count(None) < len(row)]
    kept = rows if takes_gaps else [row for row in rows if None not in row]
    left_out = len(rows) - len(kept)
    notes = [f"Left out for an empty cell: {counted(left_out, 'row')} of {len(rows):,}."] if left_out else []
    return {heading: [row[index] for row in kept] for index, heading in enumerate(columns)}, notes


def _each_alone(columns: Columns) -> tuple[dict[str, list[float | None]], list[str]]:
    """Drop each column's empty cells. A column that is merely shorter than the others needs no note."""
    kept: dict[str, list[float | None]] = {
        heading: [value for value in values if value is not None] for heading, values in columns.items()
    }
    gapped = [heading for heading, values in columns.items() if None in values[: len(kept[heading])]]
    return kept, [f"Empty cells were left out of {listing(gapped, limit=10)}."] if gapped else []
