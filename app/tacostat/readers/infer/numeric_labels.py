"""Find the columns of numbers that label rows by design, such as steps and settings, among those of results."""

import numpy as np

from tacostat.readers.cells import NUMBER, in_columns
from tacostat.readers.containers.grid import Codes, Floats
from tacostat.readers.infer.columns import BY_HEADER, SAMPLE, add_label_column
from tacostat.readers.infer.draft import (
    NAME_ROLES,
    NEARLY_ALL,
    RUN_ROLES,
    SLICE_ROLES,
    Draft,
    combined,
    distinct,
    is_whole,
    splits,
)
from tacostat.readers.infer.trends import SAMPLED_ROWS, steps_within, trend_of
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import (
    is_budget_header,
    is_effort,
    is_function,
    is_iteration_header,
    is_measure,
    is_setting_header,
    is_size_header,
    is_step_header,
    is_training_size,
    may_be_steps,
    statistic_of,
)
from tacostat.results import known_direction

_FEW_VALUES = 6
_LEAST_STEPS = 10
_EDGE = 30
"""Columns of numbers that label rows are among the first or the last."""


def find_numeric_labels(draft: Draft, stated: dict[int, Role]) -> None:
    """Find the columns of numbers that tell rows apart by design: the steps of a log, and settings."""
    names = draft.stack.names
    headers = [names[column] for column in draft.columns]
    edges = draft.columns[:_EDGE] + draft.columns[_EDGE:][-_EDGE:]
    numeric = in_columns(draft.body.kinds[:200] >= NUMBER)
    free = [c for c in edges if names[c] and headers.count(names[c]) == 1 and c not in stated and numeric[c]]
    for column in sorted((c for c in free if may_be_steps(names[c])), key=lambda c: not is_step_header(names[c])):
        if len(draft.columns) > 1 and draft.lacks("milestone"):
            _try_as_steps(draft, column)
    first_measure = next((c for c in draft.columns if is_measure(names[c]) or statistic_of(names[c])), None)
    beside_measures = first_measure is not None
    lettered = any(len(name) == 1 and name.upper() not in "NMD" for name in names)
    for column in free:
        name = names[column]
        if column not in draft.columns or len(draft.columns) < 2 or is_function(name):
            continue
        rivals = [c for c in draft.columns if c != column and is_measure(names[c])] if beside_measures else []
        if _may_split_runs(draft, column, rivals):
            add_label_column(draft, column)
            continue
        if is_measure(name):
            # `precision` may be 16 or 32, and then each problem has both.
            if rivals and draft.down("problem") and len(draft.rows) > 11 and _has_repeats(draft, column):
                _try_as_setting(draft, column, size=False, declared=False, beside_measures=True)
            continue
        size = is_size_header(name) or (name.upper() in ("N", "M", "D") and not lettered)
        declared = size or is_setting_header(name) or is_budget_header(name) or column < (first_measure or 0)
        if declared or ((beside_measures or column == draft.columns[0]) and _has_repeats(draft, column)):
            _try_as_setting(draft, column, size=size, declared=declared, beside_measures=beside_measures)


def look_chosen(name: str, values: Floats) -> bool:
    """Tell whether a few round numbers, far apart, come over and over, as a setting's 0.1, 0.5 or 1, 10, 100 do."""
    values = values[:SAMPLE][np.isfinite(values[:SAMPLE])]
    few = sorted(set(values.tolist()))
    if not 1 < len(few) <= min(_FEW_VALUES, len(values) / 3) or few[-1] < 2 * few[0]:
        return False
    are_counts = is_whole(values) and (few[-1] - few[0] <= len(few) or (few[0] == 0 and few[-1] < 10))
    if are_counts or (few[-1] <= 1 and known_direction(name) == "max"):
        return False  # A recall on four cases has few values too.
    return all(float(f"{number:.1e}") == number or np.log2(number) % 1 == 0 for number in few)


def _may_split_runs(draft: Draft, column: int, measures: list[int]) -> bool:
    """Tell whether rows that agree in every label differ in what looks like a setting, however unevenly."""
    names = draft.stack.names
    name, values = names[column], draft.body.values[:, column]
    if not measures or is_effort(name) or statistic_of(name) or not draft.down("algorithm"):
        return False
    if not is_measure(name) and _has_repeats(draft, column):
        # A loop goes through its settings in one order for every result. Outcomes come in none.
        steps = steps_within(draft.groups(draft.down(*NAME_ROLES, *SLICE_ROLES)), values)
        against, along = sorted((np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)))
        if not against and along >= _LEAST_STEPS:
            return True
    measured = (c for c in measures if not (is_measure(name) and is_effort(names[c])))
    return (
        look_chosen(name, values)
        and any(not look_chosen(names[c], draft.body.values[:, c]) for c in measured)
        and splits(_keys(draft, identifiers=False), values)
    )


def _has_repeats(draft: Draft, column: int) -> bool:
    values = draft.body.values[:SAMPLE, column].tolist()
    return 2 * len(set(values)) <= len(values)


def _keys(draft: Draft, *, identifiers: bool) -> Codes:
    """Group the rows by their table and labels. A label that is different in every row would hide all else."""
    facets = [
        f for f in draft.facets if f.kind == "column" and f.varies and f.role not in ("ignored", "status", "reference")
    ]
    if not identifiers:
        facets = [
            f
            for f in facets
            if not f.is_open or (not (f.numbered and not f.header) and len(f.names) < NEARLY_ALL * len(f.codes))
        ]
    return combined([draft.tables, *(facet.codes for facet in facets)], len(draft.rows))


def _try_as_steps(draft: Draft, column: int) -> None:
    """`evaluations` or `iteration` is a milestone if it rises within each run, and else a result or a run's number."""
    groups = _keys(draft, identifiers=False)[:SAMPLED_ROWS]
    values = draft.body.values[:SAMPLED_ROWS, column]
    steps = steps_within(groups, values)
    moves = np.count_nonzero(steps)
    wide = not any(is_measure(draft.stack.names[other]) for other in draft.columns if other != column)
    rises = (moves > 2 or wide) and np.count_nonzero(steps > 0) > 0.7 * moves
    if not moves or not (rises or _recurs(groups, draft.body.take(slice(SAMPLED_ROWS)).labels(column).codes)):
        return
    facet = add_label_column(draft, column, "milestone", "It rises within each run.")
    for other in draft.facets:
        # The position in a list of steps, or in the whole log, says no more than the step.
        in_list = other.column is not None and draft.stack.grid.keys[other.column :] == ("index",)
        if other.is_open and other.numbered and (in_list or len(other.names) == len(other.codes)):
            other.settle("ignored", "It only counts the steps.")
    if is_iteration_header(facet.header) and not draft.with_role(*RUN_ROLES):
        results = [c for c in draft.columns if is_measure(draft.stack.names[c])] or draft.columns
        trend = trend_of(groups, draft.values(results, SAMPLED_ROWS))
        if trend == "none":
            facet.settle("run", "The results do not improve along it.")
        elif trend == "unsure":
            facet.settle("unknown", "")
    if facet.role != "unknown":
        what = "hold milestones" if facet.role == "milestone" else "number the runs"
        draft.note(f"{facet.title} was taken to {what}.")


def repeating_columns(draft: Draft) -> list[int]:
    """Return the first columns of numbers whose values all the algorithms share, as they share problems."""
    algorithms, body = draft.groups(draft.down("algorithm") or draft.down("unknown")[:1])[:SAMPLE], draft.body
    columns = [c for c in draft.columns[:_EDGE] if draft.stack.names[c] and len(draft.columns) > 1]
    return [c for c in columns if _recurs(algorithms, body.take(slice(SAMPLE)).labels(c).codes)]


def _recurs(groups: Codes, codes: Codes) -> bool:
    """Tell whether the groups pass through the same few values, about equally often."""
    counts = np.bincount(codes)
    per_group = distinct(combined([groups, codes], len(codes))) / distinct(groups)
    return bool(per_group > 1 and len(counts) <= 2 * per_group and 1 < np.median(counts) >= counts.max() / 4)


def _try_as_setting(draft: Draft, column: int, *, size: bool, declared: bool, beside_measures: bool) -> None:
    name, values = draft.stack.names[column], draft.body.values[:, column]
    both_named = all(draft.down(role) for role in NAME_ROLES)
    groups = _keys(draft, identifiers=not draft.down("algorithm"))
    problems = (
        draft.down("problem")
        or [f for f in draft.facets if f.is_open and not f.numbered and draft.lacks("algorithm")][:1]
    )
    has_labels = any(facet.kind == "column" and facet.role in ("unknown", *NAME_ROLES) for facet in draft.facets)
    is_property = size and not is_training_size(name)
    if name.upper() == "D" and size and draft.lacks("dimension") and "M" not in draft.stack.names and is_whole(values):
        add_label_column(draft, column, "dimension", BY_HEADER)
    elif not splits(groups, values):
        tables = combined([draft.tables, *(facet.codes for facet in problems)], len(values))
        if size and is_whole(values) and not (beside_measures and splits(tables, values)) and not both_named:
            add_label_column(draft, column, "ignored", "Its header and whole numbers describe the instance.")
    elif is_property and not has_labels and (column == draft.columns[0] or _is_in_order(groups, values)):
        add_label_column(draft, column, "problem", "Its header names a property of the instance.")
    elif _is_designed(draft, groups, column, declared=declared):
        add_label_column(draft, column)


def _is_in_order(groups: Codes, values: Floats) -> bool:
    """Sizes are listed in order. A count that a run found goes up and down."""
    steps = steps_within(groups, values)
    return not ((steps > 0).any() and (steps < 0).any())


def _is_designed(draft: Draft, groups: Codes, column: int, *, declared: bool) -> bool:
    """Tell whether rows that agree in every label differ in this column by design, and not by outcome."""
    codes, values = draft.body.labels(column).codes, draft.body.values[:, column]
    size, count = len(codes), int(codes.max()) + 1
    cells = combined([groups, codes], size)
    runs = np.bincount(cells)[cells]
    balanced = runs.min() == runs.max()
    if declared and distinct(groups) == 1:
        return bool(balanced or 2 * count <= size)
    problems, algorithms = (draft.groups(draft.down(role)) for role in ("problem", "algorithm"))
    if distinct(problems) > 1 and distinct(combined([problems, codes], size)) >= 0.7 * distinct(problems) * count:
        # An outcome may also take each value on every problem, but not equally often.
        if declared or (
            distinct(problems) > 2 and not splits(combined([algorithms, codes], size), runs.astype(np.int32))
        ):
            return True
    elif declared and draft.lacks("problem") and distinct(algorithms) > 1 and _recurs(algorithms, codes):
        return True
    elif declared and count <= _FEW_VALUES and runs.min() > 1:
        # Only some problems may have several values. The algorithms that meet there have each equally often.
        cases = combined([problems, codes], size)
        meet = splits(cases, algorithms) and distinct(cases) > distinct(problems) + 1
        if meet and not splits(cases, runs.astype(np.int32)) and np.nanmax(values) >= 2 * np.nanmin(values):
            return True
    return _recurs(groups, codes) and bool(declared or (balanced and 3 * count <= size + 3))
