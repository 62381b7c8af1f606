"""A saved result as a long table that the readers read back."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.direction import directions_of
from tacostat.errors import InputError
from tacostat.readers.formats.cec import CEC2017_CHECKPOINTS
from tacostat.render import Download
from tacostat.render.csv import inert
from tacostat.render.options import FORMATS
from tacostat.results import Results
from tacostat.results.long_table import Columns, Label, whole_table
from tacostat.service.context import Context
from tacostat.service.saved import open_saved
from tacostat.work_budget import checked, remedy

TableFormat = Literal["csv", "xlsx"]

_WORKBOOK_CELLS = 1_500_000
"""A cell takes about 275 bytes until the workbook is written."""
_ROWS_AT_ONCE = 5_000


def download_saved(context: Context, account_id: int, saved_id: str, table_format: TableFormat) -> Download:
    saved, results = open_saved(context, account_id, saved_id)
    columns, values = _table(results)
    count, width = len(values), len(columns) + 1
    if table_format == "xlsx" and count > (most := _WORKBOOK_CELLS // width):
        raise InputError(f"These results have {count:,} rows; for Excel the limit is {most:,}. Download them as CSV.")
    with remedy("Download it as CSV." if table_format == "xlsx" else "Ask the operator to allow more time."):
        data = _csv(columns, values) if table_format == "csv" else _xlsx(columns, values)
    stem = re.sub(r"[^\w+()-]+", "_", saved.name).strip("_")[:60] or "results"
    return Download(data, FORMATS[table_format].media_type, f"{stem}.{table_format}")


def _table(results: Results) -> tuple[Columns, NDArray[np.float64]]:
    # The direction that a format or a layout gave would be lost with it.
    directions = {
        metric: decision.direction
        for metric, decision in directions_of(results).items()
        if decision and decision.reason in ("format", "layout")
    }
    columns, values = whole_table(results, directions)
    if "milestone" in columns and "milestone unit" not in columns and _needs_percent_signs(results):
        labels, codes = columns["milestone"]
        columns["milestone"] = ([None if label is None else f"{_text(label)}%" for label in labels], codes)
    return columns, values


def _needs_percent_signs(results: Results) -> bool:
    """Tell whether milestones need a % sign: bare numbers are read as percentages only at CEC2017's checkpoints."""
    is_usual = 100 in results.milestones and set(results.milestones) <= set(CEC2017_CHECKPOINTS)
    return results.milestone_unit == "percent" and not is_usual


def _rows(columns: Columns, values: NDArray[np.float64], show: Callable[[Label], Label]) -> Iterator[tuple[Label, ...]]:
    """Yield the rows a block at a time, since as Python objects the values take many times their stored size."""
    shown = [(np.array([*map(show, labels)], dtype=object), codes) for labels, codes in columns.values()]
    for start in checked(range(0, len(values), _ROWS_AT_ONCE)):
        block = slice(start, start + _ROWS_AT_ONCE)
        numbers = [None if value != value else value for value in values[block].tolist()]
        yield from zip(*(labels[codes[block]].tolist() for labels, codes in shown), numbers, strict=True)


def _text(label: Label) -> str:
    if isinstance(label, str):
        return inert(label)
    return "" if label is None else repr(label).removesuffix(".0")


def _csv(columns: Columns, values: NDArray[np.float64]) -> bytes:
    buffer = io.BytesIO()
    # Without the mark, Excel on Windows garbles accents.
    with io.TextIOWrapper(buffer, encoding="utf-8-sig", newline="") as text:
        # It writes a float as its repr: the shortest text that gives the same number back.
        writer = csv.writer(text)
        writer.writerow([*columns, "value"])
        writer.writerows(_rows(columns, values, _text))
        text.flush()
        return buffer.getvalue()


class _EveryDigit(float):
    """A float that is formatted in full. XlsxWriter asks for 16 digits, and a double can need 17."""

    __slots__ = ()

    def __format__(self, _specification: str) -> str:
        return repr(self)


def _xlsx(columns: Columns, values: NDArray[np.float64]) -> bytes:
    from tacostat.render.excel import Book, write_text

    book = Book()
    sheet = book.add_worksheet("Results")
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, [*columns, "value"])
    for row, cells in enumerate(_rows(columns, values, lambda label: label), 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, str) or cell in (math.inf, -math.inf):
                write_text(sheet, row, column, str(cell))
            elif cell is not None:
                sheet.write_number(row, column, _EveryDigit(cell) if isinstance(cell, float) else cell)
    return book.packed()
