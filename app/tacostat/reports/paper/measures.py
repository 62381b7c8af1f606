"""The measures that a field expects for its kind of data: problems solved, gaps, areas and normalised scores.

They describe the featured setting. No claim rests on them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tacostat.analyses.best_known import add_best_known
from tacostat.analyses.direction import is_time
from tacostat.analyses.overall.estimates import FEW_SAMPLES, OverallScores
from tacostat.analyses.overall.scaling import Scaling
from tacostat.analyses.targets.progress import Progress
from tacostat.analyses.targets.runtimes import Runtimes
from tacostat.analyses.targets.times import Times
from tacostat.document import Body, Style, Table
from tacostat.document.prose import fixed_text, rounded_text
from tacostat.errors import InputError
from tacostat.reports.paper.phrases import interval_name
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.sheet import Column, Entry, Sheet, effect_columns
from tacostat.stats.ties import Floats

# With fewer, a table by problem is shorter than its caption, and a mean over them says little.
_FEWEST_PROBLEMS = 4


@dataclass(frozen=True)
class Measure:
    sentence: str
    """Without its capital and its full stop, since an opening may precede it and a reference to the table follows."""
    table: Table
    detail: Table | None = None
    """A second table, which shows something that the sentence does not."""
    detail_text: str = ""


def measures(plan: Plan) -> list[Measure]:
    comparison = plan.featured.comparison
    if np.count_nonzero(comparison.complete) < _FEWEST_PROBLEMS:
        return []
    return [*_solved(plan), *_gaps(plan), *_areas(plan), *_scores(plan)]


def _solved(plan: Plan) -> Iterator[Measure]:
    """Count the problems solved, where the results are times with failures."""
    comparison = plan.featured.comparison
    if not (comparison.direction == "min" and is_time(comparison.scope.metric) and comparison.cube.failed.any()):
        return
    try:
        times = Times.of(plan.study, comparison)
    except InputError:
        plan.study.notes.append("There is no PAR10, as the data does not show the time limit. The report targets asks.")
        return
    names, solved = times.counted.algorithms, times.columns["Solved"]
    own, rival = names.index(plan.proposal), _best_rival(plan, names, -solved)
    ours, theirs = (f"{round(solved[index], 1):,.12g}" for index in (own, rival))
    limit = "the time limit" + (f" of {times.cutoff:,.12g}" if times.cutoff else "")
    sentence = (
        f"{plan.proposal} solves {ours} of the {len(times.counted.problems):,} problems within {limit}, "
        f"against {theirs} for {_strongest(plan, names[rival])}"
    )
    table = times.solved_table().with_rows([names.index(name) for name in plan.algorithms if name in names])
    yield Measure(sentence, replace(table, scope=plan.own_scope(plan.featured)))


def _gaps(plan: Plan) -> Iterator[Measure]:
    """Measure the gaps to the best-known values, where the data has those."""
    add_best_known(body := Body(), plan.featured.comparison, plan.options.tolerance)
    plan.study.notes += body.notes
    gaps = next((table for table in body.tables if table.id == "gap"), None)
    if gaps is None or len(gaps.index) <= _FEWEST_PROBLEMS:
        return
    names, means = gaps.columns, np.array(gaps.data[-1], dtype=np.float64)
    if np.isfinite(means).all():
        own, rival = names.index(plan.proposal), _best_rival(plan, names, means)
        sentence = (
            f"the mean gap to the best-known values is {means[own]:z.2f}% for {plan.proposal}, against "
            f"{means[rival]:z.2f}% for {_strongest(plan, names[rival])}"
        )
        counts = next((table for table in body.tables if table is not gaps), None)
        yield Measure(sentence, plan.in_order(gaps), counts, "how many of those values are matched or improved")


def _areas(plan: Plan) -> Iterator[Measure]:
    """Measure the areas under the curves, where the data has milestones."""
    comparison = plan.featured.comparison
    if len(plan.trace) < 2:
        return
    progress = Progress.up_to(plan.study, comparison)
    names, runtimes = progress.cube.algorithms, Runtimes(progress)
    if names != comparison.algorithms or np.count_nonzero(progress.complete) < _FEWEST_PROBLEMS:
        return
    table, times = runtimes.area_table(), None
    if progress.are_errors and len(reached := np.flatnonzero(np.isfinite(runtimes.hits).any(axis=(0, 2)))) > 1:
        times = runtimes.ert_table()
        rest = " On the other problems no run reached it." * (len(reached) < len(times.index))
        times = plan.in_order(replace(times.with_rows(reached.tolist()), caption=times.caption + rest))
    areas = np.array(table.data[-1], dtype=np.float64)
    own, rival = names.index(plan.proposal), _best_rival(plan, names, -areas)
    sentence = (
        f"the {runtimes.area_name}, which is higher for earlier progress, averages {fixed_text(areas[own])} for "
        f"{plan.proposal}, against {fixed_text(areas[rival])} for {_strongest(plan, names[rival])}"
    )
    yield Measure(sentence, plan.in_order(table), times, "the expected running times where the target was reached")


def _scores(plan: Plan) -> Iterator[Measure]:
    """Give the overall scores of gains with independent runs, as in reinforcement learning."""
    comparison = plan.featured.comparison
    if comparison.direction == "min" or comparison.cube.shared_runs or not comparison.has_runs.all():
        return
    scaling = Scaling.of(replace(comparison, pairwise=False))
    overall = OverallScores(comparison=comparison, scaling=scaling, alpha=plan.options.alpha, samples=FEW_SAMPLES)
    plan.study.notes += overall.notes()
    iqm = overall.aggregates[:, 0]
    sheet = Sheet(
        plan, [*effect_columns(plan, "IQM", Style.VALUE), *(Column(n, Style.VALUE) for n in overall.names[1:3])]
    )
    for name, index in plan.algorithms_in(comparison).items():
        estimate, *ends = iqm[:, index].tolist()
        best = Entry(estimate, mark="best" if overall.best["IQM"][index] else None)
        sheet.add("", name, [best, *ends, *overall.aggregates[0, 1:3, index].tolist()])
    table = sheet.table(
        id="overall",
        title="Scores over all problems",
        caption=f"Scores are {scaling.text}. The interval redraws the runs within each problem.",
        guide="The IQM is the mean of the middle half of all runs. The report overall has more.",
        scope=comparison.scope,
    )
    (own, low, high), rival = iqm[:, plan.featured.proposal], _best_rival(plan, comparison.algorithms, -iqm[0])
    interval = "" if np.isnan(low) else f" ({interval_name(plan)} {rounded_text(low)} to {rounded_text(high)})"
    sentence = (
        f"the interquartile mean (IQM) of the {'normalised ' * (scaling.kind != 'none')}scores of all runs is "
        f"{rounded_text(own)}{interval} for {plan.proposal}, against {rounded_text(iqm[0, rival])} for "
        f"{_strongest(plan, comparison.algorithms[rival])}"
    )
    yield Measure(sentence, table)


def _strongest(plan: Plan, rival: str) -> str:
    return rival + ", the best rival by that measure" * (len(plan.rivals) > 1)


def _best_rival(plan: Plan, names: Sequence[str], losses: Floats) -> int:
    return min((index for index, name in enumerate(names) if name != plan.proposal), key=losses.__getitem__)
