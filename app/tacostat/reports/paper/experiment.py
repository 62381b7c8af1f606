"""The paragraph that says what was compared, on what, and whose results they are."""

import numpy as np

from tacostat.analyses.gaps import treatment_text
from tacostat.analyses.measure import measure_name
from tacostat.analyses.phrases import NAMES_LISTED, span_text
from tacostat.analyses.study import COMMON_STEPS
from tacostat.document import Ref
from tacostat.document.prose import counted, listing
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.phrases import Parts, moment, named
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.references import Library

_ORIGINS = {
    "official": "are the published ones",
    "rerun": "are reruns distributed with Tacostat, not those of the original authors",
    "published": "were provided with the benchmark",
}
_RUNS = {"independent": "independent run", "folds": "cross-validation fold", "resamples": "resample"}
_CITED_ONE_BY_ONE = 2 * NAMES_LISTED


def experiment(plan: Plan, library: Library, exhibits: Exhibits) -> Parts:
    rivals = listing(plan.rivals) if len(plan.rivals) <= NAMES_LISTED else f"{len(plan.rivals):,} other algorithms"
    problems = span_text(np.array([len(s.comparison.cube.problems) for s in plan.settings]), "problem")
    if len(names := {name for setting in plan.settings for name in setting.comparison.cube.problems}) == 1:
        problems = f"one problem, {names.pop()}"
    yield f"We compare {plan.proposal} with {rivals} on {problems}"
    if plan.benchmark:
        yield from (f" of the {plan.benchmark.protocol.title} benchmark ", library.benchmark)
    if dimensions := sorted({s.scope.dimension for s in plan.settings if s.scope.dimension is not None}):
        listed = f"dimension{'s' * (len(dimensions) > 1)} {listing(map(str, dimensions))}"
        span = f"{len(dimensions)} dimensions from {dimensions[0]} to {dimensions[-1]}"
        yield f", at {listed if len(dimensions) <= NAMES_LISTED else span}"
    if exhibits.design:
        yield from (" (", Ref(exhibits.design.key), ")")
    yield ". "
    own = np.array([s.comparison.all_present[:, s.proposal].sum() for s in plan.settings])
    if (own < [len(setting.comparison.cube.problems) for setting in plan.settings]).any():
        yield f"{plan.proposal} has results on {span_text(own, 'problem')}. "
    yield from _left_out(plan)
    yield from _runs(plan)
    yield from _origins(plan, library, exhibits)
    yield from _values(plan)
    yield max((treatment_text(setting.comparison) for setting in plan.settings), key=len)


def _left_out(plan: Plan) -> Parts:
    compared = {problem for setting in plan.settings for problem in setting.comparison.problems}
    if plan.benchmark and (withdrawn := [name for name in plan.benchmark.protocol.withdrawn if name not in compared]):
        yield f"Its organisers withdrew {listing(withdrawn)}, which we do not use. "
    if plan.options.exclude:
        yield f"We left out {listing(plan.options.exclude)}. "
    if any(not setting.comparison.complete.all() for setting in plan.settings):
        yield "Each pair of algorithms is compared on the problems that both have. "


def _runs(plan: Plan) -> Parts:
    counts = [
        runs[runs > 0]
        for setting in plan.settings
        for runs in setting.comparison.run_counts[setting.comparison.has_runs]
    ]
    single = plan.without_runs
    if not counts:
        yield "There is one value for each algorithm on each problem. "
        return
    if plan.goes_by_problem:
        yield "On a problem, each algorithm has " if len(plan.lead.comparison.problems) > 1 else "Each algorithm has "
    else:
        yield f"An algorithm's result on a problem is the {plan.options.aggregate} of "
    yield span_text(np.concatenate(counts), _RUNS[plan.design])
    yield "" if plan.design == "independent" else ", shared by all algorithms"
    yield f", except for {named(single)}, for which there is one value on each problem. " if single else ". "


def _origins(plan: Plan, library: Library, exhibits: Exhibits) -> Parts:
    for origin, statement in _ORIGINS.items():
        names = [name for name, source in plan.sources.items() if source.origin == origin]
        if not names:
            continue
        yield "The results of "
        if len(names) > max(len(plan.rivals), 2) or (len(names) == len(plan.rivals) > 2 and plan.proposal not in names):
            yield "all the algorithms" if plan.proposal in names else "the rivals"
            yield from library.credit(names)
        elif len(names) > _CITED_ONE_BY_ONE:
            yield counted(len(names), "algorithm")
            yield from library.credit(names)
        else:
            for name in names:
                yield ("" if name == names[0] else " and " if name == names[-1] else ", ") + name
                yield from library.credit([name])
        yield f" {statement}"
        if origin == "rerun" and exhibits.reruns:
            yield from ("; ", Ref(exhibits.reruns.key), " gives their settings")
        elif origin == "rerun" and (settings := plan.sources[names[0]].source):
            yield f" ({settings.rstrip('.')})"
        yield ". "


def _values(plan: Plan) -> Parts:
    directions = []
    for direction, word in (("min", "Lower"), ("max", "Higher")):
        comparisons = (s.comparison for s in plan.headlines if s.comparison.direction == direction)
        if metrics := [measure_name(plan.study.results, comparison) for comparison in comparisons]:
            of = " of " + listing(map(str, metrics)) if all(metrics) else ""
            directions.append(f"{word} values{of}")
    first, *second = directions
    yield f"{first} are better" + "".join(f", as are {text[0].lower()}{text[1:]}" for text in second) + ". "
    moments = list(dict.fromkeys(moment(setting.scope) for setting in plan.settings))
    if "milestone" in plan.axes:
        yield "Each milestone is tested by itself. "
    elif moments != [""]:
        when = moments[0] if len(moments) == 1 else "the last milestone that all algorithms share"
        sooner = ", or at a problem's own end where that comes sooner" * bool(plan.study.shorter_budgets)
        yield f"The results are tested at {when}{sooner}. "
    if plan.study.is_realigned:
        yield f"{COMMON_STEPS} "
    if plan.benchmark and (protocol := plan.benchmark.protocol).floor is not None:
        floor = f"{protocol.floor:g}".replace("e-0", "e-")
        yield f"Errors {'of at most' if protocol.floor_inclusive else 'below'} {floor} count as zero. "
    ranked = not plan.goes_by_problem
    tied = "agree to 12 significant digits"
    if plan.options.tolerance:
        tied = f"lie within {plan.options.tolerance:g} of each other"
    elif any(setting.comparison.printing for setting in plan.settings):
        tied = "agree to the digits with which both were reported"
    yield f"Two values tie{', and share their mean rank,' * ranked} if they {tied}. "
