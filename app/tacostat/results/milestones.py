"""The few milestones at which tables compare whole curves."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.results.codes import Codes, unite
from tacostat.results.cube import occurrences
from tacostat.results.curves import Curves, Floats
from tacostat.results.model import Results, Slice

_ALL_STEPS_UP_TO = 20
_EVEN_STEPS = 10
_MOST_BUDGETS = 5
# A run that stops this close to a milestone has reached it, as when the last generation does not fit the budget.
_SHORTFALL = 0.02
# So has one that lacks at most its last record, up to this share of the milestone.
_LONGEST_INTERVAL = 0.1


def geometric_checkpoints(dimension: int, budget: int) -> tuple[int, ...]:
    """Return the 16 counts of evaluations at which CEC2020 to CEC2022 record a run: ⌊D^(k/5 − 3) × budget⌋."""
    # Rounded first, or 10^-2 × 200,000 would fall just short of 2,000.
    return tuple(math.floor(round(dimension ** (k / 5 - 3) * budget, 6)) for k in range(16))


def from_curves(runs: Results, curves: Curves) -> Results:
    """Attach curve `i` to entry `i` of `runs`, and give each run an entry at every milestone that it reached.

    `runs` has one entry for each run, with no milestone. Its values are not used.
    """
    codes = np.arange(len(curves), dtype=np.int32)
    return sample_curves(replace(runs, curves=curves.without_repeats(), curve_codes=codes))


def as_curves(results: Results, *, best_so_far: bool) -> Results:
    """Link each run's entries at its milestones into a curve. The entries stay, until `sample_curves` thins them."""
    milestones, (kinds, kind_codes) = entry_milestones(results), without_milestones(results, slice(None))
    cells = results.algorithm_codes.astype(np.int64) * len(results.problems) + results.problem_codes
    repeats = occurrences((cells * len(results.slices) + results.slice_codes).astype(np.int64, copy=False))
    runs = (cells * len(kinds) + kind_codes) * (int(repeats.max()) + 1) + repeats
    points = np.flatnonzero(~np.isnan(milestones) & ~np.isnan(results.values))
    if not len(points):
        return results
    flags = np.full(len(points), best_so_far)
    curves, order = Curves.of_points(runs[points], milestones[points], results.values[points], flags)
    codes = np.full(len(runs), -1, dtype=np.int32)
    codes[points[order]] = np.arange(len(curves)).repeat(curves.records)
    if best_so_far:
        # A repeated value adds nothing to a step function.
        kept = curves.values != np.roll(curves.values, 1)
        kept[curves.starts[:-1]] = True
        curves = curves.where(kept)
    linked = replace(results, curves=curves, curve_codes=codes)
    return linked.where((codes >= 0) | np.isnan(milestones))


def sample_curves(results: Results, milestones: Floats | None = None) -> Results:
    """Take the entries of all runs with curves afresh, at these milestones or at a few that suit the curves.

    A value is the last one recorded at or before its milestone. Entries without a curve stay as they are.
    """
    if results.curves is None or results.curve_codes is None:
        return results
    used, firsts = np.unique(results.curve_codes, return_index=True)
    firsts = np.sort(firsts[used >= 0])
    kinds, kind_codes = without_milestones(results, firsts)
    plain = np.flatnonzero(results.curve_codes < 0)
    slices = list(results.slices)
    entries, slice_codes, values = [plain], [results.slice_codes[plain]], [results.values[plain]]
    for code in np.unique(kind_codes).tolist():
        runs = firsts[kind_codes == code]
        curves = results.curves.take(results.curve_codes[runs])
        algorithms, problems = results.algorithm_codes[runs], results.problem_codes[runs]
        # A best-so-far run that stopped early, as on reaching its target, keeps its value to its algorithm's budget.
        budgets = np.where(curves.best_so_far, _group_maxima(curves.lengths, algorithms), curves.lengths)
        stated = _milestones_beside(results, kinds[code], plain)
        steps = np.union1d(_chosen(curves, algorithms, problems, stated), stated) if milestones is None else milestones
        sampled = curves.at(steps)
        # A problem whose own budget is shorter keeps its final values at the later milestones.
        due = np.minimum(steps, _group_maxima(budgets, problems)[:, None] + np.maximum(steps - budgets.max(), 0))
        reached = _reached(curves, budgets, due) & (steps >= curves.steps[curves.starts[:-1], None])
        sampled[~reached] = np.nan
        # A run that reached no milestone keeps an empty entry, and with it its curve.
        reached[:, 0] |= ~reached.any(axis=1)
        step_codes, run_codes = np.nonzero(reached.T)
        entries.append(runs[run_codes])
        slice_codes.append((step_codes + len(slices)).astype(np.int32))
        values.append(sampled[run_codes, step_codes])
        slices += [replace(kinds[code], milestone=step) for step in steps.tolist()]
    names, codes = unite([(slices, np.concatenate(slice_codes))])
    taken = results.take(np.concatenate(entries))
    return replace(taken, slices=names, slice_codes=codes, values=np.concatenate(values)).compacted()


def entry_milestones(results: Results) -> Floats:
    """Give each entry's milestone, or NaN."""
    return np.array([np.nan if s.milestone is None else s.milestone for s in results.slices])[results.slice_codes]


def without_milestones(results: Results, entries: NDArray[np.intp] | slice) -> tuple[tuple[Slice, ...], Codes]:
    """Give the slices that are left without milestones, and the codes of these entries among them."""
    return unite([([replace(s, milestone=None) for s in results.slices], results.slice_codes[entries])])


def _milestones_beside(results: Results, kind: Slice, plain: NDArray[np.intp]) -> list[float]:
    """List the milestones of the results that have no curves, which the curves must meet."""
    slices = [results.slices[code] for code in np.unique(results.slice_codes[plain]).tolist()]
    return [s.milestone for s in slices if s.milestone is not None and replace(s, milestone=None) == kind]


def _group_maxima(values: Floats, groups: NDArray[np.int32]) -> Floats:
    """Give, for each value, the largest in its group."""
    maxima = np.full(int(groups.max()) + 1, -np.inf)
    np.maximum.at(maxima, groups, values)
    return maxima[groups]


def _reached(curves: Curves, budgets: Floats, due: Floats) -> NDArray[np.bool_]:
    firsts, lasts = curves.steps[curves.starts[:-1]], curves.steps[curves.starts[1:] - 1]
    intervals = np.where(curves.best_so_far, 0, (lasts - firsts) / np.maximum(np.diff(curves.starts) - 1, 1))
    short = due - budgets[:, None]
    return np.asarray((short <= _SHORTFALL * due) | (short <= np.minimum(intervals[:, None], _LONGEST_INTERVAL * due)))


def _chosen(curves: Curves, algorithms: NDArray[np.int32], problems: NDArray[np.int32], stated: list[float]) -> Floats:
    """Choose milestones: round steps from where every curve has begun, and the algorithms' budgets."""
    first, last = curves.steps[curves.starts[:-1]].max(), curves.lengths.max()
    if len(stated) > 1:
        return np.unique(stated)
    if curves.records.max() <= _ALL_STEPS_UP_TO and len(own := np.unique(curves.steps)) <= _ALL_STEPS_UP_TO:
        return np.union1d(own, [last])
    ends: list[float] = []
    for budget in np.unique(_group_maxima(curves.lengths, algorithms))[::-1].tolist():
        if not ends or budget < ends[-1] * (1 - _SHORTFALL):
            ends.append(budget)
    # The shortest budget stays, since it is the last milestone that all algorithms reach.
    budgets = np.array([*ends[: _MOST_BUDGETS - 1], ends[-1]])
    grid = _round_steps(last, evenly=not curves.best_so_far.all())
    shortest = min(_group_maxima(curves.lengths, problems).min(), ends[-1])
    if not curves.best_so_far.all() and shortest < last / 2:
        # A problem or an algorithm with a much shorter budget needs steps of its own to show any learning.
        finer = _round_steps(shortest, evenly=True)
        grid = np.union1d(grid, finer[finer <= shortest])
    apart = (np.abs(grid[:, None] - budgets) > _SHORTFALL * np.abs(budgets)).all(axis=1)
    return np.union1d(grid[apart & (grid >= first) & (grid < last)], budgets)


def _round_steps(last: float, *, evenly: bool) -> Floats:
    """Give round steps up to about the last: ten even ones, or else 1, 2 and 5 times the powers of ten."""
    magnitude = int(np.floor(np.log10(max(abs(last), 1e-300))))
    ladder = np.array([float(f"{digit}e{power}") for power in range(magnitude - 4, magnitude + 1) for digit in "125"])
    if not evenly:
        return ladder[ladder >= last / 2000]
    spacing = ladder[min(int(ladder.searchsorted(last / _EVEN_STEPS * (1 - _SHORTFALL))), len(ladder) - 1)]
    return np.array([float(f"{spacing * count:.12g}") for count in range(1, _EVEN_STEPS + 1)])
