"""Printed logs of `key: value` or `key=value` pairs, as a table with a column for each key.

A key that comes again starts a new row. The keys that were printed before it, such as `Algorithm: DE` above its
runs, hold for that row too.
"""

import re
from collections import Counter

import numpy as np

from tacostat.readers.containers.building import GridBuilder, names_a_label
from tacostat.readers.containers.delimiter import has_steady_delimiter
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid, KeyKind
from tacostat.readers.containers.nested import nested_tables
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.skipped import NoResultsError
from tacostat.readers.limits import require_within

Pair = tuple[str, str]

_LABEL = "key "
"""With a number, the header of a line's words that are no pair."""
_HEADING = f"{_LABEL}0"
_LONGEST_LINE = 5_000
_LONGEST_KEY = 60
_MOST_COUNTS = 5
_NUMBER = r"(?:[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)\.?(?:[eE][-+]?\d+)?|[-+]?(?i:nan|inf(?:inity)?))"
_UNITS = r"[mµun]?s|secs?|seconds|min|[kKMG]B"
_VALUE = re.compile(rf"({_NUMBER}%?)(?: ?(?:±|\+/-) ?{_NUMBER}%?)?(?:/\d+|B|({_UNITS}))?(?=\s|$)")
_UNIT = re.compile(rf"({_UNITS}|%)(?:\s+|$)")
_BARE_NUMBERS = re.compile(rf"^{_NUMBER}$|(?<!\S){_NUMBER}\s+{_NUMBER}(?!\S)|^[^:=]*\d,-?[\d.]+$")
_COUNTED = re.compile(r"(?<!\w)([^\W\d_][^\W\d]*+)\.? ?[#\[]? ?(?<=[ #\[])(\d+)(?: ?(?:/|of) ?\d+)?[\])]?(?=\s|$)\s*")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_NOISE = re.compile(
    r"\[?\d{4}[-/]\d\d[-/]\d\d(?:[ T]\d\d:\d\d:\d\d(?:[.,]\d+)?Z?)?\]?"
    r"|\[?(?<![\d:])\d\d?:\d\d:\d\d(?:[.,]\d+)?\]?|\[?\b(?:INFO|DEBUG)\b\]?(?::[\w.]+:|:)?"
)
_WRAPPED = re.compile(r"\b(?:np\.\w+|tensor)\(([^(),]*)[^()]*\)")
_LIST = re.compile(r"\[(?:[-+\d.eE]++[, ]++)++[-+\d.eE]*+\]")
_NAMED_LIST = re.compile(r"([^:=\[\]]{1,100})[:=]\s*\[([-+\d.eEnaif, ]+)(\][,;]?)?$")
_SEPARATOR = re.compile(r"[;|\t]|,(?!\d)|(?<!\d),| -{1,2}>? |[()\[\]{}](?=[^()\[\]{}]*[:=][^()\[\]{}]*[)\]}])")
_AROUND_SIGN = re.compile(r"(?<=[:=])\t+|(?<![ '\"])[ '\"]++(?=[:=])")
_ORDINAL = re.compile(r"\b(\d{1,6}) ?-?(?:st|nd|rd|th) (run|trial|fold|epoch|iteration|generation)\b", re.I)
_SIGN = re.compile(r"(?<![:=]) ?[:=] ?(?![:=/\\])")
_FRAME = " -=*#>~_.+:[]{}'\""


def accepts(file: File, head: str) -> bool:
    """Whether most lines with a digit are pairs. A table that has `F=0.5` in its names also has bare numbers."""
    lines = [line for line in head.split("\n")[:200] if line.strip()]
    if _NAMED_LIST.match(lines[0].strip()) and all(map(_NAMED_LIST.match, map(str.strip, lines))):
        return True
    if not _SIGN.search(lines[0]) and has_steady_delimiter(head):
        return False
    lines = [line for line in lines if any(map(str.isdigit, line))]
    segments = [_segments(line) for line in lines]
    tabular = [any(_BARE_NUMBERS.search(segment) for segment in line) for line in segments]
    paired = [any(_VALUE.fullmatch(value) for _, value in _pairs(line)) for line in segments]
    ends_in_table = any(tabular) and not any(paired[tabular.index(True) :])
    return not ends_in_table and 4 * sum(tabular) < sum(paired) and 3 * sum(paired) > len(lines)


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    require_within(data.count(b"\n"), max(opening.settings.max_values, 100), "lines", file.path)
    opening.require_parsing(sum(map(data.count, (b":", b"=", b"\n"))), file.path)
    typed = decode(file, data, opening).split("\n")
    if lists := _named_lists(typed):
        return nested_tables(lists, file, opening)
    lines = [_segments(line) for line in typed]
    pairs = [_pairs(segments) for segments in lines]
    headings = {n: text for n, line in enumerate(lines) if not pairs[n] and (text := " ".join(line).strip(_FRAME))}
    starts = Counter(text.partition(" ")[0] for text in set(headings.values()) if " " in text)
    for number, text in headings.items():
        word, _, rest = text.partition(" ")
        pairs[number] = [(word, rest.strip(_FRAME)) if starts[word] > 1 and rest else (_HEADING, text)]
    rows, numbers, carried = _rows(pairs, file, opening)
    if not rows:
        raise NoResultsError(f"{file.path} holds no numbers.")
    keys = dict.fromkeys(key for row in rows for key in row)
    if len({row.get(_HEADING) for row in rows}) == 1:
        keys.pop(_HEADING, None)
    kinds: dict[str, KeyKind] = {key: "field" for key in keys if 3 * carried[key] > len(rows)}
    kinds |= {key: "key" for key in keys if key.startswith(_LABEL) and key.removeprefix(_LABEL).isdigit()}
    builder = GridBuilder(opening, file.path)
    columns = [
        builder.column(key, [row.get(key, "") for row in rows], kinds.get(key))
        for key in sorted(keys, key=lambda key: key not in kinds)
    ]
    return [builder.table(file.origin, columns, rows=np.array([0, *numbers]), format="log")]


def _named_lists(lines: list[str]) -> dict[str, list[float]] | None:
    """The lists of a text whose every line is like `DE: [3.5, 4.5]`."""
    lists = {}
    for line in filter(None, map(str.strip, lines)):
        match = _NAMED_LIST.match(line)
        if match is None or not match[3] or match[1].strip() in lists:
            return None
        try:
            lists[match[1].strip()] = [float(item) for item in match[2].replace(",", " ").split()]
        except ValueError:
            return None
    return lists


def _segments(line: str) -> list[str]:
    line = _NOISE.sub(" ", _COLOUR.sub("", line[:_LONGEST_LINE]))
    if "(" in line or "[" in line:
        line = _LIST.sub("list", _WRAPPED.sub(r"\1", line))
    line = _ORDINAL.sub(r"\2 \1", _AROUND_SIGN.sub("", line))
    return [text for segment in _SEPARATOR.split(line) if (text := " ".join(segment.split()).strip("-=*#> "))]


def _pairs(segments: list[str]) -> list[Pair]:
    """Find a line's pairs, if any. Its other words, as in `DE | best: 3`, are its label."""
    pairs: list[Pair] = []
    labels = 0
    for segment in segments:
        key, *pieces = _SIGN.split(segment)
        for number, piece in enumerate([*pieces, None]):
            key, last = key.strip(_FRAME.replace("]", "")), number >= len(pieces) - 1
            for _ in range(_MOST_COUNTS):
                found = (m for m in _COUNTED.finditer(key) if not m.start() or names_a_label(m[1]))
                if (counted := next(found, None)) is None:
                    break
                if before := key[: counted.start()].strip(f"{_FRAME}("):
                    labels += 1
                    pairs.append((f"{_LABEL}{labels}", before))
                pairs.append((counted[1], counted[2]))
                key = key[counted.end() :].strip(_FRAME) or ("value" if piece and _VALUE.fullmatch(piece) else "")
            key = key.strip(_FRAME)
            value, rest = _value(piece.strip("'\" }])"), last=last) if piece is not None and key else ("", piece or "")
            if value and len(key) <= _LONGEST_KEY and not _VALUE.fullmatch(key):
                pairs.append((key, value))
            elif key and not (piece is None and pieces) and len(key) <= _LONGEST_KEY:
                labels += 1
                pairs.append((f"{_LABEL}{labels}", key))
            key = rest
    return [part for pair in pairs for part in _split_label(*pair)] if len(pairs) > labels else []


def _split_label(key: str, value: str) -> list[Pair]:
    """Split a label such as `DE on Sphere` into an algorithm and a problem."""
    algorithm, _, problem = value.partition(" on ")
    return [("algorithm", algorithm), ("problem", problem)] if problem and key == f"{_LABEL}1" else [(key, value)]


def _value(piece: str, *, last: bool) -> Pair:
    """Split the text between two signs into a value and the next key."""
    if number := _VALUE.match(piece):
        rest = piece[number.end() :].strip()
        unit = _UNIT.match(rest)
        ending = number[2] or (unit[1] if unit else "%" if rest.startswith("%") else "")
        return number[1].rstrip(".") + ending, "" if last else rest[unit.end() :] if unit else rest
    if last:
        return piece, ""
    value, _, rest = piece.partition(" ")
    return (value.strip("'\""), rest) if rest else ("", piece)


def _rows(
    lines: list[list[Pair]], file: File, opening: Opening
) -> tuple[list[dict[str, str]], list[int], Counter[str]]:
    """The rows, the line at which each ends, and how often each key was carried over from the row before."""
    rows: list[dict[str, str]] = []
    numbers: list[int] = []
    carried: Counter[str] = Counter()
    state: dict[str, str] = {}
    fresh: set[str] = set()
    last = cells = 0
    for number, pairs in enumerate([*lines, [("", "")]], 1):
        for key, value in pairs:
            if key in state or not key:
                if any(_VALUE.fullmatch(state[name]) for name in fresh):
                    rows.append(dict(state))
                    numbers.append(last)
                    carried.update(state.keys() - fresh)
                    opening.allowance.require_cells(cells := cells + len(state), file.path)
                    fresh = set()
                for name in list(state)[list(state).index(key) + 1 :] if key else ():
                    # A stray message must not wipe out the names above it.
                    if key != _HEADING or _VALUE.fullmatch(state[name]):
                        del state[name]
                        fresh.discard(name)
            state[key], last = value, number
            fresh.add(key)
            require_within(len(state), 1_000, "different keys", file.path)
    return rows, numbers, carried
