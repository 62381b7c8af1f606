"""The results as a report's options select them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.budgets import (
    at_common_steps,
    budget_notes,
    shorter_budgets,
    still_learning,
    with_final_values_kept,
)
from tacostat.analyses.comparison import Comparison
from tacostat.analyses.direction import Decision, ask, directions_of, require_known_metrics
from tacostat.analyses.gaps import gap_notes
from tacostat.analyses.infinities import without_best_infinities
from tacostat.analyses.options import ReportOptions
from tacostat.document import Scope
from tacostat.document.prose import counted, listing
from tacostat.errors import InputError, unknown_name
from tacostat.results import Cube, Direction, Results, Slice, function_number, problem_name, sample_curves
from tacostat.stats.digits import Printing

COMMON_STEPS = (
    "Where the runs on a problem were last recorded at different steps, all are read at the earliest of those, by "
    "linear interpolation if need be."
)


class Study:
    """Hands a report its comparisons, and notes whatever had to be left out of them."""

    def __init__(
        self, results: Results, options: ReportOptions, shifted: Results | None = None, *, figures_only: bool = False
    ) -> None:
        self.options = options
        self.figures_only = figures_only
        """Only a picture will be made, so a report may leave out costly tables and findings."""
        self.shifted = shifted
        """The second upload of `centre-bias`."""
        self.notes: list[str] = list(results.notes)
        self.recorded = self._selected(results)
        """The chosen results, before a problem with a shorter budget gets its final values at later milestones."""
        self.shorter_budgets = shorter_budgets(self.recorded)
        self.notes += budget_notes(self.shorter_budgets)
        self.results = with_final_values_kept(self.recorded, self.shorter_budgets)
        self._whole = results.whole and self._selected(replace(results.whole, infinities=results.infinities))
        self._cubes: dict[Slice, Cube] = {}
        self.is_realigned = False
        """Whether some curves were recorded at different steps, and have been read at a common one."""
        self._learning = still_learning(self.results)
        self._comparisons: dict[Slice, Comparison] = {}

    @cached_property
    def directions(self) -> dict[str | None, Decision]:
        """Each compared metric's direction. Raises a question for those that nothing settles."""
        decisions = directions_of(self.results, self.options.direction, self._cube_of)
        if undecided := [metric for metric, decision in decisions.items() if decision is None]:
            raise ask(self.results, undecided)
        return {metric: decision for metric, decision in decisions.items() if decision}

    def direction(self, metric: str | None) -> Direction:
        """Give a metric's direction. One that is not compared, as in a second upload, takes the first one's."""
        return self.directions.get(metric, next(iter(self.directions.values()))).direction

    def proposal(self, chosen: str | None) -> str:
        """Give the algorithm that the user named, or else the first uploaded or saved one."""
        names, sources = self.results.algorithms, self.results.sources
        if chosen is None:
            own = (name for name in names if name not in sources or sources[name].origin == "saved")
            return next(own, names[0])
        if chosen not in names:
            raise InputError(unknown_name("algorithm", chosen, names))
        return chosen

    def comparison(self, part: Slice) -> Comparison:
        """Give one slice for describing it, with no note. Its failed runs are the worst results."""
        if part not in self._comparisons:
            scope = Scope(part.metric, part.dimension, part.milestone, self.results.milestone_unit)
            self._comparisons[part] = Comparison(
                self._at_common_steps(self._with_failures(self._cube_of(part)), for_claims=False),
                scope,
                self.direction(part.metric),
                self.options.aggregate,
                tolerance=self.options.tolerance or 0,
            )
        return self._comparisons[part]

    def _at_common_steps(self, cube: Cube, *, for_claims: bool) -> Cube:
        if self.results.curves is None or self._learning is None:
            return cube
        if (read := at_common_steps(cube, self.results.curves, self._learning, for_claims=for_claims)) is not cube:
            self.is_realigned = True
            self.notes.append(COMMON_STEPS)
        return read

    def _cube_of(self, part: Slice) -> Cube:
        if part not in self._cubes:
            self._cubes[part] = Cube.of(self.results, part)
        return self._cubes[part]

    def _with_failures(self, cube: Cube) -> Cube:
        if self.options.missing == "worst":
            cube = replace(cube, marked_failed=cube.failed | cube.gaps)
        return cube.with_worst(cube.failed, self.direction(cube.slice.metric))

    def for_claims(self, comparison: Comparison) -> Comparison:
        """Put a comparison under the rules that claims follow: on steps, units, gaps and printed digits."""
        options, part = self.options, comparison.cube.slice
        if self._whole and part in self._whole.slices:
            # The benchmark's problems that an upload lacks are gaps like any others.
            whole = self._whole.select(algorithms=comparison.algorithms, slices=[part])
            comparison = replace(comparison, cube=self._with_failures(Cube.of(whole, part)))
        if (cube := self._at_common_steps(comparison.cube, for_claims=True)) is not comparison.cube:
            comparison = replace(comparison, cube=cube)
        return replace(
            comparison,
            pairwise=True,
            differences=getattr(options, "differences", "absolute"),
            gaps_may_be_failures=options.missing == "auto",
            may_be_rounded=options.tolerance is None,
            printing=Printing.of(comparison.cube.values) if options.tolerance is None else None,
        )

    def comparisons(
        self, *, algorithms: int = 2, problems: int = 1, milestone: str | None = None, for_claims: bool = False
    ) -> list[Comparison]:
        """Give the chosen slices, in order, that hold at least so many algorithms and problems.

        The others are noted; with none left, the reason is the error. `milestone` overrides the option.
        """
        chosen = [self.comparison(part) for part in self._slices(milestone or self.options.milestone)]
        if for_claims:
            chosen = list(map(self.for_claims, chosen))
        usable = []
        gaps: dict[str, list[Scope]] = defaultdict(list)
        for comparison in chosen:
            if reason := _shortfall(comparison, algorithms, problems):
                gaps[f"No comparison was made: {reason}"].append(comparison.scope)
                continue
            usable.append(comparison)
            for gap in self._gaps(comparison):
                gaps[gap].append(comparison.scope)
        if not usable:
            raise InputError(f"This report cannot be made: {_shortfall(chosen[-1], algorithms, problems)}")
        for gap, scopes in gaps.items():
            where = "" if len(scopes) == len(chosen) else f" This holds at {_scopes_text(scopes)}."
            self.notes.append(gap + where)
        return usable

    def slices_up_to(self, last: Slice) -> list[Slice]:
        """Give the slices of one metric and dimension in order, up to this one's milestone; none if it has none."""
        return [
            part
            for part in self.results.measured_slices
            if (part.metric, part.dimension) == (last.metric, last.dimension)
            and part.milestone is not None
            and last.milestone is not None
            and part.milestone <= last.milestone
        ]

    def note_rounding(self, comparison: Comparison) -> None:
        """Warn, for a table of the values as given, where some differ only by one algorithm's rounding."""
        if self.options.tolerance is None and len(close := (tied := self.for_claims(comparison)).close_calls):
            self.notes.append(
                f"Some results on {_problems_text(tied, close)} differ only because one algorithm was printed to fewer "
                "digits. They are ranked as given here, but tie in the tests."
            )

    def _gaps(self, comparison: Comparison) -> list[str]:
        gaps = []
        if absent := [name for name in self.results.algorithms if name not in comparison.algorithms]:
            gaps.append(f"Left out for having no results: {listing(absent, limit=30)}.")
        if comparison.aggregate == "median" and 0 < (single := comparison.cube.counts.max(axis=1) == 1).mean() < 1:
            names = np.array(comparison.algorithms, dtype=object)[single]
            gaps.append(f"No median can be taken for {listing(names, limit=10)}: each single value is used as given.")
        if comparison.cube.relabelled:
            gaps.append(
                f"The algorithms label their {self.results.design} differently, so they were paired in order, the "
                "first with the first. If that is wrong, give each one the same label for all algorithms."
            )
        if len(close := comparison.close_calls):
            problems = _problems_text(comparison, close)
            gaps.append(
                f"Values within {comparison.tolerance:g} of each other count as ties, on {problems}."
                if comparison.tolerance
                else f"Some results on {problems} differ only because one algorithm was printed to fewer digits. "
                "No claim rests on that; tolerance=0 takes all values as exact."
            )
        return [*gaps, *gap_notes(comparison)]

    def _selected(self, results: Results) -> Results:
        options = self.options
        for name in options.algorithm:
            if name not in results.algorithms:
                raise InputError(unknown_name("algorithm", name, results.algorithms))
        excluded = dict.fromkeys(problem_name(name) for name in options.exclude)
        for name in excluded.keys() - results.problems:
            # A benchmark's protocol may have left the function out already, as CEC2017's does F2.
            if results.benchmark is None or function_number(name) is None:
                raise InputError(unknown_name("problem", name, results.problems))
        if excluded:
            self.notes.append(f"Left out on request: {listing(excluded, limit=60)}.")
        selected = results.select(
            algorithms=options.algorithm or None,
            problems=[name for name in results.problems if name not in excluded] if excluded else None,
        )
        selected = self._with_milestone(self._at_dimension(self._of_metric(selected)))
        if not selected.measured_slices:
            raise InputError("No results are left to compare. Keep more algorithms or leave out fewer problems.")
        if selected.infinities:
            selected = without_best_infinities(selected, directions_of(selected, options.direction), self.notes)
        if folds := vars(options).get("folds"):
            return replace(selected, design="folds", folds=folds)
        return selected

    def _of_metric(self, results: Results) -> Results:
        wanted = self.options.metric
        require_known_metrics(self.options.direction, results.metrics or wanted)
        if not wanted:
            return results
        if not results.metrics and len(wanted) == 1:
            self.notes.append(f"The data names no metric; its values were taken to be {wanted[0]}.")
            return results.reslice(lambda part: replace(part, metric=part.metric or wanted[0]))
        chosen = set()
        for typed in wanted:
            alike = [name for name in results.metrics if name.casefold() == typed.casefold()]
            if not alike:
                raise InputError(unknown_name("metric", typed, results.metrics))
            chosen.add(typed if typed in alike else alike[0])
        return results.select(slices=[part for part in results.slices if part.metric in chosen])

    def _at_dimension(self, results: Results) -> Results:
        wanted, known = self.options.dimension, [str(dimension) for dimension in results.dimensions]
        if wanted is None:
            return results
        if not known:
            self.notes.append(f"The data states no dimension; it was taken to be {wanted}.")
            return results.reslice(lambda part: replace(part, dimension=wanted))
        if str(wanted) not in known:
            raise InputError(unknown_name("dimension", str(wanted), known))
        if others := [dimension for dimension in known if dimension != str(wanted)]:
            self.notes.append(f"Only dimension {wanted} is compared; {listing(others)} left out, not averaged in.")
        return results.select(slices=[part for part in results.slices if part.dimension == wanted])

    def _with_milestone(self, results: Results) -> Results:
        """Sample whole curves at the chosen milestone too, if it lies between those that they were sampled at."""
        wanted, known = _milestone_number(self.options.milestone), results.milestones
        if results.curves is None or not known or wanted in known or not 0 < wanted < known[-1]:
            return results
        return sample_curves(results, np.union1d(known, [wanted]))

    def _slices(self, milestone: str) -> Sequence[Slice]:
        slices = self.results.measured_slices
        if milestone.casefold() == "all":
            return slices
        if milestone.casefold() == "last":
            return [self._last(list(run)) for _, run in groupby(slices, lambda s: (s.metric, s.dimension))]
        wanted = _milestone_number(milestone)
        if not self.results.milestones and wanted == 100:
            return slices  # Final results, which Tacolab heads "Evaluations: 100%".
        if chosen := [s for s in slices if s.milestone is not None and math.isclose(s.milestone, wanted)]:
            return chosen
        known = ["all", "last", *(f"{value:.12g}" for value in self.results.milestones)]
        raise InputError(unknown_name("milestone", milestone, known))

    def _last(self, rising: list[Slice]) -> Slice:
        """Find the last milestone that the most algorithms reached, since only an equal budget is a fair comparison."""
        reached = {}
        for part in reversed(rising):
            reached[part] = self._algorithms_at(part)
            if reached[part] == len(self.results.algorithms):
                break
        last = max(reached, key=reached.__getitem__)
        if last != rising[-1]:
            self.notes.append(
                f"Not every algorithm reached the last milestone, so they are compared at "
                f"{self.comparison(last).scope.label}."
            )
        return last

    def _algorithms_at(self, part: Slice) -> int:
        """Count the algorithms that have a result at a milestone. A learning curve needs a record near it."""
        cube = self.comparison(part).cube
        if self.results.curves is None or self._learning is None:
            return len(cube.algorithms)
        read = at_common_steps(cube, self.results.curves, self._learning, for_claims=True)
        return len(cube.algorithms) - int(np.count_nonzero(cube.counts.any(axis=1) & ~read.counts.any(axis=1)))


def by_milestone(comparisons: Sequence[Comparison]) -> list[tuple[Scope, list[Comparison]]]:
    """Group the comparisons that differ only in their milestone, each group with the scope that it shares."""
    shared = groupby(comparisons, lambda comparison: replace(comparison.scope, milestone=None))
    return [(scope, list(run)) for scope, run in shared]


def _milestone_number(typed: str) -> float:
    try:
        return float(typed.removesuffix("%"))
    except ValueError:
        return math.nan


def _problems_text(comparison: Comparison, close_calls: NDArray[np.intp]) -> str:
    return listing((comparison.problems[row] for row in np.unique(close_calls[:, 0]).tolist()), limit=10)


def _shortfall(comparison: Comparison, algorithms: int, problems: int) -> str | None:
    names = comparison.algorithms
    if len(names) < algorithms:
        found = f"only one, named {listing(names)}" if names else "none"
        return (
            f"it needs {counted(algorithms, 'algorithm')}, and the data holds {found}. "
            "Add the results of another algorithm, or choose stored ones from a benchmark."
        )
    if len(comparison.problems) < problems:
        who = "two algorithms have" if comparison.pairwise else "every algorithm has"
        return (
            f"it needs {counted(problems, 'problem')} on which {who} a value, and the data holds "
            f"{len(comparison.problems)}. Add problems, or leave out the algorithms that lack them."
        )
    return None


def _scopes_text(scopes: Sequence[Scope]) -> str:
    labels = [scope.label for scope in scopes]
    return "; ".join(labels if len(labels) <= 6 else [*labels[:4], f"and {len(labels) - 4} more"])
