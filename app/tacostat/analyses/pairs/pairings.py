"""The pairs of a table with one row for each, and the algorithm that its findings speak of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import named_control
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.doubts import if_same_side
from tacostat.analyses.marks import is_best
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.phrases import NAMES_LISTED
from tacostat.document.claim import Doubt
from tacostat.document.prose import listing
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.pairs import Pairs, pairs_of
from tacostat.stats.ties import Floats

OnlyPairsOf = Annotated[
    str | None,
    Field(
        description="Compare only this algorithm with the others; by default all pairs.",
        json_schema_extra={"picks": "algorithms"},
    ),
]

RIVALS_DISCUSSED = 7
_MOST_DRAWN = 45


@dataclass(frozen=True, eq=False)
class Pairings:
    """Each pair once, both it and its two algorithms in the file's order."""

    comparison: Comparison
    pairs: Pairs
    subject: int
    """The control; failing one, the algorithm with the best mean rank."""
    named: bool
    """Whether the user named the control, so that only its pairs are here."""

    @classmethod
    def of(cls, comparison: Comparison, control: str | None) -> Self:
        index = named_control(comparison, control)
        pairs = np.sort(pairs_of(len(comparison.algorithms), index), axis=1)
        return cls(comparison, pairs, comparison.best_ranked if index is None else index, index is not None)

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def names(self) -> list[tuple[str, str]]:
        algorithms = self.comparison.algorithms
        return [(algorithms[a], algorithms[b]) for a, b in self.pairs.tolist()]

    @property
    def labels(self) -> list[str]:
        return [f"{a} vs {b}" for a, b in self.names]

    @property
    def subject_name(self) -> str:
        return self.comparison.algorithms[self.subject]

    @property
    def introduction(self) -> str:
        """The subject's name, with why it was singled out."""
        if self.named or len(self) == 1:
            return self.subject_name
        joint = "joint " * int(is_best(self.comparison.mean_ranks).sum() > 1)
        return f"{self.subject_name} ({joint}best mean rank)"

    @cached_property
    def own(self) -> NDArray[np.intp]:
        """The rows that hold the subject."""
        return np.flatnonzero((self.pairs == self.subject).any(axis=1))

    def decisions(
        self,
        alpha: float,
        adjusted: Floats,
        advantage: Floats,
        checks: Mapping[Doubt, Floats],
        *,
        bayesian: bool = False,
    ) -> Decisions:
        """Decide each pair across the problems. `checks` are the test's own, of gaps and rounding.

        Where the numbers of runs or the units could make a lead, the pair's signed-rank test without them must agree.
        """
        comparison, at = self.comparison, tuple(self.pairs.T)
        checks = dict(checks)

        def agreeing(ranks: SignedRanks) -> Floats:
            p_values = if_same_side(ranks.strictest_p_values[at], ranks.effects[at], advantage)
            if not bayesian:
                return adjusted_p_values(p_values)
            # A probability looks at one tail, and no few problems can show more than a clean sweep.
            return np.where((p_values < 1) & (p_values <= 2.0 ** (1 - comparison.shared[at])), 0, p_values / 2)

        if "runs" not in checks and (unequal := comparison.fewer_runs[at] > 0).any():
            checks["runs"] = np.where(unequal, agreeing(SignedRanks.of(comparison, "auto")), 0)
        if comparison.units_in_doubt and len(comparison.problems) > 1:
            checks["units"] = agreeing(SignedRanks.of(replace(comparison, differences="relative"), "auto"))
        return Decisions(
            comparison=self.comparison,
            first=self.pairs[:, 0],
            second=self.pairs[:, 1],
            alpha=alpha,
            adjusted=adjusted,
            advantage=advantage,
            checks=checks,
            bayesian=bayesian,
        )

    def withheld_findings(self, decisions: Decisions) -> Iterator[str]:
        """Say which leads across the problems are not claimed, and why."""
        names = self.comparison.algorithms
        for leads, cause, remedy in decisions.explanations():
            pairs = np.where(leads[:, None] > 0, self.pairs, self.pairs[:, ::-1])[leads != 0].tolist()
            behind = {a: listing((names[b] for top, b in pairs if top == a), limit=NAMES_LISTED) for a in dict(pairs)}
            clauses = (f"{names[a]} comes out ahead of {rivals}" for a, rivals in behind.items())
            ahead = listing(clauses, limit=RIVALS_DISCUSSED)
            yield f"On the results that there are, {ahead}, but that is not claimed, since {cause}. {remedy}"

    def drawn(self, notes: list[str]) -> NDArray[np.intp]:
        """Pick the rows that get a figure: with more than ten algorithms only the subject's, which is noted."""
        if self.named or len(self) <= _MOST_DRAWN:
            return np.arange(len(self))
        notes.append(f"Only the pairs of {self.introduction} are drawn. Name a control to see another's.")
        return self.own

    def rivals(self) -> Iterator[tuple[int, str, int]]:
        """Yield the subject's pairs, the best-ranked rival first, as the row, the rival's name, and 1 or -1.

        The last turns what is said of the pair's first algorithm into what is said of the subject.
        """
        others = self.pairs[self.own].sum(axis=1) - self.subject
        for index in np.argsort(self.comparison.mean_ranks[others], kind="stable").tolist():
            other = int(others[index])
            yield int(self.own[index]), self.comparison.algorithms[other], 1 if self.subject < other else -1
