"""Tests that compare independent samples by counting their values on each side of a median."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tacostat.stats.counts import pearson_chi_square
from tacostat.stats.discrete import hypergeometric_distribution, log_choose
from tacostat.stats.sided import Sided
from tacostat.stats.tails import ChiSquare
from tacostat.stats.ties import Floats, rounded


def median_sides(values: Floats) -> NDArray[np.intp]:
    """Give 1 for each value above the median, -1 below it and 0 on it.

    The middle values are never averaged, which could round or overflow.
    """
    keys = rounded(values)
    middles = [(len(keys) - 1) // 2, len(keys) // 2]
    low, high = np.partition(keys, middles)[middles]
    return np.asarray((keys > low).astype(np.intp) - (keys < high))


def two_sample_median(x: Floats, y: Floats) -> Sided:
    """Counts the x strictly above the pooled median."""
    above = median_sides(np.concatenate([x, y])) > 0
    return Sided.from_distribution(
        int(above[: len(x)].sum()), *hypergeometric_distribution(len(above), int(above.sum()), len(x))
    )


def control_median(x: Floats, control: Floats) -> Sided:
    """Counts the x below the control's upper middle value. Those equal to it count against each alternative."""
    m, n, keys = len(x), len(control), rounded(x)
    position = n // 2
    cut = np.partition(rounded(control), position)[position]
    below, up_to = int((keys < cut).sum()), int((keys <= cut).sum())
    counts = np.arange(m + 1)
    ways = log_choose(counts + position, position) + log_choose(m - counts + n - position - 1, n - position - 1)
    weights = np.exp(ways - ways.max())
    return Sided.from_tails(below, weights[below:].sum() / weights.sum(), weights[: up_to + 1].sum() / weights.sum())


def median_table(groups: Sequence[Floats]) -> Floats:
    """Count each group's values strictly above the pooled median (first row), and the rest (second row)."""
    sizes = np.array([len(group) for group in groups])
    above = np.bincount(np.repeat(np.arange(len(groups)), sizes), weights=median_sides(np.concatenate(groups)) > 0)
    return np.stack([above, sizes - above], dtype=np.float64)


def extended_median(groups: Sequence[Floats]) -> ChiSquare:
    """Compute Pearson's χ² on the `median_table`."""
    table = median_table(groups)
    return pearson_chi_square(table) if table[0].any() else ChiSquare(0.0, len(groups) - 1)
