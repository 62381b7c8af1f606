"""The paragraphs on the other metrics and on each dimension, which name only what departs from the main verdict."""

from collections.abc import Iterable, Iterator, Mapping

from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.phrases import Parts, clauses, named, ref, refs, spelt, where
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting, Standing

Departure = tuple[Standing | None, Standing]
"""The standing that was expected, or None for any other, and the one that was found."""
Wording = Mapping[Departure, tuple[str, str, str]]
"""For each departure, its sentence, and the words that join that sentence's clauses."""

_BY_SETTING: Wording = {
    (None, "worse"): ("Unlike in the main verdict, {name} is significantly worse than {}.", "than", "and"),
    (None, "better"): ("The tests also find {name} significantly better than {}.", "than", "and"),
    ("better", "no evidence"): ("The lead of {name} is not significant against {}.", "against", "or"),
    ("worse", "no evidence"): ("No significant deficit of {name} shows against {}.", "against", "or"),
    (None, "not claimed"): (
        "A difference from {} is not claimed, owing to gaps, unequal runs or rounding.",
        "from",
        "and",
    ),
}
_BY_METRIC: Wording = {
    (None, "worse"): ("The result turns against {name}, which is significantly worse than {}.", "than", "and"),
    (None, "better"): ("In its favour, {name} proves significantly better than {}.", "than", "and"),
    ("better", "no evidence"): ("There is no longer evidence of a lead over {}.", "over", "or"),
    ("worse", "no evidence"): ("No significant deficit remains to {}.", "to", "or"),
    (None, "not claimed"): ("Gaps, unequal runs or rounding leave open the comparison with {}.", "with", "and"),
}


def by_metric(plan: Plan, exhibits: Exhibits) -> Parts:
    others = [setting for setting in plan.headlines if setting is not plan.lead and setting.basis == "problems"]
    if not others:
        return
    pairs = [(setting, plan.lead) for setting in others]
    metrics, first = named(str(setting.scope.metric) for setting in others), plan.lead.scope.metric
    agreeing, total = _agreement(pairs)
    if agreeing == total:
        yield f"The verdicts for {metrics} are the same as for {first}. "
    else:
        yield f"For {metrics}, {_share(agreeing, total)} as for {first}. "
        yield from _sentences(plan, pairs, _BY_METRIC)
    if len(exhibits.diagrams) == 2:
        yield from (ref(exhibits.diagrams[1]), f" is the diagram for {exhibits.diagrams[1].scope.metric}. ")
    elif exhibits.diagrams[1:]:
        yield from ("The supplement has their diagrams, from ", ref(exhibits.diagrams[1]), " on. ")


def by_setting(plan: Plan, exhibits: Exhibits) -> Parts:
    pairs = [
        (setting, headline)
        for headline in plan.headlines
        for setting in plan.settings_of(headline)
        if setting is not headline and setting.basis == "problems"
    ]
    if not pairs:
        return
    noun = "setting" if {"dimension", "milestone"} <= {*plan.axes} else "dimension" if plan.pools else "milestone"
    main = "overall" if plan.pools else "at the last milestone"
    agreeing, total = _agreement(pairs)
    yield f"When each {noun} is tested by itself"
    if tables := [exhibits.verdicts] if exhibits.verdicts else exhibits.standing:
        yield from (" (", *refs(tables), ")")
    if agreeing == total:
        yield f", every verdict is the same as {main}. "
    else:
        yield f", {_share(agreeing, total)} as {main}. "
        yield from _sentences(plan, pairs, _BY_SETTING)


def _share(agreeing: int, total: int) -> str:
    if total == 1:
        return "the verdict is not the same"
    verb = "are" if agreeing > 1 else "is"
    return f"{spelt(agreeing) if agreeing else 'none'} of the {spelt(total)} verdicts {verb} the same"


def _standings(pairs: Iterable[tuple[Setting, Setting]]) -> Iterator[tuple[Setting, str, Standing | None, Standing]]:
    for setting, reference in pairs:
        for rival, found in setting.standings.items():
            if found != "not tested":
                yield setting, rival, reference.standings.get(rival), found


def _agreement(pairs: Iterable[tuple[Setting, Setting]]) -> tuple[int, int]:
    same = [expected == found for _, _, expected, found in _standings(pairs)]
    return sum(same), len(same)


def _sentences(plan: Plan, pairs: Iterable[tuple[Setting, Setting]], wording: Wording) -> Parts:
    """Write one sentence for each kind of departure, however many rivals and settings show it."""
    departures: dict[Departure, dict[str, list[Setting]]] = {departure: {} for departure in wording}
    for setting, rival, expected, found in _standings(pairs):
        departure = (expected if found == "no evidence" else None, found)
        if expected != found and departure in departures:
            departures[departure].setdefault(rival, []).append(setting)
    for departure, by_rival in departures.items():
        if by_rival:
            sentence, joint, word = wording[departure]
            places = {rival: where(plan, by_rival[rival]) for rival in plan.rivals if rival in by_rival}
            yield sentence.format(clauses(plan, places, joint, word), name=plan.proposal) + " "
