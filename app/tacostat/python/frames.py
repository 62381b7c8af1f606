"""A DataFrame as the table that the readers take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tacostat.errors import InputError
from tacostat.python.arrays import as_numbers, is_bare, is_narrow
from tacostat.python.scikit_learn import is_by_product, is_cross_validation
from tacostat.readers.containers.grid import Grid, Origin
from tacostat.readers.containers.memory import cell_value
from tacostat.readers.vocabulary import is_measure, role_of
from tacostat.results.names import are_test_functions

_FEW_ROWS = 100
"""Up to here, a loop over the labels is quicker than pandas' factorize."""


def grid_of(frame: pd.DataFrame, name: str, *, by_labels: bool | None = None) -> Grid:
    """Lay a DataFrame out as a spreadsheet would: a header row for each column level, and the index first.

    `by_labels` says whether an index of bare numbers pairs its rows with those of other DataFrames, if there are any.
    """
    if frame.empty:
        raise InputError("The DataFrame is empty. Check the steps that select its rows and columns.")
    frame = _as_folds(frame) if is_cross_validation(frame.columns.tolist()) else frame
    levels, depth = _index_levels(frame, by_labels), frame.columns.nlevels
    dtypes = set(frame.dtypes.tolist())
    kinds = {dtype.kind for dtype in dtypes}
    # Beside numbers, booleans are labels or statuses. Alone, they are the results.
    numeric = "iufm" if kinds & set("iufm") else "iufmb"
    numbers = np.full((depth + len(frame), len(levels) + frame.shape[1]), np.nan)
    codes = np.zeros(numbers.shape, np.int32)
    texts = {"": 0}

    def fill(where: tuple[slice, int], cells: "pd.Index[Any] | pd.Series[Any]") -> None:
        if cells.dtype.kind in numeric:
            numbers[where] = as_numbers(cells)
        elif len(cells) <= _FEW_ROWS and set(map(type, labels := cells.tolist())) == {str}:
            codes[where] = [texts.setdefault(label.strip(), len(texts)) for label in labels]
        else:
            found, distinct = _factorised(cells)
            values = [*map(cell_value, distinct), ""]
            own_codes = [texts.setdefault(value, len(texts)) if isinstance(value, str) else 0 for value in values]
            numbers[where] = np.array([np.nan if isinstance(value, str) else value for value in values])[found]
            codes[where] = np.array(own_codes)[found]

    body, right = slice(depth, None), slice(len(levels), None)
    for row in range(depth):
        stubs = [level.name if row == depth - 1 else None for level in levels]
        header = [*stubs, *frame.columns.get_level_values(row).tolist()]
        codes[row] = [texts.setdefault("" if name is None else str(name).strip(), len(texts)) for name in header]
    for column, level in enumerate(levels):
        fill((body, column), level)
    if kinds <= set("iuf") and not any(map(is_narrow, dtypes)):
        numbers[body, right] = frame.to_numpy(np.float64, na_value=np.nan)
    else:
        for column, (_, cells) in enumerate(frame.items(), len(levels)):
            fill((body, column), cells)
    rows = np.arange(1, len(numbers) + 1)
    return Grid(
        origin=Origin(name),
        numbers=numbers,
        codes=codes,
        texts=list(texts),
        rows=rows,
        headed=depth == 1,
        in_memory=True,
    )


def _as_folds(frame: pd.DataFrame) -> pd.DataFrame:
    """Keep the test scores of `cross_validate`, and number its rows as folds, which are no independent problems."""
    if not any(str(name).startswith("test_") for name in frame.columns):
        return frame
    scores = frame.iloc[:, [not is_by_product(name, cells) for name, cells in frame.items()]]
    if {role_of(str(name)) for name in (*frame.columns, *frame.index.names)} & {"fold", "resample"}:
        return scores
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    labels = [cells for _, cells in scores.items() if cells.dtype.kind != "f"]
    folds = _positions(len(frame), [*(level for level in levels if not is_bare(level)), *labels])
    return scores.assign(fold=folds + 1) if folds.any() else scores


def _index_levels(frame: pd.DataFrame, by_labels: bool | None) -> list["pd.Index[Any]"]:
    """List the levels of the index that are labels. Bare numbers mostly are only the rows' positions."""
    index = frame.index
    if not by_labels and isinstance(index, pd.RangeIndex) and (index.start, index.step, index.name) == (0, 1, None):
        return []
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    named = [level for level in levels if not is_bare(level)]
    numbered = [level for level in levels if level.name is None and level.dtype.kind in "iuf"]
    if len(numbered) != 1 or not index.is_unique:
        return named
    if {role_of(str(name)) for name in (*_headers(frame), *(level.name for level in named))} - {None, "algorithm"}:
        return named
    others = [level for level in levels if not any(level is each for each in numbered)]
    (numbers,) = numbered
    if others:  # As `stack` gives: one column, whose numbers recur for each algorithm.
        are_problems = len(others) == frame.shape[1] == 1 and numbers.has_duplicates
    else:
        are_problems = has_problems_in_rows(frame)
    if others or by_labels is None:
        by_labels = not np.array_equal(numbers, _positions(len(frame), others))
    return [*others, numbers.rename("problem")] if are_problems and by_labels else named


def has_problems_in_rows(frame: pd.DataFrame) -> bool:
    """Tell whether every column can only be an algorithm's results, as in the tables that autorank takes."""
    headers = _headers(frame)
    # Whole numbers beside fractions may be labels.
    is_uniform = {dtype.kind for dtype in frame.dtypes} in ({"f"}, {"i"})
    return is_uniform and not (any(role_of(h) or is_measure(h) for h in headers) or are_test_functions(headers))


def _headers(frame: pd.DataFrame) -> list[str]:
    return [str(name) for level in range(frame.columns.nlevels) for name in frame.columns.unique(level)]


def _positions(count: int, labels: "Sequence[pd.Index[Any] | pd.Series[Any]]") -> NDArray[np.intp]:
    """Number the rows from 0, among those that have the same labels."""
    if not labels:
        return np.arange(count)
    return np.asarray(pd.Series(np.zeros(count)).groupby([_factorised(cells)[0] for cells in labels]).cumcount())


def _factorised(cells: "pd.Index[Any] | pd.Series[Any]") -> tuple[NDArray[np.intp], list[object]]:
    """Give each cell's position among the distinct ones, or -1 if it is empty. Lists and dicts become their text."""
    try:
        found, distinct = cells.array.factorize()
    except TypeError:
        found, distinct = cells.astype("string").factorize()
    return np.asarray(found), distinct.tolist()
