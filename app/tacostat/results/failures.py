"""The question about values that may stand for runs that failed."""

from tacostat.errors import Choice, Question

FAILED_OR_MISSING = (
    Choice("Runs that failed: count them as the worst", {"bad_cells": "failed"}),
    Choice("Runs that were not made: leave them out", {"bad_cells": "missing"}),
)


def code_question(code: str) -> Question:
    """Ask about a number, such as -1 or inf, that is unlike every result."""
    choices = [*FAILED_OR_MISSING, Choice("It is a result like the others", {"keep": [code]})]
    return Question(f"What does {code} among the results stand for?", choices)
