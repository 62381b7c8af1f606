"""Two algorithms on several measures at once."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from tacostat.analyses.options import Samples, Seed
from tacostat.analyses.patterns import Patterns
from tacostat.analyses.posteriors.chances import chance_text
from tacostat.document import Table
from tacostat.document.prose import listing
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import BLOCKS
from tacostat.procedures.requests import Request, Rows, data
from tacostat.procedures.result_builders import chi_square, simulated, with_calibrated, with_table
from tacostat.stats.multiple_measures import (
    MOST_MEASURES,
    pattern_counts,
    pattern_exact_p_values,
    pattern_glrt,
    pattern_probabilities,
)
from tacostat.stats.ties import Floats

_PATTERNS = (
    f"Each problem gives a pattern of the 2 to {MOST_MEASURES} measures on which x is the larger; a tie is split "
    "between both. The JSON lists patterns as binary numbers, the first measure being the highest bit."
)


class Measures(Request):
    x: Annotated[Rows, data("rows", "x", "The first algorithm: a row for each problem, a column for each measure.")]
    y: Annotated[Rows, data("rows", "y", "The second algorithm, with the same rows and measures.")]


class SampledMeasures(Measures):
    samples: Samples = 50_000
    seed: Seed = 0


def _patterns(request: Measures) -> Patterns:
    problems, measures = request.x.shape
    return Patterns([f"measure {number}" for number in range(1, measures + 1)], problems, "larger", "smaller")


def _table(request: Measures, context: RunContext, counts: Floats, chances: Floats | None = None) -> Table:
    table = _patterns(request).table(["x vs y"], counts[None], chances)
    compared = zip(context.names.get("x", ()), context.names.get("y", ()), strict=False)
    order = listing(f"{x} against {y}" for x, y in compared) or "the columns, in order"
    return replace(table, caption=f"{table.caption} The measures are {order}.")


def _likelihood_ratio(request: Measures, context: RunContext) -> ProcedureResult:
    counts = pattern_counts(request.x, request.y)
    test = pattern_glrt(counts)
    result = chi_square(test, counts=counts)
    result = with_calibrated(result, pattern_exact_p_values(counts), "is that of the exact sign test of the two counts")
    return with_table(result, _table(request, context, counts))


def _posterior(request: SampledMeasures, context: RunContext) -> ProcedureResult:
    counts = pattern_counts(request.x, request.y)
    chances = pattern_probabilities(counts, samples=request.samples, seed=request.seed)
    return ProcedureResult(
        values={"counts": counts, "probabilities": chances},
        computation=simulated(request.samples, request.seed),
        conclusion=f"With probability {chance_text(chances.max())}, "
        f"the most common pattern is that x is {_patterns(request).words(int(chances.argmax()))}.",
        tables=lambda: [_table(request, context, counts, chances)],
    )


_declare = partial(
    Procedure,
    assumptions=f"{BLOCKS} To read larger as better, negate any measure on which smaller is better.",
    sources=["decampos2016"],
    example=examples.MEASURES,
)

FAMILY = Family(
    "Several measures at once",
    [
        _declare(
            id="multiple-measures-glrt",
            title="Likelihood-ratio test of several measures",
            question="Is one pattern of wins and losses over several measures the most common?",
            request=Measures,
            run=_likelihood_ratio,
            statistic="−2 ln λ",
            definition=f"{_PATTERNS} The test compares the two largest counts.",
            hypotheses=Hypotheses(
                "the commonest pattern is no more likely than the next",
                "the commonest pattern is more likely than any other",
            ),
        ),
        _declare(
            id="bayesian-multiple-measures",
            title="Bayesian test of several measures",
            question="How probable is each pattern of wins and losses over several measures?",
            request=SampledMeasures,
            run=_posterior,
            definition=f"{_PATTERNS} Each gets the probability that it is the most common.",
        ),
    ],
)
