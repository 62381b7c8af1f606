"""Rows of delimited text as numbers and codes, a column at a time."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, reduce
from itertools import count, takewhile

import numpy as np
from numpy.typing import NDArray

from tacostat.readers.containers.grid import LONG_WHOLE, Codes, Floats, Indices
from tacostat.readers.containers.numeric import json_floats

_FEW_ROWS = 12
_MANY_ROWS = 200
_MANY_COLUMNS = 5
_WIDEST = 200
_ROWS_WORTH_A_CACHE = 12_000
_SLOT_BITS = 17
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_SHORT = len("123.456")
"""A cell this short may be a label (02, 1.10) or have a thousands mark, so its spelling is kept."""
_BLANK, _LINE_END, _QUOTE = b' \n"'

_Words = NDArray[np.uint64]
"""[cell, word]: each cell as a padded line."""
Spans = tuple[NDArray[np.uint8], Indices, Indices]
"""A text's bytes, and [row, column] the start and length of each cell."""


def cell_spans(chunk: str, delimiter: str) -> Spans | None:
    """Find the cells without making a string of each. None unless the rows are many, alike and simply quoted."""
    text = np.frombuffer(f"{chunk}\n{' ' * _WIDEST}".encode(errors="replace"), np.uint8)
    body = text[:-_WIDEST]
    is_end = body == _LINE_END
    height = int(np.count_nonzero(is_end))
    ends = np.flatnonzero(is_end | (body == ord(delimiter)))
    width = len(ends) // height
    if height <= max(_MANY_ROWS, width) or len(ends) % height or not is_end[ends[width - 1 :: width]].all():
        return None
    starts = np.concatenate([[0], ends[:-1] + 1])
    lengths = ends - starts
    if '"' in chunk:
        is_quoted = (text[starts] == _QUOTE) & (text[ends - 1] == _QUOTE) & (lengths > 1)
        if 2 * np.count_nonzero(is_quoted) != chunk.count('"'):
            return None
        starts, lengths = starts + is_quoted, lengths - 2 * is_quoted
    return (text, starts.reshape(-1, width), lengths.reshape(-1, width)) if lengths.max() < _WIDEST else None


def _padded(text: NDArray[np.uint8], starts: Indices, lengths: Indices) -> _Words:
    """Each cell as a line, padded with blanks to whole words of eight bytes, on which NumPy is fastest."""
    size = (int(lengths.max()) // 8 + 1) * 8
    windows = np.ndarray(len(text) - size + 1, f"V{size}", text, strides=(1,))
    kept, padding = _masks(size)
    words: _Words = windows[starts].view(np.uint64).reshape(len(starts), -1)
    words &= kept.take(lengths, axis=0)
    words |= padding.take(lengths, axis=0)
    return words


@cache
def _masks(size: int) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """By a cell's length: the bits that are its own, and the blanks and line end after it."""
    own = np.tri(size, k=-1, dtype=np.uint8)
    padding = (1 - own) * np.uint8(_BLANK)
    padding[:, -1] = _LINE_END
    return (own * np.uint8(255)).view(np.uint64), padding.view(np.uint64)


def _clear_mark(cell: bytes) -> bytes:
    """Give the decimal mark of a number that is long enough to leave no doubt about it, and otherwise nothing."""
    cell = cell.lstrip(b"+-")
    mark = b"," if b"," in cell else b"."
    return mark if len(cell) > _SHORT and cell[:1].isdigit() and mark in cell else b""


def _other_mark(mark: bytes) -> bytes:
    return b"." if mark == b"," else b","


class _SeenCells:
    """A cache of one column's short cells, by their hash. In a long table, most cells have come before."""

    def __init__(self, width: int) -> None:
        self._words = np.zeros((width, 2**_SLOT_BITS), np.uint64)
        self._numbers, self._codes = np.empty(2**_SLOT_BITS), np.empty(2**_SLOT_BITS, np.int32)

    def read(self, words: _Words, read_new: Callable[[_Words], tuple[Floats, Codes]]) -> tuple[Floats, Codes]:
        mixed = reduce(np.bitwise_xor, map(np.multiply, words.T, _MIXERS))
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers, codes = self._numbers.take(slots), self._codes.take(slots)
        new = np.flatnonzero((self._words.take(slots, axis=1) != words.T).any(axis=0))
        if len(new):
            numbers[new], codes[new] = read_new(words[new])
            # Of several cells with one slot, all three arrays must keep the same.
            free, firsts = np.unique(slots[new], return_index=True)
            new = new[firsts]
            self._words[:, free], self._numbers[free], self._codes[free] = words[new].T, numbers[new], codes[new]
        return numbers, codes


class CellEncoder:
    """Writes cells into rows of a grid. It keeps the distinct texts, and the decimal marks of the numbers."""

    def __init__(self) -> None:
        self.codes: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self.marks: set[str] = set()
        self._seen: dict[tuple[int, int], _SeenCells] = {}
        """By column, and by the width of its cells in words."""

    def split_off_results(self, chunk: str, delimiter: str) -> tuple[str, Floats] | None:
        """Parse a wide table's last columns in one call, where they hold only long numbers. Return the rest too."""
        end = chunk.find("\n")
        if end < 0 or chunk.count(delimiter, 0, end) < _MANY_COLUMNS or '"' in chunk:
            return None
        lines = chunk.split("\n")
        columns = list(
            zip(*(line.encode(errors="replace").split(delimiter.encode()) for line in lines[:_FEW_ROWS]), strict=False)
        )
        marks = [_clear_mark(max(column, key=len).strip()) for column in columns]
        clear = sum(1 for _ in takewhile(marks[-1].__eq__, marks[:0:-1]))
        if not marks[-1] or clear < _MANY_COLUMNS or {line.count(delimiter) for line in lines} != {len(columns) - 1}:
            return None
        parts = [line.split(delimiter, len(columns) - clear) for line in lines]
        cells, mark = delimiter.join([part.pop() for part in parts]), marks[-1].decode()
        if delimiter != ",":
            if _other_mark(marks[-1]).decode() in cells:
                return None
            cells = cells.replace(",", ".").replace(delimiter, ",")
        values = json_floats(cells)
        if values is None or np.isnan(values).any():
            return None
        self.marks.add(mark)
        return "\n".join(map(delimiter.join, parts)), values.reshape(len(lines), clear)

    def write_cells(self, cells: list[str], numbers: Floats) -> Codes:
        """Write the numbers among cells that come row after row, and return the codes."""
        height, width = numbers.shape
        if height <= _FEW_ROWS:
            return self._coded(cells).reshape(height, width)
        codes = np.empty((width, height), np.int32)
        for at in range(width):
            column = cells[at::width]
            plain = self._plain("\n".join(column).encode(errors="replace"), height)
            numbers[:, at], codes[at] = plain or (np.nan, self._coded(column))
        return codes.T

    def write_spans(self, spans: Spans, numbers: Floats) -> Codes:
        """Write the numbers among these cells, and return the codes."""
        text, all_starts, all_lengths = spans
        codes = np.empty(numbers.shape, np.int32)
        for at, (starts, lengths) in enumerate(zip(all_starts.T.copy(), all_lengths.T.copy(), strict=True)):
            numbers[:, at], codes[:, at] = self._column(at, _padded(text, starts, lengths))
        return codes

    def _column(self, column: int, words: _Words) -> tuple[Floats, Codes]:
        # A label holds for many rows in turn, and is read once for them all.
        is_new = np.zeros(len(words), dtype=bool)
        is_new[0] = True
        for word in words.T:
            is_new[1:] |= word[1:] != word[:-1]
        if 2 * np.count_nonzero(is_new) < len(words):
            firsts = np.flatnonzero(is_new)
            numbers, codes = self._read(words[firsts])
            lengths = np.diff(firsts, append=len(words))
            return numbers.repeat(lengths), codes.repeat(lengths)
        height, width = words.shape
        if height < _ROWS_WORTH_A_CACHE or width > len(_MIXERS):
            return self._read(words)
        if (column, width) not in self._seen:
            self._seen[column, width] = _SeenCells(width)
        return self._seen[column, width].read(words, self._read)

    def _read(self, words: _Words) -> tuple[Floats, Codes]:
        lines = words.tobytes()[:-1]
        return self._plain(lines, len(words)) or (
            np.full(len(words), np.nan),
            self._coded([cell.rstrip(" ") for cell in lines.decode().split("\n")]),
        )

    def _coded(self, cells: list[str]) -> Codes:
        return np.fromiter(map(self.codes.__getitem__, cells), np.int32, len(cells))

    def _plain(self, lines: bytes, height: int) -> tuple[Floats, Codes] | None:
        """A column of whole numbers, or of numbers of which one is long enough to leave no doubt about its mark."""
        longest = max(lines[:2_000].split(), key=len, default=b"").strip(b"+-")
        codes = np.zeros(height, np.int32)
        if longest.isdigit():
            # JSON has no leading zeros, so 02 stays a text.
            whole = None if lines.translate(None, b"0123456789- \n") else json_floats(lines.replace(b"\n", b","))
            is_exact = whole is not None and len(whole) == height and np.abs(whole).max() < LONG_WHOLE
            return (whole, codes) if whole is not None and is_exact else None
        mark = _clear_mark(longest)
        if not mark or _other_mark(mark) in lines or b"_" in lines:
            return None
        lines = lines.replace(b",", b".")
        numbers = json_floats(lines.replace(b"\n", b","))
        cells = None
        if numbers is None:
            cells = [cell.strip() for cell in lines.split(b"\n")]
            try:
                numbers = np.array([cell or b"nan" for cell in cells], dtype=np.float64)
            except ValueError:
                return None
        if len(numbers) != height:
            return None
        # A file that says NaN differs from one that says nothing.
        if gaps := [row for row in np.flatnonzero(np.isnan(numbers)).tolist() if cells is None or cells[row]]:
            codes[gaps] = self.codes["NaN"]
        self.marks.add(mark.decode())
        return numbers, codes
