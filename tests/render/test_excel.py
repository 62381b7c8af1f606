import io
from dataclasses import replace

import openpyxl
import pytest

from tacostat.document import Scope, Style
from tacostat.errors import InputError
from tests.render.samples import AWKWARD, EXTREMES, RUNS, content, mean_table, paper, report, scoped_report


def workbook(source, **options):
    return openpyxl.load_workbook(io.BytesIO(content(source, format="xlsx", **options)))


def test_numbers_are_numbers_with_formats_and_marks():
    source = scoped_report()
    sheet = workbook(source)["mean"]
    assert [cell.value for cell in sheet[1]] == ["Problem", "dimension", "milestone", "A1", "A2", "A3"]
    label, dimension, milestone, *cells = sheet[17]
    values = source.tables[3].data[0]
    assert (label.value, dimension.value, milestone.value) == ("F01", 30, 100)
    assert [cell.value for cell in cells] == pytest.approx(values, rel=1e-15, abs=0)
    assert {cell.number_format for cell in cells} == {"0.000E+00"}
    best = [value == min(values) for value in values]
    assert [cell.font.b for cell in cells] == [cell.fill.fill_type == "solid" for cell in cells] == best
    assert (sheet.freeze_panes, sheet["A21"].value, sheet["D21"].number_format) == ("D2", "Best", "General")
    assert sheet.column_dimensions["D"].width > len("1.000E+00")


def test_text_stays_text():
    typed = [*AWKWARD[:10], "#N/A", "{=1}", "https://example.org", "1e5", "<r>&</r>"]
    sheet = workbook(report(mean_table([*typed, "\x1b"], typed)))["mean"]
    cells = [*sheet[1][1:], *sheet["A"][1 : len(typed) + 1]]
    assert [cell.value.strip() for cell in cells] == [*typed, r"\x1b", *typed]
    assert {cell.data_type for cell in cells} == {"s"}


def test_infinities_are_not_blank_and_signs_are_in_the_format():
    sheet = workbook(report(EXTREMES))["extremes"]
    assert [cell.value for cell in sheet["B"][1:4]] == ["-Infinity", "1.7976931348623157e+308", None]
    assert sheet["D3"].value == 2.702e-06
    assert sheet["D3"].number_format.endswith('0.000" −"')
    assert ("(+)", "better, on weak evidence") in [row[:2] for row in sheet.values]


def test_a_spread_is_a_number_beside_its_value():
    rows = list(workbook(report(RUNS))["runs"].values)
    assert rows[:2] == [("Problem", "A1", "A1 ±", "A2", "A2 ±"), ("F01", 1, 0.5, 30, 4)]


def test_a_report_opens_with_its_findings_and_a_table_with_itself():
    assert workbook(paper()).sheetnames == ["Report", "mean", "runs", "extremes", "checklist"]
    assert workbook(paper(), table="runs").sheetnames == ["runs", "Report"]


def test_any_id_gives_a_sheet_name_of_its_own():
    ids = ["report", "a/b:c", "x" * 40 + "1", "x" * 40 + "2"]
    book = workbook(report(*(mean_table(table_id=table_id) for table_id in ids)))
    assert book.sheetnames == ["Report", "report 2", "a-b-c", "x" * 31, "x" * 29 + " 2"]


def test_a_long_caption_is_broken_into_lines_that_fit_a_screen():
    caption = " ".join(f"word{number}" for number in range(80))
    sheet = workbook(report(replace(mean_table(), caption=caption)))["mean"]
    lines = [cell.value for cell in sheet["A"] if str(cell.value).startswith("word")]
    assert " ".join(lines) == caption
    assert max(map(len, lines)) <= 90


def test_digits_that_follow_the_data_are_number_formats():
    table = replace(
        RUNS, data=[[24823.9, 1.234e-7], [0.4011, 0.4013], [None, "1/0/1"]], proposal=0, signs=[[None, "+"]] * 3
    )
    sheet = workbook(report(table, precision=None))["runs"]
    assert [sheet[cell].number_format for cell in ("B2", "D2", "B3")] == ["0", '0.00E+00" +"', "0.0000"]
    assert sheet["B2"].value == 24823.9


@pytest.mark.parametrize("name", ["xlsx", "zip"])
def test_more_rows_than_a_sheet_holds_are_refused_and_not_cut(name):
    long = replace(mean_table(["A"], 1), index=["F"] * 600_000, data=[[1.0]] * 600_000, marks=None, footer=())
    halves = (replace(long, scope=Scope(dimension=dimension)) for dimension in (10, 30))
    with pytest.raises(InputError, match=r"1,048,576 rows.*format=csv"):
        content(report(*halves), format=name)


def test_a_p_value_is_not_rounded_onto_the_level():
    table = replace(mean_table(rows=1), index=["A"], data=[[0.0504, 0.391, 1e-5]], style=Style.P_VALUE, footer=())
    near, *others = workbook(report(replace(table, marks=None), precision=None))["mean"][2][1:]
    assert near.number_format == "0.0000"
    assert all(cell.number_format.endswith("0.000E+00;0.000") for cell in others)
