"""The tables of a LaTeX file, or rows of one that were pasted."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from tacostat.errors import TooLargeError
from tacostat.readers.containers.building import titled_grids
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.skipped import NoResultsError
from tacostat.readers.limits import DEEPEST_NESTING

LONGEST_CELL = 2_000
_TABLES = r"(?:tabular[x*y]?|longtable|xltabular|supertabular|tabu|tblr|longtblr|NiceTabular|array)"
_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_OPTION = r"(?:\[[^\[\]]{0,200}\])"
_BEGIN = re.compile(rf"\\begin\s*\{{({_TABLES})\}}")
_EDGE = re.compile(rf"\\(begin|end)\s*\{{{_TABLES}\}}")
_PREAMBLE = re.compile(rf"\s*{_OPTION}?\s*{_GROUP}")
_FLOAT = re.compile(r"\\(?:begin|end)\{(?:sideways|sub|wrap)?table\*?\}")
_CAPTION = re.compile(rf"\\caption(?:of\{{table\}})?\*?{_OPTION}?\s*({_GROUP})")
_COMMENT = re.compile(r"(\\.)|%[^\n]*")
_DEFINITION = re.compile(rf"\\(?:(?:re)?newcommand\*?|def)\s*\{{?\\([A-Za-z]+)\}}?\s*({_GROUP})")
_TOKEN = re.compile(rf"\\\\\*?(?:\[[-\d. ]+[a-z]+\])?|\\tabularnewline|\\(?:begin|end)\s*\{{{_TABLES}\}}|\\.|[{{}}&]")
_RULE = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule|hline|hdashline|addlinespace|endhead|endfirsthead|endfoot|endlastfoot)\b{_OPTION}?"
    rf"|\\(?:cmidrule|cline|cdashline|hhline|Xhline|noalign|rowcolor|arrayrulecolor|label|rule(?={_OPTION}?\{{0)"
    rf"|specialrule\s*{_GROUP}\s*{_GROUP})\s*{_OPTION}?(?:\([lr]{{1,2}}\))?\s*{_GROUP}(?:\{{[\d.]+[a-z]{{2}}\}})?"
)
_COLUMNS = re.compile(rf"\\multicolumn\s*\{{\s*(\d{{1,3}})\s*\}}\s*{_GROUP}")
_ROWS = re.compile(
    rf"\\multirow\s*{_OPTION}?\s*\{{\s*(-?)(\d{{1,4}})[.\d]*\s*\}}\s*{_OPTION}?(?:\*|{_GROUP}){_OPTION}?"
)
_DECORATION = re.compile(
    rf"\\(?:(?:cell|text)?color|colorbox|cite[a-z]*|tnote|footnote|[hv]?phantom|[hv]space\*?|rotatebox|scalebox"
    rf"|parbox|raisebox|label|ref)\s*{_OPTION}{{0,2}}{_GROUP}"
    rf"|\\begin\{{{_TABLES}\}}{_OPTION}?{_GROUP}|\\end\{{{_TABLES}\}}|\\(?:makecell|shortstack|thead){_OPTION}"
    r"|\\(?:bf|it|em|rm|sc|sf|tt|bfseries|itshape|boldmath|centering|tiny|scriptsize|footnotesize|small|scriptstyle"
    r"|scriptscriptstyle|xspace|ensuremath|bigstrut)\b|(?<!\\)\$"
)
_STYLE = re.compile(r"\\(?:text(?:bf|it|rm|sc|sf|tt)?|math[a-z]{2,3}|bm|boldsymbol|emph|underline|mbox|num)\s*(?=\{)")
_SCRIPT = re.compile(r"(?<=[\d})])\s*(?:\^|_|\\textsu(?:b|per)script)\s*(\{[^{}]*\}|\\[a-z]+|[^\s{\\])")
_POWER = re.compile(r"(?:\\times|\\cdot|×|x)\s*10\s*\^\s*\{?\s*([-+−]?\s*\d+)\s*\}?")
_BARE_POWER = re.compile(r"^[\s{]*[-+−]?(?=10\s*\^)")
_NUMBERED = re.compile(r"(?<![\w\\])([A-Za-z])_\{?(\d+)\}?")
_MACRO = re.compile(r"\\([A-Za-z]+)(\s*\{(?!\}))?")
_NUMERIC_START = re.compile(r"[\s{]*[-+−]?[\d.]")
_ROW_END = re.compile(r"&.*\\\\\s*(\\[a-z]+\s*)?$")


def accepts(file: File, head: str) -> bool:
    lines = [line for line in head.split("\n")[:-1] or [head] if line.strip()][:20]
    rows = sum("&" in line and _ROW_END.search(line[-300:]) is not None for line in lines if "\\\\" in line)
    return _BEGIN.search(head) is not None or 2 * rows > len(lines)


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    opening.require_parsing(data.count(b"&") + data.count(b"\\"), file.path)
    text = _COMMENT.sub(lambda match: match[1] or "", decode(file, data, opening))
    macros = {name: body for name, body in _DEFINITION.findall(text) if "#" not in body and len(body) < 200}
    clean = cache(lambda cell: cell_text(_MACRO.sub(lambda m: macros.get(m[1], "\\" + m[1]) + (m[2] or ""), cell)))
    tables = []
    for caption, body in _tables(text):
        rows = _merged([[_RULE.sub("", cell) for cell in row] for row in _rows(body, file.path)], file, opening)
        rows = [cells for row in rows if any(cells := [clean(cell) for cell in row])]
        if len(rows) > 1 and max(map(len, rows)) > 1:
            tables.append((clean(caption), rows))
    if not tables:
        raise NoResultsError(f"{file.path} is a LaTeX file with no table.")
    return titled_grids(tables, file, opening)


def cell_text(source: str) -> str:
    """A cell as a reader sees it. A deviation or a rank in a subscript follows the number in brackets."""
    text = source[:LONGEST_CELL]
    if any(mark in text for mark in "\\{$^~"):
        text = _STYLE.sub("", _DECORATION.sub("", text.replace("\\\\", " ")))
        text = _POWER.sub(lambda match: "e" + match[1].replace(" ", ""), _BARE_POWER.sub(r"\g<0>1x", text))
        text = _NUMBERED.sub(r"\1\2", text)
        if _NUMERIC_START.match(text):
            text = re.sub(r"(?<=[\d}])\s+e(?=[-+−]?\d)", "e", _SCRIPT.sub(_after_number, text))
        text = text.replace("\\pm", " ± ")
        text = _symbols(text) if "\\" in text else text.replace("{", "").replace("}", "").replace("~", " ")
    return " ".join(text.split())


def _after_number(match: re.Match[str]) -> str:
    script = match[1].strip("{} ")
    return f" ({script})" if script[:1].isdigit() or script.startswith(".") else f" {script}"


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text

    return latex2text.LatexNodes2Text(), latex2text.get_default_latex_context_db()


def _symbols(text: str) -> str:
    converter, known = _converter()

    def kept(match: re.Match[str]) -> str:
        """An author's own macro is its argument, as in `\\best{0.9}`, or else its name, as in `\\ours`."""
        return match[0] if known.get_macro_spec(match[1]) is not None else match[2] or match[1]

    try:
        return str(converter.latex_to_text(_MACRO.sub(kept, text)))
    except Exception:  # On broken input pylatexenc raises errors of many kinds.
        return text


def _tables(text: str) -> Iterator[tuple[str, str]]:
    """The caption and body of each outermost table."""
    if not _BEGIN.search(text):
        yield "", text
        return
    for part in _FLOAT.split(text):
        captions = list(_CAPTION.finditer(part))
        spans, depth, start = [], 0, 0
        for edge in _EDGE.finditer(part):
            if edge[1] == "begin" and (depth := depth + 1) == 1:
                start = edge.end()
                # These take a width before their columns.
                for _ in range(2 if re.search(r"tabular[x*y]|xltab", edge[0]) else 1):
                    start = preamble.end() if (preamble := _PREAMBLE.match(part, start)) else start
            elif edge[1] == "end" and depth and (depth := depth - 1) == 0:
                spans.append((start, edge.start()))
        for number, (start, end) in enumerate(spans):
            caption = captions[number if len(captions) == len(spans) else 0][1] if captions else ""
            yield caption, _without_page_parts(_CAPTION.sub("", part[start:end]))


def _without_page_parts(body: str) -> str:
    """A longtable has a header for later pages and footers, all before its rows."""
    parts = re.split(r"\\end(firsthead|head|foot|lastfoot)\b", body)
    heads = dict(zip(parts[1::2], parts[::2], strict=False))
    return heads.get("firsthead", heads.get("head", "")) + parts[-1]


def _rows(body: str, path: str) -> Iterator[list[str]]:
    row, start, depth = [], 0, 0
    for token in _TOKEN.finditer(body):
        mark = token[0]
        if mark == "{" or mark.startswith("\\begin"):
            if (depth := depth + 1) > DEEPEST_NESTING:
                raise TooLargeError(f"{path} has more than {DEEPEST_NESTING} open braces. Is one never closed?")
        elif mark == "}" or mark.startswith("\\end"):
            depth = max(0, depth - 1)
        elif not depth and mark.startswith(("&", "\\\\", "\\tabularnewline")):
            row.append(body[start : token.start()])
            start = token.end()
            if mark != "&":
                yield row
                row = []
    yield [*row, body[start:]]


def _merged(rows: list[list[str]], file: File, opening: Opening) -> list[list[str]]:
    """A cell that spans columns or rows fills the first of them, as in a workbook."""
    merged: list[list[str]] = []
    size = 0
    for row in rows:
        cells: list[str] = []
        for cell in row:
            columns, upwards = _COLUMNS.search(cell), _ROWS.search(cell)
            cell = _ROWS.sub("", _COLUMNS.sub("", cell))
            top = len(merged) + 1 - int(upwards[2]) if upwards and upwards[1] else -1
            if 0 <= top < len(merged) and len(cells) < len(merged[top]) and not cell_text(merged[top][len(cells)]):
                merged[top][len(cells)], cell = cell, ""
            cells += [cell, *[""] * (int(columns[1]) - 1 if columns else 0)]
            opening.allowance.require_cells(size + len(cells), file.path)
        size += len(cells)
        merged.append(cells)
    return merged
