"""Tell the columns that label rows from the columns that hold values."""

import re
from collections import Counter

import numpy as np

from tacostat.readers.cells import EMPTY, NUMBER, SERIES, UNIT, WORD, Labels, in_columns
from tacostat.readers.infer.draft import BY_USER, NAME_ROLES, Draft, Facet, is_whole
from tacostat.readers.infer.exports import known_export
from tacostat.readers.messages import quoted
from tacostat.readers.plan import Role
from tacostat.readers.spelling import LONGEST_NAME
from tacostat.readers.tables import RESAMPLE_CORNERS
from tacostat.readers.vocabulary import (
    are_functions,
    is_code_header,
    is_direction_header,
    is_error_header,
    is_failure,
    is_failure_header,
    is_flag,
    is_function,
    is_index_header,
    is_list_of_folds,
    is_measure,
    is_reference_header,
    is_remark_header,
    is_setting_header,
    is_split_header,
    is_status_header,
    is_step_header,
    is_success,
    is_success_header,
    is_target_header,
    may_be_steps,
    plain,
    role_at_end,
    role_of,
)

SAMPLE = 2_000
_WITH_UNIT = re.compile(r"[-+<>~(]?\d[\d.,]* ?(\D{0,8}|\(.*)")
BY_HEADER = "Its header says so."


def column_key(draft: Draft, column: int) -> str:
    name = draft.stack.header(column)
    unique = name and draft.stack.names.count(draft.stack.names[column]) == 1
    return f"column:{name if unique else draft.stack.letters(column)}"


def add_label_column(draft: Draft, column: int, role: Role = "unknown", reason: str = "") -> Facet:
    """Make a facet of a column, which then holds no values."""
    name = draft.stack.names[column]
    is_read = role != "ignored" or is_direction_header(name)
    labels = draft.body.labels(column) if is_read else Labels([""], np.zeros(len(draft.rows), np.int32))
    facet = Facet(
        key=column_key(draft, column),
        title=f"the column {quoted(name) if name else draft.stack.letters(column)}",
        kind="column",
        names=labels.names,
        codes=labels.codes,
        role=role,
        reason=reason,
        column=column,
        header="" if draft.stack.grid.keys[column : column + 1] in (("key",), ("index",)) else name,
    )
    if column in draft.columns:
        draft.columns.remove(column)
    before = sum(other.column is not None and other.column < column for other in draft.facets)
    draft.facets.insert(before, facet)
    return facet


def stated_columns(draft: Draft) -> dict[int, Role]:
    """Return the roles that the user gives to columns."""
    stack, stated = draft.stack, draft.stated
    if not stated.columns and not stated.options.role:
        return {}
    every = range(len(stack.names))
    letters = [stack.letters(column) for column in every]
    headers = [{stack.header(c).casefold(), stack.names[c].casefold()} for c in every]
    roles = stated.column_roles(headers, letters)
    reserved = ("file", "sheet", "title", "rows", "batch")
    for column in every:
        bare = [name for name in (stack.header(column),) if name.casefold() not in reserved]
        keys = [column_key(draft, column), *bare]
        if f"column:{letters[column]}".casefold() not in (f"column:{name}" for own in headers for name in own):
            keys.append(f"column:{letters[column]}")
        if role := stated.role(keys, stack.name):
            roles[column] = role
    return roles


def sort_columns(draft: Draft, stated: dict[int, Role]) -> None:
    """The user's word comes first, then the program's, then the header's, then the cells'."""
    stack, kinds = draft.stack, draft.body.kinds
    draft.export, presets = known_export(stack.names)
    numbers, words = in_columns(kinds >= NUMBER), in_columns((kinds == WORD) | (kinds >= SERIES))
    # An option such as `algorithm_column` names all the columns of its role.
    taken = {role for _, role in draft.stated.columns} & set(stated.values())
    copies = _copied_labels(draft)
    repeats = Counter(name for column, name in enumerate(stack.names) if column not in copies)
    worded = {role_of(name) for name, has in zip(stack.names, words, strict=True) if has}
    for column, name in enumerate(stack.names):
        leading = not draft.columns
        if column in stated:
            if stated[column] == "value":
                draft.columns.append(column)
            else:
                add_label_column(draft, column, stated[column], BY_USER)
        elif column in copies:
            add_label_column(draft, column, "ignored", "It repeats an earlier column of labels.")
        elif name in presets and presets[name] not in taken - {"ignored"}:
            add_label_column(draft, column, presets[name], f"The table is an export of {draft.export}.")
        elif column < len(stack.grid.keys):
            is_field = stack.grid.keys[column] == "field"
            role, reason = _role_of_words(draft, column) if is_field else ("unknown", "")
            if stack.grid.keys[column:] == ("index",) and all(map(is_list_of_folds, stack.names[column + 1 :])):
                role, reason = "fold", "The lists are named after folds."
            elif is_field and not words[column]:
                steps: Role = "milestone" if is_step_header(name) else "unknown"
                role, reason = _role_of_numbers(draft, column, worded) or steps, BY_HEADER
            add_label_column(draft, column, *((role, reason) if role not in (*taken, "unknown") else ()))
        elif not numbers[column] and not words[column]:
            if name and role_of(name) is None and not is_remark_header(name):
                draft.columns.append(column)
            elif name and role_of(name) == "algorithm" and not draft.stated.options.name:
                draft.note(f"the column {quoted(name)} is empty.")
        elif not name and not leading and stack.levels and 2 * np.count_nonzero(kinds[:, column]) < len(kinds):
            _set_scratch_aside(draft, column)
        elif is_remark_header(name) or (words[column] and _holds_words(draft, column, leading)):
            role, reason = _role_of_words(draft, column)
            add_label_column(draft, column, *((role, reason) if role not in taken else ()))
        elif (
            (repeats[name] == 1 or role_of(name) == "run")  # Blocks side by side may have seeds of their own.
            and (named := _role_of_numbers(draft, column, worded))
            and named not in taken
        ):
            add_label_column(draft, column, named, BY_HEADER)
        elif (stack.levels and _is_index(draft, column, leading)) or (leading and _is_ruler(draft, column)):
            add_label_column(draft, column)
        elif not name and any(stack.names) and stack.names.count("") < len(stack.names) - 1:
            _set_scratch_aside(draft, column)
        else:
            draft.columns.append(column)


def _copied_labels(draft: Draft) -> set[int]:
    """Return the columns such as `Run` that blocks side by side repeat, cell for cell."""
    body, firsts, copies = draft.body, dict[str, int](), set()
    for column, name in enumerate(draft.stack.names):
        first = firsts.setdefault(name, column)
        if (
            first != column
            and name
            and (role_of(name) or is_index_header(name) or may_be_steps(name))
            and np.array_equal(body.values[:, first], body.values[:, column], equal_nan=True)
            and np.array_equal(body.codes[:, first], body.codes[:, column])
        ):
            copies.add(column)
    return copies


def _names_header_row(draft: Draft, column: int) -> bool:
    """In a corner with `Model` above `Metric`, each word names the header row beside it, and neither the column."""
    stack = draft.stack
    if len(stack.levels) < 2 or stack.levels[-1][column] != stack.names[column]:
        return False
    upper, own = (role_of(level[column]) for level in stack.levels[-2:])
    return upper not in (None, own) and is_measure(stack.names[-1]) == (own == "metric")


def _holds_words(draft: Draft, column: int, leading: bool) -> bool:
    """A column with numbers and words holds results with bad cells, unless it stands where names do."""
    kinds, name = draft.body.kinds[:, column], draft.stack.names[column]
    numbers, words = np.count_nonzero(kinds >= NUMBER), np.count_nonzero(kinds == WORD)
    first = leading and not any(facet.role != "ignored" and not facet.numbered for facet in draft.facets)
    if is_status_header(name) or is_setting_header(name):
        return True
    if (spelt := np.count_nonzero((kinds == SERIES) | (kinds == UNIT))) and not is_measure(name):
        # `60s` and `[64, 64]` name settings if they recur, or stand where a name is due.
        recur = 2 * len(np.unique(draft.body.codes[:, column])) <= spelt and leading
        if recur or (first and column + 1 < len(draft.stack.names) and role_of(name) not in (None, "milestone")):
            return True
    if not words:
        return False
    if role_of(name) in (*NAME_ROLES, "metric", "statistic") and (first or words >= numbers):
        return True
    if name and (role_of(name) in ("dimension", "milestone") or is_function(name)):
        return False
    if numbers:
        return bool((first and words >= numbers) or (leading and not name and words > numbers))
    if first or not name:
        return True
    texts = [text for text in draft.body.first_labels(column, SAMPLE)[:20] if text]
    # `12 ms` and `timeout` are results that could not be read, and must not pass for remarks.
    flags = all(is_success(text) or text.lower() in ("false", "no") for text in texts)
    return flags or not all(_WITH_UNIT.fullmatch(text) or is_failure(text) for text in texts)


def _role_of_words(draft: Draft, column: int) -> tuple[Role, str]:
    name = draft.stack.names[column]
    if column == 0 and name.lower() in RESAMPLE_CORNERS:
        return "problem", "The table is one of tsml's."
    if role := role_of(name) or role_at_end(name):
        return ("unknown", "") if _names_header_row(draft, column) else (role, BY_HEADER)
    if is_remark_header(name) or plain(name) in ("start time", "end time"):
        return "ignored", "Its header says that it holds remarks."
    if is_error_header(name) and EMPTY in draft.body.kinds[:, column]:
        return "status", BY_HEADER
    if is_status_header(name) or _is_flag_header(name):
        texts = draft.body.labels(column).names
        if any(is_success(text) or is_failure(text) for text in texts[:50]) or "status" in name.lower():
            return "status", BY_HEADER
    texts = [text for text in draft.body.first_labels(column, SAMPLE)[:8] if not is_flag(text)]
    if any(map(is_success, texts)) and any(is_failure(text) or plain(text) == "unknown" for text in texts):
        return "status", "Its labels say whether a run succeeded."
    if max(map(len, texts), default=0) > LONGEST_NAME:
        return "ignored", "Its texts are too long to be names."
    return "unknown", ""


def _is_flag_header(name: str) -> bool:
    return is_success_header(name) or is_target_header(name) or is_failure_header(name)


def _role_of_numbers(draft: Draft, column: int, worded: set[Role | None]) -> Role | None:
    """A column of results or counts may be headed `Model` or `models` too."""
    names = draft.stack.names
    name, values = names[column], draft.body.values[:SAMPLE, column]
    role = "problem" if column == 0 and name.lower() in RESAMPLE_CORNERS else role_of(name)
    if role is None:
        if column == 0 and name in ("F", "f") and not any(len(other) == 1 for other in names[1:]):
            return "problem" if "problem" not in worded and is_whole(values) else None
        if _is_flag_header(name) and not is_measure(name) and set(values.tolist()) <= {0, 1}:
            return "status" if any(map(is_measure, names)) else None
        if is_code_header(name) and is_whole(values):
            return "status"
        if is_split_header(name) and is_whole(values):
            return (
                "fold" if name.lower().startswith("cv") or np.nanmax(values) - np.nanmin(values) >= 10 else "resample"
            )
        return "reference" if is_reference_header(name) else None
    if role in ("milestone", "dimension") or (column == 0 and role in NAME_ROLES):
        return role
    if role in ("metric", "statistic") or not is_whole(values):
        return None
    if role == "problem" and draft.columns and len(name) < 4:
        return None  # `FN` among results counts false negatives.
    if role == "algorithm":
        beside_results = any(map(is_measure, names)) or are_functions(names[column + 1 :])
        return role if role not in worded and not draft.columns and beside_results else None
    return role


def _is_index(draft: Draft, column: int, leading: bool) -> bool:
    """Tell whether a column only numbers the rows, by its header or by counting 1, 2, 3 in front."""
    stack = draft.stack
    name, values = stack.names[column], draft.body.values[:SAMPLE, column]
    if not leading and not is_index_header(name):
        return False
    if values[0] % 1 > 0:
        return False
    numeric = values[~np.isnan(values)]
    if 2 * len(numeric) < np.count_nonzero(draft.body.kinds[:SAMPLE, column] != EMPTY) or not is_whole(numeric):
        return False
    if is_index_header(name) or name == "#":
        return (leading and column + 1 < len(stack.names)) or bool(name)
    if not leading or len(stack.names) < 3 or len(numeric) < 3 or numeric[0] not in (0, 1) or may_be_steps(name):
        return False
    steps = np.diff(numeric)
    counts = ((steps == 1) | (numeric[1:] == numeric[0])).all() and (steps[:2] == 1).all()
    long_enough = len(numeric) >= 5 and not is_measure(name) and not is_function(name)
    # Results that happen to be 1, 2, 3 stand beside others like them.
    return bool(counts and long_enough and not name.isdecimal() and (column == 0 or (steps != 1).any()))


def _is_ruler(draft: Draft, column: int) -> bool:
    """Tell whether a first column rises down the first table, mostly by one fixed step, as no result does."""
    name = draft.stack.names[column]
    if name and (column or may_be_steps(name) or is_measure(name) or is_function(name)):
        return False
    values = draft.body.values[: min(SAMPLE, int(np.searchsorted(draft.tables, 1))), column]
    steps = np.diff(values[np.isfinite(values)])
    if len(steps) < 6 or column + 1 == len(draft.stack.names) or not (steps >= 1).all():
        return False
    return bool((steps == steps[0]).mean() > 0.7)


def _set_scratch_aside(draft: Draft, column: int) -> None:
    body, left = draft.body, draft.columns[-1:]
    full = left == [column - 1] and (body.kinds[:, column] >= NUMBER).all() and draft.stack.grid.origin.sheet is None
    if full and is_whole(body.values[:, column - 1 : column + 1]):
        body.refuse(
            0,
            column,
            "this column has no header. Name it or delete it. If a comma both separates the cells and marks "
            "the decimals, save the file with semicolons.",
        )
    draft.unused[column] = "It has no header."
    draft.note(f"the column {draft.stack.letters(column)} has no header, and was left out.")
