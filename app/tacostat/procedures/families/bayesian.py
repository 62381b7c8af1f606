"""Bayesian comparisons: how probable each answer is."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from tacostat.analyses.options import Alpha, Samples, Seed
from tacostat.analyses.posteriors.chances import UNDECIDED, chance_text, decisions, level_text
from tacostat.analyses.posteriors.friedman import bayesian_friedman_finding
from tacostat.document import Figure, Style, Table
from tacostat.document.posteriors import sampled_densities, simplex, student_density
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import BLOCKS, INDEPENDENT
from tacostat.procedures.requests import Better, Differences, RankedMatrix, SpreadCheck, TwoSamples
from tacostat.procedures.result_builders import shuffled, simulated, with_calibrated, with_mean_ranks
from tacostat.stats.bayesian import MassPosterior
from tacostat.stats.bayesian_friedman import bayesian_friedman
from tacostat.stats.bayesian_rank_sum import DEFAULT_STRENGTH, imprecise_rank_sum
from tacostat.stats.bayesian_sign import PriorPlace, bayesian_sign
from tacostat.stats.bayesian_signed_rank import bayesian_signed_rank
from tacostat.stats.bayesian_t import bayesian_correlated_t

_REGIONS = ("left", "rope", "right")
_ROPE_SUITS = "The rope suits the data's units: 0.01 is meant for accuracies."

Strength = Annotated[float, Field(gt=0, description="How many observations the prior is worth.")]


class RopeRequest(Differences):
    rope: float = Field(0.01, ge=0, description="Differences up to this size are practically equivalent.")
    direction: Better = None


class CorrelatedRequest(RopeRequest):
    of_one_problem = True

    rho: float | None = Field(
        None,
        ge=0,
        lt=1,
        title="Correlation",
        description="Between folds: by default 1/n. For a repeated cross-validation, give 1/folds.",
    )


class SignedRankPosteriorRequest(RopeRequest):
    prior_strength: Strength = 0.5
    samples: Samples = 50_000
    seed: Seed = 0


class SignPosteriorRequest(RopeRequest):
    prior_strength: Strength = 1
    prior_place: PriorPlace = Field("spread", description="Spread the prior over the regions, or put it in the rope.")
    samples: Samples = 50_000
    seed: Seed = 0


class FriedmanPosteriorRequest(RankedMatrix):
    prior_strength: Strength = 1
    alpha: Alpha = 0.05


class ImpreciseRequest(TwoSamples):
    direction: Better = None
    prior_strength: Strength = DEFAULT_STRENGTH
    samples: Samples = 50_000
    seed: Seed = 0
    method: SpreadCheck = "auto"


def _sides(request: RopeRequest, context: RunContext) -> tuple[str, str]:
    return context.name("x"), "0" if request.y is None else context.name("y")


def _corners(request: RopeRequest, context: RunContext) -> tuple[str, str, str]:
    x, y = _sides(request, context)
    return f"{x} < {y}", "Equivalent", f"{x} > {y}"


def _verdict(chances: Sequence[float], request: RopeRequest, context: RunContext) -> str:
    x, y = _sides(request, context)
    claims = (
        f"{x} is smaller than {y} by more than {request.rope:g}",
        f"{x} is within {request.rope:g} of {y}",
        f"{x} is larger than {y} by more than {request.rope:g}",
    )
    chance, claim = max(zip(chances, claims, strict=True))
    if decisions(np.array(chances), context.alpha) != UNDECIDED:
        return f"With probability {chance_text(chance)}, {claim}."
    return (
        f"No answer reaches a probability of {level_text(context.alpha)}. "
        f"The most probable, at {chance_text(chance)}, is that {claim}."
    )


def _regions_table(rows: dict[str, Sequence[float]], caption: str, request: RopeRequest, context: RunContext) -> Table:
    return Table(
        id="posterior",
        title="Posterior probabilities",
        caption=f"{caption} Differences up to {request.rope:g} count as equivalent.",
        index=list(rows),
        columns=_corners(request, context),
        data=list(rows.values()),
        style=Style.FIXED,
    )


def _sampled(
    test: Callable[..., MassPosterior], request: SignPosteriorRequest | SignedRankPosteriorRequest, context: RunContext
) -> ProcedureResult:
    found = test(request.differences, **request.model_dump(exclude={"x", "y", "direction"}))
    computation = simulated(request.samples, request.seed)
    chances, means = ([float(getattr(found, prefix + name)) for name in _REGIONS] for prefix in ("", "mean_"))
    caption = f"The probability that each region holds the most differences, and its expected share. {computation}"
    table = _regions_table({"Probability": chances, "Expected share": means}, caption, request, context)
    figure = Figure(
        id="simplex",
        title="Posterior samples",
        caption="Each point is one draw of the three regions' shares.",
        guide="The nearer the cloud lies to a corner, the more probable that answer.",
        plot=lambda: simplex(_corners(request, context), chances, found.points),
    )
    return ProcedureResult(
        values={name: value for name, value in asdict(found).items() if name != "points"},
        computation=computation,
        conclusion=_verdict(chances, request, context),
        probabilities={"less": chances[0], "greater": chances[2]},
        tables=lambda: [table],
        figures=[figure],
    )


def _correlated_t(request: CorrelatedRequest, context: RunContext) -> ProcedureResult:
    found = bayesian_correlated_t(request.differences, rope=request.rope, rho=request.rho)
    chances = [float(getattr(found, name)) for name in _REGIONS]
    rho = 1 / len(request.x) if request.rho is None else request.rho
    computation = f"In closed form, from Student's t, with a correlation of {rho:.3g} between folds."
    shape, label = (float(found.estimate), float(found.scale), float(found.df)), " − ".join(_sides(request, context))
    figure = Figure(
        id="posterior",
        title="Posterior of the mean difference",
        caption="The shaded band is the region of practical equivalence.",
        guide="The areas under the curve to the left of, inside and to the right of the band are the probabilities.",
        plot=lambda: student_density(*shape, rope=request.rope, label=label),
    )
    return ProcedureResult(
        values=asdict(found),
        computation=computation,
        conclusion=_verdict(chances, request, context),
        probabilities={"less": chances[0], "greater": chances[2]},
        tables=lambda: [_regions_table({"Probability": chances}, "For the mean difference.", request, context)],
        figures=[figure],
    )


def _friedman(request: FriedmanPosteriorRequest, context: RunContext) -> ProcedureResult:
    losses = request.matrix if request.direction == "min" else -request.matrix
    found = bayesian_friedman(losses, prior_strength=request.prior_strength, alpha=request.alpha)
    result = ProcedureResult(
        values={name: value for name, value in asdict(found).items() if name != "permuted"},
        computation="In closed form, with an elliptical approximation of the credible region.",
        conclusion=bayesian_friedman_finding(found, request.alpha, context.precision),
    )
    origin = shuffled(losses.size, "each row") if found.permuted else "from the F distribution"
    result = with_calibrated(result, found.calibrated_p_value, f"comes {origin}")
    return with_mean_ranks(result, found.mean_ranks, context.headings("matrix", losses.shape[1]), request.direction)


def _imprecise(request: ImpreciseRequest, context: RunContext) -> ProcedureResult:
    found = imprecise_rank_sum(
        request.x, request.y, **request.model_dump(include={"prior_strength", "samples", "seed"})
    )
    x, y, computation = context.name("x"), context.name("y"), simulated(request.samples, request.seed)
    low, high = chance_text(found.lower), chance_text(found.upper)
    if found.lower >= 1 - context.alpha or found.upper <= context.alpha:
        reading = (
            f"Under every prior, there is evidence that it tends to be {'larger' if found.lower > 0.5 else 'smaller'}."
        )
    elif found.upper >= 1 - context.alpha or found.lower <= context.alpha:
        reading = "The decision depends on the prior, so more data are needed."
    else:
        reading = "Under no prior is there evidence either way."
    table = Table(
        id="posterior",
        title="Bounds of the posterior",
        caption=f"θ is the chance that a value of {x} exceeds one of {y}, a tie counting half. {computation}",
        index=["P(θ > 0.5)", "Expected θ"],
        columns=["Lower", "Upper"],
        data=[[found.lower, found.upper], [found.mean_lower, found.mean_upper]],
        style=Style.FIXED,
    )
    draws = {"Lower": found.points[:, 0], "Upper": found.points[:, 1]}
    figure = Figure(
        id="posterior",
        title="Lower and upper posteriors",
        caption=f"θ under the priors that are least and most in favour of a larger {x}.",
        plot=lambda: sampled_densities(draws, label=f"P({x} > {y})", reference=0.5),
    )
    return ProcedureResult(
        values={name: value for name, value in asdict(found).items() if name != "points"},
        computation=computation,
        conclusion=f"The probability that {x} tends to be larger than {y} is {low} "
        f"under the least favourable prior, and {high} under the most. {reading}",
        probabilities={"less": 1 - float(found.upper), "greater": float(found.lower)},
        tables=lambda: [table],
        figures=[figure],
    )


_declare = partial(Procedure, sources=["benavoli2017"], example=examples.CLASSIFIERS)

FAMILY = Family(
    "Bayesian tests",
    [
        _declare(
            id="bayesian-signed-rank",
            title="Bayesian signed-rank test",
            question="How probable is it that one algorithm is better, or equivalent, over many problems?",
            request=SignedRankPosteriorRequest,
            run=partial(_sampled, bayesian_signed_rank),
            uses="differences",
            definition="Sorts the averages of every two differences x − y into those left of, inside and right of the "
            "rope. left, rope and right are the probabilities that each region holds the most; mean_left, mean_rope "
            "and mean_right are the expected shares.",
            assumptions=f"{BLOCKS} {_ROPE_SUITS}",
        ),
        _declare(
            id="bayesian-sign",
            title="Bayesian sign test",
            question="How probable is it that wins, draws or losses are the most common?",
            request=SignPosteriorRequest,
            run=partial(_sampled, bayesian_sign),
            uses="differences",
            definition="Counts the differences x − y left of, inside and right of the rope. The answer has the same "
            "fields as that of the Bayesian signed-rank test.",
            assumptions=f"{BLOCKS} {_ROPE_SUITS}",
        ),
        _declare(
            id="bayesian-correlated-t",
            title="Bayesian correlated t test",
            question="How probable is it that one classifier is better on one data set, given its folds?",
            request=CorrelatedRequest,
            run=_correlated_t,
            statistic="Mean difference",
            definition="The mean of x − y follows Student's t, widened because folds share training data. left, rope "
            "and right are its areas.",
            assumptions=f"Both were run on the same folds, and the differences are roughly normal. {_ROPE_SUITS}",
            example=examples.FOLDS,
        ),
        _declare(
            id="bayesian-friedman",
            title="Bayesian Friedman test",
            question="Is it credible that several algorithms have equal mean ranks?",
            request=FriedmanPosteriorRequest,
            run=_friedman,
            tests_any_difference=True,
            uses="order",
            statistic="Distance",
            definition="The squared Mahalanobis distance of the posterior mean ranks from equal ones. reject says "
            "whether it is above the published critical value, which misses its level on few problems.",
            assumptions=f"{BLOCKS} There are at least as many rows as columns.",
            sources=["benavoli2015"],
        ),
        _declare(
            id="bayesian-imprecise-rank-sum",
            title="Imprecise Bayesian rank-sum test",
            question="Does one sample tend to be larger, whatever the prior?",
            request=ImpreciseRequest,
            run=_imprecise,
            checks_spreads=True,
            uses="order",
            definition="With θ = P(x > y) + ½P(x = y), lower and upper bound P(θ > ½) over priors of that strength.",
            assumptions=INDEPENDENT,
            sources=["benavoli-imprecise2015"],
            example=examples.OPTIMISERS,
        ),
    ],
)
