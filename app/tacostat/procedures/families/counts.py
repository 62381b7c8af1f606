"""Tables of counts."""

from functools import partial

from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.requests import Alternative, CountTable, Method
from tacostat.procedures.result_builders import (
    ALL_SPLITS,
    NORMAL_CORRECTED,
    allowing_for_small_counts,
    chi_square,
    sided_result,
    with_floor_of_signs,
    with_sides,
)
from tacostat.stats import counts

_ONCE = "The observations are independent, and each is counted once."


class SidedTable(CountTable):
    alternative: Alternative = "two-sided"


class RankedTable(SidedTable):
    method: Method = "auto"


def _contingency(request: CountTable, _: RunContext) -> ProcedureResult:
    found = counts.contingency_coefficient(request.table)
    return allowing_for_small_counts(chi_square(found.test, c=found.c, phi=found.phi), request.table)


def _multinomial(request: CountTable, _: RunContext) -> ProcedureResult:
    return allowing_for_small_counts(chi_square(counts.multinomial_equality(request.table)), request.table)


def _fisher(request: SidedTable, _: RunContext) -> ProcedureResult:
    test = counts.fisher_exact(request.table)
    computation = (
        "Exact, from the hypergeometric distribution. "
        "The two-sided p-value sums the tables no more likely than this one."
    )
    return with_sides(test.p_values, request.alternative, computation, test.statistic, method=test.method)


def _mcnemar(request: RankedTable, _: RunContext) -> ProcedureResult:
    test = counts.mcnemar(request.table, method=request.method)
    result = sided_result(test, request.alternative, "Exact, from the binomial distribution.", NORMAL_CORRECTED)
    return with_floor_of_signs(result, int(request.table[0, 1] + request.table[1, 0]))


def _ordered(request: RankedTable, _: RunContext) -> ProcedureResult:
    test = counts.ordered_equality(request.table, method=request.method)
    return sided_result(test, request.alternative, ALL_SPLITS, NORMAL_CORRECTED, rank_sum=test.statistic)


_declare = partial(Procedure, assumptions=_ONCE, sources=["gibbons2011"], example=examples.GRADES)

FAMILY = Family(
    "Counts",
    [
        _declare(
            id="fisher-exact",
            title="Fisher's exact test",
            question="Do two algorithms succeed equally often, in independent runs?",
            request=SidedTable,
            run=_fisher,
            statistic="a",
            definition="For the table [[a, b], [c, d]], compares a with all tables that have the same totals.",
            hypotheses=Hypotheses(
                "the first column is equally likely in both rows",
                "the first column is more likely in one row than in the other",
                "the first column is less likely in the first row than in the second",
                "the first column is more likely in the first row than in the second",
            ),
            example=examples.SOLVED,
        ),
        _declare(
            id="mcnemar",
            title="McNemar test",
            question="Do two classifiers err equally often on the same test cases?",
            request=RankedTable,
            run=_mcnemar,
            statistic="b",
            definition="For the table [[a, b], [c, d]], the sign test of b against c, the two kinds of disagreement. "
            "Exact at any size.",
            hypotheses=Hypotheses(
                "the upper right and lower left cells are equally likely",
                "one kind of disagreement is more likely than the other",
                "the upper right cell is less likely than the lower left",
                "the upper right cell is more likely than the lower left",
            ),
            assumptions="Each case is counted once, by both of its outcomes. The cases are independent.",
            example=examples.AGREEMENT,
        ),
        _declare(
            id="contingency-coefficient",
            title="Contingency coefficient",
            question="Are two classifications associated, and how strongly?",
            request=CountTable,
            run=_contingency,
            statistic="χ²",
            definition="Pearson's χ² without Yates's correction. For a total N, C is √(χ²/(χ² + N)) and φ is √(χ²/N).",
            hypotheses=Hypotheses("rows and columns are independent", "rows and columns are associated"),
        ),
        _declare(
            id="multinomial-equality",
            title="Test of equal multinomial distributions",
            question="Do several samples fall into categories in the same proportions?",
            request=CountTable,
            run=_multinomial,
            statistic="χ²",
            definition="Rows are samples. Pearson's χ², after dropping the columns that hold only zeros.",
            hypotheses=Hypotheses("all rows have the same proportions", "the rows' proportions differ"),
        ),
        _declare(
            id="ordered-equality",
            title="Test of equal ordered categories",
            question="Does one sample fall into higher categories than another?",
            request=RankedTable,
            run=_ordered,
            statistic="W",
            definition="Two rows are samples, and the columns are rising categories. The Wilcoxon rank-sum test on "
            "the categories; W is the first row's rank sum.",
            hypotheses=Hypotheses(
                "both rows have the same proportions",
                "one row tends to fall into later columns",
                "the first row tends to fall into earlier columns",
                "the first row tends to fall into later columns",
            ),
        ),
    ],
)
