"""Give the facets that are still open their roles, if only one way makes sense, and else ask.

Every way to give them roles is tried. The objections below rule a way out; looks only put the rest in order.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.containers.grid import Codes, Indices
from tacostat.readers.infer.draft import (
    BY_USER,
    NAME_ROLES,
    RUN_ROLES,
    Draft,
    Facet,
    combined,
    distinct,
    nothing_to_compare,
    splits,
)
from tacostat.readers.infer.labels import share, share_of_measures
from tacostat.readers.infer.structure import holds_summaries, identifies
from tacostat.readers.infer.trends import SAMPLED_ROWS, Trend, trend_of
from tacostat.readers.messages import some
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import (
    are_functions,
    is_file_header,
    is_index_header,
    is_iteration_header,
    is_measure,
    is_placeholder,
    is_setting_header,
    resembles_algorithm,
    resembles_problem,
)

_MOST_FREE_COLUMNS = 3
_MOST_WAYS = 3_000
_MOST_CHOICES = 12
_DIMENSIONS = frozenset({"2", "3", "5", "10", "15", "20", "30", "40", "50", "100", "200", "500", "1000"})
_MANY_COLUMNS = 8
_NOUNS: dict[Role, str] = {
    "algorithm": "Algorithms",
    "problem": "Problems",
    "metric": "Measures",
    "dimension": "Dimensions",
    "milestone": "Steps of one run",
    "run": "Runs",
}


@dataclass(eq=False)
class _Open:
    """An open facet, with what is known about it worked out once."""

    draft: Draft
    facet: Facet
    claimed: Role | None = None
    """The role that its header gives it, where that word may be meant for something else."""
    contested: bool = False

    @cached_property
    def measures(self) -> float:
        return share_of_measures(self.facet)

    @cached_property
    def lean(self) -> float:
        """From -1, if its labels are named like algorithms, to 1, if like problems."""
        if are_functions(self.facet.names[:60]):
            return 1
        return share(resembles_problem, self.facet) - share(resembles_algorithm, self.facet)

    @cached_property
    def numbered(self) -> bool:
        return self.facet.numbered

    @cached_property
    def unique(self) -> bool:
        return self.facet.kind != "rows" and identifies(self.draft, self.facet)

    @cached_property
    def anonymous(self) -> bool:
        """Its labels only count things: positions, an index, or numbered files and columns."""
        facet = self.facet
        if not self.numbered:
            return False
        if not is_index_header(facet.header):
            unnamed = any(map(self.draft.lacks, NAME_ROLES))
            return (
                facet.counts
                and facet.column == 0
                and len(facet.names) > 4
                and unnamed
                and not is_iteration_header(facet.header)
            )
        return facet.counts or is_placeholder(facet.names[0]) or (facet.kind == "column" and self.unique)

    @cached_property
    def trend(self) -> Trend:
        draft, facet = self.draft, self.facet
        if facet.in_context or not self.numbered:
            return "none"
        if facet.across:
            return trend_of(np.zeros(len(draft.columns), np.int32), draft.values(most_rows=10).T)
        others = draft.down("unknown", *NAME_ROLES, *RUN_ROLES, "metric", "dimension")
        columns = [column for column in draft.columns if is_measure(draft.stack.names[column])] or draft.columns
        return trend_of(draft.groups(f for f in others if f is not facet), draft.values(columns, SAMPLED_ROWS))

    @property
    def improves_steadily(self) -> bool:
        return len(self.facet.names) > 4 and self.trend == "steady"

    @cached_property
    def roles(self) -> list[Role]:
        facet, draft = self.facet, self.draft
        if self.claimed:
            return list(NAME_ROLES)
        roles: list[Role] = ["algorithm", "problem", "run"]
        if (
            (facet.kind != "column" or self.measures or len(facet.names) < 5)
            and not self.numbered
            and facet.kind != "batch"
        ):
            roles.append("metric")
        if facet.across and not draft.stack.levels and len(facet.names) < 5:
            roles.append("metric")
        if self.numbered and draft.lacks("milestone"):
            roles.append("milestone")
        if not facet.counts and set(facet.names) <= _DIMENSIONS and draft.lacks("dimension"):
            roles.append("dimension")
        return roles


@dataclass(eq=False)
class _Way:
    """One role for each open facet."""

    draft: Draft
    roles: dict[_Open, Role]
    fixed: list[Facet]
    sample: Indices
    """One row for each combination of labels, which is enough to see how the facets relate."""

    def having(self, *roles: Role) -> list[Facet]:
        return [f for f in self.fixed if f.role in roles] + [o.facet for o, role in self.roles.items() if role in roles]

    def beside(self, own: _Open, *roles: Role) -> list[Facet]:
        """Return the facets with these roles, other than this one and the other parts of its labels."""
        facet = own.facet
        return [f for f in self.having(*roles) if f is not facet and not (f.source and f.source == facet.source)]

    def groups(self, facets: list[Facet]) -> Codes:
        down = (facet for facet in facets if not facet.across and facet.kind != "rows" and facet.varies)
        return combined((facet.codes[self.sample] for facet in down), len(self.sample))

    def count(self, role: Role) -> int:
        facets = self.having(role)
        others = [len(facet.names) for facet in facets if facet.across or facet.kind == "rows"]
        return distinct(self.groups(facets)) * int(np.prod(others))

    def objections(self) -> Iterator[bool]:
        for own, role in self.roles.items():
            if role != "ignored":
                yield from _objections_to(own)(self, own, role)
        yield from _of_the_whole(self)

    @cached_property
    def oddness(self) -> float:
        """How unusual this way is, by its names and its shape."""
        oddness = 0.3 * (self.count("algorithm") > self.count("problem")) + 0.5 * (self.count("algorithm") > 40)
        oddness += 0.6 * (not self.having("problem")) + 0.6 * (not self.having("algorithm"))
        for own, role in self.roles.items():
            if role in NAME_ROLES:
                oddness += (own.lean if role == "algorithm" else -own.lean) / 2 + own.measures
                oddness += (0.1 if role == "algorithm" and own.facet.kind == "column" else 0.3) * bool(
                    self.beside(own, role)
                )
                oddness += 0.3 * (own.numbered and role == "algorithm")
                oddness += 0.5 * (own.claimed not in (None, role)) + 0.3 * (own.anonymous and own.facet.in_context)
            elif role == "run":
                oddness += 0.5 * bool(self.beside(own, *RUN_ROLES)) + 0.4 * (
                    not own.numbered and own.facet.kind != "file"
                )
            elif role == "metric":
                oddness += 0 if own.anonymous else 0.4 - own.measures
            elif role == "dimension":
                oddness -= 0.5
            elif role == "milestone":
                oddness += 0.5 * (own.trend == "none")
        return oddness


def _of_the_whole(way: _Way) -> Iterator[bool]:
    draft = way.draft
    worded = {own: role for own, role in way.roles.items() if not own.anonymous and not own.claimed}
    algorithms, problems = way.having("algorithm"), way.having("problem")
    if not algorithms and not any(
        facet.across and facet.is_open and not facet.varies and any(facet.names) for facet in draft.facets
    ):
        # Beside other tables, this one may be of one algorithm. So may one whose columns are partly measures.
        peer = draft.stack.names[0] in draft.around.peers
        fitting: dict[Role, Callable[[_Open], object]] = {
            "metric": lambda o: o.measures or (peer and not o.lean),
            "problem": lambda o: o.lean >= 0.5,
        }
        passed_over = [own for own, role in worded.items() if role not in fitting or not fitting[role](own)]
        yield all(facet.kind == "rows" for facet in problems) or any(
            not draft.around.several or own.facet.kind != "column" for own in passed_over
        )
    if not problems:
        # Labels go to a second part of the algorithm's name, or to runs, while the problems have no name.
        yield any(role == "run" or (role == "algorithm" and way.beside(own, role)) for own, role in worded.items())
    if not any(facet.across or facet.kind == "rows" for facet in (*algorithms, *problems)):
        apart = not splits(way.groups(problems), way.groups(algorithms)) and min(map(way.count, NAME_ROLES)) > 1
        yield apart and not (len(way.roles) == 1 and algorithms[0].in_context)  # The algorithms never meet.
    yield sum(own.claimed not in (None, role) for own, role in way.roles.items()) > 1
    yield len(way.having("milestone")) > 1 or len(way.having("dimension")) > 1


def _objections_to(own: _Open) -> Callable[[_Way, _Open, Role], Iterator[bool]]:
    return (
        _to_claim if own.claimed else _to_numbers if own.anonymous else _to_header if own.facet.across else _to_labels
    )


def _to_claim(way: _Way, own: _Open, role: Role) -> Iterator[bool]:
    yield role != own.claimed and not own.contested
    yield any(facet.across for facet in way.beside(own, role))


def _to_numbers(way: _Way, own: _Open, role: Role) -> Iterator[bool]:
    draft, facet = way.draft, own.facet
    # A DataFrame's rows are problems, as autorank takes them, unless it says otherwise.
    as_autorank = draft.stack.grid.in_memory and not any(f.role in (*RUN_ROLES, "problem") for f in way.fixed)
    has_runs = bool(way.beside(own, *RUN_ROLES))
    tacolab = any(other.header.lower() == "alg" for other in draft.facets)
    if facet.kind in ("rows", "column") and draft.stated.header_role in ("algorithm", "run") and draft.lacks("problem"):
        yield not way.having("problem")  # The layout says that there are problems.
    if role in NAME_ROLES:
        yield bool(way.beside(own, role))
    if role == "algorithm":
        named = any(not other.anonymous for other in way.roles)
        if facet.across:
            yield bool(draft.stack.levels) and facet.names[0] != "0" and not as_autorank
        else:
            bare = any(other.facet.across for other in way.roles) and not as_autorank
            yield named or not (facet.in_context or (bare and draft.lacks("problem")))
    elif role == "problem":
        yield facet.across and as_autorank and draft.lacks("algorithm")
    elif role == "run":
        yield not way.having("problem") and (as_autorank or holds_summaries(draft) or (tacolab and facet.across))
        yield has_runs and not facet.across and own.improves_steadily
    elif role == "metric":
        yield as_autorank or not way.having("algorithm")
    elif role == "milestone":
        yield tacolab or (as_autorank and not way.having("problem"))
        is_long = has_runs and len(facet.names) > 20 and not facet.in_context
        yield not (is_long or own.trend == "noisy" or own.improves_steadily)


def _to_header(way: _Way, own: _Open, role: Role) -> Iterator[bool]:
    draft = way.draft
    if role in NAME_ROLES:
        yield any(not facet.across for facet in way.beside(own, role))
        yield role == "problem" and draft.stack.grid.in_memory and draft.lacks("algorithm") and own.lean <= 0
    elif role == "metric":
        measured = bool(way.beside(own, "metric")) and (draft.lacks("algorithm") or draft.lacks("problem"))
        if way.having("algorithm") and way.having("problem"):
            yield not own.measures and all(
                facet.numbered and facet.kind == "column" and facet.is_open for facet in way.having("algorithm")
            )
            yield not own.measures and (measured or (draft.stack.grid.in_memory and draft.lacks("problem")))
        elif not own.measures:
            tacolab = any(facet.header.lower() == "alg" for facet in draft.facets)
            many = len(own.facet.names) >= _MANY_COLUMNS or own.lean >= 0.5
            alone = not way.having("algorithm") and draft.stack.names[0] not in draft.around.peers
            yield measured or tacolab or many or alone or draft.stack.grid.in_memory
    elif role != "dimension":
        # Seeds are whole numbers. Without another facet for the algorithms, numbers may be their names too.
        yield not all(name.isdecimal() for name in own.facet.names) or not way.having("problem")
        yield role == "milestone" and own.trend == "none" and len(own.facet.names) > 4


def _to_labels(way: _Way, own: _Open, role: Role) -> Iterator[bool]:
    facet = own.facet
    complete = all(way.beside(own, name) or (way.having(name) != [facet] and way.having(name)) for name in NAME_ROLES)
    siblings = {
        other for o, other in way.roles.items() if o is not own and facet.source and o.facet.source == facet.source
    }
    if siblings & set(NAME_ROLES) - {role} and not own.numbered and not own.measures:
        # The parts of a name go separate ways only to fill a role that would be lacking.
        yield role not in NAME_ROLES or bool(way.beside(own, role))
    if role in NAME_ROLES:
        # With the algorithms or problems across the top, the columns of labels are all of the other kind.
        yield facet.kind == "column" and any(other.across for other in way.beside(own, role))
        yield role == "algorithm" and is_file_header(facet.header) and any(f.across for f in way.having("problem"))
    elif role == "metric":
        yield own.measures < 0.5 and not (complete and (facet.in_context or not facet.header))
    elif role == "run":
        if facet.kind == "column":
            yield not (
                facet.counts
                or (facet.names[0].isdecimal() and complete)
                or (own.unique and is_index_header(facet.header) and bool(facet.header))
            )
        else:
            yield not complete and not own.numbered
    elif role == "milestone":
        yield (own.trend not in ("steady", "noisy") or not facet.names[0].isdecimal()) and not is_iteration_header(
            facet.header
        )


def settle_roles(draft: Draft) -> None:
    opens = [_Open(draft, facet) for facet in draft.facets if facet.is_open and facet.varies]
    if opens := opens + (_rival_claims(draft, opens) or _claims(draft, opens)):
        ways = _ways(draft, opens)
        sound = [way for way in ways if not any(way.objections())]
        if not sound and all(o.anonymous and not o.facet.across for o in opens) and all(map(draft.lacks, NAME_ROLES)):
            raise nothing_to_compare(draft)
        if len(sound) != 1:
            # The user may know better than an objection.
            counts = {way: sum(way.objections()) for way in ways}
            doubtful = [way for way in ways if 0 < counts[way] <= max(1, min(counts.values()))]
            sound, doubtful = (sorted(found[:200], key=lambda way: way.oddness) for found in (sound, doubtful))
            swapped = [way for way in doubtful if any(o.claimed not in (None, role) for o, role in way.roles.items())]
            extra = list(dict.fromkeys([*doubtful[: 1 if sound else _MOST_CHOICES], *swapped[:2]]))
            _ask(draft, sound[:_MOST_CHOICES] or extra, extra if sound else [])
        for own, role in sound[0].roles.items():
            if role != own.claimed:
                own.facet.settle(role, _reason(draft, own.facet, role))
    for facet in draft.facets:
        if facet.is_open:
            named = draft.lacks("algorithm") and any(facet.names)
            facet.settle("algorithm" if named else "metric", "It heads the only column of results.")


def _reason(draft: Draft, facet: Facet, role: Role) -> str:
    if role == "ignored":
        return "It tells no values apart beyond what the other labels do."
    if role == "milestone":
        draft.note(f"every run improves along {facet.title}, so they are iterations.")
        return "Every run improves along it."
    if role in RUN_ROLES:
        return "It numbers values that agree in every other label."
    if role == "metric":
        return "Other labels name the algorithms and the problems."
    return f"Nothing else can name the {role}s." if draft.lacks(role) else f"It tells results of one {role} apart."


def _claims(draft: Draft, opens: list[_Open]) -> list[_Open]:
    """A word in the corner may name the columns instead of the rows, and a program's key may be misnamed."""
    named = draft.with_role(*NAME_ROLES)
    if len(named) != 1 or draft.export or not opens:
        return []
    facet = named[0]
    if facet.reason == BY_USER or not facet.header or not facet.varies or facet.numbered or facet.source:
        return []
    claim = _Open(draft, facet, facet.role)
    sign = 1 if facet.role == "algorithm" else -1
    worded = [own for own in opens if not own.anonymous]
    by_file_alone = sign > 0 and bool(worded) and all(own.facet.kind == "file" and own.lean <= 0 for own in worded)
    unsupported = by_file_alone and claim.lean == 0 and facet.header.lower() != "alg"
    contradicted = sign * claim.lean >= 0.5 or any(own.facet.across and sign * own.lean <= -0.5 for own in worded)
    claim.contested = unsupported or (contradicted and sign * claim.lean >= 0)
    return [claim]


def _rival_claims(draft: Draft, opens: list[_Open]) -> list[_Open]:
    """Where `model` and `method` both name algorithms and nothing names problems, one may do so; and the reverse."""
    named = [facet for facet in draft.with_role(*NAME_ROLES) if facet.varies]
    if len(named) != 2 or not any(map(draft.lacks, NAME_ROLES)) or draft.around.several or draft.export:
        return []
    settled = any(
        facet.reason == BY_USER or facet.kind != "column" or are_functions(facet.names[:60]) for facet in named
    )
    if settled or not all(own.anonymous for own in opens) or any(is_setting_header(f.header) for f in named):
        return []
    return [_Open(draft, facet, facet.role, contested=True) for facet in named]


def _ways(draft: Draft, opens: list[_Open]) -> list[_Way]:
    facets = [own.facet for own in opens]
    fixed = [f for f in draft.facets if f not in facets and f.role not in ("unknown", "ignored")]
    groups = draft.groups(
        dict.fromkeys(f for f in (*facets, *draft.down(*NAME_ROLES)) if not f.across and f.kind != "rows")
    )
    sample = np.full(int(groups.max()) + 1, -1)
    sample[groups] = np.arange(len(groups))
    blank = _Way(draft, {}, fixed, sample[sample >= 0])
    # Past a few, columns such as the settings of a sweep take their role together.
    columns = sorted(
        (own for own in opens if own.facet.kind == "column" and not own.claimed), key=lambda own: own.numbered
    )
    leaders = {own: leader for leader in columns[_MOST_FREE_COLUMNS:][:1] for own in columns[_MOST_FREE_COLUMNS + 1 :]}
    free = [own for own in opens if own not in leaders]
    # Once a name for each row or file is in use, a facet that only groups those names adds nothing.
    coarser = {
        own: [
            other
            for other in opens
            if not (other.facet.across or other.facet.kind == "rows" or other.claimed)
            and len(other.facet.names) < len(own.facet.names)
            and not splits(blank.groups([own.facet]), blank.groups([other.facet]))
        ]
        for own in opens
        if own.unique
    }
    ways: dict[tuple[Role, ...], _Way] = {}
    for chosen in islice(product(*(own.roles for own in free)), _MOST_WAYS):
        given = dict(zip(free, chosen, strict=True))
        roles = {own: given[leaders.get(own, own)] for own in opens}
        for own, others in coarser.items():
            roles |= dict.fromkeys(others if roles[own] in NAME_ROLES else (), "ignored")
        ways.setdefault(tuple(roles.values()), _Way(draft, roles, fixed, blank.sample))
    return list(ways.values())


def _ask(draft: Draft, ways: list[_Way], extra: list[_Way]) -> None:
    unsure = [own for own in ways[0].roles if len({way.roles[own] for way in ways}) > 1] or list(ways[0].roles)
    choices = []
    for way in (*ways, *extra):
        shown = [
            own
            for own, role in way.roles.items()
            if own in unsure or role != ways[0].roles[own] or (role == "algorithm" and not own.claimed)
        ]
        parts = []
        for role, noun in _NOUNS.items():
            if facets := [own.facet for own in shown if way.roles[own] == role]:
                whole = len(facets) == len(way.having(role)) or role not in NAME_ROLES
                parts.append(f"{noun if whole else f'Part of the {role}'}: {' and '.join(map(_sample, facets))}")
        decided = {own: role for own, role in way.roles.items() if own.contested or role != own.claimed}
        settings = [f"{draft.scoped(own.facet.key)}={role}" for own, role in decided.items()]
        choices.append(Choice(" · ".join(parts), {"role": settings}))
    varied = len({frozenset(way.having("algorithm")) for way in ways}) > 1
    if varied and not any(facet.role == "algorithm" and facet.varies for facet in ways[0].fixed):
        text = "Which are your algorithms?"
    else:
        text = f"How should {some(own.facet.title for own in unsure)} be read?"
    example = " and ".join(choices[0].options["role"])
    draft.ask(text, choices, f"Set the option role, as in {example}, or layout.")


def _sample(facet: Facet) -> str:
    if facet.kind == "rows":
        return facet.title
    names = [name if len(name) <= 24 else f"{name[:22]}…" for name in facet.names[:4] if name]
    return f"{some(names[:3])}{', …' if len(facet.names) > 3 else ''} ({facet.title.removeprefix('the ')})"
