"""Tests on tables of counts."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tacostat.errors import InputError
from tacostat.stats.discrete import hypergeometric_distribution
from tacostat.stats.mann_whitney import EXACT_LIMIT, mann_whitney
from tacostat.stats.quantiles import sign_test
from tacostat.stats.sided import ALTERNATIVES, Sided
from tacostat.stats.simulation import shuffles, simulate_null, simulated_p_value
from tacostat.stats.tails import ChiSquare, Method, chosen_method
from tacostat.stats.ties import Floats

# R's fisher.test takes tables this close in probability as equally likely.
_EQUALLY_LIKELY = 1 + 1e-7


@dataclass(frozen=True, slots=True)
class Contingency:
    test: ChiSquare
    c: float
    phi: float


def expected_counts(table: Floats) -> Floats:
    return np.asarray(np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum())


def pearson_chi_square(table: Floats) -> ChiSquare:
    """Compute Pearson's χ², without Yates's correction. No row or column may be empty."""
    expected = expected_counts(table)
    rows, columns = table.shape
    return ChiSquare(float((np.square(table - expected) / expected).sum()), (rows - 1) * (columns - 1))


def simulated_chi_square_p_value(table: Floats, expected: Floats) -> float:
    """Find Pearson's p-value among random tables with the same totals, for counts too small for χ².

    A single row of counts is drawn in proportion to the expected ones.
    """
    from scipy import stats

    counts = table.astype(np.int64)

    def statistics(tables: NDArray[np.number]) -> Floats:
        return np.asarray((np.square(tables - expected) / expected).reshape(len(tables), -1).sum(axis=1))

    def draw(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
        if counts.ndim == 1:
            return statistics(rng.multinomial(counts.sum(), expected / expected.sum(), shape[0]))
        margins = counts.sum(axis=1), counts.sum(axis=0)
        return statistics(stats.random_table.rvs(*margins, size=shape[0], random_state=rng))

    null = simulate_null(draw, table.size, shuffles(table.size), 0)
    return float(simulated_p_value(statistics(table[None])[0], null))


def contingency_coefficient(table: Floats) -> Contingency:
    _require_rows(table)
    if not table.any(axis=0).all():
        raise InputError("A column of the table holds only zeros. Leave it out.")
    test, total = pearson_chi_square(table), float(table.sum())
    return Contingency(test, math.sqrt(test.statistic / (test.statistic + total)), math.sqrt(test.statistic / total))


def multinomial_equality(table: Floats) -> ChiSquare:
    """Test whether the rows have the same proportions. Categories that none of them shows are dropped."""
    _require_rows(table)
    seen = table[:, table.any(axis=0)]
    if seen.shape[1] < 2:
        raise InputError("The test needs counts in at least 2 columns.")
    return pearson_chi_square(seen)


def fisher_exact(table: Floats) -> Sided:
    """Run Fisher's exact test. Two-sided sums the tables that are no more likely than the observed one, as R does."""
    a, b, c, d = _four_cells(table)
    support, chances = hypergeometric_distribution(a + b + c + d, a + b, a + c)
    test = Sided.from_distribution(a, support, chances)
    as_rare = chances[chances <= chances[support == a].sum() * _EQUALLY_LIKELY].sum()
    return replace(test, p_values={**test.p_values, "two-sided": min(1.0, float(as_rare))})


def mcnemar(table: Floats, *, method: Method = "auto") -> Sided:
    _, b, c, _ = _four_cells(table)
    return sign_test(b, c, method=method)


def ordered_equality(table: Floats, *, method: Method = "auto") -> Sided:
    """The first row's rank sum, the columns being rising categories. Large counts are never listed one by one."""
    if len(table) != 2:
        raise InputError(f"The test needs exactly 2 rows, and the table has {len(table)}.")
    _require_rows(table)
    (m, n), ties = table.sum(axis=1), table.sum(axis=0)
    total = m + n
    if chosen_method(method, within_limit=total <= EXACT_LIMIT, limit=f"a total of at most {EXACT_LIMIT}") == "exact":
        x, y = (np.repeat(np.arange(len(row)), row.astype(np.intp)) for row in table)
        tests = {side: mann_whitney(x, y, alternative=side, method=method) for side in ALTERNATIVES}
        p_values = {side: float(test.p_value) for side, test in tests.items()}
        return Sided(float(tests["less"].rank_sum), p_values, tests["less"].method)
    centred = np.cumsum(ties) - (ties + total) / 2
    variance = m * n * (ties @ np.square(centred)) / (total * (total - 1))
    lead = float(table[0] @ centred)
    return replace(Sided.from_normal(lead, 0, variance, continuity=0.5), statistic=float(lead + m * (total + 1) / 2))


def _require_rows(table: Floats) -> None:
    if not table.any(axis=1).all():
        raise InputError("A row of the table holds only zeros. Every sample needs an observation.")


def _four_cells(table: Floats) -> list[int]:
    if table.shape != (2, 2):
        raise InputError(f"The test needs a 2 × 2 table, and this one is {table.shape[0]} × {table.shape[1]}.")
    return [int(count) for count in table.ravel()]
