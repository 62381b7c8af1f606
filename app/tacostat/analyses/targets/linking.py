"""Every run as a curve, whether it came as a whole log or as values at milestones, on steps that compare fairly."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.results import Cube, Curves, Results, Slice
from tacostat.results.cube import occurrences
from tacostat.stats.ties import Floats
from tacostat.work_budget import checked

Indices = NDArray[np.intp]

# A run that stops this close to a step has reached it.
SHORTFALL = 0.02


def linked_runs(results: Results) -> tuple[Cube, Curves]:
    """Link the entries of one metric and dimension into runs. Give their curves, and a cube of each run's index.

    A run with no value is NaN in the cube. Results with no milestone are curves of one point, at step 0.
    """
    codes = np.full(len(results.values), -1) if results.curve_codes is None else results.curve_codes
    logged, plain = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    used, runs = np.unique(codes[logged], return_inverse=True)
    run_of = np.empty(len(codes), dtype=np.intp)
    run_of[logged], run_of[plain] = runs, len(used) + _run_numbers(results.take(plain))
    parts = [results.curves.take(used)] if results.curves is not None and len(used) else []
    curve_of = np.full(int(run_of.max()) + 1, np.nan)
    curve_of[: len(used)] = np.arange(len(used))
    if len(points := plain[~np.isnan(results.values[plain])]):
        steps = np.array([part.milestone or 0 for part in results.slices], dtype=np.float64)[results.slice_codes]
        points = points[np.lexsort((steps[points], run_of[points]))]
        owners, firsts = np.unique(run_of[points], return_index=True)
        starts = np.append(firsts, len(points))
        curve_of[owners] = len(used) + np.arange(len(owners))
        parts.append(
            Curves(
                starts=starts,
                steps=steps[points],
                values=results.values[points],
                lengths=steps[points][starts[1:] - 1],
                best_so_far=np.zeros(len(owners), dtype=bool),
            )
        )
    # Each run stands as one entry: a failed one if it has any, so that its status is kept.
    order = np.argsort(~results.failed, kind="stable")
    entries = np.sort(order[np.unique(run_of[order], return_index=True)[1]])
    one_each = replace(
        results.take(entries),
        slices=(Slice(),),
        slice_codes=np.zeros(len(entries), dtype=np.int32),
        values=curve_of[run_of[entries]],
        curves=None,
        curve_codes=None,
        references=(),
    )
    return Cube.of(one_each, Slice()), Curves.concatenate(parts or [Curves.of([[0.0]], [[np.nan]])])


def _run_numbers(results: Results) -> Indices:
    """Give the entries of one run at all milestones one number: by the run's label, and then by their order."""
    if not len(results.values):
        return np.empty(0, dtype=np.intp)
    cells = np.asarray(
        results.algorithm_codes.astype(np.int64) * len(results.problems) + results.problem_codes, np.int64
    )

    def numbered(keys: NDArray[np.int64]) -> Indices:
        repeats = occurrences(keys * len(results.slices) + results.slice_codes)
        return np.unique(keys * (repeats.max() + 1) + repeats, return_inverse=True)[1]

    by_order = numbered(cells)
    if len(results.run_labels) == 1:
        return by_order
    by_label = numbered(cells * len(results.run_labels) + results.run_codes)
    # Labels that count on from one milestone to the next number rows, not runs.
    return by_label if by_label.max() + 1 < 2 * (by_order.max() + 1) else by_order


def improvement_logs(curves: Curves, algorithms: Indices) -> NDArray[np.bool_]:
    """Find the curves that record every improvement, and so give exact times.

    Those are running bests, unless most of their algorithm's repeat a value or keep one interval, as samples do.
    """
    sampled = np.concatenate([_are_samples(batch) for _, _, batch in curves.batches()])
    mostly = 2 * np.bincount(algorithms, sampled) > np.bincount(algorithms)
    return np.asarray(curves.best_so_far & ~mostly[algorithms])


def _are_samples(curves: Curves) -> NDArray[np.bool_]:
    sizes, firsts = np.diff(curves.starts), curves.starts[:-1]
    inner = np.ones(len(curves.steps), dtype=bool)
    inner[firsts] = inner[curves.starts[1:] - 1] = False
    repeats = np.logical_or.reduceat(inner & (curves.values == np.roll(curves.values, 1)), firsts)
    intervals = np.diff(curves.steps, prepend=0)
    steady = np.add.reduceat(inner & np.isclose(intervals, np.roll(intervals, -1)), firsts, dtype=np.intp)
    return np.asarray(repeats | (curves.records > sizes) | (2 * steady > np.maximum(sizes - 3, 0)))


def on_common_steps(curves: Curves, algorithms: Indices, problems: Indices) -> Curves:
    """Read each problem's curves at the steps of the algorithm that recorded least often, so none gains by its log.

    A value is the last one recorded by then. Only `improvement_logs` should be marked as best so far: they are
    exact, so among themselves they stay as they are.
    """
    sizes, firsts = curves.records, curves.steps[curves.starts[:-1]]
    sampled = ~curves.best_so_far & (sizes > 1)
    spacings = np.where(sampled, (curves.steps[curves.starts[1:] - 1] - firsts) / np.maximum(sizes - 1, 1), 0)
    changed: dict[int, tuple[Floats, Floats]] = {}
    for problem in checked(np.unique(problems[sampled]).tolist()):
        members = np.flatnonzero((problems == problem) & (sampled | curves.best_so_far))
        if curves.best_so_far[members].any() or np.ptp(spacings[members]) > 0 or np.ptp(firsts[members]) > 0:
            own = curves.take(members).with_repeats()
            grid = _coarsest_steps(own, algorithms[members], spacings[members])
            changed |= zip(members.tolist(), _read_at(own, grid), strict=True)
    if not changed:
        return curves
    whole = curves.with_repeats()
    points = zip(*(np.split(column, whole.starts[1:-1]) for column in (whole.steps, whole.values)), strict=True)
    steps, values = zip(*(changed.get(curve, own) for curve, own in enumerate(points)), strict=True)
    read = Curves.of(steps, values)
    if np.array_equal(read.steps, whole.steps):
        return curves
    return replace(read, lengths=np.maximum(read.lengths, curves.lengths), best_so_far=curves.best_so_far)


def _coarsest_steps(curves: Curves, algorithms: Indices, spacings: Floats) -> Floats:
    """Give the steps of the sparsest algorithm's longest run, and past its end those of the longest run of all."""
    means = np.bincount(algorithms, spacings) / np.maximum(np.bincount(algorithms), 1)
    sparsest = np.where(algorithms == means.argmax(), curves.lengths, -np.inf).argmax()
    own, longest = (curves.take(np.array([curve])).steps for curve in (sparsest, curves.lengths.argmax()))
    return np.union1d(own, longest[longest > own[-1] * (1 + SHORTFALL)])


def _read_at(curves: Curves, grid: Floats) -> list[tuple[Floats, Floats]]:
    """Give each curve's steps and values on the grid, up to its end. One that has none there keeps its last point."""
    values = curves.at(grid)
    # The last value of a running best still holds at the next step.
    next_steps = grid[np.minimum(grid.searchsorted(curves.lengths), len(grid) - 1)]
    ends = np.where(curves.best_so_far, next_steps, curves.lengths * (1 + SHORTFALL))
    kept = ~np.isnan(values) & (grid <= ends[:, None])
    return [
        (grid[keep], row[keep]) if keep.any() else (np.array([length]), np.array([final]))
        for row, keep, length, final in zip(values, kept, curves.lengths, curves.finals, strict=True)
    ]
