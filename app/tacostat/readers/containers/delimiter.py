"""Which character separates the cells of a text."""

import re
from collections import Counter

BLANKS = " "
"""Stands for any run of blanks."""
GAP = "  "
"""Stands for two blanks or more, between aligned columns whose names have blanks in them."""

_SNIFFED = 4_000
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:"|\Z)')
_BLANK_BETWEEN_NUMBERS = re.compile(r"\d +[-+]?\.?\d")


def delimiter_of(head: list[str]) -> str:
    # Rules and the inside of quoted cells, which may span lines, say nothing about it.
    text = _QUOTED.sub("q", "".join(head))
    lines = [line for line in text.split("\n") if line.strip(" -=._*#")]
    delimiter = _delimiter(lines)
    return GAP if delimiter == BLANKS and _is_aligned(lines) else delimiter


def has_steady_delimiter(head: str) -> bool:
    """Whether a text's first lines all have as many commas, semicolons or tabs as the first."""
    lines = [line for line in head.split("\n", 30)[:-1] if line.strip()] or [""]
    return any(mark in lines[0] and len({line.count(mark) for line in lines}) == 1 for mark in ",;\t")


def _delimiter(lines: list[str]) -> str:
    present = [mark for mark in ";\t|," if any(mark in line for line in lines)]
    steady = [mark for mark in present if len({line.count(mark) for line in lines}) == 1]
    if 2 * sum(bool(_BLANK_BETWEEN_NUMBERS.search(line)) for line in lines) >= len(lines):
        if present == [","] and all(cell.count(",") < 2 for line in lines for cell in line.split()):
            return BLANKS if len({len(line.split()) for line in lines}) == 1 or not steady else ","
        present.append(BLANKS)
    if len(steady) == 1:
        return steady[0]
    if len(present) < 2:
        return present[0] if present else BLANKS
    # Imported only where there is a choice to make: the import alone costs more than a whole report.
    import clevercsv

    sample = "\n".join(lines[-max(2, _SNIFFED // len(lines[-1])) :])[: 5 * _SNIFFED]
    dialect = clevercsv.Sniffer().sniff(re.sub("[ \0]+", " ", sample), delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]


def _is_aligned(lines: list[str]) -> bool:
    """Whether most lines have as many wide gaps, though not as many blanks, and no gap hides two numbers."""
    rows = [re.split(" {2,}", line.strip()) for line in lines]
    width = max(Counter(map(len, rows)).items(), key=lambda item: item[1], default=(1, 0))[0]
    rows = [row for row in rows if len(row) == width > 1]
    in_names = not any(_BLANK_BETWEEN_NUMBERS.search(cell) for row in rows for cell in row) or len(rows) == len(lines)
    return 2 * len(rows) > len(lines) and in_names and len({len(" ".join(row).split()) for row in rows}) > 1
