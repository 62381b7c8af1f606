"""Tables and figures as floats that fit a venue's pages.

A long table goes on in further floats, as longtable cannot be used in two columns.
"""

import math
import re
from collections.abc import Iterable

from tacostat.document import Figure, Report, Table
from tacostat.render.latex.escaping import escape, prose
from tacostat.render.latex.tabular import FittedTable, Piece, legend_line
from tacostat.render.layout import print_width
from tacostat.render.numbering import scoped_title, title_sentence
from tacostat.render.typesetting import typeset
from tacostat.render.venues import Venue

_SPACING = 20.0
_NOTE_LINE = 8.4
_NARROWEST_PAGE = 345.0
_WIDEST_GAP = 14.0
# It acts only on a page that is narrower than the venue's.
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
# The note is as wide as its table, unless that is very narrow and the note would take many lines.
_NARROWEST_NOTE, _LINES_OF_A_SHORT_NOTE = 0.7, 3
# Springer Nature's class wraps each table in a threeparttable, which clashes with \resizebox.
_PLAIN_TABLES = r"\ifdefined\tableorg\let\table\tableorg\let\endtable\endtableorg\fi"
# Keeps floats off the top of the current column. \suppressfloats would not hold those that are placed with "!".
NO_FLOAT_ABOVE = r"\global\csname @topnum\endcsname=-1\relax"


class Names:
    """A unique file name and label for each table and figure, also where file names ignore case."""

    def __init__(self, report: Report) -> None:
        self._report_id = report.id
        self._stems: dict[int, str] = {}
        for items in (report.tables, report.figures):
            taken: set[str] = set()
            for item in items:
                stem = re.sub(r"[^A-Za-z0-9]+", "-", item.key)
                while stem.casefold() in taken:
                    stem += "-2"
                taken.add(stem.casefold())
                self._stems[id(item)] = stem

    def stem(self, item: Table | Figure) -> str:
        return self._stems[id(item)]

    def label(self, item: Table | Figure) -> str:
        """Give an item's label. It has the report's id, so that one paper can hold tables of several reports."""
        stem = self.stem(item)
        name = stem if stem.startswith(self._report_id) else f"{self._report_id}-{stem}"
        return f"{'tab' if isinstance(item, Table) else 'fig'}:{name}"


def item_floats(
    item: Table | Figure, report: Report, label: str, venue: Venue, path: str, size: tuple[float, float] | None = None
) -> list[str]:
    """Write a table's floats, or the one of a figure whose picture is at `path`."""
    if isinstance(item, Table):
        return _table_floats(item, report, label, venue)
    return [_figure_float(item, label, venue, path, size)]


def _table_floats(table: Table, report: Report, label: str, venue: Venue) -> list[str]:
    """Write a table as floats, with its title as their caption, and its own caption and legend as a note."""
    marks = legend_line(table, coloured=report.coloured)
    note = " ".join(filter(None, (prose(table.caption), marks and f"{marks}.")))
    note_width = 1.05 * print_width(f"{table.caption} {'x' * 30 * bool(marks)}")

    def room_at(page: float, note: float) -> float:
        """The height that a title and a note of these widths leave for the table."""
        # A title's lines are not full.
        title_lines = math.ceil(venue.title_size / 6.5 * print_width(f"Table 10: {scoped_title(table)}") / page)
        title_height = 1.2 * venue.title_size * title_lines
        return venue.height - _SPACING - title_height - _NOTE_LINE * math.ceil(note_width / note)

    page = venue.width if venue.usually_two_columns else min(venue.width, _NARROWEST_PAGE)
    setting = typeset(table, report.precision, venue, room_at(page, page))
    environment = venue.environment("table", setting.layout.width)
    in_a_column = venue.has_columns and environment == "table"
    page = venue.column if in_a_column else page
    least = _NARROWEST_NOTE if note_width > _LINES_OF_A_SHORT_NOTE * setting.layout.width else 0
    show_box = rf"\edef\notewidth{{\ifdim\wd0<{least}\linewidth {least}\linewidth\else\the\wd0\fi}}\usebox0"
    room = room_at(page, min(page, max(setting.layout.width, least * page)))
    # The widths of small type are estimated a little too high, and its narrow gaps need all the room.
    filled = venue.width * (0.95 if setting.size == 8 else 1.03)
    gap = setting.layout.gap_within(venue.column if in_a_column else filled, _WIDEST_GAP)
    title = escape(scoped_title(table))
    floats: list[str] = []
    for group in _groups(FittedTable(setting, coloured=report.coloured).pieces(room), room):
        continued = rf"{{\small\tablename~\thetable: {title}, continued.\par}}\medskip"
        lines = [
            rf"{{{_PLAIN_TABLES}",
            rf"\begin{{{environment}}}[{venue.placement_of(environment)}]",
            r"\centering",
            continued if floats else f"\\caption{{{title}}}\n\\label{{{label}}}\\smallskip",
            rf"\linespread{{1}}\fontsize{{{setting.size}}}{{{setting.line}}}\selectfont",
            rf"\setlength{{\tabcolsep}}{{{gap / 2:.1f}pt}}\renewcommand{{\arraystretch}}{{1}}",
            "\\par\\medskip\n".join(f"\\sbox0{{{_SHRINK_TO_FIT}{{%\n{piece.latex}}}}}{show_box}" for piece in group),
            rf"\par\smallskip\parbox{{\notewidth}}{{\fontsize{{7}}{{{_NOTE_LINE}}}\selectfont {note}}}",
            rf"\end{{{environment}}}}}",
        ]
        floats.append("\n".join(lines))
    return floats


def _figure_float(figure: Figure, label: str, venue: Venue, path: str, size: tuple[float, float] | None) -> str:
    """Write a figure's float. Without the picture's `size` its file is not at hand, so a box stands in for it."""
    width, height = size or (venue.width, 0.0)
    environment = venue.environment("figure", width)
    if height > 0.7 * venue.height:
        limits = r"width=\linewidth,height=0.8\textheight,keepaspectratio"
        picture = rf"\includegraphics[{limits}]{{{path}}}"
    else:
        picture = rf"{_SHRINK_TO_FIT}{{\includegraphics{{{path}}}}}"
    if size is None:
        missing = escape(f"Save figure={figure.key} with format=pdf as {path} beside this file.")
        picture = rf"\IfFileExists{{{path}}}{{{picture}}}{{\fbox{{\parbox{{0.8\linewidth}}{{{missing}}}}}}}"
    title = escape(scoped_title(figure))
    lines = [
        rf"\begin{{{environment}}}[{venue.placement_of(environment)}]",
        r"\centering",
        picture,
        rf"\caption[{{{title}}}]{{{escape(title_sentence(figure))} {prose(figure.caption)}}}",
        # ACM asks for a description of each figure, for readers who cannot see it.
        *([rf"\ifdefined\Description\Description{{{title}}}\fi"] if venue.document_class == "acmart" else []),
        rf"\label{{{label}}}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _groups(pieces: Iterable[Piece], room: float) -> list[list[Piece]]:
    """Gather short pieces that can share a float."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if groups and sum(other.height for other in groups[-1]) + piece.height <= room:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


class FloatQueue:
    """LaTeX holds 52 floats that wait for a page. This empties the queue well before."""

    _MOST = 24

    def __init__(self) -> None:
        self._waiting = 0

    def admit(self, latex: str, floats: int = 1) -> str:
        """Give `latex`, which holds so many floats, after a page break if one is due."""
        due = self._waiting > 0 and self._waiting + floats > self._MOST
        self._waiting = floats if due else self._waiting + floats
        return f"\\clearpage\n{latex}" if due else latex
