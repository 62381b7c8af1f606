"""The paragraphs that support the verdict: failures, single problems, the figure, and the checks."""

from collections.abc import Sequence

import numpy as np

from tacostat.analyses.marks import is_best
from tacostat.analyses.pairs.fragility import Conclusion, Fragility
from tacostat.analyses.phrases import capitalised, values_noun
from tacostat.document.prose import counted, listing
from tacostat.reports.paper.checks import group_ranks
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.phrases import (
    Parts,
    clauses,
    moment,
    ordinal,
    position,
    rank_text,
    ref,
    refs,
    rivals_text,
    spelt,
    where,
)
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting

_COUNTS_LISTED = 5
_CUSTOMARY = {
    1: ("puts {} ahead of ", "of", "and"),
    -1: ("puts {} behind ", "behind", "and"),
    0: ("does not separate {} from ", "from", "or"),
}


def failures(plan: Plan, exhibits: Exhibits) -> Parts:
    if not exhibits.failures:
        return
    cubes = [setting.comparison.cube for setting in plan.lead_first]
    cube = next(cube for cube in cubes if (cube.failed | cube.gaps).any())
    unit, joint = (plan.run_noun, "in ") if cube.counts.max() > 1 else ("problem", "on ")
    yield from ("Not every algorithm finished everywhere (", *refs(exhibits.failures), "). ")
    for lost, verb in ((cube.failed, "failed"), (cube.gaps, "has no result")):
        counts = sorted(zip(lost.sum(axis=(1, 2)).tolist(), cube.algorithms, strict=True), key=lambda pair: -pair[0])
        if found := [(count, name) for count, name in counts if count]:
            (most, first), *others = found
            rest = [f"{name} {joint}{count:,}" for count, name in others]
            if len(rest) > _COUNTS_LISTED:
                rest[_COUNTS_LISTED - 1 :] = [f"{spelt(len(rest) - _COUNTS_LISTED + 1)} others {joint}no more"]
            yield f"{listing([f'{first} {verb} {joint}{counted(most, unit)}', *rest])}. "


def problems(plan: Plan, exhibits: Exhibits) -> Parts:
    """Point to the tables by problem, and say where the proposal is strong and weak."""
    if exhibits.results:
        yield from refs(exhibits.results)
        yield f" {'give' if len(exhibits.results) > 1 else 'gives'} the results on each problem. "
        finals = [setting for setting in plan.settings_of(plan.lead) if plan.lead.is_pooled or setting is plan.lead]
        # A count that leaves out the proposal's gaps would flatter it.
        is_whole = not any(s.comparison.cube.gaps[s.proposal].any() for s in finals)
        if is_whole and ("milestone" not in plan.axes or len(finals) == 1):
            yield _best_counts(plan, finals)
    if exhibits.groups:
        positions: dict[int, list[str]] = {}
        for group, ranks in group_ranks(plan, plan.lead).items():
            if not np.isnan(ranks[plan.lead.proposal]):
                positions.setdefault(position(ranks, plan.lead.proposal), []).append(group)
        *others, last = (f"{ordinal(n)} on the {listing(positions[n])}" for n in sorted(positions))
        places = f"{', '.join(others)}, and {last}" if others else f"{ordinal(*positions)} in every group of"
        yield from (
            "By group (",
            ref(exhibits.groups),
            f"), {plan.proposal} ranks {places} functions; these ranks were not tested. ",
        )


def _best_counts(plan: Plan, settings: Sequence[Setting]) -> str:
    bests = [s.comparison.best[s.comparison.losses[:, s.proposal] < np.inf] for s in settings]
    best = sum(int(rows[:, s.proposal].sum()) for rows, s in zip(bests, settings, strict=True))
    alone = sum(int(rows[rows.sum(axis=1) == 1, s.proposal].sum()) for rows, s in zip(bests, settings, strict=True))
    total = sum(int(setting.comparison.shared[setting.proposal, setting.proposal]) for setting in settings)
    cases = "pairs of a function and a dimension" if len(settings) > 1 else "problems"
    metric = f" {plan.lead.scope.metric}" if len(plan.headlines) > 1 else " result"
    shared = f", {'always' if not alone else f'on {best - alone:,} of them'} in a tie" * (alone < best)
    if not best:
        return f"{plan.proposal} never has the best{metric}. "
    return f"{plan.proposal} has the best{metric} on {best:,} of the {total:,} {cases}{shared}. "


def figure(plan: Plan, exhibits: Exhibits) -> Parts:
    if exhibits.grid is None:
        return
    setting = plan.featured
    place = _featured_text(plan)
    if len(plan.trace) < 2:
        yield from (ref(exhibits.grid), f" shows the spread of the {plan.run_noun}s{place}. ")
        return
    yield from (ref(exhibits.grid), f" shows the convergence{place}. ")
    if exhibits.trace is None:
        return
    first, last = plan.trace[0], plan.trace[-1]
    early, late = (rank_text(plan, comparison.mean_ranks[setting.proposal]) for comparison in (first, last))
    change = f"is {early} both at {moment(first.scope)} and"
    if early != late:
        change = f"goes from {early} at {moment(first.scope)} to {late}"
    yield from (f"Over all problems, the mean rank of {plan.proposal} {change} at the end (", ref(exhibits.trace), ")")
    leads = [bool(is_best(comparison.mean_ranks)[setting.proposal]) for comparison in plan.trace]
    if all(leads):
        yield ", and is the best throughout"
    elif leads[-1] and leads[-2]:
        since = len(leads) - leads[::-1].index(False)
        yield f", and is the best from {moment(plan.trace[since].scope)} on"
    yield ". " if "milestone" in plan.axes else "; only the final results were tested. "


def _featured_text(plan: Plan) -> str:
    """Say which setting is featured, with a leading space; nothing if there is only one."""
    scope = plan.featured.scope
    phrases = {"metric": f" for {scope.metric}", "dimension": f" at dimension {scope.dimension}"}
    return "".join(phrases.get(axis, "") for axis in plan.axes)


def measures(plan: Plan, exhibits: Exhibits) -> Parts:
    if not exhibits.measures:
        return
    featured = _featured_text(plan)
    opening = f"Finally,{featured}{',' * bool(featured)} "
    for measure in exhibits.measures:
        # Only the first measure can start with an algorithm's name, whose case must stay.
        sentence = opening + measure.sentence if opening else capitalised(measure.sentence)
        yield from (f"{sentence} (", ref(measure.table), "). ")
        if measure.detail:
            yield from (ref(measure.detail), f" shows {measure.detail_text}. ")
        opening = ""
    is_one = len(exhibits.measures) == 1 and not exhibits.measures[0].detail
    yield f"No test was made on {'this measure' if is_one else 'these measures'}. "


def checks(plan: Plan, exhibits: Exhibits) -> Parts:
    yield from _customary(plan, exhibits)
    if (fragility := plan.fragilities.get(plan.lead)) and fragility.pairs:
        changes = ["each problem", *["each rival"] * (len(plan.rivals) > 1)]
        other = f", and with {fragility.other_aggregate}" if fragility.other_aggregate else ""
        metric = f" for {plan.lead.scope.metric}" * (len(plan.headlines) > 1)
        overall = "overall " * plan.lead.is_pooled
        yield f"We repeated the {overall}tests{metric} with {listing(changes)} left out in turn{other}"
        if exhibits.robustness:
            yield from (" (", ref(exhibits.robustness), ")")
        yield f". {fragility_text(plan, plan.lead, fragility) or 'No conclusion changes.'}"


def _customary(plan: Plan, exhibits: Exhibits) -> Parts:
    if exhibits.customary is None:
        return
    settings = [setting for setting in plan.tabled if setting.basis != "runs"]
    values, first = values_noun(settings[0].comparison), settings[0]
    if all(setting.ranks.customary is setting.ranks for setting in settings):
        yield from (ref(exhibits.customary), " gives the rank sums R⁺ and R⁻ of the signed-rank tests")
    else:
        yield from (ref(exhibits.customary), f" gives the customary signed-rank test on the raw {values}")
    if len(settings) == len(plan.rivals) == 1:
        pair, sums = first.pair(plan.rivals[0]), first.ranks.customary.rank_sums
        yield f", with R⁺ = {sums[pair]:.12g} and R⁻ = {sums[pair[::-1]]:.12g}"
    yield ". "
    if departures := customary_departures(plan, settings):
        yield f"Unlike the main test, it {departures} "
    elif any(setting.ranks.customary is not setting.ranks for setting in settings):
        yield "It agrees with the main test" + " throughout" * (len(settings) * len(plan.rivals) > 1)
        is_withheld = any(setting.rivals_with("not claimed") for setting in settings)
        yield ", and is open to the same doubt. " if is_withheld else ". "


def customary_departures(plan: Plan, settings: Sequence[Setting], *, placed: bool = True) -> str:
    """Say what the customary test finds where it disagrees with the main one, and why; nothing if it agrees."""
    departures = []
    for side, (opening, *joints) in _CUSTOMARY.items():
        found = {rival: [s for s in settings if s.customary_departures.get(rival) == side] for rival in plan.rivals}
        if places := {rival: where(plan, alike) * placed for rival, alike in found.items() if alike}:
            departures.append(opening.format(plan.proposal) + clauses(plan, places, *joints))
    reasons = ["weighs each problem by its unit"] * any(setting.comparison.relative for setting in settings)
    reasons += ["counts differences that are only rounding"] * any(len(s.comparison.close_calls) for s in settings)
    text = "; it also ".join(departures)
    return text and f"{text}. No conclusion rests on it, since it {' and '.join(reasons)}."


def fragility_text(plan: Plan, setting: Setting, fragility: Fragility) -> str:
    """Say which conclusions a single change overturns, in at most two sentences; nothing if none does."""
    fragile = [conclusion for conclusion in fragility.pairs if conclusion.fragile]
    claims, others = ([c for c in fragile if bool(c.outcome) == is_claim] for is_claim in (True, False))
    sentences = []
    if claims:
        names = rivals_text(plan, _rivals(setting, claims))
        subject = (
            "difference from {} is fragile: it loses its"
            if len(claims) == 1
            else "differences from {} are fragile: they lose their"
        )
        sentences.append(f"The {subject.format(names)} significance {_causes(claims)}.")
    if others:
        names = rivals_text(plan, _rivals(setting, others))
        opening = "conversely, a" if claims else "a"
        sentences.append(capitalised(f"{opening} difference from {names} becomes significant {_causes(others)}."))
    if sentences and len(fragile) < len(fragility.pairs):
        sentences.append("The other conclusions hold.")
    return " ".join(sentences)


def _rivals(setting: Setting, conclusions: Sequence[Conclusion]) -> list[str]:
    return [setting.comparison.algorithms[conclusion.pair[1]] for conclusion in conclusions if conclusion.pair]


def _causes(conclusions: Sequence[Conclusion]) -> str:
    """Name the changes that overturn one conclusion, or the kinds of change that overturn several."""
    if len(conclusions) > 1:
        causes = ["if one problem is left out"] * any(conclusion.problems for conclusion in conclusions)
        causes += ["if another rival is left out"] * any(conclusion.rivals for conclusion in conclusions)
        causes += {f"with {conclusion.aggregate}" for conclusion in conclusions if conclusion.aggregate}
        return listing(causes, word="or")
    return conclusions[0].causes
