import numpy as np
import pytest
from scipy import linalg, stats

from tacostat.errors import InputError
from tacostat.stats.anova import one_way_anova, repeated_measures_anova, unequal_variances_p_value
from tacostat.stats.moments import Moments
from tests.stats.records import check, records

ANSWERS = {"one-way-anova": one_way_anova, "repeated-measures-anova": repeated_measures_anova}


@records(*ANSWERS)
def test_reference(record):
    check(record, ANSWERS[record["test"]])


@pytest.mark.parametrize("scale", [1e-300, 1, 1e307])
def test_a_group_of_one_and_any_magnitude(scale):
    groups = [np.array([1.0]), np.array([2.0, 3.5]), np.array([4.0, 4.0, 7.0])]
    got = one_way_anova([group * scale for group in groups])
    assert got.p_value == pytest.approx(stats.f_oneway(*groups).pvalue)


@pytest.mark.parametrize("shape", [(12, 4), (3, 6)])
def test_epsilon_follows_the_eigenvalues_of_the_contrasts(shape):
    matrix = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1) ** 2
    roots = np.linalg.eigvalsh(np.cov(linalg.helmert(shape[1]) @ matrix.T))
    epsilon = roots.sum() ** 2 / (len(roots) * (roots**2).sum())
    got = repeated_measures_anova(matrix)
    assert got.epsilon == pytest.approx(epsilon)
    assert got.corrected_p_value == pytest.approx(stats.f(got.df * epsilon, got.df2 * epsilon).sf(got.statistic))


def test_a_huge_tied_row_is_as_any_tied_row():
    rows = np.random.default_rng(0).normal(size=(6, 3))
    huge, small = (repeated_measures_anova(np.vstack([rows, [level] * 3])) for level in (1e300, 0))
    assert huge == small


def test_differences_that_are_constant_in_decimals_are_refused():
    with pytest.raises(InputError, match="not the same in every row"):
        repeated_measures_anova(np.array([[0.3, 0.2], [0.2, 0.1], [1000.3, 1000.2]]))


def unequal(*groups, scale=1):
    return unequal_variances_p_value(Moments.of_groups([np.array(group, dtype=float) * scale for group in groups]))


@pytest.mark.parametrize("scale", [1e-300, 1, 1e306])
def test_unequal_variances_match_statsmodels(scale):
    # From statsmodels 0.15: anova_oneway(groups, use_var="bf").
    groups = [2, 19, 31, 44, 8], [10, 11, 12, 9, 10, 13, 11, 12], [7, 9, 8, 10, 9, 6, 8]
    assert unequal(*groups, scale=scale) == pytest.approx(0.20713676333286124)


@pytest.mark.parametrize("y", [[3, 9, 4, 12, 7], [0, 0, 0, 0]], ids=["varied", "constant"])
@pytest.mark.filterwarnings("ignore:Precision loss")
def test_two_groups_of_unequal_variance_get_welchs_t_test(y):
    x = [1, 2, 4]
    assert unequal(x, y) == pytest.approx(stats.ttest_ind(x, y, equal_var=False).pvalue)


def test_a_group_of_one_gets_the_others_variance_with_one_degree_of_freedom():
    # The squared standard error is 4/1 + 4/3, and Satterthwaite's df is (16/3)² / (4²/1 + (4/3)²/2).
    assert unequal([9], [1, 3, 5]) == pytest.approx(2 * stats.t(32 / 19).sf(6 / np.sqrt(16 / 3)))
