"""The paragraphs on the main verdict: whom the proposal beats across the problems, and by how much."""

from collections.abc import Sequence

from tacostat.analyses.doubts import DOUBT_CAUSES
from tacostat.analyses.gaps import gaps_at_fault
from tacostat.analyses.marks import is_significant
from tacostat.analyses.omnibus import overall_caveat, rejects
from tacostat.analyses.pairs.verdicts import p_values_text
from tacostat.analyses.pairs.withheld import answers_to_gaps
from tacostat.analyses.phrases import span_text
from tacostat.document.claim import Doubt
from tacostat.document.prose import counted, listing, p_equals
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.phrases import (
    Parts,
    effect_text,
    evidence_text,
    moment,
    named,
    omnibus_name,
    ordinal,
    p_text,
    position,
    rank_text,
    ref,
    rivals_text,
    spelt,
    tally_text,
)
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting
from tacostat.stats.discrete import binomial_tails
from tacostat.stats.ties import rounded

_EXPLAINED = 3
# A reader expects a tally to be significant once it is this uneven.
_UNEVEN_RATIO = 3


def opening(plan: Plan, exhibits: Exhibits) -> Parts:
    setting = plan.lead
    yield from (ref(exhibits.summary), " sums up the comparison")
    if _all_share_alike(setting) and (shared := _shared_text(setting, list(setting.rivals))):
        yield f" with each rival,{shared}"
    yield ". "
    context = _context(plan, setting)
    if len(setting.rivals) > 1:
        yield f"{context}{_rank_sentence(plan, setting)}"
        context = ""
        if exhibits.diagrams:
            test, alpha = setting.omnibus, plan.options.alpha
            found, caveat = "the ranks as a whole show no evidence of a difference", ""
            if rejects(test, alpha):
                found, caveat = "the algorithms do not all rank alike", overall_caveat(setting.comparison, alpha)
            evidence = f"{omnibus_name(test)}, {p_equals(test.p_value, plan.options.given_precision, alpha)}"
            yield from (" (", ref(exhibits.diagrams[0]), f"), and {found} ({evidence}).{caveat} ")
        else:
            yield ". "
    beaten, ahead = setting.by_margin("better"), setting.by_margin("worse")
    if setting.basis != "problems" and not (beaten or ahead):
        problems = counted(len(setting.comparison.problems), "problem")
        yield f"With only {problems}, no difference could be significant, so these results only describe. "
        if len(setting.rivals) == 1:
            yield f"{plan.proposal} has {tally_text(*setting.tally(plan.rivals_in(setting)[0]))}. "
        return
    if beaten:
        yield f"{context}{_claim(plan, setting, plan.proposal, 'better', beaten)}. "
        yield _margins(plan, setting, beaten)
    if ahead:
        subject = "However, it" if beaten else f"{context}{plan.proposal}"
        yield f"{_claim(plan, setting, subject, 'worse', ahead)}. "
        widest = "" if len(ahead) == 1 else f" to {ahead[-1]}, the largest,"
        yield f"The gap{widest} comes from {evidence_text(plan, setting, ahead[-1])}. "
    if surprising := [name for name in (*beaten, *ahead) if _goes_against_the_tally(setting, name)]:
        yield (
            f"Against {named(surprising)} the verdict does not follow the count of wins, since the test also weighs "
            "the size of each difference. "
        )


def no_evidence(plan: Plan) -> Parts:
    """Write about the rivals with no claim, and say why where the table might suggest one."""
    setting = plan.lead
    if setting.basis != "problems":
        return
    if undecided := setting.rivals_with("no evidence"):
        context, evidence = _context(plan, setting) * (len(setting.rivals) == 1), _evidence(plan, setting, undecided)
        yield (
            f"{f'{context}there' if context else 'There'} is no evidence of a difference between {plan.proposal} and "
            f"{rivals_text(plan, undecided, 'or')}{_shared(setting, undecided)} ({evidence}), which does not show "
            "that they are equal. "
        )
        explained = list(_explanations(plan, setting, undecided))
        yield from explained
        if len(setting.rivals) == 1 and not explained:
            yield f"{plan.proposal} has {evidence_text(plan, setting, undecided[0])}. "
    for doubt in setting.verdicts.checks:
        doubted = setting.verdicts.decisions.withheld_for(doubt)
        if withheld := [name for name in setting.rivals if doubted[setting.pair(name)]]:
            yield from _withheld(plan, setting, withheld, doubt)
    if apart := setting.rivals_with("not tested"):
        yield f"{plan.proposal} shares no problem with {named(apart, 'or')}. "


def _context(plan: Plan, setting: Setting) -> str:
    """Open a sentence with the part of the results that the lead speaks of, such as "For IGD, "."""
    parts = [f"for {setting.scope.metric}"] * (len(plan.headlines) > 1) + ["over all dimensions"] * setting.is_pooled
    if "milestone" in plan.axes:
        parts.append(f"at {moment(setting.scope) or 'the last milestone'}")
    text = " ".join(parts)
    return text and f"{text[0].upper()}{text[1:]}, "


def _rank_sentence(plan: Plan, setting: Setting) -> str:
    names, ranks = setting.comparison.algorithms, rounded(setting.comparison.mean_ranks)
    own, leaders = ranks[setting.proposal], setting.leaders
    if leaders.all():
        return f"{'all' if _context(plan, setting) else 'All'} algorithms have the same mean rank"
    if leaders[setting.proposal]:
        others = [name for name, index in setting.rivals.items() if leaders[index]]
        if others:
            return f"{plan.proposal} shares the best mean rank, {rank_text(plan, own)}, with {named(others)}"
        second = min(setting.rivals, key=lambda name: ranks[setting.rivals[name]])
        runner_up = f"{second} with {rank_text(plan, ranks[setting.rivals[second]])}"
        return f"{plan.proposal} has the best mean rank, {rank_text(plan, own)}, followed by {runner_up}"
    place = ordinal(position(ranks, setting.proposal))
    best = named(name for name, leads in zip(names, leaders, strict=True) if leads)
    return (
        f"{plan.proposal} comes {place} of {spelt(len(names))} with a mean rank of {rank_text(plan, own)}, against "
        f"{rank_text(plan, ranks.min())} for {best}"
    )


def _evidence(plan: Plan, setting: Setting, rivals: Sequence[str]) -> str:
    indices = [setting.rivals[name] for name in rivals]
    return p_values_text(setting.verdicts, setting.proposal, indices, plan.options.given_precision)


def _claim(plan: Plan, setting: Setting, subject: str, side: str, rivals: Sequence[str]) -> str:
    names = rivals_text(plan, [name for name in plan.rivals if name in rivals])
    return (
        f"{subject} is significantly {side} than {names}{_shared(setting, rivals)} ({_evidence(plan, setting, rivals)})"
    )


def _shared(setting: Setting, rivals: Sequence[str]) -> str:
    """Say on how many problems a claim rests, unless that is all of them or was said for all rivals at once."""
    return "" if _all_share_alike(setting) else _shared_text(setting, rivals)


def _all_share_alike(setting: Setting) -> bool:
    shared = setting.comparison.shared[setting.proposal, list(setting.rivals.values())]
    return len(shared) > 1 and bool(shared.min() == shared.max())


def _shared_text(setting: Setting, rivals: Sequence[str]) -> str:
    comparison = setting.comparison
    shared = comparison.shared[setting.proposal, [setting.rivals[name] for name in rivals]]
    is_partial = shared.min() < comparison.all_present.any(axis=1).sum()
    return f" on the {span_text(shared, 'problem')} that they share" * bool(is_partial)


def _margins(plan: Plan, setting: Setting, beaten: Sequence[str]) -> str:
    if len(beaten) == 1:
        return f"The lead comes from {evidence_text(plan, setting, beaten[0])}. "
    narrowest, *_, widest = beaten
    return (
        f"Its {'narrower' if len(beaten) == 2 else 'narrowest'} lead is over {narrowest}: "
        f"{evidence_text(plan, setting, narrowest)}. Against {widest} it reaches "
        f"{effect_text(plan, setting.effects[widest], setting, interval=False)}, from "
        f"{tally_text(*setting.tally(widest))}. "
    )


def _goes_against_the_tally(setting: Setting, rival: str) -> bool:
    wins, _, losses = setting.tally(rival)
    return wins <= losses if setting.standings[rival] == "better" else wins >= losses


def _explanations(plan: Plan, setting: Setting, undecided: Sequence[str]) -> Parts:
    """Write one sentence for each reason why an uneven tally, or a small p-value, is not a claim."""
    p_values = {name: setting.verdicts.p_values[setting.pair(name)] for name in undecided}
    reasons: dict[str, list[str]] = {"adjustment": [], "sizes": [], "chance": []}
    for name in sorted(undecided, key=p_values.__getitem__):
        wins, _, losses = setting.tally(name)
        fewer, more = sorted((wins, losses))
        if is_significant(p_values[name], plan.options.alpha):
            reasons["adjustment"].append(name)
        elif more and is_significant(2 * binomial_tails(fewer, fewer + more, 0.5)[0], plan.options.alpha):
            reasons["sizes"].append(name)
        elif more >= _UNEVEN_RATIO * max(fewer, 1):
            reasons["chance"].append(name)

    def likewise(opening: str, names: list[str]) -> str:
        others = listing(names[1:]) if len(names) <= _EXPLAINED + 1 else f"{spelt(len(names) - 1)} other rivals"
        return f"; {opening} {others}. " if others else ". "

    if names := reasons["adjustment"]:
        yield (
            f"Against {names[0]}, {plan.proposal} has {tally_text(*setting.tally(names[0]))}. That difference would be "
            f"significant in a single test ({p_text(plan, p_values[names[0]])}), but is not once the number of tests "
            f"is allowed for{likewise('the same holds for', names)}"
        )
    if names := reasons["sizes"]:
        wins, _, losses = setting.tally(names[0])
        yield (
            f"Even {tally_text(*setting.tally(names[0]))} against {names[0]} fall short, since the test weighs the "
            f"size of each difference, and the {'losses' if losses < wins else 'wins'} are among the larger ones"
            f"{likewise('so it is with', names)}"
        )
    if names := reasons["chance"]:
        yield (
            f"With so few untied problems, {tally_text(*setting.tally(names[0]))} against {names[0]} could still be "
            f"chance{likewise('so could the counts against', names)}"
        )


def _withheld(plan: Plan, setting: Setting, rivals: Sequence[str], doubt: Doubt) -> Parts:
    verdicts, own = setting.verdicts, setting.proposal
    sides = {name: int(verdicts.decisions.leads[setting.pair(name)]) for name in rivals}
    leads = (
        f"{word} {rivals_text(plan, names)}"
        for side, word in ((1, "ahead of"), (-1, "behind"))
        if (names := [name for name in rivals if sides[name] == side])
    )
    winners = (own if sides[name] > 0 else setting.rivals[name] for name in rivals)
    yield (
        f"{_context(plan, setting) * (len(setting.rivals) == 1)}{plan.proposal} comes out {listing(leads)}"
        f"{_shared(setting, rivals)} ({_evidence(plan, setting, rivals)}), but that is not claimed, since "
    )
    if doubt != "gaps":
        yield f"{DOUBT_CAUSES[doubt]}. "
        return
    yield f"it depends on the missing runs: {gaps_at_fault(setting.comparison, winners)}."
    everyone, indices = setting.comparison.algorithms, [setting.rivals[name] for name in rivals]
    yield answers_to_gaps(verdicts, own, indices, lambda some: rivals_text(plan, [everyone[i] for i in some])) + " "
