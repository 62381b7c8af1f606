"""Sentences on the leads across problems that are not claimed: what each depends on, and both answers."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tacostat.analyses.doubts import DOUBT_CAUSES, DOUBT_REMEDIES
from tacostat.analyses.gaps import gaps_at_fault
from tacostat.analyses.pairs.verdicts import Verdicts, named_rivals, p_values_text
from tacostat.analyses.phrases import span_text
from tacostat.document.claim import Doubt
from tacostat.document.prose import listing

_MOST_SENTENCES = 4


def withheld_findings(verdicts: Verdicts, subject: int, precision: int | None) -> list[str]:
    """Explain each withheld claim of or against one algorithm."""
    sentences: list[str] = []
    for doubt in verdicts.checks:
        withheld = verdicts.decisions.withheld_for(doubt) & (verdicts.advantage > 0)
        leads = [(subject, np.flatnonzero(withheld[subject]).tolist())] * bool(withheld[subject].any())
        leads += [(rival, [subject]) for rival in np.flatnonzero(withheld[:, subject]).tolist()]
        sentences += (_lead(verdicts, doubt, ahead, behind, precision) for ahead, behind in leads[:_MOST_SENTENCES])
        if rest := [ahead for ahead, _ in leads[_MOST_SENTENCES:]]:
            sentences.append(f"The same goes for the lead of {named_rivals(verdicts, rest, 'and')}.")
        if leads:
            sentences.append(DOUBT_REMEDIES[doubt])
    return sentences


def _lead(verdicts: Verdicts, doubt: Doubt, ahead: int, behind: list[int], precision: int | None) -> str:
    comparison = verdicts.comparison
    problems = span_text(comparison.shared[ahead, behind], "problem")
    opening = (
        f"{comparison.algorithms[ahead]} comes out ahead of {named_rivals(verdicts, behind, 'and')} on the {problems} "
        f"that {'both' if len(behind) == 1 else 'they'} have ({p_values_text(verdicts, ahead, behind, precision)}), "
        "but that is not claimed, since"
    )
    if doubt != "gaps":
        return f"{opening} {DOUBT_CAUSES[doubt]}."
    cause = f"it depends on the gaps: {gaps_at_fault(comparison, [ahead])}"
    return f"{opening} {cause}.{answers_to_gaps(verdicts, ahead, behind, partial(named_rivals, verdicts, word='and'))}"


def answers_to_gaps(verdicts: Verdicts, subject: int, rivals: list[int], name: Callable[[list[int]], str]) -> str:
    """Say, with a leading space, what becomes of these withheld leads if the gaps are failures, and on medians."""
    if (failed := verdicts.with_gaps_failed) is None:
        return ""

    def against(some: list[int]) -> str:
        return f" against {name(some)}" * (some != rivals)

    then = failed.decisions.outcomes[subject] * verdicts.decisions.leads[subject]
    answers = (
        answer + against(some)
        for outcome, answer in ((1, "it stands too"), (0, "the evidence is gone"), (-1, "it is reversed"))
        if (some := [rival for rival in rivals if then[rival] == outcome])
    )
    text = f" If those runs were never made, the result stands; if they all failed, {listing(answers)}."
    if some := [rival for rival in rivals if verdicts.holds_on_medians[subject, rival]]:
        text += f" On the medians of the runs it holds{against(some)}, however bad the missing ones were."
    return text
