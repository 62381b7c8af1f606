"""CSV, in full precision. Spreads, signs and verdicts get columns of their own, after the values."""

import csv
import io
import math
from collections.abc import Iterator, Sequence

from tacostat.document import Cell, Report, Table
from tacostat.document.bibliography import reference_text
from tacostat.render import outline
from tacostat.render.cells import printable
from tacostat.render.options import Job
from tacostat.render.stacks import Stack, infinity_text, stacks
from tacostat.work_budget import checked

Row = Sequence[Cell]


def write(report: Report, job: Job) -> bytes:
    rows: list[Row] = []
    for stack in stacks(report.tables):
        title = [_comment(f"{stack.id}: {stack.title}")] if job.output.whole else []
        rows += [*title, *_rows(stack), ()]
    remarks = [*(_prose(report) if job.output.whole else ()), *outline.remarks(report)]
    buffer = io.StringIO()
    csv.writer(buffer).writerows(checked([*rows, *map(_comment, remarks)] if remarks else rows[:-1]))
    text = buffer.getvalue()
    # Excel takes a file without the mark for the local code page; ASCII needs none.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _prose(report: Report) -> Iterator[str]:
    yield from (f"Finding: {finding.sentence}" for finding in report.findings)
    yield from dict.fromkeys(f"Caption of {table.id}: {table.caption}" for table in report.tables)
    yield from (f"Reference: {reference_text(reference)}" for reference in report.references)


def _comment(text: str) -> Row:
    return [f"# {printable(text)}"]


def _rows(stack: Stack) -> Iterator[Row]:
    layers: dict[str, list[Sequence[Row] | None]] = {
        "": [table.data for table in stack.tables],
        " (spread)": [table.spread for table in stack.tables],
        " (sign)": [table.signs for table in stack.tables],
        " (mark)": [_verdicts(table) for table in stack.tables],
    }
    shown = {
        suffix: stack.columns_with(matrices) if suffix else list(range(len(stack.columns)))
        for suffix, matrices in layers.items()
    }
    names = [stack.columns[column] + suffix for suffix, columns in shown.items() for column in columns]
    yield list(map(_cell, [stack.stub, *stack.axes, *names]))
    for number, (table, places) in enumerate(zip(stack.tables, stack.places, strict=True)):
        own = {place: column for column, place in enumerate(places)}
        parts = [(layers[suffix][number], list(map(own.get, shown[suffix]))) for suffix in layers if shown[suffix]]
        scope = list(map(_cell, stack.scope_cells(table)))
        for row, label in checked(enumerate(table.index)):
            cells = [_cell(label), *scope]
            for matrix, columns in parts:
                cells += [None if matrix is None or i is None else _cell(matrix[row][i]) for i in columns]
            yield cells


def _verdicts(table: Table) -> Sequence[Row] | None:
    """Keep the marks of better and worse, since a p-value does not say who won. Drop those of the best value."""
    if not any(set(row) - {None, "best"} for row in table.marks or ()):
        return None
    return [[None if mark == "best" else mark for mark in row] for row in table.marks or ()]


def inert(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would run. A sign on its own is no formula."""
    shown = printable(text)
    return f"'{shown}" if len(shown) > 1 and shown.lstrip().startswith(("=", "+", "-", "@", "'")) else shown


def _cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return inert(cell)
    if cell is None or math.isfinite(cell):
        return cell
    return None if math.isnan(cell) else infinity_text(cell)
