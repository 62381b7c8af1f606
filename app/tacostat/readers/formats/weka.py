"""The results of Weka's Experimenter, as CSV or ARFF: a row for each scheme, data set, run and fold."""

import re
from collections import defaultdict

from tacostat.readers.containers.arff import split_row
from tacostat.readers.containers.building import GridBuilder
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.opening import Opening

_HEAD_TEXTS = 100
_TITLE_ROWS = 10
_KEYS = {"Key_dataset", "Key_scheme"}
_NO_RESULTS = ("Key_", "Date_time", "Number_", "Num_", "Summary")
_HEADLINES = ("Percent_correct", "Root_mean_squared_error")


def read_csv(file: File, data: bytes, opening: Opening) -> list[Grid] | None:
    """Read Weka's CSV, which quotes with apostrophes as ARFF does. One that was saved again is ordinary text."""
    if not data.startswith(b"Key_Dataset,") or b'"' in data[: data.find(b"\n")]:
        return None
    opening.allowance.require_cells(data.count(b","), file.path)
    rows = [split_row(line) for line in decode(file, data, opening).rstrip().split("\n")]
    if len({len(row) for row in rows}) > 1:
        return None
    return [GridBuilder(opening, file.path).cells(file.origin, rows, decimal_marks=frozenset("."))]


def tidy(grids: list[Grid], opening: Opening) -> list[Grid]:
    return [_tidy(grid, opening) for grid in grids]


def _plain(header: str) -> str:
    return re.sub(r"[\W_]+", "_", header.strip()).capitalize()


def _tidy(grid: Grid, opening: Opening) -> Grid:
    """Head the keys by their roles, name each scheme shortly, and leave out the counts and dates."""
    if "scheme" not in "".join(grid.texts[:_HEAD_TEXTS]).lower():
        return grid
    heads = [grid.texts_at(row) for row in range(min(_TITLE_ROWS, len(grid.rows) - 1))]
    top = next((row for row, texts in enumerate(heads) if _KEYS.issubset(map(_plain, texts))), None)
    if top is None:
        return grid
    grid = grid.take(slice(top, None))
    header = list(map(_plain, heads[top]))

    def cells(name: str) -> list[object]:
        if name not in header:
            return [""] * (len(grid.rows) - 1)
        pairs = zip(*(array[1:, header.index(name)].tolist() for array in (grid.codes, grid.numbers)), strict=True)
        return [grid.texts[code] if code or number != number else number for code, number in pairs]

    schemes = list(zip(map(str, cells("Key_scheme")), map(str, cells("Key_scheme_options")), strict=True))
    variants: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for scheme in schemes:
        variants[scheme[0].rpartition(".")[2]].add(scheme)
    names: dict[tuple[str, str], str] = {}
    for short, own in variants.items():
        is_one_class = len({scheme for scheme, _ in own}) == 1
        names |= {s: short if len(own) == 1 else f"{short if is_one_class else s[0]} {s[1]}".strip() for s in own}
    # Every scheme gets the same splits, since the run's number seeds them.
    runs = {"Key_run": "repeat", "Key_fold": "fold"} if "Key_fold" in header else {"Key_run": "resample"}
    roles = {"Key_dataset": "dataset", **runs, "Key_total_instances": "instances"}
    builder = GridBuilder(opening, grid.origin.path)
    columns = [builder.column("algorithm", [names[scheme] for scheme in schemes], "field")]
    columns += [builder.column(role, cells(name), "field") for name, role in roles.items() if name in header]
    for name in sorted(header, key=lambda name: (*_HEADLINES, name).index(name)):
        if not name.startswith(_NO_RESULTS) and not set(values := cells(name)) <= {"?", ""}:
            columns.append(builder.column(heads[top][header.index(name)].strip(), values))
    return builder.table(grid.origin, columns, format="Weka", rows=grid.rows, decimal_marks=grid.decimal_marks)
