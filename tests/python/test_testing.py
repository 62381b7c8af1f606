"""`run_test`."""

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from scipy import stats

import tacostat
from tacostat.procedures import procedures
from tacostat.procedures.inputs import example_request
from tacostat.web.application import create_app

FRAME = pd.DataFrame(np.random.default_rng(2).normal(size=(9, 3)), [*"abcdefghi"], ["DE", "PSO", "GA"])


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app())


@pytest.mark.parametrize("declared", procedures(), ids=lambda declared: declared.id)
def test_every_key_of_the_apis_answer_is_an_attribute(declared, client):
    request = example_request(declared)
    expected = client.post(f"/api/v1/tests/{declared.id}", json=request).json()
    result = tacostat.run_test(declared.id, **request)
    assert {key: getattr(result, key) for key in expected} == expected == result.to_dict()
    assert result.tables


def test_a_frame_as_data_as_a_matrix_and_as_groups():
    friedman = pytest.approx(stats.friedmanchisquare(*FRAME.T.to_numpy()).statistic)
    assert tacostat.run_test("friedman", FRAME, direction="min").statistic == friedman
    assert tacostat.run_test("friedman", matrix=FRAME).statistic == friedman
    assert tacostat.run_test("friedman", matrix=FRAME.to_numpy()).statistic == friedman
    kruskal = pytest.approx(stats.kruskal(FRAME.DE, FRAME.GA[:5]).statistic)
    assert tacostat.run_test("kruskal-wallis", groups={"DE": FRAME.DE, "GA": FRAME.GA[:5]}).statistic == kruskal


def test_paired_series_meet_by_their_labels():
    expected = stats.ttest_rel(FRAME.DE[1:], FRAME.PSO[1:]).pvalue
    result = tacostat.run_test("paired-t", x=FRAME.DE, y=FRAME.PSO[:0:-1])
    assert result.p_value == pytest.approx(expected)
    assert "DE" in result.conclusion and "1 row" in result.notes[0]


def test_slices_of_one_long_frame_are_paired_in_order():
    long = FRAME.melt()
    x, y = (long[long.variable == name].value for name in ("DE", "PSO"))
    assert tacostat.run_test("paired-t", x=x, y=y).p_value == pytest.approx(stats.ttest_rel(x.array, y.array).pvalue)


def test_a_test_takes_the_reading_options(tmp_path):
    (tmp_path / "long.csv").write_text(FRAME.reset_index().melt("index", var_name="who").to_csv(index=False))
    options = {"algorithm_column": "who", "problem_column": "index", "rename": {"DE": "Mine"}}
    result = tacostat.run_test("paired-t", tmp_path / "long.csv", x="Mine", y="GA", **options)
    assert result.p_value == pytest.approx(stats.ttest_rel(FRAME.DE, FRAME.GA).pvalue)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"x": [1, 2], "alternativ": "less"}, 'Did you mean "alternative"'),
        ({"x": [1, 2, 3], "y": [1, 2]}, "x has 3, y has 2"),
        ({"x": "DE"}, "give the table as data"),
        ({"x": [[1, 2], [3, 4]]}, "list of numbers"),
        ({"x": [1, np.inf]}, "finite"),
        ({}, "needs x"),
    ],
)
def test_bad_input(keywords, message):
    with pytest.raises(tacostat.InputError, match=message):
        tacostat.run_test("sign", **keywords)


def test_an_absent_result_names_those_that_there_are():
    with pytest.raises(AttributeError, match='Did you mean "p_value"'):
        _ = tacostat.run_test("sign", x=[1, 2]).pvalue


def test_a_series_that_lost_a_row_loses_its_pair():
    plain = FRAME.reset_index(drop=True)
    expected = stats.ttest_rel(plain.DE.drop(4), plain.PSO.drop(4)).pvalue
    assert tacostat.run_test("paired-t", x=plain.DE, y=plain.PSO.drop(4)).p_value == pytest.approx(expected)


def test_groups_may_be_a_groupby():
    result = tacostat.run_test("kruskal-wallis", groups=FRAME.melt().groupby("variable")["value"])
    assert result.statistic == pytest.approx(stats.kruskal(*FRAME.T.to_numpy()).statistic)


def test_several_tables_are_joined():
    result = tacostat.run_test("friedman", [FRAME[["DE", "PSO"]], FRAME[["GA"]][::-1]])
    assert result.statistic == pytest.approx(stats.friedmanchisquare(*FRAME.T.to_numpy()).statistic)


def test_numbers_beside_a_table_are_refused():
    with pytest.raises(tacostat.InputError, match="x names columns"):
        tacostat.run_test("sign", FRAME, x=FRAME.DE)


STORED = {"benchmark": "cec2017", "dimension": 10}


def test_stored_algorithms_are_tested_alone_and_credited():
    means = tacostat.compare(report="mean", stored=["DE", "PSO"], milestone="last", **STORED).table("mean").drop("Best")
    result = tacostat.run_test("wilcoxon-signed-rank", stored=["DE", "PSO", "SSA"], x="DE", y="PSO", **STORED)
    assert result.p_value == pytest.approx(stats.wilcoxon(means.DE, means.PSO, method="exact").pvalue)
    assert [note.partition(":")[0] for note in result.notes if "a rerun by Tacostat" in note] == ["DE", "PSO"]


def test_runs_meet_a_stored_algorithms_and_are_not_gathered_twice(monkeypatch):
    stored = tacostat.read(stored="DE", **STORED).to_frame().query("problem == 'F05' and milestone == 100").value
    mine = np.linspace(stored.min(), stored.max(), 12)
    data = tacostat.read({"Mine": {"F05": mine}}, stored="DE", **STORED)
    monkeypatch.setattr("tacostat.python.data.gather", None)
    result = tacostat.run_test("mann-whitney", data, x="Mine", y="DE")
    assert result.statistic == stats.mannwhitneyu(mine, stored).statistic


@pytest.mark.parametrize("data", [None, FRAME])
def test_stored_algorithms_need_their_benchmark(data):
    with pytest.raises(tacostat.InputError, match="stored needs a benchmark"):
        tacostat.run_test("sign", data, stored="DE")


def test_a_wrong_direction_is_quoted_as_it_was_given():
    with pytest.raises(tacostat.InputError, match='direction cannot be "up"'):
        tacostat.run_test("mann-whitney", x=[1, 2], y=[3, 4], direction="up")


def test_a_column_that_numbers_the_rows_is_no_sample_unless_it_is_picked():
    time, error = np.random.default_rng(3).random((2, 12))
    runs = pd.DataFrame({"seed": np.arange(12), "time": time, "error": error})
    assert tacostat.run_test("spearman", runs).p_value == tacostat.run_test("spearman", x=time, y=error).p_value
    assert tacostat.run_test("shapiro-wilk", runs[["seed", "error"]]).statistic == pytest.approx(
        stats.shapiro(error)[0]
    )
    picked = tacostat.run_test("spearman", runs, x="seed", y="error")
    assert picked.statistic == pytest.approx(stats.spearmanr(np.arange(12), error)[0])
    with pytest.raises(tacostat.InputError, match="unless you pick it: seed"):
        tacostat.run_test("mann-whitney", runs[["seed", "error"]])


def test_one_algorithms_problems_are_not_compared_as_algorithms_without_a_question():
    log = pd.DataFrame(np.random.default_rng(4).random((6, 3)), columns=["F1", "F2", "F3"])
    log.insert(0, "milestone", [1, 5, 10, 20, 50, 100])
    with pytest.raises(tacostat.InputError, match="one algorithm's results") as caught:
        tacostat.run_test("dunn", log)
    answered = tacostat.run_test("dunn", log, **caught.value.questions[0].choices[0].options)
    assert len(answered.mean_ranks) == 3


def test_counts_are_tested_and_not_the_numbers_of_their_rows():
    counts = [10, 11, 9, 10, 10, 40]
    found = tacostat.run_test("chi-square-goodness-of-fit", pd.DataFrame({"run": range(1, 7), "count": counts}))
    assert found.statistic == pytest.approx(stats.chisquare(counts).statistic)


@pytest.mark.parametrize(("header", "first"), [("", 0), ("#", 1), ("No.", 1)])
def test_an_index_is_no_sample(header, first, tmp_path):
    FRAME.set_axis(range(first, first + len(FRAME))).rename_axis(header).to_csv(path := tmp_path / "scores.csv")
    found = tacostat.run_test("wilcoxon-signed-rank", path, columns="plain")
    assert found.p_value == pytest.approx(stats.wilcoxon(FRAME["DE"], FRAME["PSO"]).pvalue)


def test_a_quoted_p_value_stays_on_its_side_of_the_level():
    assert 0.01 < stats.binomtest(18, 56).pvalue < 0.0105
    assert "(p = 0.0105)" in tacostat.run_test("sign", x=[1] * 18 + [-1] * 38, alpha=0.01).conclusion
