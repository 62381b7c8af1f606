"""The Plan: how an upload is read, as data that can be shown, edited, sent as options and kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from tacostat.errors import InputError, Question

Role = Literal[
    "algorithm",
    "problem",
    "run",
    "fold",
    "resample",
    "metric",
    "statistic",
    "dimension",
    "milestone",
    "status",
    "reference",
    "value",
    "ignored",
    "unknown",
]
FacetKind = Literal["column", "header", "rows", "cell", "title", "sheet", "file", "folder", "batch"]


@dataclass(slots=True, kw_only=True)
class FacetPlan:
    """One source of labels, or one column of numbers, with its role."""

    key: str
    """Its name in the option `role`."""
    title: str
    kind: FacetKind
    role: Role
    reason: str
    labels: list[str]
    """The first few."""
    count: int
    roles: list[Role]
    """Those that it can be given."""


@dataclass(frozen=True)
class LeftOut:
    """A label whose values are not compared. The option `keep` takes it back."""

    label: str
    reason: str


@dataclass(slots=True)
class PreviewCell:
    text: str
    role: str


@dataclass(frozen=True)
class PreviewRow:
    number: int
    cells: list[PreviewCell]


@dataclass(frozen=True)
class Preview:
    """The header and first rows of a table, under a spreadsheet's column letters."""

    columns: list[str] = field(default_factory=list)
    rows: list[PreviewRow] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class TablePlan:
    """How all the tables of one shape are read."""

    name: str
    """Where the first of them is. It is their name in the option `read_table`."""
    count: int = 1
    used: bool = True
    reason: str = ""
    facets: list[FacetPlan] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    preview: Preview = field(default_factory=Preview)


@dataclass(frozen=True)
class Names:
    """The labels as they were read, before any was renamed or left out."""

    algorithms: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Plan:
    tables: list[TablePlan]
    names: Names = field(default_factory=Names)
    options: dict[str, list[str]] = field(default_factory=dict)
    """Reading options that state every role in this plan, so that nothing is left to inference."""

    def lines(self) -> list[str]:
        """Lay the plan out for a terminal."""
        lines = []
        for table in self.tables:
            more = f" and {table.count - 1:,} more of its shape" if table.count > 1 else ""
            lines.append(f"{table.name}{more}{'' if table.used else ': not used'}. {table.reason}".rstrip())
            shown = [facet for facet in table.facets if table.used and facet.role != "value"]
            width = min(40, max((len(facet.key) for facet in shown), default=0))
            for facet in shown:
                labels = ", ".join(facet.labels[:3]) + (", ..." if facet.count > 3 else "")
                labels = f" ({labels[:60]})" if labels else ""
                lines.append(f"  {facet.key:<{width}}  {facet.role:<9}  {facet.reason}{labels}")
            lines += [f'  Left out "{item.label}". {item.reason}' for item in table.left_out if table.used]
        return lines


class UnclearError(InputError):
    """Reading stopped at a question or a bad cell. `plan` holds what was settled by then."""

    def __init__(self, message: str, questions: Sequence[Question] = (), plan: Plan | None = None) -> None:
        super().__init__(message, questions)
        self.plan = plan
