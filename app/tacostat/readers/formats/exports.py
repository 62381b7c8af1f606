"""Tacostat's own exports. Only the table with the id `mean` holds results, and it is found by that id."""

import re
from dataclasses import replace

import numpy as np

from tacostat.errors import InputError
from tacostat.readers.containers import json
from tacostat.readers.containers.building import GridBuilder
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid, Origin
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.skipped import NoResultsError

_PROGRAM = "Tacostat"
_TABLE = "mean"
_CREDIT = re.compile(r"\bTacostat \d+\.\d+")
_TITLE = re.compile(r"(?:# )?([a-z][a-z0-9-]*): ")


def tidy(grids: list[Grid], opening: Opening) -> list[Grid]:
    """The table of means, if these are the tables of one export."""
    if len(grids) == 1:
        return [_of_csv(grids[0])]
    # A workbook has a sheet of prose, with the program's name and version under its title.
    if not any(grid.codes.shape[1] == 1 and any(map(_CREDIT.search, grid.texts[:4])) for grid in grids):
        return grids
    means = next((grid for grid in grids if grid.origin.sheet == _TABLE), None)
    if means is None:
        raise _no_means(grids[0].origin)
    # Captions follow the table after an empty row.
    return [_rows(means, 0, int(np.argmax(np.diff(means.rows, append=-1) != 1)) + 1)]


def read_json(file: File, data: bytes, opening: Opening) -> list[Grid] | None:
    if not re.match(rb'\s*\{\s*"report"\s*:', data) or b'"tables"' not in data:
        return None
    tree = json.parse(file, data, opening)
    try:
        tables = [table for table in tree["tables"] if table["id"] == _TABLE]
        axes = list(dict.fromkeys(axis for table in tables for axis in table["slice"]))
        names = list(dict.fromkeys(name for table in tables for name in table["columns"]))
        rows = [["Problem", *axes, *names]]
        for table in tables:
            for label, cells in zip(table["index"], table["data"], strict=True):
                values = dict(zip(table["columns"], cells, strict=True))
                opening.allowance.require_cells(len(rows) * len(rows[0]), file.path)
                rows.append([label, *map(table["slice"].get, axes), *map(values.get, names)])
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError):
        return None
    if not tables:
        raise _no_means(file.origin)
    return [GridBuilder(opening, file.path).cells(file.origin, rows, format=_PROGRAM)]


def _of_csv(grid: Grid) -> Grid:
    """Cut the means out of a CSV export. Each table follows `# id: title`, and the remarks name the ids again."""
    title = _TITLE.match(grid.texts[grid.codes[0, 0]]) if grid.codes.size and len(grid.texts) > 1 else None
    if title is None:
        return grid
    firsts = grid.texts_at(slice(None), 0)
    if not any(text.startswith("# ") and f" {title[1]}: " in text[2:] for text in firsts[1:]):
        return grid
    starts = [row for row, text in enumerate(firsts) if (found := _TITLE.match(text)) and found[1] == _TABLE]
    if not starts:
        raise _no_means(grid.origin)
    return _rows(grid, starts[0] + 1, [*firsts, ""].index("", starts[0] + 2))


def _rows(grid: Grid, start: int, stop: int) -> Grid:
    return replace(grid.take(slice(start, stop)), format=_PROGRAM)


def _no_means(origin: Origin) -> NoResultsError:
    return NoResultsError(f"{origin.path} is a report, not results. Only the mean comparison reads back.")
