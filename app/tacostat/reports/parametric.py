"""T tests and the analysis of variance, under advice on whether they are safe."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.differences import failure_signs, failures_in, gains
from tacostat.analyses.doubts import checked_p_values
from tacostat.analyses.marks import is_significant
from tacostat.analyses.omnibus import overall_caveat
from tacostat.analyses.options import Alpha, Control, Differences, Folds, ReportOptions
from tacostat.analyses.pairs.pairings import Pairings
from tacostat.analyses.parametric_advice import ProblemChecks, RunChecks
from tacostat.analyses.phrases import NAMES_LISTED, differences_text
from tacostat.analyses.runs.resampling import HeldOutShare, overlap_of
from tacostat.analyses.runs.samples import with_runs
from tacostat.analyses.runs.t_tests import anova_by_problem, run_t_tests
from tacostat.analyses.runs.tables import run_p_values_table, tally_findings, tally_table
from tacostat.analyses.study import Study
from tacostat.document import Body, Finding, Style, Table
from tacostat.document.prose import counted, listing, p_equals
from tacostat.errors import InputError
from tacostat.reports.declaration import ReportType
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.anova import repeated_measures_anova
from tacostat.stats.batches import batches
from tacostat.stats.moments import Moments
from tacostat.stats.pairs import Pairs
from tacostat.stats.parametric import corrected_t, paired_t_tests
from tacostat.stats.ties import Floats


class ParametricOptions(ReportOptions):
    alpha: Alpha = 0.05
    control: Control = None
    differences: Differences = "auto"
    variances: Literal["unequal", "equal"] = Field(
        "unequal", description="Within a problem: Welch's t test, or Student's, which needs equal variances."
    )
    folds: Folds = None
    test_share: HeldOutShare = None


def build(study: Study, options: ParametricOptions) -> Body:
    """Advice on whether parametric tests are safe, and then the tests.

    Across problems: repeated-measures ANOVA and paired t tests. Within each problem: one-way ANOVA and t tests on the
    runs, or the corrected resampled t test on shared folds.
    """
    shared = study.results.design != "independent"
    plans = [
        (
            Pairings.of(comparison, options.control) if len(comparison.problems) > 1 else None,
            _run_pairings(study, comparison, options.control),
        )
        for comparison in comparisons_with(study, options.control, for_claims=True)
    ]
    if not any(across or within for across, within in plans):
        raise InputError("Parametric tests need at least 2 problems, or several runs of 2 algorithms. Add either.")
    body = Body()
    for across, within in plans:
        checks = within and RunChecks(within.comparison, options.alpha, shared)
        complete = across and replace(across.comparison, pairwise=False)
        if complete and len(complete.problems) < 2:
            complete = None
            body.notes.append("The ANOVA across problems and its checks need 2 problems that every algorithm has.")
        if complete:
            body.findings.append(Finding(ProblemChecks(complete, options.alpha).advice(), complete.scope))
        if checks:
            body.findings.append(Finding(checks.advice(), checks.comparison.scope))
        if complete:
            _add_anova(body, complete, options)
        if across:
            _add_paired(body, across, options)
        if within and checks:
            _add_within(body, study, within, checks, options)
    return body


def _run_pairings(study: Study, comparison: Comparison, control: str | None) -> Pairings | None:
    repeated = with_runs(study, comparison, algorithms=2)
    if repeated is None or control not in (None, *repeated.algorithms):
        study.notes.append("No test was made within problems: that needs several runs of the control and of a rival.")
        return None
    return Pairings.of(repeated, control)


def _add_anova(body: Body, comparison: Comparison, options: ParametricOptions) -> None:
    try:
        test = repeated_measures_anova(comparison.weighable_values)
    except InputError:
        body.notes.append("No ANOVA was made across problems: it needs finite differences that vary between problems.")
        return
    epsilon = test.epsilon
    body.tables.append(
        Table(
            id="anova",
            title="Analysis of variance across problems",
            caption=f"Repeated-measures ANOVA over {counted(len(comparison.problems), 'problem')}, plain and with "
            "Greenhouse and Geisser's correction for pairs whose differences vary unequally."
            + " Each problem's values were divided by their mean size, so that no unit matters."
            * comparison.relative,
            guide="A small p-value says that the algorithms' means are not all equal. Trust the corrected one.",
            scope=comparison.scope,
            index=["Repeated measures", "Greenhouse-Geisser"],
            columns=["F", "df", "df2", "p-value"],
            data=[
                [test.statistic, test.df, test.df2, test.p_value],
                [test.statistic, test.df * epsilon, test.df2 * epsilon, test.corrected_p_value],
            ],
            style=[Style.FIXED, Style.FIXED, Style.FIXED, Style.P_VALUE],
        )
    )
    if len(comparison.algorithms) > 2:
        found, caveat = "no evidence", ""
        if is_significant(test.corrected_p_value, options.alpha):
            found, caveat = "evidence", overall_caveat(comparison, options.alpha)
        p_value = p_equals(test.corrected_p_value, options.given_precision, options.alpha)
        text = f"Across problems, ANOVA finds {found} that the algorithms' means differ ({p_value}).{caveat}"
        body.findings.append(Finding(text, comparison.scope))


def _add_paired(body: Body, pairings: Pairings, options: ParametricOptions) -> None:
    comparison = pairings.comparison
    p_values, advantage, means, statistics = _paired_t_tests(comparison, pairings.pairs)
    checks = checked_p_values(comparison, pairings.pairs, p_values, advantage, _paired_t_tests)
    adjusted, checks = adjusted_p_values(p_values), {doubt: adjusted_p_values(p) for doubt, p in checks.items()}
    decisions = pairings.decisions(options.alpha, adjusted, advantage, checks)
    decisions.record(body)
    by_sign = " Where a run failed, the test takes only the signs." * bool((np.isnan(means) & (p_values >= 0)).any())
    weights = "Each problem weighs the same, whatever its unit."
    if not comparison.relative:
        weights = "These tests compare means, so the problems with the largest values weigh the most."
    body.tables.append(
        Table(
            id="paired-t",
            title="Paired t tests across problems",
            caption=f"Two-sided paired t tests of {differences_text(comparison)}, with Holm's "
            "adjustment over the pairs shown. Differences and marks are said of the first algorithm of each pair."
            + by_sign
            + decisions.legend,
            guide=weights,
            scope=comparison.scope,
            index=pairings.labels,
            columns=["Mean difference", "t", "p-value", "Holm"],
            data=np.column_stack(
                [-comparison.sign * means, -comparison.sign * statistics, p_values, adjusted]
            ).tolist(),
            style=[Style.FIXED if comparison.relative else comparison.style, Style.FIXED, Style.P_VALUE, Style.P_VALUE],
            **decisions.in_last_column(4),
        )
    )
    if untested := [label for label, p in zip(pairings.labels, adjusted, strict=True) if np.isnan(p)]:
        body.notes.append(
            f"No paired t test was made for {listing(untested, limit=NAMES_LISTED)}: "
            "the difference is the same on every problem."
        )
    findings = [*_paired_findings(pairings, decisions), *pairings.withheld_findings(decisions)]
    body.findings += (Finding(text, comparison.scope) for text in findings)


def _paired_t_tests(comparison: Comparison, pairs: Pairs) -> list[Floats]:
    """Run the paired t test as a `PairTest`, with the first's mean gain and t as further results."""
    parts = []
    for part in batches(len(pairs), len(comparison.cube.problems)):
        found = gains(comparison, pairs[part])
        test = paired_t_tests(Moments.of(found))
        parts.append(np.array([test.p_value, np.sign(test.estimate), test.estimate, test.statistic]))
        if (failed := failures_in(comparison, pairs[part], found)).any():
            test = corrected_t(failure_signs(found[failed]), rho=0)
            parts[-1][:, failed] = test.p_value, np.sign(test.estimate), np.full(failed.sum(), np.nan), test.statistic
    return list(np.concatenate(parts, axis=1))


def _paired_findings(pairings: Pairings, decisions: Decisions) -> Iterator[str]:
    rivals: dict[int, list[str]] = {}
    for row, rival, turn in pairings.rivals():
        if not (np.isnan(decisions.adjusted[row]) or decisions.leads[row]):
            rivals.setdefault(int(decisions.outcomes[row]) * turn, []).append(rival)
    claims = [
        f"significantly {relation} than {listing(rivals[verdict], limit=NAMES_LISTED)}"
        for verdict, relation in ((1, "better"), (-1, "worse"))
        if verdict in rivals
    ]
    if claims:
        yield f"On average over the problems, {pairings.introduction} is {'; and '.join(claims)}."
    if 0 in rivals:
        yield (
            "On average over the problems, there is no evidence of a difference between "
            f"{pairings.subject_name if claims else pairings.introduction} and "
            f"{listing(rivals[0], limit=NAMES_LISTED, word='or')}."
        )


def _add_within(body: Body, study: Study, pairings: Pairings, checks: RunChecks, options: ParametricOptions) -> None:
    comparison, pooled = pairings.comparison, options.variances == "equal"
    overlap = overlap_of(study, comparison, options.test_share) if checks.shared else None
    if overlap:
        body.notes.append("No ANOVA was made within problems, since it needs independent runs and these are shared.")
    else:
        body.tables.append(anova_by_problem(pairings, checks.moments))
    tests = run_t_tests(pairings, checks.moments, overlap=overlap, pooled=pooled, alpha=options.alpha)
    tests.record(body)
    body.tables += (replace(run_p_values_table(tests), id="t-tests"), tally_table(tests))
    body.findings += (Finding(text, comparison.scope) for text in tally_findings(tests))
    if untested := np.array(comparison.problems, dtype=object)[np.isnan(tests.p_values).any(axis=1)].tolist():
        body.notes.append(
            f"Some t tests could not be made on {listing(untested, limit=20)}, and the tally leaves them out: "
            "each algorithm needs 2 runs, and some must vary."
        )


REPORT = ReportType(
    id="parametric",
    title="Parametric tests",
    question="Do the algorithms' means differ, by t tests and ANOVA, and can those tests be trusted here?",
    group="Tests",
    order=80,
    options=ParametricOptions,
    build=build,
)
