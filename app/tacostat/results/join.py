"""The one join of uploads, saved results, stored algorithms and DataFrames.

It works on the merged whole, so results meet in the same way whether they arrive together or apart.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from tacostat.errors import Choice, InputError, Question
from tacostat.results.direction import is_objective_value, known_direction, look_like_accuracies, metric_words
from tacostat.results.merge import merge
from tacostat.results.milestones import sample_curves
from tacostat.results.model import EVALUATIONS, MilestoneUnit, Results, Slice
from tacostat.results.names import are_test_functions, list_names, metric_key

_UNITS = {"percent": "per cent of the budget", "evaluations": "evaluations", "iterations": "iterations"}


def join(parts: Sequence[Results], *, metrics: Sequence[str] = (), dimension: int | None = None) -> Results:
    """Put results side by side, so that like meets like.

    An algorithm that states no metric, dimension or milestone takes it from the others where there is evidence,
    with a note. Otherwise the user's `metrics` and `dimension` decide, or an `InputError` asks for them.
    """
    merged = merge(keep_apart(parts))
    joined = _with_metric(merged, metrics)
    if not metrics:
        _require_shared_metric(joined)
    joined = _in_one_unit(_with_dimension(joined, dimension))
    if joined is not merged:
        joined = sample_curves(joined)
    return _with_milestone(joined)


def keep_apart(parts: Sequence[Results]) -> list[Results]:
    """Rename each saved or stored algorithm whose name an earlier part has, so that their runs are not pooled."""
    taken: set[str] = set()
    apart = []
    for part in parts:
        names, notes = {}, []
        for name in (name for name in part.sources if name in taken):
            kind = "saved" if part.sources[name].origin == "saved" else "stored"
            marked = (f"{name} ({kind}{f' {number}' if number > 1 else ''})" for number in count(1))
            names[name] = next(new for new in marked if new not in taken and new not in part.algorithms)
            notes.append(f"The {kind} {name} is shown as {names[name]}, apart from the other {name}.")
        if names:
            sources = {**part.sources, **{name: replace(part.sources[name], stored_as=name) for name in names}}
            part = replace(part, sources=sources).rename_algorithms(names).with_notes(*notes)
        apart.append(part)
        taken.update(part.algorithms)
    return apart


def algorithms_without(results: Results, axis: str) -> list[str]:
    """List the algorithms that state no metric, dimension or milestone, as `axis` says, in any slice."""
    stated = [getattr(part, axis) is not None for part in results.measured_slices]
    if all(stated) or not any(stated):
        return [] if all(stated) else list(results.algorithms)
    return [
        name
        for name, slices in results.slices_by_algorithm().items()
        if all(getattr(part, axis) is None for part in slices if part.metric != EVALUATIONS)
    ]


def _with_metric(results: Results, chosen: Sequence[str]) -> Results:
    unnamed = [part for part in results.measured_slices if part.metric is None]
    if not unnamed or not results.metrics:
        return results
    plain = results.select(slices=unnamed)
    wanted = [name for name in results.metrics if metric_key(name) in map(metric_key, chosen)]
    alike = wanted or [name for name in results.metrics if _is_evidently(plain, name, results)]
    who = list_names(plain.algorithms, 10)
    if len(alike) != 1 or (not wanted and len(results.metrics) > 1):
        choices = [Choice(name, {"metric": name}) for name in dict.fromkeys([*alike, *results.metrics])]
        raise InputError(
            f"The results of {who} name no metric, and the others hold {list_names(results.metrics)}. If they are "
            f"the same measure, set metric to {choices[0].label}. Otherwise name it in the file.",
            [Question(f"What do the values of {who} measure?", choices)],
        )
    named = results.reslice(lambda part: replace(part, metric=part.metric or alike[0]))
    return named.with_notes(f"No metric is stated for {who}; {alike[0]} was assumed from the other results.")


def _is_evidently(unnamed: Results, metric: str, results: Results) -> bool:
    """Tell whether unnamed values are this metric: errors of test functions, or accuracies on the same scale."""
    if look_like_accuracies(unnamed.values):
        others = results.select(slices=[part for part in results.slices if part.metric == metric]).values
        same_scale = look_like_accuracies(others) and (np.nanmax(others) <= 1) == (np.nanmax(unnamed.values) <= 1)
        return metric_key(metric) == "accuracy" and bool(same_scale)
    are_costs = results.directions.get(None) == "min" or results.tacolab_layout or are_test_functions(unnamed.problems)
    is_error = known_direction(metric) == "min" and re.search(r"\b(err|cost)", metric_words(metric)) is not None
    return are_costs and (is_error or is_objective_value(metric))


def _require_shared_metric(results: Results) -> None:
    if len(results.metrics) < 2 or len(results.algorithms) < 2:
        return
    measured = {
        name: list(dict.fromkeys(part.metric for part in slices if part.metric != EVALUATIONS))
        for name, slices in results.slices_by_algorithm().items()
    }
    if max(Counter(metric for own in measured.values() for metric in own).values(), default=2) < 2:
        each = "; ".join(f"{name} has {list_names(own, 5)}" for name, own in list(measured.items())[:5] if own)
        raise InputError(
            f"Different measures are never compared, and these algorithms share none: {each}. "
            "If they are one measure, give it one name."
        )


def _with_dimension(results: Results, chosen: int | None) -> Results:
    known = results.dimensions
    if not known or not (lacking := algorithms_without(results, "dimension")):
        return results
    who, dimension = list_names(lacking, 10), known[0] if len(known) == 1 else chosen
    if dimension is None:
        raise InputError(
            f"The results of {who} state no dimension, and the others hold {list_names(known)}. "
            "Add a dimension column, or choose the dimension.",
            [dimension_question(f"At which dimension was {who} run?", known)],
        )
    filled = results.reslice(lambda part: replace(part, dimension=part.dimension or dimension))
    return filled.with_notes(f"No dimension is stated for {who}; {dimension} was assumed from the other results.")


def dimension_question(text: str, dimensions: Sequence[int]) -> Question:
    return Question(text, [Choice(f"Dimension {each}", {"dimension": str(each)}) for each in dimensions])


def _in_one_unit(results: Results) -> Results:
    """Give the milestones one unit. Where they count different things, keep only the final results."""
    if not any(part.unit for part in results.slices):
        return results
    by_unit: dict[MilestoneUnit | None, set[float]] = {}
    for part in results.measured_slices:
        if part.milestone is not None:
            by_unit.setdefault(part.unit, set()).add(part.milestone)
    unstated = by_unit.pop(None, None)
    if len(by_unit) == 1:
        ((unit, stated),) = by_unit.items()
        if unstated is None or _on_one_scale(unstated, stated, unit):
            return replace(results.reslice(lambda part: replace(part, unit=None)), milestone_unit=unit)
    return _final_results(results)


def _on_one_scale(unstated: set[float], stated: set[float], unit: MilestoneUnit | None) -> bool:
    """Tell whether milestones with no unit count the same as those that have one."""
    if max(unstated) == max(stated):
        return True
    # Tacolab's milestones are percentages with no sign. With a count, one in common proves nothing: 100 can be either.
    return unstated <= stated if unit == "percent" else len(unstated & stated) > 1


def _final_results(results: Results) -> Results:
    last: dict[tuple[str, Slice], Slice] = {}
    for name, slices in results.slices_by_algorithm().items():
        for part in sorted(slices, key=lambda part: part.milestone or 0):
            last[name, Slice(part.metric, part.dimension)] = part
    final = np.zeros((len(results.algorithms), len(results.slices)), dtype=bool)
    ends: dict[str, dict[str, None]] = {}
    for (name, _), part in last.items():
        if part.unit == "percent" and (part.milestone or 0) < 100:
            raise InputError(
                f"The results of {name} end at {part.milestone:g}% of the budget, and the others count their "
                "milestones in another unit. Give all in one unit, or choose a benchmark, whose budget converts them."
            )
        final[results.algorithms.index(name), results.slices.index(part)] = True
        if part.milestone is not None:
            end = f"{part.milestone:,.12g} {_UNITS[part.unit]}" if part.unit else f"milestone {part.milestone:,.12g}"
            ends.setdefault(end, {})[name] = None
    kept = results.where(final[results.algorithm_codes, results.slice_codes])
    each = "; ".join(f"{list_names(names, 5)} at {end}" for end, names in list(ends.items())[:6])
    return replace(
        kept.reslice(lambda part: Slice(part.metric, part.dimension)), curves=None, curve_codes=None
    ).with_notes(
        f"The milestones are in different units, so only final results are compared: {each}. "
        "Check that these are equal budgets."
    )


def _with_milestone(results: Results) -> Results:
    """Put results that have no milestone, and so are final, at the others' last one."""
    if not results.milestones or not (lacking := algorithms_without(results, "milestone")):
        return results
    final = _final_milestone(results)
    ends = {final(part) for part in results.measured_slices if part.milestone is None} - {None}
    if not ends:
        return results
    filled = results.reslice(lambda part: part if part.milestone is not None else replace(part, milestone=final(part)))
    at = list_names(sorted(end for end in ends if end is not None))
    return filled.with_notes(
        f"No milestone is stated for {list_names(lacking, 10)}; the values were taken as final, at {at}."
    )


def _final_milestone(results: Results) -> Callable[[Slice], float | None]:
    last = {(s.metric, s.dimension): s.milestone for s in results.measured_slices if s.milestone is not None}
    if results.milestone_unit == "percent":
        last = {kind: max(milestone, 100.0) for kind, milestone in last.items()}
    return lambda part: last.get((part.metric, part.dimension))
