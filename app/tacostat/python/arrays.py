"""Lists, arrays and Series as numbers, and the rule by which they are paired. It does not import pandas."""

from collections.abc import Iterator, Sequence, ValuesView
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tacostat.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def as_numbers(values: Any) -> NDArray[np.float64] | None:
    """Convert to floats, with NaN for what is missing or masked and seconds for durations; None if it is no numbers."""
    if isinstance(values, np.ma.MaskedArray):
        numbers = as_numbers(values.data)
        return None if numbers is None else np.where(values.mask, np.nan, numbers)
    try:
        array = np.asarray(list(values) if isinstance(values, Iterator | ValuesView) else values)
        if array.dtype.kind == "m":
            return np.asarray(array / np.timedelta64(1, "s"))
        if array.dtype.kind in "Mc":
            return None
        if array.dtype.kind == "O" and hasattr(values, "isna"):
            array = np.where(values.isna(), np.nan, array)
        # Widened bit by bit, float32's 0.1 is 0.10000000149, and would beat another algorithm's 0.1.
        return (array.astype(str) if is_narrow(array.dtype) else array).astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return None


def is_narrow(dtype: Any) -> bool:
    """Tell whether a type is a float of less than double precision."""
    # A sparse type has no size of its own.
    return bool(dtype.kind == "f" and getattr(dtype, "subtype", dtype).itemsize < 8)


def may_be_folds(scores: NDArray[np.float64]) -> bool:
    """Tell whether these may be the folds of one data set. Positive values that span a hundredfold are not."""
    least = scores[scores > 0].min(initial=np.inf)
    return len(scores) > 1 and bool((scores < 0).any() or not (scores > 100 * least).any())


def is_bare(index: "pd.Index[Any]") -> bool:
    """Tell whether an index holds unnamed whole numbers, which may be labels or only the rows' positions."""
    return index.name is None and index.dtype.kind in "iu"


def meet_by_labels(indexes: Sequence["pd.Index[Any]"]) -> bool:
    """Decide whether rows are paired by their index, as pandas pairs them, or else in order.

    Bare numbers are positions if all count from 0, or if none is shared, as in slices of one long DataFrame.
    """
    if not all(map(is_bare, indexes)):
        return True
    if all(np.array_equal(index, np.arange(len(index))) for index in indexes):
        return False
    sizes, distinct = [len(index) for index in indexes], len(np.unique(np.concatenate(indexes)))
    if distinct == sum(sizes) or not all(index.is_unique for index in indexes):
        return False
    if len(set(sizes)) == 1 and distinct > sizes[0]:
        raise InputError(
            "The rows' numbers agree only in part, so it is not clear which values belong together. To pair them by "
            'those numbers, name each index: rename_axis("problem"). To pair them in order: reset_index(drop=True).'
        )
    return True
