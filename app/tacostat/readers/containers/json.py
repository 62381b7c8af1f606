"""JSON and JSON Lines."""

import json
import re
from typing import Any

from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.nested import nested_tables, too_deep
from tacostat.readers.containers.opening import Opening
from tacostat.readers.limits import require_within
from tacostat.readers.messages import NoTableError

_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\["\]]|\[[-+\d.eE\s]+,[-+\d.eE\s,]*(\]\s*)?$)')
_PREAMBLE = re.compile(r"\A(?:\s*+(?:```|//).*)+")
_BLANKS = re.compile(r"\s*")
_SPLIT_KEYS = {"columns", "data", "index", "_type", "column_types", "ncols", "nrows"}
_ITEMS_PER_VALUE = 2


def accepts(file: File, head: str) -> bool:
    """Recognise JSON, even under a comment or a code fence, so that it is refused rather than read as a log."""
    head = _PREAMBLE.sub("", head)
    named = file.suffix in (".json", ".jsonl", ".ndjson") and head.lstrip().startswith(("[", "{"))
    return named or _START.match(head) is not None


def read(file: File, data: bytes, opening: Opening) -> list[Grid]:
    return nested_tables(_as_records(parse(file, data, opening)), file, opening)


def parse(file: File, data: bytes, opening: Opening) -> Any:
    """The file's value, or the list of its values if it has several, as JSON Lines has."""
    # Python objects take some 50 bytes each, so they are counted before they are made.
    items = data.count(b",") + data.count(b"[") + data.count(b"{")
    require_within(items, _ITEMS_PER_VALUE * max(opening.settings.max_values, 1_000), "items", file.path)
    text, decoder = decode(file, data, opening), json.JSONDecoder(strict=False)
    values, end = [], 0
    try:
        while (blanks := _BLANKS.match(text, end)) and blanks.end() < len(text):
            value, end = decoder.raw_decode(text, blanks.end())
            values.append(value)
    except json.JSONDecodeError as error:
        fault = "it is cut short" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at").lower()
        raise NoTableError(
            f"{file.path} is not valid JSON at line {error.lineno}, column {error.colno}: {fault}."
        ) from None
    except RecursionError:
        raise too_deep(file.path) from None
    except ValueError:
        raise NoTableError(f"{file.path} holds a number with thousands of digits.") from None
    return values[0] if len(values) == 1 else values


def _as_records(tree: Any) -> Any:
    """Rewrite a table that pandas or Weights & Biases wrote as rows or records. Other trees stay as they are."""
    if not isinstance(tree, dict):
        return tree
    names, rows, index = tree.get("columns"), tree.get("data"), tree.get("index")
    if tree.keys() == {"schema", "data"} and isinstance(rows, list):
        return rows
    is_header = isinstance(names, list) and all(isinstance(name, str | int) for name in names)
    is_split = is_header and tree.keys() <= _SPLIT_KEYS
    if names and is_split and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        if isinstance(index, list) and index != list(range(len(rows))):
            return [["", *map(str, names)], *([str(label), *row] for label, row in zip(index, rows, strict=False))]
        return [list(map(str, names)), *rows]
    if tree and all(isinstance(column, dict) for column in tree.values()):
        labels = list(next(iter(tree.values())))
        columns = [list(column.values()) for column in tree.values() if list(column) == labels]
        # `to_json` writes a mapping for each column by default. A column of names shows that it was a table.
        if len(columns) == len(tree) and any(set(map(type, column)) == {str} for column in columns):
            counted = all(label.isdigit() for label in labels)
            records = [dict(zip(tree, row, strict=True)) for row in zip(*columns, strict=True)]
            return records if counted else dict(zip(labels, records, strict=True))
    return tree
