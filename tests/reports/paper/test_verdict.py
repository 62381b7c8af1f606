import re

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tacostat.results import Results, Slice, merge
from tests.analyses.test_unequal_spreads import NARROW, WIDE
from tests.reports.paper.experiments import DIMENSIONS, EXPERIMENTS, at_dimensions, column, uneven, with_gaps
from tests.support import hard_case, random_results, report_of, table_of


def holm(raw):
    raw = np.asarray(raw)
    steps = np.arange(len(raw), 0, -1)
    return np.minimum(np.maximum.accumulate(np.sort(raw) * steps), 1)[raw.argsort().argsort()]


def overall(report):
    return {(claim.better, claim.worse) for claim in report.claims if claim.scope.dimension is None}


def test_the_p_values_are_scipys_adjusted_by_holm():
    first, *rivals = EXPERIMENTS["means"].values.reshape(4, 20)
    raw = [stats.wilcoxon((first - rival) / (first + rival), method="exact").pvalue for rival in rivals]
    report = report_of("paper", EXPERIMENTS["means"], control="A1")
    assert list(column(table_of(report, "summary"), "Adjusted p").values())[1:] == pytest.approx(holm(raw))
    customary = [stats.wilcoxon(rival - first, alternative="greater").statistic for rival in rivals]
    assert [row[:2] for row in table_of(report, "wilcoxon").data] == [[plus, 210 - plus] for plus in customary]


def test_the_overall_verdict_averages_each_functions_dimensions():
    values = np.exp(np.random.default_rng(3).normal(size=(3, 4, 15)) + 0.4 * np.arange(4)[:, None])
    gains = (2 * (values[:, 1:] - values[:, :1]) / (values[:, 1:] + values[:, :1])).mean(axis=0)
    summary = table_of(report_of("paper", at_dimensions(values), control="A"), "summary")

    def cells(name):
        return list(column(summary, name).values())[1:]

    assert cells("Adjusted p") == pytest.approx(holm(stats.wilcoxon(gains, method="exact", axis=1).pvalue))
    assert cells("Wins") == (gains > 0).sum(axis=1).tolist()
    ranks = stats.rankdata(values, axis=1)
    assert list(column(summary, "Mean rank").values()) == pytest.approx(ranks.mean(axis=(0, 2)))
    assert list(column(summary, "Mean rank, dimension 20").values()) == pytest.approx(ranks[1].mean(axis=1))

    # Of 15 values, the 95% interval runs from the 26th Walsh average to the 26th from the end (Wilcoxon's table).
    walsh = np.sort([[(a + b) / 2 for i, a in enumerate(row) for b in row[i:]] for row in gains])
    for name, gain in (
        ("Ratio", np.median(walsh, axis=1)),
        ("95% CI from", walsh[:, 25]),
        ("95% CI to", walsh[:, -26]),
    ):
        assert cells(name) == pytest.approx((2 + gain) / (2 - gain))


def test_repeating_a_dimension_adds_no_evidence():
    one = np.exp(np.random.default_rng(1).normal(size=(2, 12)) + np.c_[[0, 0.5]])
    twice, often = (table_of(report_of("paper", at_dimensions([one] * count)), "summary") for count in (2, 6))
    expected = stats.wilcoxon((one[0] - one[1]) / one.sum(axis=0)).pvalue
    assert [column(table, "p-value")["B"] for table in (twice, often)] == pytest.approx([expected] * 2)


def test_a_lead_too_small_for_any_one_dimension_can_show_overall():
    # At each dimension A wins 14 problems and loses 7, by the same margin; no problem is lost at two.
    values = np.ones((3, 2, 21))
    values[:, 1] = np.where(np.arange(21) % 3 == np.c_[0:3], 0.5, 2)
    results = at_dimensions(values)
    claims = report_of("paper", results).claims
    assert [(claim.better, claim.scope.axes) for claim in claims] == [("A", {})]
    assert claims[0].p_value == pytest.approx(2.0**-20)


def test_the_overall_verdict_ignores_units_and_a_third_algorithm():
    rng = np.random.default_rng(2)
    values = np.exp(rng.normal(size=(3, 3, 20)) + np.c_[[0, 0.6, 0.1]])
    scaled = values * 10.0 ** rng.integers(-6, 7, (3, 1, 20))
    scaled[:, 2, :7], scaled[2, 2] = np.nan, np.nan

    def against_b(table):
        summary = table_of(report_of("paper", at_dimensions(table), control="A"), "summary")
        return [column(summary, name)["B"] for name in ("Wins", "Ratio", "95% CI from")]

    assert against_b(scaled) == pytest.approx(against_b(values[:, :2]))


def test_an_overall_lead_that_depends_on_gaps_is_withheld():
    results = with_gaps(random_results(2, 24, 2, DIMENSIONS, step=2), 0, 10)
    report = report_of("paper", results)
    assert not report.claims
    assert ("A1", None) in {(found.claim.better, found.claim.scope.dimension) for found in report.withheld}
    assert overall(report_of("paper", results, missing="skip")) == {("A1", "A2")}
    assert ("A1", "A2") not in overall(report_of("paper", results, missing="worst"))


def test_an_algorithm_that_lacks_a_dimension_is_compared_on_the_others():
    values = np.add.outer([[1.0, 2, 3], [1, 2, np.nan]], np.arange(14.0))
    report = report_of("paper", at_dimensions(values), control="A", missing="skip")
    assert overall(report) == {("A", "B"), ("A", "C")}


@pytest.mark.parametrize("shape", [(5, 12, 1, None), (4, 14, 1, DIMENSIONS), (4, 3, 12, None)])
def test_with_no_true_difference_a_claim_is_made_in_at_most_alpha_of_the_trials(shape):
    trials = 300
    reports = (report_of("paper", random_results(*shape, step=0, seed=seed), control="A1") for seed in range(trials))
    assert 0 < sum(bool(report.claims) for report in reports) <= stats.binom.ppf(0.99, trials, 0.05)


def test_the_choice_of_tests_ignores_the_results():
    tables = ([table.id for table in report_of("paper", random_results(step=step)).tables] for step in (0, 3))
    assert next(tables) == next(tables)


def test_the_verdict_opens_with_the_overall_result():
    findings = [finding.text for finding in report_of("paper", uneven(), control="Algorithm-A").findings]
    assert findings[1].startswith("Over all dimensions, Algorithm-A is significantly better than")
    assert any("The 5 verdicts share α = 0.05" in text and "p ≤ 0.01." in text for text in findings)


def test_the_verdict_says_for_which_metrics_each_claim_holds():
    values = np.add.outer([[0, 1, 1, 0], [0, 1, -1, 0]], np.arange(2.0, 16))[..., None]
    results = Results.from_array(values, "ABCD", [f"P{number}" for number in range(14)], [Slice("GD"), Slice("IGD")])
    assert [finding.text for finding in report_of("paper", results, control="A").findings[1:4]] == [
        "A is significantly better than B for GD and IGD, and than C for GD.",
        "A is significantly worse than C for IGD.",
        "No metric gives evidence of a difference between A and D.",
    ]


def test_a_loss_is_said_as_plainly_as_a_win():
    findings = [finding.text for finding in report_of("paper", hard_case("same-order"), direction="max").findings]
    assert re.match(r"\S+ is significantly worse than", findings[1])
    assert "no wins, no ties and 60 losses" in findings[2]


def test_a_fragile_conclusion_is_stated():
    # Six wins of six are just significant, and five of five are not.
    report = report_of("paper", Results.from_array([range(1, 7), range(10, 16)], "AB", "PQRSTU"))
    assert any("difference from B is fragile" in finding.text for finding in report.findings)


def test_a_mean_is_never_tested_as_a_run():
    report = report_of("paper", merge([random_results(2, 1, 60), Results.from_array([1e9], ["Mean"], ["F01"])]))
    assert column(table_of(report, "summary"), "p-value")["Mean"] is None
    assert "Mean" not in {name for claim in report.claims for name in (claim.better, claim.worse)}


def test_one_algorithm_is_no_comparison():
    with pytest.raises(InputError, match="needs 2 algorithms"):
        report_of("paper", random_results(1))


def test_a_dimension_with_no_result_at_all_is_left_out():
    values = np.add.outer([[1.0, 2], [np.nan, np.nan]], np.arange(12.0))
    report = report_of("paper", at_dimensions(values), control="A")
    assert [(claim.better, claim.scope.dimension) for claim in report.claims] == [("A", 10)]


def test_the_summary_of_several_settings_names_unequal_spreads_as_a_cause():
    values = np.full((2, 2, 1, len(NARROW)), np.nan)
    values[:, 0, 0, : len(WIDE)], values[:, 1, 0] = WIDE, NARROW
    report = report_of("paper", at_dimensions(values), missing="skip")
    assert {lead.depends_on for lead in report.withheld} == {"spreads"}
    (summary,) = (finding.text for finding in report.findings if finding.text.startswith("Some differences"))
    assert "unequal spreads" in summary
