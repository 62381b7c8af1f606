"""Columns of one measure whose headers state different units, as `A time (s)` and `B time (ms)` do."""

from dataclasses import replace

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.cells import NUMBER, UNIT, converted
from tacostat.readers.infer.draft import Draft, combined, splits
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import UnclearError
from tacostat.readers.spelling import unit_in_brackets
from tacostat.readers.vocabulary import is_effort

_HEADER_UNITS = "header units"


def convert_header_units(draft: Draft) -> None:
    """Ask whether they are units, since `(s)` and `(h)` may also be sizes of a model, and convert them if so."""
    headers = [draft.stack.header(column) for column in draft.columns]
    units = {position: unit for position, header in enumerate(headers) if (unit := unit_in_brackets(header))}
    # One unit cannot be that of several measures.
    if len(units) < 2 or draft.down("metric"):
        return
    groups = combined((facet.codes for facet in draft.with_role("metric", "problem") if facet.across), len(headers))
    columns, sizes = [draft.columns[position] for position in units], np.array([size for _, size in units.values()])
    kinds, names = draft.body.kinds[:, columns], list(dict.fromkeys(name for name, _ in units.values()))
    if not splits(groups[list(units)], sizes) or (kinds[kinds >= NUMBER] == UNIT).all():
        return
    may_be_times = any(len(name) > 1 for name in names) or any(map(is_effort, headers))
    if not may_be_times or draft.stated.left_out([_HEADER_UNITS]):
        return
    if not draft.stated.keeps(_HEADER_UNITS):
        choices = [
            Choice("Yes: convert them", {"keep": [_HEADER_UNITS]}),
            Choice("No: the values are in one unit", {"leave_out": [_HEADER_UNITS]}),
        ]
        draft.ask(f"Are {some(names)} the units of the columns?", choices, f'Keep or leave out "{_HEADER_UNITS}".')
    beside = np.flatnonzero(np.isin(groups, groups[list(units)])).tolist()
    if bare := [headers[position] for position in beside if position not in units]:
        raise UnclearError(f"{draft.stack.name}: {quoted(bare[0])} has no unit, and others have. Add it in brackets.")
    if (kinds == UNIT).any():
        raise UnclearError(f"{draft.stack.name}: some cells have a unit, and others none. Give it in all, or in none.")
    draft.body = replace(draft.body, values=draft.body.values.copy())
    draft.body.values[:, columns] = converted(draft.body.values[:, columns], sizes)
    draft.note(f"the columns have different units ({some(names)}), and were converted to seconds and megabytes.")
