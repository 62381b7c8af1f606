"""JSON: every number in full, and each figure's data."""

from dataclasses import fields
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from tacostat.document import Figure, Report, Section, Table
from tacostat.document.bibliography import reference_text
from tacostat.render.cells import row_marks
from tacostat.render.numbering import Numbering
from tacostat.render.options import Job
from tacostat.work_budget import checked


def write(report: Report, job: Job) -> bytes:
    numbering = Numbering(report)
    content: dict[str, Any] = {
        "report": report.id,
        "title": report.title,
        "options": report.options,
        "direction": report.direction,
        "tables": [_header(table, numbering) | _table(table) for table in checked(report.tables)],
        "figures": [_header(figure, numbering) | _figure(figure) for figure in checked(report.figures)],
        "findings": [finding.sentence for finding in report.findings],
        "claims": [claim.to_dict() for claim in report.claims],
        "notes": report.notes,
    }
    content |= _stated(
        withheld=[withheld.to_dict() for withheld in report.withheld] or None,
        sources=report.sources or None,
        sections=[_section(section, numbering) for section in report.sections] or None,
        references=[{**_fields(entry), "text": reference_text(entry)} for entry in report.references] or None,
    )
    encoded = to_json(content, inf_nan_mode="strings", fallback=_from_numpy)
    # No mode spells infinity as a string and NaN as null. Only a report with both needs the walk.
    if b'"NaN"' not in encoded:
        return encoded
    if b'Infinity"' not in encoded:
        return to_json(content, inf_nan_mode="null", fallback=_from_numpy)
    plain = to_jsonable_python(content, inf_nan_mode="constants", fallback=_from_numpy)
    return to_json(_without_nan(plain), inf_nan_mode="strings")


def _header(item: Table | Figure, numbering: Numbering) -> dict[str, object]:
    return _stated(
        id=item.id,
        key=item.key,
        label=numbering.label(item),
        title=item.title,
        caption=item.caption,
        slice=item.scope.axes,
    )


def _table(table: Table) -> dict[str, object]:
    return {
        "index": table.index,
        "columns": table.columns,
        "data": table.data,
        "marks": row_marks(table),
        **_stated(spread=table.spread, signs=table.signs),
        **_stated(row_groups=table.row_headings and [heading.group for heading in table.row_headings]),
    }


def _figure(figure: Figure) -> dict[str, object]:
    plot = figure.plot()
    return {**_stated(series=figure.series), "kind": plot.kind, "data": _fields(plot)}


def _section(section: Section, numbering: Numbering) -> dict[str, object]:
    return {
        "title": section.title,
        "paragraphs": [numbering.plain(paragraph) for paragraph in section.paragraphs],
        "items": section.items,
        "for_authors": section.for_authors,
        "in_supplement": section.in_supplement,
    }


def _stated(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _fields(record: Any) -> dict[str, object]:
    return _stated(**{field.name: getattr(record, field.name) for field in fields(record)})


def _from_numpy(value: Any) -> object:
    return value.tolist()


def _without_nan(value: object) -> object:
    if isinstance(value, dict):
        return {name: _without_nan(item) for name, item in value.items()}
    if isinstance(value, list):
        if value and isinstance(value[0], list | dict):
            return [_without_nan(item) for item in value]
        return [item if item == item else None for item in value]
    return value if value == value else None
