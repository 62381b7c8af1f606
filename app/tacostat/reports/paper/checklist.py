"""What the field's guidelines ask for, and whether this experiment has it."""

from itertools import compress
from typing import Literal

from tacostat.document import Ref, Section, Style, Table
from tacostat.document.prose import counted, listing
from tacostat.errors import InputError, unknown_name
from tacostat.reports.paper.phrases import named
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.references import cite

Status = Literal["met", "not met", "not shown by this data"]
Check = tuple[Status, str]

_UNKNOWN: Status = "not shown by this data"
# Where no benchmark sets the number: the fewest that the CEC competitions ask for, and ten-fold cross-validation.
_USUAL_RUNS = {"independent": 25, "folds": 10, "resamples": 10}
_LEADING_ENTRIES = 3


def checklist_table(plan: Plan) -> Table:
    checks = {
        "A standard benchmark": _benchmark(plan),
        "Enough problems": _problems(plan),
        "Enough runs": _runs(plan),
        "State-of-the-art rivals": _strong_rivals(plan),
        "The most similar algorithm": _similar_rival(plan),
        "Adjusted statistical tests": _tests(plan),
        "Analysis of components": (_UNKNOWN, "Run variants that each lack one component, and use the ablation report."),
        "Behaviour at small budgets": _budgets(plan),
    }
    return Table(
        id="checklist",
        title="Checklist of the guidelines",
        caption="Judged from the results alone: what they do not show may still be in your paper.",
        guide="A reviewer is likely to ask about each row that is not met.",
        stub="Guideline",
        index=list(checks),
        columns=["Status", "Why"],
        data=list(checks.values()),
        style=Style.TEXT,
    )


def checklist_section(checklist: Table) -> Section:
    paragraph = (
        Ref(checklist.key),
        " holds this experiment against the guidelines ",
        cite("derrac2011", "latorre2021"),
        ".",
    )
    return Section(title="Before you submit", paragraphs=[paragraph], items=[checklist.key], for_authors=True)


def _benchmark(plan: Plan) -> Check:
    if plan.benchmark is None:
        return _UNKNOWN, "The results name no standard benchmark. Choose one if they follow it."
    protocol = plan.benchmark.protocol
    required = [name for name in protocol.problems if name not in protocol.withdrawn]
    compared = [
        set(compress(s.comparison.cube.problems, s.comparison.all_present[:, s.proposal])) for s in plan.settings
    ]
    if lacking := [name for name in required if any(name not in problems for problems in compared)]:
        return "not met", f"{protocol.title} is used only in part, without {named(lacking)}."
    if not required and plan.options.exclude:
        return "not met", f"Some problems of {protocol.title} were left out on request."
    dimensions = {setting.scope.dimension for setting in plan.settings}
    unused = [str(dimension) for dimension in protocol.stated_dimensions if dimension not in dimensions]
    return "met", protocol.title + (f", though not at dimension {listing(unused, word='or')}." if unused else ".")


def _problems(plan: Plan) -> Check:
    fewest = min(plan.settings, key=lambda setting: (setting.basis == "problems", len(setting.comparison.problems)))
    problems = counted(len(fewest.comparison.problems), "problem")
    if fewest.basis == "problems":
        return "met", f"With {problems}, a difference across problems can be significant."
    return (
        "not met",
        f"With {problems}, no difference across them can be significant; it takes {fewest.verdicts.problems_needed}.",
    )


def _runs(plan: Plan) -> Check:
    asked = plan.benchmark and plan.benchmark.protocol.runs
    wanted = asked or _USUAL_RUNS[plan.design]
    norm = f"the benchmark asks for {wanted}" if asked else f"{wanted} are usual"
    short = dict.fromkeys(
        name
        for comparison in (setting.comparison for setting in plan.settings)
        for name in compress(comparison.algorithms, comparison.has_runs & (comparison.run_counts.min(axis=1) < wanted))
    )
    single = plan.without_runs
    if short:
        also = f" There is only one value on each problem for {named(single)}." * bool(single)
        return "not met", f"There are too few {plan.run_noun}s for {named(short)}: {norm}.{also}"
    if single:
        return _UNKNOWN, f"There is one value on each problem for {named(single)}; {norm}."
    return "met", f"Every algorithm has enough on every problem: {norm}."


def _strong_rivals(plan: Plan) -> Check:
    published = plan.benchmark.score.published if plan.benchmark else None
    if not published:
        return _UNKNOWN, "Include the best recent algorithms for these problems, not only classic ones."
    leading = sorted(published, key=lambda name: -published[name][-1])[:_LEADING_ENTRIES]
    sources = plan.sources
    if included := [name for name in leading if name in plan.rivals and name in sources]:
        return "met", f"{listing(included)}, of the competition's first three. Look for later ones too."
    advice = f"The competition's first three are {listing(leading)}."
    if all(name in sources and sources[name].origin == "official" for name in plan.rivals):
        return "not met", advice
    return _UNKNOWN, f"{advice} None of their official results is among the rivals."


def _similar_rival(plan: Plan) -> Check:
    similar = plan.options.similar
    if similar is None:
        return (
            _UNKNOWN,
            "Include the algorithm that yours extends or most resembles, and name it in the option similar.",
        )
    if similar not in plan.rivals:
        raise InputError(unknown_name("rival", similar, plan.rivals))
    return "met", f"{similar}, as you state."


def _tests(plan: Plan) -> Check:
    for setting in plan.settings:
        if setting.basis == "none" or (setting.basis == "runs" and setting.run_tests and setting.run_tests.too_few):
            return "not met", "The sample is too small for any test to be significant."
    return "met", "The verdict allows for the number of tests behind it."


def _budgets(plan: Plan) -> Check:
    if "milestone" in plan.axes or len(plan.trace) > 1:
        return "met", "The algorithms are followed along the milestones."
    return _UNKNOWN, "Record every algorithm's results at earlier milestones too."
