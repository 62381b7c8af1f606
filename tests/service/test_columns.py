from dataclasses import replace

import pytest

from tacostat.errors import InputError
from tacostat.procedures import procedure
from tacostat.readers import Upload
from tacostat.service.context import Context
from tacostat.service.fields import to_fields
from tacostat.service.testing import sheet_for
from tacostat.service.testing_requests import SingleTestRequest
from tests.support import EXAMPLE_CSV

RUNS = b"alg,dimension,F1,F2\nA,10,1,10\nA,10,3,30\nB,10,2,50\nB,10,6,70\nA,30,4,7\nA,30,6,9\nB,30,1,1\nB,30,3,1\n"
FOLDS = b"classifier,dataset,fold,accuracy\n" + b"".join(
    f"{name},iris,{fold},0.{8 + (name == 'A')}{fold}\n".encode() for name in "AB" for fold in (1, 2, 3, 4)
)


def sheet_of(data, wants_runs=False, picked=(), **options):
    upload = Upload("data.csv", data)
    test = procedure("mann-whitney" if wants_runs else "sign")
    sheet = sheet_for(SingleTestRequest.parse(test, to_fields({"x": picked, **options}), [upload]), Context())
    return replace(sheet, columns={heading: list(values) for heading, values in sheet.columns.items()})


def test_algorithms_in_rows_become_columns():
    sheet = sheet_of(EXAMPLE_CSV)
    assert list(sheet.columns) == ["A1", "A2", "A3"]
    assert sheet.columns["A2"] == [5, 1.5, 60, 40, 7, 0.2, 3]
    assert "a column for each algorithm" in sheet.notes[0]


@pytest.mark.parametrize("how", [{"columns": "plain"}, {"picked": ["F2"]}])
def test_the_columns_as_they_stand(how):
    assert sheet_of(EXAMPLE_CSV, **how).columns["F2"] == [2.5, 1.5, 8]


@pytest.mark.parametrize("data", [b"size,error\n1,5\n2,4\n3,\n", b"method,size,error\nP,1,5\nQ,2,4\nR,3,\n"])
def test_a_table_that_is_no_comparison_is_plain(data):
    assert sheet_of(data).columns == {"size": [1, 2, 3], "error": [5, 4, None]}


def test_runs_are_never_extra_problems():
    assert sheet_of(RUNS).columns == {"A": [5, 8], "B": [2, 1]}
    assert sheet_of(RUNS, dimension=10).columns == {"A": [2, 20], "B": [4, 60]}


def test_a_test_of_runs_gets_one_problem():
    assert sheet_of(RUNS, wants_runs=True).columns == {"A": [4, 6], "B": [1, 3]}
    assert sheet_of(RUNS, problem="f2", dimension=10).columns == {"A": [10, 30], "B": [50, 70]}
    with pytest.raises(InputError, match="F01, F02"):
        sheet_of(RUNS, problem="F3")


def test_the_file_implies_direction_and_correlation():
    sheet = sheet_of(FOLDS)
    assert sheet.implied == {"direction": "max", "rho": "0.25"}
