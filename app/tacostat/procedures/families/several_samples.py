"""Several independent samples."""

from dataclasses import replace
from functools import partial

import numpy as np
from pydantic import Field

from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import INDEPENDENT
from tacostat.procedures.requests import Alternative, Direction, Groups, Index, Method
from tacostat.procedures.result_builders import (
    allowing_for_small_counts,
    chi_square,
    sided_result,
    with_floor_of_splits,
    with_mean_ranks,
)
from tacostat.stats import association, medians
from tacostat.stats.kruskal_wallis import kruskal_wallis
from tacostat.stats.pairs import pairs_of

_ALIKE = Hypotheses("all groups come from the same distribution", "some groups tend to be larger than others")


class RankedGroups(Groups):
    direction: Direction = "min"


class TrendRequest(Groups):
    alternative: Alternative = "greater"
    method: Method = "auto"


class ControlRequest(Groups):
    control: Index = Field(0, description="The control group, counted from 0.")
    alternative: Alternative = "greater"


def _kruskal_wallis(request: RankedGroups, context: RunContext) -> ProcedureResult:
    test = kruskal_wallis(request.groups, direction=request.direction)
    names = context.headings("groups", len(request.groups))
    return with_mean_ranks(chi_square(test), test.mean_ranks, names, request.direction)


def _extended_median(request: Groups, _: RunContext) -> ProcedureResult:
    test, table = medians.extended_median(request.groups), medians.median_table(request.groups)
    return allowing_for_small_counts(chi_square(test), table)


def _jonckheere(request: TrendRequest, _: RunContext) -> ProcedureResult:
    test = association.jonckheere_terpstra(request.groups, method=request.method)
    exact = "Exact, over all ways to deal the values to the groups."
    return with_floor_of_splits(sided_result(test, request.alternative, exact), request.groups)


def _chakraborti_desu(request: ControlRequest, _: RunContext) -> ProcedureResult:
    others = np.concatenate([request.groups[index] for index, _ in pairs_of(len(request.groups), request.control)])
    control = request.groups[request.control]
    result = sided_result(
        medians.control_median(others, control), request.alternative, "Exact, from the beta-binomial distribution."
    )
    return with_floor_of_splits(result, [others, control])


_declare = partial(
    Procedure, uses="order", assumptions=INDEPENDENT, sources=["gibbons2011"], example=examples.OPTIMISERS
)

FAMILY = Family(
    "Several independent samples",
    [
        _declare(
            id="kruskal-wallis",
            title="Kruskal-Wallis test",
            question="Do several algorithms differ on one problem, given independent runs?",
            request=RankedGroups,
            run=_kruskal_wallis,
            statistic="H",
            definition="H measures how far the groups' mean ranks lie apart, corrected for ties. "
            "Dunn's test then says which groups differ.",
            hypotheses=_ALIKE,
        ),
        _declare(
            id="extended-median",
            title="Extended median test",
            question="Do several samples have the same median?",
            request=Groups,
            run=_extended_median,
            statistic="χ²",
            definition="Pearson's χ² on each group's counts strictly above, and not above, the median of all values.",
            hypotheses=replace(_ALIKE, two_sided="the groups' medians are not all equal"),
        ),
        _declare(
            id="jonckheere-terpstra",
            title="Jonckheere-Terpstra test",
            question="Do values rise from group to group, in an order fixed beforehand?",
            request=TrendRequest,
            run=_jonckheere,
            statistic="J",
            definition="J counts the pairs from two groups in which the later group's value is the larger, and half "
            f"of those that tie. Exact without ties, up to {association.JONCKHEERE_LIMIT} values.",
            hypotheses=Hypotheses(
                _ALIKE.null,
                "values rise or fall along the groups",
                "values fall along the groups",
                "values rise along the groups",
            ),
            assumptions=f"The groups' order was chosen before seeing the data. {INDEPENDENT}",
        ),
        _declare(
            id="chakraborti-desu",
            title="Chakraborti-Desu test",
            question="Do the other groups lie above the median of a control?",
            request=ControlRequest,
            run=_chakraborti_desu,
            statistic="Below",
            definition="Counts the other groups' values below the control's middle value. Exact at any size.",
            hypotheses=Hypotheses(
                _ALIKE.null,
                "the other groups, taken together, differ in median from {control}",
                "the other groups, taken together, lie below the median of {control}",
                "the other groups, taken together, lie above the median of {control}",
            ),
        ),
    ],
)
