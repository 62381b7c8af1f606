from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tacostat.errors import InputError
from tacostat.stats.pairs import pairs_of
from tacostat.stats.signed_rank import signed_rank, signed_rank_rows, signed_rank_without_each, smallest_p_value
from tacostat.stats.ties import Rows

differences = st.lists(st.integers(-5, 5), min_size=1, max_size=10)


@given(differences)
def test_exact_tails_equal_enumeration(d):
    kept = np.array([value for value in d if value])
    ranks = stats.rankdata(np.abs(kept))
    sums = np.array([np.dot(signs, ranks) for signs in product((0, 1), repeat=len(kept))])
    observed = ranks[kept > 0].sum()
    lower, upper = np.mean(sums <= observed), np.mean(sums >= observed)
    assert signed_rank(d, alternative="less").p_value == pytest.approx(lower)
    assert signed_rank(d, alternative="greater").p_value == pytest.approx(upper)
    assert signed_rank(d).p_value == pytest.approx(min(1, 2 * lower, 2 * upper))


@given(differences, st.randoms(), st.sampled_from(["auto", "asymptotic", "classic"]))
def test_order_does_not_matter_and_mirroring_swaps_the_tails(d, random, method):
    test = signed_rank(d, alternative="less", method=method)
    mirrored = signed_rank([-value for value in random.sample(d, len(d))], alternative="greater", method=method)
    assert (mirrored.r_minus, mirrored.p_value) == (test.r_plus, test.p_value)


@pytest.mark.parametrize("method", ["auto", "classic"])
@pytest.mark.parametrize(("problems", "levels"), [(9, 4), (30, 400), (50, 10**9), (102, 60), (301, 10**9)])
def test_batches_equal_single_tests(problems, levels, method):
    matrix = np.random.default_rng(problems).integers(levels, size=(problems, 4)) / 10
    pairs = pairs_of(4)
    matrix[1:3, 0] = np.nan
    differences = np.concatenate(list(Rows.of(matrix.T).differences(pairs)))
    whole = signed_rank_rows([differences], method=method)
    singles = [signed_rank(*matrix[~np.isnan(matrix[:, a])].T[[a, b]], method=method) for a, b in pairs]
    np.testing.assert_allclose(whole.p_value, [single.p_value for single in singles], rtol=1e-12)
    without = signed_rank_without_each(differences, method=method)
    for row in range(0, problems, 1 + problems // 30):
        afresh = signed_rank_rows([np.delete(differences, row, axis=1)], method=method)
        for name in ("n", "positives", "r_plus", "p_value", "exact"):
            np.testing.assert_allclose(getattr(without, name)[:, row], getattr(afresh, name), rtol=1e-12, err_msg=name)


def test_differences_that_overflow_keep_their_order():
    test = signed_rank([1.7e308, -1.6e308, np.inf, np.inf, 1], [-1.7e308, 1.6e308, 0, np.inf, 0])
    assert (test.n, test.r_plus, test.r_minus) == (4, 8, 2)


def test_smallest_p_value_is_that_of_a_clean_sweep():
    assert signed_rank([1, 2, 2, 4, 5]).p_value == smallest_p_value(5) == 1 / 16


def test_exact_is_refused_past_its_limit():
    with pytest.raises(InputError, match="at most 300"):
        signed_rank(np.arange(1, 302), method="exact")
