"""Tables and paragraphs as HTML, for the pages and for the HTML export. static/report.css styles them."""

from html import escape

from markupsafe import Markup

from tacostat.document import Cite, Mark, Paragraph, Ref, Style, Table
from tacostat.render.cells import (
    LOOKS,
    body_length,
    column_headings,
    column_styles,
    group_starts,
    in_print_order,
    legend,
    printable,
    row_labels,
    row_marks,
    row_signs,
    row_texts,
    spanners,
)
from tacostat.render.numbering import Numbering, anchor, scoped_title
from tacostat.work_budget import checked

_ROWS_IN_FULL = 45
_LONG_LABEL = 24


def table_html(table: Table, precision: int | None) -> Markup:
    """Write the table in a box that scrolls, and the legend of its marks."""
    table = in_print_order(table)
    signs, labels = row_signs(table), row_labels(table)
    # Under grouped headings the columns differ in kind, and only those with signs leave room for them.
    unsigned = [bool(table.column_headings) and not any(row[i] for row in signs) for i in range(len(table.columns))]
    kinds = [
        "text" if style is Style.TEXT else "unsigned" * bare
        for style, bare in zip(column_styles(table), unsigned, strict=True)
    ]
    rows = [
        f'<tr><th scope="row">{_text(label)}</th>{"".join(map(_cell, texts, marks, row_sign, kinds))}</tr>\n'
        for label, texts, marks, row_sign in checked(
            zip(labels, row_texts(table, precision, escape), row_marks(table), signs, strict=True)
        )
    ]
    for row, group in group_starts(table).items():
        heading = f'<tr><th scope="rowgroup" colspan="{len(kinds) + 1}"><span>{_text(group)}</span></th></tr>'
        rows[row] = f"{'</tbody><tbody>' if row else ''}{heading}{rows[row]}"
    body = body_length(table)
    foot = f"<tfoot>{''.join(rows[body:])}</tfoot>" if table.footer else ""
    has_long_labels = any(len(label) > _LONG_LABEL for label in labels)
    box = _class("table-scroll", "long" if len(rows) > _ROWS_IN_FULL else "", "long-labels" if has_long_labels else "")
    return Markup(
        '<div class="report-table">'
        f'<div{box} tabindex="0" role="group" aria-label="{_text(scoped_title(table))}">'
        f"<table{_class('signed' if any(map(any, signs)) else '')}>"
        f"<thead>{_head(table, kinds)}</thead>\n<tbody>{''.join(rows[:body])}</tbody>{foot}"
        f"</table></div>{_legend(table)}</div>"
    )


def paragraph_html(paragraph: Paragraph, numbering: Numbering) -> Markup:
    """Write the inside of a <p>, with links to the tables, figures and references that it names."""
    return Markup("".join(_part(part, numbering) for part in paragraph))


def _head(table: Table, kinds: list[str]) -> str:
    headings = column_headings(table)
    corner = f'<th scope="col" class="text">{_text(table.stub)}</th>' if table.stub else "<td></td>"
    labels = "".join(
        f'<th scope="col"{_class(kind)}>{_text(heading.label)}</th>'
        for heading, kind in zip(headings, kinds, strict=True)
    )
    if not any(heading.group for heading in headings):
        return f"<tr>{corner}{labels}</tr>"
    groups = "".join(
        f'<th scope="colgroup" colspan="{count}">{_text(group)}</th>' if group else f'<td colspan="{count}"></td>'
        for group, count in spanners(headings)
    )
    return f'<tr class="spanners"><td></td>{groups}</tr><tr>{corner}{labels}</tr>'


def _part(part: str | Ref | Cite, numbering: Numbering) -> str:
    if isinstance(part, Ref):
        return f'<a href="#{escape(anchor(numbering.items[part.key]))}">{numbering.spell(part)}</a>'
    if isinstance(part, Cite):
        links = (f'<a href="#reference-{escape(key)}">{numbering.citations[key]}</a>' for key in part.keys)
        return f"[{', '.join(links)}]"
    return _text(part)


def _cell(text: str, mark: Mark | None, sign: str, kind: str) -> str:
    if not (mark or sign or kind):
        return f"<td>{text}</td>"
    if mark and LOOKS[mark].bold:
        text = f"<strong>{text}</strong>"
    if sign:
        text += f'<span class="sign"> {escape(sign)}</span>'
    return f"<td{_class(kind, mark)}>{text}</td>"


def _legend(table: Table) -> str:
    entries = "".join(
        f'<li><span class="swatch {entry.mark}">{entry.sample}</span> {entry.meaning}</li>' for entry in legend(table)
    )
    return f'<ul class="table-legend" aria-label="Marks">{entries}</ul>' if entries else ""


def _class(*names: str | None) -> str:
    joined = " ".join(filter(None, names))
    return f' class="{joined}"' if joined else ""


def _text(text: str) -> str:
    return escape(printable(text))
