"""The checks that a lead must pass to be claimed: its test is repeated with each doubt settled against the winner."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.document.claim import Doubt
from tacostat.errors import Choice
from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats
from tacostat.work_budget import checked

PairTest = Callable[[Comparison, Pairs], Sequence[Floats]]
"""Gives the p-values and the first's advantage, as [pair] or [pair, problem]. Further results may follow."""

DOUBT_CHOICES: dict[Doubt, tuple[Choice, ...]] = {
    "gaps": (
        Choice("The missing runs were not run", {"missing": "skip"}),
        Choice("The missing runs failed", {"missing": "worst"}),
    ),
    "runs": (Choice("Compare medians, which the number of runs does not bias", {"aggregate": "median"}),),
    "digits": (Choice("All values are exact as printed", {"tolerance": "0"}),),
    "units": (
        Choice("The problems have their own units", {"differences": "relative"}),
        Choice("All problems share one unit", {"differences": "absolute"}),
    ),
    "spreads": (Choice("Use the Mann-Whitney test alone, as most papers do", {"method": "classic"}),),
}
DOUBT_CAUSES: dict[Doubt, str] = {
    "gaps": "it fails if the winner's gaps count as the worst results",
    "runs": "it does not hold on means of equally many runs",
    "digits": "it could come from rounding, in the digits to which the values were printed or computed",
    "units": "it depends on the units of the problems: it does not hold on relative differences",
    "spreads": "it does not hold once the Mann-Whitney tests allow for the unequal spreads of the runs",
}
DOUBT_REMEDIES: dict[Doubt, str] = {
    "gaps": "Set missing=skip if the gaps were not run, or missing=worst if they are failures.",
    "runs": "Give all algorithms the same number of runs, or set aggregate=median.",
    "digits": "Set tolerance=0 if all values are exact.",
    "units": "Set differences=absolute if all problems share one unit, or differences=relative if they do not.",
    "spreads": "Add runs, or set method=classic to rely on the plain tests.",
}


def checked_p_values(
    comparison: Comparison, pairs: Pairs, p_values: Floats, advantage: Floats, test: PairTest, *, runs: bool = False
) -> dict[Doubt, Floats]:
    """Raise the p-values of `test` under each doubt that the data leaves. Each doubt's include the earlier ones'.

    With `runs`, the doubt of unequally many runs is among them.
    """
    checks: dict[Doubt, Floats] = {}
    for doubt, variant, doubted in checked(_variants(comparison, runs)):
        checks[doubt] = p_values = p_values.copy()
        for side, turned in ((1, pairs), (-1, pairs[:, ::-1])):
            ahead = side * advantage > 0
            if (rows := ahead.any(axis=tuple(range(1, ahead.ndim))) & doubted[tuple(turned.T)]).any():
                again, still_ahead, *_ = test(variant, turned[rows])
                p_values[rows] = np.maximum(p_values[rows], ahead[rows] * if_same_side(again, still_ahead, np.ones(1)))
    return checks


def if_same_side(p_values: Floats, advantage: Floats, claimed: Floats) -> Floats:
    """Turn a second test's p-values into a check of the first: 1 where it favours the other side, or failed."""
    return np.where((np.sign(advantage) == np.sign(claimed)) & ~np.isnan(p_values), p_values, 1.0)


def _variants(comparison: Comparison, runs: bool) -> Iterator[tuple[Doubt, Comparison, Mask]]:
    """Yield each doubt, the comparison that settles it against a pair's first, and the leads [a, b] in doubt."""
    if comparison.doubts_gaps:
        yield "gaps", comparison.gaps_against_first, np.broadcast_to(comparison.doubted, comparison.shared.shape).T
    if np.count_nonzero(comparison.rounding_doubted):
        yield "digits", comparison.rounding_against_first, comparison.rounding_doubted
    if runs and np.count_nonzero(fewer := comparison.fewer_runs):
        for count in np.unique(fewer[fewer > 0]).tolist():
            yield "runs", comparison.gaps_against_first.with_most_runs(count), fewer == count
