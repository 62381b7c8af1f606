"""Parquet tables."""

from functools import partial
from typing import Any

import numpy as np

from tacostat.readers.containers.building import Column, GridBuilder
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.isolated import pool
from tacostat.readers.containers.nested import nested_tables
from tacostat.readers.containers.opening import Opening
from tacostat.readers.messages import NoTableError
from tacostat.results.codes import unite

_SIGNATURE = b"PAR1"


def accepts(file: File, data: bytes) -> bool:
    # A CSV file may start with the column PAR10.
    return data.startswith(_SIGNATURE) and (data.endswith(_SIGNATURE) or data[4:5] == b"\x15")


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    outcome, found = pool.parse("parquet", data, opening.allowance.cells_left, settings=opening.settings)
    if outcome != "columns":
        raise pool.failure(outcome, file.path, "a Parquet file")
    # pandas stores an index with no name as the last column.
    names = sorted(found, key=lambda name: not name.startswith("__index_level_"))
    columns = [found.pop(name) for name in names]
    if not columns or not any(columns[0]):
        raise NoTableError(f"{file.path} has no rows.")
    lists = [batch for batches in columns for batch in batches if isinstance(batch, list)]
    if any(not set(map(type, values)).isdisjoint((list, dict)) for values in lists):
        rows = zip(*map(_cells, columns), strict=True)
        return nested_tables([dict(zip(names, row, strict=True)) for row in rows], file, opening)
    builder = GridBuilder(opening, file.path)
    headers = ["" if name.startswith("__index_level_") else name for name in names]
    return [builder.table(file.origin, list(map(partial(_column, builder), headers, columns)))]


def _column(builder: GridBuilder, header: str, batches: list[Any]) -> Column:
    if all(isinstance(batch, bytes) for batch in batches):
        return builder.column(header, np.frombuffer(b"".join(batches)))
    if all(isinstance(batch, tuple) for batch in batches):
        texts, codes = unite((texts, np.frombuffer(codes, np.int32)) for texts, codes in batches)
        builder.reserve(len(codes) - len(texts))
        return builder.column(header, texts).take(codes)
    return builder.column(header, _cells(batches))


def _cells(batches: list[Any]) -> list[Any]:
    cells = []
    for batch in batches:
        if isinstance(batch, tuple):
            cells += [batch[0][code] for code in np.frombuffer(batch[1], np.int32).tolist()]
        else:
            cells += np.frombuffer(batch).tolist() if isinstance(batch, bytes) else batch
    return cells
