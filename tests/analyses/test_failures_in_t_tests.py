"""A failed run has no size, so the t tests fall back on signs or ranks."""

import numpy as np
import pytest
from scipy import stats

from scripts.calibrate_claims import results_of
from tests.support import report_of, table_of


def with_failures(problems):
    """A1 is a little better where it finishes, and fails in 8 of its 10 runs."""
    values = np.random.default_rng(0).normal(10, 1, (2, problems, 10))
    values[0] = values[1] - 0.5
    values[0, :, :8] = np.inf
    return values


def test_welchs_test_gives_way_to_mann_whitneys():
    values = with_failures(1)
    report = report_of("parametric", results_of(values), control="A1")
    expected = stats.permutation_test(
        np.split(stats.rankdata(values.ravel()), 2),
        lambda x, y, axis: x.sum(axis=axis),
        n_resamples=np.inf,
        vectorized=True,
    )
    assert table_of(report, "t-tests").data[0][0] == pytest.approx(expected.pvalue)
    assert [(claim.better, claim.worse) for claim in report.claims] == [("A2", "A1")]


def test_the_bayesian_t_test_takes_the_signs():
    options = {"test": "correlated-t", "folds": 10, "differences": "absolute"}
    report = report_of("bayesian", results_of(with_failures(1)), **options)
    signs = np.array([-1] * 8 + [1] * 2)
    better = stats.t.sf(0, 9, signs.mean(), signs.std(ddof=1) * np.sqrt(1 / 10 + 1 / 9))
    assert table_of(report, "bayesian").data[0] == pytest.approx([better, 0, 1 - better])


def test_the_paired_t_test_takes_the_signs():
    values = with_failures(1).transpose(0, 2, 1)
    report = report_of("parametric", results_of(values), differences="absolute")
    expected = stats.ttest_1samp([1] * 8 + [-1] * 2, 0)
    assert table_of(report, "paired-t").data[0][1:3] == pytest.approx([expected.statistic, expected.pvalue])


@pytest.mark.parametrize(
    ("report_id", "options"),
    [
        ("parametric", {}),
        ("parametric", {"folds": 10}),
        ("runs", {"folds": 10}),
        ("paper", {"folds": 10}),
        ("bayesian", {"folds": 10, "test": "correlated-t", "differences": "absolute", "rope": 0.1}),
    ],
)
def test_no_t_test_is_won_by_the_algorithm_that_fails_more(report_id, options):
    rival = np.random.default_rng(0).uniform(2, 3, (1, 10))
    values = np.stack([rival - 1, rival])
    values[0, 0, 0] = np.inf
    assert not report_of(report_id, results_of(values), **options).claims
    values[1, 0, 1:3] = np.inf
    assert [claim.better for claim in report_of(report_id, results_of(values), **options).claims] == ["A1"]
