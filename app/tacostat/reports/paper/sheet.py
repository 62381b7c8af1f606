"""A table that is filled in row by row, under grouped headings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tacostat.analyses.decisions import WITHHELD_SIGN
from tacostat.analyses.pairs.effects import Effect
from tacostat.document import Cell, Mark, Style, Table
from tacostat.document.table import Heading
from tacostat.reports.paper.phrases import interval_name, level_text
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.signs import signs_text

_MARKS: dict[str | None, Mark] = {"+": "better", "-": "worse"}


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    """Whole, for the formats that group nothing."""
    style: Style
    group: str = ""
    label: str | None = None
    """Under its group; by default its name."""
    decimals: int = 2


@dataclass(frozen=True, slots=True)
class Entry:
    value: Cell = None
    sign: str | None = None
    mark: Mark | None = None
    spread: float | None = None


def signed(value: Cell, sign: str | None) -> Entry:
    return Entry(value, sign, _MARKS.get(sign))


@dataclass
class Sheet:
    plan: Plan
    columns: Sequence[Column]
    headings: list[Heading] = field(default_factory=list)
    rows: list[list[Entry]] = field(default_factory=list)

    def add(self, group: str, label: str, cells: Iterable[Entry | Cell]) -> None:
        """Add a row. The cells that it lacks at the end are blank, and NaN is a missing value."""
        entries = [cell if isinstance(cell, Entry) else Entry(cell) for cell in cells]
        self.headings.append(Heading(group, label))
        self.rows.append(entries + [Entry()] * (len(self.columns) - len(entries)))

    def has_sign(self, sign: str) -> bool:
        return any(entry.sign == sign for row in self.rows for entry in row)

    def signs_text(self, test: str) -> str:
        """Explain the signs that the rows hold, for a caption."""
        return signs_text(self.plan, test, level_text(self.plan), withheld=self.has_sign(WITHHELD_SIGN))

    def table(self, **fields: Any) -> Table:
        layers: dict[str, Any] = {}
        for name, part in (("signs", "sign"), ("marks", "mark"), ("spread", "spread")):
            layer = [[getattr(entry, part) for entry in row] for row in self.rows]
            layers[name] = layer if any(cell is not None for row in layer for cell in row) else None
        grouped = any(heading.group for heading in self.headings)
        return Table(
            index=[": ".join(filter(None, heading)) for heading in self.headings],
            row_headings=self.headings if grouped else None,
            columns=[column.name for column in self.columns],
            column_headings=[Heading(c.group, c.name if c.label is None else c.label) for c in self.columns],
            data=[[entry.value for entry in row] for row in self.rows],
            style=[column.style for column in self.columns],
            alpha=self.plan.level,
            **{"stub": "Algorithm", "decimals": [column.decimals for column in self.columns], **layers, **fields},
        )


def effect_columns(plan: Plan, name: str, style: Style, decimals: int = 2) -> list[Column]:
    interval = interval_name(plan)
    ends = [Column(f"{interval} {end}", style, interval, end, decimals) for end in ("from", "to")]
    return [Column(name, style, decimals=decimals), *ends]


def effect_cells(effect: Effect) -> list[Cell]:
    return [effect.estimate, effect.lower, effect.upper]


def p_column(tests: int) -> Column:
    return Column("Adjusted p", Style.P_VALUE, label="Adj. p") if tests > 1 else Column("p-value", Style.P_VALUE)
