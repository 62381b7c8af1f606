"""Where the textbook p-value misses its level, the conclusion rests on one that holds it."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tests.procedures.asking import ask
from tests.reports.awkward_results import results_of
from tests.support import report_of, table_of

FIRST = np.eye(1, 20)


def rates(test, draw, trials=100):
    """The shares of data sets that the textbook p-value rejects, and that the conclusion does."""
    rng = np.random.default_rng(0)
    answers = [ask(test, **{name: np.asarray(v).tolist() for name, v in draw(rng).items()}) for _ in range(trials)]
    assert all(found["significant"] == ("no evidence" not in found["conclusion"]) for found in answers)
    return np.mean([(found["p_value"] <= 0.05, found["significant"]) for found in answers], axis=0)


@pytest.mark.parametrize("test", ["shapiro-wilk", "lilliefors", "anderson-darling", "kolmogorov-smirnov"])
def test_rounding_is_not_taken_for_a_bad_fit_but_skew_is(test):
    textbook, calibrated = rates(test, lambda rng: {"x": rng.normal(size=60).round()}, 60)
    assert textbook > 0.8
    assert calibrated <= 0.05
    assert rates(test, lambda rng: {"x": (2 * rng.exponential(size=60)).round()}, 20)[1] > 0.8


@pytest.mark.parametrize("x", [[0] * 20 + [1] * 20, [0] * 20 + [*np.linspace(0.5, 3, 20) ** 1.1]])
def test_two_outcomes_or_a_pile_at_the_optimum_are_not_rounding(x):
    assert ask("shapiro-wilk", x=x)["significant"]


def test_a_sample_without_ties_has_only_the_textbook_p_value():
    assert "calibrated_p_value" not in ask("shapiro-wilk", x=[1, 2, 4, 8, 16])
    assert "calibrated_p_value" not in ask("runs-up-down", x=[1, 4, 2, 8, 16])


@pytest.mark.parametrize("test", ["shapiro-wilk", "lilliefors", "dagostino-pearson"])
@pytest.mark.parametrize(("method", "key"), [("auto", "calibrated_p_value"), ("classic", "p_value")])
def test_the_report_on_assumptions_gives_the_single_tests_p_value(test, method, key):
    runs = np.random.default_rng(1).normal(size=20).round()
    report = report_of("assumptions", results_of(runs[None, None]), method=method)
    assert table_of(report, test).data[0][0] == pytest.approx(ask(test, x=runs.tolist())[key])


def test_dagostinos_p_value_is_that_of_scipys_simulation():
    x = [0.1, 0.25, 0.3, 0.45, 0.7, 1.0, 1.9, 4.2]
    expected = stats.monte_carlo_test(
        x,
        np.random.default_rng(5).standard_normal,
        lambda sample, axis: stats.normaltest(sample, axis=axis).statistic,
        alternative="greater",
        n_resamples=40_000,
    )
    assert ask("dagostino-pearson", x=x)["calibrated_p_value"] == pytest.approx(expected.pvalue, abs=0.002)


@pytest.mark.parametrize("alternative", ["less", "greater"])
def test_tied_runs_up_and_down_match_enumeration(alternative):
    def count(values):
        steps = [step for step in np.sign(np.diff(values)) if step]
        return 1 + np.count_nonzero(np.diff(steps))

    x = [1, 2, 2, 1, 3, 3, 1]
    null = np.array([count(order) for order in permutations(x)])
    expected = np.mean(null <= count(x) if alternative == "less" else null >= count(x))
    assert ask("runs-up-down", x=x, alternative=alternative)["calibrated_p_value"] == pytest.approx(expected, abs=0.02)


def test_a_link_through_z_alone_is_no_partial_correlation():
    def draw(rng):
        z = rng.normal(size=200)
        return {"x": z + rng.normal(size=200), "y": z + rng.normal(size=200), "z": z}

    textbook, calibrated = rates("partial-correlation", draw)
    assert textbook > 0.5
    assert calibrated <= 0.09


def test_the_partial_correlations_p_value_is_that_of_the_regression_of_normal_scores():
    x, y, z = np.random.default_rng(2).normal(size=(3, 15)).cumsum(axis=0).round(1)
    a, b, c = (stats.norm.ppf(stats.rankdata(values) / 16) for values in (x, y, z))
    design = np.column_stack([a, c, np.ones(15)])
    slopes, (residual,), *_ = np.linalg.lstsq(design, b)
    t = slopes[0] / np.sqrt(residual / 12 * np.linalg.inv(design.T @ design)[0, 0])
    found = ask("partial-correlation", x=x.tolist(), y=y.tolist(), z=z.tolist(), alternative="greater")
    assert found["calibrated_p_value"] == pytest.approx(stats.t.sf(t, 12))


def test_the_commonest_pattern_is_judged_by_the_exact_test():
    found = ask("multiple-measures-glrt", x=[[1, 1]] * 7 + [[1, -1]], y=[[0, 0]] * 8)
    assert found["p_value"] < 0.05
    assert (found["calibrated_p_value"], found["significant"]) == (pytest.approx(stats.binomtest(7, 8).pvalue), False)


def test_the_bayesian_friedman_tests_p_value_matches_enumeration_of_its_statistic():
    def distance(ranks):
        points = np.vstack([np.zeros(3), np.array(ranks) - 2])
        return points.mean(axis=0) @ np.linalg.pinv(np.cov(points.T), rtol=1e-9) @ points.mean(axis=0)

    matrix = [(1, 2, 3), (1, 3, 2), (1, 2, 3), (2, 1, 3)]
    null = np.array([distance([matrix[0], *rows]) for rows in product(permutations((1, 2, 3)), repeat=3)])
    expected = np.mean(null >= distance(matrix) - 1e-9)
    assert ask("bayesian-friedman", matrix=matrix)["calibrated_p_value"] == pytest.approx(expected, abs=0.02)


def test_the_bayesian_friedman_test_finds_an_effect_on_few_more_rows_than_columns():
    matrix = np.random.default_rng(0).normal(size=(12, 10)) + 1.5 * np.arange(10)
    assert ask("bayesian-friedman", matrix=matrix.tolist())["significant"]


@pytest.mark.parametrize(
    ("test", "request_", "expected"),
    [
        ("extended-median", {"groups": [[7, 8, 9], [1, 2, 6], [3, 4, 5]]}, 18 / 126),
        ("multinomial-equality", {"table": [[3, 0, 0], [0, 3, 0]]}, 2 / 20),
        ("chi-square-goodness-of-fit", {"table": [4, 0]}, 2 / 16),
    ],
)
def test_small_counts_get_the_chance_of_so_uneven_a_table(test, request_, expected):
    found = ask(test, **request_)
    assert found["p_value"] < 0.05
    assert found["calibrated_p_value"] == pytest.approx(expected, abs=0.015)


def test_the_published_standard_error_changes_the_numbers_but_not_the_conclusion():
    request = {"matrix": np.random.default_rng(0).normal(size=(9, 4)).tolist(), "ranking": "aligned-ranks"}
    default, published = (
        ask("friedman-post-hoc", **request),
        ask("friedman-post-hoc", **request, standard_error="published"),
    )
    assert published["se"] < default["se"]
    assert (published["calibrated_adjusted"], published["conclusion"]) == (default["adjusted"], default["conclusion"])


@pytest.mark.parametrize("test", ["multinomial-equality", "contingency-coefficient"])
def test_a_table_too_large_to_simulate_is_refused(test):
    with pytest.raises(InputError, match="Merge the rarest"):
        ask(test, table=[[10**9, 10**9, 1]] * 8)


@pytest.mark.parametrize(
    ("test", "draw"),
    [
        ("independent-t", lambda rng, lead: {"x": rng.normal(lead, 5, 10), "y": rng.normal(0, 1, 51)}),
        ("one-way-anova", lambda rng, lead: {"groups": rng.normal(0, [10, *[1] * 19], (12, 20)).T + lead * FIRST.T}),
        (
            "repeated-measures-anova",
            lambda rng, lead: {"matrix": rng.normal(0, [10, *[1] * 19], (12, 20)) + lead * FIRST},
        ),
    ],
)
def test_unequal_variances_are_not_taken_for_unequal_means(test, draw):
    textbook, calibrated = rates(test, lambda rng: draw(rng, 0), 300)
    assert textbook > 0.15
    assert calibrated < 0.08
    assert rates(test, lambda rng: draw(rng, 15), 20)[1] > 0.8


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize("x", [[2, 19, 31, 44], [12.4, 12.5, 12.6]], ids=["Welch's is larger", "Student's is larger"])
def test_students_test_concludes_on_the_larger_of_scipys_two_p_values(x, alternative):
    y = [10, 11, 12, 9, 10, 13, 11, 12]
    student, welch = (stats.ttest_ind(x, y, equal_var=equal, alternative=alternative).pvalue for equal in (True, False))
    found = ask("independent-t", x=x, y=y, alternative=alternative)
    assert (found["p_value"], found["calibrated_p_value"]) == pytest.approx((student, max(student, welch)))


def test_students_test_names_no_winner_that_welchs_does_not():
    found = ask("independent-t", x=[2, 19, 31, 44], y=[10, 11, 12, 9] * 5, direction="min")
    assert found["p_value"] < 0.01
    assert found["claims"] == []


def test_the_parametric_report_gives_the_single_anovas_calibrated_p_value():
    matrix = np.random.default_rng(2).normal(50, [8, 1, 1], (12, 3))
    report = report_of("parametric", results_of(matrix.T[:, :, None]), differences="absolute")
    found = ask("repeated-measures-anova", matrix=matrix.tolist())
    assert [row[-1] for row in table_of(report, "anova").data] == pytest.approx(
        [found["p_value"], found["calibrated_p_value"]]
    )
