"""What this experiment could detect."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with
from tacostat.analyses.options import Alpha, Folds, ReportOptions
from tacostat.analyses.pairs.pairings import OnlyPairsOf, Pairings
from tacostat.analyses.phrases import capitalised, percent_text
from tacostat.analyses.posteriors.chances import chance_text
from tacostat.analyses.runs.resampling import HeldOutShare, overlap_of
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Finding, Scope, Style, Table
from tacostat.document.figure import Lines, Series
from tacostat.document.prose import counted
from tacostat.reports.declaration import ReportType
from tacostat.stats.power import (
    LARGEST_SIZE,
    PowerCurve,
    first_size,
    independent_t_power,
    mann_whitney_power,
    normal_sign_power,
    paired_t_power,
    power_at,
    signed_rank_power,
    smallest_effect,
    smallest_size,
)
from tacostat.stats.ties import Floats

_CURVE_POINTS = 80


class PowerOptions(ReportOptions):
    effect: float = Field(
        0.5,
        gt=0,
        le=100,
        description="The smallest difference that matters, in standard deviations: 0.2 is small and 0.8 large.",
    )
    target: float = Field(0.8, gt=0, lt=1, title="Target power", description="The chance of detection to aim for.")
    alpha: Alpha = 0.05
    control: OnlyPairsOf = None
    folds: Folds = None
    test_share: HeldOutShare = None


@dataclass(frozen=True)
class _Test:
    name: str
    power: Callable[[float, Floats, float], Floats]
    """From the effect, the sizes and α."""
    search: Callable[[PowerCurve, float], int | None] = smallest_size

    def curve(self, effect: float, alpha: float) -> PowerCurve:
        return lambda sizes: self.power(effect, sizes, alpha)


@dataclass(frozen=True)
class _Design:
    """One way to use the experiment. The first test is the one that the other reports make."""

    where: str
    unit: str
    size: int
    family: int
    """How many comparisons share α."""
    tests: tuple[_Test, ...]


@dataclass(frozen=True)
class _Outlook:
    power: float
    needed: int | None
    detectable: float | None


_ACROSS = (
    _Test("Wilcoxon signed-rank test", signed_rank_power),
    _Test("paired t test", paired_t_power),
    _Test("sign test", normal_sign_power, first_size),
)
_WITHIN = (_Test("Mann-Whitney test", mann_whitney_power), _Test("two-sample t test", independent_t_power))


def build(study: Study, options: PowerOptions) -> Body:
    """The chance that an experiment of this size detects a stated effect, and the size that would reach the target.

    It uses only the numbers of algorithms, problems and runs. The power of the observed effect would merely restate
    the p-value, so it is never given.
    """
    comparisons = comparisons_with(study, options.control) if options.control else study.comparisons(algorithms=1)
    plans = [(comparison.scope, _designs(study, comparison, options)) for comparison in comparisons]
    sizes = {tuple((design.size, design.family) for design in designs) for _, designs in plans}
    if len(sizes) == 1 and len(plans) > 1:
        plans = [(Scope(), plans[0][1])]
        study.notes.append("Every metric, dimension and milestone chosen has the same sizes, and so the same power.")
    body = Body()
    for scope, designs in plans:
        single = [[_outlook(test, design, options.alpha, options) for test in design.tests] for design in designs]
        body.tables.append(_table(scope, designs, single, options, adjusted=False))
        adjusted = single
        if any(design.family > 1 for design in designs):
            adjusted = [[_outlook(test, d, options.alpha / d.family, options) for test in d.tests] for d in designs]
            body.tables.append(_table(scope, designs, adjusted, options, adjusted=True))
        for design, alone, shared in zip(designs, single, adjusted, strict=True):
            body.findings += (Finding(text, scope) for text in _findings(design, alone[0], shared[0], options))
            body.figures.append(_figure(scope, design, shared, options))
    body.notes.append(
        "Power is computed for normal results and the stated effect, never for the observed one. Across problems, the "
        "effect is the mean difference over the standard deviation of the differences; within a problem, it is over "
        "that of the runs, or of the differences between shared runs."
    )
    return body


def _designs(study: Study, comparison: Comparison, options: PowerOptions) -> list[_Design]:
    family = max(len(Pairings.of(comparison, options.control)), 1)
    counts = comparison.run_counts
    repeated = counts[comparison.has_runs]
    runs = int(np.median(repeated)) if repeated.size else 1
    if counts.min() < counts.max():
        study.notes.append(
            "The number of runs varies. Power is given for its median, among the algorithms that have several."
        )
    tests: tuple[_Test, ...] = _WITHIN
    if study.results.design != "independent":
        overlap = overlap_of(study, comparison, options.test_share)
        tests = (_Test("corrected resampled t test", partial(paired_t_power, rho=overlap.rho)),)
        study.notes.append(f"The runs are shared, and so correlated: {overlap.text}. More runs means more repetitions.")
    return [
        _Design("across problems", "problem", len(comparison.problems), family, _ACROSS),
        _Design("within a problem", "run", runs, family, tests),
    ]


def _outlook(test: _Test, design: _Design, alpha: float, options: PowerOptions) -> _Outlook:
    curve = test.curve(options.effect, alpha)
    return _Outlook(
        power_at(curve, design.size),
        test.search(curve, options.target),
        smallest_effect(lambda effect: power_at(test.curve(effect, alpha), design.size), options.target),
    )


def _table(
    scope: Scope, designs: list[_Design], outlooks: list[list[_Outlook]], options: PowerOptions, *, adjusted: bool
) -> Table:
    level = f"at α = {options.alpha:g}"
    if adjusted:
        shares = " and ".join(f"{counted(design.family, 'comparison')} {design.where}" for design in designs)
        level += f" divided among {shares}, as in the strictest step of Holm's adjustment"
    return Table(
        id="power-adjusted" if adjusted else "power",
        title="Power after adjustment" if adjusted else "Power of a single comparison",
        caption=f"The chance that a two-sided test detects an effect of {options.effect:g} standard deviations "
        f"{level}; the number of problems or runs that reaches {percent_text(options.target)} (empty past "
        f"{LARGEST_SIZE:,}); and the smallest effect that this experiment detects that often (empty past 10). For the "
        "Wilcoxon and Mann-Whitney tests these are approximate, by their efficiency of 3/π against the t test.",
        guide="With low power, finding no difference says little: a real one would usually be missed.",
        scope=scope,
        index=[f"{capitalised(test.name)}, {design.unit}s" for design in designs for test in design.tests],
        columns=["Size", "Power", "Size needed", "Detectable effect"],
        data=[
            [design.size, outlook.power, outlook.needed, outlook.detectable]
            for design, row in zip(designs, outlooks, strict=True)
            for outlook in row
        ],
        style=[Style.COUNT, Style.FIXED, Style.COUNT, Style.FIXED],
    )


def _findings(design: _Design, alone: _Outlook, shared: _Outlook, options: PowerOptions) -> Iterator[str]:
    opening = f"{capitalised(design.where)}, with {counted(design.size, design.unit)}, the {design.tests[0].name}"
    effect = f"a difference of {options.effect:g} standard deviations"
    if alone.power == 0:
        yield f"{opening} can never be significant, whatever the effect. {_prospect(design, alone, options)}"
    else:
        yield (
            f"{opening} detects {effect} between two algorithms {chance_text(alone.power)} of the time. "
            f"{_prospect(design, alone, options)}"
        )
    if design.family > 1:
        chance = f"its chance is {chance_text(shared.power)}" if shared.power else "it can never be significant"
        yield f"Adjusted for {design.family:,} such comparisons, {chance}. {_prospect(design, shared, options)}"


def _prospect(design: _Design, outlook: _Outlook, options: PowerOptions) -> str:
    target = percent_text(options.target)
    if outlook.needed is None:
        return f"Not even {counted(LARGEST_SIZE, design.unit)} would reach {target}."
    if outlook.needed <= design.size:
        return f"That is enough: {counted(outlook.needed, design.unit)} would reach {target}."
    return f"Reaching {target} would take about {counted(outlook.needed, design.unit)}."


def _figure(scope: Scope, design: _Design, outlooks: list[_Outlook], options: PowerOptions) -> Figure:
    def plot() -> Lines:
        widest = max(10, design.size, *(outlook.needed or 0 for outlook in outlooks))
        sizes = np.unique(np.linspace(2, 1.3 * widest, _CURVE_POINTS).round())
        powers = (test.power(options.effect, sizes, options.alpha / design.family) for test in design.tests)
        return Lines(
            series=[
                Series(name=capitalised(test.name), x=sizes.tolist(), y=power.tolist())
                for test, power in zip(design.tests, powers, strict=True)
            ],
            x_label=f"Number of {design.unit}s",
            y_label="Power",
            joined="smooth",
            level=options.target,
            span=(design.size, design.size),
        )

    adjusted = f", adjusted for {design.family:,} comparisons" if design.family > 1 else ""
    return Figure(
        id=f"power-by-{design.unit}s",
        title=f"Power by the number of {design.unit}s",
        caption=f"The chance of detecting an effect of {options.effect:g} standard deviations "
        f"{design.where}{adjusted}. The vertical line is this experiment, and the horizontal one the target.",
        guide="Where a curve crosses the horizontal line is the size to plan for.",
        scope=scope,
        plot=plot,
    )


REPORT = ReportType(
    id="power",
    title="Power",
    question="Is this experiment large enough to detect a difference that matters?",
    group="Checks",
    order=160,
    options=PowerOptions,
    build=build,
    needs=(),
)
