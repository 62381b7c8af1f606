"""Which algorithm beats which, by any pairwise test, and the sentences that say so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.doubts import if_same_side
from tacostat.analyses.phrases import NAMES_LISTED, Correction, adjustment_text, span_text
from tacostat.document import Body, Mark
from tacostat.document.claim import Doubt
from tacostat.document.prose import counted, listing, p_equals
from tacostat.stats.pairs import pairs_of
from tacostat.stats.ties import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Verdicts:
    """One family of tests across problems. Matrices are said of the row against the column."""

    comparison: Comparison
    alpha: float
    test: str
    """The method, for a caption."""
    adjust: Correction
    control: int | None
    """The family is this algorithm's pairs, or with None all pairs."""
    p_values: Floats
    adjusted: Floats
    """NaN outside the family."""
    advantage: Floats
    """Positive where the ranks favour the row."""
    checks: Mapping[Doubt, Floats] = field(default_factory=dict)
    """See `Decisions.checks`."""
    again: "Callable[[Comparison], Verdicts] | None" = None
    """Repeats these tests on another comparison, where the test offers that."""
    too_few: bool
    """No results on so few problems could be significant."""
    problems_needed: int | None = None
    """The fewest with which some result could be, where that is known."""
    most_untied: int | None = None
    """For a test that drops ties: the most problems on which any pair of the family differs."""

    @cached_property
    def decisions(self) -> Decisions:
        indices = np.arange(len(self.adjusted))
        return Decisions(
            comparison=self.comparison,
            first=indices[:, None],
            second=indices,
            alpha=self.alpha,
            adjusted=self.adjusted,
            advantage=self.advantage,
            checks=self.checks,
        )

    @cached_property
    def with_gaps_failed(self) -> "Verdicts | None":
        """The verdicts that `missing=worst` gives, where the test offers them."""
        return self.again(self.comparison.with_gaps_failed) if self.again else None

    @cached_property
    def holds_on_medians(self) -> NDArray[np.bool_]:
        """The leads of means, withheld for their gaps, that the medians show whatever the missing runs were."""
        comparison, withheld = self.comparison, self.decisions.withheld_for("gaps")
        if not (self.again and withheld.any() and comparison.aggregate == "mean" and comparison.has_runs.any()):
            return np.zeros_like(withheld)
        medians = self.again(replace(comparison, aggregate="median", differences=comparison.scale))
        return np.asarray(withheld & (medians.decisions.outcomes == self.decisions.leads))

    @cached_property
    def differs(self) -> NDArray[np.bool_]:
        """The pairs with a claim."""
        return np.asarray(self.decisions.outcomes != 0)

    @cached_property
    def beats(self) -> NDArray[np.bool_]:
        return self.decisions.outcomes > 0

    @cached_property
    def withheld(self) -> NDArray[np.bool_]:
        """The pairs whose claim is withheld."""
        return np.asarray(self.decisions.leads != 0)

    @property
    def marks(self) -> list[list[Mark | None]]:
        return self.decisions.marks

    def checked_by(self, doubt: Doubt, other: "Verdicts") -> Self:
        """Withhold the claims that other verdicts on the same pairs do not make."""
        check = if_same_side(other.decisions.strictest, other.advantage, self.advantage)
        return replace(self, checks={**self.checks, doubt: check})

    @property
    def tests(self) -> int:
        count = len(self.adjusted)
        return count * (count - 1) // 2 if self.control is None else count - 1

    @property
    def adjustment(self) -> str:
        """For a caption, such as "Holm-adjusted over all 6 pairs"."""
        if self.tests == 1:
            return "one comparison, so no adjustment is needed"
        if self.control is None:
            return adjustment_text(self.adjust, f"all {self.tests:,} pairs")
        return adjustment_text(
            self.adjust, f"the {self.tests} comparisons with {self.comparison.algorithms[self.control]}"
        )

    @property
    def is_guarded(self) -> bool:
        """Whether the p-values allow for the number of tests, as the word "significantly" requires."""
        return self.adjust != "none" or self.tests == 1

    def record(self, body: Body, subject: int | None = None) -> None:
        """Add the claims on all pairs, or on those of one algorithm, to a report. Unadjusted tests make none."""
        picked = self.advantage > 0
        if subject is not None:
            own = np.arange(len(self.adjusted)) == subject
            picked &= own[:, None] | own
        if self.is_guarded:
            self.decisions.record(body, picked)

    def rivals(self, subject: int) -> tuple[list[int], list[int], list[int]]:
        """List those that the subject beats, those that beat it, and those with no evidence either way."""
        outcomes, withheld = self.decisions.outcomes[subject].tolist(), self.withheld[subject].tolist()
        others = [rival for rival, is_withheld in enumerate(withheld) if rival != subject and not is_withheld]
        beaten, ahead, rest = ([rival for rival in others if outcomes[rival] == side] for side in (1, -1, 0))
        return beaten, ahead, rest


def standing_findings(verdicts: Verdicts, subject: int, precision: int | None) -> list[str]:
    """Say whom one algorithm beats, who beats it, and where there is no evidence. See also `withheld_findings`."""
    comparison = verdicts.comparison
    name, shared = comparison.algorithms[subject], comparison.shared[subject]
    beaten, ahead, undecided = verdicts.rivals(subject)
    problems = len(comparison.problems) if comparison.is_complete else comparison.all_present.any(axis=1).sum()

    def evidence(rivals: list[int]) -> str:
        partial = min(shared[rival] for rival in rivals) < problems
        where = f" on the {span_text(shared[rivals], 'problem')} that they share" if partial else ""
        return f"{where} ({p_values_text(verdicts, subject, rivals, precision)})."

    sentences = []
    for rivals, word in ((beaten, "better"), (ahead, "worse")):
        if rivals:
            claim = f"is significantly {word}" if verdicts.is_guarded else f"appears {word}"
            sentences.append(f"{name} {claim} than {named_rivals(verdicts, rivals, 'and')}{evidence(rivals)}")
    if tested := [rival for rival in undecided if shared[rival]]:
        others = named_rivals(verdicts, tested, "or")
        sentences.append(f"There is no evidence of a difference between {name} and {others}{evidence(tested)}")
    if apart := [rival for rival in undecided if not shared[rival]]:
        sentences.append(f"{name} shares no problem with {named_rivals(verdicts, apart, 'or')}.")
    return sentences


def p_values_text(verdicts: Verdicts, subject: int, rivals: list[int], precision: int | None) -> str:
    """Quote the p-value nearest to α among these rivals', such as "largest adjusted p = 0.012"."""
    p_values = verdicts.adjusted[subject].take(rivals)
    significant = verdicts.differs[subject, rivals[0]] or verdicts.withheld[subject, rivals[0]]
    which, p_value = ("largest ", p_values.max()) if significant else ("smallest ", p_values.min())
    label = "" if verdicts.tests == 1 else "adjusted " if verdicts.is_guarded else "unadjusted "
    return f"{which * (len(rivals) > 1)}{label}{p_equals(p_value, precision, verdicts.alpha)}"


def pairs_finding(verdicts: Verdicts) -> str:
    """Say how many of all the pairs differ."""
    count, pairs = np.count_nonzero(verdicts.differs) // 2, f"the {verdicts.tests:,} pairs"
    withheld = int(np.count_nonzero(verdicts.withheld)) // 2
    doubt = f" The claim is withheld for {counted(withheld, 'pair')}, marked ? in the tables." * bool(withheld)
    if not count:
        return f"None of {pairs} {'is claimed to differ' if withheld else 'shows evidence of a difference'}.{doubt}"
    verb = "differs" if count == 1 else "differ"
    if verdicts.is_guarded:
        return f"Of {pairs}, {count:,} {verb} significantly, allowing for the number of tests.{doubt}"
    return f"Of {pairs}, {count:,} {verb} at an unadjusted p ≤ {verdicts.alpha:g}; among so many, some may by chance."


def too_few_findings(verdicts: Verdicts) -> list[str]:
    """Write one sentence if the sample is too small for any result to be significant."""
    comparison, needed, untied = verdicts.comparison, verdicts.problems_needed, verdicts.most_untied
    if not verdicts.too_few:
        if needed and untied and untied < needed and not verdicts.differs.any():
            return [
                f"Ties leave too small a sample: no pair tested differs on more than {counted(untied, 'problem')}, "
                f"and a significant result takes {needed}. Add problems that tell the algorithms apart."
            ]
        return []
    among = f" among {counted(verdicts.tests, 'comparison')}" if verdicts.tests > 1 else ""
    advice = ["Add problems" + (f" (it takes at least {needed})" if needed else "")]
    if verdicts.tests > 1:
        advice.append("compare fewer algorithms" if verdicts.control is not None else "name a control beforehand")
    if comparison.cube.values.shape[2] > 1:
        advice.append("test the runs on each problem with the runs report")
    most = int(comparison.shared[tuple(pairs_of(len(verdicts.adjusted), verdicts.control).T)].max())
    return [
        f"The sample is too small: with {counted(most, 'problem')}, no pair{among} can be "
        f"significant at α = {verdicts.alpha:g}, whatever the results. {listing(advice, word='or')}."
    ]


def named_rivals(verdicts: Verdicts, rivals: list[int], word: str) -> str:
    names = verdicts.comparison.algorithms
    if len(rivals) == len(names) - 1 > NAMES_LISTED:
        return f"{'all' if word == 'and' else 'any of the'} {len(rivals)} others"
    return listing((names[rival] for rival in rivals), limit=NAMES_LISTED, word=word)
