"""The analyses of one setting: a metric at one dimension, or over all of them."""

from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.analyses.marks import is_best
from tacostat.analyses.omnibus import Overall, omnibus_of
from tacostat.analyses.pairs.effects import Effect, effects_across_problems
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.analyses.pooled import Pooled
from tacostat.analyses.runs.tests import RunTests
from tacostat.document import Body, Scope

Basis = Literal["problems", "runs", "none"]
"""What the verdict rests on: tests across the problems, tests of the runs on each, or too little for either."""

Standing = Literal["better", "worse", "mixed", "no evidence", "not claimed", "not tested"]
"""The proposal against one rival. Mixed is better on some problems and worse on others."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Setting:
    comparison: Comparison
    proposal: int
    basis: Basis
    ranks: SignedRanks
    verdicts: Verdicts
    """Across the problems: over the proposal's pairs if the user named it, and otherwise over all."""
    run_tests: RunTests | None
    confidence: float

    @property
    def scope(self) -> Scope:
        return self.comparison.scope

    @property
    def name(self) -> str:
        return self.comparison.algorithms[self.proposal]

    @property
    def is_pooled(self) -> bool:
        return isinstance(self.comparison, Pooled)

    @property
    def only_describes(self) -> bool:
        """Whether it pools too few problems for a test, and so has no share of α."""
        return self.is_pooled and self.basis != "problems"

    @property
    def deciding_run_tests(self) -> RunTests | None:
        """The tests of the runs, if the verdict rests on them."""
        return self.run_tests if self.basis == "runs" else None

    @property
    def without_runs(self) -> list[str]:
        """The algorithms that have one value on each problem."""
        return list(compress(self.comparison.algorithms, ~self.comparison.has_runs))

    @cached_property
    def rivals(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.comparison.algorithms) if index != self.proposal}

    def pair(self, rival: str) -> tuple[int, int]:
        return self.proposal, self.rivals[rival]

    def tally(self, rival: str) -> tuple[int, int, int]:
        """Count the problems on which the proposal wins, ties and loses."""
        pair, ranks = self.pair(rival), self.ranks
        return int(ranks.wins[pair]), int(ranks.ties[pair]), int(ranks.losses[pair])

    @cached_property
    def leaders(self) -> Mask:
        """Which algorithms have the best mean rank."""
        return is_best(self.comparison.mean_ranks)

    @cached_property
    def effects(self) -> dict[str, Effect]:
        found = effects_across_problems(self.comparison, self.proposal, list(self.rivals.values()), self.confidence)
        return dict(zip(self.rivals, found, strict=True))

    @cached_property
    def customary(self) -> Verdicts:
        """The verdicts of the signed-rank test on the raw values, as other tools make it."""
        return self.ranks.customary.verdicts(self.verdicts.alpha, control=self.verdicts.control)

    @cached_property
    def customary_departures(self) -> dict[str, int]:
        """The customary test's outcome against each rival for which it is not the main test's, withheld or not."""
        theirs, ours = (
            (v.decisions.outcomes + v.decisions.leads)[self.proposal] for v in (self.customary, self.verdicts)
        )
        return {name: int(theirs[index]) for name, index in self.rivals.items() if theirs[index] != ours[index]}

    @cached_property
    def omnibus(self) -> Overall:
        return omnibus_of(self.comparison.by_rank if isinstance(self.comparison, Pooled) else self.comparison)

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """The proposal against each rival, from the same decisions as the claims."""
        if self.only_describes:
            return dict.fromkeys(self.rivals, "not tested")
        if tests := self.deciding_run_tests:
            counts = np.vstack([tests.tally, np.count_nonzero(tests.decisions.leads, axis=0)])
            tallies = dict(zip(tests.rival_names, counts.T.tolist(), strict=True))
            return {name: _standing(*tallies.get(name, (0, 0, 0, 0))) for name in self.rivals}
        own, beats, withheld = self.proposal, self.verdicts.beats, self.verdicts.withheld
        return {
            name: _standing(
                beats[own, rival], beats[rival, own], self.comparison.shared[own, rival], withheld[own, rival]
            )
            for name, rival in self.rivals.items()
        }

    def rivals_with(self, standing: Standing) -> list[str]:
        return [name for name, found in self.standings.items() if found == standing]

    def by_margin(self, standing: Standing) -> list[str]:
        """List the rivals on one side from the narrowest margin to the widest."""
        neutral = float(self.comparison.relative)
        return sorted(self.rivals_with(standing), key=lambda name: abs(self.effects[name].estimate - neutral))

    def record(self, body: Body) -> None:
        """Add the claims on which the verdict rests to the report."""
        if tests := self.deciding_run_tests:
            tests.record(body)
        elif not self.only_describes:
            self.verdicts.record(body, self.proposal)


def _standing(better: int, worse: int, tested: int, withheld: int) -> Standing:
    if better or worse:
        return "mixed" if better and worse else "better" if better else "worse"
    return "not claimed" if withheld else "no evidence" if tested else "not tested"
