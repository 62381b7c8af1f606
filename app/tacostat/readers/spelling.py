"""How people spell numbers and names in cells."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from tacostat.readers.vocabulary import is_measure


class Kind(IntEnum):
    """What a cell holds. From NUMBER on, it is a number of some kind."""

    EMPTY = 0
    MISSING = 1
    WORD = 2
    NUMBER = 3
    PERCENT = 4
    DECORATED = 5
    """With a deviation, a rank or a sign of significance after it."""
    GROUPED = 6
    """Such as 1,234, read as thousands because the other numbers have the other decimal mark."""
    SERIES = 7
    """Several numbers, as in [1, 2, 3] or 28.4/0.81. Its value is the last."""
    AMBIGUOUS = 8
    UNIT = 9
    """With a unit of time or memory, as in 12 ms or 0:12:30. Its value is in that unit."""


_MISSING = re.compile(
    r"(?:[-+]?nan(?:\(ind\))?|#?n/?a|n\.a\.|<na>|null|none|n/?d|:?[-–—?.]+:?)(?: ?\(nan\).{0,2})?", re.I
)
_INFINITY = re.compile(r"([-+]?)(?:inf|infinity|infinito|∞|1\.#inf0*)", re.I)
_ANY_NUMBER = r"(?:[-+]?[\d.,]+(?:e[-+]?\d+)?|nan|inf) ?%?"
_SIGN = r"[-+=≈~*†‡§↑↓↔▲▼△▽•◦○●$]"
_NUMBER = re.compile(
    r"[*$]{0,2}(?P<sign>[-+]?)(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)"
    r"(?:(?:[ed]| ?[x×·*] ?10\^)(?P<exponent>[-+]?\d{1,4}))?(?P<percent> ?%)?"
    rf"(?P<extra>(?: ?(?:(?:±|\+/?-|\$?\\pm\$?) ?{_ANY_NUMBER}"
    rf"|\+\d+\.\d+(?:e[-+]?\d+)?|[(\[] ?(?:± ?|\+/-)?(?:{_ANY_NUMBER}|{_SIGN}) ?[)\]]|{_SIGN})){{0,6}})",
    re.I,
)
_EMPHASIS = re.compile(r"\\(?:cell)?color\{[^{}]*\}|\\(?:textbf|mathbf|bfseries|bf|underline|textit|emph|hl)\b|[{}]")
_PRINTED_SCALAR = re.compile(r"(?:np\.(?:float|int)\d+|tensor)\(([^(),]+)(?:, [^()]*)?\)")
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_SLASHED = re.compile(r"(?=.*\.)(?:-?\d+(?:\.\d+)?(?:e[-+]?\d+)? ?/ ?){1,3}-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", re.I)
_UNITS = {
    "ns": 1e-9,
    "us": 1e-6,
    "µs": 1e-6,
    "μs": 1e-6,
    "ms": 1e-3,
    "m": 60,
    "h": 3600,
    "hours": 3600,
    **dict.fromkeys(("s", "sec", "secs", "seconds", "seg"), 1),
    **dict.fromkeys(("min", "mins", "minutes"), 60),
    "kB": 1e-3,
    "KB": 1e-3,
    "MB": 1,
    "GB": 1e3,
    "KiB": 2**10 / 1e6,
    "MiB": 2**20 / 1e6,
    "GiB": 2**30 / 1e6,
}
"""In seconds, or in megabytes."""
_AMOUNT = rf"(\d+(?:\.\d+)?(?:e[-+]?\d+)?) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})"
_AMOUNTS = re.compile(rf"(?:{_AMOUNT} ?){{1,3}}(?:(?:±|\+/-) ?[\d.]+ ?[^\W\d]*)?")
_BRACKETED = re.compile(r"[(\[](\w+)[)\]]$")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):|(?=.*\.))([0-5]?\d):([0-5]\d(?:\.\d+)?)")
_TIME_OF_DAY = re.compile(r"(?!00)[0-2]\d:\d\d:")
_TYPOGRAPHY = str.maketrans("−–－＋．，％（）’", "---+.,%()'")
_OTHER = {".": ",", ",": "."}
_LONGEST_NUMBER = 120
_HEADERS = 50
LONGEST_NAME = 200
_WORD = math.nan, Kind.WORD

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]|_x000D_")
_GUARDED_FORMULA = re.compile(r"^'(?=[-=+@'\t])")


def clean_name(text: str) -> str:
    """One line, with no invisible characters, and without the apostrophe that keeps `=1+1` text in a CSV file."""
    if text.isascii() and text.isalnum():
        return text
    if not (text.isascii() and text.isprintable()) or "_x000D_" in text:
        text = unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text)))
    return " ".join((_GUARDED_FORMULA.sub("", text) if text.startswith("'") else text).split())


@dataclass(frozen=True, slots=True)
class _Doubt:
    """A number such as 1,234 with its two readings."""

    mark: str
    as_decimal: float
    as_thousands: float
    kind: Kind


class _Evidence:
    """What the other numbers of a sheet say about its decimal mark."""

    def __init__(self, decimal_marks: frozenset[str]) -> None:
        self.decimal = set(decimal_marks)
        self.thousands: set[str] = set()
        self.signs = False
        self.amounts = self.round_amounts = False
        """Numbers with units were seen. Round ones such as 10s are names, unless a header says they were measured."""

    def settle(self, doubt: _Doubt, doubted: set[str]) -> tuple[float, Kind]:
        other = _OTHER[doubt.mark]
        if other not in self.decimal and doubt.mark not in self.thousands:
            # Programs write 1.234 for a decimal far more often than anything writes it for thousands.
            if doubt.mark in self.decimal or (doubt.mark == "." and "," not in doubted):
                return doubt.as_decimal, doubt.kind
        elif doubt.mark not in self.decimal and (doubt.mark in self.thousands or other not in doubted):
            return doubt.as_thousands, Kind.GROUPED
        return math.nan, Kind.AMBIGUOUS


def read_texts(
    texts: Sequence[str], decimal: Literal["auto", "point", "comma"], decimal_marks: frozenset[str]
) -> tuple[list[float], list[Kind]]:
    """Each text's value, NaN if it has none, and kind. The texts of one sheet settle each other's spelling."""
    evidence = _Evidence(decimal_marks)
    readings = [_reading(text, evidence) for text in texts]
    doubted = {reading.mark for reading in readings if isinstance(reading, _Doubt)}
    values, kinds = [], []
    if evidence.round_amounts and not evidence.amounts:
        evidence.amounts = any(map(is_measure, texts[:_HEADERS]))
    for text, reading in zip(texts, readings, strict=True):
        if not isinstance(reading, _Doubt):
            value, kind = reading
        elif decimal == "auto":
            value, kind = evidence.settle(reading, doubted)
        else:
            is_decimal = (reading.mark == ",") == (decimal == "comma")
            value, kind = reading.as_decimal if is_decimal else reading.as_thousands, reading.kind
        if kind is Kind.DECORATED and not evidence.signs and text.rstrip().endswith("-"):
            value, kind = math.nan, Kind.WORD  # 3.5- may be a negative number.
        elif kind is Kind.UNIT and not evidence.amounts:
            value, kind = _WORD
        values.append(value)
        kinds.append(kind)
    return values, kinds


def _reading(text: str, evidence: _Evidence) -> tuple[float, Kind] | _Doubt:
    if text[-1:] == ")" and (wrapped := _PRINTED_SCALAR.fullmatch(text)):
        text = wrapped[1]
    if text[:1].isalpha() and text[0] not in "iInN":  # No number starts so, nor inf, NaN or null.
        return _WORD
    if (plain := _PLAIN.fullmatch(text)) and (plain[2] or len(plain[1] or "") != len(".234") or text[0] == "0"):
        if plain[1]:
            evidence.decimal.add(".")
        return float(text), Kind.NUMBER
    text = clean_name(text if text.isascii() else text.translate(_TYPOGRAPHY))
    if "\\" in text:
        text = _EMPHASIS.sub("", text).strip()
    if not text:
        return math.nan, Kind.EMPTY
    if len(text) <= _LONGEST_NUMBER and (match := _NUMBER.fullmatch(text)):
        return _number(match, evidence)
    if numbers := numbers_in(text):
        return numbers[-1], Kind.SERIES
    if len(text) <= _LONGEST_NUMBER and (amount := amount_in(text)):
        if not _TIME_OF_DAY.match(text):
            evidence.round_amounts = True
            evidence.amounts |= amount[0] % 5 > 0 and amount[0] not in (1, 2)
        return amount[0], Kind.UNIT
    if infinity := _INFINITY.fullmatch(text):
        return float(f"{infinity[1]}inf"), Kind.NUMBER
    return math.nan, Kind.MISSING if _MISSING.fullmatch(text) else Kind.WORD


def numbers_in(text: str) -> list[float]:
    """Return the numbers of a printed list, or those between slashes. Any other text has none."""
    text = _EMPHASIS.sub("", text).strip()
    if text.startswith("[") and text.endswith("]"):
        items = _PRINTED_SCALAR.sub(r"\1", text[1:-1]).replace(",", " ").split()
    else:
        items = text.split("/") if len(text) <= _LONGEST_NUMBER and _SLASHED.fullmatch(text) else []
    try:
        return list(map(float, items))
    except ValueError:
        return []


def amount_in(text: str) -> tuple[float, float] | None:
    """Return the number of `12 ms`, `1m 30s` or `0:12:30`, and the size of its unit in seconds or megabytes."""
    if clock := _CLOCK.fullmatch(text):
        return sum(float(part or 0) * size for part, size in zip(clock.groups(), (86400, 3600, 60, 1), strict=True)), 1
    if not _AMOUNTS.fullmatch(text):
        return None
    parts = [(float(number), _UNITS[unit]) for number, unit in re.findall(_AMOUNT, re.split("[±/]", text)[0])]
    return (sum(number * size for number, size in parts), 1) if parts[1:] else parts[0]


def unit_in_brackets(header: str) -> tuple[str, float] | None:
    """Return the unit of `time (ms)`, and its size in seconds or megabytes. `m` may be metres."""
    match = _BRACKETED.search(header[-20:])
    return (match[1], _UNITS[match[1]]) if match and match[1] in _UNITS and match[1] != "m" else None


def _number(match: re.Match[str], evidence: _Evidence) -> tuple[float, Kind] | _Doubt:
    digits = match["digits"].replace(" ", "").replace("'", "")
    # Shifting the exponent gives 0.071 for 7.1%, where a division would leave noise.
    exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
    kind = Kind.PERCENT if match["percent"] else Kind.DECORATED if match["extra"] else Kind.NUMBER
    evidence.signs |= match["extra"].strip() not in ("", "-")

    def value(whole: str, fraction: str = "") -> float:
        return float(f"{match['sign']}{whole.replace('.', '').replace(',', '')}.{fraction}0e{exponent}")

    mark = max(".,", key=digits.rfind)
    if mark not in digits:
        return value(digits), kind
    whole, _, fraction = digits.rpartition(mark)
    if _THOUSANDS.fullmatch(digits) and not match["exponent"]:
        if mark not in whole:
            return _Doubt(mark, value(whole, fraction), value(digits), kind)
        evidence.thousands.add(mark)
        return value(digits), kind
    if mark in whole or (_OTHER[mark] in whole and not _THOUSANDS.fullmatch(whole)):
        return math.nan, Kind.WORD
    if _OTHER[mark] in whole:
        evidence.thousands.add(_OTHER[mark])
    evidence.decimal.add(mark)
    return value(whole, fraction), kind
