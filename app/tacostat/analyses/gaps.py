"""Failed runs and gaps: their table, the notes on them, and what a claim that hangs on them says."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.phrases import NAMES_LISTED
from tacostat.document import Style, Table
from tacostat.document.prose import counted, listing


def failures_table(comparison: Comparison) -> Table | None:
    """Count each algorithm's failed and missing runs; None where there is neither."""
    cube = comparison.cube
    lost = cube.failed | cube.gaps
    if not lost.any():
        return None
    usable = (~np.isnan(cube.values) & ~cube.failed).sum(axis=2)
    columns = {
        "Finished runs": usable.sum(axis=1),
        "Failed runs": cube.failed.sum(axis=(1, 2)),
        "Missing runs": cube.gaps.sum(axis=(1, 2)),
        "Problems affected": lost.any(axis=2).sum(axis=1),
        "Problems with no result": (usable == 0).sum(axis=1),
    }
    return Table(
        id="failures",
        title="Failed and missing runs",
        caption=f"Over {counted(len(cube.problems), 'problem')}. {treatment_text(comparison)}",
        guide="A reviewer will ask why these runs have no result.",
        scope=comparison.scope,
        stub="Algorithm",
        index=cube.algorithms,
        columns=list(columns),
        data=np.column_stack(list(columns.values())).tolist(),
        style=Style.COUNT,
    )


def treatment_text(comparison: Comparison) -> str:
    """Say how the failed and the missing runs count; empty where there are none."""
    sentences = ["A failed run counts as the worst possible result."] * comparison.cube.has_failures
    if comparison.doubts_gaps:
        sentences.append(
            "Missing runs are left out, but a difference is claimed only if it also holds when the winner's missing "
            "runs count as the worst results."
        )
    elif comparison.cube.gaps.any():
        sentences.append("Missing runs are left out.")
    return " ".join(sentences)


def gaps_text(comparison: Comparison, algorithms: Iterable[int]) -> str:
    """Describe these algorithms' gaps, such as "New has no result on 14 of 20 problems"."""
    cube, clauses = comparison.cube, []
    for algorithm in algorithms:
        gaps, empty = cube.gaps[algorithm].sum(axis=1), cube.counts[algorithm] == 0
        parts = []
        if absent := np.count_nonzero(gaps[empty]):
            parts.append(f"has no result on {absent:,} of {counted(len(gaps), 'problem')}")
        if partial := int(np.count_nonzero(gaps[~empty])):
            parts.append(f"lacks {counted(int(gaps[~empty].sum()), 'run')} on {counted(partial, 'problem')}")
        clauses.append(f"{cube.algorithms[algorithm]} {' and '.join(parts)}")
    more = f"; and {len(clauses) - NAMES_LISTED} more have gaps" * (len(clauses) > NAMES_LISTED)
    return "; ".join(clauses[:NAMES_LISTED]) + more


def gaps_at_fault(comparison: Comparison, winners: Iterable[int]) -> str:
    """Name the gaps on which these algorithms' leads depend: their own or, through the adjustment, the others'."""
    own = [winner for winner in dict.fromkeys(winners) if comparison.doubted[winner]]
    anyone = np.flatnonzero(comparison.cube.gaps.any(axis=(1, 2))).tolist()
    return gaps_text(comparison, own or anyone) or "some algorithms lack problems"


def gap_notes(comparison: Comparison) -> list[str]:
    """Say what failed, what is missing, and what that leaves out."""
    cube, notes = comparison.cube, []
    if cube.is_full and comparison.is_complete and not cube.has_failures:
        return []
    failed = zip(cube.algorithms, cube.failed.sum(axis=(1, 2)).tolist(), strict=True)
    if counts := [f"{count:,} of {name}" for name, count in failed if count]:
        notes.append(f"Failed runs count as the worst possible result: {listing(counts, limit=10)}.")
    if (cube.gaps & (cube.counts > 0)[..., None]).any() or comparison.doubts_gaps:
        lacking = np.flatnonzero(cube.gaps.any(axis=(1, 2))).tolist()
        check = " A claim must also hold with its winner's gaps as the worst results." * comparison.doubts_gaps
        notes.append(f"Gaps are left out: {gaps_text(comparison, lacking)}.{check}")
    if not comparison.is_complete:
        problems = listing(compress(cube.problems, ~comparison.complete), limit=60)
        names = listing(compress(cube.algorithms, cube.counts.min(axis=1) == 0), limit=10, word="or")
        notes.append(
            f"Each pair is compared on the problems that both have: a value is missing for {names} on {problems}."
            if comparison.pairwise
            else f"Left out of ranks, counts and tests: {problems}, where a value is missing for {names}."
        )
    return notes
