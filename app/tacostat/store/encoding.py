"""`Results` as bytes and back, bit for bit. docs/deployment.md describes the format."""

import json
import struct
import zlib
from collections.abc import Callable, Iterable
from dataclasses import astuple, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tacostat.errors import UnavailableError
from tacostat.results import Curves, Reference, Results, Slice, Source
from tacostat.results.merge import concatenate
from tacostat.work_budget import checked

Inflate = Callable[[bytes], bytes | bytearray]

_MAGIC = b"TACO"
_CHUNK = 2**19
# Version 2 adds arrays before the values, and units on slices. Other results are still written as version 1.
_VERSIONS = (1, 2)
# Magic, version, CRC-32 of all that follows, then the sizes of the header and of the codes.
_PREFIX = struct.Struct("<4sIIII")
_CODES = ("algorithm_codes", "problem_codes", "slice_codes", "run_codes")
_NAMES = ("algorithms", "problems", "run_labels", "notes")
_SCALARS = ("design", "folds", "direction", "milestone_unit", "benchmark", "layout")
_OPTIONAL_CODES = ("status_codes", "curve_codes")
_CURVE_ARRAYS = {
    "starts": "<i8",
    "steps": "<f8",
    "values": "<f8",
    "lengths": "<f8",
    "best_so_far": "?",
    "repeats": "<i8",
}
_ARRAY_TYPES = dict.fromkeys(_OPTIONAL_CODES, "<i4") | _CURVE_ARRAYS


def encode(results: Results) -> bytes:
    results = results.without_unused_curves()
    arrays = _packed_arrays(results)
    codes = [getattr(results, name) for name in _CODES]
    code_type = np.min_scalar_type(max(column.max(initial=0) for column in codes)).newbyteorder("<")
    header = {name: getattr(results, name) for name in (*_NAMES, *_SCALARS)} | {
        "slices": [
            [part.metric, part.dimension, part.milestone, *filter(None, [part.unit])] for part in results.slices
        ],
        "sources": {name: source.credit() for name, source in results.sources.items()},
        "code_bytes": code_type.itemsize,
        "statuses": results.statuses,
        "references": [astuple(known) for known in results.references],
        "directions": list(results.directions.items()),
        "tacolab_layout": results.tacolab_layout,
        "arrays": {name: len(packed) for name, packed in arrays.items()},
    }
    packed_header = zlib.compress(json.dumps(header, default=np.generic.item).encode())
    packed_codes = _deflated(codes, code_type)
    # The values stay uncompressed: their digits are noise, and inflating would take most of a load.
    body = b"".join([packed_header, packed_codes, *arrays.values(), np.ascontiguousarray(results.values, "<f8").data])
    version = 2 if arrays or any(part.unit for part in results.slices) else 1
    return _PREFIX.pack(_MAGIC, version, zlib.crc32(body), len(packed_header), len(packed_codes)) + body


def _packed_arrays(results: Results) -> dict[str, bytes]:
    arrays = {name: getattr(results, name) for name in _OPTIONAL_CODES}
    if results.curves is not None:
        arrays |= {name: getattr(results.curves, name) for name in _CURVE_ARRAYS}
    arrays = {name: array for name, array in arrays.items() if array is not None}
    return {name: _deflated([array], _ARRAY_TYPES[name]) for name, array in arrays.items()}


def _deflated(arrays: Iterable[NDArray[Any]], stored_type: DTypeLike) -> bytes:
    """Compress arrays end to end, in steps that can be stopped."""
    stream = zlib.compressobj(1)
    chunks = (own[at : at + _CHUNK].astype(stored_type) for own in arrays for at in checked(range(0, len(own), _CHUNK)))
    return b"".join([*(stream.compress(chunk.data) for chunk in chunks), stream.flush()])


def decode(data: bytes | memoryview, inflate: Inflate = zlib.decompress) -> Results:
    """Decode results. Where the data are not our own, `inflate` must set a limit."""
    return _widened(_view(data, inflate))


def decode_merged(parts: Iterable[bytes]) -> Results:
    """Decode and concatenate. The arrays are widened only afterwards, since fresh memory is most of the cost."""
    # Algorithms that follow one protocol have the same codes.
    inflate = cache(zlib.decompress)
    return _widened(concatenate([_view(data, inflate) for data in parts]))


def _widened(merged: Results) -> Results:
    codes: dict[str, Any] = {name: np.require(getattr(merged, name), np.int32, ["A", "W"]) for name in _CODES}
    return replace(merged, **codes, values=np.require(merged.values, np.float64, ["A", "W"]))


def _view(data: bytes | memoryview, inflate: Inflate) -> Results:
    magic, version, checksum, header_size, codes_size = _PREFIX.unpack_from(data)
    body = memoryview(data)[_PREFIX.size :]
    if (magic, checksum) != (_MAGIC, zlib.crc32(body)) or version not in _VERSIONS:
        raise UnavailableError("These results are damaged in the database. Ask the operator to restore a backup.")
    header = json.loads(inflate(bytes(body[:header_size])))
    codes = np.frombuffer(inflate(bytes(body[header_size : header_size + codes_size])), f"<u{header['code_bytes']}")
    plain: dict[str, Any] = {name: header[name] for name in _SCALARS}
    plain |= {name: tuple(header[name]) for name in _NAMES}
    plain.update(zip(_CODES, codes.reshape(len(_CODES), -1), strict=True))
    start, arrays = header_size + codes_size, {}
    for name, size in header.get("arrays", {}).items():
        arrays[name] = np.frombuffer(inflate(bytes(body[start : start + size])), _ARRAY_TYPES[name])
        start += size
    plain |= {name: arrays.pop(name, None) for name in _OPTIONAL_CODES}
    return Results(
        **plain,
        curves=Curves(**arrays) if arrays else None,
        statuses=tuple(header.get("statuses", [""])),
        references=tuple(Reference(*known) for known in header.get("references", ())),
        directions=dict(header.get("directions", ())),
        # Release 0.1.0 recorded Tacolab's layout only by this name.
        tacolab_layout=header.get("tacolab_layout", "algorithms-in-rows" in header["layout"]),
        slices=tuple(Slice(*part) for part in header["slices"]),
        sources={name: Source(**source) for name, source in header["sources"].items()},
        values=np.frombuffer(body[start:], "<f8"),
    )
