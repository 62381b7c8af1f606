"""Plain text for a terminal. A table wider than the screen is cut into blocks of columns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from tacostat.document import Figure, Mark, Report, Style, Table
from tacostat.document.bibliography import reference_text
from tacostat.render import outline
from tacostat.render.cells import body_length, column_styles, legend, printable, row_marks, row_signs, row_texts
from tacostat.render.fitting import wrap
from tacostat.render.layout import lay_out
from tacostat.render.numbering import Numbering
from tacostat.render.options import Job, Terminal
from tacostat.work_budget import checked

_BEST_SIGN = "*"
_GAP = "  "
_NARROWEST = 40
_WIDEST_PROSE = 110
_BOLD = "1"
_ANSI: Mapping[Mark, str] = {
    "best": "1;94",
    "better": "1;94",
    "worse": "1;91",
    "weakly-better": "94",
    "weakly-worse": "91",
}


def write(report: Report, job: Job) -> bytes:
    report = outline.with_figures_named(report)
    screen = _Screen(job.terminal)
    numbering = Numbering(report)
    parts = [screen.title(report.title, "=")]
    for block in outline.outline(report, on_screen=True):
        match block:
            case outline.Heading(text) | outline.Supplement(text):
                parts.append(screen.title(text, "-"))
            case outline.Prose(paragraph):
                parts.append(screen.prose(numbering.plain(paragraph)))
            case outline.Bullets(items):
                parts.append("\n".join(screen.prose(item, "- ") for item in items))
            case outline.Bibliography(references):
                entries = (screen.prose(reference_text(entry), f"[{n}] ") for n, entry in enumerate(references, 1))
                parts.append("\n".join(entries))
            case Table() | Figure():
                parts.append(
                    f"{screen.paint(screen.prose(numbering.heading(block)), _BOLD)}\n{screen.prose(block.caption)}"
                )
                if isinstance(block, Table):
                    parts += screen.table(block, report.precision)
                else:
                    parts.append(screen.prose(outline.figure_hint(block)))
    return ("\n\n".join(parts) + "\n").encode()


def _columns_taken(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _pad(text: str, width: int, left: bool) -> str:
    width += len(text) - _columns_taken(text)
    return text.ljust(width) if left else text.rjust(width)


class _Screen:
    def __init__(self, terminal: Terminal) -> None:
        self.width = max(terminal.width, _NARROWEST)
        self.colour = terminal.colour

    def paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text

    def prose(self, text: str, opening: str = "") -> str:
        lines = wrap(printable(text), min(self.width, _WIDEST_PROSE) - len(opening), _columns_taken)
        return opening + f"\n{' ' * len(opening)}".join(lines)

    def title(self, text: str, rule: str) -> str:
        shown = self.prose(text)
        return f"{self.paint(shown, _BOLD)}\n{rule * max(map(_columns_taken, shown.splitlines()), default=0)}"

    def table(self, table: Table, precision: int | None) -> Iterator[str]:
        wordy = [style is Style.TEXT for style in column_styles(table)]
        columns, hangs = _signed_columns(table, precision)
        cell_widths = [max(map(_columns_taken, cells), default=0) for cells in columns]
        layout = lay_out(table, cell_widths, room=self.width, gap=len(_GAP), measure=_columns_taken)
        label_width, widths = int(layout.label_width), [int(width) for width in layout.widths]
        labels = [_lines(printable(label), label_width, True) for label in checked(table.index)]
        marks = row_marks(table)
        for block in layout.blocks:
            head = [_lines(printable(table.stub), label_width, True)]
            head += (_lines(printable(table.columns[i]), widths[i], wordy[i], hangs[i]) for i in block)
            sizes = [label_width, *(widths[i] for i in block)]
            cells = [labels, *([_lines(cell, widths[i], wordy[i]) for cell in columns[i]] for i in block)]
            if self.colour:
                for column, shown in zip(block, cells[1:], strict=True):
                    for row, row_mark in checked(enumerate(marks)):
                        if mark := row_mark[column]:
                            shown[row] = "\n".join(self.paint(line, _ANSI[mark]) for line in shown[row].split("\n"))
            rows = [_row(row, sizes) for row in zip(*cells, strict=True)]
            rule = _GAP.join("-" * size for size in sizes)
            body = body_length(table)
            footer = [rule, *rows[body:]] if table.footer else []
            yield "\n".join([self.paint(_row(head, sizes), _BOLD), rule, *rows[:body], *footer])
        if entries := legend(table, coloured=self.colour, bold=_BEST_SIGN):
            yield self.prose("; ".join(map(str, entries)))


def _signed_columns(table: Table, precision: int | None) -> tuple[list[Sequence[str]], list[int]]:
    """Give each column's cells, with signs padded so that digits align, and the room that those signs take."""
    texts, signs, marks = row_texts(table, precision), row_signs(table), row_marks(table)
    columns: list[Sequence[str]] = []
    hangs = []
    for column in range(len(table.columns)):
        tails = [
            f" {sign[column]}{_BEST_SIGN}".replace(f" {_BEST_SIGN}", _BEST_SIGN)
            if mark[column] == "best"
            else sign[column] and f" {sign[column]}"
            for sign, mark in zip(signs, marks, strict=True)
        ]
        hangs.append(max(map(len, tails), default=0))
        columns.append([row[column] + tail.ljust(hangs[-1]) for row, tail in zip(texts, tails, strict=True)])
    return columns, hangs


def _lines(text: str, width: int, left: bool, hang: int = 0) -> str:
    """Wrap and pad one cell. A heading that has the room leaves `hang` columns free above the signs."""
    if text.isascii() and len(text) <= width and not hang:
        return text.ljust(width) if left else text.rjust(width)
    lines = wrap(text, width, _columns_taken)
    tail = " " * min(hang, max(0, width - max(map(_columns_taken, lines))))
    return "\n".join(_pad(line + tail, width, left) for line in lines)


def _row(cells: Sequence[str], widths: Sequence[int]) -> str:
    joined = _GAP.join(cells)
    if "\n" not in joined:
        return joined.rstrip()
    return "\n".join(
        _GAP.join(part or " " * width for part, width in zip(line, widths, strict=True)).rstrip()
        for line in zip_longest(*(cell.split("\n") for cell in cells))
    )
