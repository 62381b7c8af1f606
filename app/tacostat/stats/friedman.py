"""Do several algorithms differ over several problems? Friedman's test, aligned ranks and Quade's test."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from propcache.api import cached_property
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.discrete import all_orders, binomial_tails
from tacostat.stats.ranks import midranks
from tacostat.stats.simulation import permutation_null, simulated_p_value
from tacostat.stats.ties import Floats, deviations_from_mean, difference, headroom

Ranking = Literal["friedman", "aligned-ranks", "quade"]
Direction = Literal["min", "max"]

# Infinity has no mean. In aligned ranks it stands for a value far beyond all others, which `headroom` keeps lower.
_BEYOND_ALL = 8e307
# The most rows whose orders are enumerated, by the number of columns. Plain ranks share their sums, so more rows fit.
_EXACT_ROWS_OF_RANKS = {3: 10, 4: 6, 5: 4, 6: 3, 7: 2, 8: 2}
_EXACT_ROWS = {2: 16, 3: 6, 4: 4, 5: 3, 6: 2, 7: 2, 8: 2}
PERMUTED_CELLS = 64
"""Up to this size of table, the χ² and F approximations can reject too often."""


@dataclass(frozen=True, slots=True)
class PermutationTest:
    p_value: float
    exact: bool
    """Whether all orders of each row were counted, or only a seeded sample of them."""


@dataclass(frozen=True)
class Omnibus:
    """The test in its χ² form (Friedman, aligned ranks) and its F form (Iman-Davenport, Quade)."""

    ranking: Ranking
    scores: Floats
    """[problem, algorithm]."""
    mean_ranks: Floats
    chi_square: float
    chi_square_p_value: float
    f: float
    """Infinite where every row has the same scores; the p-value is then the exact chance of that."""
    f_p_value: float
    null_standard_error: float
    """Of the difference of two mean ranks, over all orders of each row's scores."""

    @property
    def problems(self) -> int:
        return len(self.scores)

    @property
    def df(self) -> int:
        return len(self.mean_ranks) - 1

    @property
    def df2(self) -> int:
        return (self.problems - 1) * self.df

    @property
    def concordance(self) -> float:
        """Kendall's W, from 0 to 1 where all rows agree."""
        return self.chi_square / (self.problems * self.df)

    @property
    def approximate_p_value(self) -> float:
        """The p-value of the form that is customary for the ranking."""
        return self.chi_square_p_value if self.ranking == "aligned-ranks" else self.f_p_value

    @cached_property
    def permutation(self) -> PermutationTest | None:
        """The test over the orders of each row's scores, for a table on which the approximations miss their level."""
        return _permutation_test(self.scores, self.ranking)

    @property
    def p_value(self) -> float:
        """The p-value that holds its level, on which every conclusion rests."""
        return self.permutation.p_value if self.permutation else self.approximate_p_value


def friedman(matrix: ArrayLike, *, ranking: Ranking = "friedman", direction: Direction = "min") -> Omnibus:
    """Test whether the columns (algorithms) differ over the rows (problems). All forms are corrected for ties.

    Friedman (1937); Hodges and Lehmann (1962); Quade (1979); Iman and Davenport (1980).
    """
    losses = checked_matrix(matrix) * (1 if direction == "min" else -1)
    return omnibus(_scores(losses, ranking), ranking)


def omnibus(scores: Floats, ranking: Ranking = "friedman") -> Omnibus:
    """Run the test on ready-made scores, such as the ranks within each row."""
    n, k = scores.shape
    centred = scores - scores.sum(axis=1, keepdims=True) / k
    total, column_sums = float(np.square(centred).sum()), centred.sum(axis=0)
    between = float(np.square(column_sums).sum())
    chi_square = (k - 1) * between / total if total else 0.0
    if total and (centred == centred[0]).all():
        tie_sizes = np.unique(centred[0], return_counts=True)[1]
        same_order = special.gammaln(tie_sizes + 1).sum() - special.gammaln(k + 1)
        f, f_p_value = np.inf, np.exp((n - 1) * same_order)
    else:
        f = (n - 1) * between / n / np.square(centred - column_sums / n).sum() if total else 0.0
        f_p_value = special.fdtrc(k - 1, (n - 1) * (k - 1), f) if total else 1.0
    divisor = n * (n + 1) / 2 if ranking == "quade" else n
    return Omnibus(
        ranking=ranking,
        scores=scores,
        mean_ranks=scores.sum(axis=0) / divisor,
        chi_square=chi_square,
        chi_square_p_value=float(special.chdtrc(k - 1, chi_square)),
        f=float(f),
        f_p_value=float(f_p_value),
        null_standard_error=float(np.sqrt(2 * total / (k - 1)) / divisor),
    )


def _permutation_test(scores: Floats, ranking: Ranking) -> PermutationTest | None:
    k = scores.shape[1]
    varied = scores[(scores != scores[:, :1]).any(axis=1)]
    if not len(varied):
        return None
    if k == 2 and ranking == "friedman":
        wins = int((varied[:, 0] < varied[:, 1]).sum())
        return PermutationTest(min(1.0, 2 * min(binomial_tails(wins, len(varied), 0.5))), exact=True)
    if varied.size > PERMUTED_CELLS:
        return None
    # Quade's scores are products of two mid-ranks, so four times any score is a whole number.
    rows = 4 * (varied - varied.min(axis=1, keepdims=True))
    if len(rows) <= (_EXACT_ROWS_OF_RANKS if ranking == "friedman" else _EXACT_ROWS).get(k, 0):
        return PermutationTest(_exact_p_value(rows.astype(np.intp)), exact=True)
    null = _shuffled_squares(tuple(sorted(map(tuple, np.sort(rows).tolist()))))
    return PermutationTest(float(simulated_p_value(_squared_column_sums(rows), null)), exact=False)


def _squared_column_sums(tables: Floats) -> Floats:
    """Sum the squares of each table's column sums. Both forms of the test rise with this, for given rows."""
    return np.asarray(np.square(tables.sum(axis=-2)).sum(axis=-1))


@lru_cache(maxsize=32)
def _shuffled_squares(rows: tuple[tuple[float, ...], ...]) -> Floats:
    """Draw the null distribution. It is cached, since all tables of one size without ties share it."""
    return permutation_null(np.array(rows), _squared_column_sums)


def _exact_p_value(rows: NDArray[np.intp]) -> float:
    k = rows.shape[1]
    # The statistic is the same for any order of the column sums, so they are kept sorted and alike ones are merged.
    sums = rows[:1]
    ways: Floats = np.ones(1)
    for row in rows[1:-1]:
        reached = np.sort(sums[:, None] + row[all_orders(k).T]).reshape(-1, k)
        sums, alike = np.unique(reached, axis=0, return_inverse=True)
        ways = np.bincount(alike, np.repeat(ways, len(alike) // len(ways))).astype(np.float64)
    last = rows[-1][all_orders(k)] * (len(rows) > 1)
    squares = np.square(sums).sum(axis=1, keepdims=True) + 2 * sums @ last + np.square(last).sum(axis=0)
    return float(np.average((squares >= np.square(rows.sum(axis=0)).sum()).mean(axis=1), weights=ways))


def checked_matrix(matrix: ArrayLike) -> Floats:
    values = np.asarray(matrix, dtype=np.float64)
    if values.ndim != 2 or min(values.shape) < 2:
        raise InputError("The matrix needs at least 2 rows (problems) and 2 columns (algorithms).")
    return values


def _scores(losses: Floats, ranking: Ranking) -> Floats:
    if ranking == "friedman":
        return midranks(losses)
    scaled = losses / headroom(losses)
    if ranking == "quade":
        return midranks(losses) * midranks(difference(scaled.max(axis=1), scaled.min(axis=1)))[:, None]
    aligned = deviations_from_mean(np.clip(scaled, -_BEYOND_ALL, _BEYOND_ALL))
    return midranks(aligned.ravel()).reshape(losses.shape)
