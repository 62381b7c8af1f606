"""The phrases and numbers that the paper's paragraphs and tables have in common."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import median

from tacostat.analyses.omnibus import APPROXIMATIONS, Overall, WithHoles, permutation_name
from tacostat.analyses.pairs.effects import Effect
from tacostat.analyses.phrases import NAMES_LISTED, percent_text
from tacostat.document import Cite, Figure, Ref, Scope, Table
from tacostat.document.prose import counted, fixed_text, listing, p_equals, ratio_text, rounded_text
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting
from tacostat.stats.ties import Floats, rounded

Parts = Iterator[str | Ref | Cite]

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_MOST_DECIMALS = 6
_PLACES_LISTED = 4
_CLAUSES_LISTED = 5


def ref(item: Table | Figure) -> Ref:
    return Ref(item.key)


def refs(items: Sequence[Table]) -> Parts:
    """Refer to tables, as in "Tables S1 to S4". Those that are not a few must be neighbours."""
    first, *others = items
    if not others:
        yield ref(first)
        return
    yield from ("Tables ", Ref(first.key, number_only=True), " and " if len(others) == 1 else " to ")
    yield Ref(others[-1].key, number_only=True)


def named(names: Iterable[str], word: str = "and") -> str:
    return listing(names, limit=NAMES_LISTED, word=word)


def rivals_text(plan: Plan, names: Sequence[str], word: str = "and") -> str:
    """Name rivals or, if they are many, count them."""
    if len(names) == len(plan.rivals) > 2:
        return f"{'all' if word == 'and' else 'any of the'} {spelt(len(names))} rivals"
    if len(names) > NAMES_LISTED:
        return f"{len(names)} of the {len(plan.rivals)} rivals"
    return listing(names, word=word)


def against_rivals(plan: Plan) -> str:
    return f"{plan.proposal} against {'each rival' if len(plan.rivals) > 1 else plan.rivals[0]}"


def spelt(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else f"{count:,}"


def position(ranks: Floats, index: int) -> int:
    """Give an algorithm's place by its mean rank. Those that tie share the better place."""
    keys = rounded(ranks)
    return 1 + int((keys < keys[index]).sum())


def ordinal(place: int) -> str:
    if place <= len(_ORDINALS):
        return _ORDINALS[place - 1]
    return f"{place}{'th' if 11 <= place % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def moment(scope: Scope) -> str:
    """Name a scope's milestone, such as "50% of the budget"; empty if it has none."""
    return replace(scope, metric=None, dimension=None).label


def heading(plan: Plan, setting: Setting) -> str:
    """Name a setting at the head of its rows, such as "Dimension 10"; empty if there is only one."""
    scope = plan.own_scope(setting)
    label = ", ".join(filter(None, (scope.label, "all dimensions" * setting.is_pooled)))
    return label if scope.metric else label[:1].upper() + label[1:]


def where(plan: Plan, settings: Sequence[Setting]) -> str:
    """Say in which settings something holds, such as "at dimensions 10 and 30" or "for HV"."""
    if all(setting in plan.headlines for setting in settings) and len(plan.headlines) > 1:
        return f"for {named(str(setting.scope.metric) for setting in settings)}"
    noun, total = plan.setting_noun, len(plan.settings)
    preposition = "in" if noun == "setting" else "at"
    if len(settings) == total:
        return f"{preposition} every {noun}" * (total > 1)
    if len(settings) > _PLACES_LISTED or (noun != "dimension" and len(settings) > 2):
        return f"{preposition} {spelt(len(settings))} of the {spelt(total)} {noun}s"
    if noun == "dimension":
        return f"at dimension{'s' * (len(settings) > 1)} {listing(str(s.scope.dimension) for s in settings)}"
    scopes = map(plan.own_scope, settings)
    return listing(f"for {s.metric} " * bool(s.metric) + f"at {replace(s, metric=None).label}" for s in scopes)


def clauses(plan: Plan, places: Mapping[str, str], joint: str, word: str = "and") -> str:
    """Join where something holds for each rival, such as "A and B at dimension 10, and than C at dimension 30"."""
    rivals: dict[str, list[str]] = {}
    for rival, place in places.items():
        rivals.setdefault(place, []).append(rival)
    parts = [f"{rivals_text(plan, names, word)} {place}".strip() for place, names in rivals.items()]
    if len(parts) > _CLAUSES_LISTED:
        rest = [name for names in list(rivals.values())[_CLAUSES_LISTED - 1 :] for name in names]
        parts[_CLAUSES_LISTED - 1 :] = [f"{rivals_text(plan, rest, word)} in some cases"]
    *others, last = parts
    return f"{f', {joint} '.join(others)}, {word} {joint} {last}" if others else last


def level_text(plan: Plan) -> str:
    return f"{plan.level:.3g}".replace("e-0", "e-")


def p_text(plan: Plan, p_value: float) -> str:
    return p_equals(p_value, plan.options.given_precision, plan.level)


def rank_text(plan: Plan, rank: float) -> str:
    precision = plan.options.given_precision
    return fixed_text(rank, 2 if precision is None else precision)


def tally_text(wins: int, ties: int, losses: int) -> str:
    counts = (counted(wins, "win"), counted(ties, "tie"), counted(losses, "loss", "losses"))
    return listing(text.replace("0", "no", 1) if text.startswith("0 ") else text for text in counts)


def interval_name(plan: Plan) -> str:
    return f"{percent_text(1 - plan.options.alpha)} CI"


def difference_decimals(plan: Plan) -> int | None:
    """Choose the decimals of the differences across problems, if all are of an everyday size.

    A typical one gets three digits, and none that is claimed reads as zero.
    """
    sizes = [
        (abs(effect.estimate), setting.standings[rival] in ("better", "worse"))
        for setting in plan.headlines
        for rival, effect in setting.effects.items()
        if not setting.comparison.relative and 0 < abs(effect.estimate) < math.inf
    ]
    if not sizes or max(sizes)[0] >= 1e6:
        return None
    smallest = min([median(size for size, _ in sizes) / 100, *(size for size, is_claimed in sizes if is_claimed)])
    decimals = max(0, -math.floor(math.log10(smallest)))
    return decimals if decimals <= _MOST_DECIMALS else None


def effect_text(plan: Plan, effect: Effect, setting: Setting | None, *, interval: bool = True) -> str:
    """Spell an effect across a setting's problems, or else between runs: "a ratio of 1.31 (95% CI 1.12 to 1.60)"."""
    is_ratio = setting is not None and setting.comparison.relative
    decimals = None if setting is None else difference_decimals(plan)

    def spell(value: float) -> str:
        if is_ratio:
            return ratio_text(value)
        return rounded_text(value) if decimals is None else fixed_text(value, decimals).replace("-", "−")

    ends = f" ({interval_name(plan)} {spell(effect.lower)} to {spell(effect.upper)})"
    estimate = f"a {'ratio' if is_ratio else 'difference'} of {spell(effect.estimate)}"
    return estimate + ends * (interval and effect.lower < math.inf)


def evidence_text(plan: Plan, setting: Setting, rival: str) -> str:
    """Give the tally against a rival, with the effect unless that is infinite."""
    effect = setting.effects[rival]
    size = f", with {effect_text(plan, effect, setting)}" * math.isfinite(effect.estimate)
    return tally_text(*setting.tally(rival)) + size


def omnibus_name(test: Overall) -> str:
    if isinstance(test, WithHoles):
        return "Skillings-Mack test"
    return permutation_name(test) if test.permutation else f"{APPROXIMATIONS[test.ranking]} test"
