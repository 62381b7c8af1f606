"""Whom the proposal beats, who beats it, and by how much, for a reader who is no statistician."""

import numpy as np

from tacostat.analyses.pairs.verdicts import standing_findings, too_few_findings
from tacostat.analyses.pairs.withheld import withheld_findings
from tacostat.analyses.phrases import holders_text, values_noun
from tacostat.analyses.runs.tables import too_few_runs_findings, withheld_run_findings
from tacostat.analyses.runs.tests import RunTests
from tacostat.document import Finding, Scope
from tacostat.document.prose import counted
from tacostat.reports.paper.phrases import clauses, evidence_text, level_text, named, where
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting, Standing
from tacostat.reports.paper.supporting import customary_departures, fragility_text

_SIDES: dict[Standing, int] = {"better": 1, "worse": -1}


def findings(plan: Plan) -> list[Finding]:
    """State what holds overall, then where each claim holds, then each setting by itself."""
    found: list[Finding] = []
    for pool in (pool for pool in plan.pools if not pool.only_describes):
        first, *others = _sentences(plan, pool)
        opening = first.replace("There is", "there is", 1) if first.startswith("There is") else first
        found += (
            Finding(text, Scope(pool.scope.metric) if len(plan.headlines) > 1 else Scope())
            for text in (f"Over all dimensions, {opening}", *others)
        )
    if len(plan.settings) > 1:
        summary = [] if len(plan.headlines) == 1 and found else _summary(plan)
        summary.append(
            f"The {plan.shares} verdicts share α = {plan.options.alpha:g}, so that testing several "
            f"{plan.setting_noun}s does not invite a false claim: significance takes p ≤ {level_text(plan)}."
        )
        overall = list(map(Finding, summary))
        found = found + overall if len(plan.headlines) == 1 else overall + found
    return found + [Finding(text, setting.scope) for setting in plan.tabled for text in _sentences(plan, setting)]


def _summary(plan: Plan) -> list[str]:
    """Say where each claim holds, with the rivals for which it holds in the same settings named together."""
    sentences: list[str] = []
    standings = {rival: [setting.standings.get(rival) for setting in plan.settings] for rival in plan.rivals}
    undecided = dict.fromkeys(plan.rivals)
    for side in _SIDES:
        places = {}
        for rival in plan.rivals:
            if settings := [s for s in plan.settings if s.standings.get(rival) in (side, "mixed")]:
                partly = any(s.basis == "runs" and len(s.comparison.problems) > 1 for s in settings)
                places[rival] = "on at least one problem " * partly + where(plan, settings)
                undecided.pop(rival, None)
        if places:
            sentences.append(f"{plan.proposal} is significantly {side} than {clauses(plan, places, 'than')}.")
    if never := [r for r in undecided if "no evidence" in standings[r] and "not claimed" not in standings[r]]:
        sentences.append(
            f"No {plan.setting_noun} gives evidence of a difference between {plan.proposal} and {named(never, 'or')}."
        )
    if any("no evidence" in standings[rival] for rival in plan.rivals if rival not in undecided):
        sentences.append("The other comparisons show no evidence of a difference.")
    if withheld := [rival for rival, found in standings.items() if "not claimed" in found]:
        run_tests = filter(None, (setting.deciding_run_tests for setting in plan.settings))
        spreads = " on unequal spreads," * any(tests.decisions.withheld_for("spreads").any() for tests in run_tests)
        cause = f"they depend on missing or unequally many runs,{spreads} or on rounding"
        sentences.append(f"Some differences from {named(withheld)} are not claimed, since {cause}.")
    if untested := [rival for rival, found in standings.items() if {None, "not tested"} & set(found)]:
        sentences.append(f"Not every {plan.setting_noun} allows a test against {named(untested, 'or')}.")
    return sentences


def _sentences(plan: Plan, setting: Setting) -> list[str]:
    if tests := setting.deciding_run_tests:
        return [*_run_sentences(plan, setting, tests), *withheld_run_findings(tests), *too_few_runs_findings(tests)]
    if len(setting.comparison.problems) == 1:
        ahead = holders_text(setting.comparison.algorithms, setting.leaders)
        return [f"One value on one problem allows no test. {ahead} the best result, which may be chance."]
    precision = plan.options.given_precision
    sentences = standing_findings(setting.verdicts, setting.proposal, precision)
    sentences += withheld_findings(setting.verdicts, setting.proposal, precision)
    for side in _SIDES:
        sentences += _size(plan, setting, side)
    if not setting.is_pooled and (departures := customary_departures(plan, [setting], placed=False)):
        raw = values_noun(setting.comparison)
        sentences.append(f"The customary signed-rank test on the raw {raw} disagrees: it {departures}")
    if (fragility := plan.fragilities.get(setting)) and (text := fragility_text(plan, setting, fragility)):
        sentences.append(text)
    return [*sentences, *too_few_findings(setting.verdicts)]


def _size(plan: Plan, setting: Setting, side: Standing) -> list[str]:
    """Say how far ahead or behind the proposal is: of several rivals, for the nearest."""
    if not (names := setting.by_margin(side)):
        return []
    nearest = f", the nearest of those {'that it beats' if side == 'better' else 'that beat it'}" * (len(names) > 1)
    return [f"Against {names[0]}{nearest}, {setting.name} has {evidence_text(plan, setting, names[0])}."]


def _run_sentences(plan: Plan, setting: Setting, tests: RunTests) -> list[str]:
    """Go problem by problem, where the problems are too few to speak of them all."""
    problems = setting.comparison.problems
    unit = f"the {plan.run_noun}s" if tests.paired else "all pairings of their runs"

    def share_won(row: int, rivals: list[int]) -> str:
        least, most = (f"{share:.0%}" for share in np.sort(tests.superiority[row, rivals])[[0, -1]])
        return f"it wins {least if least == most else f'{least} to {most}'} of {unit}"

    sentences = [
        f"On {problem}, {setting.name} is significantly {side} than "
        f"{named(tests.rival_names[rival] for rival in rivals)}: {share_won(row, rivals)}."
        for row, problem in enumerate(problems)
        for side, sign in _SIDES.items()
        if (rivals := np.flatnonzero(tests.outcomes[row] == sign).tolist())
    ]
    if undecided := setting.rivals_with("no evidence"):
        on = "any problem" if len(problems) > 1 else problems[0]
        sentences.append(
            f"There is no evidence of a difference between {setting.name} and {named(undecided, 'or')} on {on}."
        )
    if (tests.tally[:2].any(axis=0) & (tests.undecided > 0)).any():
        sentences.append("The other tests show no evidence of a difference.")
    if untested := setting.rivals_with("not tested"):
        sentences.append(f"The data allows no test against {named(untested, 'or')}.")
    few = counted(len(problems), "problem")
    return [*sentences, f"With only {few}, nothing can be claimed about problems in general."]
