"""What rules a reading out. If only one reading meets no objection, it is taken without a question.

So an objection rests on the table's structure, never on how a name looks. Each is a sentence, for whoever debugs it.
"""

from collections.abc import Iterator

from tacostat.readers.cells import DECORATED
from tacostat.readers.infer.draft import NAME_ROLES, RUN_ROLES, Draft, distinct
from tacostat.readers.infer.readings import Reading, Undecided
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import is_file_header, is_index_header, is_iteration_header

_MOST_UNKNOWN_MEASURES = 7
_MOST_RUNS_IN_A_RUN = 20


def objections(reading: Reading) -> Iterator[str]:
    for own, role in reading.roles.items():
        if own.claimed:
            if role != own.claimed and not own.contested:
                yield "Its header gives it another role."
            if any(facet.across for facet in reading.beside(own, role)):
                yield "The columns have this role."
        elif role != "ignored":
            rules = _to_positions if own.anonymous else _to_header if own.facet.across else _to_labels
            yield from rules(reading, own, role)
    yield from _to_the_whole(reading)


def _to_positions(reading: Reading, own: Undecided, role: Role) -> Iterator[str]:
    """Object to a role for labels that only count: 1, 2, 3."""
    draft, facet = reading.draft, own.facet
    has_problems, has_runs = bool(reading.having("problem")), bool(reading.beside(own, *RUN_ROLES))
    # A DataFrame has problems in rows and algorithms in columns, as autorank takes it, unless it says otherwise.
    plain_frame = draft.stack.grid.in_memory and not any(f.role in (*RUN_ROLES, "problem") for f in reading.settled)
    if not has_problems and facet.kind in ("rows", "column") and draft.stated.header_role in ("algorithm", "run"):
        yield "The option layout says that the rows are problems."
    if role in NAME_ROLES and reading.beside(own, role):
        yield "A position is no part of a name."
    if role == "algorithm" and facet.across:
        if draft.stack.levels and facet.names[0] != "0" and not plain_frame:
            yield "Columns that someone numbered from 1 are runs or functions."
    elif role == "algorithm":
        is_matrix = any(other.facet.across for other in reading.roles) and draft.lacks("problem") and not plain_frame
        if not all(other.anonymous for other in reading.roles) or not (facet.in_context or is_matrix):
            yield "Only files, or the rows of a bare matrix, are algorithms without a name."
    elif role == "problem" and facet.across and plain_frame and draft.lacks("algorithm"):
        yield "A frame's columns are algorithms."
    elif role == "run":
        if not has_problems and (plain_frame or _holds_summaries(draft) or (draft.has_alg_column and facet.across)):
            yield "The frame, the means or Tacolab's layout have one value for each problem."
        if has_runs and not facet.across and own.improves_steadily:
            yield "Within a run, it follows the progress."
    elif role == "metric" and (plain_frame or not reading.having("algorithm")):
        yield "The algorithms come first."
    elif role == "milestone":
        if draft.has_alg_column or (plain_frame and not has_problems):
            yield "This layout names its milestones."
        long_run = has_runs and len(facet.names) > _MOST_RUNS_IN_A_RUN and not facet.in_context
        if not (long_run or own.trend == "noisy" or own.improves_steadily):
            yield "The results do not improve along it."


def _holds_summaries(draft: Draft) -> bool:
    decorated = (draft.body.kinds[:50].take(draft.columns, axis=1) == DECORATED).mean() > 0.5
    return bool(decorated) or any("" not in facet.names for facet in draft.with_role("statistic"))


def _to_header(reading: Reading, own: Undecided, role: Role) -> Iterator[str]:
    """Object to a role for the names above the columns."""
    draft, names, is_frame = reading.draft, own.facet.names, reading.draft.stack.grid.in_memory
    if role in NAME_ROLES:
        if any(not facet.across and facet.kind != "title" for facet in reading.beside(own, role)):
            yield "The rows have this role."
        if role == "problem" and is_frame and draft.lacks("algorithm") and own.lean <= 0:
            yield "A frame's columns are algorithms."
    elif role == "metric" and not own.measures:
        algorithms = reading.having("algorithm")
        if reading.beside(own, "metric") and any(map(draft.lacks, NAME_ROLES)):
            yield "The measure has a name already, and the algorithms or problems have none."
        if algorithms and reading.having("problem"):
            if all(facet.numbered and facet.kind == "column" and facet.is_open for facet in algorithms):
                yield "Numbers would name the algorithms, while the columns have names."
            if is_frame and draft.lacks("problem"):
                yield "A frame's columns are algorithms or problems."
        elif is_frame or draft.has_alg_column or len(names) > _MOST_UNKNOWN_MEASURES or own.lean >= 0.5:
            yield "The columns are needed as algorithms or problems."
        elif not algorithms and draft.stack.names[0] not in draft.around.peers:
            yield "No other file holds another algorithm."
    elif role in ("run", "milestone"):
        if not all(map(str.isdecimal, names)):
            yield "Seeds and steps are whole numbers."
        if not reading.having("problem") and (role == "run" or own.trend == "none"):
            yield "The columns are needed as problems."
        if role == "milestone" and own.trend == "none" and len(names) > 4:
            yield "The results do not improve along it."


def _to_labels(reading: Reading, own: Undecided, role: Role) -> Iterator[str]:
    """Object to a role for the names of rows, tables, sheets, files or folders."""
    facet = own.facet
    is_spare = all(reading.having(name) not in ([], [facet]) for name in NAME_ROLES)  # Other facets name both.
    siblings = {
        r for other, r in reading.roles.items() if other is not own and other.facet.source == facet.source != ""
    }
    parts_company = siblings & set(NAME_ROLES) - {role} and not facet.numbered and not own.measures
    if parts_company and (role not in NAME_ROLES or reading.beside(own, role)):
        yield "The parts of a name go separate ways only to fill a role that is lacking."
    if role in NAME_ROLES:
        if facet.kind == "column" and any(other.across for other in reading.beside(own, role)):
            yield "The columns have this role."
        if role == "algorithm" and is_file_header(facet.header) and any(f.across for f in reading.having("problem")):
            yield "A column of file names lists instances."
    elif role == "metric":
        if own.measures < 0.5 and not (is_spare and (facet.in_context or not facet.header)):
            yield "Its labels name no measures."
    elif role == "run" and facet.numbered and any("." in name for name in facet.names[:20]):
        yield "Runs have whole numbers."
    elif role == "run" and facet.kind == "column":
        is_id = own.unique and facet.header and is_index_header(facet.header)
        if not (facet.counts or is_id or (is_spare and facet.names[0].isdecimal())):
            yield "Runs have numbers or identifiers."
    elif role == "run":
        if not is_spare and not facet.numbered and len({name.rstrip("0123456789") for name in facet.names[:50]}) > 1:
            yield "Its names are needed for the algorithms or problems."
    elif role == "milestone":
        improves = own.trend in ("steady", "noisy") and facet.names[0].isdecimal()
        if not improves and not is_iteration_header(facet.header):
            yield "The results do not improve along it."


def _to_the_whole(reading: Reading) -> Iterator[str]:
    draft = reading.draft
    algorithms, problems = reading.having("algorithm"), reading.having("problem")
    worded = {own: role for own, role in reading.roles.items() if not own.anonymous and not own.claimed}
    lone_header = any(f.across and f.is_open and not f.varies and any(f.names) for f in draft.facets)
    if not algorithms and not lone_header:
        # The table is of one algorithm. That is likely beside other tables, or if its labels are of another kind.
        if all(facet.kind == "rows" for facet in problems):
            yield "Nothing is named."
        elif not all(_names_no_algorithm(own, role) for own, role in worded.items()):
            yield "There are no algorithms, though some labels could name them."
    if not problems and any(r == "run" or (r == "algorithm" and reading.beside(own, r)) for own, r in worded.items()):
        yield "There are no problems, though some labels could name them."
    in_rows = not any(facet.across or facet.kind == "rows" for facet in (*algorithms, *problems))
    if algorithms and problems and in_rows and not (len(reading.roles) == 1 and algorithms[0].in_context):
        meet = distinct(reading.groups([*problems, *algorithms])) > 1.1 * reading.count("problem")
        if not meet and min(map(reading.count, NAME_ROLES)) > 1:
            yield "Hardly two algorithms share a problem."
    if sum(own.claimed not in (None, role) for own, role in reading.roles.items()) > 1:
        yield "Two headers would be wrong."
    if len(reading.having("milestone")) > 1 or len(reading.having("dimension")) > 1:
        yield "A value has one milestone and one dimension."


def _names_no_algorithm(own: Undecided, role: Role) -> bool:
    around = own.draft.around
    if around.several and own.facet.kind == "column":
        return True
    if role == "metric":
        return bool(own.measures or (own.draft.stack.names[0] in around.peers and not own.lean))
    # With a sheet or file for each, either those or the columns may be the algorithms.
    is_one_of_many = own.facet.across and own.lean > -0.5 and around.recur(own.facet.names)
    return role == "problem" and (own.lean >= 0.5 or is_one_of_many)
