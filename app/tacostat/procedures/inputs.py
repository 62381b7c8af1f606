"""A test's inputs from the columns of a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tacostat.document.prose import counted, listing
from tacostat.errors import InputError, unknown_name
from tacostat.procedures.declaration import Names, Procedure
from tacostat.procedures.examples import Columns
from tacostat.procedures.requests import Request
from tacostat.stats.ties import Floats


@dataclass(frozen=True)
class Inputs:
    values: Mapping[str, Any]
    """Lists and lists of lists, as JSON would give them."""
    names: Names = field(default_factory=dict)
    notes: Sequence[str] = ()

    @property
    def headings(self) -> list[str]:
        return [heading for picked in self.names.values() for heading in picked]


def completed_picks(
    model: type[Request], headings: Sequence[str], picks: Names, labels: Sequence[str] = ()
) -> dict[str, list[str]]:
    """Choose columns for every input.

    Inputs with no pick share out the remaining columns in order, except the `labels` of rows. An optional one stays
    empty if any is picked.
    """
    shapes = model.inputs()
    taken = {heading for picked in picks.values() for heading in picked}
    if unknown := taken.difference(headings):
        raise InputError(unknown_name("numeric column", min(unknown), headings))
    # A table of counts has whole numbers under any heading.
    passed_over = taken.union(labels if shapes.get("table", "list") == "list" else ())
    free = [heading for heading in headings if heading not in passed_over]
    completed = {name: list(picks.get(name, ())) for name in shapes}
    waiting = [name for name in shapes if not completed[name] and (model.model_fields[name].is_required() or not taken)]
    for index, name in enumerate(waiting):
        count = 1 if shapes[name] == "list" else len(free) // (len(waiting) - index)
        completed[name], free = free[:count], free[count:]
    return completed


def from_columns(
    model: type[Request], columns: Columns, picks: Names, paired: object = None, labels: Sequence[str] = ()
) -> Inputs:
    """Take a test's inputs from columns. An empty cell is left out, with its row if rows belong together."""
    shapes = model.inputs()
    names = {name: picked for name, picked in completed_picks(model, list(columns), picks, labels).items() if picked}
    unused = [label for label in labels if not any(label in picked for picked in names.values())]
    passed_over = [f"Not taken for results unless you pick it: {listing(unused)}."] if unused else []
    for name, shape in shapes.items():
        if fault := _fault_of(name, shape == "list", names.get(name, []), model.model_fields[name].is_required()):
            raise InputError(" ".join([fault, *passed_over]))
    used = {heading: np.asarray(columns[heading], np.float64) for picked in names.values() for heading in picked}
    kept, notes = _complete_rows(used, model.takes_gaps) if model.is_aligned(paired) else _each_alone(used)
    values: dict[str, Any] = {}
    for name, picked in names.items():
        arrays = [kept[heading] for heading in picked]
        if shapes[name] == "rows":
            rows = np.column_stack(arrays)
            values[name] = (np.where(np.isnan(rows), np.array(None), rows) if model.takes_gaps else rows).tolist()
        else:
            values[name] = [array.tolist() for array in arrays] if shapes[name] == "groups" else arrays[0].tolist()
    return Inputs(values, names, [*notes, *passed_over])


def example_request(declared: Procedure[Any]) -> dict[str, Any]:
    """Give a test's example as a JSON body."""
    example = declared.example
    values = from_columns(declared.request, example.columns, {}, example.options.get("paired")).values
    return {**{name: _as_typed(value) for name, value in values.items()}, **example.options}


def _as_typed(value: Any) -> Any:
    """Turn whole numbers into integers, so that counts look like counts."""
    if isinstance(value, list):
        return list(map(_as_typed, value))
    return int(value) if value is not None and value.is_integer() else value


def _fault_of(name: str, single: bool, picked: Sequence[str], required: bool) -> str | None:
    """Say what is wrong with the columns picked for an input, if anything."""
    count = len(picked)
    if len(set(picked)) < count:
        return f"{name} names a column twice."
    if single and count > 1:
        return f"{name} takes one column, and {count} are chosen."
    if required and count < (1 if single else 2):
        needed = "a column of numbers or an algorithm" if single else "at least 2 columns of numbers or algorithms"
        return f"{name} needs {needed}, and has {count}. Add another."
    return None


def _complete_rows(columns: Mapping[str, Floats], takes_gaps: bool) -> tuple[dict[str, Floats], list[str]]:
    table = np.full((len(columns), max(map(len, columns.values()), default=0)), np.nan)
    for padded, values in zip(table, columns.values(), strict=True):
        padded[: len(values)] = values
    filled = ~np.isnan(table).all(axis=0)
    kept = filled if takes_gaps else ~np.isnan(table).any(axis=0)
    left_out = int((filled & ~kept).sum())
    notes = [f"Left out for an empty cell: {counted(left_out, 'row')} of {filled.sum():,}."] if left_out else []
    return dict(zip(columns, table[:, kept], strict=True)), notes


def _each_alone(columns: Mapping[str, Floats]) -> tuple[dict[str, Floats], list[str]]:
    """Drop each column's empty cells. A column that is merely shorter than the others needs no note."""
    kept = {heading: values[~np.isnan(values)] for heading, values in columns.items()}
    gapped = [heading for heading, values in columns.items() if np.isnan(values[: len(kept[heading])]).any()]
    return kept, [f"Empty cells were left out of {listing(gapped, limit=10)}."] if gapped else []
