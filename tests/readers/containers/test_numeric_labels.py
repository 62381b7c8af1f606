"""Labels that are different as texts, and equal as numbers, stay apart whichever parser takes the file."""

import json

import pytest

from tacostat.readers import ReadOptions, Upload
from tacostat.readers.reading import read
from tacostat.settings import Settings


def problems(name, text):
    options = ReadOptions(problem_column=["problem"], value_column=["error"])
    return read([Upload(name, text.encode())], options, Settings()).problems


@pytest.mark.parametrize("names", [("1.1", "1.10"), ("1.10", "1.1"), ("1000000000000001", "1000000000000002")])
@pytest.mark.parametrize("layout", ["{problem},{run},{error}", "{run},{error},{problem}"])
def test_in_a_table_of_nothing_but_numbers(names, layout):
    rows = [layout.format(problem=name, run=run, error=run / 7) for name in names for run in (1, 2)]
    header = layout.format(problem="problem", run="run", error="error")
    assert problems("DE.csv", "\n".join([header, *rows])) == names


@pytest.mark.parametrize("first", [10**15 + 1, 2**60])
def test_in_json(first):
    records = [{"problem": name, "run": run, "error": run / 7} for name in (first, first + 1) for run in (1, 2)]
    assert problems("DE.json", json.dumps(records)) == (str(first), str(first + 1))
