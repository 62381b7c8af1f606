"""An upload's values as the benchmark measures them: errors above its floor, or accuracies from 0 to 1."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.benchmarks.notes import AlgorithmNotes, with_dropped_noted
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.recoding import with_metric
from tacostat.errors import Choice, InputError, Question
from tacostat.results import EVALUATIONS, Results, known_direction
from tacostat.results.direction import is_objective_value
from tacostat.results.names import list_names, loose_key, metric_key
from tacostat.stats.ties import Floats, difference

_SPELLINGS = {
    "error": r"(mean|avg|best|final|min)?(err|errors?|errores|cost|loss|gap|regret)(value|mean)?",
    "RMSE": r"(mean|avg)?(test)?(rmse|rootmeansquared?error)(mean)?",
    "accuracy": r"(mean|avg)?(test)?(acc|accuracy|exactitud)(score|mean)?(\(?%\)?)?",
}
# Subtracting an optimum in single precision can leave an error this far below 0.
_NEGATIVE_NOISE = 1e-3
_WHAT_VALUES = "Are your values raw fitness or errors?"
_FITNESS = Choice("Raw fitness: subtract each function's optimum", {"reported": "fitness"})
_ERRORS = Choice("Errors: use them as they are", {"reported": "error"})


def of_measure(own: Results, protocol: Protocol, chosen: Sequence[str] = ()) -> Results:
    """Keep the metric that the benchmark measures. Values with no name are taken to be that."""
    measure, metrics = protocol.measure, own.metrics
    if not metrics:
        return own
    pattern = _SPELLINGS.get(measure or "", re.escape(loose_key(measure or "")))
    matching = [name for name in metrics if measure is None or re.fullmatch(pattern, loose_key(name))]
    # A name such as Mean or fitness can only be the result. One that says nothing certain needs the user's word.
    evident = matching or [name for name in metrics if is_objective_value(name)]
    possible = [name for name in metrics if name in evident or known_direction(name) is None]
    picked = [name for name in possible if metric_key(name) in map(metric_key, chosen)]
    candidates = picked or evident
    if len(candidates) > 1 and _measured_once(own, candidates):
        # The files of one upload name the measure differently.
        own = own.reslice(lambda part: replace(part, metric=candidates[0]) if part.metric in candidates else part)
    elif len(candidates) != 1:
        choices = [Choice(name, {"metric": name}) for name in candidates or possible]
        raise InputError(
            f"The results of {list_names(own.algorithms, 10)} hold {list_names(metrics)}, and {protocol.title} "
            f"compares {measure or 'one measure'}. Name its column so, or choose it with the option "
            f"{'metric' if choices else 'value_column'}.",
            [Question(f"Which of your values is the {measure or 'result'}?", choices)] if choices else [],
        )
    found = candidates[0]
    kept = own.select(slices=[part for part in own.slices if part.metric in (found, None, EVALUATIONS)])
    if others := [name for name in own.metrics if name != found]:
        kept = kept.with_notes(f"{protocol.title} measures {measure or found}; {list_names(others)} left out.")
    kept = with_dropped_noted(kept, own, f"no {measure or found}")
    if found not in matching:
        kept = kept.with_notes(f'Your "{found}" is compared as the benchmark\'s {measure}.')
    return with_metric(kept, found if found in matching or picked else measure)


def _measured_once(own: Results, metrics: Collection[str]) -> bool:
    """Tell whether no algorithm has two of these metrics."""
    return all(len({part.metric for part in slices} & {*metrics}) < 2 for slices in own.slices_by_algorithm().values())


def as_measured(own: Results, protocol: Protocol, reported: str, renumbered: Collection[str]) -> Results:
    """Turn values into the benchmark's measure, and refuse those that cannot be it."""
    if protocol.measure == "accuracy":
        return _as_shares(own)
    measured = np.array([part.metric != EVALUATIONS for part in own.slices])[own.slice_codes]
    # People fill a withdrawn function's column with anything, so it is no evidence.
    withdrawn = (
        np.isin(own.problems, protocol.withdrawn)[own.problem_codes]
        & ~np.isin(own.algorithms, list(renumbered))[own.algorithm_codes]
    )
    if protocol.optima and reported != "error":
        optima = np.array([protocol.optima[name] for name in own.problems], dtype=np.float64)
        lowest = np.full((len(own.algorithms), len(own.problems)), np.nan)
        telling = measured & ~withdrawn & np.isfinite(own.values)
        np.fmin.at(lowest, (own.algorithm_codes[telling], own.problem_codes[telling]), own.values[telling])
        if reported == "auto":
            _refuse_fitness(own, protocol, lowest, optima)
        else:
            _require_known_optima(own, protocol, lowest, renumbered)
            offsets = np.where(measured, optima[own.problem_codes], 0)
            own = own.map_values(lambda values, entries: difference(values, offsets[entries]))
            own = own.with_notes("Each function's optimum was subtracted from your values, to give errors.")
    if protocol.measure in ("error", "RMSE"):
        negative = own.values < -_NEGATIVE_NOISE
        if reported == "fitness":
            reason = "An error cannot be negative: check that it is raw fitness."
            _refuse(own, negative & ~withdrawn, reason, [Question(_WHAT_VALUES, [_ERRORS])])
        else:
            advice = ": check that it had the right optimum subtracted" if protocol.optima else ""
            _refuse(own, negative & ~withdrawn, f"An error cannot be negative{advice}.")
        own = own.where(~negative)
    return _floored(own, protocol)


def _refuse_fitness(own: Results, protocol: Protocol, lowest: Floats, optima: Floats) -> None:
    """Ask about an algorithm that is never below an optimum. Even poor errors are below one somewhere."""
    above = lowest >= optima - _NEGATIVE_NOISE
    counts = np.count_nonzero(~np.isnan(lowest), axis=1)
    suspect = (above.sum(axis=1) == counts) & (counts > 0)
    if suspect.any():
        first = int(suspect.argmax())
        ratios = np.where(above[first], lowest[first] / optima, np.nan)
        example = int(np.nanargmin(ratios))
        raise InputError(
            f"The values of {list_names(np.array(own.algorithms)[suspect], 10)} look like raw fitness, and "
            f"{protocol.title} compares errors: they stay above the optima, such as {lowest[first, example]:.6g} on "
            f"{own.problems[example]}, whose optimum is {optima[example]:g}. Set the option reported to fitness to "
            "have the optima subtracted, or to error if they are errors already.",
            [Question(_WHAT_VALUES, [_FITNESS, _ERRORS] if ratios[example] < 2 else [_ERRORS, _FITNESS])],
        )


def _require_known_optima(own: Results, protocol: Protocol, lowest: Floats, renumbered: Collection[str]) -> None:
    """Refuse fitness that fits both sets of optima: some authors renumber their tables, but ran the original code."""
    if not renumbered:
        return
    gap = protocol.problems.index(protocol.withdrawn[0])
    following = dict(zip(protocol.problems[gap:], protocol.problems[gap + 1 :], strict=False))
    original = np.array([protocol.optima[following[name]] if name in following else 0 for name in own.problems])
    for algorithm, row in zip(own.algorithms, lowest, strict=True):
        if algorithm in renumbered and not (row < original - _NEGATIVE_NOISE).any():
            raise InputError(
                f"The fitness of {algorithm} fits both the original optima of {protocol.title} and those of its "
                "revision. Subtract the optima that your code used, and upload the errors."
            )


def _floored(own: Results, protocol: Protocol) -> Results:
    floored = protocol.floored(own.values)
    remarks = AlgorithmNotes()
    for code in np.unique(own.algorithm_codes[(floored == 0) & (own.values != 0)]).tolist():
        bound = "up to" if protocol.floor_inclusive else "below"
        text = f"Errors {bound} {protocol.floor:g} count as 0 in {protocol.title}; this changed values of {{who}}."
        remarks.add(own.algorithms[code], text)
    return remarks.added_to(own.map_values(lambda values, _: protocol.floored(values)))


def _as_shares(own: Results) -> Results:
    reason = "An accuracy lies between 0 and 1, or between 0 and 100 per cent."
    _refuse(own, (own.values < 0) | (own.values > 100), reason)
    size = len(own.algorithms)
    above_one = own.values > 1 + 1e-9
    in_percent = np.bincount(own.algorithm_codes, above_one, size) > np.bincount(own.algorithm_codes, None, size) / 2
    _refuse(own, above_one & ~in_percent[own.algorithm_codes], "Its other accuracies lie between 0 and 1.")
    if not in_percent.any():
        return own
    shares = replace(own, values=np.where(in_percent[own.algorithm_codes], own.values / 100, own.values))
    who = list_names(np.array(own.algorithms)[in_percent], 10)
    return shares.with_notes(f"The accuracies of {who} were read as per cent, and divided by 100.")


def _refuse(own: Results, wrong: NDArray[np.bool_], reason: str, questions: Sequence[Question] = ()) -> None:
    if wrong.any():
        at = int(wrong.argmax())
        algorithm, problem = own.algorithms[own.algorithm_codes[at]], own.problems[own.problem_codes[at]]
        raise InputError(f"{algorithm} comes to {own.values[at]:.6g} on {problem}. {reason}", questions)
