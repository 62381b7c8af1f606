"""Ranks within rows, beyond Friedman's test: an expected order of the columns, and rows with absent cells."""

from dataclasses import dataclass

import numpy as np

from tacostat.errors import InputError
from tacostat.stats.discrete import permuted_products
from tacostat.stats.ranks import midranks
from tacostat.stats.sided import Sided
from tacostat.stats.tails import ChiSquare, Method, chosen_method
from tacostat.stats.ties import Floats

PAGE_COLUMNS = 8
PAGE_ROWS = 50


@dataclass(frozen=True, slots=True)
class Durbin:
    test: ChiSquare
    concordance: float


def page(matrix: Floats, *, method: Method = "auto") -> Sided:
    """Page's test of a rise along the columns. Its exact p-value holds with ties, which SciPy's does not."""
    n, k = matrix.shape
    if k < 3:
        raise InputError("Page's test needs at least 3 columns. For two, use the sign test.")
    ranks, positions = midranks(matrix), np.arange(1.0, k + 1)
    statistic = float(ranks.sum(axis=0) @ positions)
    small, limit = k <= PAGE_COLUMNS and n <= PAGE_ROWS, f"at most {PAGE_COLUMNS} columns and {PAGE_ROWS} rows"
    if chosen_method(method, within_limit=small, limit=limit) == "asymptotic":
        variance = k * (k + 1) * np.square(ranks - (k + 1) / 2).sum() / 12
        return Sided.from_normal(statistic, n * k * (k + 1) ** 2 / 4, variance)
    # In half ranks, so that every sum is a whole number.
    least, distribution = 0, np.ones(1)
    for pattern, rows in zip(*np.unique(np.sort(2 * ranks), axis=0, return_counts=True), strict=True):
        sums = permuted_products(positions, pattern).astype(np.intp)
        row_distribution = np.bincount(sums - sums.min()) / len(sums)
        least += rows * sums.min()
        for _ in range(rows):
            distribution = np.convolve(distribution, row_distribution)
    return Sided.from_distribution(statistic, (least + np.arange(len(distribution))) / 2, distribution)


def durbin(matrix: Floats) -> Durbin:
    """Run Durbin's test on a balanced incomplete design, NaN being an absent cell. It is corrected for ties."""
    present, k = 1.0 - np.isnan(matrix), matrix.shape[1]
    per_row = present.sum(axis=1)
    together = (present.T @ present)[np.triu_indices(k, 1)]
    # Equal rows and equal pairs imply equal columns.
    if np.ptp(per_row) or np.ptp(together) or not together[0]:
        raise InputError(
            "Durbin's test needs a balanced design: as many values in every row, "
            "and every two columns together in equally many rows, at least one."
        )
    centred = np.nan_to_num(midranks(matrix) - (per_row[0] + 1) / 2)
    total = np.square(centred).sum()
    statistic = float((k - 1) * np.square(centred.sum(axis=0)).sum() / total) if total else 0.0
    return Durbin(ChiSquare(statistic, k - 1), float(statistic * (per_row[0] + 1) / (together[0] * (k**2 - 1))))
