"""Weka's ARFF, dense or sparse. SciPy's reader knows neither strings nor sparse rows."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tacostat.readers.containers.building import GridBuilder
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.opening import Opening
from tacostat.readers.messages import NoTableError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_RELATION = re.compile(r"^[ \t]*@(relation|attribute)\s", re.I | re.M)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_CELL = re.compile(rf"[ ]*+((?:{_QUOTED})(?=[ ]*+(?:[,\t]|$))|[^,\t]*+)[ ]*+(?:,\t?|\t|$)")
_SPARSE_CELL = re.compile(rf"(?<!\d)(\d{{1,9}})\s+({_QUOTED}|[^\s,}}]+)")
_WEIGHT = re.compile(r",\s*\{[\d.eE+-]+\}$")
_NUMERIC = ("numeric", "real", "integer")


def accepts(file: File, head: str) -> bool:
    is_declared = _RELATION.search(head) is not None
    return is_declared or (file.suffix == ".arff" and head.lstrip().startswith("%"))


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    opening.allowance.require_cells(data.count(b",") + data.count(b"\n"), file.path)
    opening.require_parsing(data.count(b"\n"), file.path)
    lines = _filled_lines(decode(file, data, opening))
    names, types = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            names.append(_unquoted(match[1]))
            types.append(match[2].strip())
    zeros = [_unquoted(split_row(kind.strip("{}"))[0]) if kind.startswith("{") else "0" for kind in types]
    numbers, rows = list[int](), list[list[str]]()
    for number, line in lines:
        opening.allowance.require_cells((len(rows) + 1) * len(names), file.path)
        line = _WEIGHT.sub("", line) if line.endswith("}") else line
        row = _sparse_row(line, zeros) if line.startswith("{") else split_row(line)
        if len(row) != len(names):
            raise NoTableError(f"{file.path}, line {number}: {len(row)} values for {len(names)} attributes.")
        numbers.append(number)
        rows.append(row)
    if not rows:
        raise NoTableError(f"{file.path} is an ARFF file with no rows under @data.")
    numbers.insert(0, numbers[0] - 1)
    builder = GridBuilder(opening, file.path)
    columns = [
        builder.column(name, _typed(cells) if kind.lower().startswith(_NUMERIC) else cells)
        for name, kind, cells in zip(names, types, zip(*rows, strict=True), strict=True)
    ]
    return [builder.table(file.origin, columns, rows=np.array(numbers), decimal_marks=frozenset("."))]


def split_row(line: str) -> list[str]:
    """The cells of a row as Weka writes it, with either kind of quotation mark."""
    if not any(mark in line for mark in "'\"\t"):
        return [cell.strip() for cell in line.split(",")]
    cells = []
    for match in _CELL.finditer(line):
        cells.append(_unquoted(match[1].strip()))
        if not match[0].endswith((",", "\t")):
            break
    return cells


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if (line := line.strip()) and not line.startswith("%"):
            yield number, line


def _sparse_row(line: str, zeros: list[str]) -> list[str]:
    """Expand a sparse row. An attribute that is left out is 0, or its first nominal value."""
    stated = {int(index): _unquoted(value) for index, value in _SPARSE_CELL.findall(line)}
    return [stated.pop(index, zero) for index, zero in enumerate(zeros)] + list(stated.values())


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], cell[1:-1]) if is_quoted else cell


def _typed(cells: Sequence[str]) -> Sequence[object]:
    try:
        return [cell if cell == "?" else float(cell) for cell in cells]
    except ValueError:
        return cells
