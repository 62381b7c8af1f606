"""From adjusted p-values to claims. Every report takes its claims, marks and verdicts from here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.analyses.doubts import DOUBT_CAUSES, DOUBT_CHOICES, DOUBT_REMEDIES
from tacostat.analyses.gaps import gaps_at_fault
from tacostat.analyses.marks import is_significant, marks_of
from tacostat.document import Body, Claim, Mark, Withheld
from tacostat.document.claim import Doubt
from tacostat.stats.ties import Floats

WITHHELD_SIGN = "?"


@dataclass(frozen=True, eq=False, kw_only=True)
class Decisions:
    """Tests of a first algorithm against a second. All arrays broadcast to the shape of `adjusted`."""

    comparison: Comparison
    first: ArrayLike
    second: ArrayLike
    """Indices of the comparison's algorithms."""
    problem: ArrayLike | None = None
    """Indices of its problems; None for tests across them."""
    alpha: float
    adjusted: Floats
    """NaN where no test was made. For a Bayesian test, 1 − the probability."""
    advantage: Floats
    """Positive where the test favours the first."""
    checks: Mapping[Doubt, Floats] = field(default_factory=dict)
    """The adjusted p-values of the same claims under each other reading of the data. A claim must pass them all."""
    bayesian: bool = False

    @cached_property
    def strictest(self) -> Floats:
        """The largest p-value under any reading."""
        return reduce(np.maximum, self.checks.values(), self.adjusted)

    @cached_property
    def outcomes(self) -> NDArray[np.intp]:
        """1 where the first is claimed to be better, −1 where it is claimed to be worse, and otherwise 0."""
        return self._sides * is_significant(self.strictest, self.alpha)

    @cached_property
    def leads(self) -> NDArray[np.intp]:
        """The same for the claims that are withheld, since a check fails."""
        if not self.checks:
            return np.zeros(self.outcomes.shape, dtype=np.intp)
        return self._sides * is_significant(self.adjusted, self.alpha) - self.outcomes

    @property
    def _sides(self) -> NDArray[np.intp]:
        return (self.advantage > 0).astype(np.intp) - (self.advantage < 0)

    @cached_property
    def _marks(self) -> NDArray[np.object_]:
        return marks_of(self.strictest, self.advantage * (self.leads == 0), self.alpha)

    @cached_property
    def marks(self) -> list[list[Mark | None]]:
        """For a table of the same two dimensions. A withheld claim has no colour."""
        return list(self._marks.tolist())

    @property
    def signs(self) -> list[list[str | None]] | None:
        """The sign of each withheld claim, for the same table."""
        return (
            np.where(self.leads, WITHHELD_SIGN, np.array(None)).tolist() if self.checks and self.leads.any() else None
        )

    def in_last_column(self, width: int, rows: Any = slice(None)) -> dict[str, Any]:
        """Give the `marks` and `signs` of a table with a row for each test that `rows` picks, and p-values last."""
        blanks, leads = [None] * (width - 1), self.leads[rows].tolist()
        signs = [[*blanks, WITHHELD_SIGN if lead else None] for lead in leads] if any(leads) else None
        return {"marks": [[*blanks, mark] for mark in self._marks[rows].tolist()], "signs": signs}

    @property
    def legend(self) -> str:
        """A sentence, with its leading space, for the caption of a table with withheld claims; else nothing."""
        causes = [DOUBT_CAUSES[doubt] for doubt in self.checks if self.withheld_for(doubt).any()]
        return f" {WITHHELD_SIGN} is a lead that is not claimed, since {', or '.join(causes)}." if causes else ""

    def withheld_for(self, doubt: Doubt) -> Mask:
        """Find the withheld claims of which this is the first check to fail."""
        left = self.leads != 0
        for name, p_values in self.checks.items():
            passed = is_significant(p_values, self.alpha)
            if name == doubt:
                return np.asarray(left & ~passed)
            left &= passed
        return np.zeros(left.shape, dtype=bool)

    def explanations(self) -> Iterator[tuple[NDArray[np.intp], str, str]]:
        """For each doubt that withholds a claim, yield the `leads` that it withholds, the cause and the remedy."""
        for doubt in self.checks:
            if (leads := self.leads * self.withheld_for(doubt)).any():
                cause = DOUBT_CAUSES[doubt]
                if doubt == "gaps":
                    winners = np.where(leads > 0, self.first, self.second)[leads != 0]
                    cause = f"it depends on the gaps: {gaps_at_fault(self.comparison, winners.tolist())}"
                yield leads, cause, DOUBT_REMEDIES[doubt]

    def record(self, body: Body, where: ArrayLike = True) -> None:
        """Add the claims, made and withheld, to a report. `where` must not pick a pair in both orders."""
        body.claims += self._claims(self.outcomes * np.asarray(where))
        for doubt in self.checks:
            leads = self.leads * self.withheld_for(doubt) * np.asarray(where)
            body.withheld += (Withheld(claim, doubt, DOUBT_CHOICES[doubt]) for claim in self._claims(leads))

    def _claims(self, sides: NDArray[np.intp]) -> Iterator[Claim]:
        comparison, at, ahead = self.comparison, sides != 0, sides > 0
        names, scope = comparison.algorithms, comparison.scope
        better = [names[index] for index in np.where(ahead, self.first, self.second)[at].tolist()]
        worse = [names[index] for index in np.where(ahead, self.second, self.first)[at].tolist()]
        problems = [None] * len(better)
        if self.problem is not None:
            rows = np.broadcast_to(self.problem, sides.shape)[at]
            problems = np.array(comparison.problems, dtype=object)[rows].tolist()
        for a, b, p, problem in zip(better, worse, self.adjusted[at].tolist(), problems, strict=True):
            yield Claim(a, b, None, scope, problem, 1 - p) if self.bayesian else Claim(a, b, p, scope, problem)
