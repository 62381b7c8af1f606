"""The aggregate scores of one slice, the chances of improvement, and their intervals."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.analyses.differences import tied_runs
from tacostat.analyses.marks import is_best
from tacostat.analyses.overall.scaling import Scaling
from tacostat.analyses.phrases import percent_text
from tacostat.document.prose import listing
from tacostat.stats.aggregates import (
    AGGREGATES,
    Resampled,
    improvement,
    resampled_aggregates,
    resampled_improvements,
)
from tacostat.stats.batches import batches
from tacostat.stats.pairs import pairs_of, square
from tacostat.stats.simulation import seeded
from tacostat.stats.ties import Floats, rounded

FEW_SAMPLES = 2_000
"""The most resamples for the chances of improvement and the bands along the budget, which take one set each."""
# A problem with one run adds nothing to an interval, so only so many may have one.
_MOST_SINGLE_RUNS = 0.1
# With fewer runs than this on fewer problems than this, the measured coverage falls short.
_FEW_RUNS, _FEW_PROBLEMS = 5, 26


@dataclass(frozen=True, eq=False, kw_only=True)
class OverallScores:
    """Estimates come as [estimate or low or high, ...], with NaN for the ends of an interval that cannot be given."""

    comparison: Comparison
    """For claims, and for the chances of improvement, which use all the problems that a pair shares."""
    scaling: Scaling
    """Of the problems that every algorithm has."""
    alpha: float = 0.05
    classic: bool = False
    samples: int = 10_000
    seed: int = 0

    @property
    def algorithms(self) -> tuple[str, ...]:
        return self.comparison.algorithms

    @property
    def names(self) -> tuple[str, ...]:
        """The aggregates that apply. Costs as given have no optimum to fall short of."""
        return AGGREGATES if self.scaling.sign > 0 else AGGREGATES[:3]

    @cached_property
    def scores(self) -> Floats:
        """[algorithm, problem, run]."""
        complete = self.scaling.comparison
        return self.scaling.scores(complete.sign * complete.runs)

    @cached_property
    def has_intervals(self) -> Mask:
        """Which algorithms have independent runs to redraw."""
        single = (self.scaling.comparison.run_counts < 2).mean(axis=1)
        return np.asarray((single <= _MOST_SINGLE_RUNS) & (not self.comparison.cube.shared_runs))

    @cached_property
    def _highest(self) -> float:
        """The highest possible score, where scores run from 0 to a bound; otherwise infinity."""
        bounded = self.scaling.top and np.nanmin(self.scores) >= 0
        return max(self.scaling.optimum, float(np.nanmax(self.scores))) if bounded else np.inf

    @cached_property
    def _resampled(self) -> list[Resampled]:
        return self.resample(self.scores, self.samples)

    def resample(self, scores: Floats, samples: int) -> list[Resampled]:
        """Bootstrap each algorithm's aggregates of these scores."""
        samples = samples if self.has_intervals.any() else 2
        return resampled_aggregates(scores, self.scaling.optimum, samples, seeded(self.seed), classic=self.classic)

    def with_ends(self, resampled: Resampled, *algorithms: int) -> Floats:
        """Give an estimate that these algorithms' runs decide, and its interval."""
        found = np.array([resampled.estimate, *resampled.interval(1 - self.alpha, classic=self.classic)])
        found[1:] = found[1:] if self.has_intervals[list(algorithms)].all() else np.nan
        return found

    def aggregates_of(self, resampled: list[Resampled]) -> Floats:
        """Give [estimate or end, aggregate, algorithm], with the ends cut to the scores that are possible."""
        found = np.stack([self.with_ends(own, index) for index, own in enumerate(resampled)], axis=2)
        found[1:, 3] = np.maximum(found[1:, 3], 0)
        if self._highest < np.inf:
            found[1:] = found[1:].clip(0, self._highest)
        return found[:, : len(self.names)]

    @cached_property
    def aggregates(self) -> Floats:
        """[estimate or end, aggregate, algorithm]."""
        return self.aggregates_of(self._resampled)

    def losses(self, name: str, values: Floats) -> Floats:
        """Turn an aggregate's values into losses, of which the lowest is best."""
        return values if name == "Optimality gap" else -self.scaling.sign * values

    @cached_property
    def best(self) -> dict[str, Mask]:
        """For each aggregate, which algorithms have its best value."""
        return {name: is_best(self.losses(name, own)) for name, own in zip(self.names, self.aggregates[0], strict=True)}

    @cached_property
    def order(self) -> list[int]:
        """The algorithms from the best IQM to the worst."""
        return list(np.argsort(rounded(self.losses("IQM", self.aggregates[0, 0])), kind="stable").tolist())

    @property
    def leader(self) -> int:
        return self.order[0]

    def gains(self, subject: int, rivals: list[int]) -> Floats:
        """Give by how much the subject's IQM is better than each rival's, as [estimate or end, rival]."""
        pairs = [(subject, rival)[:: self.scaling.sign] for rival in rivals]
        found = [self.with_ends(self._resampled[a].minus(self._resampled[b]), a, b)[:, 0] for a, b in pairs]
        return np.array(found).T.clip(-self._highest, self._highest)

    def chances(self, subject: int, rivals: list[int]) -> Floats:
        """Give the chance that a run of the subject beats one of each rival, as [estimate or end, rival]."""
        merits = -rounded(tied_runs(self.comparison, np.array([[subject, rival] for rival in rivals])))
        samples = min(self.samples, FEW_SAMPLES) if self.has_intervals[subject] else 2
        resampled = resampled_improvements(merits, samples, seeded(self.seed), classic=self.classic)
        found = np.array([self.with_ends(own, subject, rival) for own, rival in zip(resampled, rivals, strict=True)]).T
        if not self.classic:
            # Runs that never overlap redraw to no spread, but prove no more than so many pairs all won.
            pairs = np.count_nonzero(~np.isnan(merits), axis=3).min(axis=1).sum(axis=1)
            surest = (self.alpha / 2) ** (1 / pairs)
            found[1:] = np.minimum(found[1], surest), np.maximum(found[2], 1 - surest)
        return found.clip(0, 1)

    @property
    def interval_text(self) -> str:
        """A caption's sentence on the intervals, with its leading space; empty where there are none."""
        kind = "percentile intervals" if self.classic else "intervals, widened for the number of runs,"
        return (
            f" The {percent_text(1 - self.alpha)} {kind} come from redrawing the runs within each problem, so they "
            "speak of these problems only."
        ) * bool(self.has_intervals.any())

    def notes(self) -> list[str]:
        """Say what is left out, where the scores or their intervals are weak, and how failures score."""
        comparison, notes = self.comparison, []
        if lacking := list(compress(comparison.cube.problems, ~comparison.complete)):
            notes.append(f"Left out of the scores, since not every algorithm has them: {listing(lacking, limit=30)}.")
        if comparison.cube.shared_runs:
            notes.append("There are no intervals: folds and resamples overlap, so redrawing them would look too sure.")
        elif single := list(compress(self.algorithms, ~self.has_intervals)):
            notes.append(
                f"There are no intervals for {listing(single, limit=10)}: they need several runs of each problem."
            )
        counts = self.scaling.comparison.run_counts
        if counts.shape[1] < _FEW_PROBLEMS and (np.median(counts, axis=1)[self.has_intervals] < _FEW_RUNS).any():
            notes.append(
                f"With fewer than {_FEW_RUNS} runs on so few problems, the intervals are too narrow if runs are skewed "
                "or sometimes collapse. Add runs before you rely on them."
            )
        if np.ptp(counts, axis=1).any():
            notes.append(
                "The problems have different numbers of runs. Each weighs the same in the IQM and the optimality gap, "
                "so these differ from the values of all runs pooled."
            )
        if self.scaling.kind == "range" and counts.sum(axis=0).max() <= 2:
            notes.append(
                "With only two results on a problem, its range scores them 0 and 1 however close they are, so the "
                "scores count wins. To measure the size of the gain, name one algorithm in baseline."
            )
        if (comparison.sign * self.scaling.comparison.runs == np.inf).any():
            worst = self.scaling.sign * np.nanmin(self.scaling.sign * self.scores)
            notes.append(f"A failed or infinitely bad run has the worst score, {worst:.4g}.")
        return notes


def improvement_matrix(comparison: Comparison) -> Floats:
    """Give the chance that a run of the row beats one of the column, as the mean over the problems that both have."""
    pairs, chances = pairs_of(len(comparison.algorithms)), []
    for batch in batches(len(pairs), 2 * comparison.cube.values[0].size, 1 << 19):
        losses = rounded(tied_runs(comparison, pairs[batch]))
        chances.append(np.ma.masked_invalid(improvement(losses[:, 1], losses[:, 0])).mean(axis=1).filled(np.nan))
    forward = np.concatenate(chances)
    return square(len(comparison.algorithms), pairs, forward, 1 - forward)
