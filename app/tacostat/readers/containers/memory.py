"""Tables that a program holds in memory, and the CSV as which a bundle carries one."""

import csv
import io
from collections.abc import Sequence
from numbers import Real

import numpy as np

from tacostat.readers.containers.grid import Grid, Origin


def cell_value(cell: object) -> float | str:
    """Take any Python object as a cell: a number, or else its text."""
    return float(cell) if not isinstance(cell, str | bool) and isinstance(cell, Real) else str(cell).strip()


def to_csv(grid: Grid) -> bytes:
    """Write every digit, and quote only the texts, so that `from_csv` gives the same grid back."""
    cells = np.where(np.isnan(grid.numbers), np.array(grid.texts, dtype=object)[grid.codes], grid.numbers)
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(cells.tolist())
    return buffer.getvalue().encode(errors="replace")


def from_csv(data: bytes, name: str, *, headed: bool) -> Grid:
    rows: Sequence[Sequence[str | float]] = list(
        csv.reader(io.StringIO(data.decode(), newline=""), quoting=csv.QUOTE_NONNUMERIC)
    )
    texts = {"": 0}
    codes = [[texts.setdefault(cell, len(texts)) if isinstance(cell, str) else 0 for cell in row] for row in rows]
    return Grid(
        origin=Origin(name),
        numbers=np.array([[np.nan if isinstance(cell, str) else cell for cell in row] for row in rows]),
        codes=np.array(codes, np.int32),
        texts=list(texts),
        rows=np.arange(1, len(rows) + 1),
        headed=headed,
        in_memory=True,
    )
