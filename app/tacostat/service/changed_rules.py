"""The rules that changed after the first bundles were written, so that `reproduce` can say why their numbers differ."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from tacostat.analyses.study import Study
from tacostat.document.prose import listing
from tacostat.errors import Choice, Question
from tacostat.reports.multiple_measures import MOST_PAIRS_SAMPLED
from tacostat.results import Results
from tacostat.service.requests import ReportRequest

Options = dict[str, list[str]]


@dataclass(frozen=True)
class ChangedRule:
    text: str
    option: str = ""
    """With `values`, it brings the old numbers back. Some rules have no such option."""
    values: list[str] = field(default_factory=list)

    @property
    def setting(self) -> str:
        return f"{self.option}={listing(self.values, limit=5)}"


def changed_rules(request: ReportRequest, results: Results) -> list[ChangedRule]:
    """List the changes that could affect this report, apart from those that the bundle's own options settle."""
    report, options, study = request.report, request.fields, Study(results, request.options)
    holes = {
        problem: None
        for comparison in study.comparisons(algorithms=1, problems=0)
        for problem, complete in zip(comparison.cube.problems, comparison.complete, strict=True)
        if not complete
    }
    fields, rules = report.options.model_fields, []
    if report.id == "bayesian":
        text = "percentages have absolute differences, and so has a rope that is given"
        rules.append(ChangedRule(text, "differences", ["relative"]))
    else:
        text = "tests across problems use relative differences, so that no problem's unit matters"
        rules.append(ChangedRule(text, "differences", ["absolute"]))
    rules += [
        ChangedRule("values that differ only by one algorithm's rounding tie", "tolerance", ["0"]),
        ChangedRule("a claim must hold with its winner's gaps as the worst results", "missing", ["skip"]),
    ]
    if report.id in ("paper", "runs", "ablation", "power"):
        text = "with no control named, p-values are adjusted over all pairs"
        rules.append(ChangedRule(text, "control", [study.proposal(None)]))
    if study.results.design == "independent":
        rules.append(ChangedRule("a lead on one problem must not come from unequal spreads", "method", ["classic"]))
    open_rules = [rule for rule in rules if rule.option in fields and options.get(rule.option, ["auto"]) == ["auto"]]
    if holes and len(holes) < len(study.results.problems):
        excluded = list(dict.fromkeys([*options.get("exclude", []), *holes]))
        open_rules.append(ChangedRule("each pair is compared on the problems that both have", "exclude", excluded))
    general = {"min", "max"}.intersection(options.get("direction", []))
    if general and (others := [name for name, found in study.directions.items() if found.reason != "user"]):
        text = "a direction for all metrics leaves out those whose names say otherwise"
        settings = [f"{name}={direction}" for name in others for direction in general]
        open_rules.append(ChangedRule(text, "direction", [*options["direction"], *settings]))
    if results.curves is not None:
        text = "a long series of milestones is kept as curves, and tables show a few round ones; milestone=N gives any"
        open_rules.append(ChangedRule(text))
    count = len(study.results.algorithms)
    pairs = count - 1 if options.get("control") else math.comb(count, 2)
    if report.id == "multiple-measures" and pairs > MOST_PAIRS_SAMPLED:
        text = f"above {MOST_PAIRS_SAMPLED} pairs P(likeliest) is integrated, and moves by its old sampling error"
        open_rules.append(ChangedRule(text))
    return open_rules


def rule_remarks(rules: list[ChangedRule], differing: Callable[[Options], frozenset[object]]) -> list[str]:
    """Name each rule that changes the numbers. `differing` gives the cells that differ under more options."""
    rules, lasting = [rule for rule in rules if rule.option], [rule for rule in rules if not rule.option]
    restored = {rule.option: rule.values for rule in rules}
    left = differing(restored)
    needed = []
    for rule in rules:
        without = {option: values for option, values in restored.items() if option != rule.option}
        if differing(without) <= left:
            restored = without
        else:
            needed.append(rule)
    remarks = [f"A rule changed after 0.1.0: {rule.text}. The old numbers need {rule.setting}." for rule in needed]
    if needed:
        outcome = f"{len(left):,} cells still differ" if left else "every cell that both versions have is the same"
        remarks.append(f"With {'those options' if needed[1:] else 'that option'}, {outcome}.")
    return remarks + [f"A rule changed after 0.1.0: {rule.text}." for rule in lasting]


def old_answer(question: Question, direction: str | None) -> Choice:
    """Answer as 0.1.0 assumed: the direction that it reported or else lower, and one cross-validation of all folds."""

    def is_old(choice: Choice) -> bool:
        return any(setting.endswith(direction or "min") for setting in _listed(choice.options.get("direction", [])))

    if "folds" in question.choices[0].options:
        return max(question.choices, key=lambda choice: int(_listed(choice.options["folds"])[0]))
    return next(filter(is_old, question.choices), question.choices[0])


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
