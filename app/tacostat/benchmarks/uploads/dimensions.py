"""Which dimensions of an upload are compared."""

from dataclasses import replace

from tacostat.benchmarks.notes import with_dropped_noted
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.uploads.milestones import TOLERANCE
from tacostat.errors import Choice, InputError, Question
from tacostat.results import Results
from tacostat.results.join import algorithms_without, dimension_question
from tacostat.results.names import list_names

_WHICH = "Which dimension is to be compared?"
_WITHOUT_DIMENSION = Question("Go on without a dimension?", [Choice("Without a dimension", {"dimension": ""})])


def require_dimension(protocol: Protocol, dimension: int | None) -> None:
    known = protocol.stated_dimensions
    if dimension is not None and dimension not in known:
        advice = f"Choose from: {list_names(known)}." if known else "It has no dimensions, so leave that option out."
        question = dimension_question(_WHICH, known) if known else _WITHOUT_DIMENSION
        raise InputError(f"{protocol.title} has no dimension {dimension}. {advice}", [question])


def at_dimensions(own: Results, protocol: Protocol, chosen: int | None) -> Results:
    """Give every result a dimension of the protocol, and keep those at the chosen one."""
    known, who = protocol.stated_dimensions, list_names(own.algorithms, 10)
    if not known:
        if len(own.dimensions) > 1:
            raise InputError(
                f"The results of {who} are of dimensions {list_names(own.dimensions)}, and {protocol.title} has no "
                "dimensions. Upload one of them."
            )
        return own.reslice(lambda part: replace(part, dimension=None))
    if any(part.dimension is None for part in own.measured_slices):
        own = _at_assumed(own, protocol, chosen)
    stated, wanted = own.dimensions, known if chosen is None else [chosen]
    kept = [dimension for dimension in stated if dimension in wanted]
    if not kept:
        opening = f"The results of {who} are of dimension {list_names(stated)}"
        if usable := [dimension for dimension in stated if dimension in known]:
            raise InputError(
                f"{opening}, but dimension {chosen} was chosen. Choose dimension {usable[0]}, or upload results of "
                f"dimension {chosen}.",
                [dimension_question(_WHICH, usable)],
            )
        raise InputError(
            f"{opening}, and {protocol.title} has only {list_names(known)}. Check the file and the benchmark."
        )
    if kept == stated:
        return own
    selected = own.select(slices=[part for part in own.slices if part.dimension in kept])
    others = list_names(dimension for dimension in stated if dimension not in kept)
    reason = f"{protocol.title} does not have it" if chosen is None else f"only dimension {chosen} is compared"
    selected = selected.with_notes(f"Your results of dimension {others} were left out, not averaged in: {reason}.")
    return with_dropped_noted(selected, own, f"no results at dimension {list_names(kept)}")


def _at_assumed(own: Results, protocol: Protocol, chosen: int | None) -> Results:
    known, notes = protocol.stated_dimensions, []
    who = list_names(algorithms_without(own, "dimension") or own.algorithms, 10)
    implied = _implied_by_budget(own, protocol)
    if len(known) == 1:
        dimension = known[0]
    elif chosen is None and len(own.dimensions) == 1:
        (dimension,) = own.dimensions
        notes.append(f"No dimension is stated for {who}; {dimension} was assumed from the other results.")
    elif chosen is None:
        likeliest_first = sorted(known, key=lambda dimension: dimension not in implied.values())
        raise InputError(
            f"The results of {who} state no dimension, and {protocol.title} has {list_names(known)}. "
            "Choose the dimension, or add a dimension column.",
            [dimension_question(f"At which dimension was {who} run?", likeliest_first)],
        )
    else:
        dimension = chosen
        notes.append(f"No dimension is stated for {who}; it was taken to be the chosen one, {chosen}.")
    for algorithm, other in implied.items():
        if other != dimension:
            raise InputError(
                f"The results of {algorithm} end at {protocol.schedule(other).budget:,} evaluations, which is the "
                f"budget of dimension {other}, but dimension {dimension} was chosen. Choose dimension {other}, or add "
                "a dimension column.",
                [dimension_question(f"At which dimension was {algorithm} run?", [other])],
            )
    return own.reslice(lambda part: replace(part, dimension=part.dimension or dimension)).with_notes(*notes)


def _implied_by_budget(own: Results, protocol: Protocol) -> dict[str, int]:
    """For results that state no dimension, find the one whose budget their last milestone is."""
    implied = {}
    for algorithm, slices in own.slices_by_algorithm().items():
        last = max((part.milestone or 0 for part in slices if part.dimension is None), default=0)
        for schedule in protocol.schedules:
            if schedule.dimension and schedule.budget and abs(last / schedule.budget - 1) <= TOLERANCE:
                implied[algorithm] = schedule.dimension
    return implied
