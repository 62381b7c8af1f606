"""The pipe tables of a Markdown file, and those that consoles print."""

import re
from functools import cache
from itertools import pairwise
from typing import Any

from tacostat.readers.containers.building import titled_grids
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.latex import LONGEST_CELL, cell_text
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.skipped import NoResultsError

_BOXES = str.maketrans("│┃║─━═" + "┌┬┐├┼┤└┴┘┏┳┓┡╇┩╒╤╕╞╪╡╘╧╛╭╮╰╯", "|||---" + "+" * 28)
_RULE = re.compile(r"[ \t|+:]*+[-=][-=|+: \t]*")
_PIPE = re.compile(r"(?<!\\)\|")
_HEADING = re.compile(r"#{1,6} +(.*)|\*\*(.+)\*\*:?")
_MARKUP = re.compile(r"[*`<\[\\&~]|(?<![^\W_])_")
_MATH = re.compile(r"\$[^$]+\$")


def accepts(file: File, head: str) -> bool:
    lines = head.translate(_BOXES).split("\n")
    return any("|" in above and _is_rule(line) for above, line in pairwise(lines))


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    opening.require_parsing(data.count(b"|") + data.count(b"\n"), file.path)
    clean = cache(_cell_text)
    tables: list[tuple[str, list[list[str]]]] = []
    title, rows, ruled = "", list[list[str]](), False
    for line in [*decode(file, data, opening).translate(_BOXES).split("\n"), ""]:
        line = line.strip()
        if _is_rule(line):
            ruled |= bool(rows)
        elif "|" in line:
            cells = _PIPE.split(line.removeprefix("|").removesuffix("|"))
            rows.append([clean(cell.strip()) for cell in cells])
        else:
            if ruled and len(rows) > 1:
                tables.append((title, rows))
            rows, ruled = [], False
            if heading := _HEADING.fullmatch(line[:LONGEST_CELL]):
                title = clean((heading[1] or heading[2] or "").strip("# "))
    if not tables:
        raise NoResultsError(f"{file.path} is a Markdown file with no table.")
    return titled_grids(tables, file, opening)


def _is_rule(line: str) -> bool:
    """Tell whether a line is a rule. A row of missing results, as `| - | - |`, passes for one, and is no loss."""
    return len(line) > 2 and _RULE.fullmatch(line) is not None


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("strikethrough")


def _cell_text(source: str) -> str:
    """A cell without its emphasis, links and tags."""
    text = _MATH.sub(lambda match: cell_text(match[0]), source[:LONGEST_CELL])
    if not _MARKUP.search(text):
        return text
    parts = []
    for token in _parser().parseInline(text)[0].children:
        if token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type == "html_inline" and token.content.lower().startswith(("<br", "<sub", "<sup")):
            parts.append(" ")
    return " ".join("".join(parts).split())
