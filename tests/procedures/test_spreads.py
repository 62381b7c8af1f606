"""No test of independent samples' ranks takes a difference in spread for a lead, however its numbers arrive."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tacostat import compare, run_test
from tests.procedures.asking import ask
from tests.support import ROOT

# Eleven of fifteen coin tosses fell on one side, which happens in one experiment of eight.
WIDE = [88.1234567, 90.3, 91.7, 93.2, 94.4, 95.9, 96.4, 97.3, 97.7, 98.1, 98.8, 104.9, 106.5, 113.4, 116.2]
NARROW = (np.linspace(99.5, 100.5, 51) + 1e-7 * np.pi).tolist()
OF_RANKS = [
    "mann-whitney",
    "wilcoxon-rank-sum",
    "van-der-waerden",
    "two-sample-median",
    "control-median",
    "kolmogorov-smirnov-two-sample",
    "bayesian-imprecise-rank-sum",
    "dunn",
]


def inputs(test, first, second):
    return {"groups": [first, second]} if test == "dunn" else {"x": first, "y": second}


def arriving(way, test, first, second, **options):
    if way == "json":
        return ask(test, **inputs(test, first, second), **options)
    if way == "numbers":
        return run_test(test, **inputs(test, first, second), **options).to_dict()
    return run_test(test, {"A": first, "B": second}, axes="run", **options).to_dict()


@pytest.mark.parametrize("direction", ["min", "max"])
@pytest.mark.parametrize("way", ["json", "numbers", "results"])
@pytest.mark.parametrize("test", OF_RANKS)
def test_a_wide_sample_that_fell_on_one_side_wins_no_claim(test, way, direction):
    assert stats.binomtest(11, 15).pvalue > 0.1 < stats.ttest_ind(WIDE, NARROW, equal_var=False).pvalue
    # Each statistic is misled by a design of its own.
    first, second = {"control-median": (NARROW, WIDE), "two-sample-median": (WIDE, NARROW[:15])}.get(
        test, (WIDE, NARROW)
    )
    options = {"direction": direction}
    found = arriving(way, test, first, second, **options)
    (lead,) = found["withheld"]
    assert (found["claims"], lead["depends_on"]) == ([], "spreads")
    assert found["conclusion"].startswith("No claim is made that")
    assert "reports" not in found["conclusion"]

    classic = arriving(way, test, first, second, **options, **lead["choices"][0]["options"])
    assert [claim["better"] for claim in classic["claims"]] == [lead["better"]]
    # The rank sum's classic p-value is R's, which is not exact for so many values.
    for field in ("statistic", "adjusted", "lower", *["p_value"] * ("rank_sum" not in found)):
        assert found.get(field) == classic.get(field)


def test_the_numbers_stay_the_textbook_ones():
    found, expected = ask("mann-whitney", x=WIDE, y=NARROW), stats.mannwhitneyu(WIDE, NARROW, method="exact")
    assert (found["statistic"], found["p_value"]) == pytest.approx((expected.statistic, expected.pvalue))
    assert found["conclusion"].startswith("No claim is made that x is lower than y")


@pytest.mark.parametrize("test", OF_RANKS)
def test_a_clear_lead_is_claimed_whatever_the_spreads(test):
    found = ask(test, **inputs(test, [value - 40 for value in WIDE], NARROW), direction="min")
    assert (len(found["claims"]), found["withheld"]) == (1, [])


def test_a_one_sided_test_is_checked_on_one_side():
    assert stats.binomtest(13, 18, alternative="greater").pvalue < 0.05 < stats.binomtest(13, 18).pvalue
    request = {"x": [*WIDE, 85.2, 92.1, 108.1], "y": NARROW, "direction": "min"}
    assert [len(ask("mann-whitney", **request, alternative=side)["claims"]) for side in ("less", "two-sided")] == [1, 0]


def test_a_withheld_pair_of_typed_groups_has_no_mark():
    found = run_test("dunn", groups=[WIDE, NARROW], alpha=0.01)
    assert found.table("pairs", part="signs").iloc[0, -1] == "?"
    assert found.table("pairs", part="marks").isna().all(axis=None)


@pytest.mark.parametrize("seed", range(40))
def test_typed_numbers_get_the_verdict_of_the_reports(seed):
    rng = np.random.default_rng(seed)
    runs = {"A": rng.normal(97, 6, 10), "B": rng.normal(100, 1, 40)}
    report = compare(runs, "runs", axes="run", direction="min")
    found = run_test("mann-whitney", x=runs["A"], y=runs["B"], direction="min")
    assert (len(found.claims), len(found.withheld)) == (len(report.claims), len(report.withheld))


@pytest.mark.parametrize(
    ("test", "sizes", "deviations"),
    [
        ("van-der-waerden", (10, 51), (20, 1)),
        # The rank sum varies less than usual here, and these statistics vary more.
        ("control-median", (20, 51), (1, 20)),
        ("kolmogorov-smirnov-two-sample", (20, 30), (1, 4)),
        # The wide groups have one spread, and the narrow one pushes their ranks to both ends.
        ("dunn", (10, 10, 100), (20, 20, 1)),
    ],
)
def test_false_claims_stay_near_alpha(test, sizes, deviations):
    def share_with_claim(method):
        rng, claimed = np.random.default_rng(0), []
        for _ in range(200):
            groups = [
                rng.normal(200, deviation, size).tolist() for size, deviation in zip(sizes, deviations, strict=True)
            ]
            samples = {"groups": groups} if test == "dunn" else inputs(test, *groups)
            claimed.append(bool(ask(test, **samples, direction="min", method=method)["claims"]))
        return np.mean(claimed)

    assert share_with_claim("auto") < 0.09 < 0.15 < share_with_claim("classic")


@pytest.mark.parametrize("test", OF_RANKS)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([0] * 12, [1] * 12),
        ([0] * 12, [1, 3] * 6),
        ([1e-310 * i for i in range(12)], [1e-300 * i for i in range(1, 13)]),
        ([-1.7e308 + 1e306 * i for i in range(12)], [1.7e308 - 1e307 * i for i in range(12)]),
    ],
)
def test_constant_and_extreme_samples_that_do_not_overlap_keep_their_claim(test, first, second):
    assert len(ask(test, **inputs(test, first, second), direction="min")["claims"]) == 1


@pytest.mark.parametrize("test", ["mann-whitney", "van-der-waerden", "dunn"])
def test_one_failure_of_the_rival_does_not_end_the_check(test):
    runs = {"A": WIDE, "B": [*NARROW, "NaN"]}
    rows = [(name, "F1", run, error) for name, errors in runs.items() for run, error in enumerate(errors)]
    frame = pd.DataFrame(rows, columns=["algorithm", "problem", "run", "error"])
    found = run_test(test, frame, missing="worst").to_dict()
    assert any("failed" in note for note in found["notes"])
    assert (found["claims"], [lead["depends_on"] for lead in found["withheld"]]) == ([], ["spreads"])


def test_a_lead_that_the_reports_claim_across_problems_is_not_withheld_for_spreads():
    file = ROOT / "tests/data/verdicts/rival-with-gaps.csv"
    found = run_test("kolmogorov-smirnov-two-sample", file, x="New", y="Old", direction="min")
    assert ([claim["better"] for claim in found.claims], found.withheld) == (["Old"], [])
