import numpy as np
import pytest

from tacostat.stats.digits import Printing, grouped, within_rounding

FULL = np.pi * np.arange(1, 5)


def ties(short, other, index=0):
    """Whether one of a source's values ties with another value, which is printed in full."""
    printing = Printing.of(np.array([short, np.resize(FULL, len(short))]))
    return printing is not None and within_rounding(
        np.array(short[index]), np.array(other), *(printing[i] for i in (0, 1))
    )


@pytest.mark.parametrize(
    ("short", "other", "tied"),
    [
        ([31.415926], 31.41592635, True),
        ([31.415925], 31.4159256, False),
        # This one is also how float32 spells the other.
        ([31.415926], 31.4159266, True),
        ([0.0, 31.41593], 1e-60, False),
        ([3.00e2, 1.23e-2, 4.56e1], 300.4, True),
        ([1.00e1, 1.23e-2, 4.56e1], 9.97, False),
        ([2.48e4, 5.23e2, 1.17e6], 24823.9, True),
        ([0.0, 0.012, 0.125, 0.007], 0.0004, True),
        ([0.0, 1.23e-2, 4.56e1], 1e-9, False),
        ([5.0, 7.0, 12.0], 5.4, False),
        ([100.0], 100.0001, False),
        ([100.0], 100.00000012, True),
        ([1234567891.0], 1234567891.4, False),
        ([5.0, 105.0, 1150.0], 5.4, False),
        ([24823.0, 31007.0], 24823.4, False),
        ([5.5, 0.25, 7.0], 5.54, False),
        ([np.inf, 1.23], 1e308, False),
        ([1.23e-310, 4.56], 1.234e-310, True),
    ],
)
def test_only_rounding_is_a_tie(short, other, tied):
    assert ties(short, other) == tied


@pytest.mark.parametrize("form", ["%.2e", "%.4e", "%.7e", "%.3f", "%.6f", "%.5g"])
def test_any_value_ties_with_itself_printed_and_not_with_the_next_printed_value(form):
    full = np.random.default_rng(0).lognormal(2, 2, 200)
    short = np.char.mod(form, full).astype(float)
    printing = Printing.of(np.array([short, full]))
    assert within_rounding(short, full, printing[0], printing[1]).all()
    assert not within_rounding(short, full + 1.01 * printing[0].steps(full), printing[0], printing[1]).any()
    assert printing[0].rounded(full, short) == pytest.approx(short, rel=1e-12)


def test_sources_that_print_alike_have_no_ties():
    assert Printing.of(np.array([[9.99, 1.23e-5], [10.0, 4.56e-3]])) is None


def test_a_half_goes_the_way_that_is_asked():
    three_digits = Printing(np.array(3.0), np.array(np.inf), np.array(0.0))
    assert three_digits.rounded(np.array([1.235, 1.235]), np.array([1.0, 2.0])) == pytest.approx([1.23, 1.24])


def test_groups_do_not_chain():
    runs = np.array([1.2, 1.0, np.nan, 1.1, 1.3, np.inf]).reshape(1, 2, 1, 3)
    assert grouped(runs, 0.1).ravel() == pytest.approx([1.2, 1.0, np.nan, 1.0, 1.2, np.inf], nan_ok=True)
