"""A report's claims that one algorithm is better than another, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from tacostat.document.scope import Scope
from tacostat.errors import Choice

Doubt = Literal["gaps", "runs", "units", "digits", "spreads"]
"""What a withheld claim depends on: gaps, unequal numbers of runs, units, printed digits or the runs' spreads."""


@dataclass(frozen=True, slots=True)
class Claim:
    """One algorithm is significantly better than another."""

    better: str
    worse: str
    p_value: float | None
    """The adjusted p-value on which it rests. A Bayesian claim has `probability` instead."""
    scope: Scope = field(default_factory=Scope)
    problem: str | None = None
    """None for a claim across problems."""
    probability: float | None = None

    def to_dict(self) -> dict[str, object]:
        """The claim as the JSON gives it."""
        stated = {"better": self.better, "worse": self.worse, "p_value": self.p_value}
        chance = {} if self.probability is None else {"probability": self.probability}
        return {**stated, "slice": self.scope.axes, "problem": self.problem, **chance}


@dataclass(frozen=True, slots=True)
class Withheld:
    """A claim that the report does not make, since it holds under only one reading of the data."""

    claim: Claim
    depends_on: Doubt
    choices: Sequence[Choice]
    """The options that settle the doubt, one for each answer."""

    def to_dict(self) -> dict[str, object]:
        """The withheld claim as the JSON gives it."""
        choices = [{"label": choice.label, "options": dict(choice.options)} for choice in self.choices]
        return {**self.claim.to_dict(), "depends_on": self.depends_on, "choices": choices}
