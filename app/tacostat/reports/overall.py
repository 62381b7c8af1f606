"""How large the gain is, over all problems."""

from dataclasses import replace

from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with, named_control
from tacostat.analyses.options import Samples, Seed
from tacostat.analyses.overall.along_budget import add_along_budget
from tacostat.analyses.overall.estimates import OverallScores
from tacostat.analyses.overall.scaling import Normalise, Scaling
from tacostat.analyses.overall.tables import (
    aggregate_figures,
    gain_items,
    improvement_table,
    overall_finding,
    overall_table,
    profile_figure,
)
from tacostat.analyses.significance import SignificanceOptions, add_failures, add_tests
from tacostat.analyses.study import Study, by_milestone
from tacostat.document import Body, Finding
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import PROBLEMS, RIVALS
from tacostat.work_budget import track


class OverallOptions(SignificanceOptions):
    control: str | None = Field(
        None,
        description="The algorithm that the others are compared with; by default the one with the best IQM.",
        json_schema_extra={"picks": "algorithms"},
    )
    normalise: Normalise = Field(
        "auto",
        description="How each problem's values become scores: as given, by their range, or as ratios to reference "
        "values. By default by reference values if all problems have one, as given if bounded, and else by range.",
    )
    baseline: str | None = Field(
        None,
        description="The algorithm whose results are the reference values.",
        json_schema_extra={"picks": "algorithms"},
    )
    samples: Samples = 10_000
    seed: Seed = 0


def build(study: Study, options: OverallOptions) -> Body:
    """Normalised scores over all problems: IQM, mean, median, optimality gap and probability of improvement.

    Each has a stratified bootstrap interval, widened so that it holds with few runs; method=classic gives the plain
    percentile one. Score profiles show the whole distribution, and with milestones the scores follow the budget.
    Claims rest on rank tests, which no normalising changes.
    """
    body, comparisons = Body(), comparisons_with(study, options.control, for_claims=True)
    analyses = {each: _overall(each, options) for each in comparisons if each.complete.any()}
    finals = [group[-1] for _, group in by_milestone(comparisons)]
    for comparison in track(comparisons, "Resampling"):
        overall, subject = analyses.get(comparison), named_control(comparison, options.control)
        if subject is None:
            subject = overall.leader if overall else comparison.best_ranked
        if overall:
            _add_scores(body, overall, subject)
        else:
            body.notes.append("There are no overall scores where no problem has results for every algorithm.")
        body.tables.append(improvement_table(comparison))
        add_tests(body, study, comparison, options, "the values as given, not their scores", subject)
        if overall and comparison in finals:
            add_along_budget(body, study, overall, subject)
        add_failures(body, comparison)
    return body


def _overall(comparison: Comparison, options: OverallOptions) -> OverallScores:
    return OverallScores(
        comparison=comparison,
        scaling=Scaling.of(replace(comparison, pairwise=False), options.normalise, options.baseline),
        alpha=options.alpha,
        classic=options.method == "classic",
        samples=options.samples,
        seed=options.seed,
    )


def _add_scores(body: Body, overall: OverallScores, subject: int) -> None:
    gains, chances, gain_finding = gain_items(overall, subject)
    body.findings += (Finding(text, overall.comparison.scope) for text in (overall_finding(overall), gain_finding))
    body.tables += [overall_table(overall), gains]
    body.figures += [*aggregate_figures(overall), chances, profile_figure(overall)]
    body.notes += overall.notes()


REPORT = ReportType(
    id="overall",
    title="Overall scores",
    question="How large is the gain, over all problems?",
    group="Main",
    order=35,
    options=OverallOptions,
    build=build,
    needs=(RIVALS, PROBLEMS),
)
