"""Which pairs of algorithms differ over all problems."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.contrasts import contrast_table
from tacostat.analyses.control import comparisons_with, named_control
from tacostat.analyses.critical_difference import cd_figure
from tacostat.analyses.doubts import if_same_side
from tacostat.analyses.gaps import failures_table
from tacostat.analyses.marks import is_significant
from tacostat.analyses.mean_ranks import StandardError, mean_ranks_table, published_table
from tacostat.analyses.omnibus import (
    RANK_NAMES,
    Overall,
    complete_omnibus,
    omnibus_of,
    omnibus_table,
    overall_findings,
    rejects,
)
from tacostat.analyses.options import AcrossProblemsOptions, Control
from tacostat.analyses.pairs.figures import heat_map_figure
from tacostat.analyses.pairs.signed_ranks import SignedRanks, signed_ranks_of
from tacostat.analyses.pairs.tables import (
    control_table,
    effects_table,
    pairs_table,
    standing_table,
)
from tacostat.analyses.pairs.verdicts import Verdicts, pairs_finding, standing_findings, too_few_findings
from tacostat.analyses.pairs.withheld import withheld_findings
from tacostat.analyses.phrases import Correction, adjustment_name, capitalised, values_text
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding
from tacostat.document.figure import Intervals
from tacostat.document.prose import fixed_text
from tacostat.errors import InputError
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import PROBLEMS, RIVALS
from tacostat.stats import post_hoc
from tacostat.stats.adjust import ALL_PAIRS_ONLY, Adjustment
from tacostat.stats.friedman import Omnibus, Ranking
from tacostat.stats.pairs import square

OwnAdjustment = Literal["nemenyi", "bonferroni-dunn"]
"""Tests of mean ranks that bring their own adjustment, so that either option may name them."""
_OWN = get_args(OwnAdjustment)


class PosthocOptions(AcrossProblemsOptions):
    control: Control = None
    test: Literal["wilcoxon", "mean-ranks", OwnAdjustment] = Field(
        "wilcoxon",
        description="The test of each pair. Only with wilcoxon does a pair's raw p-value not depend on the other "
        "algorithms; nemenyi and bonferroni-dunn have their own adjustments.",
    )
    adjust: Literal[Adjustment, OwnAdjustment] = Field(
        "holm",
        title="Adjustment",
        description="How p-values are adjusted for the number of comparisons; nemenyi and bonferroni-dunn choose "
        "those tests.",
    )
    ranking: Ranking = Field("friedman", description="The ranking behind the overall test and the mean ranks.")
    standard_error: StandardError = "null-variance"

    @property
    def pair_test(self) -> str:
        return self.adjust if self.adjust in _OWN and self.test not in _OWN else self.test

    @property
    def adjustment(self) -> Adjustment:
        if self.adjust == "nemenyi" or self.adjust == "bonferroni-dunn" or self.test in _OWN:
            return "bonferroni"
        return self.adjust


def build(study: Study, options: PosthocOptions) -> Body:
    """An overall test, then every pair and a control against the rest, with a critical-difference diagram.

    By default, Wilcoxon signed-rank tests with Holm's adjustment. Unless you name the control, it is the best-ranked
    algorithm, and claims rest on the adjustment over all pairs. Effect sizes and contrast estimation give the size
    of each difference, and a heat map the wins, ties and losses.
    """
    comparisons = comparisons_with(study, options.control, for_claims=True)
    body = Body(notes=_option_notes(options))
    for ranks in signed_ranks_of(comparisons, options.method):
        _add_comparison(body, ranks, options, figures_only=study.figures_only)
    return body


def _add_comparison(body: Body, ranks: SignedRanks, options: PosthocOptions, *, figures_only: bool) -> None:
    comparison, alpha = ranks.comparison, options.alpha
    ranked = _ranked_part(comparison, options)
    omnibus = omnibus_of(ranked) if ranked.has_holes else complete_omnibus(ranked, options.ranking)
    named = named_control(comparison, options.control)
    control = int(np.argmin(omnibus.mean_ranks)) if named is None else named
    all_pairs, own_pairs = _verdicts(ranks, omnibus, options, None), _verdicts(ranks, omnibus, options, control)
    claims = all_pairs if named is None else own_pairs

    sentences = [
        *overall_findings(ranked, omnibus, alpha, options.given_precision),
        *standing_findings(claims, control, options.given_precision),
        *withheld_findings(claims, control, options.given_precision),
    ]
    if all_pairs.tests > 1:
        two_standards = claims.control is not None and claims.is_guarded
        sentences.append(_all_pairs_beside_control(all_pairs) if two_standards else pairs_finding(all_pairs))
    if claims.differs.any() and not rejects(omnibus, alpha):
        sentences.append(
            "The overall test does not reject although a pair differs. They weigh the problems differently, so "
            "report both."
        )
    sentences += too_few_findings(claims)
    body.findings += (Finding(text, comparison.scope) for text in sentences)

    claims.record(body)
    body.tables += [
        omnibus_table(ranked, omnibus),
        mean_ranks_table(ranked, omnibus),
        pairs_table(all_pairs),
        control_table(control, claims, [own_pairs], named=named is not None),
        standing_table(ranks, claims, control),
        effects_table(ranks),
    ]
    if len(comparison.problems) < 2:
        body.notes.append("Contrast estimation needs two problems, and was left out where there is one.")
    elif not figures_only:
        body.tables.append(contrast_table(comparison))
    body.tables += filter(None, [failures_table(comparison)])
    if isinstance(omnibus, Omnibus) and options.pair_test != "wilcoxon":
        _add_mean_rank_items(body, ranks, omnibus, all_pairs, options)
    else:
        body.figures += [cd_figure(all_pairs, omnibus), heat_map_figure(ranks, all_pairs)]


def _ranked_part(comparison: Comparison, options: PosthocOptions) -> Comparison:
    """Keep only the complete problems where the test or the ranking needs a full table."""
    if not comparison.has_holes or (options.pair_test, options.ranking) == ("wilcoxon", "friedman"):
        return comparison
    if not comparison.complete.any():
        raise InputError(
            "This test needs a problem on which every algorithm has a value. Choose test=wilcoxon and "
            "ranking=friedman, which allow for gaps."
        )
    return replace(comparison, pairwise=False)


def _add_mean_rank_items(
    body: Body, ranks: SignedRanks, omnibus: Omnibus, all_pairs: Verdicts, options: PosthocOptions
) -> None:
    comparison, alpha = ranks.comparison, options.alpha
    named = named_control(comparison, options.control)
    control = int(np.argmin(omnibus.mean_ranks)) if named is None else named
    if options.standard_error == "published" and omnibus.ranking != "friedman":
        adjust = "holm" if named is not None and options.adjustment in ALL_PAIRS_ONLY else options.adjustment
        published = post_hoc.friedman_post_hoc(
            omnibus, control=named, adjust=adjust, alpha=alpha, standard_error="published"
        )
        body.tables.append(replace(published_table(published, comparison.algorithms), scope=comparison.scope))
    critical = _critical_difference(omnibus, options) if options.pair_test == "nemenyi" else None
    body.figures += [cd_figure(all_pairs, omnibus, critical), heat_map_figure(ranks, all_pairs)]
    if options.pair_test == "bonferroni-dunn":
        body.figures.append(_bonferroni_dunn_figure(comparison, omnibus, options, control))


def _all_pairs_beside_control(all_pairs: Verdicts) -> str:
    """Explain that all pairs meet a stricter standard than the control's, so the two can disagree."""
    found = "The problems are too few for any to differ." if all_pairs.too_few else pairs_finding(all_pairs)
    return (
        f"The diagram and the table of all pairs are {all_pairs.adjustment}, a stricter standard than for the "
        f"control. {found}"
    )


def _verdicts(ranks: SignedRanks, omnibus: Overall, options: PosthocOptions, control: int | None) -> Verdicts:
    """Decide the control's pairs, or with None all pairs."""
    adjust = options.adjustment
    if control is not None and adjust in ALL_PAIRS_ONLY:
        # Any of a control's hypotheses can be true together, so the logic of pairs adds nothing to Holm's steps.
        adjust = "holm"
    if options.pair_test == "wilcoxon" or not isinstance(omnibus, Omnibus):
        return ranks.verdicts(options.alpha, adjust=adjust, control=control)

    comparison, alpha, count = ranks.comparison, options.alpha, len(omnibus.mean_ranks)
    by_range = options.pair_test == "nemenyi"
    tests = post_hoc.friedman_post_hoc(
        omnibus,
        control=None if by_range else control,
        adjust=adjust,
        alpha=alpha,
    )
    adjusted = post_hoc.nemenyi_p_values(tests) if by_range else tests.adjusted
    correction: Correction = "nemenyi" if by_range else adjust
    best_case = post_hoc.smallest_adjusted(omnibus, tests, correction)
    given = values_text(_ranked_part(comparison, options))
    verdicts = Verdicts(
        comparison=comparison,
        alpha=alpha,
        test=f"Two-sided z tests of the {RANK_NAMES[omnibus.ranking]}s of {given} (asymptotic)",
        adjust=correction,
        control=None if by_range else control,
        p_values=square(count, tests.pairs, tests.p_values, tests.p_values),
        adjusted=square(count, tests.pairs, adjusted, adjusted),
        advantage=omnibus.mean_ranks - omnibus.mean_ranks[:, None],
        too_few=best_case > alpha and not is_significant(adjusted, alpha).any(),
    )
    verdicts = replace(verdicts, checks=ranks.checks_of_ranks(verdicts.advantage))
    if (unequal := comparison.fewer_runs > 0).any():
        own = if_same_side(
            ranks.verdicts(alpha, control=verdicts.control).checks["runs"], ranks.effects, verdicts.advantage
        )
        verdicts = replace(verdicts, checks={**verdicts.checks, "runs": own * unequal})
    return verdicts


def _critical_difference(omnibus: Omnibus, options: PosthocOptions) -> float:
    critical = post_hoc.nemenyi if options.pair_test == "nemenyi" else post_hoc.bonferroni_dunn
    return critical(omnibus, alpha=options.alpha).critical_difference


def _bonferroni_dunn_figure(comparison: Comparison, omnibus: Omnibus, options: PosthocOptions, control: int) -> Figure:
    name, reach = comparison.algorithms[control], _critical_difference(omnibus, options)
    order, rank_name = np.argsort(omnibus.mean_ranks, kind="stable"), RANK_NAMES[omnibus.ranking]
    ranks = omnibus.mean_ranks[order]
    chosen = "" if options.control else f" That holds only for a control named beforehand; the data chose {name}."
    return Figure(
        id="bonferroni-dunn",
        title=f"Bonferroni-Dunn test against {name}",
        caption=f"Each {rank_name} ± the critical difference, {fixed_text(reach, options.precision)}. An algorithm "
        f"whose interval misses the line differs from {name} at α = {options.alpha:g}.{chosen}",
        guide="The line is the control's rank. The intervals do not compare the other algorithms with each other.",
        scope=comparison.scope,
        plot=lambda: Intervals(
            names=[comparison.algorithms[index] for index in order],
            estimate=ranks.tolist(),
            lower=(ranks - reach).tolist(),
            upper=(ranks + reach).tolist(),
            label=f"{capitalised(rank_name)} (lowest is best)",
            reference=float(omnibus.mean_ranks[control]),
        ),
    )


def _option_notes(options: PosthocOptions) -> list[str]:
    test, name = options.pair_test, options.pair_test.title()
    if test != options.test == "wilcoxon":
        return [f"The {name} test compares mean ranks, so no pair had a Wilcoxon test."]
    if test in _OWN and options.adjust not in ("holm", test):
        return [f"The {name} test has its own adjustment, so adjust={options.adjust} was ignored."]
    if options.adjustment in ALL_PAIRS_ONLY:
        return [f"Over a control's comparisons alone, the {adjustment_name(options.adjustment)} adjustment is Holm's."]
    return []


REPORT = ReportType(
    id="posthoc",
    title="Post-hoc tests",
    question="Which pairs of algorithms differ over all problems?",
    group="Tests",
    order=50,
    options=PosthocOptions,
    build=build,
    needs=(RIVALS, PROBLEMS),
)
