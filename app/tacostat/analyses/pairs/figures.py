"""The heat map of the comparison of all pairs."""

from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.analyses.phrases import marks_text
from tacostat.document import Figure
from tacostat.document.figure import HeatMap


def heat_map_figure(ranks: SignedRanks, verdicts: Verdicts) -> Figure:
    return Figure(
        id="heat-map",
        title="Wins, ties and losses",
        caption=f"The problems on which the row wins, ties and loses against the column. {verdicts.test}; "
        f"{verdicts.adjustment}. {marks_text('the row', verdicts.alpha)}",
        guide="A row that is mostly blue beats most of the others. Many wins with no colour are a lead that could "
        "be chance.",
        scope=verdicts.comparison.scope,
        plot=lambda: HeatMap(
            names=ranks.comparison.algorithms,
            wins=ranks.wins.tolist(),
            ties=ranks.ties.tolist(),
            losses=ranks.losses.tolist(),
            marks=verdicts.marks,
        ),
    )
