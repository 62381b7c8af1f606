"""The critical-difference diagram."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.omnibus import RANK_NAMES, Overall, holes_text
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.document import Figure
from tacostat.document.figure import CriticalDifference
from tacostat.document.prose import counted, fixed_text, listing
from tacostat.stats.cliques import cliques
from tacostat.stats.friedman import Omnibus
from tacostat.stats.ties import Floats

_PAIRS_LISTED = 5


def cd_figure(verdicts: Verdicts, test: Overall, critical_difference: float | None = None) -> Figure:
    """Draw the critical-difference diagram from the verdicts of all pairs."""
    names, method = verdicts.comparison.algorithms, f"{verdicts.test}; {verdicts.adjustment}."
    if not isinstance(test, Omnibus):
        method += holes_text(verdicts.comparison)
    figure = critical_difference_figure(
        names,
        test,
        verdicts.differs,
        alpha=verdicts.alpha,
        method=method,
        withheld=np.array((verdicts.decisions.leads > 0).nonzero()).T,
        critical_difference=critical_difference,
    )
    return replace(figure, scope=verdicts.comparison.scope)


def critical_difference_figure(
    names: Sequence[str],
    test: Overall,
    differs: NDArray[np.bool_],
    *,
    alpha: float,
    method: str,
    withheld: NDArray[np.intp],
    critical_difference: float | None = None,
) -> Figure:
    """Draw the mean ranks, and join those that do not differ.

    `method` names the tests of all pairs, and `withheld` has the two indices of each pair whose claim is withheld.
    """
    caption = (
        f"Algorithms by {RANK_NAMES[test.ranking]}; the lowest is best. A bar joins algorithms of which no two "
        f"differ at α = {alpha:g}. {method}"
    )
    if len(withheld):
        caption += f" A pair whose claim is withheld counts as not differing: {_pairs_text(names, withheld)}."
    if critical_difference is not None:
        caption += f" The critical difference is {fixed_text(critical_difference)}."
    return diagram_of(names, test.mean_ranks, differs, caption, critical_difference=critical_difference)


def diagram_of(
    names: Sequence[str],
    mean_ranks: Floats,
    differs: NDArray[np.bool_],
    caption: str,
    *,
    critical_difference: float | None = None,
    proposal: str | None = None,
) -> Figure:
    """Make the figure, adding to its caption the pairs that no bar can show."""
    found = cliques(mean_ranks, differs)
    if len(found.undrawn):
        caption += (
            f" No bar can be drawn for {counted(len(found.undrawn), 'pair')} with no claimed difference, "
            f"since it would also cover a pair that differs: {_pairs_text(names, found.undrawn)}."
        )
    return Figure(
        id="cd",
        title="Critical-difference diagram",
        caption=caption,
        guide="Algorithms under one bar cannot be told apart by this experiment, which does not make them equal. "
        "Two that share no bar differ, unless the caption says otherwise.",
        plot=lambda: CriticalDifference(
            mean_ranks=dict(zip(names, mean_ranks.tolist(), strict=True)),
            cliques=[[names[index] for index in bar] for bar in found.bars],
            critical_difference=critical_difference,
            proposal=proposal,
        ),
    )


def _pairs_text(names: Sequence[str], pairs: NDArray[np.intp]) -> str:
    return listing((f"{names[a]} vs {names[b]}" for a, b in pairs.tolist()), limit=_PAIRS_LISTED)
