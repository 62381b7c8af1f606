"""The rows of logs, each with its step, as whole curves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from tacostat.readers.cells import NUMBER, WORD
from tacostat.readers.containers.grid import Floats, Indices
from tacostat.readers.infer.draft import Draft, combined, distinct
from tacostat.readers.thinning import Log
from tacostat.results import Curves, Results, from_curves
from tacostat.results.codes import stable_order
from tacostat.results.cube import occurrences
from tacostat.work_budget import checked

_LARGEST_STEP = 1e15
_CURVES_AT_ONCE = 200


def as_curves(draft: Draft, entries: Results, steps: Floats) -> Results:
    """Gather the entries of a draft's value cells into a curve for each run. Thinned logs give all their rows."""
    cells = np.flatnonzero(logged) if (logged := ~np.isnan(entries.values)).any() else np.arange(len(steps))
    order, starts = _runs(entries if logged.all() else entries.take(cells), steps[cells])
    cells = cells[order]
    if draft.stack.logs:
        curves = _whole_curves(draft, cells, starts)
        _list_every_step(draft)
    else:
        steps, values = steps[cells], entries.values[cells]
        best_so_far = np.full(len(starts) - 1, bool(_steady_ways(values, starts)))
        curves = Curves(
            starts=starts, steps=steps, values=values, lengths=steps[starts[1:] - 1], best_so_far=best_so_far
        )
    return from_curves(entries.take(cells[starts[1:] - 1]), curves)


def _runs(entries: Results, steps: Floats) -> tuple[Indices | slice, NDArray[np.int64]]:
    """Return the order that puts each run's entries together, and where each run starts in it.

    A run without a label ends where the steps start again.
    """
    axes = (entries.algorithm_codes, entries.problem_codes, entries.slice_codes, entries.run_codes)
    series = combined((codes for codes in axes if codes.any()), len(steps))
    changes = np.diff(series) != 0
    order: Indices | slice = slice(None)
    if np.count_nonzero(changes) >= distinct(series):
        order = stable_order(series)
        series, steps, changes = series[order], steps[order], np.diff(series[order]) != 0
    # A step that is logged twice, as the last often is, starts no new run.
    restarts = (steps[1:] < steps[:-1]) & ~changes
    if 2 * np.count_nonzero((steps[1:] <= steps[:-1]) & ~changes) >= np.count_nonzero(~changes):
        # The rows are not in the order of the runs: the k-th value at a step belongs to the k-th run.
        codes = np.unique(steps, return_inverse=True)[1].astype(np.int32)
        runs = occurrences(combined([series, codes], len(steps)).astype(np.int64))
        resorted = np.lexsort((steps, runs, series))
        order = np.arange(len(steps))[order][resorted]
        changes, restarts = np.diff(series[resorted]) != 0, np.diff(runs[resorted]) != 0
    return order, np.concatenate([[0], np.flatnonzero(changes | restarts) + 1, [len(steps)]])


def _steady_ways(values: Floats, starts: Indices) -> set[np.ufunc]:
    """Find the ways, up or down, in which none of these curves ever moves. A best so far has one."""
    within = np.ones(len(values) - 1, dtype=bool)
    within[starts[1:-1] - 1] = False
    return {way for way in (np.greater, np.less) if not (way(values[1:], values[:-1]) & within).any()}


def stands_for_whole(draft: Draft) -> bool:
    """Tell whether the rows that thinning left out only add points to the runs that the kept rows show."""
    stack, milestones = draft.stack, draft.with_role("milestone")
    if not stack.logs:
        return True
    if len(milestones) != 1 or milestones[0].kind not in ("column", "rows") or milestones[0].source:
        return False
    kinds, logs = draft.body.kinds[:, draft.columns], _log_of_rows(draft)
    if ((kinds == WORD) | (kinds > NUMBER)).any():
        return False
    kept = np.bincount(logs, minlength=len(stack.logs))
    # Only the user may leave rows out, and only whole logs: other rows were left out for what the kept ones hold.
    lost = kept != [len(log.kept) for log in stack.logs]
    if kept[lost].any() or (lost.any() and not draft.stated.options.leave_out):
        return False
    others = [
        f for f in draft.facets if f is not milestones[0] and not f.across and (f.kind, f.role) != ("rows", "run")
    ]
    same_log = np.diff(logs) == 0
    fixed = [facet for facet in others if not np.diff(facet.codes)[same_log].any()]
    if any(facet.role != "ignored" and facet not in fixed for facet in others):
        return False
    # A column that was ignored for being the same in the kept rows must be so in the others too.
    columns = [facet.column for facet in fixed if facet.column is not None]
    return all(_is_one_run(draft, log, columns) for log in checked(compress(stack.logs, kept)))


def _is_one_run(draft: Draft, log: Log, fixed: list[int]) -> bool:
    own, values, step_column = draft.stack.own_columns[log.table], log.cells.values, _step_column(draft)
    for column in own[fixed]:
        if column >= 0 and not np.array_equal(values[1:, column], values[:-1, column], equal_nan=True):
            return False
    if step_column is None or own[step_column] < 0:
        return step_column is None
    steps = values[:, own[step_column]]
    rises = steps[1:] - steps[:-1]
    is_rising = (rises >= 0).all() and 2 * np.count_nonzero(rises) >= len(rises)
    return bool(is_rising and 0 <= steps[0] <= steps[-1] < _LARGEST_STEP)


def _step_column(draft: Draft) -> int | None:
    return draft.with_role("milestone")[0].column


def _log_of_rows(draft: Draft) -> Indices:
    logs = draft.stack.logs
    return np.arange(len(logs)).repeat([len(log.kept) for log in logs])[draft.rows]


def _whole_curves(draft: Draft, cells: Indices, starts: Indices) -> Curves:
    """Build the curves a few at a time, so that the repeats of a best so far are never all copied."""
    rows, positions = np.divmod(cells, len(draft.columns))
    logs = _log_of_rows(draft)[rows]
    runs = [
        ([draft.stack.logs[log] for log in dict.fromkeys(logs[start:end].tolist())], draft.columns[positions[start]])
        for start, end in pairwise(starts.tolist())
    ]

    def batches() -> Iterator[Curves]:
        points = (_points(draft, *run) for run in runs)
        while batch := list(islice(checked(points), _CURVES_AT_ONCE)):
            yield Curves.of(*zip(*batch, strict=True))

    steady = bool(set.intersection(*(_steady_ways(batch.values, batch.starts) for batch in batches())))
    parts = (replace(batch, best_so_far=np.full(len(batch), steady)).without_repeats() for batch in batches())
    return Curves.collect(parts, sum(len(log.cells) for own, _ in runs for log in own))


def _points(draft: Draft, logs: list[Log], column: int) -> tuple[Floats, Floats]:
    steps, values = _steps(draft, logs), _column(draft, logs, column)
    logged = ~np.isnan(values)
    return (steps, values) if logged.all() else (steps[logged], values[logged])


def _steps(draft: Draft, logs: list[Log]) -> Floats:
    """Give the steps of a run's logs. With no column of steps, their rows count from 1."""
    column = _step_column(draft)
    return np.arange(1.0, sum(len(log.cells) for log in logs) + 1) if column is None else _column(draft, logs, column)


def _column(draft: Draft, logs: list[Log], column: int) -> Floats:
    parts = [log.cells.values[:, draft.stack.own_columns[log.table, column]] for log in logs]
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


def _list_every_step(draft: Draft) -> None:
    """Let the plan count the longest log's steps, not only the kept ones."""
    facet, longest = draft.with_role("milestone")[0], max(draft.stack.logs, key=lambda log: len(log.cells))
    facet.names = list(dict.fromkeys([*facet.names, *(f"{step:.15g}" for step in _steps(draft, [longest]).tolist())]))
