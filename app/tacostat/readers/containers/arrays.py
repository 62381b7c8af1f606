"""NumPy's .npy and .npz. Arrays of objects are pickles, and are never loaded."""

import io
import math
import tokenize
import warnings
import zipfile
from typing import Any

import numpy as np
from numpy.lib import format as npy

from tacostat.readers.containers.archives import read_member
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.nested import nested_tables
from tacostat.readers.containers.opening import Opening
from tacostat.readers.messages import NoTableError


def accepts(file: File, data: bytes) -> bool:
    return data.startswith(npy.MAGIC_PREFIX)


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    tree = _array(data, file.path, opening)
    return nested_tables([tree] if isinstance(tree, float) else tree, file, opening)


def read_zipped(file: File, archive: zipfile.ZipFile, opening: Opening) -> list[Grid]:
    arrays = {}
    opening.allowance.count_files(len(archive.infolist()), file.path)
    for member in archive.infolist():
        path = f"{file.path}/{member.filename}"
        opening.allowance.admit(member.file_size, path)
        arrays[member.filename.removesuffix(".npy")] = _array(read_member(archive, member, path), path, opening)
    return nested_tables(arrays["arr_0"] if list(arrays) == ["arr_0"] else arrays, file, opening)


def _array(data: bytes, path: str, opening: Opening) -> Any:
    """Read one array as a view of the bytes, so that a header that claims a huge shape allocates nothing."""
    stream = io.BytesIO(data)
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, fortran, dtype = read_header(stream)
        if min(shape, default=0) < 0:
            raise ValueError("NumPy would take a negative length for all the rest.")
        if not dtype.hasobject:
            array = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
            array = array.reshape(shape, order="F" if fortran else "C")
    except (ValueError, TypeError, OverflowError, SyntaxError, tokenize.TokenError, RecursionError, MemoryError):
        raise _damaged(path) from None
    if dtype.hasobject:
        raise NoTableError(
            f"{path} holds Python objects as a pickle, which can run code and is never opened. "
            "Save arrays of numbers, or JSON."
        )
    opening.allowance.require_cells(array.size, path)
    return _plain(array, path)


def _plain(array: Any, path: str) -> Any:
    if not array.size:
        return []
    if array.dtype.names:
        return {name: _plain(array[name], path) for name in array.dtype.names}
    if array.dtype.kind in "fiub":
        with np.errstate(all="ignore"):
            return array.astype(np.float64) if array.ndim else float(array)
    if array.dtype.kind in "USM":
        try:
            texts = np.strings.decode(array, "utf-8", "replace") if array.dtype.kind == "S" else array.astype(str)
            return texts.tolist()
        except (ValueError, SystemError, OverflowError):
            raise _damaged(path) from None
    raise NoTableError(f"{path} holds values of the type {array.dtype.name}, not real numbers.")


def _damaged(path: str) -> NoTableError:
    return NoTableError(f"{path} is a NumPy array that is damaged or cut short.")
