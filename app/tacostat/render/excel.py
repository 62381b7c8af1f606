"""A workbook: one sheet for each table id, with real numbers, and one sheet of prose."""

import io
import math
import re
import textwrap
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from itertools import count
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.packager import Packager
from xlsxwriter.worksheet import Worksheet

from tacostat.document import Cell, Mark, Report, Style, Table
from tacostat.document.bibliography import reference_text
from tacostat.errors import InputError
from tacostat.render import outline
from tacostat.render.archive import zipped
from tacostat.render.cells import (
    LOOKS,
    Texts,
    body_length,
    legend,
    printable,
    row_marks,
    row_signs,
    row_styles,
    values_and_spreads,
)
from tacostat.render.numbering import Numbering
from tacostat.render.options import Job
from tacostat.render.stacks import Stack, infinity_text, stacks
from tacostat.work_budget import checked, checkpoint

_PROSE_SHEET = "Report"
_LONGEST_SHEET_NAME = 31
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_CAPTION_ROWS = 12
_WIDEST_COLUMN = 60
_PROSE_WIDTH = 120
_CAPTION_WIDTH = 90
# Above this, the 16 digits that a cell keeps could round to infinity.
_LARGEST_NUMBER = 1.7e308
_DIGITS = re.compile(r"\d+(?:\.(\d+))?(e)?")
# A p-value has more than three decimals only where it needs them to show its side of α.
_LONG_P_VALUE = re.compile(r"\d\.\d{4,}(e-\d+)?")
_HEADER = {"bold": True, "bg_color": "#F2F5F9", "bottom": 1, "text_wrap": True, "valign": "bottom"}


class _Sheet(Worksheet):  # type: ignore[misc]
    def _write_row(self, *arguments: Any, **options: Any) -> None:
        checkpoint()
        super()._write_row(*arguments, **options)


class _Parts(Packager):  # type: ignore[misc]
    """Keeps a workbook's parts from XlsxWriter's zip, which compresses a sheet in one call that cannot be stopped."""

    def _create_package(self) -> list[object]:
        self.kept = super()._create_package()
        return []


class Book(Workbook):  # type: ignore[misc]
    """A workbook that never touches the disk. Its packing, which takes as long as filling it, has checkpoints."""

    worksheet_class = _Sheet

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), {"in_memory": True})
        self._parts = _Parts()

    def _get_packager(self) -> _Parts:
        return self._parts

    def packed(self) -> bytes:
        """Close the workbook, and give its file."""
        self.close()
        contents = ((name, part.getvalue()) for part, name, _ in self._parts.kept)
        return zipped({name: data.encode() if isinstance(data, str) else data for name, data in contents})


def write(report: Report, job: Job) -> bytes:
    sheets = stacks(report.tables)
    for stack in sheets:
        _require_room(stack)
    book = Book()
    book.set_properties({"title": printable(report.title), "comments": outline.CREDIT, "created": datetime(2000, 1, 1)})
    # A whole report opens with its findings, and a single table with itself.
    prose = book.add_worksheet(_PROSE_SHEET) if job.output.whole else None
    formats = _Formats(book, report.precision)
    for stack in sheets:
        _StackSheet(book.add_worksheet(_sheet_name(book, stack.id)), stack, formats).write()
    _write_prose(book, prose or book.add_worksheet(_PROSE_SHEET), outline.with_figures_named(report))
    return book.packed()


def _require_room(stack: Stack) -> None:
    """Refuse what a sheet cannot hold, since XlsxWriter would drop the rest in silence."""
    rows = 1 + sum(len(table.index) + _CAPTION_ROWS for table in stack.tables)
    if rows > _MOST_ROWS or 2 * len(stack.columns) + 4 > _MOST_COLUMNS:
        raise InputError(
            f"The table {stack.id} is too large for Excel, whose sheets hold {_MOST_ROWS:,} rows and "
            f"{_MOST_COLUMNS:,} columns. Ask for format=csv, or for one metric, dimension or milestone."
        )


def _sheet_name(book: Any, table_id: str) -> str:
    taken = {name.casefold() for name in (_PROSE_SHEET, *book.sheetnames)}
    plain = re.sub(r"[^\w -]", "-", table_id)
    suffixes = (f" {number}" if number > 1 else "" for number in count(1))
    names = (plain[: _LONGEST_SHEET_NAME - len(suffix)] + suffix for suffix in suffixes)
    return next(name for name in names if name.casefold() not in taken)


def write_text(sheet: Any, row: int, column: int, text: str, look: Any = None) -> None:
    shown = printable(text)
    # XlsxWriter takes a string of this shape for rich text that is XML already.
    if shown.startswith("<r>") and shown.endswith("</r>"):
        shown += " "
    sheet.write_string(row, column, shown, look)


def _write_prose(book: Any, sheet: Any, report: Report) -> None:
    plain = book.add_format({"text_wrap": True, "valign": "top"})
    bold = book.add_format({"bold": True, "font_size": 12})
    numbering = Numbering(report)
    lines = [(report.title, book.add_format({"bold": True, "font_size": 15})), (outline.CREDIT, plain)]
    for block in outline.outline(report):
        match block:
            case outline.Heading(text) | outline.Supplement(text):
                lines += [("", plain), (text, bold)]
            case outline.Prose(paragraph):
                lines.append((numbering.plain(paragraph), plain))
            case outline.Bullets(items):
                lines += ((item, plain) for item in items)
            case outline.Bibliography(references):
                lines += ((f"[{n}] {reference_text(entry)}", plain) for n, entry in enumerate(references, 1))
            case Table():
                title = numbering.heading(block) if report.sections else block.title
                pointer = (f"{title}: see the sheet {block.id}.", plain)
                if pointer not in lines:
                    lines.append(pointer)
            case _:
                lines.append((f"{numbering.heading(block)}. {outline.figure_hint(block)}", plain))
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    sheet.set_column(0, 0, _PROSE_WIDTH)
    for row, (text, look) in enumerate(lines):
        if text:
            write_text(sheet, row, 0, text, look)


class _Formats:
    """A workbook's cell formats, each made once."""

    def __init__(self, book: Any, precision: int | None) -> None:
        self.book = book
        self.precision = precision
        self.header = {
            left: book.add_format(_HEADER | {"align": "left" if left else "right"}) for left in (True, False)
        }
        self.label = {ruled: book.add_format({"bold": True, "top": int(ruled)}) for ruled in (True, False)}
        self.cell = cache(self._cell)

    def _cell(
        self, style: Style, mark: Mark | None = None, sign: str = "", ruled: bool = False, shape: str = ""
    ) -> Any:
        """Give a cell's format. `shape` is the number format of one whose digits follow the data."""
        tail = f'" {sign}"' if sign else ""
        number_format = shape + tail if shape else self._number_format(style, tail)
        properties: dict[str, object] = {"num_format": number_format, "top": int(ruled)}
        properties |= {"text_wrap": True, "align": "left"} if style is Style.TEXT else {"align": "right"}
        if mark:
            properties |= {"bg_color": f"#{LOOKS[mark].fill}", "bold": LOOKS[mark].bold}
        return self.book.add_format(properties)

    def _number_format(self, style: Style, tail: str) -> str:
        """Give a cell's number format. The sign is part of it, so the cell stays a number."""
        precision = 3 if self.precision is None else self.precision
        scientific = f"{0:.{precision}f}E+00{tail}"
        match style:
            case Style.VALUE:
                return scientific
            case Style.FIXED | Style.RATIO:
                return f"[>=1000000000]{scientific};[<=-1000000000]-{scientific};{0:.{precision}f}{tail}"
            case Style.P_VALUE:
                decimals = max(precision, 2)
                return (
                    f'[=0]"<1E-300"{tail};[<{10.0 ** (1 - decimals):.{decimals}f}]{scientific};{0:.{decimals}f}{tail}'
                )
            case Style.PERCENT:
                return f"0.0{tail}"
            case Style.COUNT | Style.TEXT:
                return f"General{tail}"


class _StackSheet:
    def __init__(self, sheet: Any, stack: Stack, formats: _Formats) -> None:
        self.sheet, self.stack, self.formats = sheet, stack, formats
        self.header = [stack.stub, *stack.axes]
        self.value_columns = []
        with_spread = stack.columns_with(table.spread for table in stack.tables)
        for place, name in enumerate(stack.columns):
            self.value_columns.append(len(self.header))
            self.header += [name, f"{name} ±"] if place in with_spread else [name]
        self.widths = [len(name) for name in self.header]
        self.wordy = {0}

    def write(self) -> None:
        row = 1
        for table, places in zip(self.stack.tables, self.stack.places, strict=True):
            columns = [self.value_columns[place] for place in places]
            texts = values_and_spreads(table, self.formats.precision)
            self._write_table(table, row, columns, *texts)
            self._fit(table, columns, *texts)
            row += len(table.index)
        for column, name in enumerate(self.header):
            write_text(self.sheet, 0, column, name, self.formats.header[column in self.wordy])
            self.sheet.set_column(column, column, min(self.widths[column] * 1.1 + 3, _WIDEST_COLUMN))
        self.sheet.freeze_panes(1, 1 + len(self.stack.axes))
        self.sheet.repeat_rows(0)
        self.sheet.repeat_columns(0, len(self.stack.axes))
        if len(self.stack.tables) > 1:
            self.sheet.autofilter(0, 0, row - 1, len(self.stack.axes))
        self._write_captions(row + 1)

    def _write_table(self, table: Table, top: int, columns: list[int], values: Texts, spreads: Texts | None) -> None:
        look, put = self.formats.cell, self._put
        scope = self.stack.scope_cells(table)
        rows = zip(table.index, table.data, row_styles(table), row_marks(table), row_signs(table), strict=True)
        for number, (label, cells, styles, marks, signs) in checked(enumerate(rows)):
            row, ruled = top + number, number == body_length(table)
            write_text(self.sheet, row, 0, label, self.formats.label[ruled])
            for column, cell in enumerate(scope, 1):
                put(row, column, cell, look(Style.COUNT, None, "", ruled))
            shapes = self._shapes(styles, values[number])
            for column, cell, style, mark, sign, shape in zip(
                columns, cells, styles, marks, signs, shapes, strict=True
            ):
                put(row, column, cell, look(style, mark, sign, ruled, shape), sign)
            if table.spread and spreads:
                shown = zip(
                    columns, table.spread[number], styles, marks, self._shapes(styles, spreads[number]), strict=True
                )
                for column, spread, style, mark, shape in shown:
                    if spread is not None and spread == spread:
                        put(row, column + 1, spread, look(style, mark, "", ruled, shape))

    def _shapes(self, styles: Sequence[Style], texts: Sequence[str]) -> list[str]:
        """Give the number formats that show a row with the digits of its texts. A given precision needs none."""
        if self.formats.precision is not None:
            return [""] * len(texts)
        shapes = []
        for style, text in zip(styles, texts, strict=True):
            is_near_alpha = style is Style.P_VALUE and _LONG_P_VALUE.fullmatch(text)
            found = _DIGITS.search(text) if is_near_alpha or style in (Style.VALUE, Style.FIXED, Style.RATIO) else None
            shapes.append(f"{0:.{len(found[1] or '')}f}{'E+00' * bool(found[2])}" if found else "")
        return shapes

    def _put(self, row: int, column: int, cell: Cell, look: Any, sign: str = "") -> None:
        if isinstance(cell, str):
            write_text(self.sheet, row, column, f"{cell} {sign}" if sign else cell, look)
        elif cell is None or cell != cell:
            self.sheet.write_blank(row, column, None, look)
        elif abs(cell) < _LARGEST_NUMBER:
            self.sheet.write_number(row, column, cell, look)
        else:
            self._put(row, column, infinity_text(cell) if math.isinf(cell) else str(cell), look, sign)

    def _fit(self, table: Table, columns: list[int], values: Texts, spreads: Texts | None) -> None:
        """Widen the columns to fit a table, since a number that is too wide shows as ####."""
        labels = [max(table.index, key=len, default=""), *self.stack.scope_cells(table)]
        for column, label in enumerate(labels):
            self.widths[column] = max(self.widths[column], len(str(label)))
        tail = max((len(sign) + 1 for signs in row_signs(table) for sign in set(signs) if sign), default=0)
        styles = row_styles(table)[0] if table.index else ()
        self.wordy |= {column for column, style in zip(columns, styles, strict=False) if style is Style.TEXT}
        for offset, texts in enumerate((values, spreads or [])):
            for column, cells in zip(columns, zip(*texts, strict=True), strict=False):
                # Excel pads an exponent and shows a small p-value whole, so it needs more room than the text.
                if longest := max(map(len, cells)):
                    self.widths[column + offset] = max(self.widths[column + offset], longest + tail + 1)

    def _write_captions(self, row: int) -> None:
        tables = self.stack.tables
        shared = len({table.caption for table in tables}) == 1
        captions = [tables[0].caption] if shared else [f"{table.scope.label}: {table.caption}" for table in tables]
        for line in (line for text in (self.stack.title, *captions) for line in textwrap.wrap(text, _CAPTION_WIDTH)):
            write_text(self.sheet, row, 0, line)
            row += 1
        for entry in dict.fromkeys(entry for table in tables for entry in legend(table)):
            look = self.formats.cell(Style.COUNT, entry.mark)
            write_text(self.sheet, row, 0, entry.sample, look)
            write_text(self.sheet, row, 1, entry.meaning)
            row += 1
