"""Any text as LaTeX that shows it as typed, whatever font encoding the paper uses."""

import re
import unicodedata
from functools import lru_cache

from tacostat.render.cells import printable
from tacostat.render.fitting import word_pieces
from tacostat.render.layout import print_width

_WIDEST_WORD = 100.0
"""In prose, a wider word gets places to break, so that it fits a narrow column."""

_SPELT = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"{\fontencoding{T1}\selectfont\textquotedbl}",
    # Reports write these themselves, and so need not wait for pylatexenc.
    "±": r"$\pm$",
    "−": "$-$",
    "∞": r"$\infty$",
    "α": r"$\alpha$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "⁺": "$^+$",
    "⁻": "$^-$",
    "×": r"$\times$",
    "–": r"\textendash{}",
}
_SPECIAL = re.compile(r"""[^ -~]|[&%$#_{}\\~^`<>|"]|([-,'])(?=\1)""")
_NEGATIVE = re.compile(r"(?<= = )-(?=\d)")
_RELATION = re.compile(r" (=|\$\\[lg]eq\$|\\textless\{\}) ")
_NUMBERED = re.compile(r"\b(dimensions?|Tables) (?=\d|$)")
_P_VALUE = re.compile(r"(?<![\w-])p(?=~|-value)")
_POWER_OF_TEN = re.compile(r"(~|below |at most )(\d(?:\.\d+)?)e(-\d+)\b")
_LONE_TILDE = re.compile(r"\(?~[,.;:)]?")

# pylatexenc knows many more characters, but its commands for them need packages or fonts that a paper may lack.
_IN_THE_KERNEL = re.compile(
    "[\xa0-\u0125\u0128-\u0137\u0139-\u0148\u014a-\u0165\u0168-\u017e\u0386-\u038f\u0391-\u03ce\u2002-\u200a"
    "ϑϕϖϱϵ‐‒—―‖‘’“”†‡•…‰′″€℃ℓ№™←↑→↓↔⇐⇒⇔∀∂∃∆∇∈∉∏∑∓∗∘∙√∝∧∨∩∪∫∼≃≅≈≠≡≥≪≫⊂⊃⊆⊇⊕⊗⊥⋅⋆⌈⌉⌊⌋△▽○⟨⟩]"
)
_ONLY_IN_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų"
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0323\u0326\u0327", "`'^~=u.\"rvdcc", strict=True)
)

# The AMS Cyrillic font comes with every TeX; the usual T2A encoding does not.
_CYRILLIC_SLOTS = {
    **dict(zip("ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁ", range(20), strict=True)),
    **dict(zip("ЅЯюжйё", range(22, 28), strict=True)),
    **dict(zip("ѕя", (30, 31), strict=True)),
    **dict(zip("АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ", range(65, 91), strict=True)),
    **dict(zip("абцдефгхијклмнопчрстувщшыз", range(97, 123), strict=True)),
    **dict(zip("ЬЪьъ", (94, 95, 126, 127), strict=True)),
}
_CYRILLIC_FONT = r"\usefont{U}{wncy}{m}{n}"
_CYRILLIC_DECLARATION = r"\DeclareFontFamily{U}{wncy}{}\DeclareFontShape{U}{wncy}{m}{n}{<->wncyr10}{}"


def escape(text: str, widest_word: float = _WIDEST_WORD) -> str:
    """Escape text, and let words break past `widest_word` points at 8 pt. A character with no font shows its code."""
    if text == "-":
        return _SPELT["−"]
    words = unicodedata.normalize("NFC", printable(text)).split(" ")
    return " ".join(_word(word, widest_word) for word in words)


def prose(text: str) -> str:
    """Escape a sentence, and set its numbers as a journal does. TeX would also break a line inside 7.451e-09."""
    latex = _RELATION.sub(r"~\1~", escape(_NEGATIVE.sub("−", text)))
    latex = _NUMBERED.sub(r"\1~", latex)
    return _POWER_OF_TEN.sub(_power_of_ten, _P_VALUE.sub("$p$", latex))


def _power_of_ten(match: re.Match[str]) -> str:
    relation, digits, power = match.groups()
    factor = "" if digits == "1" else rf"{digits}\times"
    return f"{relation}${factor}10^{{{int(power)}}}$"


def guarded(latex: str) -> str:
    """Protect the start of a row or an item, where `[` or `*` would be read as part of the command before."""
    return f"{{}}{latex}" if latex.lstrip().startswith(("[", "*")) else latex


def comment(text: str) -> str:
    return f"% {printable(text)}"


def with_fonts(latex: str) -> str:
    """Open a file with the declaration of any font that its text needs."""
    return f"{_CYRILLIC_DECLARATION}\n{latex}" if _CYRILLIC_FONT in latex else latex


@lru_cache(maxsize=4096)
def _word(word: str, widest: float) -> str:
    if _LONE_TILDE.fullmatch(word):
        return word.replace("~", r"$\sim$")
    pieces = word_pieces(word, widest, print_width)
    return r"\allowbreak{}".join(_SPECIAL.sub(lambda match: _character(match[0]), piece) for piece in pieces)


def _character(character: str) -> str:
    if character in _SPELT:
        return _SPELT[character]
    if character.isascii():
        # The first of a pair that TeX would join, such as "--".
        return character + "{}"
    if character in _CYRILLIC_SLOTS:
        return rf"{{{_CYRILLIC_FONT}\symbol{{{_CYRILLIC_SLOTS[character]}}}}}"
    if _IN_THE_KERNEL.match(character) and (command := _commands().get(ord(character))):
        return rf"{{\fontencoding{{T1}}\selectfont{command}}}" if character in _ONLY_IN_T1 else f"{{{command}}}"
    kind, *_ = unicodedata.decomposition(character).split() or [""]
    parts = unicodedata.normalize("NFKD", character)
    if kind.startswith("<") and character not in parts:
        script = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind, "")
        return f"{script}{{{escape(parts)}}}"
    if len(parts) > 1 and parts[-1] in _ACCENTS:
        # An accent looks up the first token of its argument, which must not be a group.
        return rf"\{_ACCENTS[parts[-1]]}{{\relax {escape(parts[:-1])}}}"
    return rf"\allowbreak{{}}[U+{ord(character):04X}]"


def _commands() -> dict[int, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    commands: dict[int, str] = get_builtin_uni2latex_dict()
    return commands
