import math

import pytest

from tacostat.readers.spelling import Kind, clean_name, read_texts


def value_of(text, *neighbours, decimal="auto"):
    values, kinds = read_texts([text, *neighbours], decimal, frozenset())
    return values[0] if kinds[0] >= Kind.NUMBER and kinds[0] != Kind.AMBIGUOUS else kinds[0].name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" +1.5E-3 ", 0.0015),
        ("0,125", 0.125),
        ("1,234e-3", 0.001234),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234.567", 1234567),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("−3.5", -3.5),
        ("１２．５", 12.5),
        ("1.5D+02", 150),
        ("2.5×10^-3", 0.0025),
        ("7.1%", 0.071),
        ("91,5 % ± 2 %", 0.915),
        ("1.2e-3 (4e-4) +", 0.0012),
        ("9.859e+00(3.23e-01)[2]=", 9.859),
        ("0.91 ± 0.02", 0.91),
        ("0.91 +/- 0.02", 0.91),
        ("$0.91 \\pm 0.02$", 0.91),
        ("-Infinity", -math.inf),
        ("∞", math.inf),
        ("1.234", 1.234),
        ("12 ms", 12),
        ("1m 30.5s", 90.5),
        ("0:12:31", 751),
        ("1 days 00:00:01.5", 86401.5),
        ("14:22:01", "WORD"),
        ("80/20", "WORD"),
        *((text, "MISSING") for text in ("NaN", "n/a", "#N/A", "-", "NaN (NaN)", "-nan(ind)", "None")),
        *(
            (text, "WORD")
            for text in ("1_000", "10²", "(3.5)", "3.5-", "1.2.3", "12,34.5", "2024-01-02", "#DIV/0!", "10s")
        ),
    ],
)
def test_a_cell_alone(text, expected):
    assert value_of(text) == expected


@pytest.mark.parametrize(
    ("text", "neighbours", "expected"),
    [
        ("1,234", [], "AMBIGUOUS"),
        ("1,234", ["0,5"], 1.234),
        ("1,234", ["0.5"], 1234),
        ("1,234", ["0.5", "1.236"], "AMBIGUOUS"),
        ("1,234", ["0.5", "1.236", "1,234,567"], 1234),
        ("1,234", ["0.5", "0,5"], "AMBIGUOUS"),
        ("1.234", ["0,5"], 1234),
        ("1.234", ["0,5", "1,236"], "AMBIGUOUS"),
        ("3.5-", ["2.5+"], 3.5),
    ],
)
def test_the_other_cells_settle_a_spelling_or_leave_it_open(text, neighbours, expected):
    assert value_of(text, *neighbours) == expected


def test_the_option_settles_an_open_spelling():
    assert (value_of("1,234", decimal="comma"), value_of("1,234", decimal="point")) == (1.234, 1234)
    assert value_of("1.234", decimal="comma") == 1234


@pytest.mark.parametrize(
    ("typed", "name"),
    [("An\u0303il", "Añil"), (" a\n\tb\0", "a b"), ("\x1b[31mDE\x1b[0m", "DE"), ("'=1+1", "=1+1"), ("'tis", "'tis")],
)
def test_names_are_one_clean_line(typed, name):
    assert clean_name(typed) == name
