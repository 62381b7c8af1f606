"""A user's results and stored ones side by side, on what they have in common."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tacostat.benchmarks.notes import AlgorithmNotes, with_dropped_noted
from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.recoding import with_metric
from tacostat.benchmarks.selection import chosen_problems
from tacostat.benchmarks.uploads import with_protocol
from tacostat.benchmarks.uploads.milestones import unit_question
from tacostat.benchmarks.uploads.numbering import require_fitting_numbering
from tacostat.benchmarks.uploads.problems import on_problems
from tacostat.benchmarks.uploads.resamples import on_shared_resamples
from tacostat.errors import Choice, InputError, Question
from tacostat.results import EVALUATIONS, Results, Slice, join
from tacostat.results.names import list_names

_EVERY_PROBLEM = Choice("All groups, and withdrawn functions too", {"group": "", "withdrawn": "true"})


def side_by_side(protocol: Protocol, own: Results | None, stored: Results | None, options: BenchmarkOptions) -> Results:
    """Join a user's conformed results with stored ones, on the problems asked for. One of the two may be None."""
    if own is not None and stored is not None and not protocol.problems:
        own = on_problems(own, stored.problems, f"the chosen results of {protocol.title}")
    if own is not None and stored is not None and options.numbering == "auto":
        require_fitting_numbering(own, stored, protocol)
    present = dict.fromkeys(name for side in (stored, own) if side is not None for name in side.problems)
    problems = chosen_problems(protocol, options, protocol.problems or list(present))
    notes = _problem_notes(protocol, options, list(present))

    if own is not None:
        own = _with_gaps_noted(_on_chosen(own, problems), protocol, problems)

    def joined_on(shown: Sequence[str]) -> Results:
        sides = [] if own is None else [own]
        if stored is not None:
            chosen = _on_chosen(stored, shown)
            sides.append(chosen if own is None else _beside(chosen, own))
        joined = join([with_protocol(protocol, side) for side in sides])
        if stored is not None:
            joined = _on_comparable_slices(joined, protocol, own.algorithms if own else ())
        if protocol.design == "resamples":
            joined = on_shared_resamples(joined, own.algorithms if own else ())
        return (_in_order(joined, problems) if protocol.problems else joined).with_notes(*notes)

    if own is None or stored is None:
        return joined_on(problems)
    unentered = set(stored.problems).intersection(problems).difference(own.problems)
    return replace(joined_on(own.problems), whole=joined_on(problems) if unentered else None)


def _problem_notes(protocol: Protocol, options: BenchmarkOptions, present: list[str]) -> list[str]:
    notes = []
    asked = chosen_problems(protocol, options.model_copy(update={"withdrawn": True}), present)
    if withdrawn := list_names(name for name in protocol.withdrawn if name in asked):
        fate = "is included on request" if options.withdrawn else "is left out; the option withdrawn keeps it"
        notes.append(f"{withdrawn} was withdrawn from {protocol.title} by its organisers, and {fate}.")
    if options.group:
        notes.append(f"Only these groups of functions are compared: {list_names(dict.fromkeys(options.group))}.")
    return notes


def _on_chosen(results: Results, problems: Sequence[str]) -> Results:
    kept = results.select(problems=problems)
    if np.isnan(kept.values).all():
        raise InputError(
            f"The results of {list_names(results.algorithms, 10)} hold none of the problems to compare "
            f"({list_names(problems, 10)}). Check the options group and withdrawn.",
            [Question("Compare the problems that they do hold?", [_EVERY_PROBLEM])],
        )
    return with_dropped_noted(kept, results, "none of the problems to compare")


def _with_gaps_noted(own: Results, protocol: Protocol, problems: Sequence[str]) -> Results:
    """Note what each algorithm lacks, and drop the problems that none has."""
    remarks, filled = AlgorithmNotes(), set()
    for schedule in protocol.schedules:
        here = own.select(slices=[part for part in own.measured_slices if part.dimension == schedule.dimension])
        where = f" at dimension {schedule.dimension}" if len(own.dimensions) > 1 else ""
        slices = here.slices_by_algorithm()
        for algorithm, names in here.problems_by_algorithm().items():
            filled.update(names)
            if lacking := sorted(set(problems) - {*names, *schedule.without}):
                remarks.add(algorithm, f"Problems missing from {{who}}{where}: {list_names(lacking)}.")
            reached = {part.milestone for part in slices[algorithm]}
            if unmet := [milestone for milestone in schedule.milestones if milestone not in reached]:
                remarks.add(algorithm, f"Milestones missing from {{who}}{where}: {_milestones(protocol, unmet)}.")
    return remarks.added_to(own.select(problems=filled))


def _beside(stored: Results, own: Results) -> Results:
    """Keep the stored results at the user's dimensions, under the user's name for the measure."""
    if own.dimensions:
        stored = stored.select(slices=[part for part in stored.slices if part.dimension in own.dimensions])
    return with_metric(stored, next(iter(own.metrics), None))


def _on_comparable_slices(results: Results, protocol: Protocol, own: Sequence[str]) -> Results:
    """Keep the slices that have two algorithms: where there is an upload, one of the user's and a stored one."""
    if len(results.algorithms) == 1:
        return results
    coverage = results.slices_by_algorithm()
    mine = {part for name in own for part in coverage[name]}
    theirs = Counter(part for name, slices in coverage.items() if name not in own for part in slices)
    kept = [part for part in results.measured_slices if (part in mine and theirs[part] if own else theirs[part] > 1)]
    if not kept:
        offered = sorted({part.milestone for part in theirs if part.milestone is not None})
        raise InputError(
            f"The results of {list_names(own, 10)} share no milestone with the stored ones, which are at "
            f"{_milestones(protocol, offered)}. Record your results at those, or set the option milestone_unit."
            if own
            else f"No two of {list_names(results.algorithms, 10)} have results at the same dimension and milestone.",
            [unit_question()] if own and protocol.schedules[0].budget else [],
        )
    # What the user lacks has been said already.
    unmatched = [part for part in results.measured_slices if part not in kept and (part in mine or not own)]
    tie_breaks = [Slice(EVALUATIONS, part.dimension) for part in kept]
    return results.select(slices=[*kept, *tie_breaks]).with_notes(*_unmatched_notes(protocol, unmatched, kept))


def _unmatched_notes(protocol: Protocol, unmatched: list[Slice], kept: list[Slice]) -> list[str]:
    opening = "Left out for having no stored results to compare with"
    compared = {part.dimension for part in kept}
    notes = []
    if dimensions := dict.fromkeys(part.dimension for part in unmatched if part.dimension not in compared):
        notes.append(f"{opening}: dimension {list_names(dimensions)}.")
    if milestones := sorted({part.milestone or 0 for part in unmatched if part.dimension in compared}):
        notes.append(f"{opening}: milestone {_milestones(protocol, milestones)}.")
    return notes


def _milestones(protocol: Protocol, milestones: Sequence[float]) -> str:
    sign = "%" if protocol.milestone_unit == "percent" else ""
    return list_names((f"{milestone:.12g}{sign}" for milestone in milestones), 16)


def _in_order(results: Results, problems: Sequence[str]) -> Results:
    """Sort problems as the protocol does, since a folder of logs lists F10 before F2."""
    ordered = tuple(name for name in problems if name in results.problems)
    if ordered == results.problems:
        return results
    indices = np.array([ordered.index(name) for name in results.problems], dtype=np.int32)
    return replace(results, problems=ordered, problem_codes=indices[results.problem_codes])
