"""Rows that hold no results of their own, and labels that span merged cells."""

import numpy as np

from tacostat.readers.cells import NUMBER, count_in_rows
from tacostat.readers.containers.grid import Indices, Mask
from tacostat.readers.infer.draft import NAME_ROLES, RUN_ROLES, Draft, Facet
from tacostat.readers.infer.totals import count_before_extremes, find_total
from tacostat.readers.messages import SUMS_UP, some
from tacostat.readers.plan import LeftOut
from tacostat.readers.vocabulary import is_size_header, is_summary, statistic_of
from tacostat.results.codes import compact

_LONGEST_TYPED = 20_000
"""Rows past which a table was written by a program, which adds no totals."""
UNLABELLED = "unlabelled rows"


def _label_columns(draft: Draft) -> list[Facet]:
    return [f for f in draft.facets if f.kind == "column" and f.role not in ("ignored", "status", "reference")]


def drop_stray_rows(draft: Draft) -> None:
    """The CEC2017 course kit starts each workbook with the last row of the dimension before."""
    dimension, milestone = draft.down("dimension"), draft.down("milestone")
    if not dimension or not milestone or len(draft.rows) > _LONGEST_TYPED:
        return
    keep = np.ones(len(draft.rows), dtype=bool)
    for table, rows in _rows_by_table(draft):
        sizes, budgets = (draft.body.values[rows, facets[0].column] for facets in (dimension, milestone))
        if len(sizes) > 3 and 0 < sizes[0] != sizes[1] and (sizes[1:] == sizes[1]).all() and budgets[0] > budgets[1]:
            keep[rows.start] = False
            draft.notes.append(
                f"{draft.stack.tables[table].body.origin}: 1 stray row of dimension {sizes[0]:g}, row "
                f"{draft.body.rows[rows.start]}, was left out. The others are of dimension {sizes[1]:g}."
            )
    draft.keep_rows(keep)


def _rows_by_table(draft: Draft) -> list[tuple[int, slice]]:
    if len(draft.stack.tables) == 1:
        return [(0, slice(0, len(draft.rows)))]
    tables = draft.tables
    ends = np.searchsorted(tables, np.arange(len(draft.stack.tables) + 1)).tolist()
    return [(t, slice(ends[t], ends[t + 1])) for t in range(len(ends) - 1) if ends[t + 1] > ends[t]]


def drop_footers(draft: Draft) -> None:
    """Leave out the statistics under each table. A labelled row that is only likely to be one is asked about later."""
    facets, grid = _label_columns(draft), draft.stack.grid
    if len(draft.rows) > _LONGEST_TYPED or (grid.headed and not grid.in_memory) or not draft.lacks("milestone"):
        return
    keep, values = np.ones(len(draft.rows), dtype=bool), draft.values()
    totals, proven = dict[int, str](), set[str]()
    for _, rows in _rows_by_table(draft):
        last = _label_of(facets, rows.stop - 1)
        if last and all(np.count_nonzero(facet.codes[rows] == facet.codes[rows.stop - 1]) > 1 for facet in facets):
            continue  # The last row has the labels of results.
        count = 0 if last else count_before_extremes(values[rows])
        if total := find_total(values[rows]):
            if label := _label_of(facets, rows.start + total.row):
                totals |= {rows.start + total.row: label} if total.is_likely else {}
                proven |= {label} if total.is_likely and total.is_proven else set()
            elif not _label_of(facets, rows.start + total.count):
                stands_apart = facets or draft.body.follows_gap(rows.start + total.count)
                count = total.count if total.is_proven or (stands_apart and total.chance < 1) else count
        if count and not draft.stated.keeps(f"row {draft.body.rows[rows.start + count]}"):
            keep[rows.start + count : rows.stop] = False
    draft.doubted.update(totals.values())
    keep[[row for row, label in totals.items() if label in proven and not draft.stated.keeps(label)]] = False
    _drop_rows(draft, keep, facets, "these hold statistics of the rows above")


def _label_of(facets: list[Facet], row: int) -> str:
    return " ".join(filter(None, (facet.names[facet.codes[row]] for facet in facets)))


def _drop_rows(draft: Draft, keep: Mask, facets: list[Facet], reason: str) -> None:
    if np.count_nonzero(keep) in (0, len(keep)):
        return
    labels = [_label_of(facets, row) or f"row {draft.body.rows[row]}" for row in np.flatnonzero(~keep)[:50].tolist()]
    draft.left_out += [LeftOut(label, f"{reason.capitalize()}.") for label in dict.fromkeys(labels)]
    draft.note(f"left out, as {reason}: {some(dict.fromkeys(labels), 5)}.")
    draft.keep_rows(keep)


def drop_summary_rows(draft: Draft) -> None:
    """Leave out rows such as `Mean` where they cannot be a name: among runs, or with their other labels blank."""
    facets = _label_columns(draft)
    for facet in facets[:4]:
        if not facet.varies or facet.role in ("metric", "statistic") or len(facet.names) > _LONGEST_TYPED:
            continue
        words = [name for name in facet.names if name and not name[-1].isdigit()]
        numbers = sum(name.isdecimal() for name in facet.names) if words else 0
        summaries = list(filter(is_summary, words))
        if numbers > 1 and (facet.role in RUN_ROLES or (facet.is_open and numbers > 2 * len(words))):
            closing = _closing(draft, facet, words) if numbers > len(words) and not draft.body.spaced else []
            draft.leave_out(facet, closing or summaries, "these are no runs")
        elif len(summaries) < len(facet.names) and not _are_statistics(facet):
            blanks = [(other, other.having([""])) for other in facets if other is not facet and "" in other.names]
            draft.leave_out(
                facet, [name for name in summaries[:50] if _has_blanks(facet.having([name]), blanks)], SUMS_UP
            )


def _has_blanks(rows: Mask, blanks: list[tuple[Facet, Mask]]) -> bool:
    """Tell whether these rows lack a label that a result needs, or are the only ones to lack some label."""
    needed = (*NAME_ROLES, *RUN_ROLES)
    return any(blank[rows].all() and (other.role in needed or blank.sum() == rows.sum()) for other, blank in blanks)


def _are_statistics(facet: Facet) -> bool:
    return 2 * sum(statistic_of(name) is not None for name in facet.names[:20]) > len(facet.names)


def _closing(draft: Draft, facet: Facet, labels: list[str]) -> list[str]:
    """Return those of the labels that stand only at the end of their tables."""
    own = facet.having(labels)
    inside = own[:-1] & ~own[1:] & (np.diff(draft.tables) == 0)
    return [] if inside.any() else labels


def fill_merged_cells(draft: Draft) -> None:
    """A label that spans merged cells is in one of them only. Rows that stay without a label are scratch work."""
    facets = _label_columns(draft)
    gapped = [facet for facet in facets if "" in facet.names and facet.varies]
    if not gapped:
        return
    bare = np.logical_and.reduce([facet.having([""]) for facet in facets])
    sparse = 2 * count_in_rows(draft.body.kinds.take(draft.columns, axis=1) >= NUMBER) < len(draft.columns)
    _drop_rows(draft, ~(bare & sparse), [], "these have no label and few numbers")
    for facet in gapped:
        if "" in facet.names and facet.role not in RUN_ROLES[1:]:
            _fill(draft, facet, len(facets))
    bare = np.logical_and.reduce([facet.having([""]) for facet in facets])
    keep = np.ones(len(bare), dtype=bool)
    for _, rows in _rows_by_table(draft):
        if (labelled := np.flatnonzero(~bare[rows])).size:
            keep[rows.start + labelled[-1] + 1 : rows.stop] = False
    _drop_rows(draft, keep, [], "these stand under the table with no label")


def fill_merged_sizes(draft: Draft) -> None:
    """Fill the merged cells of a column such as `n`, which is known to hold labels only after the others."""
    facets = _label_columns(draft)
    for facet in facets:
        if "" in facet.names and facet.numbered and (is_size_header(facet.header) or len(facet.header) == 1):
            spans = np.diff(np.flatnonzero(~facet.having([""])))
            if _are_blocks(spans) and not draft.down("algorithm"):
                _fill(draft, facet, len(facets))


def _are_blocks(spans: Indices) -> bool:
    """Tell whether nearly all labels stand the same number of rows apart, and more than one."""
    return bool(len(spans) and np.bincount(spans)[2:].max(initial=0) >= 0.9 * len(spans))


def _fill(draft: Draft, facet: Facet, label_columns: int) -> None:
    filled, size = ~facet.having([""]), len(facet.codes)
    stated = np.flatnonzero(filled)
    repeated = (np.diff(facet.codes[stated]) == 0) & (np.diff(draft.tables[stated]) == 0)
    spans = np.diff(stated)
    even = len(spans) > 0 and spans.min() == spans.max()
    # Without a second label, a lone gap is more likely a total or a slip than a merged cell.
    if (repeated.any() and not _are_blocks(spans)) or size < (1.5 if label_columns == 1 else 1) * len(stated):
        return
    if len(stated) == 1 and facet.role not in NAME_ROLES:
        return
    if filled[0]:
        source = np.maximum.accumulate(np.where(filled, np.arange(size), 0))
        if even and label_columns == 1:
            source[stated[-1] + spans[0] :] = size - 1  # What follows the last block stays blank.
    elif even and size == spans[0] * len(stated):
        source = stated.repeat(spans[0])  # Each label stands in the middle of its block.
    else:
        return
    names, facet.codes = compact(facet.names, facet.codes[source])
    facet.names, facet.filled = list(names), True
