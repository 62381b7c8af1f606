"""The runs of one metric and dimension as curves, and what is measured of each: its time to a target, and its area."""

import re
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.analyses.direction import is_time
from tacostat.analyses.options import Differences
from tacostat.analyses.study import Study
from tacostat.analyses.targets.linking import Indices, improvement_logs, linked_runs, on_common_steps
from tacostat.benchmarks.suites import shipped
from tacostat.document import Scope
from tacostat.document.prose import listing
from tacostat.results import Cube, Curves, Direction, Results
from tacostat.results.direction import known_direction, metric_words
from tacostat.stats.digits import Printing
from tacostat.stats.profiles import ERROR_TARGETS, range_shares
from tacostat.stats.runtimes import first_hits, log_attainment, mean_heights
from tacostat.stats.ties import Floats, rounded

DEFAULT_TARGET = 1e-8
NEAR_THE_BEST = 0.1
"""Values that are not errors have their default target this share of the way from the best value to the worst."""

LOG_FORMATS = ("coco", "iohexperimenter")
_ERROR = re.compile(r"\b(errors?|err|errores|regret)\b")
_ERROR_FALL = 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class Progress:
    """Arrays by run are [algorithm, problem, run], with NaN where there is no run."""

    study: Study
    scope: Scope
    direction: Direction
    cube: Cube
    """Its values are indices of `curves`, which hold losses. A failed run need not have one."""
    curves: Curves
    milestones: list[float]
    """Those at which tables show the curves; none for final results."""
    references: Floats
    """[problem]: the best-known values, or NaN."""

    @classmethod
    def of(
        cls, study: Study, scope: Scope, direction: Direction, *, until: float = np.inf, final_results: bool = False
    ) -> Self:
        """Gather the runs of a scope, up to a step. Algorithms with only final values stay if `final_results`."""
        parts = [s for s in study.recorded.slices if (s.metric, s.dimension) == (scope.metric, scope.dimension)]
        results = study.recorded.select(slices=parts)
        references = results.references_at(parts[0])
        if not final_results:
            results = _with_curves_only(results, study.notes)
        cube, curves = linked_runs(results)
        if study.options.missing == "worst":
            cube = replace(cube, marked_failed=cube.failed | cube.gaps)
        progress = cls(
            study=study,
            scope=scope,
            direction=direction,
            cube=cube,
            curves=replace(curves, values=rounded(curves.values if direction == "min" else -curves.values)),
            milestones=[milestone for milestone in results.milestones if milestone <= until],
            references=np.array([references.get(name, np.nan) for name in cube.problems]),
        )
        marked = replace(progress.curves, best_so_far=improvement_logs(progress.curves, progress.owners[0]))
        curves = on_common_steps(marked, *progress.owners)
        if curves is not marked:
            study.notes.append(
                "The runs were recorded at different steps. On each problem all are read at the steps of the algorithm "
                "that recorded least often, each with its last value by then."
            )
        # From here on only the changes of value count, so repeated records need not be restored.
        curves = replace(curves, repeats=None)
        return replace(progress, curves=curves.until(until) if until < np.inf else curves)

    @classmethod
    def up_to(cls, study: Study, final: Comparison) -> Self:
        """Gather the runs that lead to a comparison: whole, or up to its milestone if the user named one."""
        scope, named = final.scope, study.options.milestone.casefold() not in ("all", "last")
        until = scope.milestone if named and scope.milestone is not None else np.inf
        return cls.of(study, replace(scope, milestone=None), final.direction, until=until)

    @cached_property
    def _has_curve(self) -> Mask:
        return np.asarray(~np.isnan(self.cube.values))

    @cached_property
    def _curve_of_run(self) -> Indices:
        return np.nan_to_num(self.cube.values).astype(np.intp)

    @cached_property
    def owners(self) -> Indices:
        """[algorithm or problem, curve]."""
        owners = np.zeros((2, len(self.curves)), dtype=np.intp)
        owners[:, self._curve_of_run[self._has_curve]] = np.nonzero(self._has_curve)[:2]
        return owners

    @cached_property
    def _problem_of_point(self) -> Indices:
        return np.repeat(self.owners[1], np.diff(self.curves.starts))

    @cached_property
    def runs(self) -> Mask:
        """Which runs were made, the failed ones included."""
        return np.asarray(self._has_curve | self.cube.failed)

    @cached_property
    def complete(self) -> Mask:
        """Which problems every algorithm has a run of."""
        return np.asarray(self.runs.any(axis=2).all(axis=0))

    def by_run(self, by_curve: NDArray[Any], if_failed: float | None = None) -> Floats:
        """Lay out one number for each curve. Failed runs get `if_failed`, if it is given."""
        values = np.where(self._has_curve, by_curve[self._curve_of_run], np.nan)
        return values if if_failed is None else np.where(self.cube.failed, if_failed, values)

    def mean_weights(self, problems: Mask) -> Floats:
        """Give the weights [algorithm, curve] of a mean over these problems' means. A failed run counts as 0."""
        algorithm, problem = self.owners
        counted = np.zeros(len(self.curves), dtype=bool)
        counted[self._curve_of_run[self._has_curve & ~self.cube.failed]] = True
        weights = (
            counted * problems[problem] / (np.maximum(self.runs.sum(axis=2), 1)[algorithm, problem] * problems.sum())
        )
        return np.asarray((algorithm == np.arange(len(self.cube.algorithms))[:, None]) * weights)

    @cached_property
    def extremes(self) -> Floats:
        """[best or worst, problem]: the finite losses that any run records."""
        losses = np.where(np.isfinite(self.curves.values), self.curves.values, np.nan)
        ends = [self.by_run(way.reduceat(losses, self.curves.starts[:-1]), np.nan) for way in (np.fmin, np.fmax)]
        return np.array([np.fmin.reduce(ends[0], axis=(0, 2)), np.fmax.reduce(ends[1], axis=(0, 2))])

    @cached_property
    def are_errors(self) -> bool:
        """Whether the values are distances to an optimum of 0. Costs such as tour lengths never come near it."""
        results, best = self.study.results, self.extremes[0]
        if self.direction == "max" or (best < -DEFAULT_TARGET).any() or is_time(self.scope.metric):
            return False
        if (np.abs(self.references) > 0).any():
            return False
        stated = results.benchmark in shipped() or results.layout.split(", ")[0] in LOG_FORMATS
        named = _ERROR.search(metric_words(self.scope.metric or "")) is not None
        near_zero = best <= ERROR_TARGETS[0]
        if known_direction(self.scope.metric) == "min":
            # A makespan or a validation loss can be small too, but only errors fall by orders of magnitude.
            near_zero &= best * _ERROR_FALL <= self.extremes[1]
        return stated or named or bool(np.mean(near_zero) >= 0.5)

    @cached_property
    def only_improves(self) -> bool:
        """Whether every curve is a running best. A learning curve is not."""
        worsens = self.curves.values[1:] > self.curves.values[:-1]
        worsens[self.curves.starts[1:-1] - 1] = False
        return not worsens.any()

    def distances(self, losses: Floats, points: slice = slice(None)) -> Floats:
        """Give the points' errors, or else their shares of the way from their problem's best to its worst."""
        return losses if self.are_errors else range_shares(losses, *self.extremes[:, self._problem_of_point[points]])

    def thresholds(self, target: float | None) -> tuple[Floats, str]:
        """Give each problem's target as a loss, and its description."""
        sign, count = 1 if self.direction == "min" else -1, len(self.cube.problems)
        if target is not None or self.are_errors:
            target = DEFAULT_TARGET if target is None else target
            side = "most" if sign > 0 else "least"
            return np.full(count, sign * target), f"a value of at {side} {number_text(target)}"
        if not np.isnan(self.references).any():
            return sign * self.references, "the problem's best-known value"
        best, worst = self.extremes
        text = f"{1 - NEAR_THE_BEST:.0%} of the way from the worst value recorded on the problem to the best"
        return best * (1 - NEAR_THE_BEST) + worst * NEAR_THE_BEST, text

    def meets(self, target: float | None) -> Mask:
        """Tell which points are at their problem's target, or within the tolerance of it."""
        limits = rounded(self.thresholds(target)[0] + (self.study.options.tolerance or 0))
        return np.asarray(self.curves.values <= limits[self.owners[1]].repeat(np.diff(self.curves.starts)))

    def hits(self, target: float | None) -> Floats:
        """Give the step at which each run first meets its target, and infinity if it never does or failed."""
        return self.by_run(first_hits(self.curves.starts, self.curves.steps, self.meets(target)), np.inf)

    def algorithm_budgets(self, hits: Floats) -> Floats:
        """Give each algorithm's budget on each problem; infinity where it only ever stopped on reaching the target.

        A running best that stops early keeps its value up to its algorithm's longest run, unless the problem's own
        budget is shorter for all.
        """
        longest = np.fmax.reduce(self.by_run(self.curves.lengths, np.nan), axis=2)
        if not self.only_improves:
            return np.asarray(longest)
        unsolved = np.isinf(hits) & ~self.cube.failed
        overall = np.where(unsolved.any(axis=(1, 2)), np.fmax.reduce(longest, axis=1), np.inf)
        own = np.where(unsolved.any(axis=(0, 2)), np.fmax.reduce(longest, axis=0), self.curves.lengths.max())
        return np.asarray(np.where(np.isnan(longest), np.nan, np.minimum(overall[:, None], own)))

    def budgets(self, hits: Floats) -> Floats:
        """Give each problem's budget that all algorithms had, since only an equal budget is a fair comparison."""
        shortest: Floats = np.fmin.reduce(self.algorithm_budgets(hits), axis=0)
        return np.nan_to_num(shortest, nan=self.curves.lengths.max())

    def areas(self, budgets: Floats, *, for_claims: bool = False) -> Floats:
        """Give each run's mean attainment over its problem's budget, from 0 to 1. For errors, that is the AOCC."""
        curves, problems = self.curves, self.owners[1]
        losses = self._at_common_digits() if for_claims and self.study.options.tolerance is None else curves.values
        begins = np.fmax.reduce(self.by_run(curves.steps[curves.starts[:-1]], np.nan), axis=(0, 2), initial=-np.inf)
        if self.scope.milestone_unit == "evaluations":
            # The first evaluation counts too.
            begins[begins == 1] = 0
        begins = np.where(np.isinf(begins), budgets, np.minimum(begins, budgets))
        areas = np.empty(len(curves))
        for own, points, batch in curves.batches():
            distances = self.distances(losses[points], points)
            heights = np.nan_to_num(log_attainment(distances) if self.are_errors else 1 - distances.clip(0, 1))
            areas[own] = mean_heights(batch.starts, batch.steps, heights, begins[problems[own]], budgets[problems[own]])
        return self.by_run(areas, 0)

    def _at_common_digits(self) -> Floats:
        """Cut all losses to the digits that every algorithm prints, so that rounding makes no winner."""
        losses, printing = self.curves.values, Printing.of(self.by_run(self.curves.finals))
        return losses if printing is None else printing.coarsest(axis=0).rounded(losses, losses)

    def comparison(self, by_run: Floats, direction: Direction) -> Comparison:
        """Put a measure of each run under the rules of claims. Times differ relatively, and areas absolutely."""
        cube = replace(self.cube, values=by_run, marked_failed=self.cube.failed | np.isinf(by_run))
        options = self.study.options
        differences: Differences = getattr(options, "differences", "auto")
        if differences == "auto":
            differences = "relative" if direction == "min" else "absolute"
        return Comparison(
            cube,
            self.scope,
            direction,
            options.aggregate,
            pairwise=True,
            differences=differences,
            gaps_may_be_failures=options.missing == "auto",
        )


def number_text(value: float) -> str:
    """Spell a target as people type it, such as 1e-8 or 200."""
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.10g}")


def _with_curves_only(results: Results, notes: list[str]) -> Results:
    """Leave out the algorithms that have neither logs nor values at two milestones."""
    logged = np.zeros(len(results.algorithms), dtype=bool)
    if results.curve_codes is not None:
        logged[results.algorithm_codes[results.curve_codes >= 0]] = True
    followed = logged | [len(parts) > 1 for parts in results.slices_by_algorithm().values()]
    if followed.all() or not followed.any():
        return results
    left_out = listing(compress(results.algorithms, ~followed), limit=10)
    notes.append(f"Left out for having results at one milestone only: {left_out}.")
    return results.select(algorithms=list(compress(results.algorithms, followed)))
