"""Delimited text: CSV, TSV, pasted cells, and columns separated by blanks."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from tacostat.errors import InputError, TooLargeError
from tacostat.readers.containers.building import may_be_curves, names_a_label
from tacostat.readers.containers.delimiter import BLANKS, GAP, delimiter_of
from tacostat.readers.containers.encoding import text_stream
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Floats, Grid, Indices, Origin, row_numbers
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.splitting import CellEncoder, cell_spans
from tacostat.readers.limits import Allowance, require_within
from tacostat.work_budget import checkpoint

_HEAD_LINES = 12
_LINES_BELOW_HEADINGS = 8
_MOST_REMARKS = 100
_CHUNK = 500_000
_LONGEST_LINE = 2_000_000
_SAMPLE = 30_000
_TAIL = 20_000_000
_LINES_PER_VALUE = 2

_NUMBER = re.compile(r"(?<![^\W_])\d")
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?\s*')
_DEVIATION = re.compile(r" *(±|\+/-) *| +(?=\([-+.\deE]+\))|(?<=\)) +(?=[-+=≈~](?:\s|$))")


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    origin, allowance = file.origin, opening.allowance
    lines = data.count(b"\n")
    require_within(lines, _LINES_PER_VALUE * max(opening.settings.max_values, _MOST_REMARKS), "lines", file.path)
    stream = text_stream(file, data, opening)
    head = _head(stream, origin)
    if head and (stated := _SEPARATOR_LINE.fullmatch(head[0])):
        delimiter, head[0] = stated[1], "\n"
    else:
        delimiter = _delimiter(head, opening)

    encoder = CellEncoder()
    numbers: Floats = np.empty((0, 0))
    codes: Indices = np.empty((0, 0), np.uint16)
    height = 0
    for number, chunk in enumerate(_chunks(head, stream, origin)):
        chunk, mark = _with_one_delimiter(chunk.removesuffix("\n"), delimiter)
        if number == 1:
            last = chunk.rpartition("\n")[2].split(mark)
            texts = list(encoder.codes)
            allowance.count_values(_least_values(data, lines, texts, last), file.path, curves=may_be_curves(texts))
        chunk, results = (number and encoder.split_off_results(chunk, mark)) or (chunk, None)
        spans = cell_spans(chunk, mark)
        cells, left = ([], spans[1].shape[1]) if spans else _split(chunk, mark, origin, allowance)
        checkpoint()
        rows = slice(height, height + (len(spans[1]) if spans else len(cells) // left))
        width = left if results is None else left + results.shape[1]
        allowance.require_cells(rows.stop * max(width, numbers.shape[1]), file.path)
        if width > numbers.shape[1] or rows.stop > len(numbers):
            # Room for every line at once, so that the table is never held twice. Untouched pages cost nothing.
            room = lines + 1 if rows.stop <= lines + 1 else 2 * rows.stop
            wider = max(width, numbers.shape[1])
            shape = min(room, allowance.cells_left // wider), wider
            numbers, codes = _enlarged(numbers[:height], codes[:height], shape)
        numbers[rows] = np.nan
        own = (
            encoder.write_spans(spans, numbers[rows, :left])
            if spans
            else encoder.write_cells(cells, numbers[rows, :left])
        )
        if len(encoder.codes) > 2**16:
            codes = codes.astype(np.int32, copy=False)
        codes[rows, :left] = own
        if results is not None:
            numbers[rows, left:width] = results
        height = rows.stop
    allowance.count_cells(codes[:height].size, file.path)
    grid = Grid(
        origin=origin,
        numbers=numbers[:height],
        codes=codes[:height],
        texts=list(encoder.codes),
        rows=row_numbers(1, height + 1),
        decimal_marks=frozenset(encoder.marks),
        spaced=delimiter in (BLANKS, GAP),
    )
    return [grid]


def _delimiter(head: list[str], opening: Opening) -> str:
    """Find the delimiter. That of an earlier file with this header is kept if it fits the last line here too."""
    known = opening.delimiters.get(head[0]) if head else None
    if known is not None and head[0].count(known) == head[-1].count(known):
        return known
    delimiter = delimiter_of(head[-_HEAD_LINES:])
    if head and delimiter not in (BLANKS, GAP) and delimiter in head[0]:
        opening.delimiters[head[0]] = delimiter
    return delimiter


def _line(stream: io.TextIOWrapper, origin: Origin) -> str:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise TooLargeError(f"{origin}: a line has more than {_LONGEST_LINE:,} characters. Is this a table?")
    return line


def _head(stream: io.TextIOWrapper, origin: Origin) -> list[str]:
    """The first lines of the table, and the remarks before them."""
    lines, head = iter(lambda: _line(stream, origin), ""), []
    for line in islice(lines, _MOST_REMARKS):
        head.append(line)
        if not line.startswith("#") and _NUMBER.search(line):
            break
    return head + list(islice(lines, _HEAD_LINES - 2))


def _chunks(head: list[str], stream: io.TextIOWrapper, origin: Origin) -> Iterator[str]:
    """Yield the text in whole lines. The headings are a chunk of their own, so that later columns are all numbers."""
    # numpy.savetxt writes its header as a comment.
    head = [line.removeprefix("# ") for line in head]
    top, below = "".join(head[:-_LINES_BELOW_HEADINGS]), "".join(head[-_LINES_BELOW_HEADINGS:])
    if not top or top.count('"') % 2:
        top, below = top + below, ""
    yield _whole_records(top, stream, origin)
    while chunk := below + stream.read(_CHUNK):
        yield _whole_records(chunk + _line(stream, origin), stream, origin)
        below = ""


def _whole_records(chunk: str, stream: io.TextIOWrapper, origin: Origin) -> str:
    """A quoted cell may hold line ends: read on until it closes, or until the quote is plainly a stray."""
    if chunk.count('"') % 2 == 0:
        return chunk
    lines = [chunk]
    while len(lines) < 100 and (line := _line(stream, origin)):
        lines.append(line)
        if line.count('"') % 2:
            break
    return "".join(lines)


def _with_one_delimiter(chunk: str, delimiter: str) -> tuple[str, str]:
    """The chunk with one character between cells, and that character."""
    if delimiter == GAP:
        chunk, delimiter = "\n".join(re.sub(" {2,}", "\t", line.strip()) for line in chunk.split("\n")), "\t"
    elif delimiter == BLANKS:
        chunk = "\n".join(" ".join(line.split()) for line in chunk.split("\n"))
        if any(sign in chunk for sign in "±/("):
            chunk = _DEVIATION.sub(r"\1", chunk)
    return chunk, delimiter


def _split(chunk: str, delimiter: str, origin: Origin, allowance: Allowance) -> tuple[list[str], int]:
    """The cells row after row, padded to one width, and that width."""
    height = chunk.count("\n") + 1
    if '"' not in chunk:
        # Rows of one width, as nearly all are, split in one call: line ends become a column, then go.
        cells = chunk.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
        width = (len(cells) + 1) // height - 1
        if len(cells) + 1 == height * (width + 1) and cells[width :: width + 1].count("\n") == height - 1:
            del cells[width :: width + 1]
            return cells, width
    try:
        rows = list(csv.reader(io.StringIO(chunk + "\n"), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"{origin}: a cell is too long to be part of a table. Is a quotation mark unclosed?") from None
    width = max(1, *map(len, rows))
    allowance.require_cells(len(rows) * width, origin.path)
    return [cell for row in rows for cell in row + [""] * (width - len(row))], width


def _least_values(data: bytes, lines: int, head: list[str], row: list[str]) -> int:
    """A lower bound of the file's values from its lines, which are counted in a hundredth of the time of reading."""
    if lines <= _HEAD_LINES + _MOST_REMARKS:
        return 0
    numeric = sum(cell.strip()[-1:].isdigit() and cell.strip()[0] in "0123456789+-." for cell in row)
    keys = sum(names_a_label(name) for name in head if not name[-1:].isdigit())
    # Spreadsheets pad a table with rows of bare separators, and some programs put a blank line after each row.
    tail = data[-_TAIL:]
    filled = lines - _HEAD_LINES - _MOST_REMARKS - tail.count(b"\n", len(tail.rstrip(b"\r\n ,;\t")))
    start = data[:_SAMPLE]
    filled //= 2 if b"\r\r\n" in start or re.search(rb"\n\r*\n[^\r\n]+\r*\n\r*\n", start) else 1
    # One numeric column may be an index or a numbered problem.
    return max(filled, 0) * max(numeric - keys - 1, 1) if numeric else 0


def _enlarged(numbers: Floats, codes: Indices, shape: tuple[int, int]) -> tuple[Floats, Indices]:
    height, width = numbers.shape
    new_numbers, new_codes = np.empty(shape), np.zeros(shape, codes.dtype)
    new_numbers[:height, :width], new_numbers[:height, width:], new_codes[:height, :width] = numbers, np.nan, codes
    return new_numbers, new_codes
