"""Who reaches the target, and how fast: from curves, or from times with a limit."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field, field_serializer

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.direction import is_time
from tacostat.analyses.options import Whole
from tacostat.analyses.significance import SignificanceOptions, add_failures, add_tests
from tacostat.analyses.study import Study, by_milestone
from tacostat.analyses.targets.cutoff import Cutoff
from tacostat.analyses.targets.distribution import add_distribution
from tacostat.analyses.targets.profiles import add_profile
from tacostat.analyses.targets.progress import Progress, number_text
from tacostat.analyses.targets.runtimes import Runtimes
from tacostat.analyses.targets.times import Times
from tacostat.document import Body, Finding, Scope
from tacostat.document.prose import counted, listing
from tacostat.errors import InputError
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import Need
from tacostat.results import Results


class TargetsOptions(SignificanceOptions):
    target: Annotated[tuple[float, ...], BeforeValidator(lambda given: np.ravel(given).tolist())] = Field(
        (),
        max_length=20,
        description="For curves, the value to reach; of several, the first is tested. By default 1e-8 for errors; for "
        "other values the best-known one, or else 90% of the way from the worst recorded to the best.",
    )
    measure: Literal["auto", "time", "area"] = Field(
        "auto",
        title="Measure to test",
        description="For curves, what the tests compare: the time to the target, or the area. By default the time, "
        "unless no run reaches the target.",
    )
    cutoff: Cutoff = None
    penalty: Annotated[int, Whole] = Field(
        10, ge=1, le=1000, description="For times, the k of PARk: an unsolved run counts as k times the limit."
    )
    shift: float = Field(10, ge=0, description="For times, the shift of the geometric mean, in the data's unit.")

    @field_serializer("target")
    def _show_target(self, targets: tuple[float, ...]) -> float | tuple[float, ...] | None:
        return targets if len(targets) > 1 else next(iter(targets), None)


def build(study: Study, options: TargetsOptions) -> Body:
    """Who reaches the target, and how fast, with failed runs as the worst results in the tests.

    From curves: success rates, expected running times (ERT), the runtime distribution with its changes of leader, and
    the area over the convergence curve (AOCC). From times with a status or a cutoff: problems solved, PAR10, the
    shifted geometric mean, the virtual best, a cactus plot and a performance profile.
    """
    body, results, skipped = Body(), study.results, []
    study.proposal(options.control)
    milestones = Counter((part.metric, part.dimension) for part in results.measured_slices)
    named_times = any(map(is_time, results.metrics))
    limited = options.cutoff is not None or (not results.metrics and results.failed.any())
    for scope, comparisons in by_milestone(study.comparisons(algorithms=1, for_claims=True)):
        final = comparisons[-1]
        if milestones[scope.metric, scope.dimension] > 1:
            _add_curves(body, study, scope, final, options)
        elif final.direction == "min" and (is_time(scope.metric) if named_times else limited):
            _add_times(body, study, final, options)
        else:
            skipped.append(scope.label)
    if not body.tables:
        raise InputError(
            "This report cannot be made: it needs curves or times, and the data holds final values that are not named "
            "as times. Add a milestone column, such as the evaluations, or for times set cutoff to the time limit."
        )
    if skipped:
        body.notes.append(f"Left out for being neither curves nor times: {listing(skipped, limit=10)}.")
    return body


def _add_curves(body: Body, study: Study, scope: Scope, final: Comparison, options: TargetsOptions) -> None:
    progress = Progress.up_to(study, final)
    runtimes, *others = (Runtimes(progress, target) for target in dict.fromkeys(options.target) or [None])
    body.findings += (Finding(text, scope) for text in runtimes.findings())
    at_targets = [runtimes.ert_table(), runtimes.success_table()]
    for number, other in enumerate(others, start=2):
        at = f" at {number_text(other.target or 0)}"
        tables = other.ert_table(), other.success_table()
        at_targets += (replace(table, id=f"{table.id}-{number}", title=table.title + at) for table in tables)
    general = [runtimes.area_table()]
    if progress.are_errors and progress.complete.any():
        general.append(runtimes.ladder_table())
    body.tables += at_targets + general if np.isfinite(runtimes.hits).any() else general + at_targets
    body.notes += runtimes.notes()
    if options.cutoff is not None:
        body.notes.append("The option cutoff is for times, so curves ignore it. The option milestone shortens them.")

    comparison = runtimes.time_comparison()
    reached, total = len(comparison.cube.problems), len(progress.cube.problems)
    tested = "the time to the target, with a run that misses it as the worst"
    if options.measure == "area" or (options.measure == "auto" and not reached):
        comparison, tested = runtimes.area_comparison(), f"the {runtimes.area_name}"
    elif reached < total:
        body.notes.append(
            f"The tests{f' at {scope.label}' * bool(scope.dimension)} leave out {counted(total - reached, 'problem')} "
            "on which no run reaches the target. Choose an easier target, or measure=area, to test all."
        )
    add_tests(body, study, comparison, options, tested)
    add_distribution(body, progress)
    add_failures(body, final)


def _add_times(body: Body, study: Study, comparison: Comparison, options: TargetsOptions) -> None:
    times = Times.of(study, comparison, options.cutoff, options.penalty, options.shift)
    body.findings += (Finding(text, comparison.scope) for text in times.findings())
    body.tables.append(times.solved_table())
    body.figures.append(times.cactus_figure())
    if options.target:
        body.notes.append("The option target is for curves, so times ignore it.")
    if len(comparison.algorithms) > 1:
        body.tables.append(times.virtual_best_table())
        add_tests(body, study, times.tested, options, "the time, with an unsolved run as the worst", times.leader)
        add_profile(body, times.counted)
    add_failures(body, times.tested)


def _has_curves_or_times(results: Results) -> bool:
    unnamed_with_failures = not results.metrics and bool(results.failed.any())
    return len(results.milestones) > 1 or any(map(is_time, results.metrics)) or unnamed_with_failures


REPORT = ReportType(
    id="targets",
    title="Time to target",
    question="Who reaches the target or solves the problem, and how fast?",
    group="Benchmarks and budgets",
    order=215,
    options=TargetsOptions,
    build=build,
    needs=(Need("results at several milestones, or times", _has_curves_or_times),),
)
