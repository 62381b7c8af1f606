"""The steps of inference for one stack of tables, in order."""

import numpy as np

from tacostat.readers.containers.grid import row_numbers
from tacostat.readers.infer import (
    cell_checks,
    columns,
    conditions,
    context,
    labels,
    lists,
    measures,
    misfits,
    parts,
    rows,
    runs,
    statuses,
    structure,
)
from tacostat.readers.infer.draft import Draft, NothingLeftError, Surroundings
from tacostat.readers.infer.header_units import convert_header_units
from tacostat.readers.infer.name_checks import check_names
from tacostat.readers.infer.numeric_labels import find_numeric_labels
from tacostat.readers.infer.roles import settle_roles
from tacostat.readers.infer.stated import Stated
from tacostat.readers.limits import require_within
from tacostat.readers.messages import EXPECTED
from tacostat.readers.stacks import Stack
from tacostat.settings import Settings


def new_draft(stack: Stack, stated: Stated, around: Surroundings) -> Draft:
    return Draft(stack, stated, around, stack.body, row_numbers(0, len(stack.body)))


@np.errstate(all="ignore")
def infer(draft: Draft, settings: Settings) -> None:
    """Fill in the draft. Raises `UnclearError` where only the user can say, and leaves what was settled by then."""
    # Tell labels from values, and results from the rows around them.
    stated = columns.stated_columns(draft)
    columns.sort_columns(draft, stated)
    if not draft.columns:
        raise NothingLeftError(f"{draft.stack.name} has no column of results. {EXPECTED}")
    for facet in draft.with_role("algorithm"):
        # Before any work on each name. The margin is for summary rows and other spellings.
        require_within(len(facet.names) // 3, settings.max_algorithms, "algorithms", draft.stack.name)
    rows.drop_stray_rows(draft)
    rows.drop_footers(draft)
    rows.drop_summary_rows(draft)
    rows.fill_merged_cells(draft)
    structure.ignore_outcomes(draft)
    find_numeric_labels(draft, stated)
    rows.fill_merged_sizes(draft)
    lists.unpack_lists(draft, settings)

    # Collect the other facets, and give each its role: by its words, by how it relates to others, or by asking.
    around = context.labels_around(draft.stack.tables)
    context.add_context(draft, around)
    parts.add_headers(draft)
    parts.split_labels(draft)
    for facet in draft.with_role("statistic"):
        labels.choose_statistic(draft, facet, stated)
    labels.read_labels(draft)
    structure.drop_redundant(draft)
    structure.drop_copies(draft)
    structure.read_headers_of_settings(draft)
    structure.add_row_positions(draft)
    misfits.refuse_ranks(draft)
    settle_roles(draft)
    context.name_the_unnamed(draft, around)
    context.read_direction(draft)
    structure.note_decisions(draft)

    # From here on the roles are fixed, so that choosing among the values changes nothing else.
    misfits.leave_out_as_told(draft)
    measures.name_bare_results(draft)
    conditions.check_budgets(draft)
    chosen = measures.keep_named_columns(draft, stated)
    misfits.drop_misfits(draft, chosen=chosen)
    if not chosen:
        measures.choose_measures(draft, stated)
    conditions.check_units_and_directions(draft)
    check_names(draft)
    runs.check_runs(draft)
    statuses.read_statuses(draft)
    cell_checks.check_cells(draft)
    convert_header_units(draft)
