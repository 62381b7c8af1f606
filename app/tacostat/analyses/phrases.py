"""How captions and findings name a method."""

from collections.abc import Sequence
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import WEAK_LEVEL
from tacostat.document.prose import counted, listing
from tacostat.stats.adjust import Adjustment
from tacostat.stats.pairs import pairs_of

NAMES_LISTED = 8
"""A finding names so many algorithms or problems, and counts the rest."""

Correction = Adjustment | Literal["nemenyi"]


def adjustment_name(adjust: Correction) -> str:
    """Name an adjustment after its authors."""
    return adjust.title()


def adjustment_text(adjust: Correction, family: str) -> str:
    """Describe an adjustment, such as "Holm-adjusted over all 6 pairs"."""
    if adjust == "none":
        return f"not adjusted over {family}"
    rate = " (which bounds the false discovery rate only)" if adjust == "benjamini-hochberg" else ""
    return f"{adjustment_name(adjust)}-adjusted over {family}{rate}"


def method_text(exact: NDArray[np.bool_], method: str) -> str:
    """Say which distribution gave the p-values of a table."""
    approximate = "asymptotic with continuity correction"
    count = int(np.count_nonzero(exact))
    used = "exact" if count == exact.size else approximate
    if 0 < count < exact.size:
        used = f"exact in {counted(count, 'test')}, {approximate} in {exact.size - count:,}"
    return f"{used}, by R's classic rule" if method == "classic" else used


def values_text(comparison: Comparison) -> str:
    """Say what a test across problems was given, such as "the means on 29 problems"."""
    return f"the {values_noun(comparison)} on {counted(len(comparison.problems), 'problem')}"


def differences_text(comparison: Comparison, control: int | None = None) -> str:
    """Say what the tests of pairs were given, such as "the relative differences of the means on 29 problems"."""
    text = values_text(comparison)
    if not comparison.is_complete:
        shared = comparison.shared[tuple(pairs_of(len(comparison.algorithms), control).T)]
        who = "both have" if len(shared) == 1 else "each pair shares"
        text = f"the {values_noun(comparison)} on the {span_text(shared, 'problem')} that {who}"
    return f"the relative differences of {text}" if comparison.relative else text


def values_noun(comparison: Comparison) -> str:
    return f"{comparison.aggregate}s" if comparison.cube.values.shape[2] > 1 else "results"


def marks_text(subject: str, alpha: float) -> str:
    weak = f"; a sign in brackets has only p ≤ {WEAK_LEVEL:g}" if alpha < WEAK_LEVEL else ""
    return f"+ means that {subject} is better at p ≤ {alpha:g}, and − that it is worse{weak}."


def span_text(counts: NDArray[np.intp], noun: str) -> str:
    """Write a count or its range, such as "30 runs", or "25 to 30 runs"."""
    least = f"{counts.min():,} to " if counts.min() < counts.max() else ""
    return least + counted(int(counts.max()), noun)


def holders_text(names: Sequence[str], holds: NDArray[np.bool_]) -> str:
    """Start a sentence with those that have something, such as "A has", or "A and B share"."""
    holders = list(compress(names, holds))
    return f"{listing(holders, limit=NAMES_LISTED)} {'has' if len(holders) == 1 else 'share'}"


def percent_text(share: float) -> str:
    """Write a level or a target in per cent, with the digits that the user gave it."""
    return f"{100 * share:.12g}%"


def capitalised(text: str) -> str:
    """Capitalise the first letter only, keeping the capitals of names further on."""
    return text[0].upper() + text[1:]
