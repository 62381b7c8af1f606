"""Give the remaining facets their roles: the one reading that meets no objection, or else a question."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NoReturn

from tacostat.errors import Choice
from tacostat.readers.infer.columns import column_key
from tacostat.readers.infer.draft import BY_USER, NAME_ROLES, RUN_ROLES, Draft, Facet, nothing_to_compare
from tacostat.readers.infer.numeric_labels import repeating_columns
from tacostat.readers.infer.objections import objections
from tacostat.readers.infer.readings import Reading, Undecided, all_readings
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import is_default_name, is_setting_header

_MOST_CHOICES = 8
_MOST_RANKED = 200
_USUAL_ALGORITHMS = 40
_UNUSUAL, _RARE = 1, 2
"""The points by which a choice moves down the list. They order a question's choices, and never decide."""
_NOUNS: dict[Role, str] = {
    "algorithm": "Algorithms",
    "problem": "Problems",
    "metric": "Measures",
    "dimension": "Dimensions",
    "milestone": "Steps of one run",
    "run": "Runs",
    "ignored": "Not used",
}


def settle_roles(draft: Draft) -> None:
    undecided = [Undecided(draft, facet) for facet in draft.facets if facet.is_open and facet.varies]
    claims = _claims(draft, undecided)
    if doubtful := undecided + [claim for claim in claims if claim.contested]:
        sound = [reading for reading in all_readings(draft, doubtful) if not any(objections(reading))]
        if (
            not sound
            and all(o.anonymous and not o.facet.across for o in doubtful)
            and all(map(draft.lacks, NAME_ROLES))
        ):
            raise nothing_to_compare(draft)
        if len(sound) != 1:
            _ask(draft, all_readings(draft, undecided + claims))
        for own, role in sound[0].roles.items():
            if role != own.claimed:
                own.facet.settle(role, _reason(draft, own.facet, role))
    for facet in draft.with_role("unknown"):
        named = draft.lacks("algorithm") and any(facet.names)
        facet.settle("algorithm" if named else "metric", "It heads the only column of results.")


def _reason(draft: Draft, facet: Facet, role: Role) -> str:
    if role == "milestone":
        draft.note(f"every run improves along {facet.title}, so they are iterations.")
    reasons: dict[Role, str] = {
        "ignored": "The other labels already identify each value.",
        "milestone": "Every run improves along it.",
        "run": "It numbers values that agree in every other label.",
        "metric": "Other labels name the algorithms and the problems.",
    }
    named = f"Nothing else can name the {role}s." if draft.lacks(role) else f"It tells results of one {role} apart."
    return reasons.get(role, named)


def _claims(draft: Draft, undecided: list[Undecided]) -> list[Undecided]:
    """Return the columns whose headers may mislead, where the algorithms or the problems still have no name."""
    named = draft.with_role(*NAME_ROLES)
    if draft.export or not any(map(draft.lacks, NAME_ROLES)) or any(f.reason == BY_USER or not f.header for f in named):
        return []
    claims = [Undecided(draft, facet, facet.role) for facet in named if facet.varies]
    worded = [own for own in undecided if not own.anonymous]
    if len(claims) == 2 and not worded and not draft.around.several:
        # `model` and `method` both name algorithms, but one of them may hold the problems.
        plain = any(own.lean == 1 or is_setting_header(own.facet.header) for own in claims)
        return [] if plain else [replace(own, contested=True) for own in claims]
    if len(named) != 1 or not claims or not undecided or named[0].numbered or named[0].source:
        return []
    # A word in the corner may name the columns instead of the rows, and a program's key may be misnamed.
    claim, sign = claims[0], 1 if named[0].role == "algorithm" else -1
    if doubt := sign * claim.lean:  # Above 0 where its labels look like those of the other role.
        claim.contested = doubt >= 0.5
    elif sign > 0 and worded and not draft.has_alg_column:
        claim.contested = all(own.facet.kind == "file" and own.lean <= 0 for own in worded)
    claim.contested |= doubt >= 0 and any(own.facet.across and sign * own.lean <= -0.5 for own in worded)
    return claims


def _surprises(reading: Reading) -> Iterator[float]:
    """Give points for all that is unusual in a reading."""
    algorithms = reading.count("algorithm")
    named = sum(not own.facet.numbered and not own.measures for own in reading.roles)
    yield _UNUSUAL * (algorithms > reading.count("problem")) + _RARE * (algorithms > _USUAL_ALGORITHMS)
    yield _RARE * sum(not reading.having(role) for role in NAME_ROLES)
    for own, role in reading.roles.items():
        facet = own.facet
        yield _RARE * (own.claimed not in (None, role))
        yield 2 * _RARE * (role != "milestone" and own.trend in ("steady", "noisy") and len(facet.names) > 20)
        yield 2 * _RARE * own.measures * (role != "metric")
        if role in NAME_ROLES:
            yield _RARE * (own.anonymous and named > 1)
            # Results differ more between problems than between algorithms.
            like_problems = own.lean + own.influence - 0.5
            yield _RARE * (like_problems if role == "algorithm" else -like_problems)
            yield _UNUSUAL * bool(reading.beside(own, role))
            yield _RARE * (facet.kind in ("title", "sheet") and is_default_name(facet.names[-1]))
            yield _UNUSUAL * (facet.numbered and (role == "algorithm" or facet.in_context))
        elif role == "run":
            yield _RARE * bool(reading.beside(own, *RUN_ROLES)) + _RARE * own.influence
            yield _RARE * (not own.anonymous and facet.kind != "file")
        elif role == "metric" and not own.anonymous:
            yield (_UNUSUAL if own.measures else 2 * _RARE) * bool(reading.beside(own, "metric"))
            yield _RARE - 2 * _RARE * own.measures - _UNUSUAL * own.influence
        elif role == "dimension":
            yield -_RARE  # It is tried only for the usual dimensions.
        elif role == "milestone":
            yield _RARE * (own.trend == "none")


def _ask(draft: Draft, readings: list[Reading]) -> NoReturn:
    """Offer the likeliest readings, then a few that the user may know to be right despite an objection."""
    counts, fewest = dict[Reading, int](), sys.maxsize - 2
    for reading in readings:
        # A reading with two more objections than another is never offered, so counting stops there.
        counts[reading] = sum(1 for _ in islice(objections(reading), fewest + 2))
        fewest = min(fewest, counts[reading])
    likely, doubtful = (
        sorted([r for r in readings if counts[r] == count][:_MOST_RANKED], key=lambda r: sum(_surprises(r)))
        for count in (fewest, fewest + 1)
    )
    best, shown = likely[0], likely[:_MOST_CHOICES]
    swapped = [r for r in doubtful if any(own.claimed not in (None, role) for own, role in r.roles.items())]
    of_one_algorithm = [reading for reading in doubtful if not reading.having("algorithm")]
    without = [
        replace(reading, roles=reading.roles | {own: "ignored"})
        for reading in shown[:3]
        for own, role in reading.roles.items()
        if own.facet.kind in ("column", "title") and role != "ignored" and not own.claimed
        if reading.having("algorithm") != [own.facet]
    ]
    of_one_problem = [r for r in doubtful if r.having("algorithm") and not r.having("problem") and r.having("run")]
    extra = dict.fromkeys(
        [*doubtful[: 1 if len(best.roles) > 1 else 3], *swapped[:2], *of_one_problem[:1], *of_one_algorithm[:2]]
    )
    unsure = [own for own in best.roles if len({r.roles[own] for r in shown}) > 1] or list(best.roles)
    choices = [_choice(reading, best, unsure) for reading in (*shown, *without[:3], *extra)]
    choices = list({choice.label: choice for choice in choices}.values())
    if not any(facet.kind != "rows" and not facet.across for facet in best.having("problem")):
        choices[2:2] = _numbers_as_problems(draft)
    if hidden := likely[_MOST_CHOICES:]:
        choices += _first_steps(draft, hidden)
    varied = len({frozenset(reading.having("algorithm")) for reading in shown}) > 1
    if varied and not any(facet.role == "algorithm" and facet.varies for facet in best.settled):
        text = "Which are your algorithms?"
    else:
        text = f"How should {some(own.facet.title for own in unsure)} be read?"
    draft.ask(text, choices, f"Set the option role, as in {' and '.join(choices[0].options['role'])}, or layout.")


def _choice(reading: Reading, best: Reading, unsure: list[Undecided]) -> Choice:
    """Label a reading by its algorithms, and by the roles in which it may differ from the others."""
    parts = []
    for role, noun in _NOUNS.items():
        facets = [
            own.facet
            for own, given in reading.roles.items()
            if given == role and (own in unsure or role != best.roles[own] or (role == "algorithm" and not own.claimed))
        ]
        if facets:
            whole = len(facets) == len(reading.having(role)) or role not in NAME_ROLES
            parts.append(f"{noun if whole else f'Part of the {role}'}: {' and '.join(map(_sample, facets))}")
    if not reading.having("algorithm") and (best.having("algorithm") or reading.draft.around.several):
        parts.insert(0, f"Algorithms: only one{' in this table' if reading.draft.around.several else ''}")
    decided = {own.facet.key: role for own, role in reading.roles.items() if own.contested or role != own.claimed}
    return Choice(" · ".join(parts), {"role": [f"{reading.draft.scoped(key)}={role}" for key, role in decided.items()]})


def _numbers_as_problems(draft: Draft) -> Iterator[Choice]:
    """Offer the columns of numbers that could name the problems, such as a size or an identifier."""
    for column in repeating_columns(draft)[:2]:
        labels = f"{some(draft.body.labels(column).names[:3])}, … (column {quoted(draft.stack.header(column))})"
        yield Choice(f"Problems: {labels}", {"role": [f"{draft.scoped(column_key(draft, column))}=problem"]})


def _first_steps(draft: Draft, hidden: list[Reading]) -> list[Choice]:
    """Where the readings are too many to show, offer to settle one facet. The next question has fewer."""
    role: Role = "algorithm" if draft.lacks("algorithm") else "problem"
    facets = dict.fromkeys(facet for reading in hidden for facet in reading.having(role) if facet.is_open)
    return [
        Choice(f"{_NOUNS[role]}: {_sample(f)} · The rest: ask me", {"role": [f"{draft.scoped(f.key)}={role}"]})
        for f in list(facets)[:3]
    ]


def _common_start(names: list[str]) -> int:
    first, last = min(names), max(names)
    return next((at for at, letter in enumerate(first) if letter != last[at]), len(first))


def _sample(facet: Facet) -> str:
    if facet.kind == "rows":
        return facet.title
    names = [name for name in facet.names[:4] if name]
    if len(names) > 1 and max(map(len, names)) > 24 and (alike := _common_start(names)) > 14:
        names = [f"…{name[alike - 6 :]}" for name in names]  # Show where long names differ.
    names = [name if len(name) <= 24 else f"{name[:22]}…" for name in names]
    return f"{some(names[:3])}{', …' if len(facet.names) > 3 else ''} ({facet.title.removeprefix('the ')})"
