"""How a table is set on paper, in LaTeX and Word: the largest type and the plainest form in which it fits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from propcache.api import cached_property

from tacostat.document import Style, Table
from tacostat.render.cells import (
    Texts,
    body_length,
    column_headings,
    column_styles,
    group_starts,
    printable,
    row_labels,
    row_marks,
    row_signs,
    spanners,
    values_and_spreads,
)
from tacostat.render.fitting import even_runs, wrap
from tacostat.render.layout import Layout, lay_out, print_width
from tacostat.render.venues import Venue
from tacostat.work_budget import checked

_BOLD_GAIN = 0.15
_RULES = 24.0
_GAPS = {8: 6.0, 7: 3.5}
# Widths are estimated from above, so a table that seems a little too wide mostly fits.
_TOLERANCE = 1.07
_THIN_SPACE = 1.4
_FEWEST_ROWS = 5
_DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)


@dataclass(frozen=True, kw_only=True)
class Typesetting:
    table: Table
    values: Texts
    spreads: Texts | None
    signs: Texts
    size: int
    """Of the type, in points."""
    stacked: bool
    """Each spread stands under its value."""
    venue: Venue
    width: float
    """The room for the table itself."""

    def measure(self, text: str) -> float:
        return self.venue.type_widths[self.size] * print_width(text)

    def lines_of(self, text: str, width: float) -> int:
        return len(wrap(printable(text), width, self.measure))

    @property
    def line(self) -> float:
        """Points from one line to the next. Digits have no descenders, so stacked ones can stand close."""
        return round(self.size * (0.97 if self.stacked else 1.2), 1)

    @cached_property
    def layout(self) -> Layout:
        table, gap, headings = self.table, _GAPS[self.size], column_headings(self.table)
        widths = [self._column_width(column) for column in checked(range(len(table.columns)))]
        start = 0
        for group, count in spanners(headings):
            columns = range(start, start := start + count)
            own = sum(max(widths[column], self.measure(headings[column].label)) + gap for column in columns) - gap
            if (lacking := self.measure(group) - own) > 0:
                for column in columns:
                    widths[column] = max(widths[column], self.measure(headings[column].label)) + lacking / count
        short = replace(table, index=row_labels(table), columns=[heading.label for heading in headings])
        return lay_out(short, widths, room=self.width, gap=gap, measure=self.measure)

    @cached_property
    def head_height(self) -> float:
        headings, layout = column_headings(self.table), self.layout
        lines = [self.lines_of(heading.label, width) for heading, width in zip(headings, layout.widths, strict=True)]
        most = max([self.lines_of(self.table.stub, layout.label_width), *lines])
        return _RULES + self.line * (most + 1.5 * any(heading.group for heading in headings))

    @cached_property
    def row_heights(self) -> list[float]:
        table, layout, starts = self.table, self.layout, group_starts(self.table)
        heights = []
        for row, (label, cells) in checked(enumerate(zip(row_labels(table), table.data, strict=True))):
            texts = (self.lines_of(c, w) for c, w in zip(cells, layout.widths, strict=True) if isinstance(c, str))
            lines = max([self.lines_of(label, layout.label_width), *texts]) + self.is_stacked(row)
            heights.append(self.line * (lines + 1.3 * (row in starts)))
        return heights

    def row_runs(self, height: float) -> list[range]:
        """Give the rows of each piece, so that none is taller than this."""
        return even_runs(self.row_heights, max(height - self.head_height, _FEWEST_ROWS * self.line))

    def is_stacked(self, row: int) -> bool:
        return self.stacked and self.spreads is not None and any(self.spreads[row])

    def _column_width(self, column: int) -> float:
        values = [row[column] for row in self.values]
        is_best = [row[column] == "best" for row in row_marks(self.table)]
        bold = (1 + _BOLD_GAIN) * _widest([value for value, best in zip(values, is_best, strict=True) if best])
        sign = _widest([row[column] for row in self.signs])
        sign += _THIN_SPACE * bool(sign)
        spread = _widest([row[column].replace(" ", "") for row in self.spreads or ()])
        spread += 2 * _THIN_SPACE * bool(spread)
        body = len(values) if column_styles(self.table)[column] is Style.TEXT else body_length(self.table)
        value = max(_widest(values[:body]), bold)
        width = max(value + sign, spread) if self.stacked else value + spread + sign
        return self.venue.type_widths[self.size] * max(width, _widest(values[body:]))


def typeset(table: Table, precision: int | None, venue: Venue, height: float) -> Typesetting:
    """Choose the form that cuts the table into the fewest pieces, each no taller than `height` points."""
    values, spreads = values_and_spreads(table, precision)
    plainest = Typesetting(
        table=table,
        values=values,
        spreads=spreads,
        signs=row_signs(table),
        size=8,
        stacked=False,
        venue=venue,
        width=venue.width,
    )
    # A table that is a little too wide for one column looks lost across two.
    if venue.usually_two_columns and venue.column < plainest.layout.width < 1.25 * venue.column:
        narrow = replace(plainest, size=7, width=venue.column)
        if len(narrow.layout.blocks) == len(narrow.row_runs(height)) == 1:
            return narrow
    if len(plainest.layout.blocks) == len(plainest.row_runs(height)) == 1:
        return plainest
    forms = [plainest, replace(plainest, size=7)]
    if spreads is not None:
        forms += [replace(form, stacked=True) for form in forms]
    best = min(forms, key=lambda form: (len(form.layout.blocks), len(form.row_runs(height))))
    if len(best.layout.blocks) > 1 and venue.shrinks_to_fit:
        best = replace(forms[-1], width=_TOLERANCE * venue.width)
    if len(best.layout.blocks) == 1:
        return best
    # On a page that may be narrower than the venue's, small type would shrink too far.
    return (
        plainest
        if venue.has_columns
        else min(forms[:2], key=lambda form: len(form.layout.blocks) * len(form.row_runs(height)))
    )


def _widest(texts: Sequence[str]) -> float:
    """Measure the widest text. All digits are equally wide, so a column has few shapes to measure."""
    return max(map(print_width, set("\n".join(texts).translate(_DIGITS_AS_ZEROS).split("\n"))))
