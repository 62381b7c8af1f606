"""Bayesian comparisons: how probable it is that one algorithm is better, or that two are equivalent."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.differences import gains
from tacostat.analyses.doubts import checked_p_values
from tacostat.analyses.marks import is_significant
from tacostat.analyses.omnibus import overall_caveat
from tacostat.analyses.pairs.pairings import Pairings
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.phrases import span_text
from tacostat.analyses.posteriors.chances import chance_findings, chances_table, lead_of, level_text, oriented
from tacostat.analyses.posteriors.folds import add_fold_posteriors
from tacostat.analyses.posteriors.friedman import bayesian_friedman_finding, ranks_differ
from tacostat.analyses.posteriors.rope import DEFAULT_ROPE, BayesianOptions, Rope, on_scale_of_rope
from tacostat.analyses.slugs import unique_slugs
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding, Style, Table
from tacostat.document.figure import Intervals, Simplex
from tacostat.document.posteriors import simplex
from tacostat.document.prose import counted, p_equals
from tacostat.errors import InputError
from tacostat.reports.declaration import ReportType
from tacostat.stats.bayesian import POINTS
from tacostat.stats.bayesian_friedman import BayesianFriedman, bayesian_friedman, mean_rank_chances
from tacostat.stats.bayesian_sign import bayesian_sign
from tacostat.stats.bayesian_signed_rank import bayesian_signed_rank
from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats

_POINTS_IN_ALL = 14_000
_FEWEST_POINTS = 300


def build(study: Study, options: BayesianOptions) -> Body:
    """The probability that each algorithm is better than, practically equivalent to or worse than each other one.

    The signed-rank and sign tests compare across problems, and draw a simplex for each pair. The correlated t test
    compares the folds of a cross-validation on each problem. The Friedman test compares mean ranks.
    """
    comparisons = comparisons_with(study, options.control, for_claims=True)
    every = [Pairings.of(on_scale_of_rope(comparison, options), options.control) for comparison in comparisons]
    add = {"correlated-t": add_fold_posteriors, "friedman": _add_friedman}.get(options.test, _add_posteriors)
    body = Body()
    for pairings in every:
        add(body, study, pairings, options)
    return body


def _add_posteriors(body: Body, study: Study, pairings: Pairings, options: BayesianOptions) -> None:
    comparison = pairings.comparison
    rope, shared = Rope.of(comparison, options), comparison.shared[tuple(pairings.pairs.T)]
    drawn = pairings.drawn(body.notes)
    drawn = drawn[shared[drawn] > 0]
    if study.figures_only:
        body.figures += _simplices(
            pairings, drawn, lambda row: _posteriors(comparison, pairings.pairs[[row]], options).chances[0], options
        )
        return
    chances, means, _ = _posteriors(comparison, pairings.pairs, options)
    doubts, advantage = lead_of(chances)
    checks = checked_p_values(
        comparison,
        pairings.pairs,
        doubts,
        advantage,
        lambda of, pairs: lead_of(_posteriors(of, pairs, options).chances),
    )
    found = pairings.decisions(options.alpha, doubts, advantage, checks, bayesian=True)
    found.record(body, _beyond_luck(shared, options.alpha))

    title = f"Bayesian {options.test} test"
    prior = ", all in the rope" if options.test == "sign" and options.prior_place == "rope" else ""
    method = (
        f"Over {span_text(shared, 'problem')}, on {rope.caption}; prior strength "
        f"{options.strength:g}{prior}, {options.samples:,} samples. Each value is the probability that its outcome "
        "is the likeliest of the three."
    )
    body.tables += (
        chances_table("bayesian", title, method, comparison.scope, pairings.labels, chances, found),
        _means_table(pairings, means, options),
    )
    findings = [*chance_findings(pairings, chances, found), *pairings.withheld_findings(found)]
    findings += [*_caution(study, int(shared[shared > 0].min(initial=len(comparison.problems))), options), rope.finding]
    body.findings += (Finding(text, comparison.scope) for text in findings)
    body.figures += _simplices(pairings, drawn, lambda row: chances[row], options)


class _Posteriors(NamedTuple):
    """[pair, ..., outcome], in the order better, rope, worse; NaN for a pair that shares no problem."""

    chances: Floats
    means: Floats
    points: Floats


def _posteriors(comparison: Comparison, pairs: Pairs, options: BayesianOptions, *, points: int = 0) -> _Posteriors:
    """Sample each pair's posterior on its own problems, or with `points` only the draws for a plot."""
    test = partial(bayesian_sign, prior_place=options.prior_place) if options.test == "sign" else bayesian_signed_rank
    differences = 0 - comparison.sign * gains(comparison, pairs)
    present = ~np.isnan(differences)
    sizes, count = present.sum(axis=1), len(differences)
    chances, means, drawn = np.full((count, 3), np.nan), np.full((count, 3), np.nan), np.zeros((count, points, 3))
    for size in np.unique(sizes[sizes > 0]).tolist():
        rows = sizes == size
        found = test(
            differences[rows][present[rows]].reshape(-1, size),
            rope=Rope.of(comparison, options).width,
            prior_strength=options.strength,
            samples=points or options.samples,
            seed=options.seed,
            points=points,
        )
        chances[rows] = np.stack([found.left, found.rope, found.right], axis=-1)
        means[rows] = np.stack([found.mean_left, found.mean_rope, found.mean_right], axis=-1)
        drawn[rows] = found.points
    return _Posteriors(*(oriented(shares, comparison.sign) for shares in (chances, means, drawn)))


def _beyond_luck(problems: ArrayLike, alpha: float) -> NDArray[np.bool_]:
    """Whether a clean sweep of so many problems is unlikely by chance. With fewer, no claim is recorded."""
    return is_significant(2.0 ** (1 - np.asarray(problems)), alpha)


def _caution(study: Study, problems: int, options: BayesianOptions) -> Iterator[str]:
    """Warn of too few problems: the prior is weak, so a clean sweep of two or three already looks convincing."""
    if not _beyond_luck(problems, options.alpha):
        sweep = 2.0 ** (1 - problems)
        luck = (
            ""
            if problems == 1
            else f": luck alone makes one of two algorithms win them all {100 * sweep:.3g}% of the time"
        )
        folds = "" if study.results.design == "independent" else " The correlated t test uses every fold."
        yield f"Do not rely on these probabilities, which rest on only {counted(problems, 'problem')}{luck}.{folds}"


def _means_table(pairings: Pairings, means: Floats, options: BayesianOptions) -> Table:
    unit = "a new problem" if options.test == "sign" else "the average of two new problems"
    return Table(
        id="posterior-means",
        title="Posterior means",
        caption=f"The probability that the first algorithm of each pair is better, practically equivalent or worse "
        f"on {unit}: the posterior mean of each outcome's share, computed exactly.",
        guide="This tells how often an algorithm should win. The main table tells how sure it is that it wins most.",
        scope=pairings.comparison.scope,
        index=pairings.labels,
        columns=["Better", "Rope", "Worse"],
        data=means.tolist(),
        style=Style.FIXED,
    )


def _simplices(
    pairings: Pairings, drawn: NDArray[np.intp], chances_of: Callable[[int], Floats], options: BayesianOptions
) -> Iterator[Figure]:
    comparison, names = pairings.comparison, [pairings.names[row] for row in drawn]
    count = min(max(_POINTS_IN_ALL // max(len(drawn), 1), _FEWEST_POINTS), POINTS)
    sample = cache(lambda: _posteriors(comparison, pairings.pairs[drawn], options, points=count).points)

    def plot(index: int) -> Simplex:
        first, second = names[index]
        corners = (f"{first} better", "Equivalent", f"{second} better")
        return simplex(corners, chances_of(drawn[index]).tolist(), sample()[index])

    labels = [f"{first} vs {second}" for first, second in names]
    for index, (label, slug) in enumerate(zip(labels, unique_slugs(labels), strict=True)):
        yield Figure(
            id=f"simplex-{slug}",
            title=f"Posterior: {label}",
            series="Posterior of each pair",
            caption=f"{count:,} draws from the posterior of the Bayesian {options.test} test. "
            "Each corner gives the probability of the region around it.",
            guide="The nearer the cloud lies to a corner, the more that outcome prevails; "
            "the tighter it is, the surer.",
            scope=comparison.scope,
            plot=partial(plot, index),
        )


def _add_friedman(body: Body, study: Study, pairings: Pairings, options: BayesianOptions) -> None:
    comparison, alpha = replace(pairings.comparison, pairwise=False), options.alpha
    if not comparison.problems:
        raise InputError("The Friedman test needs problems that every algorithm has. Choose the signed-rank test.")
    scope, rope = comparison.scope, DEFAULT_ROPE if options.rope is None else options.rope
    # The problems get their random weights in the order of their names, so that the order of the rows cannot matter.
    losses = comparison.ranks[np.argsort(comparison.problems)]
    test = bayesian_friedman(losses, prior_strength=options.strength, alpha=alpha)
    chances = mean_rank_chances(
        losses,
        pairings.pairs,
        rope=rope,
        prior_strength=options.strength,
        samples=options.samples,
        seed=options.seed,
    ).T
    method = (
        f"Posterior probability of the better mean rank over {counted(len(losses), 'problem')}, with a region of "
        f"practical equivalence (rope) of ±{rope:g} ranks; {options.samples:,} samples."
    )
    found = _decisions_of_ranks(pairings, chances, alpha)
    tables, figure = _rank_items(comparison, test, options)
    if not ranks_differ(test, alpha):
        found = replace(found, adjusted=np.ones(len(pairings)))
    body.tables += (
        *tables,
        chances_table("bayesian", "Mean ranks, pair by pair", method, scope, pairings.labels, chances, found),
    )
    body.figures.append(figure)
    finding = bayesian_friedman_finding(test, alpha, options.precision)
    if ranks_differ(test, alpha):
        finding += overall_caveat(pairings.comparison, alpha)
        findings = [finding, *chance_findings(pairings, chances, found), *pairings.withheld_findings(found)]
        found.record(body, _beyond_luck(len(losses), alpha))
    else:
        findings = [f"{finding} So claim no difference for any one pair."]
    body.findings += (Finding(text, scope) for text in (*findings, *_caution(study, len(losses), options)))
    body.notes.append(
        "The Bayesian Friedman test uses ranks alone: the rope is in ranks, and the option differences has no effect."
    )


def _decisions_of_ranks(pairings: Pairings, chances: Floats, alpha: float) -> Decisions:
    """Decide the pairs. Where gaps or rounding could have moved the mean ranks, a pair's own test must agree."""
    doubts, advantage = lead_of(chances)
    checks = SignedRanks.of(pairings.comparison, "auto").checks_of_ranks(advantage, tuple(pairings.pairs.T))
    return pairings.decisions(alpha, doubts, advantage, checks, bayesian=True)


def _rank_items(comparison: Comparison, test: BayesianFriedman, options: BayesianOptions) -> tuple[list[Table], Figure]:
    ranks, deviations = test.mean_ranks, np.sqrt(np.diag(test.covariance))
    omnibus = Table(
        id="bayesian-friedman",
        title="Bayesian Friedman test",
        caption="The squared distance of equal mean ranks from the posterior's centre, and the edge of the "
        f"{level_text(options.alpha)} credible region; prior strength {options.strength:g}. That edge is rough "
        f"on few problems, so the conclusion rests on the calibrated {p_equals(test.calibrated_p_value)}.",
        guide="A small calibrated p-value means that the algorithms do not all rank alike.",
        scope=comparison.scope,
        index=["Bayesian Friedman"],
        columns=["Statistic", "Critical value"],
        data=[[test.statistic, test.critical_value]],
        style=Style.FIXED,
    )
    table = Table(
        id="posterior-ranks",
        title="Posterior mean ranks",
        caption="The posterior mean and standard deviation of each mean rank; 1 is best.",
        guide="The prior draws every rank slightly towards the middle, so they differ a little from the plain means.",
        scope=comparison.scope,
        index=comparison.algorithms,
        columns=["Mean rank", "Standard deviation"],
        data=np.column_stack([ranks, deviations]).tolist(),
        style=Style.FIXED,
    )
    order = np.argsort(ranks, kind="stable")
    figure = Figure(
        id="rank-posteriors",
        title="Posterior mean ranks",
        caption="Each posterior mean rank, with two standard deviations to either side; 1 is best.",
        guide="The vertical line is where all algorithms would be if none were better.",
        scope=comparison.scope,
        plot=lambda: Intervals(
            names=[comparison.algorithms[index] for index in order],
            estimate=ranks[order].tolist(),
            lower=np.maximum(ranks - 2 * deviations, 1)[order].tolist(),
            upper=np.minimum(ranks + 2 * deviations, len(ranks))[order].tolist(),
            label="Mean rank (1 is best)",
            reference=(len(ranks) + 1) / 2,
        ),
    )
    return [omnibus, table], figure


REPORT = ReportType(
    id="bayesian",
    title="Bayesian tests",
    question="How probable is it that one algorithm is better than another, or that they are equivalent?",
    group="Tests",
    order=60,
    options=BayesianOptions,
    build=build,
)
