"""Builds the parts of a result that many tests share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from tacostat.analyses.mean_ranks import ranks_table
from tacostat.document import Table
from tacostat.document.prose import counted
from tacostat.errors import InputError
from tacostat.procedures.declaration import Calibrated, ProcedureResult
from tacostat.stats.counts import expected_counts, simulated_chi_square_p_value
from tacostat.stats.friedman import Ranking
from tacostat.stats.goodness_of_fit import KolmogorovSmirnov
from tacostat.stats.kruskal_wallis import KruskalWallis
from tacostat.stats.sided import ALTERNATIVES, Sided
from tacostat.stats.simulation import shuffles
from tacostat.stats.tails import Alternative, ChiSquare
from tacostat.stats.ties import Floats, rounded

NORMAL = "Asymptotic, from the normal approximation."
NORMAL_CORRECTED = "Asymptotic, from the normal approximation with a continuity correction."
ALL_SPLITS = "Exact, over all ways to split the observed values between the samples."

MAX_SIMULATED_TOTAL = 10**7
"""SciPy's `random_table` slows down as the total grows, and crashes the interpreter at some billions."""

_FEW_EXPECTED = 5
_DOUBLED = "The two-sided p-value is twice the smaller one-sided one."


def sided_result(
    test: Sided, alternative: Alternative, exact: str = "", asymptotic: str = NORMAL, **values: Any
) -> ProcedureResult:
    """Build the result of a sided test. `exact` and `asymptotic` say how each method finds the p-values."""
    computation = exact if test.method == "exact" else asymptotic
    return with_sides(
        test.p_values, alternative, f"{computation} {_DOUBLED}", test.statistic, method=test.method, **values
    )


def with_sides(
    p_values: Mapping[Alternative, float], alternative: Alternative, computation: str, statistic: Any, **values: Any
) -> ProcedureResult:
    values = {"statistic": statistic, **values, "p_value": p_values[alternative]}
    return ProcedureResult(values=values, p_values=p_values, computation=computation)


def for_each_alternative(run: Callable[[Alternative], Any]) -> tuple[Any, dict[Alternative, float]]:
    """Run a test for each alternative. Give its two-sided result, and all three p-values."""
    tests = {side: run(side) for side in ALTERNATIVES}
    return tests["two-sided"], {side: float(test.p_value) for side, test in tests.items()}


def upper_tail_result(statistic: Any, p_value: Any, computation: str, **values: Any) -> ProcedureResult:
    return ProcedureResult(values={"statistic": statistic, **values, "p_value": p_value}, computation=computation)


def chi_square(test: ChiSquare | KruskalWallis, **values: Any) -> ProcedureResult:
    computation = f"Asymptotic, from the upper tail of χ² with {counted(int(test.df), 'degree')} of freedom."
    return upper_tail_result(test.statistic, test.p_value, computation, df=test.df, **values)


def f_test(statistic: Any, p_value: Any, df: Any, df2: Any, **values: Any) -> ProcedureResult:
    computation = f"From the upper tail of F with {int(df):,} and {int(df2):,} degrees of freedom."
    return upper_tail_result(statistic, p_value, computation, df=df, df2=df2, **values)


def distance_result(
    tests: Mapping[Alternative, KolmogorovSmirnov], alternative: Alternative, exact: str
) -> ProcedureResult:
    chosen = tests[alternative]
    computation = (
        exact if chosen.method == "exact" else "Asymptotic, from the limiting distributions of Kolmogorov and Smirnov."
    )
    computation = f"{computation} Each alternative has a distance of its own, and D is that of {alternative}."
    p_values = {side: test.p_value for side, test in tests.items()}
    return with_sides(p_values, alternative, computation, chosen.statistic, method=chosen.method)


def shuffled(size: int, what: str) -> str:
    return f"from {shuffles(size):,} seeded shuffles of {what}"


def simulated(samples: int, seed: int) -> str:
    return f"Simulated, with {samples:,} samples and the seed {seed}."


def with_floor_of_arrangements(result: ProcedureResult, sizes: Sequence[int]) -> ProcedureResult:
    """Record the smallest exact p-value that groups of these sizes allow: the chance of one arrangement."""
    if result.values["method"] != "exact":
        return result
    log_ways = math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    return replace(result, p_value_floor=float(rounded(math.exp(-log_ways))))


def with_floor_of_splits(result: ProcedureResult, samples: Sequence[Floats]) -> ProcedureResult:
    return with_floor_of_arrangements(result, [len(sample) for sample in samples])


def with_floor_of_signs(result: ProcedureResult, count: int) -> ProcedureResult:
    return replace(result, p_value_floor=0.5**count) if result.values["method"] == "exact" else result


def allowing_for_small_counts(
    result: ProcedureResult, table: Floats, expected: Floats | None = None
) -> ProcedureResult:
    """Simulate Pearson's p-value if a cell expects too few. By default, rows and columns are independent."""
    if expected is None:
        table = table[table.any(axis=1)][:, table.any(axis=0)]
        expected = expected_counts(table)
    if expected.min() >= _FEW_EXPECTED or min(table.shape) < 2:
        return result
    if table.ndim == 2 and table.sum() > MAX_SIMULATED_TOTAL:
        raise InputError(
            f"A cell expects a count below {_FEW_EXPECTED}, so the p-value must be simulated, and for that the counts "
            f"may add up to {MAX_SIMULATED_TOTAL:,}. Merge the rarest row or column with another."
        )
    draws = shuffles(table.size)
    computation = f"comes from {draws:,} simulated tables, since a cell expects a count below {_FEW_EXPECTED}"
    return with_calibrated(result, simulated_chi_square_p_value(table, expected), computation)


def with_values(result: ProcedureResult, **values: Any) -> ProcedureResult:
    return replace(result, values={**result.values, **values})


def with_table(result: ProcedureResult, table: Table) -> ProcedureResult:
    return replace(result, tables=lambda: [*result.tables(), table])


def with_calibrated(result: ProcedureResult, p_value: Any, computation: str) -> ProcedureResult:
    """Rest the conclusion on another p-value, or on one for each alternative, and keep the textbook one beside it."""
    p_values: dict[Any, float] = p_value if isinstance(p_value, dict) else {"two-sided": float(p_value)}
    return replace(result, calibrated=Calibrated(p_values, computation))


def with_note(result: ProcedureResult, condition: ArrayLike, note: str) -> ProcedureResult:
    return replace(result, notes=(*result.notes, note)) if condition else result


def with_mean_ranks(
    result: ProcedureResult, mean_ranks: Floats, names: Sequence[str], direction: str, ranking: Ranking = "friedman"
) -> ProcedureResult:
    # None is marked as the best, since a test's direction may be only its default.
    caption = f"The {'lowest' if direction == 'min' else 'highest'} value ranks first; ties share their mean rank."
    table = ranks_table(names, mean_ranks, ranking, caption=caption)
    return with_table(with_values(result, mean_ranks=mean_ranks), table)
