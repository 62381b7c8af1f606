"""Planning: how many pairs an experiment needs."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Annotated

from pydantic import Field

from tacostat.analyses.options import Alpha, Whole
from tacostat.document.prose import counted
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import percent
from tacostat.procedures.requests import Alternative, Request, Share
from tacostat.stats.power import LARGEST_SIZE, Power, power_paired_t, power_sign

_EITHER = f"Give n for its power, or power for the smallest n that reaches it, up to {LARGEST_SIZE:,}."


class Plan(Request):
    n: Annotated[int, Field(ge=1), Whole] | None = Field(None, title="n", description="The number of pairs.")
    power: Share | None = Field(None, description="The wanted chance of a significant result. Give this or n.")
    alpha: Alpha = 0.05
    alternative: Alternative = "two-sided"


class MeanPlan(Plan):
    effect_size: float = Field(description="The mean difference over the differences' standard deviation.")


class SignPlan(Plan):
    probability: Share = Field(description="The chance that a difference is positive.")


def _power(find: Callable[..., Power], computation: str, request: Plan, _: RunContext) -> ProcedureResult:
    found = find(**request.options)
    conclusion = (
        f"With {counted(found.n, 'pair')}, the test at α = {request.alpha:g} detects this effect "
        f"{percent(found.power)} of the time."
    )
    if request.power is not None:
        conclusion += f" No smaller number reaches {100 * request.power:g}%."
    return ProcedureResult(values=asdict(found), computation=computation, conclusion=conclusion)


FAMILY = Family(
    "Power",
    [
        Procedure(
            id="power-paired-t",
            title="Power of the paired t test",
            question="How many pairs does it take to detect a mean difference?",
            request=MeanPlan,
            run=partial(_power, power_paired_t, "From the noncentral t distribution."),
            statistic="Power",
            definition=_EITHER,
            assumptions="The differences are normal and independent. The effect was stated before seeing the data.",
            sources=["cohen1988"],
            example=examples.PLAN.using(effect_size=0.5, power=0.8),
        ),
        Procedure(
            id="power-sign",
            title="Power of the sign test",
            question="How many problems does it take to detect a rate of wins?",
            request=SignPlan,
            run=partial(_power, power_sign, "Exact, from the binomial distribution."),
            statistic="Power",
            definition=f"{_EITHER} One more pair can lower the power, since the test's level moves in steps.",
            assumptions="The pairs are independent, and none ties. The effect was stated before seeing the data.",
            sources=["cohen1988"],
            example=examples.PLAN.using(probability=0.75, power=0.8),
        ),
    ],
)
