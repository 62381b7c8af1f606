from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tests.reports.awkward_results import AWKWARD, every_awkward_case, results_of, said, sound_report
from tests.support import hard_case, report_of, table_of

VALUES = np.random.default_rng(0).normal(size=(3, 14, 12)) + np.array([1.2, 0, 2.5])[:, None, None]


def holm(p_values):
    rising = sorted(p_values)
    return [min(1, max((len(rising) - i) * q for i, q in enumerate(rising) if q <= p)) for p in p_values]


def test_across_problems_it_agrees_with_scipy():
    table, means = (
        table_of(report_of("parametric", results_of(VALUES), differences="absolute"), "paired-t"),
        VALUES.mean(axis=2),
    )
    tests = [stats.ttest_rel(a, b) for a, b in combinations(means, 2)]
    expected = zip(tests, holm([test.pvalue for test in tests]), strict=True)
    np.testing.assert_allclose([row[1:] for row in table.data], [[t.statistic, t.pvalue, p] for t, p in expected])
    assert [row[-1] for row in table.marks] == ["worse", "better", "better"]


def test_with_two_algorithms_the_anova_is_the_paired_t_test():
    report = report_of("parametric", results_of(VALUES[:2]), differences="absolute")
    expected = stats.ttest_rel(*VALUES[:2].mean(axis=2)).pvalue
    assert [row[-1] for row in table_of(report, "anova").data] == pytest.approx([expected] * 2, rel=1e-6, abs=0)


@pytest.mark.parametrize("variances", ["unequal", "equal"])
def test_a_control_that_the_data_chose_is_adjusted_over_all_pairs(variances):
    raw = [stats.ttest_ind(a, b, equal_var=variances == "equal").pvalue for a, b in combinations(VALUES[:, 3], 2)]
    chosen, named = (
        report_of("parametric", results_of(VALUES), variances=variances, control=control) for control in (None, "A2")
    )
    assert table_of(chosen, "t-tests").columns == ["A1", "A3"]
    np.testing.assert_allclose(table_of(chosen, "t-tests").data[3], holm(raw)[::2])
    np.testing.assert_allclose(table_of(named, "t-tests").data[3], holm(raw[::2]))
    assert table_of(named, "anova-by-problem").data[3][0] == pytest.approx(stats.f_oneway(*VALUES[:, 3]).statistic)


@pytest.mark.parametrize(("direction", "better", "worse"), [("min", "A3", "A2"), ("max", "A2", "A3")])
@pytest.mark.parametrize("folds", [None, 12])
def test_direction_turns_the_claims_round(direction, better, worse, folds):
    report = report_of("parametric", results_of(VALUES), control="A1", direction=direction, folds=folds)
    assert f"A1 is significantly better than {better}; and significantly worse than {worse}." in said(report)
    tally = table_of(report, "tally")
    plus, minus, _ = (dict(zip(tally.columns, row, strict=True)) for row in tally.data)
    assert plus[better] > 0 == plus[worse]
    assert minus[worse] > 0 == minus[better]


def test_shared_folds_get_the_corrected_test_and_no_anova():
    report = report_of("parametric", results_of(VALUES[:2]), folds=4)
    gaps = VALUES[0, 0] - VALUES[1, 0]
    t = gaps.mean() / np.sqrt((1 / 12 + 1 / 3) * gaps.var(ddof=1))
    assert table_of(report, "t-tests").data[0] == pytest.approx([2 * stats.t(11).sf(abs(t))])
    assert "anova-by-problem" not in [table.id for table in report.tables]


def test_the_advice_comes_before_any_result():
    findings = report_of("parametric", results_of(np.exp(3 * VALUES))).findings
    assert ["parametric tests are not safe" in finding.text for finding in findings[1:4]] == [True, True, False]


def test_an_algorithm_with_only_means_stays_out_of_the_tests_on_runs():
    values = VALUES.copy()
    values[2, :, 1:] = np.nan
    report = report_of("parametric", results_of(values))
    assert (len(table_of(report, "paired-t").index), table_of(report, "t-tests").columns) == (3, ["A1"])
    assert "one run only: A3" in report.notes[0]


def test_an_infinite_result_is_never_dropped_to_make_a_test_possible():
    report = report_of("parametric", hard_case("infinite"), differences="absolute")
    assert np.isnan(table_of(report, "paired-t").data[1][0])
    assert "only the signs" in table_of(report, "paired-t").caption
    assert "some differences are infinite" in said(report)


def test_all_tied_shows_no_evidence():
    report = report_of("parametric", hard_case("all-tied"))
    assert [row[-1] for row in table_of(report, "paired-t").data] == [1, 1, 1]
    assert table_of(report, "tally").data == [[0, 0], [0, 0], [5, 5]]


def test_one_value_each_is_refused():
    with pytest.raises(InputError, match="at least 2 problems"):
        report_of("parametric", results_of(VALUES[:, :1, :1]))


@every_awkward_case
@pytest.mark.parametrize("design", ["independent", "resamples"])
def test_awkward_results(case, design):
    report = sound_report("parametric", replace(AWKWARD[case](), design=design))
    assert "problems, " in report.findings[1].text
