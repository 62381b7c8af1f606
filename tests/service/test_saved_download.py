import csv
import io
import tempfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from tacostat.errors import InputError
from tacostat.readers import ReadOptions, Upload, read
from tacostat.readers.containers.options import FileOptions
from tacostat.readers.contents import open_uploads
from tacostat.results import EVALUATIONS, MISSING, Cube, Curves, Reference, Results, Slice, from_curves, merge
from tacostat.service.context import Context
from tacostat.service.saved_download import download_saved
from tacostat.store.saved import Content
from tests.store.databases import empty_store
from tests.store.samples import AWKWARD_VALUES, ROOMY
from tests.support import with_statuses

NAMES = ["=1+1", "#N/A", "_x0041_", "007", 'DE, "ñ"']


def download(results, table_format):
    context = Context()
    context.store = empty_store(context.settings.database_url)
    account = context.store.accounts.create("ana", "hash")
    saved = context.store.saved_by(account.id).add(Content("Mine", None, results), ROOMY)
    return download_saved(context, account.id, saved.id, table_format)


def sample(slices, labels, design="independent"):
    values = np.random.default_rng(0).lognormal(size=(len(slices), len(NAMES), 3, 8))
    values[0, 0, 0] = AWKWARD_VALUES
    return replace(Results.from_array(values, NAMES, ["F01", "iris", "-5"], slices, labels), design=design)


SAMPLES = {
    "plain": sample([Slice()], None),
    "milestones": sample([Slice(None, d, m) for d in (10, 30) for m in (1.0, 100.0)], list("12345678")),
    "folds": sample([Slice("accuracy"), Slice("time")], list("01234567"), "folds"),
    "resamples": sample([Slice("accuracy")], list("01234567"), "resamples"),
    "percent": replace(sample([Slice(None, 10, m) for m in (0.1, 4.0, 100.0)], None), milestone_unit="percent"),
    "cec2022": sample([Slice(None, 10, 200_000.0), Slice(EVALUATIONS, 10, None)], None),
}


@pytest.mark.parametrize("table_format", ["csv", "xlsx"])
@pytest.mark.parametrize("name", SAMPLES)
def test_the_readers_get_the_same_results_back(name, table_format):
    results = SAMPLES[name]
    file = download(results, table_format)
    again = read([Upload(file.filename, file.content)], ReadOptions(keep=["-inf", "inf"]), Context().settings)
    for field in ("algorithms", "problems", "slices", "run_labels", "design"):
        assert getattr(again, field) == getattr(results, field), field
    assert again.milestone_unit == (results.milestone_unit or again.milestone_unit)
    for part in results.slices:
        np.testing.assert_array_equal(Cube.of(again, part).values, Cube.of(results, part).values)


def test_csv_has_every_digit_and_no_formula(monkeypatch):
    monkeypatch.setattr("tacostat.service.saved_download._ROWS_AT_ONCE", 7)
    header, *rows = csv.reader(download(SAMPLES["milestones"], "csv").content.decode("utf-8-sig").splitlines())
    assert header == ["algorithm", "problem", "dimension", "milestone", "run", "value"]
    assert rows[0] == ["'=1+1", "F01", "10", "1", "1", "0.30000000000000004"]
    assert np.array([float(row[-1] or "nan") for row in rows]).tobytes() == SAMPLES["milestones"].values.tobytes()


def test_a_workbook_has_every_digit_and_names_as_text(monkeypatch):
    monkeypatch.setattr(tempfile, "_mkstemp_inner", lambda *_: pytest.fail("written to the disk"))
    header, *rows = openpyxl.load_workbook(io.BytesIO(download(SAMPLES["plain"], "xlsx").content)).active.rows
    assert [cell.value for cell in header] == ["algorithm", "problem", "value"]
    assert list(dict.fromkeys((row[0].value, row[0].data_type) for row in rows)) == [(name, "s") for name in NAMES]
    assert [row[2].value for row in rows[:8]] == [*AWKWARD_VALUES[:4], "inf", "-inf", None, 1 / 3]


def test_a_workbook_that_would_take_too_much_memory():
    with pytest.raises(InputError, match="limit is 500,000"):
        download(Results.from_array(np.zeros(500_001), ["A"], ["p"]), "xlsx")


def read_back(name, data):
    return read([Upload(name, data)], ReadOptions(), Context().settings)


def logs():
    steps, values = [[1, 7, 40], [1, 2], [3, 900]], [[9, 1 / 3, 0], [8, np.inf], [5, 4]]
    curves = Curves.of(steps, values, [40, 1000, 1000], best_so_far=True)
    runs = Results.from_array(curves.finals, ["=A"], ["F01"], [Slice("error", 10)])
    return from_curves(replace(runs, milestone_unit="evaluations"), curves)


def timed():
    results = Results.from_array([5, 60, np.nan, np.nan, 1, 2, 3, 4], ["A", "B"], ["007", "q"], [Slice("score")])
    results = with_statuses(results, ["", "timeout", "crash", MISSING, "", "", "", ""])
    return replace(results, references=(Reference("q", 0.1 + 0.2),), directions={"score": "max"})


def in_two_units():
    def one(name, unit):
        slices = [Slice(milestone=50.0), Slice(milestone=100.0)]
        return replace(Results.from_array([2, 1], [name], ["p"], slices), milestone_unit=unit)

    return merge([one("A", "percent"), one("B", "evaluations")])


@pytest.mark.parametrize("table_format", ["csv", "xlsx"])
@pytest.mark.parametrize("make", [logs, timed, in_two_units])
def test_failures_gaps_references_directions_units_and_curves_come_back(make, table_format):
    results = make()
    file = download(results, table_format)
    again = read_back(file.filename, file.content)
    assert (again.algorithms, again.problems, {*again.slices}) == (
        results.algorithms,
        results.problems,
        {*results.slices},
    )
    assert (again.directions, again.milestone_unit) == (results.directions, results.milestone_unit)
    for part in results.slices:
        for field in ("values", "failed", "gaps", "references"):
            np.testing.assert_array_equal(getattr(Cube.of(again, part), field), getattr(Cube.of(results, part), field))
    if results.curves:
        every_step = np.arange(1001)
        np.testing.assert_array_equal(again.curves.at(every_step), results.curves.at(every_step))
        assert (again.curves.lengths.tolist(), again.curves.best_so_far.all()) == ([40, 1000, 1000], True)


def test_a_table_in_tacolabs_layout_keeps_its_direction():
    results = replace(Results.from_array([3, 4000, 5, 6], ["A", "B"], ["p", "q"]), tacolab_layout=True)
    file = download(results, "csv")
    assert read_back(file.filename, file.content).directions == {None: "min"}


@pytest.mark.parametrize("make", [logs, timed, in_two_units])
def test_an_edited_download_is_read_as_results_or_as_a_plain_table(make):
    header, *rows = csv.reader(download(make(), "csv").content.decode("utf-8-sig").splitlines())
    rng, words = np.random.default_rng(0), ["", "x", "-1", "0", "inf", "nan", "1e308", "max", "percent", "as recorded"]
    for _ in range(60):
        edited = np.array(rows, dtype=object)
        edited.flat[rng.integers(edited.size, size=2)] = rng.choice(words, 2)
        data = "\n".join(map(",".join, [header, *edited])).encode()
        contents = open_uploads([Upload("a.csv", data)], FileOptions(), Context().settings)
        assert bool(contents.known) != bool(contents.grids)
