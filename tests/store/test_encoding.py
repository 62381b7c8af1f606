import json
import struct
import zlib
from dataclasses import MISSING, fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacostat.errors import UnavailableError
from tacostat.results import Cube, Results, Slice
from tacostat.store.encoding import decode, encode
from tests.store.samples import assert_identical, awkward_results, with_later_fields
from tests.support import ROOT, report_of


def test_everything_comes_back_bit_for_bit():
    assert_identical(decode(encode(awkward_results())), awkward_results())


def test_the_sample_sets_every_field_so_a_new_one_cannot_be_forgotten():
    sample = with_later_fields(awkward_results())
    assert_identical(decode(encode(sample)), sample)
    for field in fields(Results):
        if field.default is not MISSING and field.name not in ("plan", "whole", "infinities"):
            assert np.any(getattr(sample, field.name) != field.default), field.name


@given(st.lists(st.integers(0, 2**64 - 1), min_size=1, max_size=20), st.text(st.characters()))
def test_any_bits_and_any_name(bits, name):
    results = Results.from_array(np.array(bits, np.uint64).view(np.float64), [name], [name])
    assert_identical(decode(encode(results)), results)


@pytest.mark.parametrize("count", [256, 257, 65_537])
def test_codes_of_each_width(count):
    results = Results.from_array(np.arange(count), ["A"], [f"p{i}" for i in range(count)])
    assert_identical(decode(encode(results)), results)


def test_numpy_scalars_in_a_slice():
    results = Results.from_array([1], ["A"], ["p"], [Slice(None, np.int64(10), np.float64(0.5))])
    assert decode(encode(results)).slices == (Slice(None, 10, 0.5),)


def test_the_bytes_are_as_documented():
    data = encode(Results.from_array([1.5, 2.5], ["A"], ["p", "q"]))
    magic, version, checksum, header_size, codes_size = struct.unpack("<4sIIII", data[:20])
    assert (magic, version, checksum) == (b"TACO", 1, zlib.crc32(data[20:]))
    assert json.loads(zlib.decompress(data[20 : 20 + header_size]))["problems"] == ["p", "q"]
    assert list(zlib.decompress(data[20 + header_size : -16])) == [0, 0, 0, 1, 0, 0, 0, 0]
    assert data[20 + header_size + codes_size :] == struct.pack("<2d", 1.5, 2.5)


def test_a_flipped_bit_is_never_served_as_a_value():
    data = bytearray(encode(awkward_results()))
    data[-3] ^= 1
    with pytest.raises(UnavailableError, match="damaged"):
        decode(bytes(data))


def first_format(name):
    """Never regenerate these files: release 0.1.0 wrote them."""
    return decode((ROOT / "tests" / "store" / f"first-format-{name}.tacostat").read_bytes())


def test_a_table_saved_by_the_first_release_keeps_its_values_padding_and_direction():
    results = first_format("tacolab")
    cube = Cube.of(results, Slice(None, 10, 100))
    assert (cube.algorithms, cube.problems, results.milestone_unit) == (("DE", "PSO"), ("P", "Q"), "percent")
    assert cube.means.tolist() == [[1600, 0.0025], [500, 0.0015]]
    assert not (cube.gaps.any() or cube.failed.any())
    assert report_of("mean", results, direction="auto").direction == "min"


def test_folds_saved_by_the_first_release_stay_folds():
    results = first_format("folds")
    assert (results.design, results.folds, results.run_labels) == ("folds", 3, ("1", "2", "3"))
    assert Cube.of(results, Slice("accuracy")).values[1, 0].tolist() == [0.61, 0.62, 0.63]


def test_only_results_that_need_the_second_version_get_it():
    assert [encode(results)[4] for results in (awkward_results(), with_later_fields(awkward_results()))] == [1, 2]
