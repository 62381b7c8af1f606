import pytest

from tacostat.errors import TooLargeError
from tacostat.settings import Settings
from tests.readers.files import reading, refusal, runs_of

EXPECTED = {"Añil|F01": [1.5], "Añil|F02": [2.25], "DE|F01": [3.5], "DE|F02": [4.0]}
TABLE = "alg,F1,F2\nAñil,1.5,2.25\nDE,3.5,4\n"


@pytest.mark.parametrize(
    "data",
    [
        *(TABLE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(TABLE.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n")),
        TABLE.replace("DE", "DE\0"),
        TABLE.replace(",", ", "),
        TABLE.replace(",", "\t").replace(".", ","),
        TABLE.replace(",", "  ").replace(".", ","),
        "Results, final\n" + TABLE.replace(",", ";").replace(".", ","),
        "sep=;\n" + TABLE.replace(",", ";"),
        "# " + TABLE.replace(",", " "),
        'alg,F1,F2\n"Añil","1,5","2,25"\n"DE","3,5",4',
        "alg F1 F2\nAñil 1.5 ± 0.1 2.25 (0.2) +\nDE 3.5 ± 0.1 4 (1) -",
        '"F1" "F2"\n"Añil" 1.5 2.25\n"DE" 3.5 4',
        '"alg" "F1" "F2"\n"1" "Añil" 1.5 2.25\n"2" "DE" 3.5 4',
        "| alg | F1 | F2 |\n|---|--:|---|\n| Añil | **1.5** | 2.25 |\n| DE | 3.5 | 4 |",
    ],
)
def test_text_as_it_is_saved_and_pasted(data):
    assert runs_of(reading(data)) == EXPECTED


def test_utf8_with_a_control_character_is_not_taken_for_windows_text():
    assert reading("Función,Añil,DE\nSphere\0,1.5,2\nLevy,3,4").algorithms == ("Añil", "DE")


def test_aligned_columns_may_have_blanks_in_their_names():
    assert reading("alg        F1    F2\nDE rand    1.5   2.5\nPSO        3.5   4.5").algorithms == ("DE rand", "PSO")


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ",")])
def test_a_file_of_many_chunks_keeps_its_names_numbers_and_line_numbers(delimiter, mark):
    values = [row / 7 + 1 for row in range(20_000)]
    rows = [[["02", "2"][row % 2], "p", repr(value).replace(".", mark)] for row, value in enumerate(values)]
    rows[15_000][1], rows[15_002][2] = '"p\n"', ""

    def text():
        return "\n".join(map(delimiter.join, [["alg", "problem", "value"], *rows]))

    assert runs_of(reading(text())) == {"02|p": [v for v in values[::2] if v != values[15_002]], "2|p": values[1::2]}
    rows[19_000][2] = "1_000"
    assert "cell C19002" in refusal(text())


def test_binary_data_is_no_table():
    assert "is a picture" in refusal({"plot.png": b"\x89PNG\r\n\x1a\n\x81\x8d\x90\x00" * 9})


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("alg,F1,F2,F3\n" + "A,1,2,3\n" * 900, "1,000 values"),
        ("alg,F1\nA,1" + "\n" * 3_000, "lines"),
        ("alg,F1\n" + "," * 500 + "\nA,1" * 100, "cells"),
        ("1" * 2_000_000, "a line has more"),
    ],
    ids=["values", "lines", "cells", "line"],
)
def test_limits(text, limit):
    assert limit in refusal(text, Settings(max_values=1_000), TooLargeError)


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", ".")])
@pytest.mark.parametrize("odd", [None, "7", "NaN", "1e3"])
@pytest.mark.parametrize("runs", [4, 150])
def test_a_wide_table_of_long_numbers_keeps_every_value_in_its_place(delimiter, mark, odd, runs):
    cells = [[repr(-(row + 1) / 7 - column / 11 - 0.001) for column in range(8)] for row in range(2 * runs)]
    cells[-2][3] = odd or cells[-2][3]
    rows = [["AB"[row // runs], *(cell.replace(".", mark) for cell in own)] for row, own in enumerate(cells)]
    text = "\n".join(map(delimiter.join, [["alg", *(f"F{column + 1}" for column in range(8))], *rows]))
    assert runs_of(reading(text)) == {
        f"{name}|F0{column + 1}": [float(own[column]) for own in cells[at : at + runs] if own[column] != "NaN"]
        for name, at in (("A", 0), ("B", runs))
        for column in range(8)
    }


def test_a_short_and_a_long_row_of_a_wide_table_do_not_shift_the_rows_between():
    rows = [["A", *(repr(row + column / 7 + 0.001) for column in range(1, 7))] for row in range(30)]
    expected = [float(row[1]) for row in rows]
    rows[20].pop()
    rows[25].append("")
    text = "\n".join(map(",".join, [["alg", *(f"F{column}" for column in range(1, 7))], *rows]))
    assert runs_of(reading(text))["A|F01"] == expected
