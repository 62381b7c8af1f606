"""How a table's numbers and marks read, whatever the format."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from typing import TypeGuard

from tacostat.document import Cell, Mark, Style, Table
from tacostat.document.prose import fixed_text, p_value_text, ratio_text
from tacostat.document.table import Heading
from tacostat.render.digits import Contrast, fixed_texts, result_texts, spread_text
from tacostat.work_budget import checked

MISSING = "–"

Texts = list[list[str]]


@dataclass(frozen=True, slots=True)
class Look:
    """Colour never stands alone: each mark also has a sign or a weight."""

    meaning: str
    colour: str
    fill: str
    sign: str = ""
    bold: bool = False


LOOKS: Mapping[Mark, Look] = {
    "best": Look("best", "blue", "CFE0FA", bold=True),
    "better": Look("better", "blue", "A9C7F5", "+"),
    "worse": Look("worse", "red", "F5B3AB", "−"),
    "weakly-better": Look("better, on weak evidence", "pale blue", "E3EDFC", "(+)"),
    "weakly-worse": Look("worse, on weak evidence", "pale red", "FCE6E3", "(−)"),
}

_OWN_SIGNS: Mapping[Mark | None, str] = {None: "", **{mark: look.sign for mark, look in LOOKS.items()}}
_GIVEN_SIGNS = {"-": "−"}
# Controls, the marks that reverse the direction of text, and the code points that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Put text on one line, and spell out what a terminal would obey or XML would refuse, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0] in "\t\n\r" else ascii(match[0])[1:-1], text)


def column_styles(table: Table) -> Sequence[Style]:
    return [table.style] * len(table.columns) if isinstance(table.style, Style) else table.style


def in_print_order(table: Table) -> Table:
    """Put a tally of signs in the order of wins, ties and losses. The formats for programs have +, - and ~."""
    if list(table.index[-3:]) != ["+", "-", "~"]:
        return table
    *others, losses, ties = range(len(table.index))
    return table.with_rows([*others, ties, losses])


def body_length(table: Table) -> int:
    return len(table.index) - len(table.footer)


def row_styles(table: Table) -> list[Sequence[Style]]:
    return [column_styles(table)] * body_length(table) + [[style] * len(table.columns) for style in table.footer]


def row_marks(table: Table) -> Sequence[Sequence[Mark | None]]:
    return table.marks or [[None] * len(table.columns)] * len(table.index)


def row_signs(table: Table) -> list[list[str]]:
    """Give the sign that follows each value: the table's own, or else its mark's."""
    if table.signs is None:
        return [list(map(_OWN_SIGNS.__getitem__, marks)) for marks in row_marks(table)]
    return [
        [_GIVEN_SIGNS.get(sign, sign) if sign else _OWN_SIGNS[mark] for sign, mark in zip(signs, marks, strict=True)]
        for signs, marks in zip(table.signs, row_marks(table), strict=True)
    ]


def column_headings(table: Table) -> Sequence[Heading]:
    return table.column_headings or [Heading("", name) for name in table.columns]


def row_labels(table: Table) -> list[str]:
    """The labels for a format that shows the groups of `group_starts`."""
    short = [heading.label for heading in table.row_headings or ()][: body_length(table)]
    return [*short, *table.index[len(short) :]]


def group_starts(table: Table) -> dict[int, str]:
    """The name of each group of rows, by its first row."""
    groups = [heading.group for heading in table.row_headings or ()][: body_length(table)]
    return {row: group for row, group in enumerate(groups) if group and (row == 0 or group != groups[row - 1])}


def spanners(headings: Iterable[Heading]) -> list[tuple[str, int]]:
    """The group and the length of each run of neighbouring columns."""
    return [(group, len(list(run))) for group, run in groupby(heading.group for heading in headings)]


def row_texts(table: Table, precision: int | None, escape: Callable[[str], str] = str) -> list[list[str]]:
    """Spell each cell with its spread. `escape` sees all but plain numbers, which no format alters."""
    values, spreads = values_and_spreads(table, precision, escape)
    if spreads is None:
        return values
    return [
        [f"{value} {spread}" if spread else value for value, spread in zip(*row, strict=True)]
        for row in zip(values, spreads, strict=True)
    ]


def values_and_spreads(
    table: Table, precision: int | None, escape: Callable[[str], str] = str
) -> tuple[Texts, Texts | None]:
    """Spell each cell's value, and apart from it its spread: "± 0.5", "(0.5)" or nothing."""
    spellers = {
        style: _speller(style, precision, table.alpha, escape) for style in {*column_styles(table), *table.footer}
    }
    by_column = [spellers[style] for style in column_styles(table)]
    by_row = [by_column] * body_length(table) + [[spellers[style]] * len(by_column) for style in table.footer]
    values = [
        [spell(cell) for spell, cell in zip(row_spellers, row, strict=True)]
        for row_spellers, row in checked(zip(by_row, table.data, strict=True))
    ]
    if precision is None:
        _follow_the_data(table, values)
    if table.spread is None:
        return values, None
    form = "({})" if table.spread_in_brackets else f"{escape('±')} {{}}"

    def spread_of(value: str, spread: float | None, spell: Callable[[Cell], str]) -> str:
        if spread is None or spread != spread:
            return ""
        return form.format(spread_text(spread, value) if precision is None and spread < math.inf else spell(spread))

    return values, [list(map(spread_of, *row)) for row in checked(zip(values, table.spread, by_row, strict=True))]


def _follow_the_data(table: Table, texts: Texts) -> None:
    """Spell the results and the fixed-point numbers again, each beside those that it is compared with."""
    marks, signs = row_marks(table), table.signs
    for style, cells in checked(_compared_cells(table)):
        if style not in (Style.VALUE, Style.FIXED) or not cells:
            continue
        finite = [(row, column, cell) for row, column in cells if _is_finite(cell := table.data[row][column])]
        values = [cell for _, _, cell in finite]
        is_best = [marks[row][column] == "best" for row, column, _ in finite]
        contrasts: list[Contrast] = []
        if any(is_best):
            contrasts.append((_where(is_best), _where(not best for best in is_best)))
        if signs and table.proposal is not None:
            signed = _where(signs[row][column] in ("+", "-") for row, column, _ in finite)
            contrasts.append((_where(column == table.proposal for _, column, _ in finite), signed))
        if style is Style.FIXED:
            decimals = table.decimals if isinstance(table.decimals, int) else table.decimals[cells[0][1]]
            spelt = fixed_texts(values, decimals, contrasts)
        else:
            spreads = [table.spread[row][column] for row, column, _ in finite] if table.spread else []
            spelt = result_texts(values, [spread for spread in spreads if _is_finite(spread)], contrasts)
        for (row, column, _), text in zip(finite, spelt, strict=True):
            texts[row][column] = text


def _compared_cells(table: Table) -> Iterator[tuple[Style, list[tuple[int, int]]]]:
    """List the sets of cells that a reader compares: rows, or columns where these differ in kind or hold the marks."""
    rows, columns, styles = range(body_length(table)), range(len(table.columns)), row_styles(table)
    marks = row_marks(table)[: len(rows)]
    down = not isinstance(table.style, Style) or len(columns) == 1
    if table.marks and not all("best" in row for row in marks):
        down |= all("best" in column for column in zip(*marks, strict=True))
    if down:
        for column, style in enumerate(column_styles(table)):
            yield style, [(row, column) for row in rows]
    for row in range(len(rows) if down else 0, len(table.index) if columns else 0):
        yield styles[row][0], [(row, column) for column in columns]


def _is_finite(cell: Cell) -> TypeGuard[float]:
    return cell is not None and not isinstance(cell, str) and math.isfinite(cell)


def _where(flags: Iterable[bool]) -> list[int]:
    return [index for index, flag in enumerate(flags) if flag]


def _speller(style: Style, precision: int | None, alpha: float, escape: Callable[[str], str]) -> Callable[[Cell], str]:
    number = _number_speller(style, precision, alpha)
    escaped = escape if escape is str else cache(escape)
    # Below this a p-value may be spelt with "<", which needs escaping.
    least = 0.001 if style is Style.P_VALUE else -math.inf

    def spell(cell: Cell) -> str:
        if isinstance(cell, str):
            return escaped(printable(cell))
        if cell is None or cell != cell:
            return escaped(MISSING)
        if least < cell < math.inf:
            return number(cell)
        return escaped(fixed_text(cell) if math.isinf(cell) else number(cell))

    return spell


def _number_speller(style: Style, precision: int | None, alpha: float) -> Callable[[float], str]:
    match style:
        case Style.VALUE:
            return f"{{:z.{precision or 0}e}}".format
        case Style.RATIO if precision is None:
            return ratio_text
        case Style.FIXED | Style.RATIO:
            return lambda value: fixed_text(value, precision or 0)
        case Style.P_VALUE:
            return lambda value: p_value_text(value, precision, alpha)
        case Style.PERCENT:
            return lambda value: fixed_text(value, 1)
        case Style.COUNT | Style.TEXT:
            return "{:z.12g}".format


@dataclass(frozen=True, slots=True)
class LegendEntry:
    mark: Mark
    sample: str
    """The sign or the weight; the colour's name where the table has signs of its own, which its caption explains."""
    meaning: str

    def __str__(self) -> str:
        return f"{self.sample}: {self.meaning}"


def legend(table: Table, *, coloured: bool = True, bold: str = "bold") -> list[LegendEntry]:
    """The marks that the table uses."""
    used = with_own_sign = set(chain.from_iterable(table.marks or ()))
    if table.marks and table.signs:
        pairs = zip(chain.from_iterable(table.marks), chain.from_iterable(table.signs), strict=True)
        with_own_sign = {mark for mark, sign in pairs if not sign}
    entries = []
    for mark, look in LOOKS.items():
        if mark in used and look.bold:
            entries.append(LegendEntry(mark, bold, look.meaning))
        elif mark in with_own_sign:
            entries.append(LegendEntry(mark, look.sign, look.meaning))
        elif mark in used and coloured:
            entries.append(LegendEntry(mark, look.colour, look.meaning))
    return entries
