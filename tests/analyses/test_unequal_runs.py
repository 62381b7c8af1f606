"""Neither the numbers of runs nor the gaps may make identical algorithms differ."""

import numpy as np
import pytest

from scripts import calibrate_claims as disturbed
from tacostat.results import Slice, merge
from tacostat.stats.bayesian_sign import bayesian_sign
from tacostat.stats.bayesian_signed_rank import bayesian_signed_rank
from tacostat.stats.subsamples import subsample_means
from tests.support import report_of, table_of

FEW = {"samples": 1000}
ACROSS = [
    ("paper", {}),
    ("posthoc", {}),
    ("posthoc", {"test": "nemenyi"}),
    ("nonparametric", {"differences": "relative"}),
    ("ablation", {"control": "A1"}),
    ("parametric", {}),
    ("bayesian", FEW),
    ("multiple-measures", FEW),
]


def few_against_many(seed=1, lead=0.0, algorithms=2):
    """Skewed errors from one distribution, of which the first algorithm has 4 runs and the others 51."""
    values = np.random.default_rng(seed).lognormal(0, 3, (algorithms, 40, 51))
    values[0] /= np.exp(lead)
    values[0, :, 4:] = np.nan
    return disturbed.results_of(values, gaps=False)


def across(report_id, results, **options):
    if report_id == "multiple-measures":
        results = merge([results.reslice(lambda _, name=name: Slice(name)) for name in ("error", "time")])
    report = report_of(report_id, results, **options)
    return report, [claim for claim in report.claims if claim.problem is None]


def said(report):
    return " ".join(finding.text for finding in report.findings)


@pytest.mark.parametrize(("report_id", "options"), ACROSS)
def test_fewer_runs_win_no_claim_but_a_real_lead_does(report_id, options):
    report, claims = across(report_id, few_against_many(), **options)
    assert (claims, [lead.depends_on for lead in report.withheld]) == ([], ["runs"])
    assert "equally many runs" in said(report)
    assert across(report_id, few_against_many(lead=4), **options)[1]


def test_the_paper_gives_the_cause_over_several_dimensions():
    parts = [few_against_many(seed).reslice(lambda _, seed=seed: Slice(None, seed)) for seed in (10, 30)]
    report = report_of("paper", merge(parts))
    assert (len(report.claims), len(report.withheld)) == (0, 3)
    prose = "".join(part for s in report.sections for p in s.paragraphs for part in p if isinstance(part, str))
    assert "not claimed, since it does not hold on means of equally many runs" in prose


def test_the_level_holds():
    assert sum(bool(report_of("posthoc", few_against_many(seed)).claims) for seed in range(40)) <= 4


def test_a_sample_of_runs_is_fair_and_ignores_their_order():
    rng = np.random.default_rng(0)
    values = np.zeros((1, 200, 10))
    values[..., 0] = 3
    means = subsample_means(values, 3, np.arange(200))
    assert set(means[0]) == {0, 1}
    assert means.mean() == pytest.approx(3 / 10, abs=0.05)
    order = rng.permutation(200)
    assert (subsample_means(rng.permuted(values, axis=2)[:, order], 3, order) == means[:, order]).all()


def with_worst_half_blank():
    values = np.random.default_rng(0).lognormal(0, 1, (3, 12, 40))
    values[0] = np.sort(values[0], axis=1)
    values[0, :, 20:] = np.nan
    return disturbed.results_of(values)


@pytest.mark.parametrize("report_id", ["posthoc", "nonparametric", "parametric", "runs"])
def test_an_overall_test_is_not_claimed_where_gaps_explain_it(report_id):
    assert "could explain it" in said(report_of(report_id, with_worst_half_blank()))
    assert "could explain it" not in said(report_of(report_id, with_worst_half_blank(), missing="skip"))


def test_nor_where_the_numbers_of_runs_do():
    assert "unequal numbers of runs could explain it" in said(report_of("posthoc", few_against_many(algorithms=3)))


def test_a_lead_is_withheld_just_where_some_value_of_its_gaps_would_undo_it():
    outcomes = set()
    for seed in range(12):
        rng = np.random.default_rng(seed)
        blanked = disturbed.blank_worst_runs(disturbed.errors(rng, 0.3, 2), rng, 2)
        huge = np.where(np.isnan(blanked), 1e30, blanked)
        with_gaps, filled = (bool(report_of("posthoc", disturbed.results_of(v)).claims) for v in (blanked, huge))
        outcomes.add((with_gaps, filled))
    assert outcomes == {(True, True), (False, False)}


@pytest.mark.parametrize("test", [bayesian_sign, bayesian_signed_rank])
def test_swapping_a_pair_mirrors_its_sampled_probabilities(test):
    differences = np.random.default_rng(0).normal(0.2, 1, (5, 14))
    one, other = test(differences, **FEW), test(-differences, **FEW)
    assert (one.left.tolist(), one.right.tolist()) == (other.right.tolist(), other.left.tolist())


def test_the_bayesian_friedman_test_marks_no_pair_that_it_does_not_claim():
    values = np.random.default_rng(3).lognormal(0, 1, (6, 10, 1))
    report = report_of("bayesian", disturbed.results_of(values), test="friedman", **FEW)
    table = table_of(report, "bayesian")
    assert (bool(report.claims), np.max(table.data) > 0.95) == (False, True)
    assert not any(map(any, table.marks))
