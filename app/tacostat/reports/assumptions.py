"""Normality and equal variances, and whether parametric tests are safe."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from tacostat.analyses.marks import is_significant, starred
from tacostat.analyses.options import Alpha, Differences, Folds, Method, ReportOptions, Samples, Seed
from tacostat.analyses.parametric_advice import ProblemChecks, RunChecks
from tacostat.analyses.quantile_plot import QQ_GUIDE, qq_plot
from tacostat.analyses.runs.samples import with_runs
from tacostat.analyses.slugs import unique_slugs
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding, Style, Table
from tacostat.document.figure import Lines
from tacostat.errors import InputError
from tacostat.reports.declaration import ReportType
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.normality import (
    DAGOSTINO_MINIMUM,
    DAGOSTINO_SIMULATED,
    LILLIEFORS_MINIMUM,
    SHAPIRO_SIZES,
    dagostino_p_values,
    lilliefors_p_values,
    normal_quantiles,
    shapiro_p_values,
)
from tacostat.stats.ties import Floats
from tacostat.stats.variance import bartlett_tests

_TESTS = {
    "shapiro-wilk": ("Shapiro-Wilk", SHAPIRO_SIZES[0]),
    "lilliefors": ("Lilliefors", LILLIEFORS_MINIMUM),
    "dagostino-pearson": ("D'Agostino-Pearson", DAGOSTINO_MINIMUM),
}
_MOST_POINTS = 100
_NORMALITY_GUIDE = (
    "A small p-value is evidence against a normal distribution. A large one does not prove it, least of all with few "
    "values. The advice rests on Shapiro-Wilk, which detects the most."
)


class AssumptionOptions(ReportOptions):
    alpha: Alpha = 0.05
    method: Method = "auto"
    differences: Differences = "auto"
    folds: Folds = None
    samples: Samples = 50_000
    seed: Seed = 0


def build(study: Study, options: AssumptionOptions) -> Body:
    """Tests of normality and of equal variances, with Q-Q plots and advice on whether t tests and ANOVA are safe.

    Within each problem they check the runs. Across problems they check the differences between the algorithms.
    """
    shared = study.results.design != "independent"
    plans = []
    for comparison in study.comparisons(algorithms=1):
        repeated = with_runs(study, comparison, algorithms=1)
        within = repeated and RunChecks(repeated, options.alpha, shared)
        enough = len(comparison.algorithms) > 1 and len(comparison.problems) >= SHAPIRO_SIZES[0]
        scaled = replace(comparison, differences=options.differences)
        plans.append((comparison.scope, within, ProblemChecks(scaled, options.alpha) if enough else None))
    if not any(within or across for _, within, across in plans):
        raise InputError(
            "There is too little to check: this report needs several runs of an algorithm, "
            f"or 2 algorithms on {SHAPIRO_SIZES[0]} problems."
        )
    body = Body()
    for scope, within, across in plans:
        if within:
            _add_within(body, within, options)
        else:
            body.findings.append(Finding("With one run on each problem, the runs cannot be checked.", scope))
        if across:
            _add_across(body, across, options)
    if shared:
        body.notes.append(
            "Folds and shared resamples are correlated, so the p-values within a problem are only a guide. "
            "Their tests are paired, and do not need equal variances."
        )
    return body


def _add_within(body: Body, checks: RunChecks, options: AssumptionOptions) -> None:
    comparison = checks.comparison
    body.findings.append(Finding(checks.advice(), comparison.scope))
    body.tables.append(_advice_table(checks))
    p_values = _normality(checks.runs, checks.shapiro, options)
    for (test, (name, minimum)), found in zip(_TESTS.items(), p_values, strict=True):
        if np.isnan(found).all():
            body.notes.append(f"No {name} test was made within problems: it needs {minimum} finite runs that vary.")
            continue
        body.tables.append(
            Table(
                id=test,
                title=f"Normality of the runs: {name}",
                caption=f"P-values of {_described(test, options)}. * means not normal at α = {options.alpha:g}, "
                "after Holm's adjustment over the algorithms of each problem. "
                f"A cell is empty without {minimum} finite runs that vary.",
                guide=_NORMALITY_GUIDE,
                scope=comparison.scope,
                index=comparison.problems,
                columns=comparison.algorithms,
                data=found.tolist(),
                style=Style.P_VALUE,
                signs=starred(is_significant(adjusted_p_values(found), options.alpha)),
            )
        )
    if len(comparison.algorithms) > 1:
        body.tables.append(_variance_table(checks))
    body.figures += _run_figures(checks)


def _normality(values: Floats, shapiro: Floats, options: AssumptionOptions) -> list[Floats]:
    """Run the three tests. `shapiro` has the calibrated p-values, which the advice has found already."""
    classic = options.method == "classic"
    return [
        shapiro_p_values(values, classic=True) if classic else shapiro,
        lilliefors_p_values(values, samples=options.samples, seed=options.seed, classic=classic),
        dagostino_p_values(values, classic=classic),
    ]


def _described(test: str, options: AssumptionOptions) -> str:
    name, classic = f"the {_TESTS[test][0]} test", options.method == "classic"
    if test == "lilliefors":
        name = f"the Kolmogorov-Smirnov test with Lilliefors' correction, from {options.samples:,} simulated samples"
    elif test == "dagostino-pearson":
        name += ", from χ²" if classic else f", simulated up to {DAGOSTINO_SIMULATED} runs"
    return name if classic else f"{name}, with tied runs spread over their rounding step"


def _advice_table(checks: RunChecks) -> Table:
    return Table(
        id="assumptions",
        title="Assumptions on each problem",
        caption=f"How many of the {len(checks.comparison.algorithms)} algorithms have runs that are not normal "
        f"(Shapiro-Wilk with Holm's adjustment, α = {checks.alpha:g}; constant or infinite runs count too), "
        "and the verdict, which also weighs Levene's test of equal variances where that matters.",
        guide="Where runs are not normal, use a rank test. Where only variances differ, Welch's t test will do.",
        scope=checks.comparison.scope,
        index=checks.comparison.problems,
        columns=["Not normal", "Verdict"],
        data=list(zip(checks.not_normal.sum(axis=1).tolist(), checks.verdicts, strict=True)),
        style=[Style.COUNT, Style.TEXT],
    )


def _variance_table(checks: RunChecks) -> Table:
    p_values = np.column_stack([checks.levene, bartlett_tests(checks.moments).p_value])
    return Table(
        id="variances",
        title="Equal variances",
        caption="Unadjusted p-values of Levene's test about the median and of Bartlett's test, over the algorithms of "
        f"each problem; * means unequal at α = {checks.alpha:g}. "
        "A cell is empty where the runs are too few, infinite or hardly vary.",
        guide="A small p-value is evidence that some algorithms vary more than others. "
        "Bartlett's test holds only for normal runs; Levene's does not need them.",
        scope=checks.comparison.scope,
        index=checks.comparison.problems,
        columns=["Levene", "Bartlett"],
        data=p_values.tolist(),
        style=Style.P_VALUE,
        signs=starred(is_significant(p_values, checks.alpha)),
    )


def _run_figures(checks: RunChecks) -> Iterator[Figure]:
    comparison = checks.comparison
    quantiles = cache(lambda: normal_quantiles(checks.runs, most=_MOST_POINTS))

    def plot(row: int) -> Lines:
        expected, observed = quantiles()
        return qq_plot(comparison.algorithms, expected[row], observed[row], "runs")

    slugs = unique_slugs(comparison.problems)
    for row in np.flatnonzero((checks.moments.deviation > 0).any(axis=1)).tolist():
        yield Figure(
            id=f"qq-{slugs[row]}",
            title=f"Q-Q plot of the runs on {comparison.problems[row]}",
            series="Q-Q plots of the runs",
            caption="Each algorithm's standardised runs against the quantiles of a normal distribution. "
            "Constant and infinite runs are not drawn.",
            guide=QQ_GUIDE,
            scope=comparison.scope,
            plot=partial(plot, row),
        )


def _add_across(body: Body, checks: ProblemChecks, options: AssumptionOptions) -> None:
    comparison, residuals = checks.comparison, checks.residuals
    body.findings.append(Finding(checks.advice(), comparison.scope))
    if not (np.isfinite(residuals).all() and residuals.any()):
        return
    p_values = np.stack(_normality(residuals, shapiro_p_values(residuals), options))
    meaning = f"what is left of each {comparison.aggregate} once the effects of its problem and algorithm are removed"
    meaning += ", each problem's values being divided by their mean size" * comparison.relative
    body.tables.append(
        Table(
            id="residuals",
            title="Normality across problems",
            caption=f"P-values for the normality of each algorithm's residuals: {meaning}. * means not normal at "
            f"α = {options.alpha:g}, after Holm's adjustment over the algorithms. "
            "A cell is empty where its test cannot take the residuals.",
            guide=_NORMALITY_GUIDE,
            scope=comparison.scope,
            index=comparison.algorithms,
            columns=[name for name, _ in _TESTS.values()],
            data=p_values.T.tolist(),
            style=Style.P_VALUE,
            signs=starred(is_significant(adjusted_p_values(p_values).T, options.alpha)),
        )
    )
    body.figures.append(
        Figure(
            id="residuals-qq",
            title="Q-Q plot across problems",
            caption=f"Standardised residuals, {meaning}, against the quantiles of a normal distribution.",
            guide=QQ_GUIDE,
            scope=comparison.scope,
            plot=lambda: qq_plot(comparison.algorithms, *normal_quantiles(residuals, most=_MOST_POINTS), "residuals"),
        )
    )


REPORT = ReportType(
    id="assumptions",
    title="Assumptions of parametric tests",
    question="Are the results normal, with equal variances, so that t tests and ANOVA are safe?",
    group="Tests",
    order=70,
    options=AssumptionOptions,
    build=build,
    needs=(),
)
