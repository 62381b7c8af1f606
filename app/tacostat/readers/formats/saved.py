"""The download of a saved result that holds more than an ordinary long table can say."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, cast, get_args

import numpy as np
from numpy.typing import NDArray

from tacostat.readers.cells import Cells
from tacostat.readers.containers.grid import Codes, Floats, Grid
from tacostat.readers.formats.known import Known
from tacostat.readers.messages import SUMS_UP, some
from tacostat.readers.vocabulary import is_summary
from tacostat.results import Curves, Design, Direction, Reference, Results, Slice, from_curves, merge
from tacostat.results.long_table import CURVE_KINDS, HEADERS, OWN_HEADER, RUN_HEADERS, SUCCESS
from tacostat.results.model import MilestoneUnit

Word = TypeVar("Word")


def read(grids: Sequence[Grid]) -> tuple[list[Known], list[Grid]]:
    """Return the results of the downloads among these tables, and the other tables."""
    found = {grid: results for grid in grids if (results := _of_grid(grid))}
    known = [
        Known("Tacostat", (grid.origin.path,), results.select(algorithms=[name]), batch=grid.origin.batch)
        for grid, results in found.items()
        for name in results.algorithms
    ]
    return known, [grid for grid in grids if grid not in found]


def _of_grid(grid: Grid) -> Results | None:
    """Rebuild the results, or return None if the table is not such a download, or was edited beyond its rules."""
    if len(grid.codes) < 2 or grid.codes.shape[1] > len(HEADERS):
        return None
    header = grid.texts_at(0)
    if header != [*(name for name in HEADERS if name in header), "value"] or OWN_HEADER not in header:
        return None
    if header[:2] != ["algorithm", "problem"]:
        return None
    try:
        table = _Table(grid, header)
        notes = table.drop_totals()
        return _results(table).with_notes(*notes) if table.size else None
    except ValueError:
        return None


class _Table:
    """The body's columns by name. One that is absent is blank."""

    def __init__(self, grid: Grid, header: list[str]) -> None:
        self._body = Cells.of(replace(grid, numbers=grid.numbers.copy()), "point").take(slice(1, None))
        self.header = header
        self._labels: dict[str, tuple[tuple[str, ...], Codes]] = {}

    @property
    def size(self) -> int:
        return len(self._body)

    def drop_totals(self) -> list[str]:
        """Leave out added rows that lack one name, and whose other is blank or such as `Total`. Return the notes."""
        both = self.labels("algorithm"), self.labels("problem")
        if not any("" in names for names, _ in both):
            return []
        blank = [np.array([not name for name in names])[codes] for names, codes in both]
        sums = [np.array([not name or is_summary(name) for name in names], dtype=bool)[codes] for names, codes in both]
        totals = np.any(blank, axis=0) & np.all(sums, axis=0)
        if not totals.any():
            return []
        rows = some(f"row {row}" for row in self._body.rows[totals].tolist())
        self._body, self._labels = self._body.where(~totals), {}
        return [f"{self._body.origin}: left out, as {SUMS_UP}: {rows}."]

    def labels(self, name: str) -> tuple[tuple[str, ...], Codes]:
        if name not in self.header:
            return ("",), np.zeros(self.size, dtype=np.int32)
        if name not in self._labels:
            labels = self._body.labels(self.header.index(name))
            self._labels[name] = tuple(labels.names), labels.codes
        return self._labels[name]

    def words(self, name: str, meaning: Callable[[str], Word]) -> tuple[list[Word], Codes]:
        names, codes = self.labels(name)
        return [meaning(text) for text in names], codes

    def numbers(self, name: str) -> Floats:
        if name not in self.header:
            return np.full(self.size, np.nan)
        codes, numbers = (cells[:, self.header.index(name)] for cells in (self._body.codes, self._body.values))
        used, inverse = np.unique(codes, return_inverse=True)
        written = np.array([float(self._body.texts[code] or "nan") for code in used.tolist()])
        return np.where(codes > 0, written[inverse], numbers)


def _one_of(*allowed: str | None) -> Callable[[str], str | None]:
    return lambda text: allowed[allowed.index(text or None)]


def _results(table: _Table) -> Results:
    algorithms, algorithm_codes = table.labels("algorithm")
    problems, problem_codes = table.labels("problem")
    design: Design = next((design for design, name in RUN_HEADERS.items() if name in table.header), "independent")
    run_labels, run_codes = table.labels(RUN_HEADERS[design])
    statuses, status_codes = table.words("status", lambda text: "" if text == SUCCESS else text)
    curve_kinds, curve_codes = table.words("curve", lambda text: CURVE_KINDS.index(text or None))
    kinds, steps = np.array(curve_kinds)[curve_codes], table.numbers("milestone")
    slices, slice_codes = _slices(table, np.where(kinds > 0, np.nan, steps))
    ways, way_codes = table.words(OWN_HEADER, _one_of(None, "min", "max"))
    stated = {slices[s].metric: ways[w] for s, w in np.unique([slice_codes, way_codes], axis=1).T.tolist()}
    best = table.numbers("best known")
    known = np.unique(np.array([slice_codes, problem_codes, best])[:, ~np.isnan(best)], axis=1).T.tolist()
    rows = Results(
        algorithms=algorithms,
        problems=problems,
        slices=slices,
        run_labels=run_labels,
        algorithm_codes=algorithm_codes,
        problem_codes=problem_codes,
        slice_codes=slice_codes,
        run_codes=run_codes,
        values=table.numbers("value"),
        statuses=tuple(statuses),
        status_codes=status_codes if "status" in table.header else None,
        references=tuple(
            dict.fromkeys(
                Reference(problems[int(p)], value, slices[int(s)].metric, slices[int(s)].dimension)
                for s, p, value in known
            )
        ),
        design=design,
        folds=len({label.rpartition("/")[2] for label in run_labels}) if design == "folds" else None,
        directions={metric: cast(Direction, way) for metric, way in stated.items() if way},
        layout="long",
    )
    if len(units := {part.unit for part in slices}) == 1:
        rows = replace(rows.reslice(lambda part: replace(part, unit=None)), milestone_unit=units.pop())
    if not kinds.any():
        return rows
    logged = _with_curves(rows.where(kinds > 0), steps[kinds > 0], kinds[kinds > 0] == 2)
    return logged if kinds.all() else merge([logged, rows.where(kinds == 0)])


def _slices(table: _Table, milestones: Floats) -> tuple[tuple[Slice, ...], Codes]:
    metrics, metric_codes = table.labels("metric")
    dimensions, dimension_codes = table.words("dimension", lambda text: int(text) if text else None)
    units, unit_codes = table.words("milestone unit", _one_of(None, *get_args(MilestoneUnit)))
    steps, step_codes = np.unique(milestones, return_inverse=True)
    shape = len(metrics), len(dimensions), len(steps), len(units)
    keys = np.ravel_multi_index((metric_codes, dimension_codes, step_codes, unit_codes), shape)
    used, codes = np.unique(keys, return_inverse=True)
    slices = (
        Slice(
            metrics[m] or None,
            dimensions[d],
            None if math.isnan(steps[s]) else float(steps[s]),
            cast(MilestoneUnit | None, units[u]),
        )
        for m, d, s, u in zip(*np.unravel_index(used, shape), strict=True)
    )
    return tuple(slices), codes.astype(np.int32)


def _with_curves(points: Results, steps: Floats, best_so_far: NDArray[np.bool_]) -> Results:
    if not np.isfinite(steps).all():
        raise ValueError("A point has no step.")
    codes = points.algorithm_codes, points.problem_codes, points.slice_codes, points.run_codes
    runs = np.ravel_multi_index(codes, tuple(int(column.max()) + 1 for column in codes))
    curves, order = Curves.of_points(runs, steps, points.values, best_so_far)
    return from_curves(points.take(order[curves.starts[:-1]]), curves)
