"""Nested mappings, lists and arrays as tables, whose leading columns hold the keys and positions above each value.

All the nodes at one level are handled together, so that a thousand alike records give one table.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tacostat.errors import TooLargeError
from tacostat.readers.containers.building import Column, GridBuilder, names_a_label
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid, Indices
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.skipped import NoResultsError
from tacostat.readers.limits import DEEPEST_NESTING, require_within

_LISTS = (list, np.ndarray)
_MOST_TABLES = 200
_SAMPLE = 20
_LEAST_POINTS = 5
_MOSTLY = 0.8
_SETTINGS = frozenset(
    {"args", "config", "configuration", "hyperparameters", "options", "parameters", "params", "settings"}
)
_WRAPPERS = (
    _SETTINGS
    | {"data", "info", "meta", "metadata", "metric", "metrics", "output", "outputs", "result", "results"}
    | {"scores", "statistics", "stats", "summary"}
)
"""Keys that only group other keys, and so name nothing."""


@dataclass(frozen=True, eq=False)
class _Level:
    """Sibling nodes, and the labels of each."""

    nodes: list[Any]
    labels: list[Column]
    path: tuple[str, ...] = ()
    depth: int = 0

    def below(self, nodes: list[Any], parents: Indices, name: str = "") -> "_Level":
        path = (*self.path, name) if name else self.path
        return _Level(nodes, [label.take(parents) for label in self.labels], path, self.depth + 1)

    def with_fields(self, columns: Iterable[Column]) -> "_Level":
        return replace(self, labels=[*self.labels, *(replace(column, kind="field") for column in columns)])


@dataclass(frozen=True, eq=False)
class _Entries:
    """The values that one key has in the records of a level, and the records that have them."""

    rows: list[int]
    values: list[Any]
    is_setting: bool = False


def nested_tables(tree: object, file: File, opening: Opening) -> list[Grid]:
    """Flatten a tree into tables. A lone vector or matrix has no header, as in a text file."""
    builder = GridBuilder(opening, file.path)
    if isinstance(tree, np.ndarray) and tree.ndim in (1, 2) and tree.size:
        return [builder.matrix(file.origin, tree)]
    if isinstance(tree, list) and tree:
        rows = tree if all(isinstance(row, list) for row in tree) else [[cell] for cell in tree]
        if not any(isinstance(cell, (dict, *_LISTS)) for row in rows for cell in row):
            return [builder.cells(file.origin, rows)]
    tables: dict[str, list[Column]] = {}
    for name, columns in _Flattener(builder).tables(_Level([tree], [])):
        tables[f"{name} ({len(tables) + 1})" if name in tables else name] = columns
        require_within(len(tables), _MOST_TABLES, "tables of different shapes", file.path)
    if not tables:
        raise NoResultsError(f"{file.path} holds no numbers.")
    return [builder.table(file.table(name if len(tables) > 1 else None), columns) for name, columns in tables.items()]


def too_deep(path: str) -> TooLargeError:
    return TooLargeError(f"{path} is nested more than {DEEPEST_NESTING} levels deep, which is the limit.")


class _Flattener:
    def __init__(self, builder: GridBuilder) -> None:
        self._builder, self._path = builder, builder.path

    def tables(self, level: _Level) -> Iterator[tuple[str, list[Column]]]:
        """Each table at or below this level, with a name for it."""
        if level.depth > DEEPEST_NESTING:
            raise too_deep(self._path)
        kinds: defaultdict[str, list[int]] = defaultdict(list)
        for row, node in enumerate(level.nodes):
            kinds[_kind(node)].append(row)
        for kind, rows in kinds.items():
            part = level if len(kinds) == 1 else level.below([level.nodes[row] for row in rows], np.array(rows))
            if kind == "mapping":
                yield from self._of_records(part)
            elif kind == "list":
                yield from self._of_lists(part)
            elif kind == "vector":
                yield from self._of_vectors(part, {"value": _Entries(list(range(len(rows))), part.nodes)})
            else:
                yield from self._table(part, [self._builder.column("value", part.nodes)])

    def _table(self, level: _Level, columns: list[Column], name: str = "") -> Iterator[tuple[str, list[Column]]]:
        if any(map(self._has_numbers, columns)):
            yield "/".join(filter(None, (*level.path, name))) or "values", [*level.labels, *columns]

    def _has_numbers(self, column: Column) -> bool:
        return not np.isnan(column.numbers).all() or any(map(_is_number, self._builder.texts(column, _SAMPLE)))

    def _below(self, level: _Level, nodes: list[Any], parents: Indices, name: str = "") -> _Level:
        self._builder.reserve(len(parents) * len(level.labels))
        return level.below(nodes, parents, name)

    def _labelled(self, level: _Level, labels: Any, *, index: bool) -> _Level:
        number = 1 + sum(label.kind != "field" for label in level.labels)
        column = self._builder.column(f"{'index' if index else 'key'} {number}", labels, "index" if index else "key")
        return replace(level, labels=[*level.labels, column])

    def _of_lists(self, level: _Level) -> Iterator[tuple[str, list[Column]]]:
        if _are_curves(level.nodes):
            curves = [{"step": [p[0] for p in node], "value": [p[1] for p in node]} for node in level.nodes]
            yield from self._of_records(replace(level, nodes=curves))
            return
        parents, positions = _positions(np.array([len(node) for node in level.nodes]))
        below = self._below(level, list(chain.from_iterable(level.nodes)), parents)
        if _needs_positions(below.nodes):
            below = self._labelled(below, positions + 1.0, index=True)
        yield from self.tables(below)

    def _of_records(self, level: _Level) -> Iterator[tuple[str, list[Column]]]:
        fields, vectors, groups = _parts(level.nodes, self._path)
        columns = [self._spread(name, entries, len(level.nodes)) for name, entries in fields.items()]
        deeper: list[tuple[str, list[Column]]] = []
        settings = dict.fromkeys(c for c in columns if fields[c.header].is_setting or c.header == "version")
        names = [c for c in columns if names_a_label(c.header) or not self._has_numbers(c) or c in settings]
        inherited = names if not (vectors or groups) or _tell_apart(level, names, columns) else columns
        outer = level.with_fields(inherited)
        for alike in _of_alike_length(vectors) if fields else filter(None, [vectors]):
            deeper += self._of_vectors(outer, alike)
        for group in groups:
            rows = np.array([row for entries in group.values() for row in entries.rows])
            order = np.argsort(rows, kind="stable").tolist()
            nodes = [node for entries in group.values() for node in entries.values]
            keys = [key for key, entries in group.items() for _ in entries.rows]
            # A lone key beside other things names its table. By itself, it may name the file's algorithm.
            is_label = len(group) > 1 or not (fields or keys[0].casefold() in _WRAPPERS)
            below = self._below(outer, [nodes[i] for i in order], rows[order], "" if is_label else keys[0])
            if is_label:
                below = self._labelled(below, [keys[i] for i in order], index=False)
            for table in self.tables(below):
                deeper.append(table)
                require_within(len(deeper), _MOST_TABLES, "tables of different shapes", self._path)
        if len(names) < len(columns):
            yield from self._table(level.with_fields(settings), [c for c in columns if c not in settings])
        elif not deeper:
            yield from self._table(level, columns)
        yield from deeper

    def _spread(self, header: str, entries: _Entries, height: int) -> Column:
        """A column that is empty in the records that lack the key."""
        return self._placed(self._builder.column(header, _joined([entries.values])), np.array(entries.rows), height)

    def _placed(self, column: Column, rows: Indices, height: int) -> Column:
        if len(rows) == height:
            return column
        self._builder.reserve(height - len(rows))
        numbers, codes = np.full(height, np.nan), np.zeros(height, np.int32)
        numbers[rows], codes[rows] = column.numbers, column.codes
        return Column(column.header, numbers, codes)

    def _of_vectors(self, level: _Level, vectors: dict[str, _Entries]) -> Iterator[tuple[str, list[Column]]]:
        """Lay the lists of each record side by side, padded to the longest."""
        sizes = {name: np.array([len(vector) for vector in entries.values]) for name, entries in vectors.items()}
        # A record with an empty list keeps a row, since it may be a run that failed.
        heights = np.ones(len(level.nodes), dtype=np.intp)
        for name, entries in vectors.items():
            heights[entries.rows] = np.maximum(heights[entries.rows], sizes[name])
        starts = np.cumsum(heights) - heights
        columns = []
        for name, entries in vectors.items():
            is_array = all(isinstance(vector, np.ndarray) for vector in entries.values)
            flat = np.concatenate(entries.values) if is_array else _joined(entries.values)
            owners, offsets = _positions(sizes[name])
            rows = starts[entries.rows][owners] + offsets
            columns.append(self._placed(self._builder.column(name, flat), rows, int(heights.sum())))
        if not any(map(self._has_numbers, columns)):
            return
        parents, positions = _positions(heights)
        below = self._below(level, [], parents)
        if not any(column.codes.any() and not self._has_numbers(column) for column in columns):
            below = self._labelled(below, positions + 1.0, index=True)
        yield from self._table(below, columns, ", ".join(list(vectors)[:3]))


def _kind(node: object) -> str:
    if isinstance(node, dict):
        return "mapping"
    if isinstance(node, np.ndarray):
        return "vector" if node.ndim == 1 else "list"
    if isinstance(node, list):
        return "vector" if set(map(type, node)).isdisjoint((dict, *_LISTS)) else "list"
    return "scalar"


def _is_number(text: str) -> bool:
    return text.lstrip("+-. ")[:1].isdigit() and not any(letter.isalpha() for letter in text.lower().replace("e", ""))


def _joined(vectors: list[Any]) -> list[Any]:
    """Put lists end to end. A null that the file states is kept as a text, unlike a key that is absent."""
    lists = (vector.tolist() if isinstance(vector, np.ndarray) else vector for vector in vectors)
    return ["null" if value is None else value for values in lists for value in values]


def _positions(sizes: Indices) -> tuple[Indices, Indices]:
    """For lists laid end to end: each item's list, and its position in it from 0."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]


def _are_curves(nodes: list[Any]) -> bool:
    """Whether each is a list of many pairs, whose first numbers are whole and rise."""
    for node in nodes:
        if not all(type(pair) is list and len(pair) == 2 and type(pair[0]) is int for pair in node):
            return False
        if any(before[0] >= after[0] for before, after in pairwise(node)):
            return False
    return max(map(len, nodes)) >= _LEAST_POINTS


def _needs_positions(items: list[Any]) -> bool:
    """Tell whether a list's items need an index as their label. Records that hold a name do not."""
    if not all(isinstance(item, dict) for item in items):
        return True
    first = items[0].items()
    return not any(isinstance(value, str) or (type(value) is int and names_a_label(key)) for key, value in first)


def _tell_apart(level: _Level, names: list[Column], fields: list[Column]) -> bool:
    """Whether names suffice to label what lies deeper. If not, the other numbers are settings, and label it too."""

    def distinct(columns: list[Column]) -> int:
        arrays = [array for c in (*level.labels, *columns) if c.kind != "index" for array in (c.codes, c.numbers)]
        return len({row.tobytes() for row in np.column_stack(arrays)}) if arrays else 1

    return len(level.nodes) > 1 and distinct(names) > _MOSTLY * distinct(fields)


def _parts(
    records: list[dict[str, Any]], path: str, depth: int = 0
) -> tuple[dict[str, _Entries], dict[str, _Entries], list[dict[str, _Entries]]]:
    """The keys of records by what they hold: single values, lists of them, and groups of alike deeper nodes."""
    if depth > DEEPEST_NESTING:
        raise too_deep(path)
    found: dict[str, dict[str, _Entries]] = {"scalar": {}, "vector": {}, "deep": {}}
    for key, entries in _by_key(records).items():
        for kind, part in _by_kind(entries).items():
            found[kind][key] = part
    fields, vectors, groups = found["scalar"], found["vector"], []
    alike = _alike(found["deep"])
    for group in alike:
        (key, entries), *others = group.items()
        is_wrapper = key.casefold() in _WRAPPERS
        is_record = not others and all(isinstance(node, dict) for node in entries.values)
        if is_record and (is_wrapper or fields or vectors or len(alike) > 1):
            inner_fields, inner_vectors, inner_groups = _parts(entries.values, path, depth + 1)
            if not inner_groups:
                # Such as `"params": {"lr": 0.1}`: more columns of the same record.
                for inner, outer in ((inner_fields, fields), (inner_vectors, vectors)):
                    for name, part in inner.items():
                        header = name if is_wrapper and name not in outer else f"{key}_{name}"
                        header += "_" * (header in outer)
                        is_setting = part.is_setting or key.casefold() in _SETTINGS
                        outer[header] = _Entries([entries.rows[row] for row in part.rows], part.values, is_setting)
                continue
        groups.append(group)
    return fields, vectors, groups


def _by_key(records: list[dict[str, Any]]) -> dict[str, _Entries]:
    keys = list(records[0])
    if all(record.keys() == records[0].keys() for record in records):
        rows = list(range(len(records)))
        return {key: _Entries(rows, [record[key] for record in records]) for key in keys}
    found: defaultdict[str, _Entries] = defaultdict(lambda: _Entries([], []))
    for row, record in enumerate(records):
        for key, value in record.items():
            found[key].rows.append(row)
            found[key].values.append(value)
    return found


def _by_kind(entries: _Entries) -> dict[str, _Entries]:
    """Split one key's values into scalar, vector and deep ones. Among lists, a lone value is a list of one."""
    if set(map(type, entries.values)).isdisjoint((dict, *_LISTS)):
        return {"scalar": entries}
    kinds = list(map(_kind, entries.values))
    has_vectors = "vector" in kinds
    found: defaultdict[str, _Entries] = defaultdict(lambda: _Entries([], []))
    for row, value, kind in zip(entries.rows, entries.values, kinds, strict=True):
        if value is None or (kind != "scalar" and not len(value)):
            continue
        if kind == "scalar" and has_vectors:
            value, kind = [value], "vector"
        part = found[kind if kind in ("scalar", "vector") else "deep"]
        part.rows.append(row)
        part.values.append(value)
    return found


def _traits(node: Any) -> set[tuple[str, str]]:
    """List a node's inner keys, each with its kind. Two nodes are alike if they share one."""
    if isinstance(node, dict):
        return {(key, "leaf" if _kind(value) in ("scalar", "vector") else "deep") for key, value in node.items()}
    first = node[0] if len(node) else None
    return {(f"[]{key}", kind) for key, kind in _traits(first)} if isinstance(first, dict) else {("[]", _kind(first))}


def _alike(deep: dict[str, _Entries]) -> list[dict[str, _Entries]]:
    """Group the keys whose values share an inner key, as the results of several algorithms do."""
    groups: list[dict[str, _Entries]] = []
    owners: dict[tuple[str, str], int] = {}
    for key, entries in deep.items():
        traits = {trait for node in entries.values[:_SAMPLE] for trait in _traits(node)}
        number = min((owners[trait] for trait in traits if trait in owners), default=len(groups))
        if number == len(groups):
            groups.append({})
        groups[number][key] = entries
        owners.update({trait: number for trait in traits if trait not in owners})
    largest = max(groups, key=len, default={})
    if len(largest) < 2:
        return groups
    # An algorithm that has only `{"error": "crashed"}` is still one of the algorithms.
    strays = [g for g in groups if g is not largest and _WRAPPERS.isdisjoint(map(str.casefold, g))]
    strays = [g for g in strays if _outline(g) == _outline(largest)]
    merged = set(largest).union(*strays)
    return [{key: deep[key] for key in deep if key in merged}, *(g for g in groups if merged.isdisjoint(g))]


def _outline(group: dict[str, _Entries]) -> tuple[bool, bool]:
    node = next(iter(group.values())).values[0]
    return isinstance(node, dict), any(kind == "deep" for _, kind in _traits(node))


def _of_alike_length(vectors: dict[str, _Entries]) -> list[dict[str, _Entries]]:
    """Group lists by their length, so that a record's 30 runs and its 1,000 checkpoints are two tables."""
    lengths = {key: sum(map(len, entries.values)) / len(entries.values) for key, entries in vectors.items()}
    shortest: dict[str, float] = {}
    start = 0.0
    for key in sorted(lengths, key=lengths.__getitem__):
        start = shortest[key] = start if lengths[key] <= 2 * start else lengths[key]
    groups: defaultdict[float, dict[str, _Entries]] = defaultdict(dict)
    for key, entries in vectors.items():
        groups[shortest[key]][key] = entries
    return list(groups.values())
