"""On each problem, the control's runs against each rival's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.differences import failure_signs, failures_in, run_gains, tied_runs
from tacostat.analyses.doubts import PairTest, checked_p_values
from tacostat.analyses.marks import is_significant
from tacostat.analyses.phrases import adjustment_text, method_text
from tacostat.analyses.runs.resampling import overlap_of
from tacostat.analyses.runs.spreads import with_spreads
from tacostat.analyses.study import Study
from tacostat.document import Body
from tacostat.document.claim import Doubt
from tacostat.document.prose import counted
from tacostat.stats.adjust import Adjustment, adjusted_p_values, least_adjusted
from tacostat.stats.batches import batches
from tacostat.stats.mann_whitney import mann_whitney, smallest_p_value
from tacostat.stats.pairs import Pairs, pairs_of
from tacostat.stats.parametric import corrected_t
from tacostat.stats.tails import RankMethod
from tacostat.stats.ties import Floats
from tacostat.work_budget import expect, track

Family = Literal["each problem", "whole table"]
"""Over which tests the p-values are adjusted. A claim that rests on any one cell needs the whole table."""

_BATCH_VALUES = 1 << 18
# With so many runs on each side, no table of any size has too few.
_PLENTY_OF_RUNS = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class ControlTests:
    """Matrices are [problem, rival], over the comparison's problems, and are said of the control."""

    comparison: Comparison
    control: int
    rivals: list[int]
    """Without those that have one value per problem: it may be a mean, which no test can compare with runs."""
    alpha: float
    adjust: Adjustment
    family: Family
    paired: bool
    """Whether the runs are shared folds or resamples, and so had the corrected t test."""
    test: str
    """The method, for a caption."""
    family_p_values: Floats
    """[problem, pair]: first the control's pairs, then any between rivals. NaN is no test."""
    untested_pairs: int = 0
    """Further pairs of the family. They count with p = 1, so that testing them could only lower an adjusted value."""
    checks: Mapping[Doubt, Floats]
    """The family's p-values under each doubt that the data leaves."""
    advantage: Floats
    """Positive where the test favours the control."""

    @property
    def p_values(self) -> Floats:
        return self.family_p_values[:, : len(self.rivals)]

    @property
    def control_name(self) -> str:
        return self.comparison.algorithms[self.control]

    @property
    def rival_names(self) -> list[str]:
        return [self.comparison.algorithms[rival] for rival in self.rivals]

    @property
    def tests(self) -> int:
        """The size of one family."""
        problems, pairs = self.family_p_values.shape
        return int((pairs + self.untested_pairs) * (1 if self.family == "each problem" else problems))

    @cached_property
    def adjusted(self) -> Floats:
        return self._adjusted(self.family_p_values)

    def _adjusted(self, p_values: Floats) -> Floats:
        families = p_values if self.family == "each problem" else p_values.reshape(1, -1)
        untested = self.tests - families.shape[1]
        adjusted = adjusted_p_values(families, self.adjust, alpha=self.alpha, untested=untested)
        return adjusted.reshape(p_values.shape)[:, : len(self.rivals)]

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(
            comparison=self.comparison,
            first=self.control,
            second=self.rivals,
            problem=np.arange(len(self.advantage))[:, None],
            alpha=self.alpha,
            adjusted=self.adjusted,
            advantage=self.advantage,
            checks={doubt: self._adjusted(p_values) for doubt, p_values in self.checks.items()},
        )

    def record(self, body: Body) -> None:
        """Add the claims on each problem to a report. Unadjusted tests make none."""
        if self.is_guarded:
            self.decisions.record(body)

    @cached_property
    def outcomes(self) -> Floats:
        """1 where the control is better, −1 where it is worse, 0 with no claim, and NaN with no test."""
        return np.where(np.isnan(self.p_values), np.nan, self.decisions.outcomes)

    @cached_property
    def tally(self) -> NDArray[np.intp]:
        """[outcome, rival]: the problems on which the control is better, is worse, and has no claim."""
        return np.array([np.count_nonzero(self.outcomes == outcome, axis=0) for outcome in (1, -1, 0)])

    @property
    def undecided(self) -> NDArray[np.intp]:
        """For each rival, the problems with no evidence of a difference. A withheld lead is not among them."""
        return np.asarray(self.tally[2] - np.count_nonzero(self.decisions.leads, axis=0))

    @property
    def adjustment(self) -> str:
        """For a caption, such as "Holm-adjusted over the 7 rivals within each problem"."""
        if self.family == "whole table" and self.tests > 1:
            return adjustment_text(self.adjust, f"all {self.tests:,} tests")
        if self.tests == 1:
            return "one rival, so no adjustment within a problem"
        if self.tests > len(self.rivals):
            return adjustment_text(
                self.adjust, f"all {self.tests:,} pairs within each problem, as no control was named"
            )
        return adjustment_text(self.adjust, f"the {counted(self.tests, 'rival')} within each problem")

    @property
    def is_guarded(self) -> bool:
        """Whether the p-values allow for the number of tests, as the word "significantly" requires."""
        return self.adjust != "none" or self.tests == 1

    @property
    def tested(self) -> list[int]:
        return sorted([self.control, *self.rivals])


@dataclass(frozen=True, eq=False, kw_only=True)
class RunTests(ControlTests):
    """Mann-Whitney or corrected t tests, with their effect sizes."""

    superiority: Floats
    """The chance that a run of the control is the better one, ties counting half: A12, or the share of folds."""

    @property
    def too_few(self) -> bool:
        """No results of so few independent runs could be significant."""
        sizes = np.minimum(self.comparison.run_counts.max(axis=1), _PLENTY_OF_RUNS)
        smallest = smallest_p_value(int(sizes[self.control]), int(sizes[self.rivals].max()))
        possible = is_significant(least_adjusted(smallest, self.tests, self.adjust), self.alpha)
        return not (self.paired or possible or self.tally[:2].any())


def has_runs(comparison: Comparison, control: int) -> bool:
    """Whether the control and some rival have more than one run on some problem."""
    return bool(comparison.has_runs[control] and comparison.has_runs.sum() > 1)


def run_tests_of(
    study: Study,
    comparisons: Sequence[Comparison],
    control: str,
    *,
    named: bool,
    alpha: float,
    method: RankMethod = "auto",
    adjust: Adjustment = "holm",
    family: Family = "each problem",
    test_share: float | None = None,
) -> list[RunTests]:
    """Test each comparison, which `has_runs`: by Mann-Whitney, or for shared runs by the corrected t test.

    Unless the user `named` the control, the p-values are adjusted for the number of all pairs.
    """
    paired = study.results.design != "independent"
    expect(sum(comparison.cube.counts.size for comparison in comparisons), "compared cell")
    analyses = []
    for comparison in track(comparisons, "Testing the runs"):
        index = comparison.index_of(control)
        rivals = [rival for rival in np.flatnonzero(comparison.has_runs).tolist() if rival != index]
        if paired:
            overlap = overlap_of(study, comparison, test_share)
            pair_test: PairTest = partial(corrected_t_tests, rho=overlap.rho)
        else:
            pair_test = partial(mann_whitney_tests, method=method)
        found, checks = run_family(comparison, index, rivals, pair_test, all_pairs=False)
        if paired:
            test = f"Two-sided corrected resampled t tests of Nadeau and Bengio ({overlap.text})"
        else:
            test = f"Two-sided Mann-Whitney tests ({method_text(found[3][~np.isnan(found[0])] == 1, method)})"
            if method != "classic":
                checks = with_spreads(checks, comparison, index, rivals, found[0], found[2], alpha)
        analyses.append(
            RunTests(
                comparison=comparison,
                control=index,
                rivals=rivals,
                alpha=alpha,
                adjust=adjust,
                family=family,
                paired=paired,
                test=test,
                family_p_values=found[0],
                untested_pairs=0 if named else math.comb(len(rivals), 2),
                checks=checks,
                advantage=found[1],
                superiority=found[2],
            )
        )
    return analyses


def run_family(
    comparison: Comparison, control: int, rivals: list[int], test: PairTest, *, all_pairs: bool
) -> tuple[Floats, dict[Doubt, Floats]]:
    """Run a test on the pairs of `ControlTests`. Give its results, [quantity, problem, pair], and their checks."""
    pairs = np.array([(control, rival) for rival in rivals])
    if all_pairs:
        pairs = np.vstack([pairs, np.array(rivals)[pairs_of(len(rivals))]])

    def results(variant: Comparison, of: Pairs) -> list[Floats]:
        parts = batches(len(of), comparison.cube.values[0].size, _BATCH_VALUES)
        return list(np.concatenate([np.stack(test(variant, of[part])) for part in parts], axis=1))

    found = results(comparison, pairs)
    checks = checked_p_values(comparison, pairs, found[0], found[1], results)
    return np.transpose(found, (0, 2, 1)), {doubt: p_values.T for doubt, p_values in checks.items()}


def corrected_t_tests(comparison: Comparison, pairs: Pairs, rho: float) -> Sequence[Floats]:
    """Run the corrected t test as a `PairTest`, with the share of the runs won as a third result."""
    gains = run_gains(comparison, pairs)
    with np.errstate(invalid="ignore"):
        won = ((gains > 0).sum(axis=2) + (gains == 0).sum(axis=2) / 2) / (~np.isnan(gains)).sum(axis=2)
    failed = failures_in(comparison, pairs, gains)
    gains[failed] = failure_signs(gains[failed])
    tests = corrected_t(gains, rho=rho)
    return tests.p_value, tests.estimate, won


def mann_whitney_tests(comparison: Comparison, pairs: Pairs, method: RankMethod = "auto") -> Sequence[Floats]:
    """Run the Mann-Whitney test as a `PairTest`, with A12 and whether it was exact as further results."""
    losses = tied_runs(comparison, pairs)
    one_first = not comparison.widens_ties and (pairs[:, 0] == pairs[0, 0]).all()
    tests = mann_whitney(losses[:, 1], losses[: 1 if one_first else None, 0], method=method)
    return tests.p_value, tests.superiority - 0.5, tests.superiority, tests.exact.astype(np.float64)
