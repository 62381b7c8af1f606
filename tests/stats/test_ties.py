from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tacostat.stats.pairs import pairs_of
from tacostat.stats.ranks import midranks, sorted_ranks
from tacostat.stats.ties import Rows, difference, rounded

exponents = st.integers(-300, 295)
digits = st.integers(-(10**11), 10**11)


def at_twelve_digits(value):
    return float(f"{value:.11e}")


@given(digits, exponents, st.integers(-50, 50))
def test_noise_in_the_last_bits_never_breaks_a_tie(whole, exponent, steps):
    value = float(f"{whole}e{exponent}")
    assert rounded(value * (1 + steps * 2.0**-52)) == rounded(value) == pytest.approx(value, rel=1e-15, abs=0)


@pytest.mark.parametrize("exponent", [-305, -30, 0, 11, 12, 30, 308])
def test_rounding_up_to_a_power_of_ten_ties_with_it(exponent):
    assert rounded(float(f"9.9999999999997e{exponent - 1}")) == rounded(float(f"1e{exponent}"))


def test_a_value_rounds_alike_whatever_shares_its_batch():
    values = np.random.default_rng(0).lognormal(0, 5, 70_000)
    assert rounded(values).tolist() == rounded([1e200, 1e-310, *values])[2:].tolist()


def test_the_twelfth_digit_counts_and_there_is_no_floor():
    keys = rounded([1.00000000001, 1.0, 1e-30, 5e-324, 0.0, np.inf, np.finfo(float).max])
    assert len(set(keys.tolist())) == 7


@given(digits, digits, exponents)
def test_differences_are_those_of_decimal_arithmetic(a, b, exponent):
    exact = at_twelve_digits(float(Decimal(a - b).scaleb(exponent)))
    assert difference(float(f"{a}e{exponent}"), float(f"{b}e{exponent}")) == rounded(exact)


def test_equal_values_and_equal_infinities_differ_by_zero():
    assert difference([0.1 + 0.2, np.inf, np.inf, 1], [0.3, np.inf, 1, np.inf]).tolist() == [0, 0, np.inf, -np.inf]


def test_differences_of_columns_come_in_the_order_of_their_pairs():
    matrix, pairs = np.random.default_rng(0).normal(size=(3000, 7)).round(1), pairs_of(7)
    batched = np.vstack(list(Rows.of(matrix.T).differences(pairs)))
    np.testing.assert_array_equal(batched, difference(matrix.T[pairs[:, 0]], matrix.T[pairs[:, 1]]))


@given(st.lists(st.sampled_from([-1, 0, 0.3, 2, np.inf, np.nan]), min_size=2, max_size=12))
def test_ranks_and_their_variance_agree_with_scipy(values):
    expected = stats.rankdata(values, nan_policy="omit")
    np.testing.assert_array_equal(midranks([values, values[::-1]]), [expected, expected[::-1]])
    present = expected[~np.isnan(expected)]
    variance = sorted_ranks(np.array(values, dtype=float)).variance(np.array(len(present)))
    assert variance == pytest.approx(present.var(ddof=1) if len(present) > 1 else 0)


def test_every_size_of_number_is_rounded_at_its_twelfth_digit():
    mantissas = ("1.00000000000049", "1.00000000000951", "9.99999999999449", "4.56789012345678")
    values = [float(f"{mantissa}e{exponent}") for exponent in range(-305, 308) for mantissa in mantissas]
    values += [2.0**exponent * (1 + 1e-7 / 3) for exponent in range(-1010, 1023)]
    assert rounded(values).tolist() == pytest.approx([at_twelve_digits(value) for value in values], rel=1e-15, abs=0)
