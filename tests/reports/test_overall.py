from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tacostat.results import Reference, Results, Slice
from tests.reports.awkward_results import AWKWARD, every_awkward_case, sound_report
from tests.reports.reading import cell, column, figure_of, findings, matrix, results_of
from tests.support import random_results, report_of, table_of, with_statuses

REWARDS = np.random.default_rng(0).lognormal(5, 0.4, (3, 6, 8)) * np.array([1.5, 1, 1])[:, None, None]


def iqms(scores):
    return [stats.trim_mean(own, 0.25, axis=None) for own in scores]


def overall(results, **options):
    return table_of(report_of("overall", results, **options), "overall")


def with_references(results, values):
    return replace(results, references=tuple(map(Reference, results.problems, values)))


@pytest.mark.parametrize("direction", ["max", "min"])
def test_unbounded_values_are_normalised_by_their_range(direction):
    low, high = REWARDS.min(axis=(0, 2))[:, None], REWARDS.max(axis=(0, 2))[:, None]
    scores = (REWARDS - low if direction == "max" else high - REWARDS) / (high - low)
    report = report_of("overall", results_of(REWARDS), direction=direction)
    table = table_of(report, "overall")
    assert column(table, "IQM") == pytest.approx(iqms(scores))
    assert column(table, "Median") == pytest.approx(np.median(scores.mean(axis=2), axis=1))
    assert column(table, "Optimality gap") == pytest.approx(1 - scores.mean(axis=(1, 2)))
    assert "from 0 at the worst run of any algorithm to 1 at the best" in findings(report)


def test_weak_scores_and_intervals_are_pointed_out():
    def notes(values, **options):
        return " ".join(report_of("overall", results_of(values), direction="max", **options).notes)

    uneven = REWARDS.copy()
    uneven[:, 0, 6:] = np.nan
    cases = {"too narrow": REWARDS[..., :3], "all runs pooled": uneven, "count wins": REWARDS[:2, :, :1]}
    for words, values in cases.items():
        assert [other for other in cases if other in notes(values)] == [words]
    assert not any(words in notes(REWARDS) for words in cases)


def test_a_gain_in_bounded_scores_has_a_bounded_interval():
    apart = results_of([[[9, 10, 7]] * 2, [[0, 1, 3]] * 2])
    assert column(table_of(report_of("overall", apart, direction="max"), "gain"), "IQM gain high") == [1]


def test_bounded_scores_stay_as_given():
    accuracies = np.random.default_rng(1).uniform(60, 99, (2, 5, 4))
    table = overall(results_of(accuracies), direction="max")
    assert column(table, "IQM") == pytest.approx(iqms(accuracies))
    assert column(table, "Optimality gap") == pytest.approx(100 - accuracies.mean(axis=(1, 2)))


def test_small_returns_are_not_taken_for_percentages():
    returns = results_of(REWARDS / 20)
    assert "normalised on each problem" in findings(report_of("overall", returns, direction="max"))
    assert column(overall(returns, direction="max", normalise="none"), "Optimality gap") == [0, 0, 0]


def test_costs_as_given_are_best_when_lowest_and_have_no_gap():
    report = report_of("overall", results_of(REWARDS[:2]), normalise="none", direction="min")
    assert "Optimality gap" not in table_of(report, "overall").columns
    assert cell(table_of(report, "gain"), "A1", "IQM gain") == pytest.approx(np.subtract(*iqms(REWARDS[:2])))


def test_reference_values_and_baselines_give_ratios():
    known = np.arange(100.0, 106)
    results = with_references(results_of(REWARDS), known)
    assert column(overall(results, direction="max"), "IQM") == pytest.approx(iqms(REWARDS / known[:, None]))
    assert column(overall(results, direction="min"), "IQM") == pytest.approx(iqms(known[:, None] / REWARDS))
    by_baseline = REWARDS / REWARDS[1].mean(axis=1, keepdims=True)
    assert column(overall(results, direction="max", baseline="A2"), "IQM") == pytest.approx(iqms(by_baseline))


def test_a_ratio_that_does_not_exist_is_asked_about():
    with pytest.raises(InputError, match="no reference values") as raised:
        overall(results_of(REWARDS), normalise="reference")
    assert raised.value.questions[0].choices[1].options == {"baseline": "A1"}
    with pytest.raises(InputError, match="undefined on F01"):
        overall(with_references(results_of(REWARDS), range(6)), normalise="reference")


def test_the_chance_of_improvement_is_mann_whitneys_share():
    report = report_of("overall", results_of(REWARDS), direction="max")
    expected = stats.mannwhitneyu(REWARDS[0], REWARDS[2], axis=1).statistic.mean() / 64
    assert cell(table_of(report, "improvement"), "A1", "A3") == pytest.approx(expected)
    assert cell(table_of(report, "improvement"), "A3", "A1") == pytest.approx(1 - expected)
    assert cell(table_of(report, "gain"), "A3", "Improvement") == pytest.approx(expected)


def test_runs_that_never_overlap_are_not_called_certain():
    gain = table_of(report_of("overall", results_of([[[1, 2, 3]] * 2, [[7, 8, 9]] * 2])), "gain")
    assert cell(gain, "A2", "Improvement low") == pytest.approx(stats.binomtest(6, 6).proportion_ci().low)


def test_the_default_interval_is_wider_than_the_percentile_one_and_repeats():
    results = results_of(REWARDS[..., :3])
    default, classic = (matrix(overall(results, method=method)) for method in ("auto", "classic"))
    assert (default[:, 1] < classic[:, 1]).all()
    assert (default[:, 2] > classic[:, 2]).all()
    np.testing.assert_array_equal(default, matrix(overall(results)))


def test_single_values_and_folds_have_no_interval():
    for results in (results_of(REWARDS[..., 0]), replace(results_of(REWARDS), design="folds", folds=8)):
        report = report_of("overall", results)
        assert np.isnan(column(table_of(report, "overall"), "IQM low")).all()
        assert any("no intervals" in note for note in report.notes)


def test_a_failed_run_scores_the_worst_whatever_it_measured():
    results = with_statuses(results_of([[[0, 2]], [[4, 6]]]), ["crash", "", "", ""])
    assert column(overall(results), "Mean") == [0.5, 0.25]


def test_a_learning_curve_is_followed_as_recorded():
    slices = [Slice("reward", None, step) for step in (10, 20, 30)]
    results = Results.from_array([[1, 0], [10, 4], [2, 6]], ["Peak", "Steady"], ["walk"], slices)
    report = report_of("overall", results, normalise="none")
    assert table_of(report, "iqm-by-milestone").data == [[1, 0], [10, 4], [2, 6]]
    assert "changes once: Peak from milestone 10; Steady from milestone 30" in findings(report)
    assert figure_of(report, "iqm-curves").plot().series[0].y == [1, 10, 2]


def test_no_normalising_changes_a_claim():
    results = random_results(3, 12, 5, step=0.8)
    claims = [report_of("overall", results, normalise=way).claims for way in ("none", "range")]
    assert claims[0] == claims[1] == report_of("posthoc", results).claims != []


@every_awkward_case
def test_awkward_results(case):
    sound_report("overall", AWKWARD[case](), samples=1000)
