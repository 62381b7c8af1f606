"""The tests of a report whose subject is a measure: across the problems if they are enough, or else on the runs."""

from dataclasses import replace

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import named_control
from tacostat.analyses.gaps import failures_table
from tacostat.analyses.options import AcrossProblemsOptions, Control
from tacostat.analyses.pairs.signed_ranks import signed_ranks_of
from tacostat.analyses.pairs.tables import pairs_table, standing_table
from tacostat.analyses.pairs.verdicts import pairs_finding, standing_findings, too_few_findings
from tacostat.analyses.pairs.withheld import withheld_findings
from tacostat.analyses.runs.tables import run_notes, run_p_values_table, tally_findings, too_few_runs_findings
from tacostat.analyses.runs.tests import has_runs, run_tests_of
from tacostat.analyses.study import Study
from tacostat.document import Body, Finding


class SignificanceOptions(AcrossProblemsOptions):
    control: Control = None


def add_tests(
    body: Body,
    study: Study,
    comparison: Comparison,
    options: SignificanceOptions,
    tested: str,
    leader: int | None = None,
) -> None:
    """Add the claims, their tables and their sentences. `tested` names the values, as in "the time to the target".

    The sentences speak of the control. With none, they speak of the `leader` or else the best-ranked algorithm, and
    p-values are adjusted over all pairs.
    """
    if len(comparison.algorithms) < 2 or not comparison.problems:
        return
    if options.control is not None and study.proposal(options.control) not in comparison.algorithms:
        body.notes.append(f"No tests were made where {options.control} has no results: {comparison.scope.label}.")
        return
    control = named_control(comparison, options.control)
    subject = next(index for index in (control, leader, comparison.best_ranked) if index is not None)
    (ranks,) = signed_ranks_of([comparison], options.method)
    verdicts = ranks.verdicts(options.alpha, control=control)
    # On runs only one algorithm's pairs are tested, so no unit may decide which.
    of_runs = comparison.best_ranked if control is None else control
    if verdicts.too_few and study.results.design == "independent" and has_runs(comparison, of_runs):
        (tests,) = run_tests_of(
            study,
            [comparison],
            comparison.algorithms[of_runs],
            named=control is not None,
            alpha=options.alpha,
            method=options.method,
            family="whole table",
        )
        opening = f"The problems are too few for a test across them, so the runs on each are compared by {tested}."
        sentences = [*tally_findings(tests), *too_few_runs_findings(tests)]
        tables = [run_p_values_table(tests)]
        tests.record(body)
        body.notes += run_notes(tests)
    else:
        opening = f"The tests across the problems compare {tested}."
        sentences = [
            *standing_findings(verdicts, subject, options.given_precision),
            *withheld_findings(verdicts, subject, options.given_precision),
        ]
        tables = [standing_table(ranks, verdicts, subject)]
        if control is None and verdicts.tests > 1:
            sentences.append(pairs_finding(verdicts))
            tables.append(pairs_table(verdicts))
        sentences += too_few_findings(verdicts)
        verdicts.record(body)
    sentences[0] = f"{opening} {sentences[0]}"
    body.findings += (Finding(text, comparison.scope) for text in sentences)
    body.tables += (replace(table, caption=f"Compared by {tested}. {table.caption}") for table in tables)


def add_failures(body: Body, comparison: Comparison) -> None:
    """Add the table of failed and missing runs, if there are any."""
    body.tables += filter(None, [failures_table(comparison)])
