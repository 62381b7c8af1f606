"""Does a sample follow a distribution?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from tacostat.analyses.options import Samples, Seed, Whole
from tacostat.analyses.quantile_plot import QQ_GUIDE, qq_plot
from tacostat.document import Figure
from tacostat.document.prose import listing
from tacostat.errors import InputError
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.requests import Alternative, Counts, Method, Numbers, OneSample, Request, data
from tacostat.procedures.result_builders import (
    allowing_for_small_counts,
    chi_square,
    distance_result,
    simulated,
    upper_tail_result,
    with_calibrated,
    with_note,
)
from tacostat.stats import goodness_of_fit, normality
from tacostat.stats.distributions import PARAMETERS, DistributionName, stated_distribution
from tacostat.stats.sided import ALTERNATIVES
from tacostat.stats.ties import Floats

_NORMAL = Hypotheses("{x} is normal", "{x} is not normal")
_STATED = Hypotheses(
    "{x} follows the stated {distribution} distribution",
    "{x} does not follow the stated {distribution} distribution",
    "{x} tends to be smaller than the stated {distribution} distribution says",
    "{x} tends to be larger than the stated {distribution} distribution says",
)
_INDEPENDENT = "The values are independent. Ties are taken to come from rounding."
_UNROUNDED = "allows for rounding: tied values are spread over the smallest gap between values"


def _parameters_help() -> str:
    each = (
        f"{name}: {listing(key if default is None else f'{key}={default}' for key, default in parameters.items())}"
        for name, parameters in PARAMETERS.items()
    )
    return f"The distribution's parameters, by name. {'; '.join(each)}."


class DistributionRequest(OneSample):
    distribution: DistributionName = Field("normal", description="The distribution to compare with.")
    parameters: dict[str, float] | None = Field(None, description=_parameters_help())


class KolmogorovRequest(DistributionRequest):
    alternative: Alternative = "two-sided"
    method: Method = "auto"


class AndersonRequest(DistributionRequest):
    samples: Samples = 50_000
    seed: Seed = 0


class LillieforsRequest(OneSample):
    distribution: normality.FittedDistribution = Field("normal", description="The distribution to fit.")
    samples: Samples = 50_000
    seed: Seed = 0


class CellsRequest(Request):
    table: Annotated[Counts, data("list", "Counts", "How often each category was seen.")]
    probabilities: Numbers | None = Field(None, description="Each category's chance; by default all are equal.")
    estimated: Annotated[int, Field(ge=0), Whole] = Field(0, description="Parameters fitted to these counts.")


def _with_plot(result: ProcedureResult, request: OneSample, context: RunContext) -> ProcedureResult:
    name = context.name("x")
    figure = Figure(
        id="qq",
        title="Normal Q-Q plot",
        caption=f"The sorted, standardised values of {name} against those of a normal distribution.",
        guide=QQ_GUIDE,
        plot=lambda: qq_plot([name], *normality.normal_quantiles(request.x[None]), name),
    )
    return replace(result, figures=[figure])


def _fit_result(
    test: Callable[[Floats], goodness_of_fit.Fit],
    x: Floats,
    unrounded: Callable[[Floats], Floats | None],
    computation: str,
) -> ProcedureResult:
    """Run a test of fit on the sample as it is and, if it has ties, again with them spread out."""
    textbook = test(x)
    result, spread = upper_tail_result(textbook.statistic, textbook.p_value, computation), unrounded(x)
    return result if spread is None else with_calibrated(result, test(spread).p_value, _UNROUNDED)


def _compared_with(result: ProcedureResult, request: DistributionRequest) -> ProcedureResult:
    parameters = {**PARAMETERS[request.distribution], **(request.parameters or {})}
    stated = listing(f"{name} {value:g}" for name, value in parameters.items())
    return with_note(result, True, f"The {request.distribution} distribution has {stated}; nothing was fitted.")


def _shapiro_wilk(request: OneSample, context: RunContext) -> ProcedureResult:
    computation = "From Royston's approximation, as in R and SciPy."
    return _with_plot(
        _fit_result(normality.shapiro_wilk, request.x, normality.unrounded, computation), request, context
    )


def _dagostino_pearson(request: OneSample, context: RunContext) -> ProcedureResult:
    test, size = normality.dagostino_pearson(request.x), len(request.x)
    result, spread = chi_square(test), normality.unrounded(request.x)
    methods = [f"comes from {normality.DAGOSTINO_SAMPLES:,} simulated samples"] * (
        size <= normality.DAGOSTINO_SIMULATED
    )
    if spread is not None:
        test, methods = normality.dagostino_pearson(spread), [*methods, _UNROUNDED]
    if methods:
        result = with_calibrated(result, normality.dagostino_calibrated(test, size), listing(methods))
    return _with_plot(result, request, context)


def _lilliefors(request: LillieforsRequest, context: RunContext) -> ProcedureResult:
    computation = f"{simulated(request.samples, request.seed)} Each sample is fitted afresh."
    test = partial(normality.lilliefors, distribution=request.distribution, samples=request.samples, seed=request.seed)
    result = _fit_result(test, request.x, partial(normality.unrounded, distribution=request.distribution), computation)
    return _with_plot(result, request, context) if request.distribution == "normal" else result


def _anderson_darling(request: AndersonRequest, context: RunContext) -> ProcedureResult:
    if request.parameters is not None:
        stated = stated_distribution(request.distribution, request.parameters)
        test = partial(
            goodness_of_fit.anderson_darling, distribution=stated, samples=request.samples, seed=request.seed
        )
        unrounded = partial(goodness_of_fit.unrounded, distribution=stated)
        return _compared_with(
            _fit_result(test, request.x, unrounded, simulated(request.samples, request.seed)), request
        )
    if request.distribution != "normal":
        raise InputError(f"Only the normal distribution can be fitted. Give parameters for the {request.distribution}.")
    computation = "From a formula that approximates its distribution when the mean and deviation are fitted."
    result = _fit_result(normality.anderson_darling_normal, request.x, normality.unrounded, computation)
    return _with_plot(result, request, context)


def _kolmogorov_smirnov(request: KolmogorovRequest, _: RunContext) -> ProcedureResult:
    stated = stated_distribution(request.distribution, request.parameters)
    run = partial(goodness_of_fit.kolmogorov_smirnov, distribution=stated, method=request.method)
    tests = {side: run(request.x, alternative=side) for side in ALTERNATIVES}
    result = distance_result(tests, request.alternative, "Exact for a continuous distribution.")
    if (spread := goodness_of_fit.unrounded(request.x, stated)) is not None:
        p_values = {side: run(spread, alternative=side).p_value for side in ALTERNATIVES}
        result = with_calibrated(result, p_values, _UNROUNDED)
    return _compared_with(result, request)


def _chi_square(request: CellsRequest, _: RunContext) -> ProcedureResult:
    test = goodness_of_fit.chi_square_fit(
        request.table, probabilities=request.probabilities, estimated=request.estimated
    )
    result, cells = chi_square(test), len(request.table)
    expected = request.table.sum() * (
        np.full(cells, 1 / cells) if request.probabilities is None else request.probabilities
    )
    # A simulation would have to fit the parameters afresh, and only the user knows the model.
    return result if request.estimated else allowing_for_small_counts(result, request.table, expected)


_declare = partial(Procedure, assumptions=_INDEPENDENT, sources=["gibbons2011"], example=examples.TIMES)

FAMILY = Family(
    "Goodness of fit",
    [
        _declare(
            id="shapiro-wilk",
            title="Shapiro-Wilk test",
            question="Is a sample normal?",
            request=OneSample,
            run=_shapiro_wilk,
            statistic="W",
            definition="W is near 1 when the sorted values lie as normal ones would. "
            f"It takes {normality.SHAPIRO_SIZES[0]} to {normality.SHAPIRO_SIZES[-1]:,} values.",
            hypotheses=_NORMAL,
            sources=["shapiro1965"],
        ),
        _declare(
            id="dagostino-pearson",
            title="D'Agostino-Pearson test",
            question="Does a sample have the skewness and kurtosis of a normal one?",
            request=OneSample,
            run=_dagostino_pearson,
            statistic="K²",
            definition="K² adds the squared standard scores of the skewness and the kurtosis. "
            f"It needs {normality.DAGOSTINO_MINIMUM} values.",
            hypotheses=_NORMAL,
            sources=["dagostino1973"],
        ),
        _declare(
            id="lilliefors",
            title="Lilliefors test",
            question="Is a sample normal or exponential, with unknown parameters?",
            request=LillieforsRequest,
            run=_lilliefors,
            statistic="D",
            definition="D is the largest gap between the sample's distribution function and the fitted one. "
            f"It needs {normality.LILLIEFORS_MINIMUM} values.",
            hypotheses=Hypotheses("{x} is {distribution}", "{x} is not {distribution}"),
        ),
        _declare(
            id="anderson-darling",
            title="Anderson-Darling test",
            question="Does a sample follow a distribution, even in its tails?",
            request=AndersonRequest,
            run=_anderson_darling,
            statistic="A²",
            definition="A² sums the squared gaps between the distribution functions, with more weight in the tails. "
            "With parameters, the p-value is simulated. Without, a normal distribution is fitted to 8 values or more.",
            hypotheses=Hypotheses(
                "{x} follows the {distribution} distribution", "{x} does not follow the {distribution} distribution"
            ),
        ),
        _declare(
            id="kolmogorov-smirnov",
            title="Kolmogorov-Smirnov test",
            question="Does a sample follow a fully stated distribution?",
            request=KolmogorovRequest,
            run=_kolmogorov_smirnov,
            statistic="D",
            definition="D is the largest gap between the distribution functions. greater means larger values, the "
            f"reverse of R and SciPy. Exact up to {goodness_of_fit.EXACT_LIMIT} values.",
            hypotheses=_STATED,
            assumptions=f"The parameters were not estimated from this sample; else use Lilliefors. {_INDEPENDENT}",
            example=examples.TIMES.using(parameters={"mean": 10, "sd": 0.5}),
        ),
        _declare(
            id="chi-square-goodness-of-fit",
            title="Chi-squared test of fit",
            question="Do counts follow the stated probabilities?",
            request=CellsRequest,
            run=_chi_square,
            statistic="χ²",
            definition="Pearson's χ² between the observed and the expected counts. Categories are never merged.",
            hypotheses=Hypotheses(
                "the categories have the stated probabilities", "the categories do not have the stated probabilities"
            ),
            assumptions="The observations are independent. With estimated parameters, each cell expects 5 or more.",
            example=examples.CHOICES,
        ),
    ],
)
