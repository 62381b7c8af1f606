"""Whether higher or lower is better for each metric: from evidence, or else a question."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tacostat.document.prose import listing
from tacostat.errors import Choice, InputError, Question, unknown_name
from tacostat.results import Cube, Direction, Results, Slice, known_direction
from tacostat.results.direction import is_objective_value, look_like_accuracies, look_like_distances, metric_words
from tacostat.results.names import are_multiobjective, are_test_functions

Reason = Literal["user", "benchmark", "format", "name", "layout", "functions"]
CubeOf = Callable[[Slice], Cube]
"""Lays out a slice. A caller that needs the cubes too passes its cache, so that none is built twice."""

_BETTER = {"min": "Lower", "max": "Higher"}
_BECAUSE = {"layout": " (as in Tacolab's layout)", "functions": " (as on test functions)"}
_TIME = re.compile(
    r"\b((run|cpu|wall|solve|solving)?times?|walltime|wall ?clock|cpu|elapsed|duration|latency|tiempo|temps|tempo|zeit"
    r"|laufzeit|(milli)?seconds|secs?|ms|segundos|minutes|par ?\d+)\b"
)
_NEVER_NEGATIVE = {
    "min": re.compile(r"\b(r?mse|rmsle|mae|s?mape|log ?loss|brier|(run)?time|errors?|residual)$"),
    "max": re.compile(r"\b(acc|accuracy|auc|f1|f1 score|recall|hv|hyper ?volume)$"),
}
_ROUNDING = 1e-8
_USUALLY_GAINS = re.compile(r"\b(scores?|performance|quality|rate|ratio|wins?|points|utility)\b")


@dataclass(frozen=True)
class Decision:
    direction: Direction
    reason: Reason


def is_time(metric: str | None) -> bool:
    """Tell whether a metric's name says that it is a time."""
    return _TIME.search(metric_words(metric or "")) is not None


def split_setting(setting: str) -> tuple[str | None, str]:
    """Split one value of the option `direction` into its metric, if it names one, and the rest."""
    metric, _, direction = setting.rpartition("=")
    return metric.strip() or None, direction.strip().casefold()


def require_known_metrics(settings: Iterable[str], metrics: Sequence[str]) -> None:
    """Refuse a setting for a metric that the data lacks, which would otherwise change nothing."""
    known = {name.casefold() for name in metrics}
    for metric, _ in map(split_setting, settings):
        if metric is not None and metric.casefold() not in known:
            advice = "" if metrics else " The values have no name, so set direction to max or min."
            raise InputError(f"The option direction: {unknown_name('metric', metric, metrics)}{advice}")


def decide(
    results: Results, metric: str | None, settings: Iterable[str] = (), cube_of: CubeOf | None = None
) -> Decision | None:
    """Return a metric's direction and its evidence, or None where only the user can say."""
    general, own = _chosen(settings, results.metrics)
    if metric in own:
        return Decision(own[metric], "user")
    if general is None:
        return _evident(results, metric, cube_of)
    # A direction for all is not meant for a time beside an accuracy. If it fits no metric, it is a question.
    left = [name for name in dict.fromkeys(part.metric for part in results.measured_slices) if name not in own]
    contrary = {name: _contrary(results, name, general) for name in left if len(left) > 1}
    if not contrary.get(metric):
        return Decision(general, "user")
    return None if all(contrary.values()) else _evident(results, metric, cube_of)


def _contrary(results: Results, metric: str | None, direction: Direction) -> bool:
    """Whether a metric's format or name says the other direction."""
    if metric in results.directions:
        return results.directions[metric] != direction
    named = known_direction(metric) or ("min" if is_time(metric) else direction)
    return named != direction and not _has_another_meaning(results, metric)


def _evident(results: Results, metric: str | None, cube_of: CubeOf | None) -> Decision | None:
    if results.direction:
        return Decision(results.direction, "benchmark")
    if metric in results.directions:
        return Decision(results.directions[metric], "format")
    if (named := known_direction(metric)) and not _has_another_meaning(results, metric):
        return Decision(named, "name")
    if is_objective_value(metric) and not are_multiobjective(results.problems):
        on_functions = are_test_functions(results.problems)
        in_layout = results.tacolab_layout and metric is None
        if (on_functions or in_layout) and not _look_like_gains(results, metric, cube_of):
            return Decision("min", "functions" if on_functions else "layout")
    elif metric is None and look_like_distances(_final_cube(results, metric, cube_of).means):
        return Decision("min", "functions")
    return None


def directions_of(
    results: Results, settings: Sequence[str] = (), cube_of: CubeOf | None = None
) -> dict[str | None, Decision | None]:
    """Decide for each metric of the results. The key None stands for values with no name."""
    metrics = dict.fromkeys(part.metric for part in results.measured_slices)
    return {metric: decide(results, metric, settings, cube_of) for metric in metrics}


def ask(results: Results, metrics: Sequence[str | None]) -> InputError:
    """Build the error that asks for the direction of these metrics."""
    questions = [_question(results, metric) for metric in metrics]
    if len(metrics) == 1:
        own = f"{metrics[0]}=" * (len(results.metrics) > 1)
        return InputError(f"{questions[0].text} Set direction to {own}max or {own}min.", questions)
    names = [metric or "value" for metric in metrics]
    return InputError(
        f"Is higher or lower better for {listing(names, limit=10)}? Set direction for each, as in {names[0]}=max.",
        questions,
    )


def direction_line(decisions: dict[str | None, Decision]) -> str:
    """Write the sentence with which every report starts."""
    groups: dict[tuple[Direction, str], list[str]] = {}
    for metric, decision in decisions.items():
        groups.setdefault((decision.direction, _BECAUSE.get(decision.reason, "")), []).append(metric or "")
    stated = all(decision.reason in ("user", "benchmark") for decision in decisions.values())
    unnamed = None in decisions or (stated and len(groups) == 1)
    return " ".join(
        f"{_BETTER[direction]} is better{'' if unnamed else f' for {listing(names)}'}{because}."
        for (direction, because), names in sorted(groups.items(), key=lambda group: group[0][0] == "max")
    )


def _chosen(settings: Iterable[str], metrics: Sequence[str]) -> tuple[Direction | None, dict[str | None, Direction]]:
    """Give the direction that was set for all metrics, and those set for single ones. A later setting overrules."""
    chosen: dict[str | None, Direction] = {}
    for name, direction in map(split_setting, settings):
        alike = (metric for metric in metrics if name and metric.casefold() == name.casefold())
        metric = name if name in metrics else next(alike, name)
        if direction != "auto":
            chosen[metric] = "min" if direction == "min" else "max"
        elif name:
            chosen.pop(metric, None)
    return chosen.pop(None, None), chosen


def _has_another_meaning(results: Results, metric: str | None) -> bool:
    """Tell whether a name misleads: in optimisation, R2 and precision (the distance to the optimum) are costs.

    Negative errors have been negated, as scikit-learn's are, or keep their sign.
    """
    if _has_unexpected_signs(results, metric):
        return True
    if re.search(r"\b(r ?2|precision)\b", metric_words(metric or "")) is None:
        return False
    return are_multiobjective(results.problems) or are_test_functions(results.problems)


def _has_unexpected_signs(results: Results, metric: str | None) -> bool:
    """Tell whether a measure that is never negative by its name often is. An error may be so by rounding."""
    direction, words = known_direction(metric), metric_words(metric or "")
    if direction is None or not _NEVER_NEGATIVE[direction].search(words):
        return False
    if not (negative := results.values < -_ROUNDING * ("error" in words)).any():
        return False
    own = np.array([part.metric == metric for part in results.slices])[results.slice_codes]
    own &= np.isfinite(results.values)
    return bool(4 * np.count_nonzero(negative & own) > np.count_nonzero(own))


def _look_like_gains(results: Results, metric: str | None, cube_of: CubeOf | None = None) -> bool:
    """Tell whether values look like accuracies, or mostly end higher than they were at the first milestone."""
    final = _final_cube(results, metric, cube_of)
    if look_like_accuracies(final.means):
        return True
    steps = [part for part in results.measured_slices if part.metric == metric and part.milestone is not None]
    steps = [part for part in steps if part.dimension == steps[-1].dimension]
    if len(steps) < 2:
        return False
    first, last = (cube_of(part) if cube_of else Cube.of(results, part) for part in (steps[0], steps[-1]))
    if (first.algorithms, first.problems) != (last.algorithms, last.problems):
        return False
    return bool((last.means > first.means).sum() > (last.means < first.means).sum())


def _final_cube(results: Results, metric: str | None, cube_of: CubeOf | None = None) -> Cube:
    """Lay out the metric's last slice among those that hold the most values."""
    parts = [part for part in results.measured_slices if part.metric == metric]
    sizes = dict(zip(results.slices, np.bincount(results.slice_codes, minlength=len(results.slices)), strict=True))
    final = max(reversed(parts), key=sizes.__getitem__)
    return cube_of(final) if cube_of else Cube.of(results, final)


def _question(results: Results, metric: str | None) -> Question:
    cube = _final_cube(results, metric)
    gain = _look_like_gains(results, metric) or _USUALLY_GAINS.search(metric_words(metric or ""))
    order: tuple[Direction, Direction] = ("max", "min") if gain else ("min", "max")
    choices = [
        Choice(_label(cube, direction), {"direction": [f"{metric}={direction}" if metric else direction]})
        for direction in order
    ]
    text = f"Is a higher or a lower {metric or 'value'} better?"
    if _has_unexpected_signs(results, metric):
        text += " Many values are negative. If the nearest to 0 is best, give their absolute values instead."
    return Question(text, choices)


def _label(cube: Cube, direction: Direction) -> str:
    """Name the algorithm that would win most problems, since users know that better than the statistics."""
    losses = cube.with_worst(cube.failed, direction).means * (1 if direction == "min" else -1)
    wins = (losses == np.fmin.reduce(losses, axis=0, initial=np.inf)).sum(axis=1)
    leaders = [name for name, count in zip(cube.algorithms, wins, strict=True) if count == wins.max()]
    if len(leaders) == len(cube.algorithms):
        return _BETTER[direction]
    return f"{_BETTER[direction]}: {listing(leaders, limit=3)} {'wins' if len(leaders) == 1 else 'win'} most"
