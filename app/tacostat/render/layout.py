"""How a table's columns share the width of a page or a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tacostat.document import Style, Table
from tacostat.render.cells import column_styles, printable
from tacostat.render.fitting import Measure, even_runs

_WIDEST_LABEL = 0.36
_NARROWEST_TEXT = 0.2
_HEADER_LINES = 3

# Points, for Computer Modern at 8 pt: the widest of the usual text fonts, rounded up.
_POINTS = {
    **dict.fromkeys("ijl.,:;'!|[] ", 2.9),
    **dict.fromkeys("ftrsI()-", 3.4),
    **dict.fromkeys("0123456789acegoz/*–", 4.25),
    **dict.fromkeys("bdhknpquvxyJS_", 4.8),
    **dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw+−±=<>&#@~", 6.65),
    **dict.fromkeys("mM%", 7.8),
}


@lru_cache(maxsize=4096)
def print_width(text: str) -> float:
    """Estimate a text's width in points, at the 8 pt in which printed tables are set."""
    return sum(_POINTS.get(character) or _other_width(character) for character in text)


def _other_width(character: str) -> float:
    """Estimate a rare character's width. Beyond Latin, Greek, Cyrillic and common symbols, LaTeX prints its code."""
    return 9.5 if character < "\u0460" or "\u1e00" <= character < "\u2300" else 48.0


@dataclass(frozen=True, slots=True)
class Layout:
    """Whatever is wider than its column wraps. Each block of columns repeats the row labels and the proposal."""

    label_width: float
    widths: Sequence[float]
    blocks: Sequence[Sequence[int]]
    gap: float

    @property
    def width(self) -> float:
        return self.label_width + max(sum(self.widths[i] + self.gap for i in block) for block in self.blocks)

    def gap_within(self, room: float, widest: float) -> float:
        """Widen the gap to use what the columns leave of the room."""
        return min(widest, self.gap + max(0, room - self.width) / max(1, *map(len, self.blocks)))


def lay_out(table: Table, cell_widths: Sequence[float], *, room: float, gap: float, measure: Measure) -> Layout:
    """Share the room among columns, given each one's widest cell. Numbers never wrap; names and sentences may."""
    labels = max(measure(printable(label)) for label in {table.stub, *table.index})
    label_width = min(labels, room * _WIDEST_LABEL)
    left = room - label_width
    names = [printable(name) for name in table.columns]
    wordy = [column for column, style in enumerate(column_styles(table)) if style is Style.TEXT]
    short = measure("Accumulated")
    roomy = [min(measure(name), left - gap) for name in names]
    tight = [min(name, max(short, name / _HEADER_LINES)) for name in roomy]
    layouts = []
    for headings in (roomy, tight):
        widths = _with_text_shared(list(map(max, cell_widths, headings)), wordy, left - gap * len(names), room)
        blocks = _blocks([width + gap for width in widths], left, table.proposal)
        layouts.append(Layout(label_width, widths, blocks, gap))
    # Headings wrap only where that saves a block.
    return min(layouts, key=lambda layout: len(layout.blocks))


def _blocks(widths: Sequence[float], room: float, pinned: int | None) -> list[list[int]]:
    """Cut the columns into blocks that fit. The pinned one is in each, at the end that it is nearer to."""
    others = [column for column in range(len(widths)) if column != pinned]
    if pinned is None or sum(widths) <= room or widths[pinned] + max(widths) > room:
        return [list(run) for run in even_runs(widths, room)]
    runs = even_runs([widths[column] for column in others], room - widths[pinned])
    blocks = [others[run.start : run.stop] for run in runs]
    return [[*block, pinned] if 2 * pinned > len(others) else [pinned, *block] for block in blocks]


def _with_text_shared(widths: list[float], wordy: Sequence[int], left: float, room: float) -> list[float]:
    """Share what the numbers leave among the columns of text, the narrowest first."""
    spare = left - sum(widths) + sum(widths[column] for column in wordy)
    for done, column in enumerate(sorted(wordy, key=widths.__getitem__)):
        # Rounded down, so that the shares cannot add up to a hair more than the room.
        widths[column] = min(widths[column], max(spare // (len(wordy) - done), room * _NARROWEST_TEXT))
        spare -= widths[column]
    return widths
