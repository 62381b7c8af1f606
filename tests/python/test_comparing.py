"""`compare`, and the report that it returns."""

import json
import shutil
import zipfile

import matplotlib.figure
import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from scipy import stats
from typer.testing import CliRunner

import tacostat
from tacostat.cli.main import build_command
from tacostat.render.options import FORMATS
from tacostat.reports import report_ids
from tacostat.web.application import create_app
from tests.support import ROOT

OPTIMISERS, CLASSIFIERS = ROOT / "examples" / "optimisers.csv", ROOT / "examples" / "classifiers.csv"
SCORES = pd.DataFrame(np.random.default_rng(1).uniform(0.6, 0.8, (12, 3)) + np.array([0.15, 0, 0]), columns=[*"ABC"])


def command(*words):
    return CliRunner().invoke(build_command(), list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("report", report_ids())
def test_python_the_api_and_the_command_agree(report):
    options = {"dimension": 10, "samples": 1000, "exclude": ["F1", "F2"]}
    sent = {name: ("optimisers.csv", OPTIMISERS.read_bytes()) for name in ("file", "shifted")}
    answer = TestClient(create_app()).post(f"/api/v1/reports/{report}", files=sent, data=options)
    if answer.status_code != 200:
        with pytest.raises(tacostat.InputError) as caught:
            tacostat.compare(OPTIMISERS, report, shifted=OPTIMISERS, **options)
        assert str(caught.value) == answer.json()["detail"]
        return
    made = tacostat.compare(OPTIMISERS, report, shifted=OPTIMISERS, **options)
    flags = ["--dimension", 10, "--samples", 1000, "--exclude", "F1", "--exclude", "F2", "--format", "json"]
    printed = command("report", report, "--shifted", OPTIMISERS, OPTIMISERS, *flags).stdout
    assert made.to_dict() == answer.json() == json.loads(printed)
    parts = ("findings", "claims", "withheld", "notes")
    assert [getattr(made, part) for part in parts] == [answer.json().get(part, []) for part in parts]
    assert all(len(made.table(name)) for name in made.tables)


def test_a_frame_gives_what_its_file_gives():
    from_frame, from_file = (tacostat.compare(data, "runs") for data in (pd.read_csv(CLASSIFIERS), CLASSIFIERS))
    assert from_frame.claims == from_file.claims != []


def test_a_table_holds_the_tests_numbers():
    table = tacostat.compare(SCORES, "nonparametric", direction="max").table("wilcoxon")
    assert table.loc["B", "C"] == pytest.approx(stats.wilcoxon(SCORES.B, SCORES.C, method="exact").pvalue)
    assert np.isnan(table.loc["A", "A"])


def test_tables_of_several_dimensions_are_stacked_or_chosen():
    report = tacostat.compare(OPTIMISERS, "mean", milestone="last")
    pd.testing.assert_frame_equal(report.table("mean").loc[30], report.table("mean", dimension=30))
    assert report.table("mean").index.names == ["dimension", "Problem"]
    assert "best" in report.table("mean", dimension=10, part="marks").iloc[0].tolist()
    with pytest.raises(tacostat.InputError, match="Choose from: 10, 30"):
        report.table("mean", dimension=20)
    with pytest.raises(tacostat.InputError, match='Did you mean "mean"'):
        report.table("maen")


def test_stored_algorithms_need_no_data():
    report = tacostat.compare(report="mean", benchmark="cec2017", dimension=10, stored=["DE", "PSO"], milestone="last")
    assert list(report.table("mean")) == ["DE", "PSO"]


def test_what_was_read_is_not_read_again_unless_an_option_changes_it(tmp_path, monkeypatch):
    data = tacostat.read(shutil.copy(CLASSIFIERS, tmp_path / "mine.csv"), rename={"Proposal": "Mine"})
    (tmp_path / "mine.csv").unlink()
    assert "Ours" in tacostat.compare(data, "mean", rename={"Proposal": "Ours"}).table("mean")
    monkeypatch.setattr("tacostat.python.data.gather", None)
    assert "Mine" in tacostat.compare(data, "mean").table("mean")


def test_read_takes_the_metric_that_its_question_offers_and_compare_can_change_it(tmp_path):
    (tmp_path / "rival.csv").write_text("algorithm,problem,error,time\nOld,F1,1,30\nOld,F2,2,40")
    (tmp_path / "mine.csv").write_text("alg,F1,F2\nNew,5,6")
    files = [tmp_path / "rival.csv", tmp_path / "mine.csv"]
    with pytest.raises(tacostat.InputError) as caught:
        tacostat.read(files)
    assert {"metric": "error"} in [choice.options for choice in caught.value.questions[0].choices]
    table = tacostat.compare(tacostat.read(files, metric="error"), "mean", metric="time").table("mean")
    assert table.loc["F01"].to_dict() == {"Old": 30, "New": 5}


def test_a_figure_can_be_restyled_and_resized(tmp_path):
    figure = tacostat.compare(SCORES, "posthoc", direction="max").figure("cd")
    assert isinstance(figure, matplotlib.figure.Figure)
    label = next(text for text in figure.axes[0].texts if text.get_text().startswith("A"))
    before = label.get_window_extent()
    assert figure.bbox.contains(*before.p0) and figure.bbox.contains(*before.p1)
    label.set_fontweight("bold")
    assert label.get_window_extent().width > before.width
    figure.set_size_inches(2 * figure.get_size_inches())
    assert label.get_window_extent().y0 > 1.5 * before.y0
    figure.savefig(tmp_path / "cd.pdf")
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", FORMATS)
def test_save_writes_what_the_command_writes(name, tmp_path):
    figure = {"figure": "cd"} if name in ("svg", "pdf", "png") else {}
    ours, theirs = (tmp_path / f"{stem}.{FORMATS[name].extension}" for stem in ("python", "command"))
    assert tacostat.compare(CLASSIFIERS, "posthoc").save(ours, **figure) == ours
    command("report", "posthoc", CLASSIFIERS, "-o", theirs, *(["--figure", "cd"] if figure else []))
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize("data", [SCORES.rename(columns={"A": "1,5", "B": "007"}), SCORES.to_dict("dict")])
def test_the_bundle_of_data_in_memory_reproduces(data, tmp_path):
    bundle = tacostat.compare(data, direction="max").save(tmp_path / "paper.zip")
    result = command("reproduce", bundle)
    assert (result.stdout[:10], result.stderr) == ("Reproduced", "")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    report = tacostat.compare(SCORES, "posthoc", direction="max")
    (tmp_path / "kept.pdf").write_text("old")
    for path, options, message in (
        ("kept.pdf", {}, "which figure"),
        ("a.doc", {}, ".docx"),
        ("a.tex", {"tabel": 1}, "table"),
    ):
        with pytest.raises(tacostat.InputError, match=message):
            report.save(tmp_path / path, **options)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.pdf", "old")]


def test_the_notebook_view_has_the_verdict_first_and_names_stay_text():
    report = tacostat.compare(SCORES.rename(columns={"A": "<b>A"}), "posthoc", direction="max")
    html = report._repr_html_()
    assert html.index("significantly better") < html.index("<table") < html.index("<img")
    assert "<b>" not in html and 'class="better"' in html


def test_the_notebook_view_of_a_large_report_is_small():
    large = pd.DataFrame(np.random.default_rng(0).random((5000, 10))).add_prefix("A")
    html = tacostat.compare(large, "mean", direction="min")._repr_html_()
    assert len(html) < 200_000 and "Rows not shown" in html


def test_a_misspelt_keyword_suggests_the_right_one():
    with pytest.raises(ValueError, match='Did you mean "control"'):
        tacostat.compare(SCORES, contrl="A")
    with pytest.raises(ValueError, match='Did you mean "posthoc"'):
        tacostat.compare(SCORES, "post-hoc")


def test_a_question_shows_the_keywords_that_answer_it():
    with pytest.raises(tacostat.InputError) as caught:
        tacostat.compare(SCORES, "posthoc")
    assert "direction='max'" in caught.value.__notes__[0]
    choices = caught.value.questions[0].choices
    assert {tacostat.compare(SCORES, "posthoc", **c.options).to_dict()["direction"] for c in choices} == {"min", "max"}


def test_numpy_values_sets_and_generators_are_options():
    plain = tacostat.compare(SCORES, "posthoc", direction="max", alpha=0.1, algorithm=["A", "B"], exclude=["2"])
    options = {"alpha": np.array(0.1), "algorithm": iter("AB"), "exclude": {np.int64(2)}}
    assert tacostat.compare(SCORES, "posthoc", direction=np.str_("max"), **options).to_dict() == plain.to_dict()


def test_a_path_that_cannot_be_written_is_bad_input(tmp_path):
    with pytest.raises(tacostat.InputError, match="cannot be written"):
        tacostat.compare(SCORES, "mean", direction="max").save(tmp_path / "absent" / "mean.csv")


def test_a_bundle_saved_later_still_says_how_the_data_was_read(tmp_path):
    tacostat.compare({"A": [1.5, 2.5, 350], "B": [2.5, 3.5, 550]}, "mean", direction="min").save(tmp_path / "r.zip")
    with zipfile.ZipFile(tmp_path / "r.zip") as bundle:
        [table] = json.loads(bundle.read("manifest.json"))["plan"]["tables"]
    assert ["A", "B"] in [facet["labels"] for facet in table["facets"] if facet["role"] == "algorithm"]
