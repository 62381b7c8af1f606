"""A single test on a file of results: it gets the values as the reports take them, and is checked by their rules."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from propcache.api import cached_property
from pydantic import BaseModel, ConfigDict

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.direction import ask, decide
from tacostat.analyses.options import AcrossProblemsOptions, Differences, Folds, Missing, Tolerance
from tacostat.analyses.runs.resampling import HeldOutShare, overlap_of
from tacostat.analyses.study import Study
from tacostat.document.prose import listing
from tacostat.errors import InputError
from tacostat.procedures.examples import Columns
from tacostat.results import Direction, Results, Slice
from tacostat.stats.ties import Floats

# The worst result stands so many times as far out as any value, so that its differences are the largest too.
_BEYOND = 1000


class RuleOptions(BaseModel):
    """The options of the reports that also apply to a test on a file of results."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    differences: Differences = "auto"
    missing: Missing = "auto"
    tolerance: Tolerance = None
    folds: Folds = None
    test_share: HeldOutShare = None


class _StudyOptions(AcrossProblemsOptions):
    folds: Folds = None


@dataclass(frozen=True)
class ResultsSource:
    """The part of a file of results that a test's columns come from."""

    results: Results
    part: Slice
    problem: str | None
    """The problem whose runs are the rows; None for a row for each problem."""

    def direction(self, settings: Sequence[str] = ()) -> Direction | None:
        decision = decide(self.results, self.part.metric, settings)
        return decision.direction if decision else None

    def ask_for_direction(self) -> InputError:
        return ask(self.results, [self.part.metric])


@dataclass(frozen=True)
class Selection:
    """The algorithms that a test compares, under the rules that the reports' claims follow."""

    source: ResultsSource
    names: Sequence[str]
    direction: Direction | None
    rules: RuleOptions

    @cached_property
    def study(self) -> Study:
        options = _StudyOptions(direction=(self.direction or "min",), **self.rules.model_dump(exclude={"test_share"}))
        results = self.source.results
        if results.infinities:
            # Only the values that are tested are asked about.
            tested = np.isin(results.algorithms, self.names)[results.algorithm_codes]
            tested &= np.array([self.source.problem in (None, name) for name in results.problems])[
                results.problem_codes
            ]
            tested &= np.array([part.metric == self.source.part.metric for part in results.slices])[results.slice_codes]
            results = replace(results, values=np.where(np.isinf(results.values) & ~tested, np.nan, results.values))
        return Study(results, options)

    @cached_property
    def comparison(self) -> Comparison:
        whole, problem = self.study.for_claims(self.study.comparison(self.source.part)), self.source.problem
        # Without a direction there is no worst result, and nobody is claimed to be better.
        whole = replace(
            whole,
            differences="relative" if whole.relative else "absolute",
            gaps_may_be_failures=whole.gaps_may_be_failures and self.direction is not None,
        )
        problems = np.array([problem in (None, name) for name in whole.cube.problems])
        return whole.select(np.isin(whole.algorithms, self.names), problems)

    @property
    def columns(self) -> dict[str, Floats]:
        """Each algorithm's runs, or its mean on each problem. A failure is infinitely bad."""
        cube = self.comparison.cube
        return dict(zip(cube.algorithms, cube.means if self.source.problem is None else cube.values[:, 0], strict=True))

    @property
    def shares_runs(self) -> bool:
        """Whether the rows are folds or resamples, which are correlated."""
        return self.source.problem is not None and self.study.results.design != "independent"

    def correlation(self) -> tuple[float, list[str]]:
        """Find the correlation of shared runs, and the notes on what that assumes."""
        known = len(self.study.notes)
        return overlap_of(self.study, self.comparison, self.rules.test_share).rho, self.study.notes[known:]

    def failed_as_worst(self, *, by_rank: bool) -> tuple[Columns, list[str]]:
        """Give columns with finite stand-ins for failed runs and infinite results, and a note; nothing if none are."""
        cube = self.comparison.cube
        failing = [name for name, failed in zip(cube.algorithms, cube.failed, strict=True) if failed.any()]
        infinite = list(compress(cube.algorithms, np.asarray(np.isinf(cube.values).any(axis=(1, 2)))))
        if not infinite:
            # The user may have said that infinite results are missing runs.
            said = self.study.notes[len(self.source.results.notes) :]
            return (self.columns, said) if self.source.results.infinities else ({}, [])
        note = f"Some results of {listing(infinite, limit=10)} are infinite, and rank beyond all others."
        if failing:
            note = f"Some runs of {listing(failing, limit=10)} failed, and count as the worst possible result."
        if not by_rank:
            raise InputError(f"{note} They have no size, so use a test of ranks.")
        if failing and self.direction is None:
            raise self.source.ask_for_direction()
        values = _finite(np.array([*self.columns.values()]))
        return dict(zip(cube.algorithms, values, strict=True)), [note]


def _finite(values: Floats) -> Floats:
    """Replace infinities by values far beyond all others."""
    finite = values[np.isfinite(values)]
    far = min(_BEYOND * float(np.abs(finite).max(initial=0)) or 1, sys.float_info.max / 2)
    return np.nan_to_num(values, nan=np.nan, posinf=far, neginf=-far)
