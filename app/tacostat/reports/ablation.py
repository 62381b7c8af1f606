"""The full algorithm against variants that each lack one component."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with
from tacostat.analyses.options import AcrossProblemsOptions, Folds
from tacostat.analyses.pairs.signed_ranks import SignedRanks, problems_needed, signed_ranks_of
from tacostat.analyses.pairs.tables import standing_table
from tacostat.analyses.pairs.verdicts import too_few_findings
from tacostat.analyses.pairs.withheld import withheld_findings
from tacostat.analyses.phrases import NAMES_LISTED
from tacostat.analyses.runs.resampling import HeldOutShare
from tacostat.analyses.runs.tables import (
    run_notes,
    runs_table,
    superiority_table,
    too_few_runs_findings,
    withheld_run_findings,
)
from tacostat.analyses.runs.tests import RunTests, has_runs, run_tests_of
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding, Mark, Style, Table
from tacostat.document.figure import Intervals
from tacostat.document.prose import counted, fixed_text, listing, p_equals
from tacostat.errors import Choice, InputError, Question
from tacostat.reports.declaration import ReportType
from tacostat.results.direction import metric_words

_TITLE = "Contribution of each component"
_GUIDE = (
    "Each row lacks one component. It helps if the full algorithm beats that row, and hurts if the row is better "
    "without it. No evidence does not show that a component is useless."
)
_CLAIMS = {
    "helps": "The component missing from {variants} helps: {full} is significantly better with it",
    "hurts": "The component missing from {variants} hurts: {full} is significantly worse with it",
    "mixed": "The component missing from {variants} both helps and hurts, depending on the problem",
    "no evidence": "There is no evidence that the component missing from {variants} makes a difference",
}
_FULL = re.compile(r"\b(full|complete|complet[oa]|ours|proposed|proposal)\b")
_LACKING = re.compile(r"\b(no|without|w ?o|minus|off|sin)\b")
_MARKS: dict[str, Mark] = {"helps": "better", "hurts": "worse"}


class AblationOptions(AcrossProblemsOptions):
    control: str | None = Field(
        None,
        title="The full algorithm",
        description="The algorithm that has every component. Unless the names show which it is, you are asked.",
        json_schema_extra={"picks": "algorithms", "proposal": True},
    )
    folds: Folds = None
    test_share: HeldOutShare = None


def build(study: Study, options: AblationOptions) -> Body:
    """Whether each component helps, hurts or shows no evidence: the control is the full algorithm, and every other
    algorithm is a variant that lacks one component.

    The verdicts come from Wilcoxon signed-rank tests over the problems, Holm-adjusted over the variants. Where the
    problems are too few for those ever to be significant, they come from the runs on each problem, Holm-adjusted over
    all variants and problems. Unless you name the control, both adjustments are over all pairs.
    """
    full = study.proposal(options.control or _full_algorithm(study.results.algorithms))
    comparisons = comparisons_with(study, full, for_claims=True)
    with_runs = [comparison for comparison in comparisons if has_runs(comparison, comparison.index_of(full))]
    by_runs = run_tests_of(
        study,
        with_runs,
        full,
        named=options.control is not None,
        alpha=options.alpha,
        method=options.method,
        test_share=options.test_share,
    )
    run_tests = dict(zip(with_runs, by_runs, strict=True))

    body = Body()
    if options.control is None:
        body.notes.append(f"By its name, {full} is the full algorithm.")
    for ranks in signed_ranks_of(comparisons, options.method):
        comparison, tests = ranks.comparison, run_tests.get(ranks.comparison)
        index = comparison.index_of(full)
        if tests and comparison.shared[index, index] < problems_needed(tests.tests, options.alpha):
            tests = replace(tests, family="whole table")
            _add_verdicts_of_runs(body, tests)
        else:
            _add_verdicts_of_problems(body, ranks, index, options)
        if tests:
            body.tables += [runs_table(tests), superiority_table(tests)]
            body.notes += run_notes(tests)
    return body


def _full_algorithm(names: Sequence[str]) -> str:
    """Find the one algorithm whose name lacks no component, or else says that it is the full one. Otherwise ask."""
    whole = [name for name in names if not _LACKING.search(metric_words(name))]
    for found in (whole, [name for name in whole if _FULL.search(metric_words(name))]):
        if len(found) == 1:
            return found[0]
    question = Question("Which is the full algorithm?", [Choice(name, {"control": name}) for name in names])
    raise InputError(f"{question.text} Set control to {listing(names, limit=NAMES_LISTED, word='or')}.", [question])


def _add_verdicts_of_problems(body: Body, ranks: SignedRanks, full: int, options: AblationOptions) -> None:
    comparison, verdicts = ranks.comparison, ranks.verdicts(options.alpha, control=full if options.control else None)
    verdicts.record(body, full)
    variants = [index for index in range(len(comparison.algorithms)) if index != full]
    outcomes = [
        _outcome(verdicts.beats[full, v], verdicts.beats[v, full], verdicts.withheld[full, v]) for v in variants
    ]
    effects, adjusted = ranks.effects[full, variants], verdicts.adjusted[full, variants]
    label = "adjusted " * (len(variants) > 1)
    evidence = [
        f"{label}{p_equals(p, options.given_precision, options.alpha)}, "
        f"effect size {fixed_text(effect, options.precision)}"
        for p, effect in zip(adjusted, effects, strict=True)
    ]
    table = _with_outcomes(standing_table(ranks, verdicts, full), outcomes)
    sentences = [
        *_findings(comparison.algorithms[full], table.index, outcomes, evidence),
        *withheld_findings(verdicts, full, options.given_precision),
        *too_few_findings(verdicts),
    ]
    body.findings += (Finding(text, comparison.scope) for text in sentences)
    body.tables.append(table)
    body.figures.append(_effects_figure(comparison, table.index, effects.tolist(), "Rank-biserial correlation", 0))


def _add_verdicts_of_runs(body: Body, tests: RunTests) -> None:
    comparison, name = tests.comparison, tests.control_name
    (better, worse, _), undecided = tests.tally.tolist(), tests.undecided.tolist()
    outcomes = list(map(_outcome, better, worse, np.abs(tests.decisions.leads).max(axis=0)))
    tests.record(body)
    effects = np.ma.masked_invalid(tests.superiority).mean(axis=0).filled(np.nan).tolist()
    effect_name = "Mean share of folds won" if tests.paired else "Mean A12"
    problems = counted(int(comparison.shared[tests.control, tests.control]), "problem")
    table = Table(
        id="ablation",
        title=_TITLE,
        caption=f"The problems on which {name} is better than each row at α = {tests.alpha:g}, is worse, and shows no "
        f"evidence of a difference; and the chance that its run is the better one, averaged over the {problems}. "
        f"{tests.test} of the runs; {tests.adjustment}.",
        scope=comparison.scope,
        index=tests.rival_names,
        columns=["Better", "Worse", "No evidence", effect_name],
        data=list(zip(better, worse, undecided, effects, strict=True)),
        style=[Style.COUNT, Style.COUNT, Style.COUNT, Style.FIXED],
    )
    evidence = [
        f"better on {plus} and worse on {minus} of {counted(plus + minus + rest, 'problem')}"
        for plus, minus, rest in tests.tally.T.tolist()
    ]
    sentences = [
        *_findings(name, tests.rival_names, outcomes, evidence),
        f"With {problems}, no test across problems could be significant. These verdicts rest on the runs, and say "
        "nothing of other problems.",
        *withheld_run_findings(tests),
        *too_few_runs_findings(tests),
    ]
    body.findings += (Finding(text, comparison.scope) for text in sentences)
    body.tables.append(_with_outcomes(table, outcomes))
    body.figures.append(_effects_figure(comparison, tests.rival_names, effects, effect_name, 0.5))


def _outcome(better: int, worse: int, withheld: bool) -> str:
    if better and worse:
        return "mixed"
    return "helps" if better else "hurts" if worse else "not claimed" if withheld else "no evidence"


def _with_outcomes(table: Table, outcomes: list[str]) -> Table:
    """Put the verdict on each row's component in front of a table of evidence."""
    styles = [table.style] * len(table.columns) if isinstance(table.style, Style) else table.style
    marks = table.marks or [[None] * len(table.columns)] * len(outcomes)
    return replace(
        table,
        id="ablation",
        title=_TITLE,
        caption=f"Whether the component that each variant lacks helps or hurts. {table.caption}",
        guide=_GUIDE,
        stub="Variant",
        columns=["Component", *table.columns],
        data=[[outcome, *row] for outcome, row in zip(outcomes, table.data, strict=True)],
        style=[Style.TEXT, *styles],
        marks=[[_MARKS.get(outcome), *row] for outcome, row in zip(outcomes, marks, strict=True)],
        signs=table.signs and [[None, *row] for row in table.signs],
    )


def _findings(full: str, variants: Sequence[str], outcomes: list[str], evidence: list[str]) -> list[str]:
    """Write one sentence for each variant, or with many one for each outcome."""
    sentences: list[str] = []
    for outcome, claim in _CLAIMS.items():
        indices = [index for index, found in enumerate(outcomes) if found == outcome]
        if len(variants) <= NAMES_LISTED:
            sentences += (f"{claim.format(variants=variants[p], full=full)} ({evidence[p]})." for p in indices)
        elif indices:
            names = listing((variants[index] for index in indices), limit=NAMES_LISTED)
            sentences.append(f"{claim.format(variants='each of ' * (len(indices) > 1) + names, full=full)}.")
    return sentences


def _effects_figure(
    comparison: Comparison, variants: Sequence[str], effects: list[float], name: str, neutral: float
) -> Figure:
    order = np.argsort(np.negative(effects), kind="stable")
    return Figure(
        id="component-effects",
        title="Effect of each component",
        caption=f"{name} of the full algorithm against each variant. Above {neutral:g}, the results are better with "
        "the component that the variant lacks.",
        guide="The further from the line, the more the component matters. The table says which could be chance.",
        scope=comparison.scope,
        plot=lambda: Intervals(
            names=[variants[index] for index in order],
            estimate=[effects[index] for index in order],
            label=name,
            reference=neutral,
        ),
    )


REPORT = ReportType(
    id="ablation",
    title="Ablation",
    question="Does each component of my algorithm help?",
    group="Checks",
    order=320,
    options=AblationOptions,
    build=build,
)
