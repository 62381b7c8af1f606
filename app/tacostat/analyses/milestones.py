"""Tables and figures that follow one number per algorithm along the milestones."""

from collections.abc import Callable, Container, Mapping, Sequence

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.study import Study
from tacostat.document import Figure, Scope, Style, Table
from tacostat.document.figure import Lines, Scale, Series
from tacostat.stats.ties import Floats

_AXIS_LABELS = {"percent": "Budget (%)", "evaluations": "Evaluations", "iterations": "Step", None: "Milestone"}
_LEADS_LISTED = 5


def milestone_axis(scope: Scope) -> str:
    return _AXIS_LABELS[scope.milestone_unit]


def milestone_scale(milestones: Sequence[float]) -> Scale:
    """Choose a logarithmic axis for milestones that grow geometrically, as CEC2022's do."""
    return "log" if 0 < 500 * milestones[0] < milestones[-1] else "linear"


def milestone_labels(comparisons: Sequence[Comparison]) -> list[str]:
    return [f"{comparison.scope.milestone:.12g}" for comparison in comparisons]


def along_milestones(
    comparisons: Sequence[Comparison], measure: Callable[[Comparison], Floats]
) -> tuple[list[str], Floats]:
    """Give the algorithms, and their measure as [milestone, algorithm]; NaN where one has no results."""
    fullest_first = sorted(comparisons, key=lambda comparison: -len(comparison.algorithms))
    names = list(dict.fromkeys(name for comparison in fullest_first for name in comparison.algorithms))
    by_name = (dict(zip(each.algorithms, measure(each).tolist(), strict=True)) for each in comparisons)
    return names, np.array([[row.get(name, np.nan) for name in names] for row in by_name])


def milestone_lines(
    scope: Scope, milestones: list[float], names: list[str], found: Floats, label: str, level: float | None = None
) -> Lines:
    """Plot found[estimate or end, algorithm, milestone]. The ends may be absent or NaN."""
    series = []
    for name, own in zip(names, found.swapaxes(0, 1), strict=True):
        lower, upper = own[1:].tolist() if len(own) > 1 and not np.isnan(own).any() else (None, None)
        series.append(Series(name=name, x=milestones, y=own[0].tolist(), lower=lower, upper=upper))
    x_scale = milestone_scale(milestones)
    return Lines(series=series, x_label=milestone_axis(scope), y_label=label, x_scale=x_scale, level=level)


def problem_curves(
    study: Study,
    traces: Sequence[Comparison],
    problem: str,
    algorithms: Mapping[str, int],
    label: str,
    *,
    banded: Container[str] = (),
) -> Lines:
    """Plot these algorithms on one problem, up to its own budget. Those that are `banded` get their quartiles."""
    scope, rows = traces[0].scope, [trace.cube.problems.index(problem) for trace in traces]
    budget = study.shorter_budgets.get((scope.metric, scope.dimension, problem), np.inf)
    steps = np.array([trace.scope.milestone or 0 for trace in traces], dtype=np.float64)
    milestones, within = np.minimum(steps, budget), np.append(-np.inf, steps[:-1]) < budget
    lines = np.array([trace.all_values[row] for trace, row in zip(traces, rows, strict=True)])
    bands = np.array([t.quartiles[[1, 3], :, row] for t, row in zip(traces, rows, strict=True)] if banded else [])
    series = []
    for name, index in algorithms.items():
        if (known := within & ~np.isnan(lines[:, index])).any():
            lower, upper = bands[known, :, index].T.tolist() if name in banded else (None, None)
            x, y = milestones[known].tolist(), lines[known, index].tolist()
            series.append(Series(name=name, x=x, y=y, lower=lower, upper=upper))
    x_scale = milestone_scale(milestones.tolist())
    return Lines(series=series, x_label=milestone_axis(scope), y_label=label, x_scale=x_scale, y_scale="auto")


def moment_text(scope: Scope, milestone: float | None) -> str:
    """Name a point of the budget, such as "2,000 evaluations"."""
    return Scope(milestone=milestone, milestone_unit=scope.milestone_unit).label


def lead_finding(names: Sequence[str], moments: Sequence[str], losses: Floats, measure: str) -> str:
    """Say who leads along the budget, and where that changes. Points at which the best tie have no leader."""
    clear = np.flatnonzero(is_best(losses).sum(axis=1) == 1)
    if not len(clear):
        return f"No algorithm leads alone in {measure} at any point."
    leaders = losses[clear].argmin(axis=1)
    changes = [(names[leaders[row]], moments[clear[row]]) for row in np.flatnonzero(np.diff(leaders, prepend=-1))]
    tied = " They end in a tie for the lead." * bool(clear[-1] < len(losses) - 1)
    if len(changes) == 1:
        return f"{changes[0][0]} leads in {measure} from {changes[0][1]} on, and is never overtaken.{tied}"
    spelt = [f"{leader} from {moment}" for leader, moment in changes]
    if len(changes) > _LEADS_LISTED:
        spelt = [spelt[0], "then others in turn", *spelt[2 - _LEADS_LISTED :]]
    times = "once" if len(changes) == 2 else f"{len(changes) - 1:,} times"
    return f"The lead in {measure} changes {times}: {'; '.join(spelt)}.{tied}"


def rank_by_milestone(scope: Scope, comparisons: Sequence[Comparison]) -> tuple[Table, Figure]:
    names, ranks = along_milestones(comparisons, lambda comparison: comparison.mean_ranks)
    milestones = [comparison.scope.milestone or 0 for comparison in comparisons]
    caption = "Mean rank over the problems at each milestone; 1 is best, and ties share their mean rank."
    guide = "An algorithm that ranks well early suits small budgets; one that only ranks well late needs them all."
    table = Table(
        id="ranking-by-milestone",
        title="Mean rank by milestone",
        caption=f"{caption} The best of each row is marked.",
        guide=guide,
        scope=scope,
        stub=milestone_axis(scope),
        index=milestone_labels(comparisons),
        columns=names,
        data=ranks.tolist(),
        style=Style.FIXED,
        marks=best_marks(is_best(np.nan_to_num(ranks, nan=np.inf))),
    )
    figure = Figure(
        id="rank-curves",
        title="Mean rank by milestone",
        caption=caption,
        guide=guide,
        scope=scope,
        plot=lambda: milestone_lines(scope, milestones, names, ranks.T[None], "Mean rank (1 is best)"),
    )
    return table, figure
