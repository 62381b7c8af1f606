"""Tacolab's mean comparison."""

import numpy as np

from tacostat.analyses.best_known import add_best_known
from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.milestones import along_milestones, milestone_axis, milestone_labels
from tacostat.analyses.options import EveryMilestoneOptions
from tacostat.analyses.phrases import span_text
from tacostat.analyses.study import Study, by_milestone
from tacostat.document import Body, Finding, Scope, Style, Table
from tacostat.document.prose import counted, listing
from tacostat.reports.declaration import ReportType
from tacostat.stats.ties import Floats


def build(study: Study, options: EveryMilestoneOptions) -> Body:
    """Each algorithm's mean on each problem, with the best of each row marked and counted in `Best`.

    Tied algorithms all count as best, unless all failed. With several milestones there is a table for each, and one of
    the counts. Where the data has best-known values, it gives the gap to them in per cent, and how many were matched
    or improved.
    """
    body = Body()
    for scope, comparisons in by_milestone(study.comparisons(algorithms=1, problems=0)):
        study.note_rounding(comparisons[-1])
        body.tables += map(mean_table, comparisons)
        body.findings += (Finding(_finding(comparison), comparison.scope) for comparison in comparisons)
        add_best_known(body, comparisons[-1], options.tolerance)
        if len(comparisons) > 1:
            body.tables.append(_best_by_milestone(scope, comparisons))
    return body


def mean_table(comparison: Comparison) -> Table:
    best = np.zeros(comparison.all_values.shape, dtype=bool)
    best[comparison.kept] = comparison.best
    extreme = "lowest" if comparison.direction == "min" else "highest"
    runs = comparison.cube.counts[comparison.cube.counts > 0]
    source = f"{comparison.aggregate.capitalize()} of {span_text(runs, 'run')}" if runs.max() > 1 else "Result"
    return Table(
        id="mean",
        title=f"{comparison.aggregate.capitalize()} comparison",
        caption=f"{source} on each problem. The {extreme} of each row is marked, "
        "and Best counts those marks, ties included.",
        guide="Best shows who wins most often. It does not show whether a lead is more than chance: "
        "the non-parametric tests do.",
        scope=comparison.scope,
        stub="Problem",
        index=[*comparison.cube.problems, "Best"],
        columns=comparison.algorithms,
        data=[*comparison.all_values.tolist(), best.sum(axis=0).tolist()],
        style=comparison.style,
        footer=[Style.COUNT],
        marks=best_marks(np.vstack([best, np.zeros(len(comparison.algorithms), dtype=bool)])),
    )


def _best_counts(comparison: Comparison) -> Floats:
    return np.asarray(comparison.best.sum(axis=0), dtype=np.float64)


def _finding(comparison: Comparison) -> str:
    names = comparison.algorithms
    if len(names) == 1:
        return f"{names[0]} is the only algorithm, so there is nothing to compare it with."
    if not comparison.problems:
        return "No problem has a value for every algorithm, so none is best anywhere."
    counts = _best_counts(comparison)
    if not counts.any():
        return "Every algorithm failed on every problem, so none is best anywhere."
    leaders = [name for name, count in zip(names, counts, strict=True) if count == counts.max()]
    verb = "has" if len(leaders) == 1 else "each have"
    ties = ", counting ties" if counts.sum() > len(comparison.problems) else ""
    finished = " of the runs that there are" * bool(comparison.cube.gaps[:, comparison.kept].any())
    return (
        f"{listing(leaders, limit=10)} {verb} the best {comparison.aggregate}{finished} most often: "
        f"on {counts.max():.0f} of {counted(len(comparison.problems), 'problem')}{ties}."
    )


def _best_by_milestone(scope: Scope, comparisons: list[Comparison]) -> Table:
    names, counts = along_milestones(comparisons, _best_counts)
    return Table(
        id="best-by-milestone",
        title="Best counts by milestone",
        caption="The number of problems on which each algorithm is best, ties included. "
        "The highest of each row is marked.",
        guide="Read down a column to see whether an algorithm leads early, late or throughout.",
        scope=scope,
        stub=milestone_axis(scope),
        index=milestone_labels(comparisons),
        columns=names,
        data=[[None if np.isnan(count) else int(count) for count in row] for row in counts.tolist()],
        style=Style.COUNT,
        marks=best_marks(is_best(-np.nan_to_num(counts)) & (counts > 0)),
    )


REPORT = ReportType(
    id="mean",
    title="Mean comparison",
    question="Which algorithm has the best mean on each problem?",
    group="Main",
    order=10,
    options=EveryMilestoneOptions,
    build=build,
    needs=(),
    keeps_tacolabs_digits=True,
)
