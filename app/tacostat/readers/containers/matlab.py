"""MATLAB files of every version, and plain HDF5."""

from typing import Any

import numpy as np

from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.isolated import pool
from tacostat.readers.containers.nested import nested_tables, too_deep
from tacostat.readers.containers.opening import Opening
from tacostat.readers.limits import DEEPEST_NESTING
from tacostat.readers.messages import NoTableError, some

_HDF5 = b"\x89HDF\r\n\x1a\n"
_OBJECT = "<object>"


def accepts(file: File, data: bytes) -> bool:
    """Recognise MATLAB and HDF5 files. Version 4 has no signature, and some files named .mat are plain text."""
    is_version_4 = file.suffix == ".mat" and b"\0" in data[:4] and not data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.startswith(_HDF5) or (data[126:128] in (b"IM", b"MI") and b"\0" in data[124:126]) or is_version_4


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    found = variables(file, data, opening)
    objects = [name for name, value in found.items() if isinstance(value, str) and value == _OBJECT]
    found = {name: value for name, value in found.items() if name not in objects and value is not None}
    remedy = "Save a table with writetable, and other objects as numbers or structs."
    if objects and not found:
        raise NoTableError(f"{file.path} holds only objects that MATLAB alone can open, such as tables. {remedy}")
    if objects:
        # SciPy does not learn the name of an object.
        named = some(name for name in objects if name != "None")
        opening.notes.append(f"{file.path}: MATLAB objects were left out{f' ({named})' if named else ''}. {remedy}")
    if len(found) == 1 and _is_sheet(only := next(iter(found.values()))):
        return nested_tables(only, file, opening)
    return nested_tables(found, file, opening)


def variables(file: File, data: bytes, opening: Opening, names: list[str] | None = None) -> dict[str, Any]:
    """Read the variables. Structs are dicts, cell arrays are lists, and numbers are floats or arrays."""
    parser = "hdf5" if _HDF5 in (data[:8], data[512:520]) else "matlab"
    left = min(opening.allowance.cells_left, 2 * opening.settings.max_values)
    outcome, tree = pool.parse(parser, data, left, names, settings=opening.settings)
    if outcome == "pandas":
        raise NoTableError(f"{file.path} is a store of pandas or PyTables. Save its table as Parquet or CSV.")
    if outcome != "tree":
        raise pool.failure(outcome, file.path, "an HDF5 file" if data.startswith(_HDF5) else "a MATLAB file")
    found: dict[str, Any] = _with_arrays(tree, file.path, 0)
    return found


def _is_sheet(value: object) -> bool:
    """Tell whether it is a matrix or a sheet of cells. The name of a lone one, such as `data`, is no label."""
    if isinstance(value, np.ndarray):
        return value.ndim == 2
    return isinstance(value, list) and all(
        isinstance(row, list) and all(cell is None or isinstance(cell, str | float) for cell in row) for row in value
    )


def _with_arrays(node: Any, path: str, depth: int) -> Any:
    if depth > DEEPEST_NESTING:
        raise too_deep(path)
    if isinstance(node, tuple):
        return np.frombuffer(node[1]).reshape(node[0])
    if isinstance(node, dict):
        return {name: _with_arrays(value, path, depth + 1) for name, value in node.items()}
    return [_with_arrays(item, path, depth + 1) for item in node] if isinstance(node, list) else node
