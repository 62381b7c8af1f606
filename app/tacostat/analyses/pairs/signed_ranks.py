"""Every pair of algorithms compared over the problems by the Wilcoxon signed-rank test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.differences import loss_differences
from tacostat.analyses.doubts import checked_p_values, if_same_side
from tacostat.analyses.marks import is_significant
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.analyses.phrases import differences_text, method_text
from tacostat.document.claim import Doubt
from tacostat.stats.adjust import Adjustment, adjusted_p_values, least_adjusted
from tacostat.stats.pairs import Pairs, pairs_of, square
from tacostat.stats.signed_rank import signed_rank_rows, smallest_p_value
from tacostat.stats.tails import RankMethod
from tacostat.stats.ties import Floats
from tacostat.work_budget import expect, track


@dataclass(frozen=True, eq=False, kw_only=True)
class SignedRanks:
    """Matrices are said of the row against the column, on the problems that both have."""

    comparison: Comparison
    method: RankMethod
    p_values: Floats
    """Unadjusted; NaN on the diagonal."""
    exact: NDArray[np.bool_]
    rank_sums: Floats
    """R+, the sum of the ranks of the row's wins. R− is the transpose."""
    wins: NDArray[np.intp]
    customary_control: int | None = None
    """Spares work where only this algorithm's `customary` tests are read."""

    @classmethod
    def of(cls, comparison: Comparison, method: RankMethod, control: int | None = None) -> Self:
        """Test all pairs, or only the control's."""
        size = len(comparison.algorithms)
        pairs = pairs_of(size, control)
        tests = signed_rank_rows(loss_differences(comparison, pairs), method=method)
        # A positive difference of losses is a win for the second of the pair.
        return cls(
            comparison=comparison,
            method=method,
            p_values=square(size, pairs, tests.p_value, tests.p_value),
            exact=square(size, pairs, tests.exact, tests.exact) == 1,
            rank_sums=square(size, pairs, tests.r_minus, tests.r_plus),
            wins=np.fmax(square(size, pairs, tests.n - tests.positives, tests.positives), 0).astype(np.intp),
        )

    @property
    def losses(self) -> NDArray[np.intp]:
        return self.wins.T

    @cached_property
    def ties(self) -> NDArray[np.intp]:
        return self.comparison.shared - self.wins - self.losses

    @cached_property
    def effects(self) -> Floats:
        """The rank-biserial correlation: 1 where the row is better on every problem, and −1 where it is worse."""
        return np.asarray((self.rank_sums - self.rank_sums.T) / np.maximum(self.rank_sums + self.rank_sums.T, 1))

    @cached_property
    def checks(self) -> dict[Doubt, Floats]:
        """The unadjusted p-values under each doubt that the data leaves."""

        def test(variant: Comparison, pairs: Pairs) -> tuple[Floats, Floats]:
            tests = signed_rank_rows(loss_differences(variant, pairs), method=self.method)
            return tests.p_value, -tests.rank_biserial

        at = (self.effects > 0).nonzero()
        leads = np.array(at).T
        checks = checked_p_values(self.comparison, leads, self.p_values[at], self.effects[at], test, runs=True)
        return {doubt: np.fmax(self.p_values, square(len(self.wins), leads, p, p)) for doubt, p in checks.items()}

    @property
    def strictest_p_values(self) -> Floats:
        """The unadjusted p-values under all doubts at once."""
        return [self.p_values, *self.checks.values()][-1]

    def checks_of_ranks(self, advantage: Floats, at: Any = ...) -> dict[Doubt, Floats]:
        """Check the leads of a test of mean ranks, on the pairs `at`, where holes, gaps or rounding could move those.

        The pair's own test must then agree, under the same doubts.
        """
        comparison, own = self.comparison, dict[Doubt, Floats]()
        if comparison.has_holes or comparison.doubts_gaps:
            own["gaps"] = self.checks.get("gaps", self.p_values)
        if "digits" in self.checks:
            own["digits"] = self.checks["digits"] * comparison.rounding_doubted
        return {doubt: if_same_side(p_values[at], self.effects[at], advantage) for doubt, p_values in own.items()}

    @cached_property
    def customary(self) -> Self:
        """The same tests as other tools make them."""
        customary = self.comparison.customary
        return self if customary is self.comparison else self.of(customary, self.method, self.customary_control)

    def text(self, control: int | None = None) -> str:
        """Name the method of all pairs, or of one algorithm's, for a caption."""
        pairs = pairs_of(len(self.exact), control)
        used = method_text(self.exact[pairs[:, 0], pairs[:, 1]], self.method)
        given = differences_text(self.comparison, control)
        return f"Two-sided Wilcoxon signed-rank tests of {given}, zero differences dropped ({used})"

    def verdicts(self, alpha: float, *, adjust: Adjustment = "holm", control: int | None = None) -> Verdicts:
        """Adjust over all pairs, or over the pairs of a control that was named before seeing the results."""
        comparison, size = self.comparison, len(self.p_values)
        pairs = pairs_of(size, control)
        family = pairs[:, 0], pairs[:, 1]

        def adjusted(p_values: Floats) -> Floats:
            found = adjusted_p_values(p_values[family], adjust, alpha=alpha)
            return square(size, pairs, found, found)

        def again(other: Comparison) -> Verdicts:
            return self.of(other, self.method).verdicts(alpha, adjust=adjust, control=control)

        shown, needed = adjusted(self.p_values), problems_needed(len(pairs), alpha, adjust)
        return Verdicts(
            comparison=comparison,
            alpha=alpha,
            test=self.text(control),
            adjust=adjust,
            control=control,
            p_values=self.p_values,
            adjusted=shown,
            advantage=self.effects,
            checks={doubt: adjusted(p_values) for doubt, p_values in self.checks.items()},
            again=again,
            too_few=comparison.shared[family].max() < needed and not is_significant(shown, alpha).any(),
            problems_needed=needed,
            most_untied=int((self.wins + self.losses)[family].max()),
        )


def signed_ranks_of(comparisons: Sequence[Comparison], method: RankMethod) -> list[SignedRanks]:
    """Test all pairs of each comparison, if the budget allows that much work."""
    expect(sum(len(comparison.algorithms) ** 2 for comparison in comparisons), "compared cell")
    tracked = track(comparisons, "Comparing all pairs")
    return [SignedRanks.of(comparison, method) for comparison in tracked]


@lru_cache
def problems_needed(tests: int, alpha: float, adjust: Adjustment = "holm") -> int:
    """Find the fewest problems on which winning them all is significant."""
    return next(n for n in count(1) if least_adjusted(smallest_p_value(n), tests, adjust) <= alpha)
