"""Find the tables in a sheet: their titles, header rows and bodies."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from tacostat.readers.cells import EMPTY, MISSING, NUMBER, WORD, Cells, count_in_rows, in_columns
from tacostat.readers.containers.grid import Indices, Mask
from tacostat.readers.limits import require_within
from tacostat.readers.vocabulary import (
    direction_in,
    is_failure,
    is_index_header,
    is_measure,
    is_placeholder,
    is_split_header,
    is_summary,
    is_tally,
    mentions_statistic,
    numbered_run,
    role_of,
    statistic_of,
)
from tacostat.results import Direction

RESAMPLE_CORNERS = ("resamples:", "folds:")
"""tsml heads its tables of resamples with either."""

_MOST_TABLES = 5_000
_MOST_LEVELS = 4
_MOST_LINES = 40
_SAMPLED_ROWS = 50
_LONGEST_TITLE = 300
_UNIT = re.compile(r"[(\[].*[)\]]|[-–—:%$€£]*|[mµn]?s|sec|min|[kmg]b|units?|unidad(es)?", re.I)
_DEVIATION = re.compile(r"(?:[(\[]|±|\+/-|\(±) ?\d[\d.,e+-]*[)\]]? ?[-+=≈]?", re.I)
_SETTING = re.compile(r"\w ?[:=] ?\w")
_RULE = re.compile(r"[-=._*+:─━]{4,}")
_COUNTED = re.compile(r"(.*[^\d.])\.?(\d{1,2})")
_PANDAS_BLANK = re.compile(r"Unnamed: \d+(_level_\d+)?")


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    body: Cells
    names: list[str]
    """Each column's own header, or "" where it has none."""
    levels: list[list[str]] = field(default_factory=list)
    """The header rows from the top, with merged cells filled in."""
    header_rows: list[tuple[int, list[str]]] = field(default_factory=list)
    """The same rows as they were typed, with their numbers."""
    title: str = ""
    """The line just above it, or above its section."""
    caption: str = ""
    """Any other text above it."""
    direction: Direction | None = None
    """What the text around it says is better, if it is the only table."""


def find_tables(cells: Cells, skipped: list[str], *, headed: bool = False) -> list[Table]:
    """Split a sheet at empty columns, titles and new headers. Lines with no results are added to `skipped`."""
    if not np.count_nonzero(cells.kinds >= NUMBER):
        return []
    if headed:
        return [replace(_headed(cells, [0]), body=cells.take(slice(1, None)))] if len(cells) > 1 else []
    if rules := [code for code, text in enumerate(cells.texts[:200]) if _RULE.fullmatch(text)]:
        cells = cells.where(~(np.isin(cells.codes, rules) | (cells.kinds == EMPTY)).all(axis=1))
    tables = [table for block in _side_by_side(cells) for table in _one_under_another(block, skipped)]
    if len(tables) == 1 and skipped:
        return [replace(tables[0], direction=direction_in(" ".join(skipped)))]
    return tables


def _side_by_side(cells: Cells) -> list[Cells]:
    """After an empty column, a column of names with numbers beside it starts another table."""
    filled = in_columns(cells.kinds != EMPTY)
    starts = [column for column in range(1, len(filled) - 1) if filled[column] and not filled[column - 1]]
    cuts = [0]
    for start in starts:
        numbers = cells.kinds[:2_000] >= NUMBER
        named = (cells.kinds[:2_000, start] == WORD) & numbers[:, start + 1 : start + 3].any(axis=1)
        if named.sum() > max(1, numbers[:, start].sum()) and numbers[:, cuts[-1] : start].any():
            cuts.append(start)
    return [cells.columns(*span) for span in pairwise([*cuts, len(filled)])] if len(cuts) > 1 else [cells]


def _one_under_another(cells: Cells, skipped: list[str]) -> list[Table]:
    is_data = _data_rows(cells)
    keep = np.ones(len(cells), dtype=bool)
    for row in np.flatnonzero(~is_data)[: 4 * _MOST_TABLES].tolist():
        if row and is_data[row - 1] and _holds_deviations(cells, row):
            is_data[row], keep[row] = True, False
            skipped += _lines(cells, [row])
    if cells.spaced:
        # A summary's empty cells have vanished, so that its numbers stand in the wrong columns.
        filled = count_in_rows(cells.kinds != EMPTY)
        short = np.flatnonzero(is_data[1:] & (filled[1:] < filled[:-1]) & (cells.kinds[1:, 0] == WORD)) + 1
        summaries = [row for row in short[:_MOST_TABLES].tolist() if is_summary(cells.text(row, 0))]
        keep[summaries] = False
        skipped += _lines(cells, summaries)
    edges = np.flatnonzero(np.diff(is_data, prepend=True, append=True)).tolist()
    breaks = list(zip(edges[::2], edges[1::2], strict=True))
    if is_data[0]:
        breaks.insert(0, (0, 0))
    current = Table(body=cells, names=[""] * cells.kinds.shape[1])
    starts: list[tuple[int, Table]] = []
    numeric = np.ones(cells.kinds.shape[1], dtype=bool)
    for (first, end), (following, _) in zip(breaks, [*breaks[1:], (len(cells), 0)], strict=True):
        if starts and end - first == 1 and _repeats_header(cells, first, current) and not cells.follows_gap(first):
            keep[first] = False  # Files joined end to end.
            continue
        while starts and first < end and _is_failed_row(cells, first, numeric, current):
            first += 1
        if starts and first == end:
            continue
        rows: list[int] = []
        if end < len(cells):
            counts = (cells.kinds[end : min(following, end + _SAMPLED_ROWS)] >= NUMBER).sum(axis=0)
            numeric = (2 * counts >= counts.max()) & (counts > 0) if counts.any() else numeric
            rows = _header_rows(cells, first, end, numeric, current if starts else None)
        above = _lines(cells, range(first, rows[0] if rows else end))
        if rows:
            current = replace(_headed(cells, rows, numeric), title="".join(above[-1:]), caption=" ".join(above[:-1]))
        below = [r for r in range(rows[-1] + 1, end) if not _is_failed_row(cells, r, numeric, current)] if rows else []
        keep[first : rows[-1] + 1 if rows else end] = keep[below] = False
        section = _lines(cells, below) if rows else above
        skipped += above + (section if rows else [])
        caption = f"{current.caption} {current.title}".strip()
        starts.append((first, replace(current, title=section[-1], caption=caption) if section else current))
        require_within(len(starts), _MOST_TABLES, "tables and titles", str(cells.origin))
    tables = []
    for (start, table), (stop, _) in pairwise([*starts, (len(cells), current)]):
        body = cells.take(slice(start, stop)).where(keep[start:stop])
        if table.header_rows and (body.kinds[:1] >= NUMBER).any():
            body = body.where(~_copies_of_header(cells, body, table))
        if (body.kinds >= NUMBER).any():
            tables.append(_with_corner_as_title(_with_row_names(replace(table, body=body))))
    if len(titles := {table.title for table in tables}) > 1:
        skipped[:] = [line for line in skipped if line not in titles]
    return _with_corners_as_titles(tables)


def _data_rows(cells: Cells) -> Mask:
    """A row with a number, or one whose words all label such rows: an empty run."""
    numbers = count_in_rows(cells.kinds >= NUMBER)
    is_data: Mask = numbers > 0
    others = np.flatnonzero(~is_data)
    if len(others) > 1 or (len(others) and others[0]):
        used = np.zeros(len(cells.texts), dtype=bool)
        used[cells.codes[is_data]] = True
        kinds = cells.kinds[others]
        is_data[others] = ~((kinds == WORD) & ~used[cells.codes[others]]).any(axis=1) & (others > 0)
        is_data[others] |= _lack_only_results(cells, numbers > 0, others, used)
        for row in others[~is_data[others]][:_MOST_TABLES].tolist():
            # Merged numbers, such as dimensions, may stand above a row of names.
            names = np.count_nonzero(cells.kinds[row] == WORD)
            sparse = row and 0 < 2 * numbers[row - 1] <= names and not cells.follows_gap(row)
            starts = row == 1 or not is_data[row - 2] or numbers[row - 2] < 2 or cells.follows_gap(row - 1)
            if sparse and starts and (_has_no_label(cells, row - 1) or (cells.kinds[row - 1] == WORD).sum() > 1):
                is_data[row - 1] = False
        is_data[others[~(kinds != MISSING).any(axis=1, where=kinds != EMPTY) & (others == 1)]] = False
    return is_data


def _lack_only_results(cells: Cells, has_numbers: Mask, rows: Indices, used: Mask) -> Mask:
    """Tell which of these rows have words in the columns of labels only, and are no titles."""
    kinds = cells.kinds[np.flatnonzero(has_numbers)[:2_000]]
    is_label = (kinds == WORD).sum(axis=0) > (kinds >= NUMBER).sum(axis=0)
    words, codes = cells.kinds[rows] == WORD, cells.codes[rows]
    # A title stands alone in the first column, or has words of its own.
    familiar = (words & used[codes]).any(axis=1) & (words.sum(axis=1) > 1)
    recurs = (words & (np.bincount(codes[words], minlength=len(used))[codes] > 1)).any(axis=1)
    inner = recurs & ~words[:, is_label.argmax()] & (rows > has_numbers.argmax())
    return np.asarray(~(words & ~is_label).any(axis=1) & (familiar | inner))


def _holds_deviations(cells: Cells, row: int) -> bool:
    """Papers put `(0.02)` or `±0.02` in a row of its own under each mean."""
    columns = np.flatnonzero(cells.kinds[row - 1] >= NUMBER)[-3:].tolist()
    return bool(columns) and all(_DEVIATION.fullmatch(cells.text(row, column)) for column in columns[-2:])


def _names_a_role(cells: Cells, row: int) -> bool:
    words = np.flatnonzero(cells.kinds[row] == WORD)[:20].tolist()
    return any(role_of(cells.text(row, c)) for c in words) or cells.text(row, 0).lower() in RESAMPLE_CORNERS


def _has_no_label(cells: Cells, row: int) -> bool:
    """Tell whether the first column in use is empty here, or holds a header."""
    column = int(np.argmax((cells.kinds[row : row + _SAMPLED_ROWS] != EMPTY).any(axis=0)))
    label = cells.text(row, column)
    return not label or role_of(label) is not None


def _repeats_header(cells: Cells, row: int, table: Table) -> bool:
    return any(cells.row_texts(row) == texts for _, texts in table.header_rows)


def _is_failed_row(cells: Cells, row: int, numeric: Mask, table: Table) -> bool:
    """A row of the body with words for its results. It must be reported, not skipped as a note."""
    texts = [cells.text(row, column) for column in np.flatnonzero(numeric & (cells.kinds[row] != EMPTY))[:50].tolist()]
    if cells.follows_gap(row):
        last = row + 1 == len(cells) and len(texts) < np.count_nonzero(cells.kinds[row] != EMPTY)
        return bool(last) and np.array_equal(cells.kinds[row] != EMPTY, cells.kinds[row - 1] != EMPTY)
    if not texts or (_names_a_role(cells, row) and not numeric[0]):
        return False
    lone = np.count_nonzero(cells.kinds[row] != EMPTY) == 1
    if lone and len(numeric) > 1:
        return False
    if not (cells.kinds[row, numeric] == WORD).any() or all(is_failure(t) or is_tally(t) for t in texts):
        return not _repeats_header(cells, row, table)
    starts_header = (len(set(texts)) > 1 or _names_a_role(cells, row)) and row + 1 < len(cells)
    shares_names = not set(texts).isdisjoint(name for _, typed in table.header_rows for name in typed)
    return not shares_names and not (starts_header and (_has_no_label(cells, row) or _names_a_role(cells, row)))


def _header_rows(cells: Cells, first: int, end: int, numeric: Mask, earlier: Table | None) -> list[int]:
    """Pick the header among the rows `first` to `end`, the first with results. That one may be a header too."""
    rows = sorted({*range(first, end)[:_MOST_LINES], *range(first, end)[-_MOST_LINES:]})
    covering = [row for row in rows if _covers(cells, row, numeric)]
    covering = [row for row in covering if not _is_filler(cells, row)] or covering
    if earlier is not None and earlier.levels and all(earlier.names[column] for column in np.flatnonzero(numeric)):
        # The header above still fits, so a line of prose that reaches into the table does not replace it.
        covering = [row for row in covering if (cells.kinds[row, numeric] != EMPTY).mean() > 0.7]
    named = [row for row in covering if _names_a_role(cells, row)]
    if named:
        covering = [row for row in covering if row <= named[-1] or _has_no_label(cells, row) or _recurs(cells, row)]
    if earlier is not None and _repeats_header(cells, end, earlier):
        return [end]
    if _is_numeric_header(cells, end, numeric) and (not covering or (_names_a_role(cells, end) and not named)):
        covering = [end]
    elif covering and covering[-1] == end - 1 and _recurs(cells, end, numeric) and _has_no_label(cells, end):
        values = cells.values[end, numeric]
        if (cells.kinds[end - 1, numeric] == EMPTY).any() and (values == values.round()).all():
            covering.append(end)
    if not covering:
        return []
    header = [covering[-1]]
    while header[-1] + 1 < end and len(header) < _MOST_LEVELS and _continues_header(cells, header[-1] + 1, numeric):
        header.append(header[-1] + 1)
    while header[0] > first and len(header) < _MOST_LEVELS and _needs_row_above(cells, header, numeric):
        header.insert(0, header[0] - 1)
    return header


def _covers(cells: Cells, row: int, numeric: Mask) -> bool:
    kinds = cells.kinds[row]
    filled, over = np.count_nonzero(kinds != EMPTY), np.count_nonzero(kinds[numeric] != EMPTY)
    if not (kinds == WORD).any() or not over:
        return False
    if numeric.sum() == 1 and len(_SETTING.findall(" ".join(cells.row_texts(row)[:20]))) > 3:
        return False  # A line of settings above a list of runs.
    enough = 2 * over >= numeric.sum() or (_names_a_role(cells, row) and filled > 2)
    return bool(over == numeric.sum() or (enough and filled > 1))


def _recurs(cells: Cells, row: int, among: Mask | None = None) -> bool:
    texts = [text for column, text in enumerate(cells.row_texts(row)) if text and (among is None or among[column])]
    texts = texts[1:] if among is None and texts and texts.count(texts[0]) == 1 else texts  # The corner.
    return 2 < 2 * len(set(texts)) <= len(texts)


def _is_filler(cells: Cells, row: int) -> bool:
    """A row of units, or of the names that a program gives to columns that have none."""
    texts = cells.row_texts(row)
    return all(map(_UNIT.fullmatch, texts)) or all(map(is_placeholder, texts))


def _continues_header(cells: Cells, row: int, numeric: Mask) -> bool:
    """Units, a sparse lower level, or the row in which pandas names its index."""
    sparse_level = (cells.kinds[row, numeric] == WORD).any() and _has_no_label(cells, row)
    return bool(sparse_level or _is_filler(cells, row) or _names_a_role(cells, row))


def _needs_row_above(cells: Cells, header: list[int], numeric: Mask) -> bool:
    """The row above belongs to the header if it tells columns apart, or heads one that has no other header."""
    above = cells.kinds[header[0] - 1] != EMPTY
    if _is_filler(cells, header[0] - 1):
        return False
    levels = _headed(cells, header, numeric).levels
    levels[-1] = _without_counters(levels[-1])
    paths = [path for path, wanted in zip(zip(*levels, strict=True), numeric, strict=False) if wanted and any(path)]
    repeated = len(set(paths)) < len(paths)
    if cells.follows_gap(header[0]):
        # Cells that are merged down leave an empty row. Then each block of columns starts under a name.
        starts = [column for column, name in enumerate(levels[-1]) if numeric[column] and name]
        starts = [column for column in starts if levels[-1][column] == levels[-1][starts[0]]]
        return len(starts) > 1 and bool(above[starts].all()) and cells.rows[header[0]] - cells.rows[header[0] - 1] == 2
    unheaded = above & (cells.kinds[header] == EMPTY).all(axis=0)
    heads_labels = any(role_of(cells.text(header[0] - 1, column)) for column in np.flatnonzero(unheaded)[:5].tolist())
    # A block's name may stand above its own column of labels.
    one_for_each_block = repeated and above.sum() * len(set(paths)) == len(paths)
    # Each algorithm may have other statistics under its name.
    lower = [path[-1] for path in paths]
    repeated |= 2 * above.sum() <= len(lower) < 1.5 * sum(mentions_statistic(n) or is_measure(n) for n in lower)
    return bool(one_for_each_block or ((above & numeric).any() and above.sum() > 1 and (repeated or heads_labels)))


def _is_numeric_header(cells: Cells, row: int, numeric: Mask) -> bool:
    """Tell whether the first row with numbers names the columns, as in `alg, 1, 2, 3`."""
    if row + 1 >= len(cells):
        return False
    kinds, under = cells.kinds[row], cells.kinds[row + 1]
    words_over_numbers = [cells.text(row, c) for c in np.flatnonzero((kinds == WORD) & (under >= NUMBER))[:20].tolist()]
    if _names_a_role(cells, row) or cells.text(row, 0) in ("level_0", "index"):
        return True
    if words_over_numbers:
        return not all(map(is_failure, words_over_numbers))
    corner = int(np.argmax(under != EMPTY))
    values = cells.values[row, numeric & ((np.arange(len(kinds)) != corner) | (kinds != EMPTY))]
    if not len(values) or not (np.isfinite(values).all() and (values == np.round(values)).all()):
        return False
    rising = (len(values) > 1 and (np.diff(values) > 0).all()) or values.tolist() == [0]  # pandas heads a series 0.
    counting = len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    # Results of 1, 2, 3 are possible too, but not beside fractions.
    counting &= bool(values[0] == 0 or kinds[corner] < NUMBER or (np.modf(cells.values[row + 1, numeric])[0] > 0).any())
    is_ruler = (
        len(values) > 6 and rising and not np.ptp(np.diff(values)) and np.ptp(np.diff(cells.values[row + 1, numeric]))
    )
    return bool(counting or is_ruler or (rising and kinds[corner] == EMPTY))


def _copies_of_header(cells: Cells, body: Cells, table: Table) -> Mask:
    """A header with numbers in it recurs where files were joined end to end."""
    row = bisect_left(cells.rows, table.header_rows[-1][0])
    if not (cells.kinds[row] >= NUMBER).any() or not (cells.kinds[row] == WORD).any():
        return np.zeros(len(body), dtype=bool)
    return np.asarray((body.codes == cells.codes[row]).all(axis=1))


def _headed(cells: Cells, rows: list[int], numeric: Mask | None = None) -> Table:
    typed = [(int(cells.rows[row]), cells.row_texts(row)) for row in rows]
    lines = [[_as_typed(text) for text in texts] for _, texts in typed]
    if len(rows) == 1:
        return Table(body=cells, names=lines[0].copy(), levels=lines, header_rows=typed)
    lines = [texts for row, texts in zip(rows, lines, strict=True) if not _is_filler(cells, row)] or lines
    if len(lines) > 1:
        lines[-1] = _without_counters(lines[-1])
    names = [next(filter(None, reversed(texts)), "") for texts in zip(*lines, strict=True)]
    wanted = range(len(names)) if numeric is None else np.flatnonzero(numeric).tolist()
    counts = Counter(names)
    above_labels = [column for column, name in enumerate(names) if name and counts[name] > 1]
    levels = [t for t in lines if any(t[c] and not role_of(t[c]) for c in (*wanted, *above_labels))] or lines[-1:]
    for depth, level in enumerate(levels[:-1]):
        # A merged cell holds its text in its first column only.
        has_lower = [any(texts) for texts in zip(*levels[depth + 1 :], strict=True)]
        for column in range(1, len(level)):
            same_group = all(upper[column] == upper[column - 1] for upper in levels[:depth])
            if not level[column] and has_lower[column] and has_lower[column - 1] and same_group:
                level[column] = level[column - 1]
    return Table(body=cells, names=names, levels=levels, header_rows=typed)


def _as_typed(name: str) -> str:
    """Undo what pandas does to blank and repeated headers: `Unnamed: 0`, `std.1`."""
    stem, _, number = name.rpartition(".")
    if number.isdecimal() and (statistic_of(stem) or (stem.isalpha() and is_measure(stem))):
        return stem
    return "" if name.startswith("Unnamed") and _PANDAS_BLANK.fullmatch(name) else name


def _without_counters(names: list[str]) -> list[str]:
    """Undo the numbers with which Excel, R and pandas tell repeated blocks apart: `Best, SD, Best2, SD2`."""
    seen, stems, counted = Counter[str](), [], set[str]()
    for name in names:
        match = _COUNTED.fullmatch(name) if name[-1:].isdigit() else None
        if match and seen[match[1]] and int(match[2]) - seen[match[1]] in (0, 1):
            counted.add(name := match[1])
        seen[name] += 1
        stems.append(name)
    is_regular = len(counted) > 1 and len({seen[stem] for stem in counted}) == 1
    return stems if is_regular and 2 * sum(seen[stem] for stem in counted) > len(names) - seen[""] else names


def _with_row_names(table: Table) -> Table:
    """R writes no cell above its row names, so that its header is one short."""
    names, body = table.names, table.body
    if len(table.levels) != 1 or names[-1] or not all(names[:-1]) or len(names) < 3 or EMPTY in body.kinds[:, -1]:
        return table
    counted = np.array_equal(body.values[:, 0], np.arange(1, len(body) + 1))
    named = role_of(names[0]) is None and (body.kinds[:, 0] == WORD).all() and (body.kinds[:, 1:] != WORD).all()
    holds_words = role_of(names[0]) is not None and (body.kinds[:, 1] == WORD).all()
    if not (named or (counted and (holds_words or role_of(names[0]) is None))):
        return table
    shifted = ["", *names[:-1]]
    return replace(table, names=shifted, levels=[shifted], header_rows=[(table.header_rows[0][0], shifted)])


def _with_corner_as_title(table: Table) -> Table:
    """Above `Fold 1`, `Fold 2`, a name in the corner says whose folds they are."""
    corner = _corner(table)
    if not corner or len(table.body) < 2 or role_of(corner) or is_index_header(corner) or is_split_header(corner):
        return table
    if not all(numbered_run(table.body.text(row, 0)) for row in (0, 1)):
        return table
    return _titled_by_corner(table)


def _with_corners_as_titles(tables: list[Table]) -> list[Table]:
    """Where the headers of a sheet's tables differ only in the corner, each corner names its table."""
    corners = set(map(_corner, tables))
    if len(corners) < max(2, len(tables)) or len({tuple(table.names[1:]) for table in tables}) > 1:
        return tables
    if not all(corners) or any(map(role_of, corners)) or any(table.body.kinds[0, 0] != WORD for table in tables):
        return tables
    return list(map(_titled_by_corner, tables))


def _corner(table: Table) -> str:
    """Return the topmost header of the first column."""
    return next((level[0] for level in table.levels if level[0]), table.names[0])


def _titled_by_corner(table: Table) -> Table:
    corner = _corner(table)
    names, *levels = (["" if row[0] == corner else row[0], *row[1:]] for row in (table.names, *table.levels))
    return replace(table, names=names, levels=levels, title=corner, caption=table.title)


def _lines(cells: Cells, rows: Sequence[int] | Indices) -> list[str]:
    lines = (" ".join(filter(None, cells.row_texts(row)))[:_LONGEST_TITLE] for row in rows[-_MOST_LINES:])
    return [line for line in lines if line.strip("-:.=_* ") and not line.startswith("```")]
