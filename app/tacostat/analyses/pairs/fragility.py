"""Whether each conclusion survives small changes to the experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.differences import gains
from tacostat.analyses.doubts import checked_p_values
from tacostat.analyses.marks import is_best, is_significant
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.analyses.phrases import holders_text
from tacostat.document.prose import counted, listing
from tacostat.errors import TooLargeError
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.batches import batches
from tacostat.stats.pairs import Pairs, pairs_of
from tacostat.stats.signed_rank import signed_rank_without_each
from tacostat.stats.ties import Floats
from tacostat.work_budget import track

MAX_TESTS = 50_000_000
_BATCH_TESTS = 1 << 19
_CAUSES_LISTED = 3

Sides = NDArray[np.int8]
"""For each pair [a, b]: 1 where a is significantly better, −1 where it is worse, and 0 with no evidence."""


@dataclass(frozen=True, kw_only=True)
class Conclusion:
    """A claim, and each single change that overturns it."""

    label: str
    """"A vs B", or "Best mean rank"."""
    claim: str
    """A clause, such as "A is significantly better than B"."""
    pair: tuple[int, int] | None
    """None for the claim of the best mean rank."""
    outcome: int = 0
    """Said of the first of the pair: 1 better, −1 worse, 0 no evidence."""
    problems: Sequence[str]
    rivals: Sequence[str]
    aggregate: str | None
    """"medians", or "means", if using them overturns it."""

    @property
    def fragile(self) -> bool:
        return bool(self.problems or self.rivals or self.aggregate)

    @property
    def causes(self) -> str:
        """Such as "without F03, or with medians"."""
        causes = [
            f"without {listing(names, word='or')}"
            if len(names) <= _CAUSES_LISTED
            else f"if any one of {counted(len(names), noun)} is left out ({listing(names, limit=_CAUSES_LISTED)})"
            for names, noun in ((self.problems, "problem"), (self.rivals, "rival"))
            if names
        ]
        return ", or ".join([*causes, f"with {self.aggregate}"] if self.aggregate else causes)

    @property
    def sentence(self) -> str:
        """For a fragile conclusion."""
        return f"The conclusion that {self.claim} is fragile: it changes {self.causes}."


@dataclass(frozen=True, eq=False, kw_only=True)
class Fragility:
    verdicts: Verdicts
    """Those under test: Wilcoxon with Holm, over a named control's pairs or over all."""
    leader: Conclusion
    pairs: Sequence[Conclusion]
    other_aggregate: str | None
    """"medians" or "means"; None where no cell has runs enough for the two to differ."""

    @cached_property
    def fragile(self) -> list[Conclusion]:
        """Claims of a difference come first, then the best mean rank, then claims of no evidence."""
        ordered = sorted([self.leader, *self.pairs], key=lambda conclusion: not conclusion.outcome)
        return [conclusion for conclusion in ordered if conclusion.fragile]


def fragility_of(ranks: SignedRanks, alpha: float, control: int | None = None, subject: int | None = None) -> Fragility:
    """Repeat the tests without each problem, without each rival, and with the other aggregate of the runs.

    `control` picks the family, as in `SignedRanks.verdicts`. With a `subject` only its pairs are concluded on, and
    when a problem is left out the others keep their p-values. A withheld claim is no conclusion.
    """
    comparison, names = ranks.comparison, ranks.comparison.algorithms
    subject = control if subject is None else subject
    pairs = pairs_of(len(names), control)
    pairs = np.where(pairs[:, 1:] == subject, pairs[:, ::-1], pairs)
    if len(pairs) * len(comparison.problems) > MAX_TESTS:
        raise TooLargeError(f"This would repeat over {MAX_TESTS:,} tests. Name a control, or compare fewer algorithms.")
    verdicts, family = ranks.verdicts(alpha, control=control), tuple(pairs.T)
    own = np.flatnonzero((pairs[:, 0] == subject) | (subject is None))
    p_values, advantage = ranks.strictest_p_values[family], ranks.effects[family]
    outcomes = _outcomes(p_values, advantage, alpha)

    by_problem = _without_each_problem(ranks, pairs, own, alpha) != outcomes[own]
    by_rival = np.vstack(list(_changed_without_each_rival(len(names), pairs, p_values, advantage, outcomes, alpha)))
    by_aggregate = np.zeros(len(pairs), dtype=bool)
    if other := _with_other_aggregate(comparison):
        again = SignedRanks.of(other, ranks.method)
        by_aggregate = _outcomes(again.strictest_p_values[family], again.effects[family], alpha) != outcomes
    other_name = f"{other.aggregate}s" if other else None

    problems, algorithms = np.array(comparison.cube.problems, dtype=object), np.array(names, dtype=object)
    conclusions = [
        Conclusion(
            label=f"{names[a]} vs {names[b]}",
            claim=_claim(names[a], names[b], outcome),
            pair=(a, b),
            outcome=outcome,
            problems=problems[changed].tolist(),
            rivals=algorithms[by_rival[:, index]].tolist(),
            aggregate=other_name if by_aggregate[index] else None,
        )
        for index, (a, b), outcome, changed in zip(
            own.tolist(), pairs[own].tolist(), outcomes[own].tolist(), by_problem.T, strict=True
        )
        if not verdicts.withheld[a, b]
    ]
    return Fragility(verdicts=verdicts, leader=_leader(ranks, other), pairs=conclusions, other_aggregate=other_name)


def _outcomes(p_values: Floats, advantage: Floats | Sides, alpha: float) -> Sides:
    return np.asarray(np.sign(advantage) * is_significant(adjusted_p_values(p_values), alpha), dtype=np.int8)


def _without_each_problem(ranks: SignedRanks, family: Pairs, repeated: NDArray[np.intp], alpha: float) -> Sides:
    """Give the outcomes of the family's `repeated` pairs, as [problem of the cube left out, pair]."""
    comparison, pairs = ranks.comparison, family[repeated]
    problems = len(comparison.cube.problems)
    p_values, outcomes = np.empty((problems, len(pairs))), np.empty((problems, len(pairs)), dtype=np.int8)

    def test(variant: Comparison, of: Pairs) -> tuple[Floats, Floats]:
        tests = signed_rank_without_each(gains(variant, of), method=ranks.method)
        return tests.p_value, tests.rank_biserial

    for part in track(list(batches(len(pairs), problems, _BATCH_TESTS // 8)), "Leaving out each problem"):
        found, advantage = test(comparison, pairs[part])
        # A check can only raise a p-value, so one that is not significant needs none.
        leads = advantage * is_significant(found, alpha)
        *_, strictest = found, *checked_p_values(comparison, pairs[part], found, leads, test, runs=True).values()
        p_values[:, part], outcomes[:, part] = strictest.T, np.sign(advantage.T)

    # Of the other pairs, Holm's steps always reject the lowest and never the highest, so only the rest are sorted.
    others = np.delete(ranks.strictest_p_values[tuple(family.T)], repeated)
    possible = is_significant(others, alpha)
    open_ones, never = others[possible & (others > alpha / len(family))], int(np.count_nonzero(~possible))
    for part in batches(problems, len(pairs) + len(open_ones), _BATCH_TESTS):
        families = np.hstack([p_values[part], np.tile(open_ones, (len(p_values[part]), 1))])
        outcomes[part] *= is_significant(adjusted_p_values(families, untested=never)[:, : len(pairs)], alpha)
    return outcomes


def _changed_without_each_rival(
    algorithms: int, pairs: Pairs, p_values: Floats, advantage: Floats, outcomes: Sides, alpha: float
) -> Iterator[NDArray[np.bool_]]:
    """Yield which outcomes change, as [algorithm left out, pair]. Only the adjustment is made again."""
    for part in batches(algorithms, len(pairs), _BATCH_TESTS):
        left_out = np.arange(algorithms)[part, None]
        kept = (pairs[:, 0] != left_out) & (pairs[:, 1] != left_out)
        yield kept & (_outcomes(np.where(kept, p_values, np.nan), advantage, alpha) != outcomes)


def _with_other_aggregate(comparison: Comparison) -> Comparison | None:
    if comparison.cube.counts.max() < 3:
        return None
    return replace(comparison, aggregate="median" if comparison.aggregate == "mean" else "mean")


def _leader(ranks: SignedRanks, other: Comparison | None) -> Conclusion:
    comparison = ranks.comparison
    names, leads = np.array(comparison.algorithms, dtype=object), is_best(comparison.mean_ranks)
    present = comparison.all_present[comparison.kept]
    sums, counts = np.nansum(comparison.ranks, axis=0), present.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        without_problem = (sums - np.nan_to_num(comparison.ranks)) / (counts - present)
    by_problem = (is_best(np.nan_to_num(without_problem, nan=(len(names) + 1) / 2)) != leads).any(axis=1)
    if comparison.has_holes:
        every, others = np.ones(len(comparison.complete), dtype=bool), ~np.eye(len(names), dtype=bool)
        without_rival = np.zeros(others.shape)
        without_rival[others] = np.concatenate([comparison.select(kept, every).mean_ranks for kept in others])
    else:
        # Without a rival, an algorithm gains a rank on each problem that it lost to it, and half on each tie.
        without_rival = sums - ranks.wins - ranks.ties / 2
    np.fill_diagonal(without_rival, np.inf)
    return Conclusion(
        label="Best mean rank",
        claim=f"{holders_text(comparison.algorithms, leads)} the best mean rank",
        pair=None,
        problems=np.array(comparison.problems, dtype=object)[by_problem].tolist(),
        rivals=names[~leads & (is_best(without_rival) != leads).any(axis=1)].tolist(),
        aggregate=f"{other.aggregate}s" if other and (is_best(other.mean_ranks) != leads).any() else None,
    )


def _claim(first: str, second: str, outcome: int) -> str:
    if not outcome:
        return f"there is no evidence of a difference between {first} and {second}"
    return f"{first} is significantly {'better' if outcome > 0 else 'worse'} than {second}"
