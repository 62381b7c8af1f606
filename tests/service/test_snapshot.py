import random
import struct
import tracemalloc
import zlib
from contextlib import suppress
from dataclasses import fields, replace

import numpy as np
import pytest

from bench import large_inputs
from tacostat.errors import InputError
from tacostat.readers import ReadOptions, Upload, read
from tacostat.results import Curves, Results, Slice, Source
from tacostat.service.snapshot import FilesNeededError, pack, unpack
from tacostat.settings import Settings
from tests.support import HARD_CASES

PLAIN = Results.from_array(np.arange(12.0), ["A", "B"], ["F1", "F2"])


def logs():
    return read([Upload(*large_inputs.logs((2, 3, 4, 500)))], ReadOptions(), Settings())


def sent_back(results, **settings):
    return unpack(memoryview(pack(results)), Settings(**settings))


def assert_same(found, expected):
    for field in fields(expected):
        one, other = getattr(found, field.name), getattr(expected, field.name)
        if isinstance(other, Curves):
            assert_same(one, other)
        elif isinstance(other, np.ndarray):
            np.testing.assert_array_equal(one, other)
        elif field.name != "plan":
            assert one == other, field.name


def test_all_that_was_read_comes_back():
    every = [logs()]
    for path in sorted(HARD_CASES.glob("*.*")):
        with suppress(InputError):
            every.append(read([Upload(path.name, path.read_bytes())], ReadOptions(), Settings()))
    assert len(every) > 10
    for results in every:
        assert_same(sent_back(results), results.without_unused_curves())


def test_curves_that_come_back_can_be_cut_and_changed():
    results = logs()
    assert_same(sent_back(results).curves.until(20_000), results.curves.until(20_000))
    assert_same(sent_back(results).map_values(lambda v, _: -v), results.map_values(lambda v, _: -v))


@pytest.mark.parametrize("limit", [{"max_values": 11}, {"max_algorithms": 1}, {"max_problems": 1}])
def test_the_limits_hold(limit):
    with pytest.raises(FilesNeededError):
        sent_back(PLAIN, **limit)


def test_the_limit_on_the_points_of_curves_holds():
    results = logs()
    long = Curves.of([np.arange(50_000)] * len(results.curves), [np.zeros(50_000)] * len(results.curves))
    assert sent_back(results, max_values=10_000)
    with pytest.raises(FilesNeededError):
        sent_back(replace(results, curves=long), max_values=10_000)


@pytest.mark.parametrize(
    "change",
    [
        {"algorithms": ("A",)},
        {"algorithms": ("A", "A")},
        {"algorithms": ("A", 2)},
        {"algorithms": ("A", "B" * 5_000)},
        {"algorithms": ("A", "\ud800")},
        {"values": np.zeros(5)},
        {"slices": (Slice(dimension="ten"),)},
        {"slices": (Slice(dimension="10"),)},
        {"slices": (Slice(milestone=float("nan")),)},
        {"design": "other"},
        {"folds": 0},
        {"sources": {"A": Source("official")}},
        {"status_codes": np.full(12, -1)},
        {"curve_codes": np.zeros(12)},
    ],
)
def test_what_no_reader_gives_is_not_taken(change):
    with pytest.raises(FilesNeededError):
        sent_back(replace(PLAIN, **change))


@pytest.mark.parametrize(
    "change",
    [
        lambda curves: {"steps": -curves.steps},
        lambda curves: {"steps": np.zeros_like(curves.steps)},
        lambda curves: {"values": curves.values[1:]},
        lambda curves: {"repeats": -curves.repeats},
        lambda curves: {"repeats": curves.repeats[:1]},
        lambda curves: {"repeats": curves.repeats + 2**62},
    ],
)
def test_curves_that_no_reader_gives_are_not_taken(change):
    results = logs()
    with pytest.raises(FilesNeededError):
        sent_back(replace(results, curves=replace(results.curves, **change(results.curves))))


def test_a_small_snapshot_cannot_unpack_to_much():
    header = zlib.compress(b" " * 50_000_000)
    encoded = struct.pack("<4sIIII", b"TACO", 1, zlib.crc32(header), len(header), 0) + header
    tracemalloc.start()
    with pytest.raises(FilesNeededError):
        unpack(memoryview(encoded), Settings(max_values=1_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000_000


def test_a_snapshot_that_is_cut_or_changed_anywhere_never_gives_other_values():
    results, rng = logs(), random.Random(0)
    packed = pack(results)
    for _ in range(300):
        at = rng.randrange(rng.choice([60, len(packed)]))
        damaged = packed[:at] + rng.choice([b"", rng.randbytes(1) + packed[at + 1 :]])
        with suppress(FilesNeededError):
            assert_same(unpack(memoryview(damaged), Settings()), results)
