"""How results improve along the milestones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from tacostat.analyses.best_so_far import best_so_far
from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import is_best
from tacostat.analyses.measure import measure_label
from tacostat.analyses.milestones import (
    lead_finding,
    milestone_axis,
    milestone_labels,
    moment_text,
    problem_curves,
    rank_by_milestone,
)
from tacostat.analyses.options import EveryMilestoneOptions
from tacostat.analyses.phrases import holders_text
from tacostat.analyses.slugs import unique_slugs
from tacostat.analyses.study import Study, by_milestone
from tacostat.benchmarks.recoding import laid_out
from tacostat.document import Body, Figure, Finding, Scope, Style, Table
from tacostat.document.prose import counted, fixed_text, listing
from tacostat.errors import InputError
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import MILESTONES
from tacostat.results import Results


def build(study: Study, options: EveryMilestoneOptions) -> Body:
    """The mean rank by milestone, and for each problem a plot of each algorithm's mean with a band of quartiles.

    The data needs at least two milestones. An algorithm with one value on each problem has a line and no band.
    """
    body = Body()
    if options.milestone.casefold() != "all":
        body.notes.append("This report follows every milestone, so the option milestone was ignored.")
    for scope, comparisons in by_milestone([study.comparison(part) for part in study.results.measured_slices]):
        reached = Counter(name for comparison in comparisons for name in comparison.algorithms)
        names = [name for name in study.results.algorithms if reached[name] > 1]
        where = f" at {scope.label}" if scope.label else ""
        if once := [name for name, count in reached.items() if count == 1]:
            body.notes.append(f"Left out{where} for having results at one milestone only: {listing(once, limit=10)}.")
        if absent := [name for name in study.results.algorithms if name not in reached]:
            body.notes.append(f"Left out{where} for having no results: {listing(absent, limit=10)}.")
        if names:
            traces = _on_one_grid(comparisons, names, study.results)
            _add_ranks(body, scope, traces, options.precision)
            _add_curves(body, scope, traces, study)
    if not body.figures:
        raise InputError(
            "This report cannot be made: it needs results at two or more milestones, and the data holds only "
            "final ones. Add a milestone column, such as the evaluations or the epoch, with a row for each."
        )
    return body


def _on_one_grid(comparisons: Sequence[Comparison], names: Sequence[str], results: Results) -> list[Comparison]:
    """Give every milestone the same algorithms and problems."""
    cubes = [laid_out(comparison.cube, names, results.problems) for comparison in comparisons]
    filled = np.any([cube.counts.any(axis=0) for cube in cubes], axis=0)
    problems = tuple(compress(results.problems, filled))
    return [
        replace(comparison, cube=replace(cube, problems=problems, values=cube.values[:, filled]))
        for comparison, cube in zip(comparisons, cubes, strict=True)
        if cube.counts.any()
    ]


def _add_ranks(body: Body, scope: Scope, traces: list[Comparison], precision: int) -> None:
    """Add the mean ranks, at the milestones where all the algorithms can be ranked."""
    ranked = [trace for trace in traces if trace.problems]
    if len(traces[0].algorithms) == 1:
        body.tables.append(_progress_table(scope, traces))
        text = f"{traces[0].algorithms[0]} is followed over {counted(len(traces), 'milestone')}, with no rival to rank."
        body.findings.append(Finding(text, scope))
    elif len(ranked) < 2:
        body.notes.append("No mean rank is followed: the algorithms share fewer than two milestones.")
    else:
        table, figure = rank_by_milestone(scope, ranked)
        body.tables.append(table)
        body.figures.append(figure)
        body.findings.append(Finding(_finding(ranked, precision), scope))
        complete = np.all([trace.complete for trace in ranked], axis=0)
        if gaps := [name for name, whole in zip(ranked[0].cube.problems, complete, strict=True) if not whole]:
            body.notes.append(f"Left out of the mean rank wherever an algorithm lacks them: {listing(gaps, limit=60)}.")
        if skipped := milestone_labels([trace for trace in traces if not trace.problems]):
            body.notes.append(
                f"The mean rank skips the milestones that not every algorithm has: {listing(skipped, limit=16)}."
            )


def _finding(ranked: Sequence[Comparison], precision: int) -> str:
    names, ranks = ranked[0].algorithms, np.array([comparison.mean_ranks for comparison in ranked])
    leads = lead_finding(names, [moment_text(each.scope, each.scope.milestone) for each in ranked], ranks, "mean rank")
    last = f"{holders_text(names, is_best(ranks[-1]))} the best, {fixed_text(ranks[-1].min(), precision)}"
    return f"{leads} At the end, {last}."


def _progress_table(scope: Scope, traces: Sequence[Comparison]) -> Table:
    first = traces[0]
    what = first.aggregate.capitalize() if any(trace.cube.counts.max() > 1 for trace in traces) else "Result"
    return Table(
        id="progress",
        title=f"Progress of {first.algorithms[0]}",
        caption=f"{what} on each problem at each milestone.",
        guide="A column that stops changing shows where more budget no longer helps.",
        scope=scope,
        stub=milestone_axis(scope),
        index=milestone_labels(traces),
        columns=first.cube.problems,
        data=[trace.all_values[:, 0].tolist() for trace in traces],
        style=Style.VALUE,
    )


def _add_curves(body: Body, scope: Scope, traces: list[Comparison], study: Study) -> None:
    results = study.results
    traces, repaired = best_so_far(traces, results)
    if repaired:
        body.notes.append(f"The errors of {listing(repaired)} rise in places; the plots show each run's best so far.")
    first = traces[0]
    has_runs = np.any([trace.cube.counts.max(axis=1) > 1 for trace in traces], axis=0)
    caption = "The one value at each milestone."
    if has_runs.any():
        caption = f"{first.aggregate.capitalize()} of the runs at each milestone; the band spans their quartiles."
    if single := [name for name, runs in zip(first.algorithms, has_runs, strict=True) if not runs]:
        body.notes.append(
            f"There is only one value at each milestone for {listing(single, limit=10)}, such as a mean. "
            "It is drawn as it is, with no band."
        )
    label = measure_label(results, first)
    algorithms = {name: index for index, name in enumerate(first.algorithms)}
    banded = set(compress(first.algorithms, has_runs))
    body.figures += (
        Figure(
            id=f"convergence-{slug}",
            title=f"Convergence on {name}",
            caption=caption,
            guide="A curve that flattens has stopped improving. Half of the runs lie within the band; a mean outside "
            "it is pulled there by a few, and the option aggregate draws the median instead.",
            scope=scope,
            plot=partial(problem_curves, study, traces, name, algorithms, label, banded=banded),
            series="Convergence by problem",
        )
        for name, slug in zip(first.cube.problems, unique_slugs(first.cube.problems), strict=True)
    )


REPORT = ReportType(
    id="convergence",
    title="Convergence",
    question="How fast does each algorithm improve as the budget is spent?",
    group="Benchmarks and budgets",
    order=220,
    options=EveryMilestoneOptions,
    build=build,
    needs=(MILESTONES,),
)
