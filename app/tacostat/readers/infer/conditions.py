"""Columns that are not compared, but say whether the values can be: their unit, their direction and their budget."""

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.containers.grid import Codes, Floats
from tacostat.readers.infer.columns import column_key
from tacostat.readers.infer.draft import BY_USER, Draft, Facet, splits
from tacostat.readers.messages import quoted, some
from tacostat.readers.vocabulary import (
    direction_of_label,
    is_budget_header,
    is_direction_header,
    is_evaluations_header,
    is_unit_header,
)
from tacostat.results.direction import is_objective_value

# A last generation overshoots the budget a little.
_SAME_BUDGET = 1.1


def check_budgets(draft: Draft) -> None:
    """Ask before algorithms with unequal budgets are compared. Milestones in evaluations make them equal."""
    if not draft.down("algorithm") or any(is_evaluations_header(f.header) for f in draft.with_role("milestone")):
        return
    names, ignored = draft.stack.names, {f.column: f for f in draft.with_role("ignored")}
    for column in (*draft.columns, *ignored):
        if column is None or not (is_budget_header(name := names[column]) or is_evaluations_header(name)):
            continue
        if not any(other != column and not is_budget_header(names[other]) for other in draft.columns):
            continue
        budgets, algorithms = draft.body.values[:, column], draft.down("algorithm")
        settings = draft.down("problem", "dimension")
        # The evaluations that a run used are a result, unless they are the same on every problem.
        if not is_budget_header(name) and not draft.down("problem"):
            continue
        fixed_by = settings if is_budget_header(name) else draft.down("dimension")
        if splits(draft.groups([*algorithms, *fixed_by]), budgets) or not _differ(draft.groups(settings), budgets):
            continue
        if draft.stated.keeps(name) or (column in ignored and ignored[column].reason == BY_USER):
            draft.note(f"{quoted(name)} differs between the algorithms, so they did not have one budget.")
            continue
        key = draft.scoped(column_key(draft, column))
        choices = [Choice("Yes: the comparison is fair", {"role": [f"{key}=ignored"]})]
        if not splits(draft.groups(algorithms), budgets):
            choices.append(Choice("Yes, with the budget in each name", {"role": [f"{key}=algorithm"]}))
        draft.ask(
            f"The algorithms had different budgets: {quoted(name)} is not the same for all. Compare them anyway?",
            choices,
            f"Give results at one budget, or set role to {key}=ignored.",
        )


def _differ(groups: Codes, budgets: Floats) -> bool:
    least, most = np.full((2, groups.max() + 1), np.nan)
    np.fmin.at(least, groups, budgets)
    np.fmax.at(most, groups, budgets)
    return bool((most > _SAME_BUDGET * least).any())


def check_units_and_directions(draft: Draft) -> None:
    """Heed a column that gives each row's unit, or says whether its problem is minimised or maximised."""
    for facet in draft.with_role("ignored"):
        if is_unit_header(facet.header) and facet.reason != BY_USER:
            _check_units(draft, facet)
        elif is_direction_header(facet.header) and not draft.down("metric") and _has_objective(draft):
            _read_direction(draft, facet)


def _check_units(draft: Draft, facet: Facet) -> None:
    stated = ~facet.having([""])
    if not facet.numbered and splits(draft.groups(draft.down("problem", "metric"))[stated], facet.codes[stated]):
        draft.ask(
            f"The values of one problem have different units: {some(filter(None, facet.names))}. Go on?",
            [_ignoring(draft, facet, "Yes: the values are in one unit already")],
            f"Convert them to one unit, or set role to {draft.scoped(facet.key)}=ignored.",
        )


def _read_direction(draft: Draft, facet: Facet) -> None:
    ways = {name: direction_of_label(facet.header, name) for name in facet.names}
    first, *others = set(ways.values())
    if first and not others:
        draft.objective_direction = first
    elif len(ways) == 2 and all(ways.values()) and facet.reason != BY_USER:
        only = [
            Choice(f"Only those that are {'maximised' if way == 'min' else 'minimised'}", {"leave_out": [name]})
            for name, way in ways.items()
        ]
        draft.ask(
            f"By {facet.title}, some problems are minimised and others maximised. Which do you want to compare?",
            [*only, _ignoring(draft, facet, "All: their values have one direction already")],
            f"Negate the values of one kind, or set leave_out to {' or '.join(ways)}.",
        )


def _has_objective(draft: Draft) -> bool:
    """Tell whether objective values are compared. A time or a gap is a cost on any problem."""
    names = draft.stated.metrics or [name for facet in draft.with_role("metric") for name in facet.names]
    return not names or any(is_objective_value(name or None) for name in names)


def _ignoring(draft: Draft, facet: Facet, label: str) -> Choice:
    return Choice(label, {"role": [f"{draft.scoped(facet.key)}=ignored"]})
