"""Thin long logs to a few rows each. That is enough to work out their layout, and their other rows are never copied."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tacostat.readers.cells import NUMBER, WORD, Cells
from tacostat.readers.containers.building import may_be_curves
from tacostat.readers.containers.grid import Indices
from tacostat.readers.tables import Table
from tacostat.work_budget import checked

MOST_STEPS = 100
"""A log with more steps is kept as curves, and compared at a few."""

_FEWEST_ROWS = 500_000
_ROWS_KEPT = 50_000
_FIRST_ROWS = 8
_SPACED_ROWS = 24


@dataclass(frozen=True, slots=True, eq=False)
class Log:
    """Consecutive rows of a table that may be of one run: their words are the same, and no counter starts again."""

    table: int
    cells: Cells
    kept: Indices
    """The rows that stand for all."""


def thinned(tables: list[Table]) -> tuple[list[Table], list[Log]]:
    """Return the tables with only the kept rows of their logs, and those logs. Other tables come back whole."""
    rows = sum(len(table.body) for table in tables)
    if rows < _FEWEST_ROWS or not (len(tables) > 1 or may_be_curves(tables[0].names)):
        return tables, []
    cuts = [_cuts(table.body) for table in checked(tables)]
    count, longest = sum(len(own) - 1 for own in cuts), max(int(np.diff(own).max()) for own in cuts)
    stride = longest // max(_SPACED_ROWS, _ROWS_KEPT // count)
    if rows < count * MOST_STEPS or longest <= 2 * MOST_STEPS or stride < 2:
        return tables, []
    spaced = np.union1d(np.arange(_FIRST_ROWS), np.arange(0, longest, stride))
    thin, logs = [], []
    for number, (table, own) in checked(enumerate(zip(tables, cuts, strict=True))):
        kept = []
        for start, end in pairwise(own):
            cells = table.body if len(own) == 2 else table.body.take(slice(start, end))
            logs.append(Log(number, cells, _kept_rows(cells, spaced)))
            kept.append(start + logs[-1].kept)
        thin.append(replace(table, body=table.body.take(np.concatenate(kept))))
    return thin, logs


def _cuts(body: Cells) -> list[int]:
    """List the rows at which the table's logs start, and its end. A gap among numbers starts none."""
    starts = np.zeros(len(body) - 1, dtype=bool)
    is_plain = (body.kinds == NUMBER).all()
    for values, kinds, codes in zip(body.values.T, body.kinds.T, body.codes.T, strict=True):
        falls = values[1:] < values[:-1]
        if 0 < np.count_nonzero(falls) < len(body) / MOST_STEPS and 2 * (values[1:] > values[:-1]).sum() > len(body):
            starts |= falls
        if not is_plain:
            spellings = np.where(kinds == WORD, -codes.astype(np.int32), kinds * (kinds > NUMBER))
            starts |= spellings[1:] != spellings[:-1]
    return [0, *(np.flatnonzero(starts) + 1).tolist(), len(body)]


def _kept_rows(log: Cells, spaced: Indices) -> Indices:
    """Keep the first rows, evenly spaced ones, the last, and those that could tell more about a column."""
    kept = np.append(spaced[: spaced.searchsorted(len(log) - 1)], len(log) - 1)
    # A column with gaps keeps its first and last number.
    if min(*log.kinds[0].tolist(), *log.kinds[-1].tolist()) < NUMBER:
        numbers = log.kinds == NUMBER
        kept = np.union1d(kept, [numbers.argmax(axis=0), len(log) - 1 - numbers[::-1].argmax(axis=0)])
    # A failed run may be marked by -1 or 0, which the user must be asked about.
    if np.fmin.reduce(log.values, axis=None) <= 0:
        for column in log.values.T:
            if (lowest := np.fmin.reduce(column)) <= 0 and lowest not in column[kept]:
                kept = np.union1d(kept, np.argmax(column == lowest))
    return kept
