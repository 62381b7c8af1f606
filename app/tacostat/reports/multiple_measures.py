"""Joint tests on several metrics."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.differences import gains
from tacostat.analyses.doubts import DOUBT_CAUSES, DOUBT_REMEDIES
from tacostat.analyses.marks import is_significant
from tacostat.analyses.options import Alpha, ReportOptions, Samples, Seed
from tacostat.analyses.pairs.pairings import RIVALS_DISCUSSED, OnlyPairsOf, Pairings
from tacostat.analyses.patterns import Patterns, leading
from tacostat.analyses.phrases import NAMES_LISTED
from tacostat.analyses.posteriors.chances import chance_text
from tacostat.analyses.slugs import unique_slugs
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding, Scope, Style, Table
from tacostat.document.figure import Intervals
from tacostat.document.prose import counted, listing, p_equals
from tacostat.errors import InputError, unknown_name
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import METRICS, RIVALS
from tacostat.results import Cube, Slice
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.multiple_measures import (
    MOST_MEASURES,
    pattern_counts,
    pattern_exact_p_values,
    pattern_glrt,
    pattern_probabilities,
)
from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats
from tacostat.work_budget import track

MOST_PAIRS_SAMPLED = 100


class MeasureOptions(ReportOptions):
    measure: tuple[str, ...] = Field(
        (), description="The metrics to test jointly; by default all.", json_schema_extra={"picks": "metrics"}
    )
    control: OnlyPairsOf = None
    alpha: Alpha = 0.05
    samples: Samples = 50_000
    seed: Seed = 0


@dataclass(frozen=True, eq=False)
class _Joint:
    """The algorithms and problems that have every metric."""

    patterns: Patterns
    comparisons: list[Comparison]
    problems: list[str]
    pairings: Pairings
    """Ranked over all problems and metrics together."""

    @property
    def scope(self) -> Scope:
        return self.pairings.comparison.scope

    def _indices_in(self, comparison: Comparison, pairs: Pairs) -> Pairs:
        """Give the pairs by their indices in one metric's comparison."""
        return np.array([comparison.index_of(name) for name in self.pairings.comparison.algorithms])[pairs]

    def counts(self, pairs: Pairs) -> Floats:
        """Count [pair, pattern], over the problems on which the pair has every metric."""
        by_metric = [
            np.sign(gains(c, self._indices_in(c, pairs)))[:, _rows(c, self.problems)] for c in self.comparisons
        ]
        shared = (signs[~np.isnan(signs).any(axis=1)] for signs in np.stack(by_metric, axis=-1))
        return np.array([pattern_counts(signs, np.zeros_like(signs)) for signs in shared])

    def equal_runs_p_values(self, counts: Floats) -> Floats:
        """Give the p-value of each pair's commonest pattern on equally many runs; 0 if it has those."""
        pairs = self.pairings.pairs
        fewer = np.stack([each.fewer_runs[tuple(self._indices_in(each, pairs).T)] for each in self.comparisons], axis=1)
        p_values = np.zeros(len(pairs))
        for sizes in np.unique(fewer[fewer.any(axis=1)], axis=0).tolist():
            rows = (fewer == sizes).all(axis=1)
            cut = [c.with_most_runs(size) if size else c for c, size in zip(self.comparisons, sizes, strict=True)]
            joint = replace(self, comparisons=cut, pairings=replace(self.pairings, pairs=pairs[rows]))
            again = joint.counts(pairs[rows])
            same = again.argmax(axis=1) == counts[rows].argmax(axis=1)
            p_values[rows] = np.where(same, joint.checked_p_values(again, "gaps"), 1)
        return p_values

    def checked_p_values(self, counts: Floats, doubt: Literal["gaps", "digits"]) -> Floats:
        """Raise each pair's p-value to that with the doubt settled against either side that wins a metric."""
        pairs, top, p_values = self.pairings.pairs, counts.argmax(axis=1), pattern_exact_p_values(counts)
        if any((each.doubted if doubt == "gaps" else each.rounding_doubted).any() for each in self.comparisons):
            variants = [c.gaps_against_first if doubt == "gaps" else c.rounding_against_first for c in self.comparisons]
            # Turning a pair round flips every bit, which reverses the order of the patterns.
            for turn, all_lost in ((1, 0), (-1, counts.shape[1] - 1)):
                again = replace(self, comparisons=variants).counts(pairs[:, ::turn])[:, ::turn]
                checked = np.where(again.argmax(axis=1) == top, pattern_exact_p_values(again), 1)
                p_values = np.maximum(p_values, checked * (top != all_lost))
        return p_values


def build(study: Study, options: MeasureOptions) -> Body:
    """For each pair of algorithms, whether one pattern of wins and losses over the metrics prevails.

    A pattern is, say, better in accuracy but worse in time. Claims rest on an exact test of the
    commonest pattern against the next; the likelihood-ratio test and a Bayesian one stand beside it.
    """
    joints = [_joint(study, group, options.control) for group in _groups(study, options.measure, options.control)]
    body = Body()
    for joint in joints:
        chances_of = _posterior(_samples(joint, options), options.seed)
        body.figures += _figures(joint, joint.pairings.drawn(body.notes).tolist(), chances_of)
        if study.figures_only:
            continue
        counts = joint.counts(joint.pairings.pairs)
        chances = np.array([chances_of(own) for own in track(list(counts), "Sampling the posteriors")])
        p_values = pattern_exact_p_values(counts)
        top = counts.argmax(axis=1)
        dominance = (top == counts.shape[1] - 1) * 1.0 - (top == 0)
        checks = [joint.checked_p_values(counts, "gaps"), joint.checked_p_values(counts, "digits")]
        raised = np.maximum.accumulate([p_values, *checks, joint.equal_runs_p_values(counts)])
        adjusted, gaps, digits, runs = adjusted_p_values(raised)
        found = joint.pairings.decisions(
            options.alpha, adjusted, dominance, {"gaps": gaps, "digits": digits, "runs": runs}
        )
        found.record(body)
        body.tables += (
            _test_table(joint, counts, p_values, found, chances, options),
            replace(joint.patterns.table(joint.pairings.labels, counts), scope=joint.scope),
        )
        body.findings += (Finding(t, joint.scope) for t in _findings(joint, counts, found, chances, options))
    return body


def _samples(joint: _Joint, options: MeasureOptions) -> int | None:
    """Give the samples for each pair, or None where the pairs are so many that their posteriors are integrated."""
    return options.samples if len(joint.pairings) <= MOST_PAIRS_SAMPLED else None


def _posterior(samples: int | None, seed: int) -> Callable[[Floats], Floats]:
    """Give a function from a pair's counts to its patterns' chances. The same counts are worked out once."""
    chances = cache(lambda counts: pattern_probabilities(np.array(counts), samples=samples, seed=seed))
    return lambda counts: chances(tuple(counts.tolist()))


def _groups(study: Study, measures: Sequence[str], control: str | None) -> list[list[Comparison]]:
    """Group the comparisons that differ only in their metric. Each metric's last milestone may be another."""
    known = study.results.metrics
    for name in measures:
        if name not in known:
            raise InputError(unknown_name("metric", name, known))
    wanted = [name for name in known if name in measures or not measures]
    if not 2 <= len(wanted) <= MOST_MEASURES:
        given = f"only {wanted[0]}" if len(wanted) == 1 else listing(wanted, limit=12) or "none"
        fix = "Choose some with the option measure." if wanted[1:] else "Upload a table with a column of metrics."
        raise InputError(
            f"The joint tests need 2 to {MOST_MEASURES} metrics, such as accuracy and time, and "
            f"there {'are' if wanted[1:] else 'is'} {given}. {fix}"
        )
    last = study.options.milestone.casefold() == "last"
    groups: dict[Scope, list[Comparison]] = {}
    for comparison in comparisons_with(study, control, for_claims=True):
        if comparison.scope.metric in wanted:
            scope = replace(comparison.scope, metric=None)
            groups.setdefault(replace(scope, milestone=None) if last else scope, []).append(comparison)
    if lone := [scope.label for scope, group in groups.items() if len(group) < 2]:
        study.notes.append(f"No joint test was made where only one metric has results: {listing(lone, limit=6)}.")
    if len(lone) == len(groups):
        raise InputError("The joint tests need 2 metrics with results at the same dimension and milestone.")
    return [group for group in groups.values() if len(group) > 1]


def _joint(study: Study, group: Sequence[Comparison], control: str | None) -> _Joint:
    algorithms = _common(study, [comparison.algorithms for comparison in group])
    problems = _common(study, [comparison.cube.problems for comparison in group])
    if len(algorithms) < 2 or not problems:
        raise InputError("The joint tests need 2 algorithms and a problem with a value of every metric.")
    values = np.stack([_gains(comparison, algorithms, problems) for comparison in group], axis=-1)
    scope = replace(group[0].scope, metric=None)
    if any(comparison.scope.milestone != scope.milestone for comparison in group):
        scope = replace(scope, milestone=None)
    metrics = [str(comparison.scope.metric) for comparison in group]
    cells = tuple(f"{problem}, {metric}" for problem in problems for metric in metrics)
    pooled = Cube(Slice(), tuple(algorithms), cells, values.reshape(len(algorithms), -1, 1))
    pairings = Pairings.of(Comparison(pooled, scope, "max", "mean", pairwise=True), control)
    return _Joint(Patterns(metrics, len(problems)), list(group), problems, pairings)


def _gains(comparison: Comparison, algorithms: Sequence[str], problems: Sequence[str]) -> Floats:
    rows, columns = _rows(comparison, problems), list(map(comparison.index_of, algorithms))
    return -comparison.sign * comparison.all_values[np.ix_(rows, columns)].T


def _rows(comparison: Comparison, problems: Sequence[str]) -> list[int]:
    rows = {name: row for row, name in enumerate(comparison.cube.problems)}
    return [rows[name] for name in problems]


def _common(study: Study, lists: Sequence[Sequence[str]]) -> list[str]:
    everywhere = set(lists[0]).intersection(*lists[1:])
    if lacking := dict.fromkeys(name for names in lists for name in names if name not in everywhere):
        study.notes.append(f"Left out for lacking a metric: {listing(lacking, limit=30)}.")
    return [name for name in lists[0] if name in everywhere]


def _test_table(
    joint: _Joint, counts: Floats, p_values: Floats, found: Decisions, chances: Floats, options: MeasureOptions
) -> Table:
    adjusted, marked = found.adjusted, found.in_last_column(5)
    rows, top = np.arange(len(counts)), counts.argmax(axis=1)
    alone = (counts == counts[rows, top][:, None]).sum(axis=1) == 1
    patterns = [joint.patterns.signs(pattern) if single else "Tied" for pattern, single in zip(top, alone, strict=True)]
    with np.errstate(invalid="ignore"):  # A pair may share no problem.
        ratio_p_values = pattern_glrt(counts).p_value
    numbers = np.column_stack([counts[rows, top], ratio_p_values, p_values, adjusted, chances[rows, top]])
    method = f"from {samples:,} samples" if (samples := _samples(joint, options)) else "by numerical integration"
    return Table(
        id="multiple-measures",
        title="Joint tests on several metrics",
        caption=f"{joint.patterns.legend} The asymptotic likelihood-ratio (LR) test and the exact sign test ask "
        "whether the commonest pattern is likelier than the next; Holm's adjustment is of the exact p-values, over the "
        "pairs shown. P(likeliest) is the posterior probability that it is the likeliest of all, "
        f"{method}. A pair is marked only if all its signs agree.{found.legend}",
        guide="All signs + means that the first algorithm wins in every metric at once. Mixed signs mean a trade-off.",
        scope=joint.scope,
        index=joint.pairings.labels,
        columns=["Commonest pattern", "Problems", "LR p", "Exact p", "Holm", "P(likeliest)"],
        data=[[pattern, *row] for pattern, row in zip(patterns, numbers.tolist(), strict=True)],
        style=[Style.TEXT, Style.COUNT, Style.P_VALUE, Style.P_VALUE, Style.P_VALUE, Style.FIXED],
        marks=[[*row, None] for row in marked["marks"]],
        signs=marked["signs"] and [[*row, None] for row in marked["signs"]],
    )


def _findings(
    joint: _Joint, counts: Floats, found: Decisions, chances: Floats, options: MeasureOptions
) -> Iterator[str]:
    pairings, adjusted, shared = joint.pairings, found.adjusted, np.rint(counts.sum(axis=1)).astype(int).tolist()
    problems, significant = max(shared), is_significant(found.strictest, options.alpha)
    withheld = is_significant(adjusted, options.alpha) & ~significant
    decided = [rival for rival in pairings.rivals() if significant[rival[0]]]
    subject = pairings.introduction
    for row, rival, turn in islice(decided, RIVALS_DISCUSSED):
        pattern = int(counts[row, ::turn].argmax())
        yield (
            f"Against {rival}, one pattern is significantly the commonest: {subject} is "
            f"{joint.patterns.words(pattern)} on {counts[row].max():g} of {counted(shared[row], 'problem')} (adjusted "
            f"{p_equals(adjusted[row], options.given_precision, options.alpha)}; "
            f"posterior probability {chance_text(chances[row].max())})."
        )
        subject = pairings.subject_name
    if more := decided[RIVALS_DISCUSSED:]:
        yield f"One pattern also prevails against {counted(len(more), 'other rival')}: see the table."
    left = withheld.copy()
    for doubt, p_values in found.checks.items():
        failed = left & ~is_significant(p_values, options.alpha)
        left &= ~failed
        if doubted := [rival for row, rival, _ in pairings.rivals() if failed[row]]:
            yield (
                f"One pattern prevails between {subject} and {listing(doubted, limit=NAMES_LISTED)} on the results "
                f"that there are, but that is not claimed, since {DOUBT_CAUSES[doubt]}. {DOUBT_REMEDIES[doubt]}"
            )
    if undecided := [rival for row, rival, _ in pairings.rivals() if not (significant[row] or withheld[row])]:
        yield (
            f"There is no evidence that any one pattern of wins and losses prevails between {subject} and "
            f"{listing(undecided, limit=NAMES_LISTED, word='or')}."
        )
    if not is_significant(pattern_exact_p_values(np.array([0.0, problems])) * len(pairings), options.alpha):
        yield f"The sample is too small: with {counted(problems, 'problem')}, no result can be significant."


def _figures(joint: _Joint, drawn: list[int], chances_of: Callable[[Floats], Floats]) -> Iterator[Figure]:
    def plot(row: int) -> Intervals:
        chances = chances_of(joint.counts(joint.pairings.pairs[[row]])[0])
        shown = leading(chances)
        names = list(map(joint.patterns.words if len(joint.patterns.metrics) <= 3 else joint.patterns.signs, shown))
        return Intervals(
            names=names, estimate=chances[shown].tolist(), label="Probability of being the likeliest", reference=0
        )

    pairings = joint.pairings
    labels, slugs = pairings.labels, unique_slugs(pairings.labels)
    for row in drawn:
        yield Figure(
            id=f"patterns-{slugs[row]}",
            title=f"Likeliest pattern: {labels[row]}",
            series="Likeliest pattern of each pair",
            caption=f"The posterior probability that each pattern is the likeliest. {joint.patterns.legend}",
            guide="One point near 1 means that the pair's relation is clear; several apart from 0, that it is not.",
            scope=joint.scope,
            plot=partial(plot, row),
        )


REPORT = ReportType(
    id="multiple-measures",
    title="Several metrics at once",
    question="Is one algorithm better in all metrics together, or is there a trade-off?",
    group="Tests",
    order=90,
    options=MeasureOptions,
    build=build,
    needs=(RIVALS, METRICS),
)
