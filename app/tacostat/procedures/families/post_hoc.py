"""Which algorithms differ: comparisons of pairs, and p-values adjusted for their number."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tacostat.analyses.critical_difference import critical_difference_figure
from tacostat.analyses.decisions import WITHHELD_SIGN
from tacostat.analyses.marks import is_significant, verdict_marks
from tacostat.analyses.mean_ranks import StandardError, published_table, z_table
from tacostat.analyses.options import Alpha
from tacostat.analyses.phrases import marks_text
from tacostat.document import Claim, Style, Table
from tacostat.document.prose import counted, fixed_text, listing
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.families.several_samples import RankedGroups
from tacostat.procedures.phrases import BLOCKS, INDEPENDENT
from tacostat.procedures.requests import Adjust, Index, Probabilities, RankedMatrix, Request, SpreadCheck, data
from tacostat.procedures.result_builders import with_mean_ranks, with_table, with_values
from tacostat.stats import post_hoc
from tacostat.stats.adjust import Adjustment, adjusted_p_values
from tacostat.stats.friedman import Omnibus, Ranking, friedman
from tacostat.stats.kruskal_wallis import dunn, kruskal_wallis
from tacostat.stats.pairs import square
from tacostat.stats.related_pairs import BERGMANN_HOMMEL_LIMIT

_PAIRS_NAMED = 6
_FIRST = {"min": "Lower", "max": "Higher"}
_EACH_PAIR = Hypotheses("the two of a pair perform alike", "they differ, judged for each pair")
_POOL = "A pair's result depends on which other algorithms are in the comparison."

ControlIndex = Annotated[
    Index | None,
    Field(description="Compare only with this one, counted from 0.", json_schema_extra={"picks": "algorithms"}),
]


class CriticalRequest(RankedMatrix):
    alpha: Alpha = 0.05


class FriedmanPostHocRequest(CriticalRequest):
    ranking: Ranking = Field("friedman", description="The ranks that are compared.")
    control: ControlIndex = None
    adjust: Adjust = "holm"
    standard_error: StandardError = "null-variance"


class DunnRequest(RankedGroups):
    control: ControlIndex = None
    adjust: Adjust = "holm"
    alpha: Alpha = 0.05
    method: SpreadCheck = "auto"


class AdjustRequest(Request):
    p_values: Annotated[Probabilities, data("list", "p-values", "The p-values of one family of tests.")]
    adjust: Adjust = "holm"
    alpha: Alpha = 0.05


def _adjustment(adjust: Adjustment) -> str:
    return "with no adjustment" if adjust == "none" else f"with the {adjust.title()} adjustment"


def _are_withheld(found: post_hoc.PostHoc, names: Sequence[str], context: RunContext) -> NDArray[np.bool_]:
    withheld = {frozenset((claim.better, claim.worse)) for claim in context.withheld}
    return np.array([frozenset((names[a], names[b])) in withheld for a, b in found.pairs.tolist()])


def _pairs_result(
    found: post_hoc.PostHoc,
    names: Sequence[str],
    context: RunContext,
    direction: str,
    how: str,
    ranking: Ranking = "friedman",
) -> ProcedureResult:
    """Tabulate the pairs, and say which differ. `how` says how the adjusted p-values were found."""
    alpha = context.alpha
    differ = is_significant(found.adjusted, alpha)
    ahead = np.where(found.z[:, None] < 0, found.pairs, found.pairs[:, ::-1])[differ]
    conclusion = f"At α = {alpha:g} there is no evidence that any pair differs, {how}."
    if len(ahead):
        leads = listing((f"{names[a]} ranks ahead of {names[b]}" for a, b in ahead.tolist()), limit=_PAIRS_NAMED)
        conclusion = (
            f"At α = {alpha:g}, {how}, there is evidence of a difference in {len(ahead):,} of "
            f"{counted(len(differ), 'pair')}: {leads}. {_FIRST[direction]} is taken to be better."
        )
    computation = f"Asymptotic and two-sided, from z, {how}."

    def tables() -> list[Table]:
        withheld = _are_withheld(found, names, context)
        marks = verdict_marks(found.adjusted[:, None], (-found.z * ~withheld)[:, None], alpha)
        legend = f" {WITHHELD_SIGN} is a lead that is not claimed; the conclusion says why." * bool(withheld.any())
        table = z_table(
            found,
            names,
            id="pairs",
            title="Comparisons of mean ranks",
            caption=f"{computation} {marks_text('the first of a pair', alpha)}{legend}",
            guide="z is the first mean rank minus the second, in standard errors. Judge by the adjusted p-value.",
            marks=[[None, None, *mark] for mark in marks],
            signs=[[None, None, WITHHELD_SIGN if each else None] for each in withheld] if legend else None,
        )
        return [table]

    values = {name: getattr(found, name) for name in ("pairs", "z", "p_values", "adjusted")}
    claims = [
        Claim(names[a], names[b], p) for (a, b), p in zip(ahead.tolist(), found.adjusted[differ].tolist(), strict=True)
    ]
    result = ProcedureResult(
        values=values, computation=computation, conclusion=conclusion, tables=tables, claims=claims
    )
    return with_mean_ranks(result, found.mean_ranks, names, direction, ranking)


def _with_diagram(
    result: ProcedureResult,
    found: post_hoc.PostHoc,
    test: Omnibus,
    names: Sequence[str],
    context: RunContext,
    critical: float | None = None,
) -> ProcedureResult:
    withheld = _are_withheld(found, names, context)
    adjusted = np.where(withheld, 1, found.adjusted)
    figure = critical_difference_figure(
        names,
        test,
        is_significant(square(len(names), found.pairs, adjusted, adjusted), context.alpha),
        alpha=context.alpha,
        method=result.computation,
        withheld=found.pairs[withheld],
        critical_difference=critical,
    )
    return replace(result, figures=[figure])


def _friedman_post_hoc(request: FriedmanPostHocRequest, context: RunContext) -> ProcedureResult:
    count = request.matrix.shape[1]
    test = friedman(request.matrix, ranking=request.ranking, direction=request.direction)
    compare = partial(
        post_hoc.friedman_post_hoc, test, control=request.control, adjust=request.adjust, alpha=request.alpha
    )
    found, names = compare(), context.headings("matrix", count)
    result = _pairs_result(found, names, context, request.direction, _adjustment(request.adjust), request.ranking)
    result = with_values(result, se=found.se)
    if request.standard_error == "published" and request.ranking != "friedman":
        result = _beside_published(result, compare(standard_error="published"), names)
    return _with_diagram(result, found, test, names, context) if request.control is None else result


def _beside_published(result: ProcedureResult, published: post_hoc.PostHoc, names: Sequence[str]) -> ProcedureResult:
    """Give the published numbers under the usual keys. They miss their level, so the conclusion stays as it is."""
    table = published_table(published, names)
    numbers = {name: getattr(published, name) for name in ("se", "z", "p_values", "adjusted")}
    result = with_values(result, calibrated_adjusted=result.values["adjusted"], **numbers)
    return with_table(result, table)


def _dunn(request: DunnRequest, context: RunContext) -> ProcedureResult:
    count = len(request.groups)
    test = kruskal_wallis(request.groups, direction=request.direction)
    found = dunn(test, control=request.control, adjust=request.adjust, alpha=request.alpha)
    names = context.headings("groups", count)
    return _pairs_result(found, names, context, request.direction, _adjustment(request.adjust))


def _nemenyi(request: CriticalRequest, context: RunContext) -> ProcedureResult:
    test = friedman(request.matrix, direction=request.direction)
    critical, raw = post_hoc.nemenyi(test, alpha=request.alpha), post_hoc.friedman_post_hoc(test, adjust="none")
    found, names = replace(raw, adjusted=post_hoc.nemenyi_p_values(raw)), context.headings("matrix", test.df + 1)
    result = _pairs_result(found, names, context, request.direction, "adjusted by the studentized range")
    result = with_values(result, **asdict(critical))
    return _with_diagram(result, found, test, names, context, critical.critical_difference)


def _bonferroni_dunn(request: CriticalRequest, context: RunContext) -> ProcedureResult:
    test = friedman(request.matrix, direction=request.direction)
    critical = post_hoc.bonferroni_dunn(test, alpha=request.alpha)
    result = ProcedureResult(
        values=asdict(critical),
        computation=f"Asymptotic and two-sided, from z, with α shared by {counted(test.df, 'comparison')}.",
        conclusion=f"At α = {request.alpha:g}, an algorithm differs from a control that was chosen beforehand if their "
        f"mean ranks are at least {fixed_text(critical.critical_difference, context.precision)} apart.",
    )
    return with_mean_ranks(result, test.mean_ranks, context.headings("matrix", test.df + 1), request.direction)


def _adjust(request: AdjustRequest, _: RunContext) -> ProcedureResult:
    count, how = len(request.p_values), _adjustment(request.adjust)
    adjusted = adjusted_p_values(request.p_values, request.adjust, alpha=request.alpha)
    computation = f"{counted(count, 'p-value')}, {how}."

    def tables() -> list[Table]:
        table = Table(
            id="adjusted",
            title="Adjusted p-values",
            caption=computation,
            stub="Test",
            index=list(map(str, range(1, count + 1))),
            columns=["p-value", "Adjusted"],
            data=np.column_stack([request.p_values, adjusted]).tolist(),
            style=Style.P_VALUE,
        )
        return [table]

    rejected = int(is_significant(adjusted, request.alpha).sum())
    conclusion = f"Significant at α = {request.alpha:g}, {how}: {rejected:,} of {counted(count, 'test')}."
    return ProcedureResult(values={"adjusted": adjusted}, computation=computation, conclusion=conclusion, tables=tables)


FAMILY = Family(
    "Post-hoc comparisons and adjustments",
    [
        Procedure(
            id="friedman-post-hoc",
            title="Post-hoc tests of mean ranks",
            question="Which algorithms differ over many problems, in pairs or from a control?",
            request=FriedmanPostHocRequest,
            run=_friedman_post_hoc,
            needs_direction=True,
            uses="order",
            definition="Compares the mean ranks of the Friedman, aligned-ranks or Quade test, whatever that test says.",
            hypotheses=_EACH_PAIR,
            assumptions=f"{BLOCKS} A control was chosen before seeing the data. {_POOL}",
            sources=["garcia2010"],
            example=examples.CLASSIFIERS,
        ),
        Procedure(
            id="nemenyi",
            title="Nemenyi test",
            question="How far apart must any two mean ranks be to differ?",
            request=CriticalRequest,
            run=_nemenyi,
            needs_direction=True,
            uses="order",
            statistic="CD",
            definition="Two algorithms differ if their Friedman mean ranks are the critical difference apart, or more.",
            hypotheses=_EACH_PAIR,
            assumptions=f"{BLOCKS} {_POOL}",
            sources=["demsar2006"],
            example=examples.CLASSIFIERS,
        ),
        Procedure(
            id="bonferroni-dunn",
            title="Bonferroni-Dunn test",
            question="How far from a control's mean rank must another be to differ?",
            request=CriticalRequest,
            run=_bonferroni_dunn,
            uses="order",
            statistic="CD",
            definition="The critical difference of Friedman mean ranks, for comparisons with one control.",
            assumptions=f"{BLOCKS} The control was chosen before seeing the data. {_POOL}",
            sources=["demsar2006"],
            example=examples.CLASSIFIERS,
        ),
        Procedure(
            id="dunn",
            title="Dunn test",
            question="Which algorithms differ on one problem, given independent runs?",
            request=DunnRequest,
            run=_dunn,
            checks_spreads=True,
            needs_direction=True,
            uses="order",
            definition="Compares the tie-corrected mean ranks of the Kruskal-Wallis test, whatever that test says.",
            hypotheses=_EACH_PAIR,
            assumptions=f"{INDEPENDENT} {_POOL}",
            sources=["dunn1964"],
            example=examples.OPTIMISERS,
        ),
        Procedure(
            id="adjust-p-values",
            title="Adjusted p-values",
            question="Which of many p-values are still significant, given their number?",
            request=AdjustRequest,
            run=_adjust,
            definition="The adjustments bound the chance of any false claim; benjamini-hochberg bounds only the "
            "expected share of false claims. shaffer and bergmann-hommel need all pairs, in the order (0, 1), (0, 2), "
            f"…, (1, 2), …; bergmann-hommel takes up to {BERGMANN_HOMMEL_LIMIT} algorithms.",
            assumptions="bonferroni, holm, shaffer and bergmann-hommel hold under any dependence. The others need "
            "tests that are independent or positively dependent.",
            sources=["garcia2010", "garcia2008"],
            example=examples.P_VALUES,
        ),
    ],
)
