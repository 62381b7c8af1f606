"""The fast ways through delimited text, against the csv module."""

import csv
import io
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacostat.readers import ReadOptions, Upload
from tacostat.readers.cells import Cells
from tacostat.readers.contents import open_uploads
from tacostat.settings import Settings
from tests.readers.opened import lines_of, opened, refused, table

CELLS = st.sampled_from(
    [
        st.integers(-99, 10**6).map(str),
        st.floats(-1e9, 1e9).map(repr),
        st.floats(0, 1e9).map("{:+.8E}".format) | st.sampled_from(["", "nan", "inf"]),
        st.sampled_from(["DE", "Añil", "a longer name of 3 words", "", "x,y", 'say "a"']),
        st.sampled_from(["02", "2", "1.10", "1.1", "12345678901234567"]),
    ]
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(CELLS, min_size=2, max_size=4), st.sampled_from(",;\t"), st.booleans(), st.data())
def test_every_cell_keeps_its_text_or_its_value(kinds, delimiter, quoted, data):
    drawn = data.draw(st.lists(st.tuples(*kinds), min_size=1, max_size=5))
    rows = [[f"c{n}" for n in range(len(kinds))], *(row for row in drawn * 5 for _ in range(len(drawn) ** 2))]
    csv.writer(out := io.StringIO(), delimiter=delimiter, quoting=int(quoted)).writerows(rows)
    (grid,) = opened(
        {"t.csv": f"sep={delimiter}\n" * (not all(map(any, rows)) or "x,y" in str(rows)) + out.getvalue()}
    ).grids
    for row, codes, numbers in zip(rows, grid.codes[-len(rows) :], grid.numbers[-len(rows) :], strict=True):
        for cell, code, number in zip(row, codes, numbers, strict=False):
            if math.isnan(number):
                assert grid.texts[code].lower() == cell.lower()
            else:
                assert number == float(cell) and cell != "02"


def test_logs_with_one_header_share_their_texts():
    first, second = opened({"a.csv": "step,error\n1,2.5\n2,1.5", "b.csv": "step,error\r\n1,+3.5\r\n"}).grids
    assert first.texts is second.texts
    assert (lines_of(first), lines_of(second)) == (["step,error", "1,2.5", "2,1.5"], ["step,error", "1,3.5"])


@pytest.mark.parametrize("text", ["case,error\n1.1,5\n1.10,6", "case,error\n02,5\n2,6"])
def test_numbers_that_may_be_names_keep_their_spelling(text):
    assert table({"t.csv": text}) == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "Búsqueda local"),
        ("cp1251", "Генетический"),
        ("gb18030", "遗传算法"),
        ("cp932", "遺伝的アルゴリズム"),
    ],
)
def test_encodings_are_detected(encoding, name):
    assert table({"t.csv": f"alg,F1\n{name},1".encode(encoding)}) == f"alg,F1 {name},1"


def test_the_option_encoding_overrules_the_guess_but_leaves_unicode_alone():
    contents = opened({"a.csv": "alg,F1\nŁódź,1".encode("cp1250"), "b.csv": "alg,F1\nŁódź,1"}, encoding="windows-1250")
    assert [lines_of(grid)[1] for grid in contents.grids] == ["Łódź,1"] * 2
    assert "name a text encoding" in str(refused({"a.csv": "a"}, kind=ValueError, encoding="zlib"))


def test_a_long_table_of_recurring_cells_is_read_as_a_short_one_is():
    """Its cells go through the cache, and its distinct texts outgrow 16 bits."""
    rng = np.random.default_rng(3)
    labels = rng.choice(["1.1", "1.10", "02", "7", "a", ""], 150_000)
    values = [f"{value:.5f}" for value in rng.random(len(labels))]
    text = "label,error\n" + "".join(f"{label},{value}\n" for label, value in zip(labels, values, strict=True))
    (grid,) = open_uploads([Upload("long.csv", text.encode())], ReadOptions(), Settings()).grids
    cells = Cells.of(grid, "auto").take(slice(1, None))
    found = cells.labels(0)
    assert len(grid.texts) > 2**16
    assert np.array(found.names)[found.codes].tolist() == labels.tolist()
    assert cells.values[:, 1].tolist() == list(map(float, values))
