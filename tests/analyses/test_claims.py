"""The rules behind every claim, where the seeded properties and the verdicts do not pin them down."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tacostat
from scripts.calibrate_claims import errors, results_of
from tacostat.results import Curves, Results, Source, from_curves
from tests.reports.reading import cell, column, figure_of, findings, mark, matrix, table_ids
from tests.support import report_of, table_of, with_statuses

COSTS = np.arange(5.0, 17)


def pairs(report):
    return {(claim.better, claim.worse) for claim in report.claims}


def test_short_exact_costs_differ_unless_a_tolerance_joins_them():
    results = results_of(np.array([COSTS, COSTS + 0.4]))
    assert pairs(report_of("paper", results)) == {("A1", "A2")}
    assert pairs(report_of("paper", results, tolerance=0.39)) == {("A1", "A2")}
    assert pairs(report_of("paper", results, tolerance=0.4)) == set()
    assert table_of(report_of("mean", results, tolerance=0.4), "mean").data[-1] == [12, 12]
    assert table_of(report_of("ranking", results, tolerance=0.4), "ranking").data[-1] == [1.5, 1.5]


def test_a_tolerance_ties_runs():
    runs = np.random.default_rng(0).uniform(1, 2, (2, 1, 20)) * [[[1e-12]], [[1e-10]]]
    assert report_of("runs", results_of(runs)).claims
    assert matrix(table_of(report_of("runs", results_of(runs), tolerance=1e-8), "mann-whitney")) == 1


def test_tacolabs_tables_keep_the_printed_digits_and_the_others_tie_them():
    results = results_of(np.array([COSTS + 0.25, COSTS + 0.2512345]))
    means = report_of("mean", results)
    assert table_of(means, "mean").data[-1] == [12, 0]
    assert "printed to fewer digits" in means.notes[-1]
    tacolab = report_of("nonparametric", results)
    assert cell(table_of(tacolab, "wilcoxon"), "A1", "A2") == 2 / 2**12
    assert (tacolab.claims, [withheld.depends_on for withheld in tacolab.withheld]) == ([], ["digits"])
    assert column(table_of(report_of("posthoc", results), "mean-ranks"), "Mean rank") == [1.5, 1.5]


def test_without_a_named_control_the_adjustment_is_over_all_pairs():
    values = errors(np.random.default_rng(0), 0.3, 4, 12)
    means = values.mean(axis=2)
    raw = {
        (a, b): stats.wilcoxon((means[a] - means[b]) / (means[a] + means[b])).pvalue for b in range(4) for a in range(b)
    }
    (_, rival), least = min(raw.items(), key=lambda item: item[1])
    for options, tests in (({}, 6), ({"control": "A1"}, 3)):
        claims = {claim.worse: claim.p_value for claim in report_of("paper", results_of(values), **options).claims}
        assert claims[f"A{rival + 1}"] == pytest.approx(tests * least)


def test_on_each_problem_too():
    values = errors(np.random.default_rng(0), 1, 4, 1)
    least = stats.mannwhitneyu(values[:1, 0], values[1:, 0], axis=1, method="exact").pvalue.min()
    for options, tests in (({}, 6), ({"control": "A1"}, 3)):
        table = table_of(report_of("runs", results_of(values), **options), "mann-whitney")
        assert matrix(table).min() == pytest.approx(tests * least)


def student(stored_too=False):
    """The first algorithm is far ahead, but has only 13 of 29 problems."""
    values = errors(np.random.default_rng(0), 2, 3, 29)
    values[0, 13:] = np.nan
    names = ("A1", "A2", "A3") if stored_too else ("A2", "A3")
    return replace(results_of(values), sources=dict.fromkeys(names, Source("official")))


def test_a_student_gets_every_table_and_the_result_on_the_problems_run():
    report, whole = (
        report_of("posthoc", student()),
        report_of("posthoc", results_of(errors(np.random.default_rng(0), 2, 3, 29))),
    )
    assert set(table_ids(report)) == {*table_ids(whole), "failures"}
    assert "A1 comes out ahead of A2 and A3 on the 13 problems" in findings(report)
    assert table_of(report, "standing").data[0][:3] == (13, 0, 0)
    assert cell(table_of(report, "pairs"), "A1", "A2") == pytest.approx(3 * 2 / 2**13)


def test_marks_and_the_diagram_follow_the_claims():
    for results, claimed in ((student(), False), (student(stored_too=True), True)):
        report = report_of("posthoc", results)
        assert (("A1", "A2") in pairs(report)) == claimed
        assert mark(table_of(report, "pairs"), "A1", "A2") == ("better" if claimed else None)
        assert (table_of(report, "pairs").signs is None) == claimed
        assert any("A1" in bar for bar in figure_of(report, "cd").plot().cliques) != claimed


def test_a_lead_that_survives_its_gaps_is_claimed():
    values = errors(np.random.default_rng(0), 2, 2, 29)
    values[0, :3] = np.nan
    assert pairs(report_of("paper", results_of(values))) == {("A1", "A2")}


def test_a_shorter_series_of_runs_is_no_gap():
    values = errors(np.random.default_rng(0), 2, 2, 12)
    values[0, :, 20:] = np.nan
    report = report_of("posthoc", replace(results_of(values), status_codes=None))
    assert (pairs(report), "failures" in table_ids(report)) == ({("A1", "A2")}, False)


@pytest.mark.parametrize(
    "report_id", ["paper", "posthoc", "nonparametric", "runs", "robustness", "parametric", "bayesian"]
)
def test_no_problem_needs_to_be_complete(report_id):
    values = errors(np.random.default_rng(0), 2, 3, 24)
    values[1, :12] = values[2, 12:] = np.nan
    assert {("A1", "A2"), ("A1", "A3")} == pairs(report_of(report_id, results_of(values)))


@pytest.mark.parametrize("control", ["A1", None])
def test_fragility_agrees_with_leaving_out_each_problem(control):
    changed = 0
    for seed in range(6):
        values = errors(np.random.default_rng(seed), 0.45, 3, 14)
        values[0, 0, 0] = values[2, 1:3] = np.nan
        whole = report_of("robustness", results_of(values), control=control, samples=1000)
        without = [
            pairs(report_of("posthoc", results_of(np.delete(values, row, axis=1)), control=control))
            for row in range(14)
        ]
        table = table_of(whole, "robustness")
        for label, count in zip(table.index[1:], column(table, "Problems")[1:], strict=True):
            both = {tuple(label.split(" vs ")), tuple(label.split(" vs ")[::-1])}
            assert count == sum(found & both != pairs(whole) & both for found in without)
            changed += count
    assert changed


@pytest.mark.parametrize(
    ("options", "scale"),
    [
        ({}, "relative"),
        ({"rope": 0}, "relative"),
        ({"rope": 0.05}, "absolute"),
        ({"rope": 2}, "absolute"),
        ({"rope": 0.05, "differences": "relative"}, "relative"),
    ],
)
def test_a_given_rope_is_in_the_datas_units(options, scale):
    report = report_of("bayesian", results_of(np.array([COSTS, COSTS + 1]) * 100), **options, samples=1000)
    assert f"Differences are {scale}" in findings(report)


def test_of_two_algorithms_that_fail_the_one_that_fails_less_often_wins():
    values = errors(np.random.default_rng(0), 0, 2, 20)
    failed = np.zeros(values.shape, dtype=bool)
    failed[0, :, 0] = failed[1, :12] = True
    results = with_statuses(results_of(values), np.where(failed, "timeout", "").ravel())
    report = report_of("posthoc", results, control="A1")
    assert (report.claims, table_of(report, "standing").data[0][:3]) == ([], (12, 0, 8))
    assert table_of(report_of("mean", results), "mean").data[-1] == [12, 8]
    assert table_of(report_of("ranking", results), "ranking").data[-1] == [1.4, 1.6]
    assert list(table_of(report, "failures").data[1]) == [200, 300, 0, 12, 12]


@pytest.mark.parametrize("by_status", [True, False])
@pytest.mark.parametrize("tolerance", [0, 0.1])
def test_no_algorithm_is_best_where_all_failed(by_status, tolerance):
    def failing(problems):
        values, failed = np.arange(1.0, 19).reshape(2, 3, 3), np.zeros((2, 3, 3), dtype=bool)
        failed[:, :problems] = True
        if by_status:
            return with_statuses(results_of(values), np.where(failed, "timeout", "").ravel())
        return results_of(np.where(failed, np.inf, values))

    assert table_of(report_of("mean", failing(1), tolerance=tolerance), "mean").data[-1] == [2, 0]
    for report in ("mean", "summary", "runs"):
        marks = table_of(report_of(report, failing(1), tolerance=tolerance), report).marks
        assert [list(row) for row in marks[:2]] == [[None, None], ["best", None]]
    assert "none is best anywhere" in findings(report_of("mean", failing(3), tolerance=tolerance))


def test_curves_are_compared_at_any_milestone():
    steps = np.arange(1.0, 1001)
    curves = Curves.of([steps, steps], [1 / steps, 2 / steps])
    results = from_curves(Results.from_array(curves.finals, ["A", "B"], ["F01"]), curves)
    assert table_of(report_of("mean", results, milestone="437"), "mean").data[0] == [1 / 437, 2 / 437]


def test_a_benchmarks_functions_that_an_upload_lacks_are_gaps():
    mine = {"Mine": pd.DataFrame(0.0, range(51), [f"F{number}" for number in range(5, 18)])}
    asked = {"benchmark": "cec2017", "stored": ["PSO", "SSA"], "dimension": 10, "control": "Mine"}
    report = tacostat.compare(mine, "posthoc", **asked)
    assert not report.claims
    assert "Mine comes out ahead of PSO and SSA on the 13 problems" in " ".join(report.findings)
    assert "no result on 16 of 29 problems" in " ".join(report.findings)
    assert list(report.table("omnibus").index) == ["Friedman", "Iman-Davenport"]
    skipped = tacostat.compare(mine, "posthoc", missing="skip", **asked)
    assert len(skipped.claims) == 2
    assert "better than PSO and SSA on the 13 problems" in " ".join(skipped.findings)
    assert skipped.table("pairs").equals(report.table("pairs"))
    assert len(tacostat.compare(mine, "mean", **asked).table("mean", milestone=100)) == 13 + 1
