"""The hypotheses, assumptions and sentences that several families share."""

import math

from tacostat.procedures.declaration import Hypotheses, RunContext

SHIFT = Hypotheses(
    "{x} and {y} come from the same distribution",
    "{x} and {y} differ",
    "{x} tends to be smaller than {y}",
    "{x} tends to be larger than {y}",
)
INDEPENDENT = "All values are independent, as separate runs are and the folds of a cross-validation are not."
BLOCKS = "The rows are independent of each other, as different problems are."


def percent(share: float) -> str:
    """Format a share in per cent, rounded down so that a coverage is never overstated."""
    return f"{math.floor(share * 1000 + 1e-6) / 10:g}%"


def interval_sentence(
    subject: str, lower: float | None, upper: float | None, coverage: float, context: RunContext
) -> str:
    if lower is None and upper is None:
        return f"There are too few values to bound {subject} with that confidence."
    ends = [
        f"{word} {context.number(end)}" for word, end in (("at least", lower), ("at most", upper)) if end is not None
    ]
    return f"With {percent(coverage)} confidence, {subject} is {' and '.join(ends)}."
