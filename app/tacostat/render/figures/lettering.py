"""The fonts of figures, and the width of text in them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags

from tacostat.render.cells import printable
from tacostat.render.fitting import wrap

BUNDLED = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_DEJAVU = BUNDLED / "DejaVuSans.ttf"
_SANS, _SERIF = "DejaVu Sans, Verdana, Arial, sans-serif", "STIXGeneral, Times New Roman, Times, serif"
# The file names of the usual Chinese, Japanese and Korean fonts on Linux, Windows and macOS.
_EAST_ASIAN = re.compile(
    "wqy|DroidSansFallback|CJK|SourceHan|Nanum|ipa[gme]|^msyh|^msjh|^sim(hei|sun)|^meiryo|^YuGoth|^msgothic|^malgun"
    "|PingFang|Hiragino|STHeiti|AppleSDGothic|Arial Unicode",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Lettering:
    """One face at one size. Characters that it lacks come from DejaVu Sans or a font of the system."""

    file: Path
    families: str
    """For SVG, where the viewer chooses."""
    size: float
    weight: str = "normal"

    def width(self, text: str) -> float:
        return self.size * sum(_advance(self.file, character) for character in text)

    def lines(self, text: str, width: float) -> list[str]:
        """Break any text into lines that fit."""
        return wrap(unicodedata.normalize("NFC", printable(text)), width, self.width)

    def block_width(self, blocks: Iterable[Sequence[str]]) -> float:
        return max((self.width(line) for lines in blocks for line in lines), default=0.0)

    def runs(self, line: str) -> list[tuple[Path, str]]:
        """Split a line into the parts that one font can draw."""
        glyphs = groupby((_glyph(self.file, character) for character in line), key=lambda glyph: glyph[0])
        return [(file, "".join(shown for _, shown in run)) for file, run in glyphs]


SANS = Lettering(_DEJAVU, _SANS, 7.5)
SANS_BOLD = Lettering(BUNDLED / "DejaVuSans-Bold.ttf", _SANS, 7.5, "bold")
SERIF = Lettering(BUNDLED / "STIXGeneral.ttf", _SERIF, 8.0)
SERIF_BOLD = Lettering(BUNDLED / "STIXGeneralBol.ttf", _SERIF, 8.0, "bold")


@cache
def east_asian_fonts() -> list[Path]:
    """Find the system's fonts for Chinese, Japanese and Korean, TrueType first, since PDF embeds it best."""
    from matplotlib.font_manager import findSystemFonts

    found = [path for path in map(Path, findSystemFonts()) if _EAST_ASIAN.search(path.name)]
    return sorted(found, key=lambda path: (bool(re.search("CJK|SourceHan|otf$", path.name)), path.name))


@cache
def _metrics(file: Path) -> FT2Font:
    font = FT2Font(str(file))
    font.set_size(100, 72)
    return font


@lru_cache(maxsize=8192)
def _glyph(preferred: Path, character: str) -> tuple[Path, str]:
    """Choose a character's font. One that no font has shows its code, so that names stay apart."""
    code = ord(character)
    if _metrics(preferred).get_char_index(code):
        return preferred, character
    fonts = [_DEJAVU] if _metrics(_DEJAVU).get_char_index(code) else east_asian_fonts()
    found = next((file for file in fonts if _metrics(file).get_char_index(code)), None)
    return (found, character) if found else (preferred, f"[U+{code:04X}]")


@lru_cache(maxsize=8192)
def _advance(preferred: Path, character: str) -> float:
    file, shown = _glyph(preferred, character)
    glyphs = (_metrics(file).load_char(ord(each), LoadFlags.NO_HINTING) for each in shown)
    return sum(glyph.linearHoriAdvance for glyph in glyphs) / 65536 / 100
