"""A plain table's columns of numbers, for a single test."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from tacostat.errors import InputError
from tacostat.readers.cells import NUMBER, WORD
from tacostat.readers.contents import open_uploads
from tacostat.readers.infer.cell_checks import check_cells
from tacostat.readers.infer.draft import RUN_ROLES, Facet, Surroundings, is_whole
from tacostat.readers.infer.stated import Stated
from tacostat.readers.infer.steps import new_draft
from tacostat.readers.limits import require_within
from tacostat.readers.messages import quoted
from tacostat.readers.options import ReadOptions
from tacostat.readers.stacks import stacks_of
from tacostat.readers.upload import Upload
from tacostat.readers.vocabulary import is_index_header, role_of
from tacostat.settings import Settings

_FIRST_UNNAMED = "Column A"


def numbers_rows(header: str, values: Iterable[float | None]) -> bool:
    """Tell whether a column holds the rows' run, fold, dimension or milestone, or their index."""
    role, numbers = role_of(header), np.array(list(values), dtype=np.float64)
    if role in (*RUN_ROLES, "dimension") or header.casefold() in ("index", "idx", "id"):
        return is_whole(numbers)
    if header == _FIRST_UNNAMED:  # pandas' index. Without headers, a first column of 1, 2, 3 may be results.
        return len(numbers) > 2 and np.array_equal(numbers, np.arange(len(numbers)))
    return role == "milestone" or (is_index_header(header) and len(numbers) > 2 and bool((np.diff(numbers) == 1).all()))


def read_columns(upload: Upload, options: ReadOptions, settings: Settings) -> dict[str, list[float | None]]:
    """Return the first table's numeric columns by header, or as `Column B`, equally long, with None for a gap."""
    grids = open_uploads([upload], options, settings, formats=False).grids
    stacks = (stack for grid in grids for stack in stacks_of([grid], options, settings, [])[0])
    if (stack := next(stacks, None)) is None:
        raise InputError(f"{upload.name} holds no numbers.")
    draft = new_draft(stack, Stated(options), Surroundings())
    draft.keep_rows(stack.table_codes == 0)
    kinds = draft.body.kinds
    draft.columns = np.flatnonzero((kinds >= NUMBER).sum(axis=0) > (kinds == WORD).sum(axis=0)).tolist()
    if not draft.columns:
        raise InputError(f"{stack.name} has no column of numbers.")
    require_within(len(draft.columns), settings.max_problems, "columns", stack.name)
    require_within(len(draft.columns) * len(kinds), settings.max_values, "values", stack.name)
    names = [stack.header(column) or f"Column {stack.letters(column)}" for column in draft.columns]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{stack.name}: {count} columns are named {quoted(name)}. Give each its own name.")
    # Each column is a measure of its own, which may be in per cent while its neighbour is not.
    codes = np.arange(len(names), dtype=np.int32)
    draft.facets.append(Facet(key="header:1", title="", kind="header", names=names, codes=codes, role="metric"))
    check_cells(draft, plain=True)
    return {
        name: [None if value != value else value for value in column]
        for name, column in zip(names, draft.values().T.tolist(), strict=True)
    }
