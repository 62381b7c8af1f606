"""A test's inputs, given as lists, arrays, Series or DataFrames, as the named columns that the service takes."""

from collections.abc import Mapping
from typing import Any

from tacostat.errors import InputError
from tacostat.procedures.requests import Shape
from tacostat.python.arrays import as_numbers, meet_by_labels
from tacostat.service.columns import Sheet
from tacostat.stats.ties import Floats


def sheet_of(
    samples: Mapping[str, Any], shapes: Mapping[str, Shape], *, paired: bool
) -> tuple[Sheet, dict[str, list[str]]]:
    """Give all the columns, and the headings of those that belong to each input."""
    by_input = {name: _columns(name, values, shapes[name]) for name, values in samples.items()}
    headings = [heading for columns in by_input.values() for heading, _ in columns]
    picks: dict[str, list[str]] = {name: [] for name in by_input}
    named = {}
    for name, columns in by_input.items():
        for heading, values in columns:
            if headings.count(heading) > 1:
                heading = name if shapes[name] == "list" else f"{name} {len(picks[name])}"
            picks[name].append(heading)
            named[heading] = values
    numbers = {heading: _numbers(heading, values) for heading, values in (_matched(named) if paired else named).items()}
    if paired and len({len(values) for values in numbers.values()}) > 1:
        sizes = ", ".join(f"{heading} has {len(values)}" for heading, values in numbers.items())
        raise InputError(f"These values are paired, so each input needs as many: {sizes}.")
    return Sheet(numbers), picks


def _columns(name: str, values: Any, shape: Shape) -> list[tuple[str, Any]]:
    if shape == "list":
        own = getattr(values, "name", None)
        return [(own if isinstance(own, str) else name, values)]
    if hasattr(values, "ngroups"):  # A pandas `groupby`.
        return [(str(heading), column) for heading, column in values]
    if hasattr(values, "items"):
        return [(str(heading), column) for heading, column in values.items()]
    try:
        columns = list(values if shape == "groups" else values.T if hasattr(values, "T") else zip(*values, strict=True))
    except (TypeError, ValueError):
        kind = "a list for each group" if shape == "groups" else "rows that are equally long"
        raise InputError(f"{name} needs {kind}, or a DataFrame.") from None
    return [(f"{'Group' if shape == 'groups' else 'Column'} {index}", column) for index, column in enumerate(columns)]


def _matched(columns: dict[str, Any]) -> dict[str, Any]:
    """Match Series by their labels, as pandas does, unless those are only the row numbers of different rows."""
    if not all(hasattr(column, "reindex") for column in columns.values()):
        return columns
    first, *others = (column.index for column in columns.values())
    if all(map(first.equals, others)):
        return columns
    if not meet_by_labels([first, *others]):
        return columns
    if not all(index.is_unique for index in (first, *others)):
        raise InputError("The Series' labels differ and repeat, so they cannot be paired. Give each pair one label.")
    labels = first.append(others).unique()
    return {heading: column.reindex(labels) for heading, column in columns.items()}


def _numbers(heading: str, values: Any) -> Floats:
    array = as_numbers(values)
    if array is None or array.ndim != 1:
        advice = " To name a column instead, give the table as data." * isinstance(values, str)
        raise InputError(f"{heading} needs a list of numbers.{advice}")
    return array
