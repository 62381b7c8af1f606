"""Results as a long table, with one row for each value."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tacostat.results.codes import Codes, unite
from tacostat.results.cube import occurrences
from tacostat.results.curves import Curves, Floats
from tacostat.results.direction import Direction
from tacostat.results.milestones import entry_milestones, without_milestones
from tacostat.results.model import Design, Results

Label = str | float | None
Columns = dict[str, tuple[Sequence[Label], Codes]]

RUN_HEADERS: dict[Design, str] = {"independent": "run", "folds": "fold", "resamples": "resample"}
HEADERS = (
    *("algorithm", "problem", "metric", "dimension", "milestone", "milestone unit"),
    *(*RUN_HEADERS.values(), "status", "best known", "stated direction", "curve"),
)
"""The label columns of a whole table, in their order."""
OWN_HEADER = "stated direction"
"""Marks a table that holds more than an ordinary long one, even where its cells are blank."""
SUCCESS = "ok"
CURVE_KINDS = (None, "as recorded", "best so far")


def label_columns(results: Results) -> Columns:
    """Give each column's distinct labels and its codes. Those that the results say nothing about are left out."""
    columns: Columns = {
        "algorithm": (results.algorithms, results.algorithm_codes),
        "problem": (results.problems, results.problem_codes),
    }
    for axis in ("metric", "dimension", "milestone"):
        labels = [getattr(part, axis) for part in results.slices]
        if any(label is not None for label in labels):
            columns[axis] = (labels, results.slice_codes)
    if any(results.run_labels) or results.design != "independent":
        columns[RUN_HEADERS[results.design]] = (results.run_labels, results.run_codes)
    if results.status_codes is not None:
        columns["status"] = (results.statuses, results.status_codes)
    return columns


def whole_table(results: Results, directions: Mapping[str | None, Direction]) -> tuple[Columns, Floats]:
    """Give columns and values from which the results can be read back, with a row for each curve's point.

    `directions` are those that a reader could not tell from the names.
    """
    results = results.without_unused_curves()
    curves, steps = results.curves and results.curves.with_repeats(), None
    if curves is not None:
        results, steps = _point_by_point(results, curves)
    columns = label_columns(results)
    if steps is not None:
        distinct, codes = np.unique(steps, return_inverse=True)
        columns["milestone"] = ([None if math.isnan(s) else s for s in distinct.tolist()], codes.astype(np.int32))
    if results.status_codes is not None:
        columns["status"] = ([status or SUCCESS for status in results.statuses], results.status_codes)
    if results.references:
        known = [results.references_at(part) for part in results.slices]
        cells, codes = np.unique(
            results.slice_codes.astype(np.int64) * len(results.problems) + results.problem_codes, return_inverse=True
        )
        pairs = (divmod(cell, len(results.problems)) for cell in cells.tolist())
        columns["best known"] = ([known[s].get(results.problems[p]) for s, p in pairs], codes.astype(np.int32))
    if directions or curves or results.references or "status" in columns or any(s.unit for s in results.slices):
        columns[OWN_HEADER] = ([directions.get(part.metric) for part in results.slices], results.slice_codes)
        if "milestone" in columns:
            columns["milestone unit"] = ([results.unit_of(part) for part in results.slices], results.slice_codes)
    if curves is not None and results.curve_codes is not None:
        kinds = np.where(results.curve_codes < 0, 0, 1 + curves.best_so_far[results.curve_codes])
        columns["curve"] = (CURVE_KINDS, kinds.astype(np.int32))
    return {name: columns[name] for name in HEADERS if name in columns}, results.values


def _point_by_point(results: Results, curves: Curves) -> tuple[Results, Floats]:
    """Replace each curve's entries by one for each point, and one at the run's end. Return their steps too."""
    assert results.curve_codes is not None
    used, firsts = np.unique(results.curve_codes, return_index=True)
    firsts, plain = firsts[used >= 0], np.flatnonzero(results.curve_codes < 0)
    # A run needs a label of its own, or its points could not be told from another's.
    kinds, kind_codes = without_milestones(results, firsts)
    cells = np.ravel_multi_index(
        (results.algorithm_codes[firsts], results.problem_codes[firsts], kind_codes),
        (len(results.algorithms), len(results.problems), len(kinds)),
    ).astype(np.int64)
    if occurrences(cells * len(results.run_labels) + results.run_codes[firsts]).any():
        numbers = occurrences(cells)
        numbered = np.where(
            results.curve_codes < 0, results.run_codes, len(results.run_labels) + numbers[results.curve_codes]
        )
        names = (*results.run_labels, *(str(number + 1) for number in range(int(numbers.max()) + 1)))
        labels, codes = unite([(names, numbered.astype(np.int32))])
        results = replace(results, run_labels=labels, run_codes=codes)
    ends = curves.starts[1:]
    longer = curves.lengths > curves.steps[ends - 1]
    points = np.insert(np.arange(len(curves.steps)), ends[longer], ends[longer] - 1)
    steps = np.insert(curves.steps, ends[longer], curves.lengths[longer])
    entries = np.repeat(firsts, np.diff(curves.starts))[points]
    expanded = replace(
        results.take(np.concatenate([entries, plain])),
        values=np.concatenate([curves.values[points], results.values[plain]]),
    )
    return expanded, np.concatenate([steps, entry_milestones(results)[plain]])
