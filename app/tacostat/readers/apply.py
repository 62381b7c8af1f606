"""Turn a stack of tables whose facets all have their roles into `Results`. Nothing is decided here."""

import re
from dataclasses import replace
from itertools import product
from typing import Literal

import numpy as np

from tacostat.readers.cells import MISSING as MISSING_CELL
from tacostat.readers.cells import WORD, Labels, crossed
from tacostat.readers.containers.grid import Codes, Floats
from tacostat.readers.infer.draft import RUN_ROLES, Draft, Facet, combined, distinct, joined_labels
from tacostat.readers.infer.labels import CEC_CHECKPOINTS
from tacostat.readers.infer.stated import LAYOUTS
from tacostat.readers.limits import POINTS_PER_VALUE, require_within
from tacostat.readers.logs import as_curves
from tacostat.readers.messages import quoted
from tacostat.readers.plan import Role, UnclearError
from tacostat.readers.spelling import read_texts
from tacostat.readers.thinning import MOST_STEPS
from tacostat.readers.vocabulary import (
    as_problem,
    budget_in,
    dimension_in,
    is_effort,
    is_evaluations_header,
    is_function_header,
    is_iteration_header,
    is_size_header,
    is_step_header,
    is_value_header,
    numbered_run,
    role_of,
    stated_direction,
    statistic_of,
)
from tacostat.results import MISSING, Design, Reference, Results, Slice, function_number
from tacostat.results.codes import unite
from tacostat.results.direction import Direction, is_objective_value
from tacostat.settings import Settings
from tacostat.work_budget import checkpoint

Unit = Literal["percent", "evaluations", "iterations"] | None

_TRAILING_NUMBER = re.compile(r"\d+$")


def apply(draft: Draft, settings: Settings) -> Results:
    """Give the results in the value columns. A long log becomes curves."""
    present = draft.stack.present(draft.rows, draft.columns)
    steps = _steps_of_log(draft)
    count = len(draft.rows) * len(draft.columns) if present is None else int(present.sum())
    count = max(count, sum(len(log.cells) for log in draft.stack.logs) * len(draft.columns))
    count = count if steps is None else count // POINTS_PER_VALUE
    require_within(count, settings.max_values, "values", draft.stack.name)
    results = entries(draft, settings, milestones=steps is None)
    if steps is not None:
        return as_curves(draft, results, steps)
    return results if present is None else results.where(present.ravel())


def entries(draft: Draft, settings: Settings, *, milestones: bool) -> Results:
    """Give one entry for each cell of the value columns, row by row, with or without its milestone."""
    # A lone column stays a view until `read` has freed the rest of its table.
    name, values = draft.stack.name, draft.values().reshape(-1)
    algorithms, problems = _names(draft, "algorithm"), _names(draft, "problem")
    require_within(len(algorithms.names), settings.max_algorithms, "algorithms", name)
    require_within(len(problems.names), settings.max_problems, "problems", name)
    checkpoint()
    slices, slice_codes = _slices(draft, settings, milestones=milestones)
    runs = _crossed(draft, _run_labels(draft, across=False), _run_labels(draft, across=True), "/")
    checkpoint()
    roles = {facet.role for facet in draft.facets}
    design: Design = "folds" if "fold" in roles else "resamples" if "resample" in roles else "independent"
    metrics = {part.metric for part in slices}
    results = Results(
        algorithms=tuple(algorithms.names),
        problems=tuple(problems.names),
        slices=slices,
        run_labels=tuple(runs.names),
        algorithm_codes=algorithms.codes,
        problem_codes=problems.codes,
        slice_codes=slice_codes,
        run_codes=runs.codes,
        values=values,
        design=design,
        directions={name: way for name in metrics if (way := _direction(draft, name))},
        milestone_unit=_milestone_unit(draft),
        layout=_layout(draft),
        tacolab_layout=_in_tacolab_layout(draft),
        notes=tuple(draft.notes),
    )
    return _with_references(draft, _with_statuses(draft, results))


def _direction(draft: Draft, metric: str | None) -> Direction | None:
    of_objective = draft.objective_direction if draft.objective_direction and is_objective_value(metric) else None
    return stated_direction(metric or "") or draft.directions.get(metric) or of_objective


def _facets(draft: Draft, role: Role, *, across: bool) -> list[Facet]:
    """Those from around the table come first in a name, as in `DE F=0.5`, except a batch."""
    facets = [facet for facet in draft.facets if facet.role == role and facet.across == across]
    return (
        sorted(facets, key=lambda facet: role_of(facet.header) != role) if facets[1:] and role != "metric" else facets
    )


def _crossed(draft: Draft, down: Labels, across: Labels, joint: str = " ") -> Labels:
    """Join a label for each row and one for each column into one for each value."""
    if len(across.names) == 1:
        codes = down.codes.repeat(len(draft.columns)) if len(draft.columns) > 1 else down.codes
    else:
        codes = (down.codes[:, None] * np.int32(len(across.names)) + across.codes).ravel()
    return Labels.of([f"{a}{joint}{b}" if a and b else a or b for a, b in product(down.names, across.names)], codes)


def _names(draft: Draft, role: Role) -> Labels:
    several = len(draft.with_role(role)) > 1
    sides = []
    for across, size in ((False, len(draft.rows)), (True, len(draft.columns))):
        facets = [_spelt(facet, several=several) for facet in _facets(draft, role, across=across)]
        sides.append(joined_labels(facets, size))
    if role in draft.defaults:
        sides[0] = Labels([draft.defaults[role]], sides[0].codes)
    header_first = any(facet.in_context for facet in _facets(draft, role, across=False)) and any(sides[1].names)
    labels = _crossed(draft, sides[0], sides[1])
    if header_first:
        labels = Labels.of([f"{b} {a}".strip() for a, b in product(sides[0].names, sides[1].names)], labels.codes)
    return labels


def _spelt(facet: Facet, *, several: bool) -> Facet:
    """A number is no name on its own: it is written `F01` under `function`, and `size=100` beside other labels."""
    names = facet.names
    if facet.role == "problem" and is_function_header(facet.header):
        names = [f"F{name.removesuffix('.0')}" if name.removesuffix(".0").isdecimal() else name for name in names]
    elif (facet.header and facet.numbered and (several or is_size_header(facet.header))) or (
        several and facet.header and {name.lower() for name in names} <= {"true", "false", "yes", "no", ""}
    ):
        names = [name and f"{facet.header}={name}" for name in names]
    if facet.role == "problem":
        names = list(map(as_problem, names))
    if names == facet.names:
        return facet
    labels = Labels.of(names, facet.codes)
    return replace(facet, names=labels.names, codes=labels.codes)


def _run_labels(draft: Draft, *, across: bool) -> Labels:
    """A repeated cross-validation's labels are `repeat/fold`."""
    size = len(draft.columns) if across else len(draft.rows)
    facets = [
        replace(facet, names=[run[1] if (run := numbered_run(n)) else n for n in facet.names], source="", joint="/")
        if not facet.names[0].isdecimal()
        else replace(facet, source="", joint="/")
        for facet in draft.with_role(*RUN_ROLES)
        if facet.across == across and (facet.kind != "rows" or facet.role != "run")
    ]
    return joined_labels(facets, size)


def _numbers(draft: Draft, facet: Facet) -> list[float | None]:
    """Return the dimension or milestone that each label stands for."""
    numbers: list[float | None] = []
    for name, value in zip(
        facet.names, read_texts([n.removesuffix("%") for n in facet.names], "point", frozenset())[0], strict=True
    ):
        if value != value and facet.role == "dimension":
            value = dimension_in(name) or value
        elif value != value and (budget := budget_in(name)):
            value = budget[0]
        elif value != value and facet.kind != "column" and (number := _TRAILING_NUMBER.search(name)):
            value = float(number[0])
        if name and not (0 <= value < 1e15 and (facet.role == "milestone" or value == int(value))):
            place = draft.stack.name
            if facet.column is not None:
                row = int(draft.rows[np.argmax(facet.having([name]))])
                place = "{}, cell {}".format(*draft.stack.cell(row, facet.column))
            kind = "whole number" if facet.role == "dimension" else "number"
            raise UnclearError(f"{place}: {quoted(name)} cannot be a {facet.role}, which is a {kind} such as 30.")
        numbers.append(value if name else None)
    if facet.column is not None and not facet.source:
        # The sheet's own decimal mark has been applied to its cells already.
        rows = np.empty(len(numbers), dtype=np.intp)
        rows[facet.codes[::-1]] = np.arange(len(facet.codes))[::-1]
        cells = draft.body.values[rows, facet.column].tolist()
        numbers = [
            c if c == c and n and "%" not in n else own for n, c, own in zip(facet.names, cells, numbers, strict=True)
        ]
    return numbers


def _slices(draft: Draft, settings: Settings, *, milestones: bool) -> tuple[tuple[Slice, ...], Codes]:
    noun, sides = "metrics, dimensions and milestones", []
    for across, size in ((False, len(draft.rows)), (True, len(draft.columns))):
        metrics = _facets(draft, "metric", across=across)
        labels = joined_labels(metrics, size)
        keys: list[tuple[str, float | None, float | None]] = [(name, None, None) for name in labels.names]
        codes = labels.codes
        for role in ("dimension", "milestone") if milestones else ("dimension",):
            for facet in _facets(draft, role, across=across)[:1]:
                require_within(len(facet.names), settings.max_slices, noun, draft.stack.name)
                numbers = _numbers(draft, facet)
                pairs, codes = (
                    crossed(codes, facet.codes)
                    if len(keys) > 1
                    else ([(0, b) for b in range(len(numbers))], facet.codes)
                )
                keys = [
                    (keys[a][0], numbers[b], None) if role == "dimension" else (*keys[a][:2], numbers[b])
                    for a, b in pairs
                ]
        sides.append((keys, codes))
    (down, down_codes), (across_keys, across_codes) = sides
    require_within(len(down) * len(across_keys), settings.max_slices, noun, draft.stack.name)
    lone = len({key[0] for key in across_keys}) == 1
    slices = []
    for row, column in product(down, across_keys):
        # The kit's logs hold Tacolab's errors, which have no name.
        generic = lone and (_is_generic(column[0]) or (column[0].lower() == "error" and _in_tacolab_layout(draft)))
        dimension = column[1] if row[1] is None else row[1]
        metric = " ".join(filter(None, (row[0], "" if generic else column[0] or ("" if lone else "value"))))
        slices.append(
            Slice(
                metric or None, None if dimension is None else int(dimension), column[2] if row[2] is None else row[2]
            )
        )
    if len(slices) == 1:
        return tuple(slices), np.zeros(len(down_codes) * len(across_codes), np.int32)
    return unite([(slices, (down_codes[:, None] * np.int32(len(across_keys)) + across_codes).ravel())])


def _is_generic(header: str) -> bool:
    return is_value_header(header) or role_of(header) == "metric" or statistic_of(header) == "mean"


def _steps_of_log(draft: Draft) -> Floats | None:
    """Return each value's step, if the milestones are too many or too uneven to be compared one by one."""
    facets = draft.with_role("milestone")
    if not facets or "" in facets[0].names:
        return None
    facet = facets[0]
    if len(facet.names) <= MOST_STEPS and not draft.stack.logs:
        if facet.across or facet.in_context or role_of(facet.header) == "milestone":
            return None
        cells = draft.groups(draft.down("algorithm", "problem", "metric", "dimension", *RUN_ROLES))
        if distinct(combined([cells, facet.codes], len(cells))) == distinct(cells) * len(facet.names):
            return None
    steps = np.array(_numbers(draft, facet), dtype=float)[facet.codes]
    return np.tile(steps, len(draft.rows)) if facet.across else steps.repeat(len(draft.columns))


def _milestone_unit(draft: Draft) -> Unit:
    facet = next(iter(draft.with_role("milestone")), None)
    if facet is None:
        return None
    word = facet.header or (found[1] if (found := budget_in(facet.names[-1])) else "")
    if facet.names[-1].endswith("%"):
        return "percent"
    if is_evaluations_header(word):
        return "evaluations"
    if is_step_header(word) or is_iteration_header(word) or facet.kind == "rows":
        return "iterations"
    numbers = {number for number in _numbers(draft, facet) if number is not None}
    if numbers <= CEC_CHECKPOINTS | {25, 75}:
        return "percent" if max(numbers, default=0) > 3 else None
    return "evaluations" if max(numbers) >= 1000 else None


def _layout(draft: Draft) -> str:
    roles = {"run" if facet.role in RUN_ROLES else facet.role for facet in draft.facets if facet.across}
    return next((LAYOUTS[role] for role in ("algorithm", "problem", "run", "milestone") if role in roles), "long")


def _in_tacolab_layout(draft: Draft) -> bool:
    """A column for each problem beside `alg` or `milestone`, or numbered functions; or the course kit's logs."""
    headers = {facet.header.lower() for facet in draft.facets if facet.role in ("algorithm", "milestone")}
    problems = draft.with_role("problem")
    if any(facet.across for facet in problems):
        return bool(headers & {"alg", "milestone"}) or all(
            function_number(name) is not None for name in problems[0].names
        )
    return "milestone" in headers and any(facet.header.lower() == "funcid" for facet in problems)


def _with_statuses(draft: Draft, results: Results) -> Results:
    kinds = draft.body.kinds.take(draft.columns, axis=1)
    status = next(iter(draft.with_role("status")), None)
    if not any(draft.statuses.values()) and not np.count_nonzero((kinds == WORD) | (kinds == MISSING_CELL)):
        return results
    names = ["", MISSING, "failed" if draft.stated.options.bad_cells == "failed" else MISSING]
    codes = ((kinds == MISSING_CELL) + 2 * (kinds == WORD)).astype(np.int32).ravel()
    if status is not None:
        reasons = [draft.statuses[label] for label in status.names]
        failed = np.array(list(map(bool, reasons)))[status.codes].repeat(len(draft.columns))
        if draft.status_of_effort_only:
            failed &= np.array([is_effort(part.metric or "") for part in results.slices])[results.slice_codes]
        codes = np.where(failed, status.codes.repeat(len(draft.columns)) + len(names), codes).astype(np.int32)
        names += reasons
    statuses, codes = unite([(names, codes)])
    return replace(results, statuses=statuses, status_codes=codes)


def _with_references(draft: Draft, results: Results) -> Results:
    facet = next(iter(draft.with_role("reference")), None)
    if facet is None or facet.column is None or any(other.across for other in draft.with_role("problem")):
        return results
    width, values = len(draft.columns), draft.body.values[:, facet.column]
    rows = np.flatnonzero(np.isfinite(values))
    cells = (
        combined([results.problem_codes[rows * width], results.slice_codes[rows * width]], len(rows))
        if len(rows)
        else rows
    )
    metric = next((name for name in results.metrics if not is_effort(name)), None)
    references = {}
    for row in rows[np.unique(cells, return_index=True)[1]].tolist():
        problem, part = (
            results.problems[results.problem_codes[row * width]],
            results.slices[results.slice_codes[row * width]],
        )
        references[problem, part.dimension] = Reference(problem, float(values[row]), metric, part.dimension)
    return replace(results, references=tuple(references.values()))
