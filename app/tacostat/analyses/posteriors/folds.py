"""The Bayesian correlated t test of each pair on each problem."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.decisions import Decisions
from tacostat.analyses.differences import failure_signs, failures_in, run_gains
from tacostat.analyses.doubts import checked_p_values
from tacostat.analyses.pairs.pairings import RIVALS_DISCUSSED, Pairings
from tacostat.analyses.posteriors.chances import (
    UNDECIDED,
    chance_findings,
    chances_table,
    decisions,
    lead_of,
    level_text,
    oriented,
)
from tacostat.analyses.posteriors.rope import BayesianOptions, Rope
from tacostat.analyses.runs.resampling import overlap_of
from tacostat.analyses.slugs import unique_slugs
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding, Style, Table
from tacostat.document.figure import Intervals, Lines
from tacostat.document.posteriors import student_density
from tacostat.document.prose import counted, listing
from tacostat.errors import InputError
from tacostat.stats.batches import batches
from tacostat.stats.bayesian_t import StudentPosterior, correlated_posteriors, credible_margin
from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats
from tacostat.work_budget import track

_MOST_ROWS = 5_000
_MOST_DENSITIES = 300


def add_fold_posteriors(body: Body, study: Study, pairings: Pairings, options: BayesianOptions) -> None:
    comparison, alpha = pairings.comparison, options.alpha
    scope, problems, rope = comparison.scope, comparison.problems, Rope.of(comparison, options)
    overlap = overlap_of(study, comparison, options.test_share)

    gains_of = partial(run_gains, relative=rope.relative)

    def posterior(gains: Floats, width: float) -> StudentPosterior:
        return correlated_posteriors(0 - comparison.sign * gains, rope=width, rho=overlap.rho)

    def chances_of(variant: Comparison, pairs: Pairs) -> Floats:
        parts = []
        for part in track(list(batches(len(pairs), comparison.cube.values[0].size)), "Testing each problem"):
            gains = gains_of(variant, pairs[part])
            parts.append(posterior(gains, rope.width).areas)
            if (failed := failures_in(variant, pairs[part], gains)).any():
                parts[-1][failed] = posterior(failure_signs(gains[failed], rope.width), 0).areas
        return oriented(np.concatenate(parts), comparison.sign)

    chances = chances_of(comparison, pairings.pairs)
    doubts, advantage = lead_of(chances)
    checks = checked_p_values(comparison, pairings.pairs, doubts, advantage, lambda *given: lead_of(chances_of(*given)))

    def decided_for(rows: NDArray[np.intp]) -> Decisions:
        return Decisions(
            comparison=comparison,
            first=pairings.pairs[rows, :1],
            second=pairings.pairs[rows, 1:],
            problem=np.arange(len(problems)),
            alpha=alpha,
            adjusted=doubts[rows],
            advantage=advantage[rows],
            checks={doubt: p_values[rows] for doubt, p_values in checks.items()},
            bayesian=True,
        )

    found = decided_for(np.arange(len(pairings)))
    tested = ~np.isnan(chances[..., 0])
    _note_untested(body, pairings, tested)
    with np.errstate(invalid="ignore"):
        averages = np.nansum(chances, axis=1) / tested.sum(axis=1, keepdims=True)

    method = f"On {rope.caption}; {overlap.text}."
    if not rope.relative and np.isinf(comparison.runs).any():
        method += " Where a run failed, the test takes only the signs of the differences beyond the rope."
    if len(problems) == 1:
        title = f"Bayesian correlated t test on {problems[0]}"
        body.tables.append(chances_table("bayesian", title, method, scope, pairings.labels, averages, found))
        body.findings += (Finding(text, scope) for text in chance_findings(pairings, averages, found))
        rows = np.arange(len(pairings))
    else:
        averaged = f"{method} Each probability is the mean over the problems: that of a problem picked at random."
        title = "Bayesian correlated t test, averaged over the problems"
        body.tables.append(chances_table("bayesian", title, averaged, scope, pairings.labels, averages, None))
        decided = np.where(found.leads, UNDECIDED, decisions(chances, alpha))
        tally = np.stack([((decided == outcome) & tested).sum(axis=1) for outcome in range(UNDECIDED + 1)], axis=1)
        body.tables.append(_tally_table(pairings, tally, alpha))
        body.findings += (Finding(text, scope) for text in _tally_findings(pairings, tally, alpha))
        rows = _detailed_rows(body, pairings)
        labels = [f"{a} vs {b} on {problem}" for a, b in (pairings.names[row] for row in rows) for problem in problems]
        title, detail = "Bayesian correlated t test on each problem", chances[rows].reshape(-1, 3)
        body.tables.append(
            chances_table("bayesian-by-problem", title, method, scope, labels, detail, decided_for(rows))
        )
    decided_for(rows).record(body)
    for leads, cause, remedy in found.explanations():
        tests = counted(int(np.count_nonzero(leads)), "test")
        text = f"In {tests} an algorithm comes out ahead, but that is not claimed, since {cause}. {remedy}"
        body.findings.append(Finding(text, scope))
    body.findings.append(Finding(rope.finding, scope))
    if tested[rows].sum() > _MOST_DENSITIES:
        body.notes.append(
            f"Only the first {_MOST_DENSITIES} posterior densities are drawn. "
            "Name a control, or keep fewer algorithms, to see others."
        )
    body.figures += _figures(
        pairings, rows, posterior(gains_of(comparison, pairings.pairs[rows]), rope.width), rope, alpha
    )


def _note_untested(body: Body, pairings: Pairings, tested: NDArray[np.bool_]) -> None:
    reason = "at least 2 folds that both algorithms ran"
    if not tested.any():
        raise InputError(
            f"The correlated t test needs {reason}. Upload the result of every fold, or choose the signed-rank test."
        )
    if not tested.all():
        names = np.array(pairings.comparison.problems, dtype=object)[~tested.all(axis=0)]
        body.notes.append(
            f"Some pairs were not tested on {listing(names, limit=20)}, which their averages and counts leave out: "
            f"the test needs {reason}."
        )


def _detailed_rows(body: Body, pairings: Pairings) -> NDArray[np.intp]:
    if pairings.named or len(pairings) * len(pairings.comparison.problems) <= _MOST_ROWS:
        return np.arange(len(pairings))
    body.notes.append(
        f"Only the pairs of {pairings.introduction} are shown problem by problem. Name a control to see another's."
    )
    return pairings.own


def _tally_table(pairings: Pairings, tally: NDArray[np.intp], alpha: float) -> Table:
    return Table(
        id="bayesian-tally",
        title="Problems with each outcome",
        caption="The number of problems on which the first algorithm of each pair is better than, practically "
        f"equivalent to or worse than the second, with a probability of at least {level_text(alpha)}.",
        guide="This describes these problems only. To generalise to others, use the signed-rank test.",
        scope=pairings.comparison.scope,
        index=pairings.labels,
        columns=["Better", "Equivalent", "Worse", "Undecided"],
        data=tally.tolist(),
        style=Style.COUNT,
    )


def _tally_findings(pairings: Pairings, tally: NDArray[np.intp], alpha: float) -> Iterator[str]:
    which = " Its best-ranked rivals follow." if len(pairings.own) > RIVALS_DISCUSSED else ""
    yield (
        f"{pairings.introduction} is compared on each problem, where an outcome needs a probability of at least "
        f"{level_text(alpha)}.{which}"
    )
    tested = (rival for rival in pairings.rivals() if tally[rival[0]].any())
    for row, rival, turn in islice(tested, RIVALS_DISCUSSED):
        better, equivalent, worse = tally[row, :UNDECIDED][::turn].tolist()
        yield (
            f"{pairings.subject_name} is better than {rival} on {better} of {counted(tally[row].sum(), 'problem')}, "
            f"practically equivalent on {equivalent} and worse on {worse}; "
            f"the data does not decide on {tally[row, UNDECIDED]}."
        )


def _figures(
    pairings: Pairings, rows: NDArray[np.intp], posterior: StudentPosterior, rope: Rope, alpha: float
) -> Iterator[Figure]:
    comparison = pairings.comparison
    problems, names = comparison.problems, [pairings.names[row] for row in rows]
    pair_slugs, problem_slugs = unique_slugs([f"{a} vs {b}" for a, b in names]), unique_slugs(problems)
    tested = ~np.isnan(posterior.left)
    side = "left" if comparison.direction == "min" else "right"

    def label(pair: int) -> str:
        return f"Mean {'relative ' * rope.relative}difference, {names[pair][0]} − {names[pair][1]}"

    def density(pair: int, problem: int) -> Lines:
        estimate, scale, df = (float(v[pair, problem]) for v in (posterior.estimate, posterior.scale, posterior.df))
        return student_density(estimate, scale, df, rope=rope.width, label=label(pair))

    def intervals(pair: int) -> Intervals:
        estimate, kept = posterior.estimate[pair], tested[pair]
        margin = credible_margin(posterior.scale[pair], posterior.df[pair], 1 - alpha)
        with np.errstate(over="ignore"):
            return Intervals(
                names=[name for name, shown in zip(problems, kept, strict=True) if shown],
                estimate=estimate[kept].tolist(),
                lower=(estimate - margin)[kept].tolist(),
                upper=(estimate + margin)[kept].tolist(),
                label=label(pair),
                reference=0,
            )

    for pair in np.flatnonzero(tested.sum(axis=1) > 1).tolist():
        yield Figure(
            id=f"intervals-{pair_slugs[pair]}",
            title=f"Mean differences: {' vs '.join(names[pair])}",
            series="Mean differences on each problem",
            caption=f"Posterior mean difference on each problem, with its {level_text(alpha)} credible interval.",
            guide=f"To the {side} of 0, {names[pair][0]} is better.",
            scope=comparison.scope,
            plot=partial(intervals, pair),
        )
    cells = (cell for cell in product(range(len(names)), range(len(problems))) if tested[cell])
    for pair, problem in islice(cells, _MOST_DENSITIES):
        yield Figure(
            id=f"posterior-{pair_slugs[pair]}-on-{problem_slugs[problem]}",
            title=f"Posterior: {' vs '.join(names[pair])} on {problems[problem]}",
            series="Posterior of the mean difference",
            caption="Posterior density of the mean difference. The shaded band is the rope.",
            guide=f"The area to the {side} of the band is the probability that {names[pair][0]} is better.",
            scope=comparison.scope,
            plot=partial(density, pair, problem),
        )
