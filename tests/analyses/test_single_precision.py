"""Storing one algorithm's results as float32 makes no winner."""

import numpy as np
import pandas as pd
import pytest

import tacostat

# Shares of 150 cases that single precision rounds upwards, however it is then printed.
SHARES = np.arange(76, 150) / 150
UPWARDS = SHARES[(SHARES.astype(np.float32) > SHARES) & (SHARES.astype(np.float32).astype(str).astype(float) > SHARES)]
SPELLINGS = {
    "a float32 column": lambda values: values.astype(np.float32),
    "widened": lambda values: values.astype(np.float32).astype(np.float64),
    "printed to nine digits": lambda values: [float(f"{value:.8e}") for value in values.astype(np.float32)],
}


def claims(a, b):
    frame = pd.DataFrame({"A": a, "B": b}).rename_axis("problem")
    return [claim["better"] for claim in tacostat.compare(frame, "posthoc", direction="max").claims]


@pytest.mark.parametrize("stored", SPELLINGS.values(), ids=SPELLINGS)
def test_the_same_values_in_two_precisions_tie(stored):
    assert len(UPWARDS) > 10
    assert claims(stored(UPWARDS), UPWARDS) == []


@pytest.mark.parametrize("stored", SPELLINGS.values(), ids=SPELLINGS)
def test_a_small_lead_that_single_precision_can_show_stands(stored):
    assert claims(stored(UPWARDS + 1e-5), UPWARDS) == ["A"]


def test_whole_numbers_that_single_precision_could_hold_are_exact():
    costs = 12_345_671 + 1_000 * np.arange(12)
    assert claims(costs + 1.0, costs + 0.123456789) == ["A"]


def test_halves_of_large_whole_numbers_are_exact():
    costs = np.random.default_rng(0).integers(2_200_000, 8_000_000, 15)
    assert claims(costs + 1.5, costs + 0.0) == ["A"]


@pytest.mark.parametrize("stored", SPELLINGS.values(), ids=SPELLINGS)
def test_a_rival_printed_to_six_digits_ties_too(stored):
    shares = SHARES[SHARES.round(6) > SHARES + 1e-7]
    assert len(shares) > 10
    assert claims(stored(shares), shares.round(6)) == []


@pytest.mark.parametrize("spelling", [".17g", ".6g", ".2f"])
def test_runs_that_all_reach_one_optimum_tie_in_single_precision(spelling):
    optima = np.random.default_rng(0).uniform(1000, 9000, 60 if spelling == ".17g" else 12)
    values = {"GPU": optima.astype(np.float32), "CPU": np.array([float(format(x, spelling)) for x in optima])}
    runs = {name: own[:, None].repeat(12, axis=1) for name, own in values.items()}
    assert tacostat.compare(runs, "runs", axes=["problem", "run"], direction="min").claims == []


def claims_on_runs(a, b):
    return tacostat.compare({"A": a, "B": b}, "runs", axes=["problem", "run"], direction="min").claims


def furthest_apart(values, spelling, side, count=20):
    """Pick the values whose float32 lies furthest to one side of their printed form."""
    printed = np.array([float(format(x, spelling)) for x in values])
    at = np.argsort(side * (printed - values.astype(np.float32)))[:count]
    return values[at].astype(np.float32).astype(np.float64), printed[at]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("spelling", [".9g", ".8g", ".7g", ".6g", ".6f"])
def test_no_step_of_the_printed_format_parts_a_value_from_its_float32(spelling, side):
    single, printed = furthest_apart(np.random.default_rng(0).uniform(0.5, 1, 5000), spelling, side)
    assert claims(single, printed) == []
    assert claims_on_runs(single[:, None].repeat(12, axis=1), printed[:, None].repeat(12, axis=1)) == []


@pytest.mark.parametrize("side", [1, -1])
def test_a_half_that_float32_moved_ties_with_either_neighbour(side):
    single, printed = furthest_apart(np.arange(101, 200) / 200, ".2f", side, 12)
    assert claims(single, printed) == []
    assert claims_on_runs(single[:, None].repeat(12, axis=1), printed[:, None].repeat(12, axis=1)) == []


@pytest.mark.parametrize("spelling", [".17g", ".8g", ".7g", ".6g"])
def test_runs_keep_a_small_lead_that_single_precision_can_show(spelling):
    random = np.random.default_rng(0)
    runs = random.uniform(0.5, 1, (12, 1)) + random.normal(0, 1e-5, (2, 12, 30))
    printed = np.char.mod(f"%{spelling}", runs[1]).astype(float)
    found = claims_on_runs((runs[0] - 2e-5).astype(np.float32), printed)
    assert [claim["better"] for claim in found] == ["A"] * 12


@pytest.mark.parametrize("spelling", [".17g", ".9g", ".8g"])
@pytest.mark.parametrize("span", [(0.5, 1), (1, 2), (50, 100), (8200, 9999)], ids=str)
def test_a_few_values_that_only_may_be_float32_tie_too(span, spelling):
    optima = np.random.default_rng(1).uniform(*span, (10, 1)).repeat(12, axis=1)
    assert claims_on_runs(optima.astype(np.float32), np.char.mod(f"%{spelling}", optima).astype(float)) == []


def test_two_sources_with_seven_digits_differ_in_the_last_one_beside_a_third_format():
    optima = np.round(np.random.default_rng(0).uniform(8200, 9999, (10, 1)), 3).repeat(12, axis=1)
    runs = {"A": optima, "B": np.round(optima + 0.001, 3), "C": optima * np.pi}
    found = tacostat.compare(runs, "runs", axes=["problem", "run"], direction="min").claims
    assert sum((claim["better"], claim["worse"]) == ("A", "B") for claim in found) == 10


@pytest.mark.parametrize("spelling", [".17g", ".8g", ".7g"])
@pytest.mark.parametrize("spread", [1e-5, 3e-5, 1e-4, 1e-3])
def test_equal_algorithms_whose_runs_span_a_few_steps_of_float32_stay_equal(spread, spelling):
    random = np.random.default_rng(0)
    runs = random.uniform(300, 301, (60, 1)) + random.normal(0, spread, (2, 60, 51))
    printed = np.char.mod(f"%{spelling}", runs[1]).astype(float)
    # Each problem is tested at 0.05, and more than 8 of 60 then come by chance in 0.3% of experiments.
    assert len(claims_on_runs(runs[0].astype(np.float32), printed)) <= 8


@pytest.mark.parametrize("spelling", [".17g", ".6g"])
@pytest.mark.parametrize("ceiling", [1, 100, 512])
@pytest.mark.parametrize("sign", [1, -1])
def test_equal_algorithms_that_saturate_where_the_step_changes_stay_equal(sign, ceiling, spelling):
    random = np.random.default_rng(0)
    runs = sign * ceiling * (1 - random.exponential(3e-7, (2, 60, 30)))
    runs[:, -10:] = np.pi * 10.0 ** random.integers(-3, 3, (10, 1))
    printed = np.char.mod(f"%{spelling}", runs[1]).astype(float)
    assert len(claims_on_runs(np.char.mod("%.6e", runs[0]).astype(float), printed)) <= 8
    assert len(claims_on_runs(runs[0].astype(np.float32), printed)) <= 8


def test_tying_keeps_the_order_of_runs_just_below_a_power_of_ten():
    a = np.pi * 10.0 ** np.arange(-3, 3)[:, None] + np.zeros((6, 30))
    b = a.copy()
    a[0], b[0] = -100, -100 + 1e-5 * np.r_[np.linspace(0.6, 1.4, 20), np.linspace(1.7, 4.5, 10)]
    assert "B" not in [claim["better"] for claim in claims_on_runs(np.char.mod("%.6e", a).astype(float), b)]


def test_the_largest_float_as_a_mark_of_failure_ties_with_no_result():
    runs = np.random.default_rng(0).uniform(1, 2, (8, 1)).repeat(12, axis=1)
    failing = runs.copy()
    failing[0] = np.finfo(float).max
    assert [claim["better"] for claim in claims_on_runs(runs.astype(np.float32), failing)] == ["A"]


def test_sums_worked_out_in_float32_tie_with_the_exact_ones():
    terms = np.random.default_rng(0).uniform(0, 1, (40, 30))
    single, double = ((x**2).sum(axis=1, keepdims=True).repeat(12, axis=1) for x in (terms.astype(np.float32), terms))
    assert claims_on_runs(single, double) == []
