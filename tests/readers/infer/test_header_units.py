"""Headers that state different units for one measure."""

import pytest

from tacostat.errors import InputError
from tests.readers.files import answered, noted, question, reading, runs_of

TIMES = "instance,A time (s),B time (ms)\n"
CONVERT = {"keep": ["header units"]}


def test_they_are_converted_once_the_user_confirms_them():
    results = answered(TIMES + "u,1.1,1100\nv,2.5,700", "convert")
    assert runs_of(results) == {"A|u|time": [1.1], "B|u|time": [1.1], "A|v|time": [2.5], "B|v|time": [0.7]}
    assert noted(results, "s, ms", "converted")


def test_they_may_be_no_units():
    assert sorted(answered("instance,A (s),B (ms)\nu,1.5,2.25\nv,2.5,3.5", "one unit").values) == [1.5, 2.25, 2.5, 3.5]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("dataset,Net (s),Net (h)", "u", "v"),
        ("dataset,GA 30 s,GA 5 min", "u", "v"),
        ("dataset,GA (30 s),GA (5 min)", "u", "v"),
        ("dataset,metric,ils (s),ils (ms)", "u,accuracy", "u,time"),
        ("algorithm,problem,time (s),latency (ms)", "A,u", "B,u"),
    ],
)
def test_sizes_budgets_and_separate_measures_stay_as_they_are(header, first, second):
    assert sorted(reading(f"{header}\n{first},1.5,2.25\n{second},2.5,3.5").values) == [1.5, 2.25, 2.5, 3.5]


def test_cells_with_their_own_units_are_converted_once():
    assert runs_of(reading(TIMES + "u,1.1 s,2170 ms\nv,2.5 s,700 ms"))["B|u|time"] == [2.17]


@pytest.mark.parametrize(
    "data",
    ["instance,A time (s),B time (ms),C time\nu,1.1,900,3.5\nv,2.5,700,1.5", TIMES + "u,1.1,900 ms\nv,2.5,700 ms"],
)
def test_a_missing_unit_is_not_guessed(data):
    with pytest.raises(InputError, match="unit, and others"):
        reading(data, **CONVERT)


def test_a_failure_code_is_found_before_it_is_converted():
    assert "-1" in question(TIMES + "u,1.1,-1\nv,2.5,700\nw,3.5,900", **CONVERT).text
