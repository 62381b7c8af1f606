from dataclasses import replace

import numpy as np
import pytest

from tacostat.errors import InputError
from tacostat.results import Cube, Results, Slice, Source, join, merge
from tacostat.store.encoding import decode, encode


def one(name, *slices, problem="F01", values=None, **fields):
    values = np.arange(len(slices)) * 1000.0 if values is None else values
    return replace(Results.from_array(values, [name], [problem], slices), **fields)


def at(*milestones):
    return [Slice(milestone=float(milestone)) for milestone in milestones]


def choices_of(parts):
    with pytest.raises(InputError) as raised:
        join(parts)
    return [choice.options for question in raised.value.questions for choice in question.choices]


def test_an_unstated_dimension_and_milestone_come_from_the_others_with_a_note():
    joined = join([one("A", Slice(None, 30, 50), Slice(None, 30, 100)), one("B", Slice())])
    assert Cube.of(joined, Slice(None, 30, 100)).algorithms == ("A", "B")
    assert Cube.of(joined, Slice(None, 30, 50)).algorithms == ("A",)
    assert len(joined.notes) == 2


def test_one_of_several_dimensions_is_asked_for():
    parts = [one("A", Slice(None, 10), Slice(None, 30)), one("B", Slice())]
    assert choices_of(parts) == [{"dimension": "10"}, {"dimension": "30"}]
    assert Cube.of(join(parts, dimension=30), Slice(None, 30)).algorithms == ("A", "B")


@pytest.mark.parametrize("metrics", [["HV", "IGD"], ["accuracy"], ["time"]])
def test_unnamed_values_take_no_metric_without_evidence(metrics):
    parts = [one("A", *map(Slice, metrics)), one("B", Slice())]
    assert choices_of(parts) == [{"metric": name} for name in metrics]
    assert Cube.of(join(parts, metrics=metrics[-1:]), Slice(metrics[-1])).algorithms == ("A", "B")


@pytest.mark.parametrize(("metric", "problem", "value"), [("error", "F01", 3e4), ("accuracy", "iris", 0.9)])
def test_unnamed_values_take_the_metric_that_they_evidently_are(metric, problem, value):
    parts = [one(name, Slice(m), problem=problem, values=[value]) for name, m in (("A", metric), ("B", None))]
    assert join(parts).slices == (Slice(metric),)


def test_different_measures_are_never_compared():
    with pytest.raises(InputError, match="A has accuracy; B has error"):
        join([one("A", Slice("accuracy")), one("B", Slice("error"))])


@pytest.mark.parametrize("unit", ["evaluations", None])
def test_milestones_of_different_units_meet_only_as_final_results(unit):
    percent = one("P", *at(50, 100), values=[5, 1], milestone_unit="percent")
    joined = join([percent, one("Q", *at(100, 10_000), values=[900, 0.1], milestone_unit=unit)])
    assert (joined.slices, joined.values.tolist()) == ((Slice(),), [1, 0.1])
    assert "only final results" in joined.notes[0]


def test_part_of_a_budget_is_never_taken_for_final():
    half = one("P", *at(50), milestone_unit="percent")
    with pytest.raises(InputError, match="end at 50%"):
        join([half, one("Q", *at(100), milestone_unit="evaluations")])
    assert join([half, one("Q", Slice())]).milestones == [50, 100]


def test_milestones_with_no_unit_take_that_of_the_same_milestones():
    joined = join([one("P", *at(50, 100), milestone_unit="percent"), one("Q", *at(50, 100))])
    assert (joined.slices, joined.milestone_unit) == (tuple(at(50, 100)), "percent")


def test_results_that_were_merged_and_saved_join_as_they_do_apart():
    parts = [
        one("P", *at(50, 100), milestone_unit="percent"),
        one("Q", *at(100, 10_000), problem="f1", milestone_unit="evaluations"),
        one("R", Slice("Error", 10)),
    ]
    apart, saved = join(parts), join([decode(encode(merge(parts[:2]))), parts[2]])
    assert (saved.slices, saved.notes, saved.problems) == (apart.slices, apart.notes, ("F01",))
    assert saved.values.tolist() == apart.values.tolist() == [1000, 1000, 0]


def test_saved_and_stored_namesakes_are_never_pooled():
    origins = ("saved", "saved", "official")
    parts = [one("DE", Slice()), *(one("DE", Slice(), sources={"DE": Source(origin)}) for origin in origins)]
    assert join(parts).algorithms == ("DE", "DE (saved)", "DE (saved 2)", "DE (stored)")
    assert join(parts).sources["DE (stored)"].stored_as == "DE"


@pytest.mark.parametrize(
    ("theirs", "values", "assumed"),
    [(["9/2", "8/1"], [2, 1], False), (["9/2", "9/1", "8/2", "8/1"], [2, 1, 2, 1], True)],
    ids=["a seed for each fold", "repetitions under other seeds"],
)
def test_folds_pair_by_their_label_whatever_the_seeds(theirs, values, assumed):
    mine = ["3/1", "3/2", "4/1", "4/2"][: len(theirs)]
    parts = [
        Results.from_array([1, 2, 1, 2][: len(mine)], ["A"], ["P"], run_labels=mine),
        Results.from_array(values, ["B"], ["P"], run_labels=theirs),
    ]
    cube = Cube.of(replace(join(parts), design="folds"), Slice())
    assert cube.values[0].tolist() == cube.values[1].tolist()
    assert cube.relabelled == assumed
