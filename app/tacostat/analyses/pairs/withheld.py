"""Sentences on the leads across problems that are not claimed: what each depends on, and both answers."""

from collections.abc import Iterator

import numpy as np

from tacostat.analyses.doubts import DOUBT_CAUSES, DOUBT_REMEDIES
from tacostat.analyses.gaps import gaps_at_fault
from tacostat.analyses.pairs.verdicts import Verdicts, named_rivals, p_values_text
from tacostat.analyses.phrases import span_text
from tacostat.document.claim import Doubt

_MOST_SENTENCES = 4


def withheld_findings(verdicts: Verdicts, subject: int, precision: int | None, *, advice: bool = True) -> list[str]:
    """Explain each withheld claim of or against one algorithm. Without `advice` no option is named, as in a paper."""
    sentences: list[str] = []
    for doubt in verdicts.checks:
        withheld = verdicts.decisions.withheld_for(doubt) & (verdicts.advantage > 0)
        leads = [(subject, np.flatnonzero(withheld[subject]).tolist())] * bool(withheld[subject].any())
        leads += [(rival, [subject]) for rival in np.flatnonzero(withheld[:, subject]).tolist()]
        sentences += (_lead(verdicts, doubt, ahead, behind, precision) for ahead, behind in leads[:_MOST_SENTENCES])
        if rest := [ahead for ahead, _ in leads[_MOST_SENTENCES:]]:
            sentences.append(f"The same goes for the lead of {named_rivals(verdicts, rest, 'and')}.")
        if leads and advice:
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
    answers = "; ".join(_if_failed(verdicts, ahead, behind))
    return f"{opening} it depends on the gaps: {gaps_at_fault(comparison, [ahead])}." + (answers and f" {answers}.")


def _if_failed(verdicts: Verdicts, ahead: int, behind: list[int]) -> Iterator[str]:
    if (failed := verdicts.with_gaps_failed) is None:
        return
    yield "If they were not run, the lead stands"
    outcomes, opening = failed.decisions.outcomes[ahead], "if all gaps are failures, "
    for outcome, answer in ((1, "it stands too"), (0, "the evidence is gone"), (-1, "it is reversed")):
        if rivals := [rival for rival in behind if outcomes[rival] == outcome]:
            yield opening + answer + f" against {named_rivals(verdicts, rivals, 'and')}" * (rivals != behind)
            opening = ""
