"""The facets of one stack of tables while their roles are being worked out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np

from tacostat.errors import Choice, Question
from tacostat.readers.cells import Cells, Labels
from tacostat.readers.containers.grid import Codes, Floats, Indices, Mask
from tacostat.readers.infer.stated import Stated
from tacostat.readers.messages import EXPECTED, quoted, some
from tacostat.readers.plan import FacetKind, LeftOut, Role, UnclearError
from tacostat.readers.stacks import Stack
from tacostat.readers.vocabulary import is_number
from tacostat.results import Direction
from tacostat.results.codes import compact

RUN_ROLES: tuple[Role, ...] = ("run", "resample", "fold")
NAME_ROLES: tuple[Role, ...] = ("algorithm", "problem")
SLICE_ROLES: tuple[Role, ...] = ("metric", "dimension", "milestone")
NEARLY_ALL = 0.6
"""With labels for more than this share of the rows, a column cannot name anything that two algorithms share."""
BY_USER = "You chose this."
CONSTANT = "It is the same for every value."
_MOST_AXES = 32


@dataclass(eq=False, kw_only=True)
class Facet:
    """A source of labels: one for each value column if it is a header, and otherwise one for each row."""

    key: str
    title: str
    kind: FacetKind
    names: list[str]
    codes: Codes
    role: Role = "unknown"
    reason: str = ""
    column: int | None = None
    header: str = ""
    """The user's word above a label column."""
    source: str = ""
    """The key of the facet that this one is a part of."""
    joint: str = " "
    """What stands between this part and the one before it."""
    filled: bool = False
    """Its empty cells took the label above them, as merged cells do."""

    def __post_init__(self) -> None:
        self.across = self.kind == "header"
        self.in_context = self.kind not in ("header", "column", "rows", "cell")

    @property
    def varies(self) -> bool:
        return len(self.names) > 1

    @property
    def is_open(self) -> bool:
        return self.role == "unknown"

    @property
    def numbered(self) -> bool:
        """Whether its labels are bare numbers, or a program's names for them."""
        return all(map(is_number, self.names[:50]))

    @property
    def counts(self) -> bool:
        """Whether its labels are 1, 2, 3, ... or 0, 1, 2, ..., in any order."""
        numbers = sorted(int(name) for name in self.names if name.isdecimal() and len(name) < 10)
        return len(numbers) == len(self.names) and numbers[0] < 2 and numbers[-1] - numbers[0] == len(numbers) - 1

    def settle(self, role: Role, reason: str) -> None:
        self.role, self.reason = role, reason

    def relabel(self, names: list[str]) -> None:
        """Replace each label. Those that become alike become one."""
        labels = Labels.of(names, self.codes)
        self.names, self.codes = labels.names, labels.codes

    def having(self, labels: Iterable[str]) -> Mask:
        wanted = set(labels)
        return np.array([name in wanted for name in self.names])[self.codes]


@dataclass(eq=False)
class Surroundings:
    """What the rest of the upload says."""

    several: bool = False
    """There are tables of other shapes."""
    varying: set[str] = field(default_factory=set)
    """The keys of the sheet, file and folder levels that differ somewhere in the upload."""
    peers: set[str] = field(default_factory=set)
    """First headers that several files of different shapes have, so that each file may be of one algorithm."""
    common_headers: set[str] = field(default_factory=set)
    """The headers that tables of different shapes have, in different sheets or files."""
    names: defaultdict[Role, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The algorithms, problems and metrics of the tables that are settled, in lower case."""
    roles: dict[str, Role] = field(default_factory=dict)
    """Those of the main tables' sheets, files, folders and headed columns."""
    headers: set[str] = field(default_factory=set)
    """Those above the main tables' results."""

    def recur(self, headers: list[str]) -> bool:
        """Tell whether other sheets or files have several of these headers too."""
        return len(self.common_headers.intersection(headers)) > 1

    def shares(self, role: Role, labels: list[str]) -> bool:
        """Tell whether most of these labels have this role in the settled tables."""
        known = self.names[role]
        return bool(known) and 2 * sum(label.casefold() in known for label in labels) > len(labels)


@dataclass(eq=False)
class Draft:
    """Filled in step by step. In the end each facet has a role, and `apply` has nothing left to decide."""

    stack: Stack
    stated: Stated
    around: Surroundings
    body: Cells
    """The rows that are kept."""
    rows: Indices
    """Where those are in the stack."""
    columns: list[int] = field(default_factory=list)
    """The columns of values."""
    facets: list[Facet] = field(default_factory=list)
    unused: dict[int, str] = field(default_factory=dict)
    """Columns of numbers that are not compared, with the reason."""
    left_out: list[LeftOut] = field(default_factory=list)
    doubted: set[str] = field(default_factory=set)
    """The labels of rows that may be the mean or the sum of those above them."""
    notes: list[str] = field(default_factory=list)
    defaults: dict[Role, str] = field(default_factory=dict)
    """The name of the one algorithm or problem, where no facet has that role."""
    statuses: dict[str, str] = field(default_factory=dict)
    """What the labels of the status column mean: "" for success, or why the run failed."""
    status_of_effort_only: bool = False
    directions: dict[str | None, Direction] = field(default_factory=dict)
    objective_direction: Direction | None = None
    """What a column such as `sense` says of the objective values."""
    export: str = ""

    @property
    def tables(self) -> Codes:
        codes = self.stack.table_codes
        return codes if len(self.rows) == len(codes) else codes[self.rows]

    @property
    def has_alg_column(self) -> bool:
        """Whether a column is headed `alg`, as in Tacolab's layout."""
        return any(facet.header.lower() == "alg" for facet in self.facets)

    def with_role(self, *roles: Role) -> list[Facet]:
        found = []
        for role in roles:  # Each reading calls this dozens of times, and a loop is quicker than a comprehension.
            for facet in self.facets:
                if facet.role == role:
                    found.append(facet)
        return found

    def lacks(self, role: Role) -> bool:
        return not self.with_role(role)

    def down(self, *roles: Role) -> list[Facet]:
        """Return the facets with these roles that label rows, and differ between them."""
        return [facet for facet in self.with_role(*roles) if not facet.across and facet.varies]

    def groups(self, facets: Iterable[Facet]) -> Codes:
        return combined((facet.codes for facet in facets), len(self.rows))

    def values(self, columns: Sequence[int] | None = None, most_rows: int | None = None) -> Floats:
        """Give these columns, or those of values. A lone one is a view, since its table may be long."""
        values, columns = self.body.values[:most_rows], self.columns if columns is None else columns
        return values[:, columns[0], None] if len(columns) == 1 else values.take(columns, axis=1)

    def keep_rows(self, keep: Mask) -> None:
        if not keep.all():
            self.body, self.rows = self.body.where(keep), self.rows[keep]
            self._keep(keep, across=False)

    def keep_columns(self, keep: Mask, reason: str) -> None:
        if not keep.all():
            self.unused |= {column: reason for column, kept in zip(self.columns, keep, strict=True) if not kept}
            self.columns = [column for column, kept in zip(self.columns, keep, strict=True) if kept]
            self._keep(keep, across=True)

    def _keep(self, keep: Mask, *, across: bool) -> None:
        if not keep.any():
            raise NothingLeftError(f"{self.stack.name} holds only summaries or labels that are left out.")
        for facet in self.facets:
            if facet.across == across:
                names, facet.codes = compact(facet.names, facet.codes[keep])
                facet.names = list(names)

    def leave_out(self, facet: Facet, labels: Iterable[str], reason: str, *, always: bool = False) -> None:
        """Drop the values with these labels, unless the user keeps them. `reason` follows "as" in a note."""
        labels = [label for label in labels if always or not self.stated.keeps(label)]
        if labels:
            sentence = f"{reason[0].upper()}{reason[1:]}."
            self.left_out += [LeftOut(label, sentence) for label in labels[:50]]
            self.note(f"left out, as {reason}: {some(quoted(label) if label else 'no label' for label in labels)}.")
            keep = ~facet.having(labels)
            self.keep_columns(keep, sentence) if facet.across else self.keep_rows(keep)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.stack.name}: {text}")

    def scoped(self, key: str) -> str:
        """Return a key as an option that touches no table of another shape."""
        return f"{key}@{self.stack.name}" if self.around.several else key

    def ask(self, text: str, choices: Sequence[Choice], advice: str) -> NoReturn:
        raise UnclearError(f"{self.stack.name}: {text} {advice}", [Question(text, choices)])


class NothingLeftError(UnclearError):
    """These tables hold no results. Beside others that do, they are skipped with a note."""


def nothing_to_compare(draft: Draft) -> NothingLeftError:
    return NothingLeftError(
        f"{draft.stack.name} is not a comparison: it names no algorithms and no problems. {EXPECTED}"
    )


def combined(columns: Iterable[Codes], size: int) -> Codes:
    """Give each row a code that it shares with the rows that agree with it in every column."""
    groups: Codes | None = None
    for codes in columns:
        if groups is None:
            groups = codes.astype(np.int32)
            continue
        width = int(codes.max()) + 1
        if (int(groups.max()) + 1) * width <= 4 * size + 1_000:
            groups *= width
            groups += codes
        else:
            groups = np.unique(groups.astype(np.int64) * width + codes, return_inverse=True)[1].astype(np.int32)
    return np.zeros(size, np.int32) if groups is None else groups


def joined_labels(facets: Sequence[Facet], size: int) -> Labels:
    """Join the labels of several facets into one name for each row or column."""
    if len(facets) < 2:
        return Labels(facets[0].names, facets[0].codes) if facets else Labels([""], np.zeros(size, np.int32))
    groups = combined((facet.codes for facet in facets), size)
    _, firsts, codes = np.unique(groups, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    names = []
    for row in firsts[order].tolist():
        name, source = "", None
        for facet in facets:
            if label := facet.names[facet.codes[row]]:
                name += (facet.joint if source == facet.source else " ") + label if name else label
                source = facet.source
        names.append(name)
    return Labels.of(names, np.argsort(order).astype(np.int32)[codes])


def distinct(groups: Codes) -> int:
    seen = np.zeros(int(groups.max()) + 1, dtype=bool)
    seen[groups] = True
    return int(np.count_nonzero(seen))


def combinations(facets: Sequence[Facet], size: int) -> int:
    """Count the distinct rows of these facets' labels. Where they are dense, no row needs a code of its own."""
    shape = [len(facet.names) for facet in facets]
    if not 0 < len(shape) < _MOST_AXES or math.prod(shape) > 4 * size:
        return distinct(combined((facet.codes for facet in facets), size))
    seen = np.zeros(shape, dtype=bool)
    seen[tuple(facet.codes for facet in facets)] = True
    return int(np.count_nonzero(seen))


def splits(groups: Codes, column: Codes | Floats) -> bool:
    """Tell whether a column varies within some group. Gaps in a column of numbers do not count."""
    if column.dtype.kind == "f" and (gaps := np.isnan(column)).any():
        groups, column = groups[~gaps], column[~gaps]
    last = np.empty(int(groups.max(initial=0)) + 1, dtype=column.dtype)
    last[groups] = column
    return bool((last[groups] != column).any())


def is_whole(values: Floats) -> bool:
    return bool(((values == np.rint(values)) | (values != values)).all()) and not np.isinf(values).any()
