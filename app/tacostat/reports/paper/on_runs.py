"""The paragraph for settings whose problems are too few to speak of all: it says what holds on which."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tacostat.analyses.runs.tables import withheld_run_findings
from tacostat.analyses.runs.tests import RunTests
from tacostat.document.prose import counted, listing
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.phrases import Parts, clauses, effect_text, named, p_text, ref, rivals_text, spelt, where
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting

_CASES_LISTED = 3


class _Test(NamedTuple):
    """One rival on one problem in one setting."""

    setting: Setting
    tests: RunTests
    row: int
    column: int

    @property
    def rival(self) -> str:
        return self.tests.rival_names[self.column]

    @property
    def problem(self) -> str:
        return self.setting.comparison.problems[self.row]

    @property
    def outcome(self) -> float:
        return float(self.tests.outcomes[self.row, self.column])

    @property
    def p_value(self) -> float:
        return float(self.tests.adjusted[self.row, self.column])

    @property
    def share_won(self) -> float:
        return float(self.tests.superiority[self.row, self.column])


def results(plan: Plan, exhibits: Exhibits) -> Parts:
    deciding = {setting: tests for setting in plan.settings if (tests := setting.deciding_run_tests)}
    noun = plan.run_noun
    if plan.goes_by_problem:
        yield ref(exhibits.summary)
        if exhibits.run_tests:
            yield from (" counts the outcomes of the tests, which ", ref(exhibits.run_tests), " lists one by one")
        else:
            yield " gives the results" + " and the tests" * bool(deciding)
        yield ". " if deciding else ", which only describe. "
    elif deciding and exhibits.run_tests:
        yield f"The problems are too few {where(plan, list(deciding))}, so there the {noun}s are tested ("
        yield from (ref(exhibits.run_tests), "). ")
    made = [
        _Test(setting, tests, row, column)
        for setting, tests in deciding.items()
        for row, column in np.argwhere(~np.isnan(tests.outcomes)).tolist()
    ]
    if made:
        yield from _claims(plan, made)
        yield from _no_claims(plan, made)
    if doubts := [text for tests in deciding.values() for text in withheld_run_findings(tests, advice=False)]:
        yield f"{doubts[0]} " + f"Other {plan.setting_noun}s have such leads too. " * (len(doubts) > 1)
    if untested := [rival for rival in plan.rivals if deciding and all(test.rival != rival for test in made)]:
        yield f"The data allows no test of the {noun}s of {named(untested, 'or')}. "
    if deciding and all(tests.too_few for tests in deciding.values()):
        yield f"The {noun}s are too few for any difference to be significant. "
    if deciding and plan.goes_by_problem:
        count = len({problem for setting in deciding for problem in setting.comparison.problems})
        these = "this problem" if count == 1 else f"these {spelt(count)} problems"
        subject = "This conclusion holds" if len(made) == 1 else "These conclusions hold"
        yield f"{subject} for {these} only. "


def _claims(plan: Plan, made: Sequence[_Test]) -> Parts:
    subject = plan.proposal
    for outcome, side in ((1, "better"), (-1, "worse")):
        if not (found := [test for test in made if test.outcome == outcome]):
            continue
        places = {
            rival: _where(plan, rival, found, made) for rival in plan.rivals if any(t.rival == rival for t in found)
        }
        yield f"{subject} is significantly {side} than {clauses(plan, places, 'than')} ({_evidence(plan, found)}). "
        if len(made) == 1:
            yield f"It wins {_size(plan, found[0])}. "
        else:
            least, most = (f"{extreme(test.share_won for test in found):.0%}" for extreme in (min, max))
            shares = f"{least if least == most else f'between {least} and {most}'} of {_unit(plan)}"
            yield f"There it wins {'only ' * (outcome < 0)}{shares}. ".replace("only 0% of", "none of")
        subject = "However, it"


def _no_claims(plan: Plan, made: Sequence[_Test]) -> Parts:
    undecided = [test for test in made if not (test.outcome or test.tests.decisions.leads[test.row, test.column])]
    if not undecided:
        return
    evidence = f"({_evidence(plan, undecided)}), which does not show that they are equal. "
    rivals = [rival for rival in plan.rivals if any(test.rival == rival for test in undecided)]
    if len(undecided) == sum(test.rival in rivals for test in made):
        anywhere = " in any test" * (len(undecided) > len(rivals))
        others = rivals_text(plan, rivals, "or")
        yield f"There is no evidence of a difference between {plan.proposal} and {others}{anywhere} {evidence}"
    else:
        verb = "shows" if len(undecided) == 1 else "show"
        rest = "The remaining test" if len(undecided) == 1 else f"The remaining {spelt(len(undecided))} tests"
        if len(undecided) + sum(bool(test.outcome) for test in made) < len(made):
            rest = f"Of the other tests, {spelt(len(undecided))}"
        yield f"{rest} {verb} no evidence of a difference {evidence}"
    if len(made) == 1:
        yield f"{plan.proposal} wins {_size(plan, made[0])}. "


def _where(plan: Plan, rival: str, found: Sequence[_Test], made: Sequence[_Test]) -> str:
    """Say in which of a rival's tests something was found, such as "on F1 and F3"."""
    own, every = ([test for test in tests if test.rival == rival] for tests in (found, made))
    known = list(dict.fromkeys(test.problem for test in every))
    settings: dict[str, list[Setting]] = {}
    for setting in dict.fromkeys(test.setting for test in own):
        problems = [test.problem for test in own if test.setting is setting]
        if len(problems) == len(known):
            on = "on every problem" * (len(known) > 1)
        elif len(problems) > _CASES_LISTED:
            on = f"on {spelt(len(problems))} of the {spelt(len(known))} problems"
        else:
            on = f"on {listing(problems)}"
        settings.setdefault(on, []).append(setting)
    if len(settings) > 1 + (len(plan.rivals) == 1) * (_CASES_LISTED - 1):
        return f"in {spelt(len(own))} of {counted(len(every), 'test')}"
    return listing(f"{on} {where(plan, alike)}".strip() for on, alike in settings.items())


def _evidence(plan: Plan, tests: Sequence[_Test]) -> str:
    """Quote the p-value nearest to the level, among tests that have one outcome."""
    which, extreme = ("largest ", max) if tests[0].outcome else ("smallest ", min)
    p_value = p_text(plan, extreme(test.p_value for test in tests))
    return which * (len(tests) > 1) + "adjusted " * (tests[0].tests.tests > 1) + p_value


def _unit(plan: Plan) -> str:
    return "all pairings of the runs" if plan.design == "independent" else f"the {plan.run_noun}s"


def _size(plan: Plan, test: _Test) -> str:
    effect = plan.run_effects(test.tests, test.tests.rivals[test.column])[test.row]
    size = f", with {effect_text(plan, effect, None)}" if np.isfinite(effect.estimate) else ""
    return f"{test.share_won:.0%} of {_unit(plan)}, counting a tie as half{size}"
