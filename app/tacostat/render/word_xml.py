"""WordprocessingML for text and tables, as strings: python-docx's objects are slow on large tables."""

import math
import re
from collections.abc import Iterator, Sequence
from html import escape

from tacostat.document import Mark, Style, Table
from tacostat.render.cells import (
    LOOKS,
    body_length,
    column_headings,
    column_styles,
    group_starts,
    legend,
    printable,
    row_labels,
    row_marks,
    spanners,
)
from tacostat.render.typesetting import Typesetting, typeset
from tacostat.render.venues import WORD_PAGE
from tacostat.work_budget import checked

TEXT_WIDTH = 481.0
"""Points between the margins."""
PAGE_BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'

_TWIPS = 20
_WIDEST_GAP = 14.0
_LEFT = '<w:jc w:val="left"/>'
_CENTRE = '<w:jc w:val="center"/>'
_LONE_TILDE = re.compile(r"(?<!\S)~(?=[\s.,]|$)")
_BOLD = "<w:b/>"
_KEEP = "<w:keepNext/>"
_RULE = '<w:top w:val="single" w:sz="4" w:color="000000"/>'
_ROWS_KEPT_TOGETHER = 40

TABLE_STYLE = """<w:style w:type="table" w:customStyle="1" w:styleId="Results"><w:name w:val="Results"/>
<w:pPr><w:spacing w:before="10" w:after="10" w:line="240" w:lineRule="auto"/><w:jc w:val="right"/></w:pPr>
<w:rPr><w:sz w:val="16"/></w:rPr>
<w:tblPr><w:tblBorders><w:top w:val="single" w:sz="8" w:color="000000"/>
<w:bottom w:val="single" w:sz="8" w:color="000000"/></w:tblBorders>
<w:tblCellMar><w:left w:w="35" w:type="dxa"/><w:right w:w="35" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>"""


def run(text: str, *, bold: bool = False, fill: str = "") -> str:
    properties = ("<w:b/>" if bold else "") + (f'<w:shd w:val="clear" w:fill="{fill}"/>' if fill else "")
    opening = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{opening}<w:t xml:space="preserve">{_escaped(printable(text))}</w:t></w:r>'


def field(instruction: str, text: str) -> str:
    """Write a field, which Word renumbers when the tables are pasted into a paper."""
    return f'<w:fldSimple w:instr=" {instruction} ">{run(text)}</w:fldSimple>'


def paragraph(runs: str, style: str = "", *, keep_with_next: bool = False) -> str:
    properties = (f'<w:pStyle w:val="{style}"/>' if style else "") + (_KEEP if keep_with_next else "")
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def table_parts(table: Table, precision: int | None, *, coloured: bool) -> Iterator[str]:
    """Yield a table for each block of columns that fits the page, each followed by the caption and the legend."""
    setting = typeset(table, precision, WORD_PAGE, math.inf)
    layout = setting.layout
    note = run(f"{_legible(table.caption)}  ") + "".join(
        run(f" {entry.sample} ", bold=LOOKS[entry.mark].bold, fill=LOOKS[entry.mark].fill if coloured else "")
        + run(f" {entry.meaning}   ")
        for entry in legend(table, coloured=False)
    )
    gap = layout.gap_within(WORD_PAGE.width, _WIDEST_GAP)
    for block in layout.blocks:
        widths = [layout.label_width, *(layout.widths[column] for column in block)]
        rows = _Rows(setting, block, coloured)
        yield _table([round((width + gap) * _TWIPS) for width in widths], [*rows.head(), *rows.body()])
        yield paragraph(note, "Legend")


class _Rows:
    """The rows of one block of columns."""

    def __init__(self, setting: Typesetting, block: Sequence[int], coloured: bool) -> None:
        self._setting, self._table, self._block, self._coloured = setting, setting.table, block, coloured
        self._aligns = [_LEFT if style is Style.TEXT else "" for style in column_styles(setting.table)]
        self._size = "" if setting.size == 8 else f'<w:sz w:val="{2 * setting.size}"/>'

    def head(self) -> Iterator[str]:
        headings = column_headings(self._table)
        labels = [self._cell(self._table.stub, _KEEP + _LEFT, type_style=_BOLD)]
        labels += (self._cell(headings[i].label, _KEEP + self._aligns[i], type_style=_BOLD) for i in self._block)
        groups = spanners(headings[column] for column in self._block)
        above = [
            self._cell(group, _KEEP + _CENTRE, span=count, type_style=_BOLD) for group, count in [("", 1), *groups]
        ]
        for cells in (above, labels) if any(group for group, _ in groups) else (labels,):
            yield f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{''.join(cells)}</w:tr>"

    def body(self) -> Iterator[str]:
        setting, table = self._setting, self._table
        keep = _KEEP if len(table.index) <= _ROWS_KEPT_TOGETHER else ""
        groups, marks = group_starts(table), row_marks(table)
        for row, label in checked(enumerate(row_labels(table))):
            ruled = row in (0, body_length(table))
            if group := groups.get(row):
                span = len(self._block) + 1
                yield f"<w:tr>{self._cell(group, _KEEP + _LEFT, ruled, span=span, type_style='<w:i/>')}</w:tr>"
                ruled = False
            cells = [self._cell(label, keep + _LEFT, ruled)]
            for column in self._block:
                spread, sign = setting.spreads[row][column] if setting.spreads else "", setting.signs[row][column]
                text = " ".join(filter(None, (setting.values[row][column], "" if setting.stacked else spread)))
                text += sign and f"\xa0{sign}"
                under = spread if setting.stacked else ""
                cells.append(self._cell(text, keep + self._aligns[column], ruled, marks[row][column], under=under))
            yield f"<w:tr>{''.join(cells)}</w:tr>"

    def _cell(
        self,
        text: str,
        layout: str,
        ruled: bool = False,
        mark: Mark | None = None,
        *,
        span: int = 1,
        type_style: str = "",
        under: str = "",
    ) -> str:
        cell = f'<w:gridSpan w:val="{span}"/>' if span > 1 else ""
        cell += f"<w:tcBorders>{_RULE}</w:tcBorders>" if ruled else ""
        if mark:
            cell += f'<w:shd w:val="clear" w:fill="{LOOKS[mark].fill}"/>' if self._coloured else ""
            type_style = _BOLD if LOOKS[mark].bold else ""
        type_style += self._size
        return (
            f"<w:tc>{cell and f'<w:tcPr>{cell}</w:tcPr>'}<w:p>{layout and f'<w:pPr>{layout}</w:pPr>'}"
            f"<w:r>{type_style and f'<w:rPr>{type_style}</w:rPr>'}<w:t>{_escaped(_legible(printable(text)))}</w:t>"
            f"{under and f'<w:br/><w:t>{under}</w:t>'}</w:r></w:p></w:tc>"
        )


def _table(widths: Sequence[int], rows: Sequence[str]) -> str:
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="Results"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _legible(text: str) -> str:
    """Replace a lone tilde, which in small type looks like a minus sign."""
    return _LONE_TILDE.sub("≈", text)


def _escaped(text: str) -> str:
    return escape(text, quote=False)
