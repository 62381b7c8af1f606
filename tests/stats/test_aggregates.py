import itertools

import numpy as np
import pytest
from scipy import stats

from scripts.calibrate_intervals import NOISES, coverage
from tacostat.stats.aggregates import (
    _interquartile_means,
    aggregates,
    improvement,
    resampled_aggregates,
    resampled_improvements,
    score_profile,
)


def by_definition(scores):
    """The four aggregates of [..., problem, run], as Agarwal et al. (2021) define them."""
    means, pooled = scores.mean(axis=-1), scores.reshape(*scores.shape[:-2], -1)
    gap = 1 - np.minimum(pooled, 1).mean(axis=-1)
    return np.array([stats.trim_mean(pooled, 0.25, axis=-1), means.mean(axis=-1), np.median(means, axis=-1), gap])


def redrawn(scores, rng, samples=20_000):
    picks = rng.integers(scores.shape[1], size=(samples, *scores.shape))
    return scores[np.arange(len(scores))[:, None], picks]


@pytest.mark.parametrize("shape", [(26, 10), (5, 3), (7, 1), (1, 2), (4, 4)])
def test_point_values_follow_the_definitions(shape):
    scores = np.random.default_rng(0).lognormal(-0.5, 1, shape)
    np.testing.assert_allclose(aggregates(scores), by_definition(scores), 1e-12)


def test_a_problem_with_more_runs_weighs_no_more():
    # Twice each run of the second problem is the same evidence.
    uneven = np.array([[0.1, 0.9, 0.3, 0.7], [0.2, 1.4, np.nan, np.nan]])
    doubled = np.array([[0.1, 0.9, 0.3, 0.7], [0.2, 1.4, 0.2, 1.4]])
    np.testing.assert_allclose(aggregates(uneven)[1:], by_definition(doubled)[1:])
    assert aggregates(uneven)[0] == pytest.approx(stats.trim_mean(np.repeat(doubled, 3), 1 / 6))


def test_classic_intervals_are_those_of_a_plain_bootstrap():
    rng = np.random.default_rng(1)
    scores = rng.lognormal(-0.5, 0.7, (2, 8, 6)) + np.array([0, 1e6])[:, None, None]
    for own, found in zip(scores, resampled_aggregates(scores, 1, 20_000, rng, classic=True), strict=True):
        expected = np.quantile(by_definition(redrawn(own, rng)), [0.025, 0.975], axis=1)
        assert (np.abs(found.interval(0.95, classic=True) - expected) <= 0.03 * np.ptp(expected, axis=0)).all()


def test_on_one_problem_the_interval_of_the_mean_is_near_students():
    runs = np.random.default_rng(2).normal(size=12)
    (found,) = resampled_aggregates(runs[None, None], 1, 50_000, np.random.default_rng(0), classic=False)
    expected = stats.t.interval(0.95, 11, runs.mean(), stats.sem(runs))
    np.testing.assert_allclose(
        np.array(found.interval(0.95, classic=False))[:, 1], expected, atol=0.15 * stats.sem(runs)
    )


def test_a_difference_has_the_spread_of_both_though_the_draws_are_shared():
    scores = np.random.default_rng(3).normal(size=(1, 6, 8)).repeat(2, axis=0)
    first, second = resampled_aggregates(scores, 1, 20_000, np.random.default_rng(0), classic=True)
    expected = np.sqrt(2 * scores[0].var(axis=1).sum() / 8) / 6
    assert first.minus(second).errors[1].std() == pytest.approx(expected, rel=0.03)


def test_improvement_counts_every_pair_of_runs():
    rng = np.random.default_rng(4)
    x, y = rng.choice([0, 1, 2, -np.inf, np.inf, np.nan], (2, 30, 7))
    expected = [
        np.mean([(a > b) + (a == b) / 2 for a, b in itertools.product(p[~np.isnan(p)], q[~np.isnan(q)])])
        for p, q in zip(x, y, strict=True)
    ]
    np.testing.assert_allclose(improvement(x, y), expected)


def test_the_classic_interval_of_improvement_is_that_of_a_plain_bootstrap():
    rng = np.random.default_rng(5)
    x, y = rng.integers(0, 6, (2, 5, 6)).astype(float)
    y[:, 4:] = np.nan
    a, b = redrawn(x, rng)[..., None], redrawn(y[:, :4], rng)[..., None, :]
    expected = np.quantile(((a > b) + (a == b) / 2).mean(axis=(1, 2, 3)), [0.025, 0.975])
    found = resampled_improvements(np.array([[x, y]]), 20_000, rng, classic=True)[0].interval(0.95, classic=True)
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_pairs_that_share_draws_get_the_intervals_that_they_have_alone():
    pairs = np.random.default_rng(6).normal(size=(4, 2, 5, 6)) + np.arange(4)[:, None, None, None] * [[[0.4]], [[0]]]
    pairs[1, 1, 2], pairs[2, 0, :, 4:] = np.nan, np.nan
    together = resampled_improvements(pairs, 8_000, np.random.default_rng(0), classic=True)
    for (x, y), found in zip(pairs, together, strict=True):
        both = ~np.isnan(y).all(axis=1)
        x, y, rng = x[both][:, ~np.isnan(x[0])], y[both], np.random.default_rng(1)
        drawn = (redrawn(x, rng)[..., None] > redrawn(y, rng)[..., None, :]).mean(axis=(1, 2, 3))
        assert found.estimate == pytest.approx((x[..., None] > y[:, None]).mean())
        np.testing.assert_allclose(found.interval(0.95, classic=True), np.quantile(drawn, [0.025, 0.975]), atol=0.02)


def test_a_score_profile_counts_the_runs_above():
    shares, _ = score_profile(np.array([[0, 1, 2, 3], [2, np.nan, 5, np.nan]]), np.array([-1, 2, 5]))
    assert shares.tolist() == [1, (1 / 4 + 1 / 2) / 2, 0]


def test_with_three_runs_the_default_covers_and_the_percentile_interval_does_not():
    default, classic = coverage(NOISES["Normal"], 5, 3, trials=100).mean(axis=1)
    assert classic < 0.91 < 0.94 < default


@pytest.mark.parametrize("reach", [0.01, 2.5])
def test_each_resamples_iqm_is_the_trimmed_mean_of_its_runs_even_with_long_tails(reach):
    rng = np.random.default_rng(0)
    scores = rng.lognormal(0, 3, (20, 30))
    scores = (scores - np.median(scores)) / scores.max()
    counts = rng.multinomial(30, [1 / 30] * 30, (50, 20)).reshape(50, -1)
    expected = [stats.trim_mean(scores.ravel().repeat(own), 0.25) for own in counts]
    found = _interquartile_means((counts.T / 30).astype(np.float32), scores, reach)
    assert np.abs(found - expected).max() < 1e-3 * np.std(expected)
