"""What the panel "How it was read" shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from propcache.api import cached_property

from tacostat.analyses.direction import directions_of
from tacostat.readers import Plan, UnclearError
from tacostat.results import Direction
from tacostat.service.inspection import Inspection, inspect
from tacostat.web.pages.choosing.names import LAYOUT_OPTIONS, RENAMES, NameRow, kept_names
from tacostat.web.pages.choosing.scopes import LEFT_OUT
from tacostat.web.pages.reports.controls import MOST_NAMES
from tacostat.web.pages.reports.workspace import Workspace


@dataclass(frozen=True)
class NameList:
    """The algorithms, problems or metrics, with the choices that rename them and leave them out."""

    kind: str
    rename: str
    exclude: str | None
    """None for metrics, whose option lists those that are kept."""
    rows: Sequence[NameRow]

    @cached_property
    def has_merged(self) -> bool:
        return len({row.name for row in self.rows}) < len(self.rows)


@dataclass(frozen=True)
class ReadingPanel:
    plan: Plan | None
    corrections: Sequence[str]
    """The reading options that are set, apart from new names."""
    inspection: Inspection | None
    lists: Sequence[NameList]
    directions: Mapping[str, Direction | None]
    """By metric, of those that are compared; "" stands for values with no name, and None for an open question."""

    @cached_property
    def lone_algorithm(self) -> NameRow | None:
        """The only uploaded algorithm, whose name is often just its file's."""
        own = [row for names in self.lists if names.kind == "algorithms" for row in names.rows if row.renamable]
        return own[0] if len(own) == 1 else None


def reading_panel(workspace: Workspace, error: Exception | None) -> ReadingPanel:
    made = error.plan if isinstance(error, UnclearError) else workspace.as_read and workspace.as_read.plan
    plan = made if isinstance(made, Plan) else None
    corrections = [name for name in LAYOUT_OPTIONS if workspace.choices[name]]
    lists = [NameList(kind, rename, LEFT_OUT.get(kind), workspace.rows(kind)) for kind, rename in RENAMES.items()]
    lists = [names for names in lists if names.rows and (names.kind != "problems" or len(names.rows) <= MOST_NAMES)]
    results, data = workspace.results, workspace.data
    if results is None or data is None:
        return ReadingPanel(plan, corrections, None, lists, {})
    kept = (None, *kept_names("metrics", results.metrics, workspace.choices.active))
    decisions = directions_of(results, workspace.choices["direction"])
    directions = {m or "": decision.direction if decision else None for m, decision in decisions.items() if m in kept}
    return ReadingPanel(plan, corrections, inspect(results, data), lists, directions)
