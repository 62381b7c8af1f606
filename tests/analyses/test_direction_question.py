from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from tacostat.analyses.direction import decide
from tacostat.analyses.options import ReportOptions
from tacostat.errors import InputError
from tacostat.results import Results, Slice
from tests.support import report_of

ERRORS = [[1e-3, 20, 3000], [2e-3, 10, 5000]]
ACCURACIES = [[0.91, 0.82, 0.6], [0.85, 0.8, 0.7]]
DATA_SETS, FUNCTIONS = ["iris", "wine", "glass"], ["F01", "F02", "F03"]


def table(values, problems=DATA_SETS, metrics=(None,), **fields):
    slices = [Slice(metric) for metric in metrics]
    return replace(Results.from_array([values] * len(slices), ["Forest", "Tree"], problems, slices), **fields)


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (table(ERRORS, FUNCTIONS), "min"),
        (table(ERRORS, ["Sphere", "shifted_rastrigin", "mine"], ["best fitness"]), "min"),
        (table(ERRORS, tacolab_layout=True), "min"),
        (table(ERRORS, metrics=["ep_reward"]), "max"),
        (table(ERRORS, metrics=["R2"]), "max"),
        (table(ERRORS, FUNCTIONS, directions={None: "max"}), "max"),
        (table(ERRORS), None),
        (table(ERRORS, FUNCTIONS, ["score"]), None),
        (table(ERRORS, metrics=["fitness"]), None),
        (table(ERRORS, ["ZDT1", "ZDT2", "DTLZ1"], tacolab_layout=True), None),
        (table(ERRORS, ["ZDT1", "ZDT2", "DTLZ1"], ["R2"]), None),
        (table([[1e-3, 4e-3, 0.2], [2e-3, 3e-3, 0.3]], ["ZDT1", "ZDT2", "DTLZ1"]), "min"),
        (table(ACCURACIES, FUNCTIONS, tacolab_layout=True), None),
        (table(100 * np.array(ACCURACIES), tacolab_layout=True), None),
    ],
)
def test_only_evidence_decides(results, expected):
    decision = decide(results, results.slices[0].metric)
    assert (decision and decision.direction) == expected


def test_the_question_says_who_wins_either_way_and_its_answer_settles_it():
    results = table(ACCURACIES, metrics=["score"])
    with pytest.raises(InputError, match="Set direction to max or min") as raised:
        report_of("mean", results, direction="auto")
    (question,) = raised.value.questions
    assert question.text == "Is a higher or a lower score better?"
    assert [(choice.label, choice.options) for choice in question.choices] == [
        ("Higher: Forest wins most", {"direction": ["score=max"]}),
        ("Lower: Tree wins most", {"direction": ["score=min"]}),
    ]
    assert report_of("mean", results, **question.choices[0].options).direction == "max"


def test_each_metric_has_its_own_direction():
    results = table(ERRORS, metrics=["score", "time", "size"])
    report = report_of("mean", results, direction=["Score=max", "min"])
    assert report.findings[0].text == "Lower is better for time and size. Higher is better for score."
    with pytest.raises(InputError) as raised:
        report_of("mean", results, direction="auto")
    assert len(raised.value.questions) == 2


def test_a_metric_that_is_not_compared_is_not_asked_about():
    results = table(ERRORS, metrics=["score", "time", "accuracy"])
    report = report_of("mean", results, direction="auto", metric=["time", "Accuracy"])
    assert report.findings[0].text == "Lower is better for time. Higher is better for accuracy."


def test_a_misspelt_metric_is_refused():
    with pytest.raises(InputError, match='Did you mean "score"'):
        report_of("mean", table(ERRORS, metrics=["score"]), direction="scor=max")


@pytest.mark.parametrize("settings", [["up"], ["score=up"], ["min", "max"]])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        ReportOptions(direction=settings)


@pytest.mark.parametrize(
    ("metrics", "options", "line"),
    [
        (["score", "time"], {}, "Lower is better for time. Higher is better for score."),
        (["accuracy", "error"], {}, "Lower is better for error. Higher is better for accuracy."),
        (["score", "time"], {"metric": "time"}, "Higher is better."),
        (["error"], {}, "Higher is better."),
    ],
)
def test_a_bare_direction_leaves_out_the_metrics_whose_names_say_otherwise(metrics, options, line):
    assert report_of("mean", table(ERRORS, metrics=metrics), direction="max", **options).findings[0].text == line


@pytest.mark.parametrize(("metrics", "asked"), [(["error", "time"], 2), (["score", "elapsed"], 1)])
def test_a_bare_direction_is_a_question_where_names_only_speak_against_it(metrics, asked):
    with pytest.raises(InputError) as raised:
        report_of("mean", table(ERRORS, metrics=metrics), direction="max")
    assert len(raised.value.questions) == asked
