"""The pages of the journals and proceedings: their room, type, floats and bibliography."""

from collections.abc import Mapping
from dataclasses import dataclass

from tacostat.document import VenueName

# The width of text at each type size, relative to Computer Modern at 8 pt. Its smaller sizes are drawn wider.
_COMPUTER_MODERN = {8: 1.0, 7: 0.94}
_TIMES = {8: 0.96, 7: 0.85}


@dataclass(frozen=True, kw_only=True)
class Venue:
    """Lengths are in points. Where a class has several layouts, they are those of the narrowest in common use."""

    width: float
    height: float
    column: float = 240.0
    """The width of a small figure and, in two columns, of a column."""
    has_columns: bool = True
    """Whether the class has a layout in two columns."""
    usually_two_columns: bool = False
    placement: str = "!htbp"
    type_widths: Mapping[int, float]
    shrinks_to_fit: bool = True
    """Whether a table that turns out too wide is scaled down, as in LaTeX."""
    title_size: int = 10
    """Of a table's title, in points."""
    serif_figures: bool = False
    document_class: str = "article"
    class_options: str = ""
    bibliography_style: str = "unsrt"
    """Empty where the class chooses it."""

    def environment(self, name: str, width: float) -> str:
        """Name the float for something of this width: a wide one spans both columns."""
        return f"{name}*" if self.has_columns and width > self.column else name

    def placement_of(self, environment: str) -> str:
        """Give a float's placement. Those across two columns keep to LaTeX's limits, so as not to overfill a page."""
        return f"{self.placement.strip('!p')}p" if environment.endswith("*") else self.placement


VENUES: Mapping[VenueName, Venue] = {
    # In the narrowest one-column classes, 345 pt, a table of the full width shrinks to three quarters.
    "plain": Venue(width=460, height=548, title_size=12, type_widths=_COMPUTER_MODERN),
    "ieee": Venue(
        width=516,
        height=660,
        column=252,
        usually_two_columns=True,
        placement="!t",
        type_widths=_TIMES,
        serif_figures=True,
        document_class="IEEEtran",
        class_options="journal",
        bibliography_style="IEEEtran",
    ),
    "elsevier": Venue(
        width=345,
        height=548,
        column=252,
        type_widths=_COMPUTER_MODERN,
        serif_figures=True,
        document_class="elsarticle",
        class_options="preprint",
        bibliography_style="elsarticle-num",
    ),
    "springer": Venue(
        width=372,
        height=548,
        column=216,
        type_widths=_COMPUTER_MODERN,
        document_class="sn-jnl",
        class_options="pdflatex,sn-mathphys-num",
        bibliography_style="",
    ),
    "lncs": Venue(
        width=347,
        height=548,
        has_columns=False,
        type_widths=_COMPUTER_MODERN,
        serif_figures=True,
        document_class="llncs",
        bibliography_style="splncs04",
    ),
    "acm": Venue(
        width=506,
        height=615,
        column=241,
        usually_two_columns=True,
        placement="!t",
        type_widths=_COMPUTER_MODERN,
        serif_figures=True,
        document_class="acmart",
        class_options="sigconf,nonacm,balance=false",
        bibliography_style="ACM-Reference-Format",
    ),
}

OWN_PAGE = Venue(width=480, height=700, has_columns=False, placement="H", type_widths=_COMPUTER_MODERN)
"""The A4 page of our own LaTeX documents."""
WORD_PAGE = Venue(width=467, height=700, has_columns=False, type_widths={8: 1.0, 7: 0.88}, shrinks_to_fit=False)
