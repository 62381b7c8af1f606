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
