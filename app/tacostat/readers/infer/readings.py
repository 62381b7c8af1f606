"""The possible readings of a table: each gives one role to every facet that no word or option has settled."""

import math
from dataclasses import dataclass, field
from itertools import islice, product

import numpy as np
from propcache.api import cached_property

from tacostat.readers.containers.grid import Codes, Indices
from tacostat.readers.infer.draft import NAME_ROLES, RUN_ROLES, Draft, Facet, combined, distinct, splits
from tacostat.readers.infer.labels import share, share_of_measures
from tacostat.readers.infer.structure import identifies
from tacostat.readers.infer.trends import SAMPLED_ROWS, Trend, trend_of
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import (
    are_functions,
    is_index_header,
    is_iteration_header,
    is_measure,
    is_placeholder,
    resembles_algorithm,
    resembles_problem,
)

_MOST_FREE_COLUMNS = 3
_MOST_READINGS = 3_000
_USUAL_DIMENSIONS = frozenset({"2", "3", "5", "10", "15", "20", "30", "40", "50", "100", "200", "500", "1000"})


@dataclass(eq=False)
class Undecided:
    """A facet whose role is to be found, with the evidence on it."""

    draft: Draft
    facet: Facet
    claimed: Role | None = None
    """The role that its header gives it, where that word may be meant for something else."""
    contested: bool = False
    """Other evidence speaks against that header."""

    @cached_property
    def measures(self) -> float:
        """The share of its labels that name measures."""
        return share_of_measures(self.facet)

    @cached_property
    def lean(self) -> float:
        """From -1, if its labels are all named like algorithms, to 1, if like problems."""
        if are_functions(self.facet.names[:60]):
            return 1
        return share(resembles_problem, self.facet) - share(resembles_algorithm, self.facet)

    @cached_property
    def unique(self) -> bool:
        return self.facet.kind != "rows" and identifies(self.draft, self.facet)

    @cached_property
    def anonymous(self) -> bool:
        """Its labels only count things: positions, an index, or numbered files and columns."""
        facet = self.facet
        if not facet.numbered:
            return False
        if is_index_header(facet.header):
            return facet.counts or is_placeholder(facet.names[0]) or (facet.kind == "column" and self.unique)
        counts_rows = facet.counts and facet.column == 0 and len(facet.names) > 4
        return counts_rows and any(map(self.draft.lacks, NAME_ROLES)) and not is_iteration_header(facet.header)

    @cached_property
    def trend(self) -> Trend:
        """How the results move along its numbers."""
        draft, facet = self.draft, self.facet
        if facet.in_context or not facet.numbered:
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
    def influence(self) -> float:
        """The share of the variance of the values' ranks that its labels explain, beyond what chance would."""
        draft = self.draft
        rows = np.linspace(0, len(draft.rows) - 1, min(len(draft.rows), 2_000)).astype(int)
        # Measures on different scales would drown the differences between rows.
        measures = [] if self.facet.across else [c for c in draft.columns[:200] if is_measure(draft.stack.names[c])]
        values = draft.body.values[rows[:, None], measures[:1] or draft.columns[:200]]
        codes = self.facet.codes[None, :200] if self.facet.across else self.facet.codes[rows, None]
        present = np.isfinite(values)
        codes, values = np.broadcast_to(codes, values.shape)[present], values[present]
        ranks = np.sort(values).searchsorted(values)
        counts = np.bincount(codes)
        spare = len(ranks) - np.count_nonzero(counts)
        if spare < 1 or not ranks.any():
            return 0.5
        residuals = ranks - (np.bincount(codes, ranks) / counts)[codes]
        return max(0, 1 - float(residuals @ residuals / spare / ranks.var(ddof=1)))

    @property
    def roles(self) -> list[Role]:
        """The roles that are worth trying."""
        facet, draft = self.facet, self.draft
        if self.claimed:
            return list(NAME_ROLES)
        few = len(facet.names) < 5
        if facet.numbered:
            may_measure = few and facet.across and not draft.stack.levels
        else:
            may_measure = facet.kind != "batch" and (few or facet.kind != "column" or self.measures > 0)
        further: dict[Role, bool] = {
            "metric": may_measure,
            "milestone": facet.numbered and draft.lacks("milestone"),
            "dimension": set(facet.names) <= _USUAL_DIMENSIONS and not facet.counts and draft.lacks("dimension"),
        }
        return ["algorithm", "problem", "run", *(role for role, possible in further.items() if possible)]


@dataclass(eq=False)
class _Sample:
    """One row for each combination of these facets' labels, which is enough to see how they relate."""

    draft: Draft
    facets: list[Facet]

    @cached_property
    def rows(self) -> Indices:
        groups = self.draft.groups(self.facets)
        rows = np.full(int(groups.max()) + 1, -1)
        rows[groups] = np.arange(len(groups))
        return np.asarray(rows[rows >= 0])


@dataclass(eq=False)
class Reading:
    """One role for each undecided facet."""

    draft: Draft
    roles: dict[Undecided, Role]
    settled: list[Facet]
    """The facets that have their roles already."""
    sample: _Sample
    _having: dict[tuple[Role, ...], list[Facet]] = field(default_factory=dict, init=False)

    def having(self, *roles: Role) -> list[Facet]:
        if roles not in self._having:
            chosen = [own.facet for own, role in self.roles.items() if role in roles]
            self._having[roles] = [facet for facet in self.settled if facet.role in roles] + chosen
        return self._having[roles]

    def beside(self, own: Undecided, *roles: Role) -> list[Facet]:
        """Return the facets with these roles, other than this one and the other parts of its labels."""
        facet = own.facet
        return [f for f in self.having(*roles) if f is not facet and not (f.source and f.source == facet.source)]

    def groups(self, facets: list[Facet]) -> Codes:
        down = (facet for facet in facets if not facet.across and facet.kind != "rows" and facet.varies)
        return combined((facet.codes[self.sample.rows] for facet in down), len(self.sample.rows))

    def count(self, role: Role) -> int:
        """Return how many algorithms, or problems, this reading has."""
        facets = self.having(role)
        others = [len(facet.names) for facet in facets if facet.across or facet.kind == "rows"]
        return distinct(self.groups(facets)) * math.prod(others)


def all_readings(draft: Draft, undecided: list[Undecided]) -> list[Reading]:
    facets = [own.facet for own in undecided]
    settled = [f for f in draft.facets if f not in facets and f.role not in ("unknown", "ignored")]
    down = [f for f in dict.fromkeys([*facets, *draft.down(*NAME_ROLES)]) if not f.across and f.kind != "rows"]
    sample = _Sample(draft, down)
    # Past a few, columns such as the settings of a sweep take their role together.
    columns = [own for own in undecided if own.facet.kind == "column" and not own.claimed]
    surplus = sorted(columns, key=lambda own: own.facet.numbered)[_MOST_FREE_COLUMNS:]
    leaders = dict.fromkeys(surplus[1:], surplus[0]) if surplus else {}
    free = [own for own in undecided if own not in leaders]
    # Once a name for each row or file is in use, a facet that only groups those names adds nothing.
    groupings = [
        (own, other)
        for own, other in product(undecided, repeat=2)
        if other.facet in down and not other.claimed and len(other.facet.names) < len(own.facet.names) and own.unique
        if own.facet in down and not splits(own.facet.codes[sample.rows], other.facet.codes[sample.rows])
    ]
    readings: dict[tuple[Role, ...], Reading] = {}
    for chosen in islice(product(*(own.roles for own in free)), _MOST_READINGS):
        given = dict(zip(free, chosen, strict=True))
        roles = {own: given[leaders.get(own, own)] for own in undecided}
        for own, other in groupings:
            if roles[own] in NAME_ROLES:
                roles[other] = "ignored"
        readings.setdefault(tuple(roles.values()), Reading(draft, roles, settled, sample))
    return list(readings.values())
