"""Check that every value has its algorithm and problem, and that no two columns stand for the same."""

import numpy as np

from tacostat.errors import Choice, Question
from tacostat.readers.cells import NUMBER, Labels
from tacostat.readers.infer.draft import NAME_ROLES, RUN_ROLES, Draft, Facet
from tacostat.readers.infer.rows import UNLABELLED
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import UnclearError
from tacostat.readers.spelling import LONGEST_NAME
from tacostat.results.names import problem_name

_MOST_BLOCKS = 12


def check_names(draft: Draft) -> None:
    """Every value needs its algorithm and problem, and no two columns may stand for the same."""
    for role in NAME_ROLES:
        facets = [facet for facet in draft.with_role(role) if not facet.across]
        if not facets or any(facet.across for facet in draft.with_role(role)):
            continue
        blank = (
            np.logical_and.reduce([facet.having([""]) for facet in facets])
            if all("" in f.names for f in facets)
            else None
        )
        if blank is not None and blank.any():
            empty = (draft.body.kinds.take(draft.columns, axis=1) < NUMBER).all(axis=1)
            if (blank & ~empty).any() and not draft.stated.left_out([UNLABELLED]):
                origin, cell = draft.stack.cell(int(draft.rows[np.argmax(blank & ~empty)]), facets[0].column or 0)
                text = f"Leave out the rows that name no {role}?"
                question = Question(text, [Choice("Leave them out", {"leave_out": [UNLABELLED]})])
                raise UnclearError(
                    f"{origin}, cell {cell}: this row names no {role}. Name it or delete the row.", [question]
                )
            draft.note(f"rows that name no {role} were left out: {some(map(str, draft.body.rows[blank]), 5)}.")
            draft.keep_rows(~blank)
    for facet in draft.with_role(*RUN_ROLES) if draft.body.spaced else ():
        words = [name for name in facet.names if name.isalpha()]
        if facet.column is not None and 0 < len(words) < len(facet.names) - 1:
            origin, cell = draft.stack.cell(int(draft.rows[np.argmax(facet.having(words))]), facet.column)
            raise UnclearError(
                f"{origin}, cell {cell}: {quoted(words[0])} stands among the numbers of the runs. If a name has a "
                "blank in it, put it in quotation marks, or separate the cells with commas or tabs."
            )
    for facet in draft.with_role(*NAME_ROLES, "metric"):
        if len(longest := max(facet.names, key=len)) > LONGEST_NAME:
            raise UnclearError(
                f"{draft.stack.name}: the name {quoted(longest)} has over {LONGEST_NAME} characters. Shorten it."
            )
    headers = [facet for facet in draft.facets if facet.across]
    if not any(facet.role in (*RUN_ROLES, "ignored") for facet in headers):
        _require_distinct_headers(draft, headers)


def _require_distinct_headers(draft: Draft, headers: list[Facet]) -> None:
    """One answer settles all headers that recur, as those of ranks do beside the results."""
    stack, alike = draft.stack, dict[tuple[str, ...], list[int]]()
    levels = [Labels(list(map(problem_name, f.names)) if f.role == "problem" else f.names, f.codes) for f in headers]
    if any(len(set(level.names)) == len(draft.columns) for level in levels):
        return
    paths = zip(*([level.names[code] for code in level.codes.tolist()] for level in levels), strict=True)
    for column, path in zip(draft.columns, paths, strict=True):
        alike.setdefault(path, []).append(column)
    clashes = [own for own in alike.values() if own[1:] and ((stack.own_columns[:, own] >= 0).sum(axis=1) > 1).any()]
    if not clashes:
        return
    choices = []
    for turn in range(min(len(clashes[0]), _MOST_BLOCKS)):
        kept = [own[min(turn, len(own) - 1)] for own in clashes]
        dropped = [column for own, one in zip(clashes, kept, strict=True) for column in own if column != one]
        settings = [f"{draft.scoped(f'column:{stack.letters(column)}')}=ignored" for column in dropped]
        choices.append(Choice(f"Column{'s' * bool(kept[1:])} {some(map(stack.letters, kept))}", {"role": settings}))
    second, name = stack.letters(clashes[0][1]), quoted(stack.header(clashes[0][1]))
    row = stack.tables[0].header_rows[-1][0] if stack.tables[0].header_rows else 1
    raise UnclearError(
        f"{stack.name}, cell {second}{row}: a second column is named {name}. Give each its own name.",
        [Question(f"More than one column is named {name}. Which holds the results?", choices)],
    )
