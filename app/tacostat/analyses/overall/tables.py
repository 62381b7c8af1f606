"""The tables, figures and sentences of the overall scores."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import special

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks
from tacostat.analyses.overall.estimates import OverallScores, improvement_matrix
from tacostat.analyses.phrases import holders_text, percent_text
from tacostat.document import Figure, Style, Table
from tacostat.document.figure import Intervals, Lines, Series
from tacostat.document.prose import counted, fixed_text
from tacostat.document.scope import slug
from tacostat.document.table import Heading
from tacostat.stats.aggregates import score_profile
from tacostat.stats.ties import Floats

MEANINGS = {
    "IQM": "the mean of the middle half of all runs",
    "Mean": "the mean of the problems' means",
    "Median": "the median of the problems' means",
    "Optimality gap": "the mean shortfall from a score of {optimum:g}",
}
_ENDS = ("", " low", " high")
_THRESHOLDS = 101


def meaning_of(overall: OverallScores, name: str) -> str:
    """Define an aggregate, as in "Mean is the mean of the problems' means"."""
    return f"{name} is {MEANINGS[name].format(optimum=overall.scaling.optimum)}"


def score_style(overall: OverallScores) -> Style:
    return overall.comparison.style if overall.scaling.kind == "none" else Style.FIXED


def overall_table(overall: OverallScores) -> Table:
    """Tabulate each algorithm's aggregates, each followed by the ends of its interval."""
    found = overall.aggregates
    best = np.zeros(found.shape, dtype=bool)
    best[0] = list(overall.best.values())
    return Table(
        id="overall",
        title="Scores over all problems",
        caption=f"{_scores_text(overall)} {'; '.join(meaning_of(overall, name) for name in overall.names)}."
        f"{overall.interval_text} The best of each is marked.",
        guide="IQM is the usual headline: no single problem or run can move it far. Overlapping intervals do not show "
        "that two algorithms are alike; the table of gains compares them directly.",
        scope=overall.comparison.scope,
        stub="Algorithm",
        index=overall.algorithms,
        columns=[name + end for name in overall.names for end in _ENDS],
        column_headings=_headings(overall.names),
        data=found.T.reshape(len(overall.algorithms), -1).tolist(),
        style=score_style(overall),
        marks=best_marks(best.T.reshape(len(overall.algorithms), -1)),
    )


def improvement_table(comparison: Comparison) -> Table:
    """Tabulate the chances of improvement of all pairs."""
    return Table(
        id="improvement",
        title="Probability of improvement",
        caption="The chance that a run of the row beats a run of the column on the same problem, ties counting half, "
        "as the mean over the problems that both have.",
        guide="0.5 is an even match. It says how often one is better, not by how much, and no normalising changes it.",
        scope=comparison.scope,
        index=comparison.algorithms,
        columns=comparison.algorithms,
        data=improvement_matrix(comparison).tolist(),
        style=Style.FIXED,
    )


def gain_items(overall: OverallScores, subject: int) -> tuple[Table, Figure, str]:
    """Give one algorithm's gain over each rival as a table and a figure, and over the best rival as a sentence."""
    name, scope = overall.algorithms[subject], overall.comparison.scope
    rivals = [rival for rival in overall.order if rival != subject]
    names = [overall.algorithms[rival] for rival in rivals]
    gains, chances = overall.gains(subject, rivals), overall.chances(subject, rivals)
    chance = f"the chance that a run of {name} beats one of the rival on the same problem"
    unadjusted = " They are not adjusted for the number of rivals." * bool(len(rivals) > 1 and overall.interval_text)
    table = Table(
        id="gain",
        title=f"The gain of {name} over each rival",
        caption=f"By how much the IQM of {name} is better, and {chance}.{overall.interval_text}{unadjusted}",
        guide="These say how large a gain is. Whether it should hold on other problems too is for the tests to say.",
        scope=scope,
        stub="Rival",
        index=names,
        columns=[heading + end for heading in ("IQM gain", "Improvement") for end in _ENDS],
        column_headings=_headings(("IQM gain", "Improvement")),
        data=np.vstack([gains, chances]).T.tolist(),
        style=[score_style(overall)] * 3 + [Style.FIXED] * 3,
    )
    figure = Figure(
        id="improvement-intervals",
        title=f"Probability of improvement of {name}",
        caption=f"For each rival, {chance}.{overall.interval_text}{unadjusted}",
        guide="To the right of the line, the algorithm in the title wins more often than it loses.",
        scope=scope,
        plot=partial(_intervals, names, chances, f"P({name} is better)", 0.5),
    )
    side, shown = ("better", gains[:, 0]) if gains[0, 0] >= 0 else ("worse", -gains[[0, 2, 1], 0])
    sentence = (
        f"Against {names[0]}{', the rival with the best IQM' * (len(rivals) > 1)}, the IQM of {name} is {side} by "
        f"{_estimate_text(overall, shown)}, and a run of it is the better one with a probability of "
        f"{_estimate_text(overall, chances[:, 0], fixed=True)}."
    )
    return table, figure, sentence


def overall_finding(overall: OverallScores) -> str:
    """State the scale, who has the best IQM, and any aggregate that puts another algorithm first."""
    found, names, best = overall.aggregates, overall.algorithms, overall.best
    others = "".join(
        f" {holders_text(names, holders)} the best {name.lower()}."
        for name, holders in best.items()
        if not holders[overall.leader]
    )
    return (
        f"{_scores_text(overall)} {holders_text(names, best['IQM'])} the best interquartile mean (IQM): "
        f"{_estimate_text(overall, found[:, 0, overall.leader])}.{others}"
    )


def aggregate_figures(overall: OverallScores) -> list[Figure]:
    """Plot each aggregate with its intervals, the best IQM first."""
    names = [overall.algorithms[index] for index in overall.order]
    return [
        Figure(
            id=slug(name).lower(),
            title=f"{name} over all problems",
            caption=f"{meaning_of(overall, name)}. {_scores_text(overall)}{overall.interval_text}",
            guide=f"Further to the {'left' if overall.losses(name, np.ones(1))[0] > 0 else 'right'} is better.",
            scope=overall.comparison.scope,
            plot=partial(_intervals, names, overall.aggregates[:, row, overall.order], name),
            series="Scores over all problems",
        )
        for row, name in enumerate(overall.names)
    ]


def profile_figure(overall: OverallScores) -> Figure:
    """Plot the share of runs that score better than each threshold."""
    level = percent_text(1 - overall.alpha)
    bands = f" The bands are approximate {level} intervals at each threshold." * bool(overall.has_intervals.any())
    return Figure(
        id="score-profile",
        title="Score profile",
        caption=f"Per cent of the runs that score better than each threshold. {_scores_text(overall)}{bands}",
        guide="Higher is better. Where two curves cross, the winner depends on the aggregate that you choose.",
        scope=overall.comparison.scope,
        plot=partial(_profile, overall),
    )


def _profile(overall: OverallScores) -> Lines:
    sign, scores = overall.scaling.sign, overall.scores
    # The few highest scores, as on a task with a poor reference, would squeeze the rest into a corner.
    low, high = (0, 1) if overall.scaling.kind == "range" else np.nanquantile(scores, [0.01, 0.95])
    thresholds, series = np.linspace(low, high, _THRESHOLDS), []
    for name, own, banded in zip(overall.algorithms, scores, overall.has_intervals, strict=True):
        shares, errors = score_profile(sign * own, sign * thresholds)
        reach = special.ndtri(1 - overall.alpha / 2) * errors
        y, lower, upper = (100 * np.clip([shares, shares - reach, shares + reach], 0, 1)).tolist()
        ends = (lower, upper) if banded else (None, None)
        series.append(Series(name=name, x=thresholds.tolist(), y=y, lower=ends[0], upper=ends[1]))
    return Lines(series=series, x_label="Score", y_label="Runs that score better (%)", joined="smooth")


def _intervals(names: Sequence[str], found: Floats, label: str, reference: float | None = None) -> Intervals:
    estimate, lower, upper = np.where(np.isnan(found), found[0], found).tolist()
    ends = (None, None) if np.isnan(found[1]).all() else (lower, upper)
    return Intervals(names=names, estimate=estimate, lower=ends[0], upper=ends[1], label=label, reference=reference)


def _headings(names: Sequence[str]) -> list[Heading]:
    return [Heading(name, label) for name in names for label in ("value", "low", "high")]


def _scores_text(overall: OverallScores) -> str:
    return f"Scores on {counted(overall.scores.shape[1], 'problem')} are {overall.scaling.text}."


def _estimate_text(overall: OverallScores, found: Floats, *, fixed: bool = False) -> str:
    fixed = fixed or score_style(overall) == Style.FIXED
    for digits in range(3, 7):
        estimate, low, high = (fixed_text(x, digits) if fixed else f"{x:.{digits + 1}g}" for x in found.tolist())
        if low != high or not found[1] < found[2]:
            break
    return (
        estimate if np.isnan(found[1]) else f"{estimate} ({percent_text(1 - overall.alpha)} interval {low} to {high})"
    )
