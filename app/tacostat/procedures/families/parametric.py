"""Tests that assume normal values: of means, and of variances."""

from collections.abc import Callable
from functools import partial

from pydantic import Field

from tacostat.procedures import examples
from tacostat.procedures.declaration import Family, Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.phrases import BLOCKS, INDEPENDENT
from tacostat.procedures.requests import Alternative, Groups, Matrix, SidedDifferences, TwoLocations
from tacostat.procedures.result_builders import chi_square, f_test, for_each_alternative, with_calibrated, with_sides
from tacostat.stats import anova, parametric, variance

_MEANS = Hypotheses(
    "the mean of {x} equals that of {y}",
    "the mean of {x} differs from that of {y}",
    "the mean of {x} is below that of {y}",
    "the mean of {x} is above that of {y}",
)
_ALL_MEANS = Hypotheses("all means are equal", "the means are not all equal")
_VARIANCES = Hypotheses("all groups have the same variance", "the groups' variances are not all equal")
_ONE_VARIANCE = "The textbook p-value also needs them to have one variance."
_LARGER = "allows for unequal variances: it is the larger of this p-value and that of {}"


class LeveneRequest(Groups):
    center: variance.Center = Field("median", title="Centre", description="What distances are measured from.")


def _t_test(run: Callable[[Alternative], parametric.TTest], alternative: Alternative) -> ProcedureResult:
    test, p_values = for_each_alternative(run)
    computation = f"From Student's t with {float(test.df):g} degrees of freedom."
    return with_sides(p_values, alternative, computation, test.statistic, df=test.df, estimate=test.estimate)


def _paired(request: SidedDifferences, _: RunContext) -> ProcedureResult:
    differences = request.differences
    return _t_test(lambda side: parametric.paired_t(differences, alternative=side), request.alternative)


def _independent(request: TwoLocations, *, pooled: bool) -> ProcedureResult:
    run = partial(parametric.independent_t, request.x, request.y, pooled=pooled)
    return _t_test(lambda side: run(alternative=side), request.alternative)


def _student(request: TwoLocations, _: RunContext) -> ProcedureResult:
    student, welch = (_independent(request, pooled=pooled) for pooled in (True, False))
    p_values = {side: max(p_value, welch.p_values[side]) for side, p_value in student.p_values.items()}
    return with_calibrated(student, p_values, _LARGER.format("Welch's t test"))


def _f(test: anova.FTest | anova.RepeatedMeasures) -> ProcedureResult:
    return f_test(test.statistic, test.p_value, test.df, test.df2)


def _one_way(request: Groups, _: RunContext) -> ProcedureResult:
    test = anova.one_way_anova(request.groups)
    p_value = max(float(test.p_value), test.corrected_p_value)
    name = "Brown and Forsythe's test of means, with Mehrotra's degrees of freedom"
    return with_calibrated(_f(test), p_value, _LARGER.format(name))


def _repeated_measures(request: Matrix, _: RunContext) -> ProcedureResult:
    test = anova.repeated_measures_anova(request.matrix)
    if test.df == 1:  # One pair of columns has one variance.
        return _f(test)
    return with_calibrated(_f(test), test.corrected_p_value, "has Greenhouse and Geisser's correction for sphericity")


_declare = partial(Procedure, sources=["sheskin2011"], example=examples.OPTIMISERS)

FAMILY = Family(
    "Means and variances",
    [
        _declare(
            id="paired-t",
            title="Paired t test",
            question="Is the mean difference of paired values 0?",
            request=SidedDifferences,
            run=_paired,
            statistic="t",
            definition="t is the mean of the differences x − y, which is the estimate, over its standard error.",
            hypotheses=Hypotheses(
                "{x} equals {y} on average",
                "{x} differs from {y} on average",
                "{x} is below {y} on average",
                "{x} is above {y} on average",
            ),
            assumptions="The differences are normal and independent, which those of cross-validation folds are not.",
            example=examples.CLASSIFIERS,
        ),
        _declare(
            id="welch-t",
            title="Welch t test",
            question="Do two independent samples have the same mean?",
            request=TwoLocations,
            run=lambda request, _: _independent(request, pooled=False),
            statistic="t",
            definition="t is the difference of the means, which is the estimate, over a standard error from each "
            "sample's own variance.",
            hypotheses=_MEANS,
            assumptions=f"Both populations are normal. {INDEPENDENT}",
            sources=["welch1947"],
        ),
        _declare(
            id="independent-t",
            title="Student t test",
            question="Do two samples of equal variance have the same mean?",
            request=TwoLocations,
            run=_student,
            statistic="t",
            definition="t is the difference of the means, which is the estimate, over a standard error from the "
            "pooled variance.",
            hypotheses=_MEANS,
            assumptions=f"Both populations are normal. {_ONE_VARIANCE} {INDEPENDENT}",
        ),
        _declare(
            id="one-way-anova",
            title="One-way analysis of variance",
            question="Do several independent samples have the same mean?",
            request=Groups,
            run=_one_way,
            statistic="F",
            definition="F is the variance between the groups over that within them.",
            hypotheses=_ALL_MEANS,
            assumptions=f"All populations are normal. {_ONE_VARIANCE} {INDEPENDENT}",
        ),
        _declare(
            id="repeated-measures-anova",
            title="Repeated-measures analysis of variance",
            question="Do several algorithms have the same mean over the same problems?",
            request=Matrix,
            run=_repeated_measures,
            tests_any_difference=True,
            statistic="F",
            definition="F is the variance between the columns over what rows and columns leave unexplained.",
            hypotheses=_ALL_MEANS,
            assumptions="The errors are normal. The textbook p-value also needs the difference of any two columns to "
            f"have the same variance. {BLOCKS}",
            example=examples.CLASSIFIERS,
        ),
        _declare(
            id="levene",
            title="Levene test",
            question="Do several samples have the same variance?",
            request=LeveneRequest,
            run=lambda request, _: _f(variance.levene(request.groups, center=request.center)),
            statistic="F",
            definition="The analysis of variance of each value's distance from its group's centre. With the median, "
            "this is the Brown-Forsythe test.",
            hypotheses=_VARIANCES,
            assumptions=f"{INDEPENDENT} They need not be normal.",
            sources=["brown1974"],
            example=examples.SPREADS,
        ),
        _declare(
            id="bartlett",
            title="Bartlett test",
            question="Do several normal samples have the same variance?",
            request=Groups,
            run=lambda request, _: chi_square(variance.bartlett(request.groups)),
            statistic="χ²",
            definition="Compares the logarithm of the pooled variance with those of the groups' variances.",
            hypotheses=_VARIANCES,
            assumptions=f"All populations are normal; otherwise it rejects too often. {INDEPENDENT}",
            sources=["bartlett1937"],
            example=examples.SPREADS,
        ),
    ],
)
