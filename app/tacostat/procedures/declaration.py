"""How a single test is declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, TypeVar

from tacostat.document import Claim, Figure, Table
from tacostat.document.bibliography import bibliography, reference_text
from tacostat.procedures.examples import Example
from tacostat.procedures.requests import Request
from tacostat.stats.tails import Alternative

RequestT = TypeVar("RequestT", bound=Request)

Names = Mapping[str, Sequence[str]]
"""The headings of the columns that each input came from."""


@dataclass(frozen=True, kw_only=True)
class RunContext:
    """What a test needs beside its request: the names and level for its sentences."""

    names: Names = field(default_factory=dict)
    alpha: float = 0.05
    precision: int = 3
    withheld: Sequence[Claim] = ()
    """The claims of a test of many pairs that its table and diagram must not show."""

    def name(self, input_name: str) -> str:
        headings = self.names.get(input_name, ())
        return headings[0] if len(headings) == 1 else input_name

    def headings(self, input_name: str, count: int) -> Sequence[str]:
        """Name an input's columns. Those of typed numbers are counted from 0, as `control` and `pairs` count."""
        noun = "Group" if input_name == "groups" else "Column"
        return self.names.get(input_name) or [f"{noun} {index}" for index in range(count)]

    def number(self, value: float) -> str:
        """Format a value in the data's own units for a sentence."""
        return f"{value:z.{self.precision + 1}g}"


@dataclass(frozen=True)
class Calibrated:
    """P-values that hold their level on data where the textbook ones do not. The conclusion rests on them."""

    p_values: Mapping[Alternative, float]
    """A test without sides has only the two-sided one."""
    computation: str
    """Completes "The conclusion rests on the calibrated p-value, which …"."""


@dataclass(frozen=True, kw_only=True)
class ProcedureResult:
    """What a test's own code finds."""

    values: Mapping[str, Any]
    """The fields of the JSON answer: numbers, strings and lists, plain or NumPy's."""
    computation: str
    conclusion: str = ""
    """Left out by a test with hypotheses, whose sentence follows from them and the p-value."""
    p_values: Mapping[Alternative, float] = field(default_factory=dict)
    calibrated: Calibrated | None = None
    probabilities: Mapping[Alternative, float] = field(default_factory=dict)
    """For a Bayesian test of two samples: the probabilities that x is the smaller and that it is the larger."""
    claims: Sequence[Claim] | None = None
    """For a test of many pairs: those that differ. A two-sample test's claim follows from its p-values."""
    p_value_floor: float = 0
    """No data of this size could give a one-sided p-value below this."""
    tables: Callable[[], Sequence[Table]] = tuple
    """Beside the table of the single numbers in `values`. Called only for a report."""
    figures: Sequence[Figure] = ()
    notes: Sequence[str] = ()

    @property
    def deciding_p_values(self) -> Mapping[Alternative, float]:
        """The p-values on which the conclusion rests, by alternative; none for an estimate or a posterior."""
        if self.calibrated:
            return self.calibrated.p_values
        return self.p_values or ({"two-sided": float(self.values["p_value"])} if "p_value" in self.values else {})

    def __getstate__(self) -> dict[str, object]:
        """Pickle the tables, since the function that gives them is a closure."""
        return {**vars(self), "tables": partial(list, self.tables())}


@dataclass(frozen=True)
class Hypotheses:
    """Clauses that can follow "there is evidence that". Braces hold the name of an input or an option."""

    null: str
    two_sided: str
    less: str = ""
    greater: str = ""

    def claim(self, alternative: Alternative) -> str:
        return {"two-sided": self.two_sided, "less": self.less, "greater": self.greater}[alternative]


@dataclass(frozen=True, kw_only=True)
class Procedure(Generic[RequestT]):
    id: str
    title: str
    question: str
    request: type[RequestT]
    run: Callable[[RequestT, RunContext], ProcedureResult]
    uses: Literal["order", "differences", "values"] = "values"
    """What it looks at: the order of the values, that of their differences too, or the values themselves."""
    tests_any_difference: bool = False
    """Whether it asks what the reports' overall test does: if several algorithms differ over the problems."""
    needs_direction: bool = False
    """Whether it names winners in any case, so that a file of results must say which way is better."""
    checks_spreads: bool = False
    """Whether it names winners by independent samples' ranks. Its `method` must take classic, to lift the check."""
    statistic: str = ""
    """The symbol or name of its statistic or estimate."""
    definition: str
    hypotheses: Hypotheses | None = None
    assumptions: str
    sources: Sequence[str]
    """The keys, in the bibliography, of the paper that introduced it or of a standard text."""
    example: Example

    @property
    def source(self) -> str:
        return " ".join(reference_text(bibliography()[key]) for key in self.sources)


@dataclass(frozen=True)
class Family:
    title: str
    procedures: Sequence[Procedure[Any]]
