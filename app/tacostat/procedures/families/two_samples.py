"""Two independent samples: their location, or their whole distributions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pydantic import Field

from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import INDEPENDENT, SHIFT
from tacostat.procedures.plots import distribution_functions
from tacostat.procedures.requests import Method, RankMethod, SpreadCheck, TwoLocations, TwoSamples
from tacostat.procedures.result_builders import (
    ALL_SPLITS,
    NORMAL_CORRECTED,
    distance_result,
    for_each_alternative,
    sided_result,
    upper_tail_result,
    with_floor_of_splits,
)
from tacostat.stats import linear_ranks, mann_whitney, medians, randomness, smirnov, tails
from tacostat.stats.sided import Sided

_MEDIANS = Hypotheses(
    SHIFT.null,
    "the medians of {x} and {y} differ",
    "the median of {x} is below that of {y}",
    "the median of {x} is above that of {y}",
)
_DIFFERENT = replace(SHIFT, two_sided="{x} and {y} come from different distributions")
_RANK_SUM_LIMITS = (
    f"Exact up to {mann_whitney.EXACT_LIMIT} values in all; with ties, auto is exact while at most "
    f"{mann_whitney.TIED_LIMIT} lie outside the largest tie."
)


class RankSumRequest(TwoLocations):
    method: RankMethod = "auto"


class RankedLocations(TwoLocations):
    method: tails.RankMethod = Field(
        "auto",
        description="auto is exact within the test's limit, and asymptotic beyond it. So is classic, which makes no "
        "check for unequal spreads.",
    )

    @property
    def p_value_method(self) -> tails.Method:
        return "auto" if self.method == "classic" else self.method


class MedianRequest(TwoLocations):
    method: SpreadCheck = "auto"


class WaldWolfowitzRequest(TwoSamples):
    method: Method = "auto"


def _van_der_waerden(request: RankedLocations, _: RunContext) -> ProcedureResult:
    test = linear_ranks.linear_rank_test(request.x, request.y, "van-der-waerden", method=request.p_value_method)
    return with_floor_of_splits(sided_result(test, request.alternative, ALL_SPLITS), request.arrays)


def _rank_sum(request: RankSumRequest, _: RunContext, *, as_u: bool) -> ProcedureResult:
    test, p_values = for_each_alternative(
        lambda side: mann_whitney.mann_whitney(request.x, request.y, alternative=side, method=request.method)
    )
    found = Sided(float(test.statistic if as_u else test.rank_sum), p_values, test.method)
    result = sided_result(found, request.alternative, ALL_SPLITS, NORMAL_CORRECTED, rank_sum=test.rank_sum)
    return with_floor_of_splits(result, request.arrays)


def _median(test: Callable[..., Sided], distribution: str, request: MedianRequest, _: RunContext) -> ProcedureResult:
    result = sided_result(test(*request.arrays), request.alternative, f"Exact, from the {distribution} distribution.")
    return with_floor_of_splits(result, request.arrays)


def _wald_wolfowitz(request: WaldWolfowitzRequest, _: RunContext) -> ProcedureResult:
    test = randomness.wald_wolfowitz(request.x, request.y, method=request.method)
    computation = "Exact, over all arrangements of the samples' labels." if test.method == "exact" else NORMAL_CORRECTED
    return upper_tail_result(
        test.statistic, test.p_values["less"], f"{computation} Few runs are the evidence.", method=test.method
    )


def _smirnov(request: RankedLocations, context: RunContext) -> ProcedureResult:
    tests = smirnov.two_sample_smirnov(request.x, request.y, method=request.p_value_method)
    figure = distribution_functions([context.name("x"), context.name("y")], request.arrays)
    return replace(
        with_floor_of_splits(distance_result(tests, request.alternative, ALL_SPLITS), request.arrays), figures=[figure]
    )


_declare = partial(
    Procedure,
    uses="order",
    checks_spreads=True,
    assumptions=INDEPENDENT,
    sources=["gibbons2011"],
    example=examples.OPTIMISERS,
)

FAMILY = Family(
    "Two independent samples",
    [
        _declare(
            id="mann-whitney",
            title="Mann-Whitney test",
            question="Does one algorithm beat another on one problem, given independent runs?",
            request=RankSumRequest,
            run=partial(_rank_sum, as_u=True),
            statistic="U",
            definition=f"U counts the pairs in which x is the larger, and half of those that tie. {_RANK_SUM_LIMITS}",
            hypotheses=SHIFT,
        ),
        _declare(
            id="wilcoxon-rank-sum",
            title="Wilcoxon rank-sum test",
            question="Does one sample tend to be larger, by its rank sum?",
            request=RankSumRequest,
            run=partial(_rank_sum, as_u=False),
            statistic="W",
            definition=f"The Mann-Whitney test, with the sum W of x's ranks among all values. {_RANK_SUM_LIMITS}",
            hypotheses=SHIFT,
        ),
        _declare(
            id="van-der-waerden",
            title="Van der Waerden test",
            question="Does one sample tend to be larger, when both are roughly normal?",
            request=RankedLocations,
            run=_van_der_waerden,
            statistic="Score",
            definition="Sums, over x, the normal quantile of each value's place among all values. "
            f"Exact up to {linear_ranks.EXACT_LIMIT} values in all.",
            hypotheses=SHIFT,
        ),
        _declare(
            id="two-sample-median",
            title="Median test",
            question="Do two samples have the same median?",
            request=MedianRequest,
            run=partial(_median, medians.two_sample_median, "hypergeometric"),
            statistic="Above",
            definition="Counts the values of x strictly above the median of all values. Exact at any size.",
            hypotheses=_MEDIANS,
        ),
        _declare(
            id="control-median",
            title="Control median test",
            question="Does a sample lie above or below the median of a control?",
            request=MedianRequest,
            run=partial(_median, medians.control_median, "beta-binomial"),
            statistic="Below",
            definition="y is the control. Counts the values of x below its middle value, the upper one if there are "
            "two. Exact at any size.",
            hypotheses=_MEDIANS,
        ),
        _declare(
            id="kolmogorov-smirnov-two-sample",
            title="Two-sample Kolmogorov-Smirnov test",
            question="Do two samples differ in any way?",
            request=RankedLocations,
            run=_smirnov,
            statistic="D",
            definition="D is the largest gap between the samples' distribution functions. greater means larger x, "
            "the reverse of R and SciPy. Exact, with or without ties, while the product of the sizes is at most "
            f"{smirnov.EXACT_LIMIT:,}.",
            hypotheses=_DIFFERENT,
        ),
        _declare(
            id="wald-wolfowitz",
            title="Wald-Wolfowitz runs test",
            question="Do two samples mix well when sorted together?",
            request=WaldWolfowitzRequest,
            run=_wald_wolfowitz,
            checks_spreads=False,
            statistic="Runs",
            definition="Counts the runs of one sample's values in the sorted whole, with ties arranged to give the "
            f"most. Exact up to {randomness.RUNS_LIMIT:,} values.",
            hypotheses=Hypotheses(_DIFFERENT.null, _DIFFERENT.two_sided),
        ),
    ],
)
