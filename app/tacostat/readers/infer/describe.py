"""A draft as the part of the Plan that users see."""

from tacostat.readers.infer.columns import column_key
from tacostat.readers.infer.draft import NAME_ROLES, SLICE_ROLES, Draft, Facet
from tacostat.readers.messages import quoted
from tacostat.readers.plan import FacetKind, FacetPlan, Preview, PreviewCell, PreviewRow, Role, TablePlan

_LABELS_SHOWN = 8
_ROWS_SHOWN = 6
_COLUMNS_SHOWN = 60
_LONGEST_TEXT = 60
_OF_LABELS: list[Role] = [*NAME_ROLES, "run", "fold", "resample", *SLICE_ROLES, "statistic"]
_ROLES: dict[FacetKind, list[Role]] = {
    "column": [*_OF_LABELS, "status", "reference", "value", "ignored"],
    "rows": ["algorithm", "problem", "run", "fold", "resample", "milestone"],
}


def describe(draft: Draft, skipped: str = "") -> TablePlan:
    """`skipped` is the reason why these tables are not used."""
    facets = [_of_facet(facet) for facet in draft.facets]
    numeric = dict.fromkeys(draft.columns[:_COLUMNS_SHOWN], "") | draft.unused
    facets += [_of_column(draft, column, numeric[column]) for column in sorted(numeric)[: 4 * _COLUMNS_SHOWN]]
    return TablePlan(
        name=draft.stack.name,
        count=len(draft.stack.tables),
        used=not skipped,
        reason=skipped,
        facets=facets,
        left_out=list(dict.fromkeys(draft.left_out)),
        preview=_preview(draft),
    )


def role_settings(draft: Draft) -> list[str]:
    """Return the values of the option `role` that state this draft's roles."""
    facets = [facet for facet in draft.facets if not facet.is_open]
    # A column that was split must be known to hold labels before its parts can be.
    return [f"{draft.scoped(facet.key)}={facet.role}" for facet in facets]


def _of_facet(facet: Facet) -> FacetPlan:
    return FacetPlan(
        key=facet.key,
        title=facet.title[0].upper() + facet.title[1:],
        kind=facet.kind,
        role=facet.role,
        reason=facet.reason,
        labels=[name[:_LONGEST_TEXT] for name in facet.names[:_LABELS_SHOWN] if name],
        count=len(facet.names),
        roles=[*_OF_LABELS, "ignored"] if facet.source else _ROLES.get(facet.kind, [*_OF_LABELS, "ignored"]),
    )


def _of_column(draft: Draft, column: int, unused: str) -> FacetPlan:
    header = draft.stack.header(column)
    return FacetPlan(
        key=column_key(draft, column),
        title=f"The column {quoted(header) if header else draft.stack.letters(column)}",
        kind="column",
        role="ignored" if unused else "value",
        reason=unused or "It holds results.",
        labels=[],
        count=0,
        roles=_ROLES["column"],
    )


def _preview(draft: Draft) -> Preview:
    stack = draft.stack
    table, own = stack.tables[0], stack.own_columns[0].tolist()
    shown = sorted((there, here) for here, there in enumerate(own) if there >= 0)[:_COLUMNS_SHOWN]
    roles: dict[int, str] = dict.fromkeys(draft.columns, "value")
    for facet in reversed(draft.facets):
        if facet.column is not None:
            roles[facet.column] = facet.role
    across: dict[str, str] = {}
    for facet in draft.facets:
        if facet.across and across.get(level := facet.source or facet.key, "ignored") == "ignored":
            across[level] = facet.role
    levels = list(across.values()) or ["unknown"]
    rows = []
    for depth, (number, texts) in enumerate(table.header_rows):
        own_roles = (roles.get(here, "ignored") for _, here in shown)
        header = [levels[min(depth, len(levels) - 1)] if role == "value" else role for role in own_roles]
        rows.append(_row(number, [texts[there] for there, _ in shown], header))
    kept = set(draft.rows[:_ROWS_SHOWN].tolist())
    for row in range(min(_ROWS_SHOWN, len(table.body))):
        texts = table.body.row_texts(row)
        body = [roles.get(here, "ignored") if row in kept else "ignored" for _, here in shown]
        rows.append(_row(int(table.body.rows[row]), [texts[there] for there, _ in shown], body))
    return Preview([table.body.letters(there) for there, _ in shown], rows)


def _row(number: int, texts: list[str], roles: list[str]) -> PreviewRow:
    cells = [PreviewCell(text[:_LONGEST_TEXT], role if text else "") for text, role in zip(texts, roles, strict=True)]
    return PreviewRow(number, cells)
