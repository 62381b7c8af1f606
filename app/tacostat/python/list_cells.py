"""A DataFrame whose cells hold lists of results, as `groupby(...).apply(list)` gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tacostat.errors import Choice, InputError, Question
from tacostat.python.arrays import as_numbers, is_bare
from tacostat.python.scikit_learn import is_cross_validation
from tacostat.stats.ties import Floats

_ITEMS = {
    "run": "Independent runs",
    "fold": "The folds of a cross-validation",
    "milestone": "The steps of a curve",
    "problem": "Problems",
}


def with_a_row_per_item(frame: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """Give each item of the cells' lists its own row. `axes` says what the items are."""
    if frame.index.dtype.kind == "O" and is_cross_validation(frame.index.tolist()):
        frame = frame.T.rename_axis("algorithm")
    lists = _columns_of_lists(frame)
    if not lists:
        if axes:
            raise InputError("axes describes arrays. For a table, set layout or name its columns' roles.")
        return frame
    if not axes and is_cross_validation(frame.columns.tolist()):
        axes = ["fold"]
    if len(axes) != 1 or axes[0] not in _ITEMS:
        text, choices = "What do the lists hold?", [Choice(label, {"axes": [axis]}) for axis, label in _ITEMS.items()]
        raise InputError(
            f"The DataFrame's cells hold lists. Set axes to one of {', '.join(_ITEMS)}.", [Question(text, choices)]
        )
    if is_bare(frame.index) and len(lists) == frame.shape[1] and axes[0] != "problem":
        frame = frame.rename_axis("problem")
    lengths = np.max([list(map(len, arrays)) for arrays in lists.values()], axis=0)
    long = frame.iloc[np.repeat(np.arange(len(frame)), lengths)].copy()
    for column, arrays in lists.items():
        padded = (np.append(array, np.full(n - len(array), np.nan)) for array, n in zip(arrays, lengths, strict=True))
        long.isetitem(column, np.concatenate(list(padded)))
    return long.set_index(pd.Index(np.concatenate([np.arange(n) + 1 for n in lengths]), name=axes[0]), append=True)


def _columns_of_lists(frame: pd.DataFrame) -> dict[int, list[Floats]]:
    """Find the results that are lists, by column. Beside a column of fractions, a list is only a setting."""
    lists = {}
    for column, (_, cells) in enumerate(frame.items()):
        if cells.dtype.kind == "f":
            return {}
        if cells.dtype == np.object_ and (arrays := _arrays(cells)):
            lists[column] = arrays
    return lists


def _arrays(cells: "pd.Series[Any]") -> list[Floats]:
    """Give each cell as an array, if all are empty or lists of numbers. Whole numbers, such as layers, are labels."""
    arrays, has_fractions = [], False
    for cell, is_empty in zip(cells, cells.isna(), strict=True):
        array = np.empty(0) if is_empty else as_numbers(cell)
        if array is None or array.ndim != 1:
            return []
        arrays.append(array)
        has_fractions |= not is_empty and np.asarray(cell).dtype.kind == "f"
    return arrays if has_fractions else []
