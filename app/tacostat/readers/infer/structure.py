"""Roles that follow from how facets relate: which repeat others, and which split the results."""

import re

import numpy as np

from tacostat.readers.containers.grid import Codes
from tacostat.readers.infer.draft import (
    BY_USER,
    CONSTANT,
    NAME_ROLES,
    NEARLY_ALL,
    RUN_ROLES,
    SLICE_ROLES,
    Draft,
    Facet,
    combinations,
    combined,
    distinct,
    splits,
)
from tacostat.readers.infer.labels import choose_statistic
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import Role
from tacostat.readers.spelling import LONGEST_NAME
from tacostat.readers.vocabulary import (
    is_date,
    is_measure,
    is_setting_header,
    is_size_header,
    is_training_size,
    is_value_header,
    plain,
)
from tacostat.results.cube import occurrences

_REPEATS = "Another facet has this role, and identifies each value already."
_MOST_PASTED = 200_000
_MOST_SIZES = 8
_EVEN = 0.7
"""In a design, at least this share of the results have the same number of runs."""
_KINDS = ("header", "column", "title", "sheet", "folder", "file", "batch", "cell")
"""From the facet whose labels make the best names to the one whose labels make the worst."""


def drop_redundant(draft: Draft) -> None:
    """Ignore the facets that tell no values apart beyond what the others do."""
    _drop_repeated_roles(draft)
    _drop_repeated_runs(draft)
    _drop_repeated_metrics(draft)
    lacking = any(draft.lacks(role) for role in NAME_ROLES) or not (
        draft.down("algorithm") or _across(draft, "algorithm")
    )
    for facet in draft.facets:
        if facet.is_open and not facet.varies and not facet.across:
            facet.settle("ignored", CONSTANT)
    _drop_determined(draft, [f for f in draft.facets if f.across and f.varies], len(draft.columns), lacking=lacking)
    _drop_determined(draft, [f for f in draft.facets if not f.across and f.varies], len(draft.rows), lacking=lacking)


def _across(draft: Draft, role: Role) -> bool:
    return any(facet.across for facet in draft.with_role(role))


def _drop_repeated_roles(draft: Draft) -> None:
    """`dataset_id` beside `dataset` adds nothing to the name."""
    for role in (*NAME_ROLES, "dimension", "milestone"):
        facets = [facet for facet in draft.with_role(role) if not facet.across]
        facets.sort(key=lambda facet: (facet.in_context, not facet.varies, facet.numbered, -len(facet.names)))
        kept: list[Facet] = []
        for position, facet in enumerate(facets):
            shadowed = not facet.varies and facet.in_context and _across(draft, role)
            if facet.reason != BY_USER and (shadowed or (position and not splits(draft.groups(kept), facet.codes))):
                facet.settle("ignored", _REPEATS)
            elif facet.reason != BY_USER and position and role not in NAME_ROLES:
                facet.settle("unknown", "")
            else:
                kept.append(facet)
    for facet in draft.down("milestone"):
        if facet.header.lower() == "checkpoint" and facet.reason != BY_USER and len(facet.names) > 3:
            cells = draft.groups(draft.down(*NAME_ROLES, *RUN_ROLES, "metric", "dimension", "unknown"))
            if not splits(cells, facet.codes):
                facet.settle("ignored", "Each result has a checkpoint of its own.")
    problems = draft.down("problem")
    for facet in draft.down("dimension") if problems else ():
        if facet.reason != BY_USER and len(facet.names) > 2 and not splits(draft.groups(problems), facet.codes):
            facet.settle("ignored", "Each problem has a dimension of its own, so they are compared together.")


def _drop_repeated_runs(draft: Draft) -> None:
    """Beside folds, only repetitions count, which hold several folds each. A seed for each fold is none."""
    facets = [facet for facet in draft.with_role(*RUN_ROLES[::-1]) if not facet.across]
    if len(facets) < 2:
        return
    names, (first, *others) = draft.down(*NAME_ROLES, *SLICE_ROLES), facets
    kept = [] if first.role == "fold" else [first]
    for facet in others:
        adds = splits(draft.groups([*names, *kept]), facet.codes)
        holds_folds = first.role != "fold" or splits(draft.groups([*names, facet]), first.codes)
        if facet.reason == BY_USER or (adds and holds_folds):
            kept.append(facet)
        else:
            facet.settle("ignored", _REPEATS)


def _drop_repeated_metrics(draft: Draft) -> None:
    """A measure in a file's name gives way to those that the table names."""
    headers = (name for facet in draft.with_role("metric") if facet.across for name in facet.names)
    named = any(is_measure(name) and not is_value_header(name) for name in headers)
    facets = [facet for facet in draft.with_role("metric") if not facet.across]
    for facet in facets:
        has_rival = named or facet is not facets[0] or any(other.varies for other in facets)
        if facet.in_context and not facet.varies and has_rival and facet.reason != BY_USER:
            facet.settle("ignored", "The table names its own measures.")


def identifies(draft: Draft, facet: Facet) -> bool:
    """Tell whether a facet has another label in every row of a table, or for every table."""
    if facet.in_context:
        return len(facet.names) == distinct(draft.tables)
    least = len(draft.rows) * (NEARLY_ALL if draft.down("algorithm") and not facet.numbered else 1)
    if facet.across or len(facet.names) * len(draft.stack.tables) < least:
        return False
    return distinct(combined([draft.tables, facet.codes], len(draft.rows))) >= least


def _drop_determined(draft: Draft, facets: list[Facet], size: int, *, lacking: bool) -> None:
    open_facets = [facet for facet in facets if facet.is_open]
    if not open_facets or len(facets) == 1:
        return
    named = [f for f in facets if f.role in (*NAME_ROLES, "metric", "dimension")]
    # Seeds and steps that no two algorithms share would tell everything apart.
    shared = [f for f in facets if f.role in (*RUN_ROLES, "milestone") and (f.across or not lacking)]
    cells = combined((f.codes for f in named), size)
    for facet in shared:
        if len(facet.names) * distinct(cells) <= 2 * distinct(combined([cells, facet.codes], size)):
            named.append(facet)
    base = combined((f.codes for f in named), size)
    unique = {id(facet) for facet in open_facets if identifies(draft, facet)}
    worst_first = sorted(
        open_facets,
        key=lambda f: (
            f.kind == "batch" or (f.kind == "title" and len(f.names[0]) > LONGEST_NAME / 2),
            len(f.names),
            f.numbered,
            _KINDS.index(f.kind),
            f.key == "title:2",
            f.column or 0,
        ),
        reverse=True,
    )
    for facet in worst_first:
        others = [other for other in open_facets if other.is_open and other is not facet]
        # A name for each row or file may be a run's, so it stands in only for a facet that is just as fine.
        others = [o for o in others if id(o) not in unique or len(o.names) <= len(facet.names) or facet.kind == "batch"]
        is_id = draft.down("algorithm") and len(facet.names) == size  # No two algorithms share it.
        if id(facet) in unique and facet.kind == "column" and lacking and not facet.numbered and not is_id:
            others = [other for other in others if len(other.names) == len(facet.names) or other.in_context]
        if ((facet.numbered and not facet.header) or is_date(facet.names[0])) and not facet.across:
            others += [other for other in facets if other.role in ("milestone", *RUN_ROLES)]
        if splits(combined([base, *(other.codes for other in others)], size), facet.codes):
            if (
                id(facet) in unique
                and facet.kind == "column"
                and not lacking
                and not facet.numbered
                and not _is_declared(facet)
            ):
                facet.settle("ignored", "It is different in every row.")
        elif not _keeps_sources_apart(draft, facet, others) and not _groups_runs(draft, facet):
            facet.settle("ignored", "The other labels already identify each value.")


def _is_declared(facet: Facet) -> bool:
    return is_setting_header(facet.header) or is_size_header(facet.header)


def _groups_runs(draft: Draft, facet: Facet) -> bool:
    """Runs may be numbered on through the values of a setting. Then each result has several under every value."""
    runs = draft.down("run")
    if facet.kind != "column" or not runs or not draft.down("algorithm") or is_date(facet.names[0]):
        return False
    cells = draft.groups(draft.down(*NAME_ROLES, *SLICE_ROLES))
    own_runs = combined([cells, *(run.codes for run in runs)], len(cells))
    counts = np.bincount(combined([cells, facet.codes], len(cells)))
    counts = counts[counts > 0]
    crossed = len(counts) == distinct(cells) * len(facet.names) and counts.min() == counts.max()
    return bool(crossed) and distinct(own_runs) > len(counts) and not splits(own_runs, facet.codes)


def _keeps_sources_apart(draft: Draft, facet: Facet, others: list[Facet]) -> bool:
    """Two sheets, files, folders or batches of unnamed results are two algorithms, even if they share no problem."""
    if not facet.in_context or facet.kind == "title" or not draft.lacks("algorithm") or others:
        return False
    if _header_is_open(draft):
        return False
    only_numbers_differ = len({re.sub(r"\d+", "", name) for name in facet.names}) == 1 and facet.kind != "batch"
    problems = draft.down("problem")
    one_problem_each = bool(problems) and not splits(facet.codes, draft.groups(problems))
    one_metric_each = bool(draft.down("metric")) and not splits(facet.codes, draft.groups(draft.down("metric")))
    return not (only_numbers_differ or one_problem_each or one_metric_each)


def drop_copies(draft: Draft) -> None:
    """A baseline pasted into every file is one set of runs. So is a table that was saved twice."""
    sources = [facet for facet in draft.facets if facet.in_context and facet.is_open and facet.varies]
    if (
        not sources
        or (draft.lacks("algorithm") and not _header_is_open(draft))
        or draft.lacks("problem")
        or len(draft.rows) > _MOST_PASTED
    ):
        return
    labels = [f.codes for f in draft.facets if f.kind == "column" and f.varies and f.role != "ignored"]
    keys = combined(labels, len(draft.rows))
    cells = combined(
        [keys, occurrences(combined([draft.tables, keys], len(keys)).astype(np.int64)).astype(np.int32)], len(keys)
    )
    _, firsts, owners = np.unique(cells, return_index=True, return_inverse=True)
    repeated, values = firsts[owners] != np.arange(len(cells)), draft.values()
    if repeated.any() and np.array_equal(values[repeated], values[firsts[owners][repeated]], equal_nan=True):
        tables = [draft.stack.tables[table].body.origin for table in np.unique(draft.tables[repeated]).tolist()]
        draft.notes.append(
            f"{some(map(str, dict.fromkeys(tables)), 3)}: results that another table has too count once."
        )
        draft.keep_rows(~repeated)
        drop_redundant(draft)


def _header_is_open(draft: Draft) -> bool:
    return any(facet.across and facet.is_open and facet.varies for facet in draft.facets)


def note_decisions(draft: Draft) -> None:
    for facet in draft.facets:
        if facet.filled and facet.role != "ignored":
            draft.note(f"empty cells of {facet.title} took the label above them.")
    for facet in draft.with_role("dimension", "metric"):
        if facet.in_context and facet.reason != BY_USER:
            draft.note(f"the {facet.role} was read from the name or title: {some(facet.names)}.")
    headers = [
        quoted(f.header) for f in draft.with_role("ignored") if f.header and not f.source and f.reason != BY_USER
    ]
    if headers and not draft.export:
        draft.note(f"these columns were left out: {some(headers)}.")


def ignore_outcomes(draft: Draft) -> None:
    """Ignore a column of words, such as a tour, that is new in most rows and that the algorithms do not share."""
    candidates = [facet for facet in draft.down("unknown") if facet.header and not facet.numbered]
    if len(candidates) < 2 or (count := distinct(algorithms := draft.groups(draft.down("algorithm")))) < 2:
        return
    for facet in candidates:
        sharing = distinct(combined([algorithms, facet.codes], len(algorithms))) / len(facet.names)
        many = 3 * len(facet.names) > len(algorithms) and len(facet.names) > 2 * count
        if many and sharing < min(1.7, 0.6 * count) and not is_setting_header(facet.header):
            facet.settle("ignored", "The algorithms do not share its labels.")


def read_headers_of_settings(draft: Draft) -> None:
    """A column that splits the results is part of a name, and its header may say of which."""
    for facet in draft.with_role("unknown"):
        if facet.kind != "column":
            continue
        is_size = is_size_header(facet.header) or facet.header.upper() in ("N", "M")
        is_property = is_size and not is_training_size(facet.header)
        if is_setting_header(facet.header) and not draft.lacks("algorithm") and not _across(draft, "algorithm"):
            facet.settle("algorithm", "Its header names a setting of the algorithm.")
        elif (facet.numbered and is_property and _makes_instances(draft, facet)) or plain(facet.header) == "size":
            facet.settle("problem", "Its header names a property of the instance.")
        elif not facet.numbered and not _is_declared(facet) and _is_outcome(draft, facet):
            facet.settle("ignored", "Its labels are shared neither by the algorithms nor by the problems.")
        if facet.role in NAME_ROLES and len(draft.with_role(facet.role)) > 1:
            draft.note(f"{facet.title} is part of the {facet.role}'s name.")


def _makes_instances(draft: Draft, facet: Facet) -> bool:
    """Tell whether a count is surely the instances' size, rather than what each run found or the steps of a log."""
    labels = draft.down(*NAME_ROLES, *SLICE_ROLES, "unknown")
    runs = np.unique(draft.groups(labels), return_counts=True)[1]
    if np.bincount(runs).max() < _EVEN * len(runs):
        return False
    groups = draft.groups(others := draft.down("problem") or draft.down(*RUN_ROLES))
    if others and distinct(combined([groups, facet.codes], len(groups))) > _MOST_SIZES * distinct(groups):
        return False
    # The folds of one data set differ in size by a case or two.
    sizes, largest = draft.body.values[:, facet.column], np.zeros(groups.max() + 1)
    np.fmax.at(largest, groups, sizes)
    return not splits(groups, facet.codes) or bool((sizes < 0.9 * largest[groups]).any())


def _is_outcome(draft: Draft, facet: Facet) -> bool:
    """Tell whether a column, such as a time stamp, would leave little to compare as a part of either name."""
    if not draft.down("problem"):
        return False
    algorithms, problems = draft.groups(draft.down("algorithm")), draft.groups(draft.down("problem", "dimension"))

    def density(rows: list[Codes], columns: list[Codes]) -> float:
        """Return the share of the cells that would be filled, in a table with these algorithms and problems."""
        filled, height, width = (distinct(combined(own, len(draft.rows))) for own in (rows + columns, rows, columns))
        return filled / (height * width)

    if not draft.down("algorithm"):
        return _header_is_open(draft) and density([problems], [facet.codes]) * len(facet.names) < 1.02
    best = max(density([algorithms, facet.codes], [problems]), density([algorithms], [problems, facet.codes]))
    return best < density([algorithms], [problems]) / 2


def add_row_positions(draft: Draft) -> None:
    """Rows that agree in every label differ only in their position, which is then a facet too."""
    facets = [f for f in draft.facets if not f.across and f.varies and f.role not in ("ignored", "status", "reference")]
    stated = draft.stated.role(["rows"], draft.stack.name)
    if not stated and not draft.lacks("milestone") and draft.with_role("problem", *RUN_ROLES):
        return
    if combinations(facets, len(draft.rows)) == len(draft.rows):
        return
    codes = occurrences(draft.groups(facets).astype(np.int64)).astype(np.int32)
    names = list(map(str, range(1, int(codes.max()) + 2)))
    facet = Facet(key="rows", title="the rows", kind="rows", names=names, codes=codes)
    if stated or draft.export:
        facet.settle(stated or "run", BY_USER if stated else f"{draft.export} writes a row for each run.")
    draft.facets.append(facet)
    if stated == "statistic":
        choose_statistic(draft, facet, {})
