"""A table as booktabs tabulars: whole, or cut into pieces that each fit a page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tacostat.document import Mark, Style, Table
from tacostat.render.cells import (
    LOOKS,
    body_length,
    column_headings,
    column_styles,
    group_starts,
    legend,
    row_labels,
    row_marks,
    row_signs,
    spanners,
    values_and_spreads,
)
from tacostat.render.latex.escaping import escape, guarded
from tacostat.render.typesetting import Typesetting
from tacostat.work_budget import checkpoint

_SCIENTIFIC = (Style.VALUE, Style.P_VALUE)
_COLOURS: Mapping[Mark, str] = {
    "best": "blue",
    "better": "blue",
    "worse": "red!80!black",
    "weakly-better": "blue!60",
    "weakly-worse": "red!60!black!70",
}


@dataclass(frozen=True, slots=True)
class Piece:
    latex: str
    height: float


def bare_tabular(table: Table, precision: int | None) -> str:
    """Write one tabular that needs booktabs alone. Marks keep their weight and signs, but not their colour."""
    (values, spreads), signs, marks = values_and_spreads(table, precision), row_signs(table), row_marks(table)
    lines = []
    for row, (label, cells) in enumerate(zip(table.index, table.data, strict=True)):
        shown = [
            _weighted(escape(value) if isinstance(cell, str) else _number(value), marks[row][column])
            + _tail(spreads[row][column] if spreads else "", signs[row][column])
            for column, (cell, value) in enumerate(zip(cells, values[row], strict=True))
        ]
        lines += [r"\midrule"] * (0 < row == body_length(table)) + [_row([escape(label), *shown])]
    head = _row([escape(table.stub) or "{}", *map(escape, table.columns)])
    return _tabular(f"l{''.join(_bare_alignments(table, values, signs))}", [head], lines)


def legend_line(table: Table, *, coloured: bool) -> str:
    """Explain the marks that the table's own signs do not. Colour only repeats a sign or a weight."""
    colours, entries = _marks_in_colour(table, coloured), legend(table, coloured=False, bold="Bold")
    samples = (_coloured(_weighted(escape(e.sample), e.mark), e.mark if e.mark in colours else None) for e in entries)
    return "; ".join(f"{sample}: {entry.meaning}" for sample, entry in zip(samples, entries, strict=True))


def _marks_in_colour(table: Table, coloured: bool) -> set[Mark]:
    """Choose the marks to colour. Beside verdicts the best value is only bold, or blue would mean two things."""
    used = {mark for row in table.marks or () for mark in row if mark} if coloured else set()
    return used - {"best"} or used


class FittedTable:
    """A table as it is typeset. A column with spreads or signs is two in LaTeX, so that its values line up."""

    def __init__(self, setting: Typesetting, *, coloured: bool) -> None:
        self._setting, self._colours = setting, _marks_in_colour(setting.table, coloured)
        self._table = table = setting.table
        self._marks, self._labels, self._groups = row_marks(table), row_labels(table), group_starts(table)
        self._wordy = [style is Style.TEXT for style in column_styles(table)]
        tails = [] if setting.stacked else [*setting.signs, *(setting.spreads or [])]
        self._signed = [any(column) for column in zip(*setting.signs, strict=True)]
        self._spans = [
            1 + (not wordy and any(row[column] for row in tails)) for column, wordy in enumerate(self._wordy)
        ]

    def pieces(self, room: float) -> Iterator[Piece]:
        """Yield the tabulars block by block, and each block from top to bottom."""
        setting, runs = self._setting, self._setting.row_runs(room)
        for block in setting.layout.blocks:
            kinds = ("l" if self._wordy[column] else "r@{}l" if self._spans[column] == 2 else "r" for column in block)
            spec, head = f"@{{}}l{''.join(kinds)}@{{}}", self._head(block)
            for run in runs:
                lines = [line for row in run for line in self._lines(row, block, row == run.start)]
                height = setting.head_height + sum(setting.row_heights[run.start : run.stop])
                yield Piece(_tabular(spec, head, lines), height)

    def _head(self, block: Sequence[int]) -> list[str]:
        layout, every = self._setting.layout, column_headings(self._table)
        headings = [every[column] for column in block]
        names = []
        for column, heading in zip(block, headings, strict=True):
            ragged = r"\raggedright" if self._wordy[column] else r"\centering"
            name = self._boxed(heading.label, layout.widths[column], "b", ragged)
            names.append(self._across(column, name, block))
        labels = _row([self._boxed(self._table.stub, layout.label_width, "b") or "{}", *names])
        if not any(heading.group for heading in headings):
            return [labels]
        groups, rules, start, first = ["{}"], "", 0, 2
        for group, count in spanners(headings):
            span = sum(self._spans[column] for column in block[start : start + count])
            start += count
            is_last = start == len(block)
            groups.append(rf"\multicolumn{{{span}}}{{c{'@{}' * is_last}}}{{{escape(group)}}}")
            rules += rf"\cmidrule({'l' if is_last else 'lr'}){{{first}-{first + span - 1}}}" if group else ""
            first += span
        return [_row(groups), rules, labels]

    def _lines(self, row: int, block: Sequence[int], opens_piece: bool) -> Iterator[str]:
        checkpoint()
        setting = self._setting
        if row == body_length(self._table) and not opens_piece:
            yield r"\midrule"
        if group := self._groups.get(row):
            span = 1 + sum(self._spans[column] for column in block)
            space = "" if opens_piece else r"\addlinespace[2pt]"
            yield rf"{space}\multicolumn{{{span}}}{{@{{}}l}}{{\itshape {escape(group)}}} \\"
        label = self._boxed(self._labels[row], setting.layout.label_width)
        yield _row([label, *(self._cell(row, column, block) for column in block)]) + "[-1pt]" * setting.is_stacked(row)
        if setting.spreads and setting.is_stacked(row):
            small = rf"\fontsize{{{setting.size - 1}}}{{0}}\selectfont "
            yield _row(["{}", *(small + _number(setting.spreads[row][column]) for column in block)]) + "[1pt]"

    def _cell(self, row: int, column: int, block: Sequence[int]) -> str:
        setting, mark = self._setting, self._marks[row][column]
        value, sign = setting.values[row][column], setting.signs[row][column]
        colour = mark if mark in self._colours else None
        if isinstance(self._table.data[row][column], str):
            boxed = self._boxed(value, setting.layout.widths[column], mark=mark, sign=sign)
            return self._across(column, _coloured(boxed, colour), block)
        shown = _weighted(_number(value), mark)
        tail = _tail(setting.spreads[row][column] if setting.spreads and not setting.stacked else "", sign)
        if setting.stacked and self._signed[column]:
            tail = rf"\makebox[1em][l]{{{tail}}}"
        if self._spans[column] == 1:
            return _coloured(shown + tail, colour)
        return f"{_coloured(shown, colour)} & {tail and _coloured(tail, colour)}"

    def _across(self, column: int, latex: str, block: Sequence[int]) -> str:
        if self._spans[column] == 1:
            return latex
        return rf"\multicolumn{{2}}{{c{'@{}' * (column == block[-1])}}}{{{latex}}}"

    def _boxed(
        self,
        text: str,
        width: float,
        position: str = "t",
        ragged: str = r"\raggedright",
        *,
        mark: Mark | None = None,
        sign: str = "",
    ) -> str:
        """Write text, in a box that wraps if it is wider than its column."""
        setting = self._setting
        widest_word = width / setting.venue.type_widths[setting.size]
        if setting.lines_of(text, width) == 1:
            return _weighted(escape(text, widest_word + 1), mark) + _tail("", sign)
        shown = _weighted(escape(text, widest_word * (0.85 if mark else 0.97)), mark) + _tail("", sign)
        return rf"\parbox[{position}]{{{width:.0f}pt}}{{{ragged}\strut {shown}\strut}}"


def _bare_alignments(table: Table, texts: Sequence[Sequence[str]], signs: Sequence[Sequence[str]]) -> list[str]:
    """Align each column: left for scientific numbers, which leaves room for exponents and signs."""
    signed = [any(column) for column in zip(*signs, strict=True)] or [False] * len(table.columns)
    negative = {column for row in texts for column, text in enumerate(row) if text.startswith("-")}
    return [
        "l" if signed[column] or style is Style.TEXT or (style in _SCIENTIFIC and column not in negative) else "r"
        for column, style in enumerate(column_styles(table))
    ]


def _number(text: str) -> str:
    if text.isascii() and text[:1].isdigit():
        return text
    spelt = text.replace("∞", r"$\infty$").replace("−", "$-$").replace("–", "--").replace("± ", r"$\pm$\,")
    spelt = spelt.replace("<", "$<$").replace(" ", r"\,")
    return f"$-${spelt[1:]}" if text.startswith("-") else spelt


def _tail(spread: str, sign: str) -> str:
    """Write the spread and the sign that follow a value."""
    return (spread and rf"\,{_number(spread)}") + (sign and rf"\,{'$+$' if sign == '+' else escape(sign)}")


def _weighted(latex: str, mark: Mark | None) -> str:
    return rf"\textbf{{{latex}}}" if mark and LOOKS[mark].bold else latex


def _coloured(latex: str, mark: Mark | None) -> str:
    if mark and latex.startswith(r"\parbox"):
        return latex.replace(r"\strut ", rf"\strut\color{{{_COLOURS[mark]}}}", 1)
    return rf"\textcolor{{{_COLOURS[mark]}}}{{{latex}}}" if mark else latex


def _row(cells: Sequence[str]) -> str:
    return rf"{guarded(' & '.join(cells))} \\"


def _tabular(spec: str, head: Sequence[str], lines: Sequence[str]) -> str:
    return "\n".join(
        [rf"\begin{{tabular}}{{{spec}}}", r"\toprule", *head, r"\midrule", *lines, r"\bottomrule", r"\end{tabular}"]
    )
