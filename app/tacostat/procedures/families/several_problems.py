"""Several algorithms on several problems: do they differ at all?"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tacostat.analyses.marks import is_significant
from tacostat.analyses.omnibus import permutation_name, rejects
from tacostat.document.prose import p_equals
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import BLOCKS
from tacostat.procedures.requests import Alternative, GappedMatrix, Matrix, Method, RankedMatrix
from tacostat.procedures.result_builders import (
    chi_square,
    f_test,
    sided_result,
    with_calibrated,
    with_mean_ranks,
    with_note,
)
from tacostat.stats import blocks
from tacostat.stats.friedman import Omnibus, Ranking, friedman
from tacostat.stats.tails import ChiSquare

_ALIKE = Hypotheses("all algorithms perform alike", "the algorithms do not all perform alike")
_AGREEMENT = Hypotheses("the rows rank the columns at random", "the rows agree on the columns' order")
_ONE_SCALE = f"{BLOCKS} Differences can be compared from row to row."


class PageRequest(Matrix):
    alternative: Alternative = "greater"
    method: Method = "auto"


def _as_chi_square(test: Omnibus) -> ProcedureResult:
    return chi_square(ChiSquare(test.chi_square, test.df))


def _as_concordance(test: Omnibus) -> ProcedureResult:
    return chi_square(ChiSquare(test.chi_square, test.df), w=test.concordance)


def _as_f(test: Omnibus) -> ProcedureResult:
    if math.isfinite(test.f):
        return f_test(test.f, test.f_p_value, test.df, test.df2)
    unanimous = "Every row has the same scores, so F is infinite. The p-value is the exact chance of such agreement."
    return replace(f_test(None, test.f_p_value, test.df, test.df2), computation=unanimous)


def _omnibus(
    ranking: Ranking, form: Callable[[Omnibus], ProcedureResult], request: RankedMatrix, context: RunContext
) -> ProcedureResult:
    test = friedman(request.matrix, ranking=ranking, direction=request.direction)
    result = form(test)
    if test.permutation:
        result = with_calibrated(result, test.p_value, f"is that of the {permutation_name(test)}")
    elif is_significant(result.values["p_value"], context.alpha) != rejects(test, context.alpha):
        note = "The reports use the F form of this test, by Iman and Davenport, which decides otherwise here"
        result = with_note(result, True, f"{note} ({p_equals(test.p_value, context.precision, context.alpha)}).")
    names = context.headings("matrix", test.df + 1)
    return with_mean_ranks(result, test.mean_ranks, names, request.direction, ranking)


def _page(request: PageRequest, _: RunContext) -> ProcedureResult:
    test = blocks.page(request.matrix, method=request.method)
    return sided_result(test, request.alternative, "Exact, over all orders of each row's ranks.")


def _durbin(request: GappedMatrix, _: RunContext) -> ProcedureResult:
    found = blocks.durbin(request.matrix)
    return chi_square(found.test, w=found.concordance)


_declare = partial(Procedure, uses="order", hypotheses=_ALIKE, assumptions=BLOCKS, example=examples.CLASSIFIERS)
_overall = partial(_declare, request=RankedMatrix, tests_any_difference=True)

FAMILY = Family(
    "Several algorithms on several problems",
    [
        _overall(
            id="friedman",
            title="Friedman test",
            question="Do several algorithms differ over many problems?",
            run=partial(_omnibus, "friedman", _as_chi_square),
            statistic="χ²",
            definition="Ranks the algorithms within each problem, and measures how far their mean ranks lie apart, "
            "corrected for ties.",
            sources=["demsar2006"],
        ),
        _overall(
            id="iman-davenport",
            title="Iman-Davenport test",
            question="Do several algorithms differ, by the less conservative form of Friedman's test?",
            run=partial(_omnibus, "friedman", _as_f),
            statistic="F",
            definition="Friedman's test as an F ratio. If all rows rank alike, F is infinite, and given as null.",
            sources=["demsar2006"],
        ),
        _overall(
            id="friedman-aligned-ranks",
            title="Friedman aligned-ranks test",
            question="Do a few algorithms differ, when all problems share one scale?",
            run=partial(_omnibus, "aligned-ranks", _as_chi_square),
            statistic="χ²",
            definition="Subtracts each row's mean, and ranks all cells together.",
            uses="differences",
            assumptions=_ONE_SCALE,
            sources=["garcia2010"],
        ),
        _overall(
            id="quade",
            title="Quade test",
            question="Do several algorithms differ, counting most the problems that separate them most?",
            run=partial(_omnibus, "quade", _as_f),
            statistic="F",
            definition="Weights the ranks within each row by the rank of that row's range.",
            uses="differences",
            assumptions=_ONE_SCALE,
            sources=["garcia2010"],
        ),
        _declare(
            id="page",
            title="Page test",
            question="Do values rise from column to column, in an order fixed beforehand?",
            request=PageRequest,
            run=_page,
            statistic="L",
            definition="L sums each column's rank sum times its place; the lowest value ranks first. Exact, with or "
            f"without ties, up to {blocks.PAGE_COLUMNS} columns and {blocks.PAGE_ROWS} rows.",
            hypotheses=Hypotheses(
                "all columns are alike",
                "values rise or fall along the columns",
                "values fall along the columns",
                "values rise along the columns",
            ),
            assumptions=f"The columns' order was chosen before seeing the data. {BLOCKS}",
            sources=["gibbons2011"],
        ),
        _overall(
            id="concordance",
            title="Kendall's coefficient of concordance",
            question="How well do the problems agree on the order of the algorithms?",
            run=partial(_omnibus, "friedman", _as_concordance),
            statistic="χ²",
            definition="Friedman's test, with W from 0 (no agreement) to 1 (every row ranks alike).",
            hypotheses=_AGREEMENT,
            sources=["gibbons2011"],
        ),
        _declare(
            id="incomplete-concordance",
            title="Durbin test of incomplete concordance",
            question="Do rankings agree, when each covers only some of the algorithms?",
            request=GappedMatrix,
            run=_durbin,
            statistic="χ²",
            definition="Friedman's statistic over the cells that are present, with W from 0 to 1.",
            hypotheses=_AGREEMENT,
            assumptions=f"Every row has as many values, and every two columns meet in equally many rows. {BLOCKS}",
            sources=["gibbons2011"],
            example=examples.JUDGES,
        ),
    ],
)
