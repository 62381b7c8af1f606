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
