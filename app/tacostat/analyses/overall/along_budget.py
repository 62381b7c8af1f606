"""The overall scores at each milestone."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.milestones import lead_finding, milestone_axis, milestone_lines, moment_text
from tacostat.analyses.overall.estimates import FEW_SAMPLES, OverallScores
from tacostat.analyses.overall.tables import meaning_of, score_style
from tacostat.analyses.study import Study
from tacostat.benchmarks.recoding import laid_out
from tacostat.document import Body, Figure, Finding, Scope, Style, Table
from tacostat.document.figure import Lines
from tacostat.document.scope import slug
from tacostat.stats.aggregates import aggregates, improvement
from tacostat.stats.ties import Floats, rounded
from tacostat.work_budget import checked

_SERIES = "Scores along the budget"


def add_along_budget(body: Body, study: Study, overall: OverallScores, subject: int) -> None:
    """Add each aggregate, and the subject's chances of improvement, at the milestones that all algorithms have."""
    milestones, losses = _losses_by_milestone(study, overall)
    if len(milestones) < 2:
        return
    scope, names = replace(overall.comparison.scope, milestone=None), overall.algorithms
    scores, samples = overall.scaling.scores(losses), min(overall.samples, FEW_SAMPLES)
    if not np.isfinite(scores[~np.isnan(losses)]).all():
        body.notes.append("The scores are not followed along the budget: a ratio is undefined at some milestone.")
        return
    points = np.array([[aggregates(own, overall.scaling.optimum) for own in block] for block in checked(scores)])
    scale = f"Scores are {overall.scaling.text}"
    if overall.scaling.kind == "range":
        scale += ", here over all milestones, so the last differ from those of the final results alone"

    @cache
    def with_intervals() -> Floats:
        return np.stack([overall.aggregates_of(overall.resample(block, samples)) for block in scores], axis=-1)

    def plot(row: int) -> Lines:
        return milestone_lines(scope, milestones, list(names), with_intervals()[:, row], overall.names[row])

    for row, name in enumerate(overall.names):
        best = best_marks(is_best(overall.losses(name, points[..., row])))
        caption = f"{meaning_of(overall, name)}, at each milestone. {scale}."
        table, figure = _items(scope, milestones, name, caption, list(names), points[..., row], partial(plot, row))
        body.tables.append(replace(table, style=score_style(overall), marks=best))
        body.figures.append(replace(figure, caption=caption + overall.interval_text))
    moments = [moment_text(scope, milestone) for milestone in milestones]
    body.findings.append(Finding(lead_finding(names, moments, overall.losses("IQM", points[..., 0]), "IQM"), scope))
    rivals, name = [rival for rival in range(len(names)) if rival != subject], names[subject]
    chances = np.array([improvement(block[rivals], block[[subject]]).mean(axis=1) for block in rounded(losses)])
    caption = f"The chance that a run of {name} beats one of each rival on the same problem, at each milestone."
    listed = [names[rival] for rival in rivals]
    lines = partial(milestone_lines, scope, milestones, listed, chances.T[None], f"P({name} is better)", 0.5)
    table, figure = _items(scope, milestones, "Improvement", caption, listed, chances, lines)
    body.tables.append(table)
    body.figures.append(figure)


def _losses_by_milestone(study: Study, overall: OverallScores) -> tuple[list[float], Floats]:
    """Give the milestones so far at which all cells have a run, and their [milestone, algorithm, problem, run]."""
    final = overall.scaling.comparison
    cubes = {part.milestone or 0: study.comparison(part).cube for part in study.slices_up_to(final.cube.slice)}
    width = max((cube.values.shape[2] for cube in cubes.values()), default=1)
    laid = {milestone: laid_out(cube, final.algorithms, final.problems, width) for milestone, cube in cubes.items()}
    full = {milestone: cube.values for milestone, cube in laid.items() if cube.counts.all()}
    return list(full), final.sign * np.array(list(full.values()))


def _items(
    scope: Scope,
    milestones: list[float],
    name: str,
    caption: str,
    columns: list[str],
    values: Floats,
    plot: Callable[[], Lines],
) -> tuple[Table, Figure]:
    title, guide = f"{name} along the budget", "It shows whether a lead comes early, late or throughout."
    table = Table(
        id=f"{slug(name).lower()}-by-milestone",
        title=title,
        caption=caption,
        guide=guide,
        scope=scope,
        stub=milestone_axis(scope),
        index=[f"{milestone:.12g}" for milestone in milestones],
        columns=columns,
        data=values.tolist(),
        style=Style.FIXED,
    )
    figure_id = f"{slug(name).lower()}-curves"
    return table, Figure(
        id=figure_id, title=title, caption=caption, guide=guide, scope=scope, plot=plot, series=_SERIES
    )
