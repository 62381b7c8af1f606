"""The parametric tests within each problem."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.doubts import PairTest
from tacostat.analyses.pairs.pairings import Pairings
from tacostat.analyses.runs.resampling import Overlap
from tacostat.analyses.runs.tests import ControlTests, corrected_t_tests, mann_whitney_tests, run_family
from tacostat.document import Style, Table
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.anova import one_way_anovas
from tacostat.stats.moments import Moments
from tacostat.stats.pairs import Pairs
from tacostat.stats.parametric import independent_t_tests
from tacostat.stats.ties import Floats


def run_t_tests(
    pairings: Pairings, moments: Moments, *, overlap: Overlap | None, pooled: bool, alpha: float
) -> ControlTests:
    """Test the subject against each rival. `moments` is [problem, algorithm]; shared runs have an `overlap`."""
    comparison, control = pairings.comparison, pairings.subject
    rivals = [index for index in range(len(comparison.algorithms)) if index != control]
    if overlap:
        test: PairTest = partial(corrected_t_tests, rho=overlap.rho)
        name = f"corrected resampled t tests ({overlap.text})"
    else:
        test = partial(_independent_t_tests, moments=moments, pooled=pooled)
        name = "Student's t tests" if pooled else "Welch's t tests"
        name += " (Mann-Whitney's where a run failed)" * bool(np.isinf(moments.mean).any())
    found, checks = run_family(comparison, control, rivals, test, all_pairs=not pairings.named)
    return ControlTests(
        comparison=comparison,
        control=control,
        rivals=rivals,
        alpha=alpha,
        adjust="holm",
        family="each problem",
        paired=overlap is not None,
        test=f"Two-sided {name}",
        family_p_values=found[0],
        checks=checks,
        advantage=found[1][:, : len(rivals)],
    )


def _independent_t_tests(comparison: Comparison, pairs: Pairs, moments: Moments, pooled: bool) -> Sequence[Floats]:
    """Run the t test as a `PairTest`. Means that tie have p = 1. A failed run has no size, so its pair is ranked."""
    if comparison.rounding_favoured_first:
        moments = Moments.of(comparison.runs.swapaxes(0, 1))
    first, second = moments[:, pairs[:, 0]], moments[:, pairs[:, 1]]
    tied = comparison.widens_ties and comparison.too_close(first.mean.T, second.mean.T, pairs)
    if comparison.rounding_favoured_first:
        errors = comparison.rounding_errors[comparison.kept][:, pairs].sum(axis=2)
        first = replace(first, mean=first.mean + comparison.sign * errors)
    test = independent_t_tests(first, second, pooled=pooled)
    found = np.array([np.where(tied, 1.0, test.p_value.T), -comparison.sign * np.sign(test.estimate.T)])
    if (failed := (np.isinf(first.mean) | np.isinf(second.mean)).T).any():
        p_values, advantage, *_ = mann_whitney_tests(comparison, pairs)
        # The algorithm that fails more often has the worse mean, however its other runs rank.
        rates = np.isposinf(comparison.sign * comparison.runs).sum(axis=2) / np.maximum(comparison.run_counts, 1)
        opposed = advantage * (rates[pairs[:, 0]] - rates[pairs[:, 1]]) > 0
        found = np.where(failed, [np.where(opposed, 1, p_values), advantage], found)
    if comparison.first_gaps_fail:
        # A gap may hide any size.
        found[0, comparison.cube.gaps[pairs[:, 0]][:, comparison.kept].any(axis=2) & ~failed] = np.nan
    return list(found)


def anova_by_problem(pairings: Pairings, moments: Moments) -> Table:
    test = one_way_anovas(moments)
    columns = (test.statistic, np.broadcast_to(test.df, test.df2.shape), test.df2, test.p_value)
    return Table(
        id="anova-by-problem",
        title="Analysis of variance on each problem",
        caption="One-way ANOVA of the algorithms' runs; the last column has Holm's adjustment over the problems. "
        "F is missing where no algorithm's runs vary, or one is infinite.",
        guide="A small p-value says that the means on that problem are not all equal, but not which of them differ.",
        scope=pairings.comparison.scope,
        index=pairings.comparison.problems,
        columns=["F", "df", "df2", "p-value", "Holm"],
        data=list(zip(*(column.tolist() for column in (*columns, adjusted_p_values(test.p_value))), strict=True)),
        style=[Style.FIXED, Style.COUNT, Style.COUNT, Style.P_VALUE, Style.P_VALUE],
    )
