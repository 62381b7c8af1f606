"""Posterior probabilities of better, equivalent and worse: their table, and what they allow one to say."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.decisions import WITHHELD_SIGN, Decisions
from tacostat.analyses.marks import is_significant, starred, verdict_marks
from tacostat.analyses.pairs.pairings import Pairings
from tacostat.analyses.phrases import NAMES_LISTED, percent_text
from tacostat.document import Scope, Style, Table
from tacostat.document.prose import listing
from tacostat.stats.ties import Floats

BETTER, EQUIVALENT, WORSE, UNDECIDED = range(4)

Region = TypeVar("Region", np.float32, np.float64)


def oriented(by_region: NDArray[Region], sign: int) -> NDArray[Region]:
    """Turn left, rope and right on the last axis into better, rope and worse: left is better only for a loss."""
    return by_region[..., ::sign]


def decisions(chances: Floats, alpha: float) -> NDArray[np.intp]:
    """Give the outcome on the last axis that reaches 1 - α, or else UNDECIDED."""
    return np.where(is_significant(1 - chances.max(axis=-1), alpha), chances.argmax(axis=-1), UNDECIDED)


def level_text(alpha: float) -> str:
    return percent_text(1 - alpha)


def chance_text(chance: float) -> str:
    """Write a probability in per cent, but never as 0% or 100%, which no finite experiment shows."""
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def lead_of(chances: Floats) -> tuple[Floats, Floats]:
    """Give 1 − the probability of the likelier win, which plays the part of a p-value, and the first's advantage."""
    better, worse = chances[..., BETTER], chances[..., WORSE]
    return 1 - np.maximum(better, worse), better - worse


def chances_table(
    table_id: str,
    title: str,
    method: str,
    scope: Scope,
    labels: Sequence[str],
    chances: Floats,
    found: Decisions | None,
) -> Table:
    """Tabulate [row, outcome]. The marks come from the decisions of the rows; with none, nothing is marked."""
    marked, marks, signs = "", None, None
    if found:
        marked = f" Probabilities of at least {level_text(found.alpha)} are marked, P(rope) by *.{found.legend}"
        sides = np.array([1, 0, -1])
        withheld = found.leads.reshape(-1, 1) * sides > 0
        doubts = np.maximum(1 - chances, found.strictest.reshape(-1, 1))
        marks = verdict_marks(doubts, sides * ~withheld, found.alpha)
        equivalent = starred(np.outer(decisions(chances, found.alpha) == EQUIVALENT, [0, 1, 0]))
        signs = np.where(withheld, WITHHELD_SIGN, np.array(equivalent, dtype=object)).tolist()
    return Table(
        id=table_id,
        title=title,
        caption=f"{method} Better and worse are said of the first algorithm of each pair.{marked}",
        guide="The three numbers of a row add up to 1. A high P(rope) is evidence that the two are practically "
        "equivalent; where none is high, the data does not decide. They are not adjusted for the number of pairs.",
        scope=scope,
        index=labels,
        columns=["P(better)", "P(rope)", "P(worse)"],
        data=chances.tolist(),
        style=Style.FIXED,
        marks=marks,
        signs=signs,
    )


def chance_findings(pairings: Pairings, chances: Floats, found: Decisions) -> list[str]:
    """Say what the probabilities allow, apart from the leads that are withheld."""
    alpha, withheld = found.alpha, found.leads.ravel() != 0
    decided = np.where(withheld, UNDECIDED, decisions(chances, alpha))
    if withheld.all():
        return []
    if len(pairings) == 1 and np.isnan(chances).any():
        return [f"The data allows no test of {pairings.labels[0]}."]
    if len(pairings) == 1:
        return [_of_one_pair(*pairings.names[0], chances[0], int(decided[0]), alpha)]
    rivals: dict[int, list[str]] = {}
    for row, rival, turn in pairings.rivals():
        if not withheld[row]:
            rivals.setdefault(int(decisions(oriented(chances[row], turn), alpha)), []).append(rival)
    relations = {BETTER: "better than", EQUIVALENT: "practically equivalent to", WORSE: "worse than"}
    claims = [
        f"{relation} {listing(rivals[outcome], limit=NAMES_LISTED)}"
        for outcome, relation in relations.items()
        if outcome in rivals
    ]
    findings = []
    if claims:
        findings.append(
            f"With a probability of at least {level_text(alpha)}, {pairings.introduction} is {'; and '.join(claims)}."
        )
    if UNDECIDED in rivals:
        subject = pairings.subject_name if claims else pairings.introduction
        findings.append(
            f"The data does not decide between {subject} and "
            f"{listing(rivals[UNDECIDED], limit=NAMES_LISTED, word='or')}: no outcome reaches {level_text(alpha)}."
        )
    if not pairings.named:
        counts = np.bincount(decided[~withheld], minlength=4)
        findings.append(
            f"Of all {len(pairings):,} pairs, one algorithm is better in {counts[BETTER] + counts[WORSE]:,}, the two "
            f"are practically equivalent in {counts[EQUIVALENT]:,}, and the data does not decide in "
            f"{counts[UNDECIDED]:,}." + f" The claim is withheld in {withheld.sum():,}." * bool(withheld.any())
        )
    return findings


def _of_one_pair(first: str, second: str, chances: Floats, decision: int, alpha: float) -> str:
    verdict = (
        f"{first} is probably better than {second}",
        f"{first} and {second} are probably equivalent in practice",
        f"{second} is probably better than {first}",
        f"The data does not decide between {first} and {second}, as no outcome reaches {level_text(alpha)}",
    )[decision]
    better, rope, worse = map(chance_text, chances.tolist())
    return (
        f"{verdict}: the probability is {better} that {first} is better, {worse} that {second} is, "
        f"and {rope} that they are practically equivalent."
    )
