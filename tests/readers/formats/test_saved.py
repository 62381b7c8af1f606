"""The download of a saved result, after a spreadsheet or an editor has had it."""

import pytest

from tests.readers.opened import finals, known

HEADER = "algorithm,problem,metric,stated direction,value\n"


@pytest.mark.parametrize("between", ["", "\n", ",,,,\n"], ids=["nothing", "empty line", "empty cells"])
@pytest.mark.parametrize("again", ["Évo", "Évo ", "E\u0301vo"], ids=["same", "stray space", "decomposed"])
def test_names_and_empty_rows_are_read_as_in_any_table(between, again):
    found = known({"saved.csv": f"{HEADER}Évo,iris,merit,max,0.5\n{between}{again},iris,merit,max,0.75\n"})
    assert {name: finals(results) for name, results in found.items()} == {"Évo": {"iris|merit": [0.5, 0.75]}}
    assert found["Évo"].directions == {"merit": "max"}


@pytest.mark.parametrize(("written", "name"), [("'=DE", "=DE"), ("''t Hooft", "'t Hooft"), ("'t Hooft", "'t Hooft")])
def test_only_an_apostrophe_that_guards_a_formula_is_dropped(written, name):
    assert list(known({"saved.csv": f"{HEADER}{written},iris,merit,max,0.5\n"})) == [name]


def test_a_download_with_only_empty_rows_has_no_results():
    assert not known({"saved.csv": f"{HEADER},,,,\n,,,,\n"})


@pytest.mark.parametrize("total", ["Total,,,,1.25", ",Mean,,,0.625", ",,,,1.25", "Total,,merit,max,1.25"])
def test_an_added_total_is_left_out_with_a_note(total):
    found = known({"saved.csv": f"{HEADER}Mean,iris,merit,max,0.5\nMean,total,merit,max,0.75\n{total}\n"})
    assert {name: finals(results) for name, results in found.items()} == {
        "Mean": {"iris|merit": [0.5], "total|merit": [0.75]}
    }
    assert found["Mean"].directions == {"merit": "max"}
    assert found["Mean"].notes == ("saved.csv: left out, as these sum up the other results: row 4.",)
