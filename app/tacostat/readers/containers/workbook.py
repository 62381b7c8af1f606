"""Workbooks: .xlsx, .xlsb, .xls and .ods, told apart by their content."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np

from tacostat.errors import Choice, InputError, Question, TooLargeError
from tacostat.readers.containers.archives import read_member
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid, Indices, Mask
from tacostat.readers.containers.isolated import pool
from tacostat.readers.containers.opening import Opening
from tacostat.readers.messages import NoTableError, column_letters, quoted, some

_OLD_SIGNATURE = b"\xd0\xcf\x11\xe0"
_CELLS_PER_VALUE = 2
_STRAY = "Delete stray cells far from the table, or copy the table into a new workbook."
_DATE_HEADER = re.compile(
    r"date|time|stamp|start|end|finish|creat|updat|when|duration|elapsed|day|fecha|hora|tiempo|tempo|temps|dat[au]"
    r"|zeit|дат|врем|日期|时间",
    re.I,
)

_SHEET_PART = re.compile(r"xl[/\\]worksheets[/\\][^/\\]*\.xml|content\.xml", re.I)
_STALE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_SUSPECTS = tuple(
    map(
        re.compile,
        (rb"""hidden=["'][1t]""", rb"""visibility=["'][cf]""", rb"f>(?:<(?:\w+:)?v ?(?:/>|></)|</(?:\w+:)?c>)"),
    )
)
_ZERO_FORMULA = re.compile(rb"f><(?:\w+:)?v>0</")
# The BIFF records ROW and COLINFO with their bit for hidden set. A chance match only costs time.
_HIDDEN_RECORDS = (
    re.compile(rb"\x08\x02\x10\x00.{12}[\x20-\x3f\x60-\x7f\xa0-\xbf\xe0-\xff]", re.S),
    re.compile(rb"\x7d\x00[\x0b\x0c]\x00.{8}[\x01\x03\x05\x07]", re.S),
)

Sheet = dict[str, Any]


def accepts(file: File, data: bytes) -> bool:
    """Recognise an .xls file, whose signature Word and PowerPoint had too. Newer workbooks are zips."""
    return data.startswith(_OLD_SIGNATURE) and file.suffix not in (".doc", ".ppt")


def read(file: File, data: bytes, opening: Opening, archive: ZipFile | None = None) -> list[Grid]:
    """The sheets that the options choose, by default the visible ones, without their hidden rows and columns."""
    suspects = cache(partial(_suspects, file, archive))
    sheets = _sheets(file, data, opening, raw=False, meanwhile=suspects)
    others = [sheet["name"] for sheet in sheets if not sheet["chosen"]]
    if len(others) == len(sheets):
        wanted = f"none of the sheets {some(opening.options.sheet)}" if opening.options.sheet else "no visible sheet"
        raise NoTableError(f"{file.path} has {wanted}. Its sheets are: {some(others)}.")
    for name in () if opening.options.sheet else others:
        origin = file.table(name)
        opening.skip(origin, "hidden", f"{origin} is hidden. To read it, set the option hidden to include.")
    grids, raw, facts = [], None, _facts(file, data, archive, *suspects(), opening)
    for number, sheet in enumerate(sheets):
        if not sheet["chosen"]:
            continue
        sheet |= facts.get(sheet["name"], {})
        grid = _grid(file, sheet, opening)
        shown = _shown(grid, sheet, opening)
        grid = _without_uncalculated(grid, sheet, opening)
        if columns := _numbers_shown_as_dates(grid, sheet, shown[1], opening):
            raw = raw or _sheets(file, data, opening, raw=True)
            grid = _with_columns(grid, _grid(file, raw[number], opening), columns)
        grid = _without_hidden(grid, *shown, opening)
        if len(grid.rows):
            grids.append(grid)
        else:
            opening.skip(grid.origin, "empty", f"{grid.origin} is empty.")
    if not grids:
        raise NoTableError(opening.skipped.pop().reason)
    return grids


def _sheets(
    file: File, data: bytes, opening: Opening, *, raw: bool, meanwhile: Callable[[], object] | None = None
) -> list[Sheet]:
    options, max_cells = opening.options, _CELLS_PER_VALUE * opening.settings.max_values
    arguments = [name.casefold() for name in options.sheet], options.hidden == "include", max_cells, raw
    outcome, content = pool.parse("workbook", data, *arguments, settings=opening.settings, meanwhile=meanwhile)
    if outcome == "exhausted":
        raise InputError(f"{file.path} takes too much memory or time to open, or is damaged. {_STRAY}")
    if outcome == "password":
        raise InputError(f"{file.path} is protected by a password. Save a copy without one.")
    if outcome == "damaged":
        raise InputError(f"{file.path} could not be opened as a workbook: it is damaged or far too large. {_STRAY}")
    if outcome == "cells":
        name, row, column = content
        raise TooLargeError(
            f"{file.table(name)} reaches cell {column_letters(column)}{row + 1}, "
            f"past the limit of {max_cells:,} cells in a workbook. {_STRAY}"
        )
    return list(content)


def _suspects(file: File, archive: ZipFile | None) -> tuple[list[str], bool]:
    """Search for the few sheets that may have hidden cells or uncalculated formulas. Say if values are stale."""
    if archive is None:
        return [], False
    members = archive.infolist()

    def holds(member: ZipInfo, patterns: Sequence[re.Pattern[bytes]]) -> bool:
        xml = read_member(archive, member, file.path)
        return any(pattern.search(xml) for pattern in patterns)

    # Libraries that cannot calculate ask the spreadsheet to, and save a 0 or nothing meanwhile.
    stale = any(holds(member, [_STALE]) for member in members if member.filename.lower().endswith("workbook.xml"))
    patterns = (*_SUSPECTS, _ZERO_FORMULA) if stale else _SUSPECTS
    parts = [
        member.filename for member in members if _SHEET_PART.fullmatch(member.filename) and holds(member, patterns)
    ]
    return parts, stale


def _facts(
    file: File, data: bytes, archive: ZipFile | None, parts: list[str], stale: bool, opening: Opening
) -> dict[str, Sheet]:
    """Find the hidden cells and uncalculated formulas of these parts, by sheet."""
    if not parts and (archive or not any(record.search(data) for record in _HIDDEN_RECORDS)):
        return {}
    outcome, facts = pool.parse("sheet_facts", data, parts, stale, settings=opening.settings)
    if outcome != "facts":
        opening.notes.append(f"{file.path} could not be checked for hidden cells and uncalculated formulas.")
    return facts or {}


def _grid(file: File, sheet: Sheet, opening: Opening) -> Grid:
    shape = len(sheet["rows"]), sheet.get("width", 0)
    opening.allowance.count_cells(shape[0] * shape[1], file.path)
    return Grid(
        origin=file.table(sheet["name"]),
        numbers=np.frombuffer(sheet.get("numbers", b"")).reshape(shape).copy(),
        codes=np.frombuffer(sheet.get("codes", b""), np.int32).reshape(shape),
        texts=sheet.get("texts", [""]),
        rows=np.array(sheet["rows"], dtype=np.intp),
        first_column=sheet.get("first_column", 0),
    )


def _shown(grid: Grid, sheet: Sheet, opening: Opening) -> tuple[Mask, Mask]:
    """Which of the grid's rows and columns are read."""

    def outside(numbers: Indices, ranges: list[tuple[int, int]]) -> Mask:
        if not ranges or opening.options.hidden == "include":
            return np.ones(len(numbers), dtype=bool)
        firsts, lasts = np.sort(np.array(ranges), axis=0).T
        return np.asarray(firsts.searchsorted(numbers, side="right") <= lasts.searchsorted(numbers))

    columns = grid.first_column + np.arange(grid.codes.shape[1])
    return outside(grid.rows, sheet.get("hidden_rows", [])), outside(columns, sheet.get("hidden_columns", []))


def _without_hidden(grid: Grid, rows: Mask, columns: Mask, opening: Opening) -> Grid:
    """Drop the hidden rows, and empty the hidden columns, so that the others keep their letters."""
    if rows.all() and columns.all():
        return grid
    filled = (grid.codes != 0) | ~np.isnan(grid.numbers)
    hidden = []
    if not rows.all():
        hidden.append(f"rows {some(map(str, grid.rows[~rows].tolist()))}")
    if lost := np.flatnonzero(~columns & filled.any(axis=0)).tolist():
        hidden.append(f"columns {some(_column_name(grid, column, int(filled[:, column].argmax())) for column in lost)}")
    if hidden:
        opening.notes.append(
            f"{grid.origin}: hidden cells were left out: {'; '.join(hidden)}. "
            "To read them, set the option hidden to include."
        )
    numbers, left_out = np.where(columns, grid.numbers, np.nan), frozenset(grid.rows[~rows].tolist())
    return replace(grid, numbers=numbers, codes=grid.codes * columns, hidden_rows=left_out).take(rows)


def _column_name(grid: Grid, column: int, header_row: int) -> str:
    header = grid.texts[grid.codes[header_row, column]] if header_row >= 0 else ""
    return column_letters(grid.first_column + column) + (f" ({quoted(header)})" if header else "")


def _without_uncalculated(grid: Grid, sheet: Sheet, opening: Opening) -> Grid:
    """Empty the formulas that have no value. A mean or a total of other cells is no loss; for any other, ask."""
    formulas: list[tuple[int, int, bool]] = sheet.get("uncalculated", [])
    if not formulas:
        return grid
    cells = [f"{column_letters(column)}{row}" for row, column, _ in formulas]
    results = [cell for cell, (_, _, is_summary) in zip(cells, formulas, strict=True) if not is_summary]
    if results and opening.options.formulas == "auto":
        choices = [Choice("Leave them out", {"formulas": "skip"})]
        raise InputError(
            f"{grid.origin} was never calculated: the formulas in {some(results, 4)} have no saved value. "
            "Open the workbook in a spreadsheet, recalculate it and save it, or set the option formulas to skip.",
            [Question("Go on without the cells that were never calculated?", choices)],
        )
    opening.notes.append(f"{grid.origin}: formulas that were never calculated were left out: {some(cells, 4)}.")
    codes, index = grid.codes.copy(), {row: at for at, row in enumerate(grid.rows.tolist())}
    for row, column, _ in formulas:
        if row in index and 0 <= (at := column - grid.first_column) < codes.shape[1]:
            grid.numbers[index[row], at], codes[index[row], at] = np.nan, 0
    return replace(grid, codes=codes)


def _numbers_shown_as_dates(grid: Grid, sheet: Sheet, shown: Mask, opening: Opening) -> list[int]:
    """The columns of dates to read as numbers. Under a header that does not speak of time, the user says which."""
    if not sheet.get("dates") or opening.options.dates == "labels":
        return []
    dates = np.isin(grid.codes, list(sheet["dates"]))
    doubtful = {}
    for column in np.flatnonzero((dates.sum(axis=0) > 1) & shown).tolist():
        first = int(dates[:, column].argmax())
        example, header = grid.texts[grid.codes[first, column]], grid.texts[grid.codes[max(first - 1, 0), column]]
        # Small numbers fall in the year 1900. Dates among numbers are typing slips, which are reported as cells.
        is_mixed = not np.isnan(grid.numbers[first:, column]).all()
        if (example.startswith(("18", "190")) and "-" in example) or (not is_mixed and not _DATE_HEADER.search(header)):
            doubtful[column] = _column_name(grid, column, first - 1), example
    if doubtful and opening.options.dates == "auto":
        names, example = some(name for name, _ in doubtful.values()), next(iter(doubtful.values()))[1]
        choices = [Choice("Numbers: compare them", {"dates": "numbers"}), Choice("Dates", {"dates": "labels"})]
        raise InputError(
            f"{grid.origin}: column {names} is shown as dates, such as {example}. If it holds results, set the "
            "option dates to numbers, and otherwise to labels.",
            [Question(f"Column {names} is shown as dates. What does it hold?", choices)],
        )
    return list(doubtful)


def _with_columns(grid: Grid, raw: Grid, columns: list[int]) -> Grid:
    codes = grid.codes.copy()
    for column in columns:
        numeric = ~np.isnan(raw.numbers[:, column])
        if not (numeric & (codes[:, column] != 0)).any():
            raise InputError(
                f"{grid.origin}: column {column_letters(grid.first_column + column)} is saved as dates, not as "
                "numbers. Give it the format Number, and save the workbook."
            )
        grid.numbers[numeric, column], codes[numeric, column] = raw.numbers[numeric, column], 0
    return replace(grid, codes=codes)
