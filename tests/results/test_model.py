from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tacostat.results import MISSING, Cube, Reference, Results, Slice, Source, merge
from tacostat.store.encoding import decode, encode
from tests.support import with_statuses

_ = np.nan


def two_by_two(values, **fields):
    return replace(Results.from_array(values, ["A", "B"], ["P", "Q"]), **fields)


def gap_counts(results):
    return Cube.of(results, Slice()).gaps.sum(axis=2).tolist()


def test_a_failed_run_keeps_its_value_through_selection_merging_and_saving():
    timed = with_statuses(Results.from_array([5, 60, _], ["A"], ["P", "Q", "R"]), ["", "timeout", "crash"])
    both = merge([Results.from_array([1, 2, 3], ["B"], ["P", "Q", "R"]), timed])
    cube = Cube.of(decode(encode(both.select(problems=["Q", "R"]))), Slice())
    assert cube.failed[..., 0].tolist() == [[False, False], [True, True]]
    assert_array_equal(cube.values[..., 0], [[2, 3], [60, _]])
    assert not cube.gaps.any()
    assert cube.with_worst(cube.failed, "max").means.tolist() == [[2, 3], [-np.inf, -np.inf]]


def test_an_algorithm_that_only_failed_stays_in_the_cube():
    results = with_statuses(two_by_two([1, 2, _, _]), ["", "", "crash", "crash"])
    assert Cube.of(results, Slice()).algorithms == ("A", "B")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([[[1, 1, _], [1, 1, _]], [[1, 1, 1], [1, 1, 1]]], [[0, 0], [0, 0]]),
        ([[[1, 1, _], [1, 1, 1]], [[1, 1, _], [1, 1, 1]]], [[0, 0], [0, 0]]),
        ([[[1, 1, _], [1, 1, 1]], [[1, 1, 1], [1, 1, 1]]], [[1, 0], [0, 0]]),
        ([[[1, _, 1], [1, _, 1]], [[1, 1, 1], [1, 1, 1]]], [[1, 1], [0, 0]]),
        ([[[1, 1, _], [_, _, _]], [[1, 1, 1], [1, 1, 1]]], [[0, 2], [0, 0]]),
    ],
    ids=["fewer runs throughout", "fewer runs of one problem", "one short cell", "a blank between", "an empty cell"],
)
def test_padding_is_no_gap(values, expected):
    assert gap_counts(two_by_two(values)) == expected


def test_a_run_marked_missing_is_a_gap_even_at_the_end():
    results = with_statuses(two_by_two([1, _, 1, _, 1, 1, 1, 1]), ["", MISSING, "", MISSING, "", "", "", ""])
    assert gap_counts(results) == [[1, 1], [0, 0]]
    assert not results.failed.any()


@pytest.mark.parametrize(("origin", "gaps"), [("official", 0), ("saved", 1)])
def test_an_archive_has_no_gaps(origin, gaps):
    assert gap_counts(two_by_two([1, _, 1, 1], sources={"A": Source(origin)})) == [[0, gaps], [0, 0]]


def test_references_and_directions_follow_renaming_and_saving():
    results = two_by_two([1, 2, 3, 4], references=(Reference("Q", 1.5),), directions={None: "max"}, tacolab_layout=True)
    renamed = results.rename_problems({"Q": "R"}).reslice(lambda part: Slice("profit", 10))
    back = decode(encode(renamed))
    assert_array_equal(Cube.of(back, Slice("profit", 10)).references, [_, 1.5])
    assert (back.directions, back.tacolab_layout) == ({"profit": "max"}, True)
    assert Cube.of(back.select(problems=["P"]), Slice("profit", 10)).references is None


def test_a_reference_is_of_one_metric():
    slices = [Slice("cost"), Slice("time")]
    results = replace(Results.from_array([7, 1], ["A"], ["P"], slices), references=(Reference("P", 6),))
    assert results.references_at(slices[0]) == {"P": 6}
    assert results.select(slices=slices[1:]).references_at(slices[1]) == {}


def test_run_counts_leave_out_gaps_in_any_order_of_rows():
    values = np.array([[[1, np.nan, 3], [np.nan] * 3], [[4, 5, 6], [7, np.nan, np.nan]]])
    results = Results.from_array(values, ["A", "B"], ["u", "v"])
    shuffled = replace(
        results,
        **{
            name: getattr(results, name)[np.random.default_rng(0).permutation(len(results.values))]
            for name in ("values", "algorithm_codes", "problem_codes")
        },
    )
    assert [each.run_counts(each.slices[0]).tolist() for each in (results, shuffled)] == [[2, 3, 1]] * 2
