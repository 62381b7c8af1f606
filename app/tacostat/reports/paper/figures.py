"""The paper's figures: a critical-difference diagram, and a grid of curves or box plots for a few problems."""

from dataclasses import replace

import numpy as np

from tacostat.analyses.best_so_far import best_so_far
from tacostat.analyses.comparison import Comparison
from tacostat.analyses.critical_difference import diagram_of
from tacostat.analyses.measure import measure_label
from tacostat.analyses.milestones import problem_curves
from tacostat.analyses.runs.tables import box_plot
from tacostat.document import Figure
from tacostat.document.figure import Grid, Lines, Panel
from tacostat.document.prose import listing
from tacostat.reports.paper.phrases import level_text, spelt
from tacostat.reports.paper.plan import Plan, evenly_spaced
from tacostat.reports.paper.setting import Setting

_PANELS = 6
_ALGORITHMS_DRAWN = 8


def diagrams(plan: Plan) -> list[Figure]:
    """Draw a diagram for each metric that was tested across problems, the lead's first."""
    return [_diagram(plan, s) for s in plan.lead_first if s.basis == "problems" and len(s.rivals) > 1]


def _diagram(plan: Plan, setting: Setting) -> Figure:
    """Draw a diagram in which the proposal's pairs follow the claims, and the others are adjusted over all pairs."""
    comparison, own, claims = setting.comparison, setting.proposal, setting.verdicts
    all_pairs = claims if claims.control is None else setting.ranks.verdicts(plan.level)
    is_own = np.arange(len(comparison.algorithms)) == own
    follows_claims = is_own | is_own[:, None]
    differs = np.where(follows_claims, claims.differs, all_pairs.differs)
    caption = (
        f"Mean ranks{' over all dimensions' * setting.is_pooled}; 1 is best. A bar joins algorithms of which no two "
        f"differ significantly (adjusted p ≤ {level_text(plan)})."
    )
    if np.where(follows_claims, claims.withheld, all_pairs.withheld).any():
        caption += " A pair whose difference is not claimed counts as not differing."
    figure = diagram_of(comparison.algorithms, comparison.mean_ranks, differs, caption, proposal=plan.proposal)
    return replace(figure, scope=replace(plan.own_scope(setting), milestone=None))


def grid(plan: Plan) -> Figure | None:
    """Plot a few problems: as curves where the data has milestones, or else as box plots where it has runs."""
    setting, has_curves = plan.featured, len(plan.trace) > 1
    comparison = setting.comparison
    if not (has_curves or comparison.has_runs[setting.proposal]):
        return None
    problems, rule = _chosen_problems(setting)
    names, runs = _chosen_algorithms(plan, setting), f"{plan.run_noun}s"
    if len(names) < len(comparison.algorithms):
        rule += f" Only the {spelt(len(names) - 1)} best-ranked rivals are shown."
    trace, repaired = best_so_far(plan.trace, plan.study.results) if has_curves else ([], [])
    if risen := [name for name in repaired if name in names]:
        rule += f" The recorded errors of {listing(risen)} rise in places, so each run's best so far is drawn."
    label = measure_label(plan.study.results, comparison)

    def plot() -> Grid:
        if has_curves:
            return Grid(panels=[Panel(problem, _curves(plan, trace, names, problem, label)) for problem in problems])
        shown = list(names.values())
        return Grid(panels=[Panel(p, box_plot(comparison, p, shown, label, plan.proposal)) for p in problems])

    if has_curves:
        what = f"{comparison.aggregate.capitalize()} of the {runs}." if comparison.has_runs.any() else ""
    else:
        what = "A box spans the quartiles, with a line at the median; whiskers reach the extremes."
    return Figure(
        id="convergence" if has_curves else "boxes",
        title="Convergence" if has_curves else f"Distribution of the {runs}",
        caption=f"{what}{rule}".strip() or "The result at each milestone.",
        guide=f"The {'convergence' if has_curves else 'runs'} report draws every problem.",
        scope=replace(plan.own_scope(setting), milestone=None) if has_curves else plan.own_scope(setting),
        plot=plot,
    )


def _chosen_problems(setting: Setting) -> tuple[list[str], str]:
    """Choose by a rule that shows the proposal at its best and its worst, and give the sentence that states it."""
    comparison = setting.comparison
    if len(comparison.problems) <= _PANELS:
        return list(comparison.problems), ""
    own = comparison.ranks[:, setting.proposal]
    present = ~np.isnan(own)
    telling = present & (np.fmax.reduce(comparison.ranks, axis=1) > np.fmin.reduce(comparison.ranks, axis=1))
    rows = np.flatnonzero(telling if telling.any() else present)
    ordered = [comparison.problems[row] for row in rows[np.argsort(own[rows], kind="stable")]]
    ties = ", leaving out those on which all tie" * bool(len(rows) < present.sum())
    return evenly_spaced(ordered, _PANELS), (
        f" The problems are taken at even steps in order of the rank of {setting.name}, from its best to its "
        f"worst{ties}."
    )


def _chosen_algorithms(plan: Plan, setting: Setting) -> dict[str, int]:
    ranks = setting.comparison.mean_ranks
    best = sorted(setting.rivals, key=lambda name: ranks[setting.rivals[name]])[: _ALGORITHMS_DRAWN - 1]
    shown = {plan.proposal, *best}
    return {name: index for name, index in plan.algorithms_in(setting.comparison).items() if name in shown}


def _curves(plan: Plan, trace: list[Comparison], names: dict[str, int], problem: str, label: str) -> Lines:
    lines = problem_curves(plan.study, trace, problem, names, label)
    return replace(lines, y_scale="log" if trace[0].direction == "min" else "auto", proposal=plan.proposal)
