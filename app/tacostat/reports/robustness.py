"""Whether the conclusions survive small changes to the experiment."""

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with, named_control
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.options import AcrossProblemsOptions, Control, Samples, Seed
from tacostat.analyses.pairs.fragility import Conclusion, Fragility, fragility_of
from tacostat.analyses.pairs.signed_ranks import signed_ranks_of
from tacostat.analyses.pairs.verdicts import too_few_findings
from tacostat.analyses.pairs.withheld import withheld_findings
from tacostat.analyses.phrases import percent_text
from tacostat.analyses.study import Study
from tacostat.document import Body, Cell, Figure, Finding, Style, Table
from tacostat.document.figure import Intervals
from tacostat.document.prose import counted, fixed_text, listing
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import PROBLEMS, RIVALS
from tacostat.stats.rank_bootstrap import RankBootstrap, bootstrap_mean_ranks

_FRAGILE_STATED = 5
_OUTCOMES = {1: "better", -1: "worse", 0: "no evidence"}


class RobustnessOptions(AcrossProblemsOptions):
    control: Control = None
    samples: Samples = 50_000
    seed: Seed = 0


def build(study: Study, options: RobustnessOptions) -> Body:
    """Whether each conclusion survives leaving out any one problem, leaving out any one rival, and using medians.

    The conclusions are who has the best mean rank and the Wilcoxon-Holm verdict on each pair, or on the pairs of a
    control if you name one. A bootstrap over the problems gives intervals for the mean ranks, and each algorithm's
    chance of ranking first.
    """
    comparisons = comparisons_with(study, options.control, problems=2, for_claims=True)

    body = Body()
    for ranks in signed_ranks_of(comparisons, options.method):
        comparison, control = ranks.comparison, named_control(ranks.comparison, options.control)
        fragility = fragility_of(ranks, options.alpha, control)
        bootstrap = bootstrap_mean_ranks(
            comparison.ranks, confidence=1 - options.alpha, samples=options.samples, seed=options.seed
        )
        sentences = [*fragility_findings(fragility), _first_place_finding(comparison, bootstrap, options.precision)]
        subject = comparison.best_ranked if control is None else control
        sentences += withheld_findings(fragility.verdicts, subject, options.given_precision)
        fragility.verdicts.record(body)
        body.findings += (Finding(text, comparison.scope) for text in sentences)
        body.tables.append(robustness_table(fragility))
        if fragility.fragile:
            body.tables.append(fragile_table(fragility))
        body.tables.append(_bootstrap_table(comparison, bootstrap, options))
        body.figures.append(_bootstrap_figure(comparison, bootstrap, options))
        if fragility.other_aggregate is None:
            body.notes.append("Medians were not tried where no cell has three runs, since they equal the means.")
    return body


def fragility_findings(fragility: Fragility) -> list[str]:
    verdicts, fragile, total = fragility.verdicts, fragility.fragile, len(fragility.pairs) + 1
    changes = ["leaving out any one problem"]
    if len(verdicts.comparison.algorithms) > 2:
        changes.append("leaving out any one rival")
    if fragility.other_aggregate:
        changes.append(f"using {fragility.other_aggregate}")
    robust = total - len(fragile)
    subject = f"Of {total:,} conclusions, {robust:,} survive{'s' * (robust == 1)}"
    sentences = [f"{subject if fragile else 'Every conclusion survives'} {listing(changes)}."]
    sentences += (conclusion.sentence for conclusion in fragile[:_FRAGILE_STATED])
    if len(fragile) > _FRAGILE_STATED:
        sentences.append(f"The table of fragile conclusions lists {len(fragile) - _FRAGILE_STATED:,} more.")
    if len(verdicts.comparison.problems) == verdicts.problems_needed and verdicts.differs.any():
        sentences.append("With one problem fewer no pair could be significant, so add problems to be sure of any.")
    return [*sentences, *too_few_findings(verdicts)]


def robustness_table(fragility: Fragility) -> Table:
    verdicts, other = fragility.verdicts, fragility.other_aggregate
    comparison, conclusions = verdicts.comparison, [fragility.leader, *fragility.pairs]
    columns: dict[str, tuple[Style, list[Cell]]] = {
        "Conclusion": (Style.TEXT, [_outcome_text(conclusion, comparison) for conclusion in conclusions]),
        "Adjusted p": (Style.P_VALUE, [float(verdicts.adjusted[c.pair]) if c.pair else None for c in conclusions]),
        "Problems": (Style.COUNT, [len(conclusion.problems) for conclusion in conclusions]),
    }
    rivals = medians = ""
    if len(comparison.algorithms) > 2:
        columns["Rivals"] = (Style.COUNT, [len(conclusion.rivals) for conclusion in conclusions])
        rivals = ", and how many rivals,"
    if other:
        columns[other.capitalize()] = (Style.TEXT, ["changes" if c.aggregate else "holds" for c in conclusions])
        medians = f"; and whether it holds with {other} of the runs"
    columns["Verdict"] = (Style.TEXT, ["fragile" if conclusion.fragile else "robust" for conclusion in conclusions])
    styles, cells = zip(*columns.values(), strict=True)
    return Table(
        id="robustness",
        title="Robustness of each conclusion",
        caption=f"Each conclusion, said of the first of its pair at α = {verdicts.alpha:g}; how many problems"
        f"{rivals} change it when left out one at a time{medians}. {verdicts.test}, made afresh after each change; "
        f"{verdicts.adjustment}.",
        guide="A fragile conclusion is not wrong, but it hangs on one choice in the experiment. Say so, or add "
        "problems until it no longer does.",
        scope=comparison.scope,
        index=[conclusion.label for conclusion in conclusions],
        columns=list(columns),
        data=[list(row) for row in zip(*cells, strict=True)],
        style=list(styles),
    )


def fragile_table(fragility: Fragility) -> Table:
    comparison = fragility.verdicts.comparison
    return Table(
        id="fragile",
        title="Fragile conclusions",
        caption="Each conclusion that a single change overturns, said of the first of its pair, and those changes.",
        guide="A problem that appears in many rows carries much of the evidence: look at its results.",
        scope=comparison.scope,
        index=[conclusion.label for conclusion in fragility.fragile],
        columns=["Conclusion", "It changes"],
        data=[[_outcome_text(c, comparison), c.causes] for c in fragility.fragile],
        style=Style.TEXT,
    )


def _outcome_text(conclusion: Conclusion, comparison: Comparison) -> str:
    if conclusion.pair:
        return _OUTCOMES[conclusion.outcome]
    return listing((comparison.algorithms[index] for index in np.flatnonzero(is_best(comparison.mean_ranks))), limit=2)


def _bootstrap_text(comparison: Comparison, options: RobustnessOptions) -> str:
    return (
        f"Mean ranks (1 is best) with {percent_text(1 - options.alpha)} percentile intervals, from {options.samples:,} "
        f"bootstrap resamples of the {counted(len(comparison.problems), 'problem')}."
    )


def _bootstrap_table(comparison: Comparison, bootstrap: RankBootstrap, options: RobustnessOptions) -> Table:
    marked = np.zeros((len(comparison.algorithms), 4), dtype=bool)
    marked[:, 0], marked[:, -1] = is_best(comparison.mean_ranks), is_best(-bootstrap.first)
    return Table(
        id="bootstrap",
        title="Bootstrap of the mean ranks",
        caption=f"{_bootstrap_text(comparison, options)} P(first) is the share of resamples in which the algorithm "
        "has the best mean rank; those that tie split it.",
        guide="It shows how the ranking might change on another set of problems like these. With few problems the "
        "intervals are too narrow, and they are no test of any pair.",
        scope=comparison.scope,
        index=comparison.algorithms,
        columns=["Mean rank", "Lower", "Upper", "P(first)"],
        data=np.column_stack([comparison.mean_ranks, bootstrap.lower, bootstrap.upper, bootstrap.first]).tolist(),
        style=Style.FIXED,
        marks=best_marks(marked),
    )


def _bootstrap_figure(comparison: Comparison, bootstrap: RankBootstrap, options: RobustnessOptions) -> Figure:
    order = np.argsort(comparison.mean_ranks, kind="stable")
    return Figure(
        id="rank-intervals",
        title="Mean ranks and their intervals",
        caption=_bootstrap_text(comparison, options),
        guide="A wide interval is an algorithm whose place depends on which problems were chosen.",
        scope=comparison.scope,
        plot=lambda: Intervals(
            names=[comparison.algorithms[index] for index in order],
            estimate=comparison.mean_ranks[order].tolist(),
            lower=bootstrap.lower[order].tolist(),
            upper=bootstrap.upper[order].tolist(),
            label="Mean rank (1 is best)",
        ),
    )


def _first_place_finding(comparison: Comparison, bootstrap: RankBootstrap, precision: int) -> str:
    likeliest = [index for index in np.argsort(-bootstrap.first, kind="stable")[:3] if bootstrap.first[index] > 0]
    chances = (f"{fixed_text(bootstrap.first[p], precision)} for {comparison.algorithms[p]}" for p in likeliest)
    return f"When the problems are resampled, the chance of ranking first is {listing(chances)}."


REPORT = ReportType(
    id="robustness",
    title="Robustness",
    question="Do the conclusions survive leaving out a problem or a rival?",
    group="Checks",
    order=310,
    options=RobustnessOptions,
    build=build,
    needs=(RIVALS, PROBLEMS),
)
