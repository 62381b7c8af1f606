"""What a careful colleague would notice in a set of results. None of it changes them."""

import math
from collections import defaultdict
from itertools import pairwise

import numpy as np

from tacostat.readers.containers.grid import Floats, Indices
from tacostat.readers.lookalikes import lookalikes
from tacostat.readers.messages import some
from tacostat.results import Results

_FILLER_GAP = 1e6
_LEAST = 3


class _Cells:
    """Each algorithm, problem and slice that has a value, in that order, with a summary of its runs."""

    def __init__(self, results: Results) -> None:
        self.slices = results.measured_slices
        self.shape = len(results.algorithms), len(results.problems), len(self.slices)
        keys, values = results.algorithm_codes.astype(np.intp), results.values
        keys *= self.shape[1]
        keys += results.problem_codes
        measured = values == values
        if len(results.slices) > 1:
            order = {part: place for place, part in enumerate(self.slices)}
            places = np.array([order.get(part, -1) for part in results.slices], np.int32).take(results.slice_codes)
            keys *= self.shape[2]
            keys += places
            measured &= places >= 0
        if np.count_nonzero(measured) < len(values):
            keys, values = keys[measured], values[measured]
        size = math.prod(self.shape)
        distinct = np.arange(size)
        if size > 2 * len(keys):
            distinct, keys = np.unique(keys, return_inverse=True)
        counts = np.bincount(keys, minlength=len(distinct))
        used = counts.nonzero()[0]
        self.has_runs = len(used) < len(keys)
        self.counts: Indices = counts[used]
        self.sums: Floats = np.asarray(np.bincount(keys, values, len(distinct))[used], dtype=np.float64)
        self.lowest, self.highest = self.sums, self.sums
        if self.has_runs:
            self.lowest, self.highest = (end[used] for end in _extremes(keys, len(distinct), values, values))
        self.algorithm, self.problem, self.slice = np.unravel_index(distinct[used], self.shape)
        self.spans = list(pairwise(self.algorithm.searchsorted(np.arange(self.shape[0] + 1)).tolist()))
        """Where each algorithm's cells start and end."""


def _extremes(groups: Indices, count: int, lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """Find each group's least low and greatest high."""
    lowest, highest = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lowest, groups, lows)
    np.maximum.at(highest, groups, highs)
    return lowest, highest


def observe(results: Results) -> list[str]:
    if np.count_nonzero(np.isnan(results.values)) == len(results.values) or not results.measured_slices:
        return []
    cells = _Cells(results)
    fillers = (_filler_algorithms, _filler_cells, _filler_problems)
    checks = (_identical, _lookalikes, _runs, _milestones, _stalled, *fillers, _kinds)
    with np.errstate(all="ignore"):
        return [note for check in checks for note in check(results, cells)]


def _identical(results: Results, cells: _Cells) -> list[str]:
    alike = defaultdict(list)
    summaries = np.array([cells.problem, cells.slice, cells.counts, cells.lowest, cells.highest, cells.sums])
    for name, (start, end) in zip(results.algorithms, cells.spans, strict=True):
        alike[summaries[:, start:end].tobytes()].append(name)
    return [
        f"{some(names[:-1])} and {names[-1]} are identical in every cell. Is one a copy of the other?"
        for key, names in alike.items()
        if key and len(names) > 1
    ]


def _lookalikes(results: Results, cells: _Cells) -> list[str]:
    notes = []
    for kind, names in (("algorithms", results.algorithms), ("problems", results.problems)):
        if pairs := [" and ".join(names[place] for place in places) for places in lookalikes(names)]:
            notes.append(f"These {kind} have nearly the same name, and were kept apart: {some(pairs, 4)}.")
    return notes


def _runs(results: Results, cells: _Cells) -> list[str]:
    if not cells.has_runs:
        return []
    fewest, most = cells.counts.min(), cells.counts.max()
    notes = [f"Run counts differ between cells, from {fewest:,} to {most:,}."] if fewest < most else []
    varied = np.bincount(cells.algorithm, cells.lowest < cells.highest, cells.shape[0])
    repeated = np.bincount(cells.algorithm, cells.counts > 1, cells.shape[0])
    if names := [results.algorithms[code] for code in np.flatnonzero((varied == 0) & (repeated > 0))]:
        notes.append(
            f"The runs of {some(names)} are identical on every problem: is it deterministic, or is it one seed?"
        )
    return notes


def _milestones(results: Results, cells: _Cells) -> list[str]:
    """Runs that stop before the last milestone of their metric and dimension."""
    if not results.milestones:
        return []
    series: dict[tuple[str | None, int | None], int] = {(s.metric, s.dimension): i for i, s in enumerate(cells.slices)}
    last = np.array([series[part.metric, part.dimension] for part in cells.slices])[cells.slice]
    ends = np.ones(len(last), dtype=bool)
    ends[:-1] = (np.diff(cells.algorithm) != 0) | (np.diff(cells.problem) != 0) | (np.diff(last) != 0)
    early = defaultdict(list)
    for at in np.flatnonzero(ends & (cells.slice != last))[:10_000].tolist():
        milestone = cells.slices[cells.slice[at]].milestone
        if milestone is not None:
            early[results.algorithms[cells.algorithm[at]], milestone].append(results.problems[cells.problem[at]])
    notes = [
        f"{name} has no value after milestone {milestone:.12g} on {some(dict.fromkeys(problems), 5)}."
        for (name, milestone), problems in list(early.items())[:5]
    ]
    if results.milestone_unit == "percent" and len(results.milestones) > _LEAST and results.milestones[-1] < 100:
        notes.append(f"The milestones stop at {results.milestones[-1]:g}% of the budget; the later ones are missing.")
    return notes


def _stalled(results: Results, cells: _Cells) -> list[str]:
    """Best-so-far errors fall along the milestones: they neither stand still nor rise."""
    if len(results.milestones) < _LEAST:
        return []
    series = np.unique([f"{s.metric} {s.dimension}" for s in cells.slices], return_inverse=True)[1][cells.slice]
    follows = (np.diff(cells.algorithm) == 0) & (np.diff(cells.problem) == 0) & (np.diff(series) == 0)
    means = cells.sums / cells.counts
    pairs = (cells.algorithm * cells.shape[1] + cells.problem)[1:]
    size, shape = cells.shape[0] * cells.shape[1], cells.shape[:2]
    steps = np.bincount(pairs, follows, size).reshape(shape)
    moves = np.bincount(pairs, follows & ((means[1:] != means[:-1]) | (means[1:] == 0)), size).reshape(shape)
    still = ((steps > 1) & (moves == 0)).sum(axis=1)
    notes = [
        f"The result of {results.algorithms[code]} does not move between milestones on {still[code]} of the problems. "
        "Did the run stall?"
        for code in np.flatnonzero(2 * still > (steps > 0).sum(axis=1))[:5].tolist()
    ]
    comparable = follows & (np.diff(cells.counts) == 0)
    rises = comparable & (means[1:] > means[:-1] + 1e-6 * np.abs(means[:-1]))
    if 0 < np.count_nonzero(rises) < np.count_nonzero(comparable & (means[1:] < means[:-1])) and not results.metrics:
        at = int(np.argmax(rises))
        notes.append(
            f"Some errors rise with the milestone, as for {results.algorithms[cells.algorithm[at]]} on "
            f"{results.problems[cells.problem[at]]}, so they are not the best found so far."
        )
    return notes


def _filler_algorithms(results: Results, cells: _Cells) -> list[str]:
    notes = []
    for name, (start, end) in zip(results.algorithms, cells.spans, strict=True):
        may_be_flat = end - start >= _LEAST and cells.lowest[start] == cells.highest[end - 1]
        if may_be_flat and cells.lowest[start:end].min() == cells.highest[start:end].max():
            notes.append(f"{name} is exactly {cells.lowest[start]:g} on every problem. Is that a filler?")
    return notes


def _filler_cells(results: Results, cells: _Cells) -> list[str]:
    """Note a constant power of ten that is far from what every other algorithm has."""
    suspects = ((cells.lowest == cells.highest) & (cells.lowest >= 1) & (np.log10(cells.lowest) % 1 == 0)).nonzero()[0]
    if not len(suspects):
        return []
    notes, column = [], cells.problem * cells.shape[2] + cells.slice
    found: dict[str, None] = {}
    for at in suspects[:: 1 + len(suspects) // 20].tolist():
        value = cells.lowest[at]
        others = cells.lowest[(column == column[at]) & (cells.lowest != value)]
        far = (others > value * _FILLER_GAP).all() or (value >= 1e8 and (others * _FILLER_GAP < value).all())
        if len(others) and far:
            name, problem = results.algorithms[cells.algorithm[at]], results.problems[cells.problem[at]]
            found[f"{name} is exactly {value:g} on {problem}"] = None
    if found:
        notes.append(f"{some(found, 4)}, far from the other algorithms. Is that a filler? It was ranked as it is.")
    return notes


def _filler_problems(results: Results, cells: _Cells) -> list[str]:
    notes = []
    lowest, highest = _extremes(cells.problem, cells.shape[1], cells.lowest, cells.highest)
    flat = (lowest == highest) & (np.bincount(cells.problem, cells.counts, cells.shape[1]) >= _LEAST) & (lowest != 0)
    if cells.shape[0] == 1:
        # One algorithm may well be stuck, but not on a round number.
        flat[flat] = [float(f"{value:.2g}") == value for value in lowest[flat]]
    if 0 < 2 * np.count_nonzero(flat) < len(flat):
        names = [f"{results.problems[code]} ({lowest[code]:g})" for code in np.flatnonzero(flat).tolist()]
        notes.append(f"One constant value fills every cell of {some(names)}. If it is a filler, leave the problem out.")
    return notes


def _kinds(results: Results, cells: _Cells) -> list[str]:
    notes = []
    if len(results.dimensions) > 1:
        notes.append(
            f"The results are of dimensions {some(map(str, results.dimensions))}, whose runs are never pooled."
        )
    if len(results.metrics) > 1:
        notes.append(f"The results hold the metrics {some(results.metrics)}, which are never pooled.")
    count = cells.shape[0]
    if count >= _LEAST <= cells.shape[1] and not np.count_nonzero((cells.lowest < 1) | (cells.highest > count)):
        totals = np.bincount(cells.problem * cells.shape[2] + cells.slice, cells.sums)
        if (totals[totals > 0] == count * (count + 1) / 2).all():
            notes.append("The values look like ranks. Tests of differences need the results themselves.")
    return notes
