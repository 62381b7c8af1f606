"""On one problem, a difference in spread alone may not make a winner."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from scripts.calibrate_claims import results_of
from scripts.calibrate_spreads import share_with_claim
from tacostat import compare, run_test
from tacostat.stats.unequal_spreads import share_p_values, unequal_spreads_p_values
from tests.support import report_of

# Eight of ten coin tosses fell on one side, which happens in one experiment of nine.
WIDE = [88.1234567, 91.7, 93.2, 95.9, 96.4, 97.3, 98.1, 98.8, 106.5, 113.4]
NARROW = np.linspace(99.5, 100.5, 51) + 1e-7 * np.pi


def runs_of(first, second):
    values = np.full((2, 1, max(len(first), len(second))), np.nan)
    values[0, 0, : len(first)], values[1, 0, : len(second)] = first, second
    return results_of(values, gaps=False)


@pytest.mark.parametrize("report_id", ["paper", "runs"])
@pytest.mark.parametrize("direction", ["min", "max"])
def test_a_wide_sample_that_fell_on_one_side_wins_no_claim(report_id, direction):
    assert stats.mannwhitneyu(WIDE, NARROW).pvalue < 0.01
    report = report_of(report_id, runs_of(WIDE, NARROW), direction=direction)
    (lead,) = report.withheld
    assert (list(report.claims), lead.depends_on) == ([], "spreads")
    assert "unequal spreads" in " ".join(finding.text for finding in report.findings)
    settled = report_of(report_id, runs_of(WIDE, NARROW), direction=direction, **lead.choices[0].options)
    assert [claim.better for claim in settled.claims] == ["A1" if direction == "min" else "A2"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([1.01, 0.98, 1.02, 0.97, 1.03], [91.3, 108.2, 99.7, 117.1, 84.9]),
        ([0, 0, 0, 0, 0], [0.013, 1.7, 29.3, 210.9, 4.8]),
        ([1.01, 0.98, 1.02, 0.97, 1.03], [91.3, 108.2, 99.7, 117.1, np.inf]),
    ],
)
def test_a_clear_lead_of_five_runs_is_claimed_whatever_the_spreads(first, second):
    report = report_of("runs", runs_of(first, second), direction="min", alpha=0.01)
    assert [claim.better for claim in report.claims] == ["A1"]


def test_the_single_test_withholds_the_same_lead():
    frame, options = {"A": WIDE, "B": NARROW}, {"axes": "run", "direction": "min"}
    assert [lead["depends_on"] for lead in run_test("mann-whitney", frame, **options).withheld] == ["spreads"]
    settled = run_test("mann-whitney", frame, method="classic", **options)
    assert [claim["better"] for claim in settled.claims] == ["A"] and "reports" not in settled.conclusion


@pytest.mark.parametrize(
    ("first", "second", "direction"),
    [
        ([7542] * 30, [7542] * 20 + [7547, 7549, 7560, 7565, 7571, 7590, 7602, 7618, 7657, 8400], "min"),
        ([0.951, 0.952, 0.953, 0.954, 0.955], [0.941, 0.932, 0.925, 0.913, 0.502], "max"),
    ],
)
def test_a_rivals_worst_runs_do_not_weaken_a_lead(first, second, direction):
    assert [claim.better for claim in report_of("runs", runs_of(first, second), direction=direction).claims] == ["A1"]


def test_false_claims_stay_near_alpha():
    assert share_with_claim((10, 51, 20), "auto", 0, 200) < 0.09
    assert share_with_claim((10, 51, 20), "classic", 0, 200) > 0.2


def test_a_share_of_whole_trials_gets_the_sign_test():
    wins = np.arange(11)
    expected = [stats.binomtest(int(count), 10).pvalue for count in wins]
    assert share_p_values(wins / 10, 10) == pytest.approx(expected)


def test_the_variance_is_that_of_normal_samples():
    rng = np.random.default_rng(3)
    wide, narrow = rng.normal(0, 4, (4000, 40)), rng.normal(0, 1, (4000, 200))
    trials = 1 / (4 * np.var(stats.mannwhitneyu(wide, narrow, axis=1).statistic / 8000))
    # With one mean, Welch's test has nothing to add.
    x, y = stats.zscore(wide[:1], axis=1, ddof=1) * 4, stats.zscore(narrow[:1], axis=1, ddof=1)
    found = unequal_spreads_p_values(x, y, np.array([0.62]))
    assert found == pytest.approx(share_p_values(np.array([0.62]), trials), rel=0.1)


def test_a_withheld_lead_is_not_called_no_evidence():
    values = np.full((2, 2, len(NARROW)), np.nan)
    values[0, :, : len(WIDE)], values[1] = [WIDE, np.divide(WIDE, 2)], NARROW
    report = report_of("paper", results_of(values, gaps=False), direction="min")
    assert (len(report.claims), len(report.withheld)) == (1, 1)
    assert "no evidence" not in " ".join(finding.text for finding in report.findings)


@pytest.mark.parametrize(("worst", "doubt"), [(np.nan, "gaps"), (np.inf, "spreads")])
def test_blanking_or_failing_the_worst_runs_creates_no_claim(worst, doubt):
    values = np.array([[[*np.linspace(88.12345, 98.8, 8), worst, worst]], [NARROW[:10]]]).repeat(2, axis=1)
    values[0, 1, -2:] = 106.5, 113.4
    report = report_of("runs", results_of(values), direction="min")
    assert list(report.claims) == []
    assert {lead.claim.problem: lead.depends_on for lead in report.withheld} == {"F01": doubt, "F02": "spreads"}


def test_one_failure_of_the_rival_does_not_end_the_check():
    report = report_of("runs", runs_of(WIDE, [*NARROW, np.inf]), direction="min")
    assert (list(report.claims), [lead.depends_on for lead in report.withheld]) == ([], ["spreads"])


def test_classic_lifts_the_check_from_a_single_test_with_gaps_as_from_the_reports():
    errors = [*WIDE[:4], "NaN", *WIDE[4:7], "NaN", WIDE[7], *NARROW[:10]]
    frame = pd.DataFrame(
        {"algorithm": [*"A" * 10, *"B" * 10], "problem": "F1", "run": [*range(10)] * 2, "error": errors}
    )
    assert run_test("mann-whitney", frame).claims == compare(frame, "runs").claims == []
    for found in (run_test("mann-whitney", frame, method="classic"), compare(frame, "runs", method="classic")):
        assert [claim["better"] for claim in found.claims] == ["A"]
