"""How large a difference is."""

from dataclasses import asdict, replace
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from tacostat.analyses.contrasts import estimates_table
from tacostat.document import Figure, Style, Table
from tacostat.document.prose import fixed_text
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import BLOCKS, INDEPENDENT, interval_sentence
from tacostat.procedures.plots import confidence_curve
from tacostat.procedures.requests import Confidence, Matrix, Method, Share, TwoSamples
from tacostat.stats import effect_sizes
from tacostat.stats.hodges_lehmann import Shift, contrast_estimation, hodges_lehmann

_CURVE_LEVELS = [*np.linspace(0.02, 0.98, 49).tolist(), 0.99, 0.995]
_ALL_PAIRS = "Counted over all pairs of one value from each sample."
_SHIFTED = (
    "Independent samples differ only by a shift; paired differences are symmetric. "
    "The interval takes no account of ties."
)


class MaybePaired(TwoSamples):
    paired: bool = Field(False, description="Whether x and y belong together value by value.")


class ShiftRequest(MaybePaired):
    confidence: Confidence = 0.95
    method: Method = "auto"


class CurveRequest(MaybePaired):
    levels: Annotated[list[Share], Field(min_length=1, max_length=1000)] = Field(
        [0.5, 0.8, 0.9, 0.95, 0.99], description="The confidence of each interval."
    )
    method: Method = "auto"


def _vargha_delaney(request: TwoSamples, context: RunContext) -> ProcedureResult:
    found = effect_sizes.vargha_delaney(request.x, request.y)
    conclusion = (
        f"A value of {context.name('x')} exceeds one of {context.name('y')} with probability "
        f"{fixed_text(found.estimate, context.precision)}, a tie counting half: a {found.magnitude} effect."
    )
    return ProcedureResult(values=asdict(found), computation=_ALL_PAIRS, conclusion=conclusion)


def _leaning(measure: str, estimate: float, context: RunContext) -> str:
    lean = f"{context.name('x' if estimate > 0 else 'y')} tends to be the larger" if estimate else "neither is ahead"
    return f"{measure} is {fixed_text(estimate, context.precision)} on a scale from −1 to 1: in these data, {lean}."


def _cliffs_delta(request: TwoSamples, context: RunContext) -> ProcedureResult:
    found = effect_sizes.cliffs_delta(request.x, request.y)
    conclusion = f"{_leaning('δ', found.estimate, context)} The effect is {found.magnitude}."
    return ProcedureResult(values=asdict(found), computation=_ALL_PAIRS, conclusion=conclusion)


def _rank_biserial(request: MaybePaired, context: RunContext) -> ProcedureResult:
    estimate = effect_sizes.rank_biserial(request.x, request.y, paired=request.paired)
    return ProcedureResult(
        values={"estimate": estimate},
        computation="From the signed ranks of the paired differences." if request.paired else _ALL_PAIRS,
        conclusion=_leaning("The correlation", estimate, context),
    )


def _shift(request: ShiftRequest | CurveRequest, levels: list[float], context: RunContext) -> tuple[Shift, str, Figure]:
    """Estimate the shift. Give its intervals, how they were found, and the whole curve."""
    at_levels = partial(hodges_lehmann, request.x, request.y, paired=request.paired, method=request.method)
    found = at_levels(levels=levels)
    computation = "its exact distribution" if found.method == "exact" else "the normal approximation"
    test = "signed-rank test of paired values" if request.paired else "Mann-Whitney test of independent samples"
    figure = confidence_curve(lambda: at_levels(levels=_CURVE_LEVELS), _gap(context))
    return found, f"Inverts the {test}, with {computation}.", figure


def _gap(context: RunContext) -> str:
    return f"{context.name('x')} − {context.name('y')}"


def _shift_words(found: Shift, index: int, context: RunContext) -> str:
    interval = interval_sentence("it", found.lower[index], found.upper[index], found.coverage[index], context)
    return f"{_gap(context)} is typically {context.number(found.estimate)}. {interval}"


def _hodges_lehmann(request: ShiftRequest, context: RunContext) -> ProcedureResult:
    found, computation, figure = _shift(request, [request.confidence], context)
    return ProcedureResult(
        values={name: value[0] if isinstance(value, list) else value for name, value in asdict(found).items()},
        computation=computation,
        conclusion=_shift_words(found, 0, context),
        figures=[figure],
    )


def _confidence_curve(request: CurveRequest, context: RunContext) -> ProcedureResult:
    found, computation, figure = _shift(request, request.levels, context)
    table = Table(
        id="intervals",
        title=f"Confidence intervals for {_gap(context)}",
        caption=f"{computation} Coverage is the confidence reached.",
        stub="Level",
        index=[f"{level:g}" for level in request.levels],
        columns=["Lower", "Upper", "Coverage"],
        data=list(zip(found.lower, found.upper, found.coverage, strict=True)),
        style=[Style.VALUE, Style.VALUE, Style.FIXED],
    )
    usual = int(np.abs(np.subtract(request.levels, 0.95)).argmin())
    return ProcedureResult(
        values=asdict(found),
        computation=computation,
        conclusion=_shift_words(found, usual, context),
        tables=lambda: [table],
        figures=[figure],
    )


def _contrasts(request: Matrix, context: RunContext) -> ProcedureResult:
    count = request.matrix.shape[1]
    estimates, names = contrast_estimation(request.matrix), context.headings("matrix", count)
    high, low = divmod(int(estimates.argmax()), count)
    widest = f"The widest gap is {names[high]} − {names[low]}, estimated at {context.number(estimates[high, low])}."
    return ProcedureResult(
        values={"estimates": estimates},
        computation="From the medians, over the problems, of the differences of every two algorithms.",
        conclusion=widest if estimates.any() else "Every estimated difference is 0.",
        tables=lambda: [replace(estimates_table(names, estimates, "their values on each problem"), id="contrasts")],
    )


def _limits(limits: tuple[float, float, float]) -> str:
    return "small from {}, medium from {} and large from {}".format(*limits)


_declare = partial(Procedure, assumptions=INDEPENDENT, example=examples.OPTIMISERS)

FAMILY = Family(
    "Effect sizes and intervals",
    [
        _declare(
            id="vargha-delaney",
            title="Vargha-Delaney A12",
            question="How often does a run of one algorithm exceed a run of another?",
            request=TwoSamples,
            run=_vargha_delaney,
            uses="order",
            statistic="A12",
            definition="P(x > y) + ½P(x = y); 0.5 is no effect. By convention the larger of A12 and 1 − A12 is "
            f"{_limits(effect_sizes.A12_LIMITS)}.",
            sources=["vargha2000"],
        ),
        _declare(
            id="cliffs-delta",
            title="Cliff's delta",
            question="How much more often is one sample the larger than the smaller?",
            request=TwoSamples,
            run=_cliffs_delta,
            uses="order",
            statistic="δ",
            definition=f"P(x > y) − P(x < y). By convention its size is {_limits(effect_sizes.DELTA_LIMITS)}.",
            sources=["cliff1993"],
        ),
        _declare(
            id="rank-biserial",
            title="Rank-biserial correlation",
            question="How strong is the effect behind a Wilcoxon or Mann-Whitney test?",
            request=MaybePaired,
            run=_rank_biserial,
            uses="differences",
            statistic="r",
            definition="Cliff's delta; for paired values, (R+ − R−)/(R+ + R−).",
            assumptions="The values, or the pairs, are independent.",
            sources=["kerby2014"],
        ),
        _declare(
            id="hodges-lehmann",
            title="Hodges-Lehmann estimate",
            question="By how much do two algorithms differ, in the data's own units?",
            request=ShiftRequest,
            run=_hodges_lehmann,
            statistic="Estimate",
            definition="The median of all differences x − y or, for paired values, of the averages of every two "
            "differences. Coverage is the confidence reached. The ends are missing where the samples are too small.",
            assumptions=_SHIFTED,
            sources=["hodges1963"],
        ),
        _declare(
            id="confidence-curve",
            title="Confidence curve",
            question="Which differences fit the data, at every level of confidence?",
            request=CurveRequest,
            run=_confidence_curve,
            statistic="Estimate",
            definition="The Hodges-Lehmann estimate, with its interval at each level.",
            assumptions=_SHIFTED,
            sources=["carrasco2020"],
        ),
        _declare(
            id="contrast-estimation",
            title="Contrast estimation",
            question="By how much does each algorithm differ from each other one?",
            request=Matrix,
            run=_contrasts,
            definition="Averages each algorithm's median differences from all, and subtracts these averages.",
            assumptions=f"{BLOCKS} Two algorithms differ by about as much on every problem.",
            sources=["garcia2010"],
            example=examples.CLASSIFIERS,
        ),
    ],
)
