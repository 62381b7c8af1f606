"""Two independent samples: their spread."""

from functools import partial

from pydantic import Field

from tacostat.document.prose import counted
from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import INDEPENDENT
from tacostat.procedures.requests import Method, TwoSamplesSided
from tacostat.procedures.result_builders import (
    ALL_SPLITS,
    NORMAL_CORRECTED,
    sided_result,
    with_floor_of_splits,
    with_note,
)
from tacostat.stats.linear_ranks import EXACT_LIMIT, Scoring, linear_rank_test
from tacostat.stats.sukhatme import sukhatme
from tacostat.stats.ties import rounded

_SPREAD = Hypotheses(
    "{x} and {y} are equally spread out",
    "{x} and {y} differ in spread",
    "{x} is less spread out than {y}",
    "{x} is more spread out than {y}",
)


class TwoSamplesRanked(TwoSamplesSided):
    method: Method = "auto"


class SukhatmeRequest(TwoSamplesSided):
    center: float = Field(0, title="Centre", description="The median that both populations are known to have.")


def _by_scores(scoring: Scoring, request: TwoSamplesRanked, _: RunContext) -> ProcedureResult:
    test = linear_rank_test(request.x, request.y, scoring, method=request.method)
    return with_floor_of_splits(sided_result(test, request.alternative, ALL_SPLITS), request.arrays)


def _sukhatme(request: SukhatmeRequest, _: RunContext) -> ProcedureResult:
    result = sided_result(
        sukhatme(request.x, request.y, center=request.center), request.alternative, asymptotic=NORMAL_CORRECTED
    )
    dropped = sum(int((rounded(sample) == rounded(request.center)).sum()) for sample in request.arrays)
    return with_note(result, dropped, f"Left out for being equal to the centre: {counted(dropped, 'value')}.")


def _scored(scoring: Scoring, title: str, question: str, score: str) -> Procedure[TwoSamplesRanked]:
    return Procedure(
        id=scoring,
        title=title,
        question=question,
        request=TwoSamplesRanked,
        run=partial(_by_scores, scoring),
        statistic="Score",
        definition=f"Sums a score over x, from each value's place among all values: {score}. Tied values share the "
        f"mean of their scores. Exact up to {EXACT_LIMIT} values in all.",
        hypotheses=_SPREAD,
        assumptions=f"Both populations have the same median: the samples are not centred. {INDEPENDENT}",
        sources=["gibbons2011"],
        example=examples.SPREADS,
    )


FAMILY = Family(
    "Spread of two samples",
    [
        _scored(
            "ansari-bradley",
            "Freund-Ansari-Bradley test",
            "Is one sample more spread out than another?",
            "its place counted from the nearer end",
        ),
        _scored(
            "david-barton",
            "David-Barton test",
            "Does one sample lie further from the common middle?",
            "its place counted from the middle",
        ),
        _scored(
            "mood",
            "Mood test",
            "Is one sample more spread out, with more weight on far values?",
            "its squared distance from the middle place",
        ),
        _scored(
            "klotz",
            "Klotz test",
            "Is one sample more spread out, when both are roughly normal?",
            "its squared normal quantile",
        ),
        _scored(
            "siegel-tukey",
            "Siegel-Tukey test",
            "Is one sample more spread out, by ranks dealt from both ends?",
            "1, 4, 5, 8, … from the bottom and 2, 3, 6, 7, … from the top",
        ),
        Procedure(
            id="sukhatme",
            title="Sukhatme test",
            question="Is one sample more spread out about a known median?",
            request=SukhatmeRequest,
            run=_sukhatme,
            statistic="T",
            definition="T counts the pairs in which x lies between the centre and y, and half of those that tie.",
            hypotheses=_SPREAD,
            assumptions=f"Both populations have the stated centre as their median. {INDEPENDENT}",
            sources=["gibbons2011"],
            example=examples.SPREADS,
        ),
    ],
)
