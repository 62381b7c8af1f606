"""Check the cells that are compared. What is not compared cannot be wrong."""

import re
from dataclasses import replace

import numpy as np

from tacostat.errors import Choice, Question
from tacostat.readers.cells import AMBIGUOUS, DECORATED, EMPTY, GROUPED, NUMBER, PERCENT, SERIES, UNIT, WORD, converted
from tacostat.readers.containers.grid import Mask
from tacostat.readers.infer.draft import NAME_ROLES, RUN_ROLES, Draft, NothingLeftError, combined
from tacostat.readers.infer.failure_codes import failure_codes
from tacostat.readers.infer.lists import check_lists
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import UnclearError
from tacostat.readers.spelling import Kind, amount_in, clean_name
from tacostat.results.failures import FAILED_OR_MISSING, code_question
from tacostat.results.names import metric_key

_THOUSANDS = re.compile(r"[1-9]\.\d{3}")
_RANK = re.compile(r"\[(\d+)]")


def check_cells(draft: Draft, *, plain: bool = False) -> None:
    """Report all the cells among the compared values that are no numbers, and note those that were interpreted."""
    if not plain:
        _drop_unwanted_metrics(draft)
        for code, coded in failure_codes(draft):
            _check_failure_code(draft, code, coded)
    body, columns = draft.body, draft.columns
    kinds = body.kinds.take(columns, axis=1)
    present = np.bincount(kinds[kinds != NUMBER], minlength=len(Kind))
    if present[:NUMBER].sum() == kinds.size and not present[WORD]:
        raise NothingLeftError(
            f"{draft.stack.name} holds no values. If its cells are formulas, open it in a spreadsheet and save it."
        )
    if (ambiguous := kinds == AMBIGUOUS if present[AMBIGUOUS] else _may_be_thousands(draft)) is not None:
        place, text = _first_cell(draft, ambiguous)
        marks = ("comma", "point") if "," in text else ("point", "comma")
        choices = [
            Choice("It starts the decimals", {"decimal": marks[0]}),
            Choice("It separates the thousands", {"decimal": marks[1]}),
        ]
        raise UnclearError(
            f"{place}: {quoted(text)} is ambiguous: its mark may start the decimals or separate the thousands. "
            "Set the option decimal to point or comma.",
            [Question(f"What does the mark in {quoted(text)} mean?", choices)],
        )
    if present[WORD]:
        _check_words(draft, kinds == WORD, offer_labels=not plain)
    if body.spaced and present[EMPTY]:
        own = draft.stack.present(draft.rows, columns)
        if (short := (kinds == EMPTY) if own is None else (kinds == EMPTY) & own).any() and not draft.with_role(
            *RUN_ROLES
        )[-1:] == [f for f in draft.facets if f.across][-1:]:
            raise UnclearError(
                f"{_first_cell(draft, short)[0]}: this row is short, and where blanks separate the cells there is "
                "no telling which one is missing. Write NaN in its place."
            )
    for kind, meaning in (
        (PERCENT, "percentages such as {} were read as fractions of 1"),
        (DECORATED, "in cells such as {}, only the first number was used, not the deviation, rank or sign"),
        (GROUPED, "the mark in numbers such as {} was taken to separate thousands; the option decimal changes that"),
    ):
        if present[kind]:
            draft.note(f"{meaning.format(quoted(_first_cell(draft, kinds == kind)[1]))}.")
    if present[SERIES] and (lists := _compared(draft, kinds == SERIES)).any():
        check_lists(draft, lists, _first_cell(draft, lists)[1])
    if present[UNIT]:
        _convert_units(draft, kinds)
    if present[PERCENT]:
        _require_one_scale(draft, kinds == PERCENT)
    if present[DECORATED]:
        _read_ranks(draft)


def _may_be_thousands(draft: Draft) -> Mask | None:
    """Mark cells such as 1.100 if all the other values are whole, and run up to the hundreds."""
    values = draft.values(most_rows=1_000)
    if draft.stated.options.decimal != "auto" or not 100 <= np.fmax.reduce(values, axis=None) < 1000:
        return None
    marked, codes = np.modf(values)[0] > 0, draft.body.codes[:1_000].take(draft.columns, axis=1)
    if (
        not marked.any()
        or len(set(values[values >= 100].tolist())) < 2
        or any(f.varies for f in draft.with_role("metric"))
    ):
        return None
    return marked if all(_THOUSANDS.fullmatch(draft.body.texts[code].strip()) for code in codes[marked]) else None


def _drop_unwanted_metrics(draft: Draft) -> None:
    """Leave out the metrics with bad cells that the report does not ask for."""
    facets, wanted = draft.with_role("metric"), draft.stated.metrics
    if wanted and len(facets) == 1 and wanted & set(map(metric_key, facets[0].names)):
        bad = np.isin(draft.body.kinds.take(draft.columns, axis=1), (WORD, AMBIGUOUS))
        codes = np.unique(facets[0].codes[bad.any(axis=0 if facets[0].across else 1)])
        names = [name for code in codes if metric_key(name := facets[0].names[code]) not in wanted]
        draft.leave_out(facets[0], names, "you chose another metric, and these have cells that are no numbers")


def _check_failure_code(draft: Draft, code: str, coded: Mask) -> None:
    body = draft.body
    if draft.stated.keeps(code) or not coded.any() or not _compared(draft, coded).any():
        return
    if draft.stated.options.bad_cells == "ask":
        raise UnclearError(
            f"{_first_cell(draft, _compared(draft, coded))[0]}: {code} is unlike all the other results, and may mark "
            f"a failed run. Set bad_cells to failed or missing, or keep to {code}.",
            [code_question(code)],
        )
    marked = np.zeros(body.kinds.shape, dtype=bool)
    marked[:, draft.columns] = coded
    draft.body = replace(
        body,
        values=np.where(marked, np.nan, body.values),
        kinds=np.where(marked, np.int8(WORD), body.kinds),
        codes=np.where(marked, np.int32(len(body.texts)), body.codes),
        texts=[*body.texts, code],
    )


def _first_cell(draft: Draft, marked: Mask) -> tuple[str, str]:
    row, position = divmod(int(np.argmax(marked)), marked.shape[1])
    origin, cell = draft.stack.cell(int(draft.rows[row]), draft.columns[position])
    return f"{origin}, cell {cell}", draft.body.text(row, draft.columns[position])


def _compared(draft: Draft, bad: Mask) -> Mask:
    """Narrow marked cells down to those of runs that did not fail and are not left out."""
    for facet in draft.with_role("status"):
        bad = bad & ~facet.having(label for label, status in draft.statuses.items() if status)[:, None]
    for facet in draft.with_role(*NAME_ROLES, "metric"):
        # What the user leaves out cannot be wrong.
        if told := draft.stated.left_out(facet.names):
            bad = bad & ~(facet.having(told)[None, :] if facet.across else facet.having(told)[:, None])
    return bad


def _check_words(draft: Draft, bad: Mask, *, offer_labels: bool) -> None:
    bad = _compared(draft, bad)
    count, treatment = int(np.count_nonzero(bad)), draft.stated.options.bad_cells
    if not count:
        return
    listed, last = [], None
    for row, position in np.argwhere(bad)[:10].tolist():
        column = draft.columns[position]
        origin, cell = draft.stack.cell(int(draft.rows[row]), column)
        header = f" under {quoted(name)}" if (name := draft.stack.header(column)) else ""
        listed.append(
            f"{'' if origin == last else f'{origin}, '}cell {cell}: {quoted(draft.body.text(row, column))}{header}"
        )
        last = origin
    cells = "; ".join(listed) + (f"; and {count - 10:,} more" if count > 10 else "")
    if treatment != "ask":
        draft.notes.append(f"{'This cell counts' if count == 1 else 'These cells count'} as {treatment}: {cells}.")
        return
    choices = list(FAILED_OR_MISSING)
    for facet in draft.with_role("metric", *NAME_ROLES) if offer_labels else ():
        codes = np.unique(facet.codes[bad.any(axis=0 if facet.across else 1)])
        if len(codes) <= 3 and len(codes) < len(facet.names) and len(draft.with_role(facet.role)) == 1:
            labels = [facet.names[code] for code in codes]
            choices.append(Choice(f"Leave out {some(labels)}", {"leave_out": labels}))
    place = _first_cell(draft, bad)[0]
    subject = "is not a number" if count == 1 else "are not numbers"
    texts = some(
        dict.fromkeys(quoted(draft.body.text(r, draft.columns[p])) for r, p in np.argwhere(bad)[:50].tolist()), 3
    )
    raise UnclearError(
        f"{cells} {subject}. Correct the file, or set bad_cells to failed or missing.",
        [Question(f"What does the text among the results stand for? It is {texts}, first in {place}.", choices)],
    )


def _convert_units(draft: Draft, kinds: np.ndarray) -> None:
    """Keep the numbers as typed if the upload has one unit. Otherwise give times in seconds, and memory in MB."""
    body, marked = draft.body, kinds == UNIT
    codes, owners = np.unique(body.codes.take(draft.columns, axis=1)[marked], return_inverse=True)
    sizes = np.array([(amount_in(clean_name(body.texts[code])) or (0, 1))[1] for code in codes.tolist()])
    example, values = quoted(_first_cell(draft, marked)[1]), draft.values().copy()
    if (sizes == 1).all() or (not np.ptp(sizes) and not draft.around.several):
        draft.note(f"cells such as {example} were read as numbers, such as {values[marked][0]:g}.")
        return
    if (bare := (kinds == NUMBER) & (values != 0) & marked.any(axis=0)).any() and not draft.down("metric"):
        raise UnclearError(f"{_first_cell(draft, bare)[0]}: this number has no unit, and others have. Add its unit.")
    values[marked] = converted(values[marked], sizes[owners])
    draft.body = replace(body, values=body.values.copy())
    draft.body.values[:, draft.columns] = values
    draft.note(f"times and sizes such as {example} were converted to seconds and megabytes.")


def _require_one_scale(draft: Draft, percent: Mask) -> None:
    """Beside 91%, which is 0.91, a bare 91 of the same measure would be a hundred times too large."""
    metrics = draft.with_role("metric")
    down = combined([draft.tables, *(f.codes for f in metrics if not f.across)], len(draft.rows))
    across = combined((f.codes for f in metrics if f.across), len(draft.columns))
    measures, values = down.astype(np.int64)[:, None] * (across.max() + 1) + across, draft.values()
    bare = np.isin(measures, measures[percent]) & ~percent & (np.abs(values) > 1) & np.isfinite(values)
    if bare.any():
        raise UnclearError(
            f"{_first_cell(draft, bare)[0]}: this number has no % sign, and others like it have. Add the sign."
        )


def _read_ranks(draft: Draft) -> None:
    """In cells such as `1.2e-3(4e-4)[1]`, the ranks show whether the lowest or the highest is best."""
    ranks = [[_RANK.search(draft.body.text(row, c)) for c in draft.columns] for row in range(min(len(draft.rows), 20))]
    if (
        len(draft.columns) > 2
        and all(map(all, ranks))
        and draft.lacks("metric") | (not any(f.varies for f in draft.with_role("metric")))
    ):
        firsts = np.array([[int(rank[1]) for rank in row if rank] for row in ranks]).argmin(axis=1)
        values = draft.values(most_rows=20)
        best = values[np.arange(len(values)), firsts]
        if (best == values.min(axis=1)).all() != (best == values.max(axis=1)).all():
            draft.directions[None] = "min" if (best == values.min(axis=1)).all() else "max"
