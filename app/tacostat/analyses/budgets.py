"""Unequal budgets: problems that end before the others, and curves that were last recorded at different steps."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.document.prose import listing
from tacostat.results import Cube, Curves, Results
from tacostat.results.codes import Codes, unite
from tacostat.results.cube import Floats, Mask

ShorterBudgets = dict[tuple[str | None, int | None, str], float]
"""The last step of each problem that ends early, by metric, dimension and problem."""

# A log that ends this near the last milestone has reached it.
_REACHED = 0.9
# A table that only describes shows the values as recorded, where their steps differ by no more than this share.
_SAME_STEP = 0.02


def shorter_budgets(results: Results) -> ShorterBudgets:
    """Find the problems on which all algorithms stop before the others' last milestone. A benchmark has none."""
    if len(results.milestones) < 2 or results.benchmark:
        return {}
    kinds, kind_codes = unite([([(part.metric, part.dimension) for part in results.slices], results.slice_codes)])
    steps = np.array([part.milestone or 0 for part in results.slices], dtype=np.float64)[results.slice_codes]
    logged, is_best = np.zeros((2, len(steps)), dtype=bool)
    if results.curves is not None and results.curve_codes is not None:
        logged = results.curve_codes >= 0
        is_best = logged & results.curves.best_so_far[results.curve_codes]
        steps = np.where(logged, results.curves.lengths[results.curve_codes], steps)
    cells, known = (kind_codes, results.problem_codes), ~np.isnan(results.values) | results.failed
    ends, earliest = (np.full((len(kinds), len(results.problems)), start) for start in (-np.inf, np.inf))
    np.maximum.at(ends, cells, np.where(known, steps, -np.inf))
    # Running bests that end at different steps have converged or reached a target, which is no budget.
    np.minimum.at(earliest, cells, np.where(is_best, steps, np.inf))
    short = (ends > 0) & (ends < ends.max(axis=1, keepdims=True) * (_REACHED if logged.any() else 1))
    short &= earliest >= ends * _REACHED
    return {(*kinds[k], results.problems[p]): float(ends[k, p]) for k, p in np.argwhere(short).tolist()}


def with_final_values_kept(results: Results, budgets: ShorterBudgets) -> Results:
    """Repeat each of these problems' final values at the later milestones. Whole logs are sampled so already."""
    if not budgets or (results.curve_codes is not None and (results.curve_codes >= 0).all()):
        return results
    ends = np.array(
        [[budgets.get((s.metric, s.dimension, name), np.nan) for name in results.problems] for s in results.slices]
    )
    milestones = np.array([part.milestone or 0 for part in results.slices])
    end, step = ends[results.slice_codes, results.problem_codes], milestones[results.slice_codes]
    plain = np.full(len(step), True) if results.curve_codes is None else results.curve_codes < 0
    final, entries = np.flatnonzero(plain & (step == end)), [np.flatnonzero(~(plain & (step > end)))]
    codes = [results.slice_codes[entries[0]]]
    for code, part in enumerate(results.slices):
        alike = np.array([(s.metric, s.dimension) == (part.metric, part.dimension) for s in results.slices])
        entries.append(final[(alike & (milestones < milestones[code]))[results.slice_codes[final]]])
        codes.append(np.full(len(entries[-1]), code, dtype=np.int32))
    return replace(results.take(np.concatenate(entries)), slice_codes=np.concatenate(codes))


def budget_notes(budgets: ShorterBudgets) -> list[str]:
    """Say which problems keep their final values."""
    ends = dict.fromkeys(f"{problem} ({end:,.12g})" for (_, _, problem), end in budgets.items())
    note = "These problems end early for all algorithms, and keep their final values after that"
    return [f"{note}: {listing(ends, limit=10)}."] if ends else []


def still_learning(results: Results) -> Mask | None:
    """Find the curves whose value between two records is unknown; None if there are none.

    These are learning curves, and logs that improve at every one of their even steps. A budget of evaluations is the
    algorithm's to spend, so there a best so far holds until the next record.
    """
    if (curves := results.curves) is None:
        return None
    learning, firsts, lasts = ~curves.best_so_far, curves.starts[:-1], curves.starts[1:] - 1
    if results.milestone_unit != "evaluations" and (smooth := (lasts - firsts > 2) & ~learning).any():
        interval = curves.steps[np.minimum(firsts + 2, lasts)] - curves.steps[np.minimum(firsts + 1, lasts)]
        smooth &= np.abs(curves.steps[lasts] - curves.steps[firsts] - interval * (lasts - firsts)) <= 2 * interval
        if smooth.any():
            repeats = np.append(np.diff(curves.values) == 0, False)
            repeats[lasts] = False
            learning |= smooth & ~np.logical_or.reduceat(repeats, firsts)
    return learning if learning.any() else None


def at_common_steps(cube: Cube, curves: Curves, learning: Mask, *, for_claims: bool) -> Cube:
    """Read each problem's runs at the earliest of their last records by the milestone, so that none gains by its log.

    A learning curve with no record there is interpolated. One whose last record is well before the others' holds none
    of them back, and for claims it has a gap unless its next record is near. The cube itself is returned if no value
    changes.
    """
    if cube.curve_codes is None or (milestone := cube.slice.milestone) is None:
        return cube
    at = np.nonzero((cube.curve_codes >= 0) & np.isfinite(cube.values))
    codes, problems = cube.curve_codes[at], at[1]

    def of_problem(extreme: np.ufunc, steps: Floats) -> Floats:
        found = np.full(len(cube.problems), np.nan)
        extreme.at(found, problems, steps)
        return found[problems]

    records = _last_records(curves, codes, np.full(len(codes), milestone))
    latest, following = curves.steps[records], curves.steps[np.minimum(records + 1, curves.starts[codes + 1] - 1)]
    newest = of_problem(np.fmax, latest)
    # A best so far that stopped early, as on reaching its target, keeps its value and holds no other run back.
    stopped = curves.best_so_far[codes] & (curves.lengths[codes] < _REACHED * newest)
    sparse = learning[codes] & (latest < _REACHED * newest) & (following > newest)
    common = of_problem(np.fmin, np.where(learning[codes] & ~stopped & ~sparse, latest, np.nan))
    common = np.where(np.isnan(common) & sparse, newest, common)
    common = np.maximum(common, of_problem(np.fmax, curves.steps[curves.starts[codes]]))
    slack = 0 if for_claims else _SAME_STEP
    if not (moved := (latest > common + slack * np.abs(common)) | sparse).any():
        return cube
    unknown = np.zeros(cube.values.shape, dtype=bool)
    unknown[at] = for_claims & sparse & (_REACHED * following > newest)
    codes, common = codes[moved], common[moved]
    before = _last_records(curves, codes, common)
    (start, end), (first, second) = (column[[before, before + 1]] for column in (curves.steps, curves.values))
    share = learning[codes] * np.isfinite(second) * (common - start) / (end - start)
    values = cube.values.copy()
    with np.errstate(invalid="ignore"):
        values[tuple(axis[moved] for axis in at)] = np.where(share > 0, first * (1 - share) + second * share, first)
    values[unknown] = np.nan
    return replace(cube, values=values, marked_missing=cube.gaps | unknown if unknown.any() else cube.marked_missing)


def _last_records(curves: Curves, codes: Codes, steps: Floats) -> NDArray[np.int64]:
    """Find each curve's last point at or before its own step, or else its first, by bisecting all at once."""
    found, lasts = curves.starts[codes], curves.starts[codes + 1] - 1
    for bit in reversed(range(int((lasts - found).max(initial=0)).bit_length())):
        tried = np.minimum(found + 2**bit, lasts)
        found = np.where(curves.steps[tried] <= steps, tried, found)
    return found
