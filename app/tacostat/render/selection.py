"""The part of a report that was asked for, and a file name that says what it is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from tacostat.document import Figure, Report, Table
from tacostat.document.prose import listing
from tacostat.document.scope import slug
from tacostat.errors import InputError, unknown_name
from tacostat.render.cells import in_print_order
from tacostat.render.options import OutputOptions, PictureFormat

Item = TypeVar("Item", Table, Figure)

_VALUES_IN_A_NAME = 4
_LONGEST_STEM = 150


def select(report: Report, output: OutputOptions) -> Report:
    """Narrow a report to one table or figure. Notes, sources, the direction and a test's conclusion always stay."""
    figure = output.figure
    if output.format in get_args(PictureFormat):
        if output.table is not None:
            raise InputError(f"format={output.format} draws a figure. For a table, choose latex, xlsx or html.")
        figure = figure or _only_figure(report)
    elif output.whole:
        return report
    elif figure is not None and output.format in ("csv", "xlsx"):
        raise InputError(
            f"format={output.format} holds tables. For a figure, choose svg, pdf, png, or json for its data."
        )
    return replace(
        report,
        tables=named_items("table", output.table, report.tables),
        figures=named_items("figure", figure, report.figures),
        findings=[f for f in report.findings if output.format == "json" or f.kind in ("direction", "conclusion")],
        sections=(),
        references=(),
        highlights=(),
    )


def for_print(report: Report) -> Report:
    return replace(report, tables=[in_print_order(table) for table in report.tables])


def _only_figure(report: Report) -> str:
    ids = list(dict.fromkeys(figure.id for figure in report.figures))
    if not ids:
        raise InputError("This report has no figure for these results. Choose another format, such as html or xlsx.")
    if len(ids) > 1:
        raise InputError(f"Say which figure to draw, with the option figure: {listing(ids, limit=20, word='or')}.")
    return ids[0]


def named_items(kind: str, name: str | None, items: Sequence[Item]) -> list[Item]:
    """Find the tables or figures with this id or key."""
    if name is None:
        return []
    if found := [item for item in items if name in (item.id, item.key)]:
        return found
    choices = dict.fromkeys([item.id for item in items] + [item.key for item in items])
    message = unknown_name(kind, name, choices)
    raise InputError(message if items else f"{message} This report has no {kind} for these results.")


def file_stem(report: Report, output: OutputOptions) -> str:
    """Name the file of a report that `select` has narrowed, such as `mean-cec2017-d10-d30-m1-to-100`."""
    items: list[Table | Figure] = [*report.tables, *report.figures]
    parts = [report.id]
    if not output.whole or output.format in get_args(PictureFormat):
        for item_id in dict.fromkeys(item.id for item in items):
            parts.append(item_id.removeprefix(report.id).lstrip("-") if item_id.startswith(report.id) else item_id)
    if benchmark := report.options.get("benchmark"):
        parts.append(str(benchmark))
    scopes = {item.scope: None for item in items}
    metrics = list(dict.fromkeys(scope.metric for scope in scopes if scope.metric is not None))
    parts += metrics if len(metrics) <= _VALUES_IN_A_NAME else [f"{len(metrics)}-metrics"]
    parts += _axis("d", {scope.dimension for scope in scopes})
    parts += _axis("m", {scope.milestone for scope in scopes})
    return "-".join(slug(part) for part in parts if part)[:_LONGEST_STEM]


def _axis(letter: str, values: set[float | None] | set[int | None]) -> list[str]:
    stated = [f"{value:.12g}" for value in sorted(value for value in values if value is not None)]
    if len(stated) > _VALUES_IN_A_NAME:
        return [f"{letter}{stated[0]}-to-{stated[-1]}"]
    return [letter + value for value in stated]
