"""Results as they were read, packed for a browser's tab to hold and send back in place of its files.

What comes back is untrusted. It is checked and limited as an upload is, and any doubt means reading the files again.
"""

import struct
import zlib
from collections.abc import Mapping
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, StrictBool, StrictFloat

from tacostat.errors import UnavailableError
from tacostat.readers.limits import POINTS_PER_VALUE, require_comparable
from tacostat.results import Curves, Design, Direction, Results
from tacostat.results.model import MilestoneUnit
from tacostat.settings import Settings
from tacostat.store.encoding import decode, encode
from tacostat.work_budget import expect

_CHUNK = 2**20
_BYTES_PER_VALUE = 16 * POINTS_PER_VALUE + 32
"""The most that one value unpacks to: the points of curves that count as one, and its codes."""
_FAULTS = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    RecursionError,
    struct.error,
    zlib.error,
    UnavailableError,
)

_Name = Annotated[str, Field(max_length=2_000)]
_Count = Annotated[int, Field(strict=True, ge=0, le=10**12)]


class FilesNeededError(Exception):
    """The snapshot cannot answer this request, so the tab must send its files."""


class _Slice(BaseModel):
    metric: _Name | None
    dimension: _Count | None
    milestone: Annotated[float, Field(strict=True, allow_inf_nan=False)] | None
    unit: MilestoneUnit | None


class _Reference(BaseModel):
    problem: _Name
    value: StrictFloat
    metric: _Name | None
    dimension: _Count | None


class _Labels(BaseModel):
    """The types of the fields of `Results` that are not arrays."""

    algorithms: tuple[_Name, ...]
    problems: tuple[_Name, ...]
    slices: tuple[_Slice, ...]
    run_labels: tuple[_Name, ...]
    statuses: tuple[_Name, ...]
    references: tuple[_Reference, ...]
    design: Design
    folds: Annotated[_Count, Field(ge=1)] | None
    direction: Direction | None
    directions: Mapping[_Name | None, Direction]
    tacolab_layout: StrictBool
    milestone_unit: MilestoneUnit | None
    benchmark: Literal[None]
    layout: _Name
    sources: Annotated[Mapping[str, object], Field(max_length=0)]
    notes: tuple[str, ...]


def pack(results: Results) -> bytes:
    """Pack results without their plan."""
    return encode(results)


def unpack(data: memoryview, settings: Settings) -> Results:
    """Unpack results. Raises `FilesNeededError` if they are damaged or past a limit."""
    expect(len(data), "stored byte")
    try:
        results = decode(data, _Inflater(_BYTES_PER_VALUE * settings.max_values))
        require_comparable(results, settings, "")
        _Labels.model_validate(results, from_attributes=True)
        _require_consistent(results)
        if results.curves is not None:
            _require_valid_curves(results.curves, POINTS_PER_VALUE * settings.max_values)
    except _FAULTS:
        raise FilesNeededError from None
    return results


class _Inflater:
    """Inflates the parts of one snapshot, up to a size for them all."""

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0

    def __call__(self, packed: bytes) -> bytes:
        parts, stream = [], zlib.decompressobj()
        for start in range(0, len(packed), _CHUNK):
            parts.append(stream.decompress(packed[start : start + _CHUNK], self._limit - self._size + 1))
            self._size += len(parts[-1])
            _require(self._size <= self._limit)
            expect(self._size, "stored byte")
        _require(stream.eof)
        return b"".join(parts)


def _require(holds: bool | np.bool_) -> None:
    if not holds:
        raise FilesNeededError


def _require_consistent(results: Results) -> None:
    _require(bool(results.measured_slices) and (results.curves is None) == (results.curve_codes is None))
    for names, codes in (
        (results.algorithms, results.algorithm_codes),
        (results.problems, results.problem_codes),
        (results.slices, results.slice_codes),
        (results.run_labels, results.run_codes),
        (results.statuses, results.status_codes),
    ):
        if codes is not None:
            _require(len(codes) == len(results.values) and codes.min() >= 0)
            _require(codes.max() < len(names) == len(set(names)))
    if results.curves is not None and (codes := results.curve_codes) is not None:
        _require(len(codes) == len(results.values) and codes.min() >= -1 and codes.max() < len(results.curves))


def _require_valid_curves(curves: Curves, most_records: int) -> None:
    starts, steps, sizes = curves.starts, curves.steps, np.diff(curves.starts)
    _require(len(sizes) == len(curves.lengths) == len(curves.best_so_far) and np.isfinite(curves.lengths).all())
    _require(starts[0] == 0 and sizes.min() > 0 and starts[-1] == len(steps) == len(curves.values))
    rises = steps[1:] >= steps[:-1]
    rises[starts[1:-1] - 1] = True
    _require(rises.all() and np.isfinite(steps).all() and curves.records.sum(dtype=float) <= most_records)
    if curves.repeats is not None:
        spanned = steps[starts[1:] - 2] > steps.take(starts[:-1] + 1, mode="clip")
        _require(len(curves.repeats) == len(sizes) and curves.repeats.min() >= 0)
        _require(((sizes > 3) & spanned)[curves.repeats > 0].all())
