"""A dict of results as one DataFrame."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_list_like, is_scalar

from tacostat.errors import Choice, InputError, Question, unknown_name
from tacostat.python.arrays import as_numbers, is_bare, is_narrow, may_be_folds, meet_by_labels
from tacostat.python.scikit_learn import is_cross_validation
from tacostat.readers.vocabulary import is_known_measure, is_measure, role_of

_AXES = ("problem", "run", "fold", "milestone")
_SINGLE_AXES = {
    "fold": "A fold of one cross-validation, as cross_val_score gives",
    "problem": "A problem or data set",
    "run": "An independent run on one problem",
}


def frame_of(by_algorithm: Mapping[Any, Any], axes: Sequence[str]) -> pd.DataFrame:
    """Stack each algorithm's array, Series or DataFrame in one table, with a column `algorithm`."""
    if not by_algorithm:
        raise InputError("The dict is empty. Give each algorithm's name with its results.")
    if _holds_columns(by_algorithm):
        return pd.DataFrame(dict(by_algorithm))
    if any(isinstance(name, tuple) for name in by_algorithm):
        raise InputError("The dict's keys are tuples. Nest it instead, as {algorithm: {problem: results}}.")
    parts = {str(name): _part(name, values) for name, values in by_algorithm.items()}
    if len(parts) < len(by_algorithm):
        raise InputError("Two of the dict's keys are written alike. Give each algorithm its own name.")
    if all(isinstance(part, pd.DataFrame) for part in parts.values()):
        return pd.DataFrame(pd.concat(parts, names=["algorithm"]))
    if all(isinstance(part, pd.Series) for part in parts.values()) and meet_by_labels(
        [part.index for part in parts.values()]
    ):
        name, *others = {part.name for part in parts.values()}
        metric = name if not others and isinstance(name, str) and name not in parts else "value"
        frames = {name: _with_named_index(part, axes).to_frame(metric) for name, part in parts.items()}
        return pd.concat(frames, names=["algorithm"])
    if not all(isinstance(part, np.ndarray) or _is_counted(part) for part in parts.values()):
        raise InputError("The dict mixes arrays, Series and DataFrames. Give every algorithm the same kind.")
    arrays = {name: _array(name, part) for name, part in parts.items()}
    axes = _checked_axes(axes or _evident_axes(list(arrays.values())), arrays)
    return pd.concat({name: _long(array, axes) for name, array in arrays.items()}, names=["algorithm"])


def has_a_value_per_problem(by_algorithm: Mapping[Any, Any]) -> bool:
    """Tell whether `frame_of` takes the values for problems with no evidence, since they are only lists."""
    parts = by_algorithm.values()
    if not all(_is_counted(part) or isinstance(part, list | tuple | np.ndarray) for part in parts):
        return False
    first, *others = {np.shape(part) for part in parts}
    return not others and len(first) == 1 and first != (1,) and not _holds_columns(by_algorithm)


def _holds_columns(values: Mapping[Any, Any]) -> bool:
    """Tell whether the keys head a table's columns, as in `to_dict("list")` and scikit-learn's `cv_results_`."""
    columns = values.values()
    if not all(is_list_like(column, allow_sets=False) and hasattr(column, "__len__") for column in columns):
        return False
    is_flat = all(getattr(column, "ndim", 1) == 1 for column in columns) and len(set(map(len, columns))) == 1
    return is_flat and ("params" in values or any(role_of(str(key)) for key in values))


def _part(name: Any, values: Any) -> Any:
    """Turn one algorithm's results into a Series, a DataFrame with labels, or an array."""
    if isinstance(values, Mapping):
        return _nested(name, values)
    if isinstance(values, pd.DataFrame) and values.empty:
        return pd.DataFrame(index=[0])  # As from an empty sheet. A blank row lets the reader say that it was left out.
    if isinstance(values, pd.DataFrame) and not (is_bare(values.columns) and is_bare(values.index)):
        # The groups of a `groupby` repeat their key in a column.
        repeats_key = [c.dtype.kind != "f" and c.astype(object).eq(name).all() for _, c in values.items()]
        return _widened(values.iloc[:, [index for index, repeats in enumerate(repeats_key) if not repeats]])
    if isinstance(values, pd.Series):
        return pd.Series(as_numbers(values), values.index, name=values.name) if is_narrow(values.dtype) else values
    return _array(name, values)


def _widened(frame: pd.DataFrame) -> pd.DataFrame:
    """Convert narrow floats before `concat` does, which would add false digits."""
    narrow = [heading for heading, dtype in frame.dtypes.items() if is_narrow(dtype)]
    return frame.astype(dict.fromkeys(narrow, str)).astype(dict.fromkeys(narrow, float)) if narrow else frame


def _nested(name: Hashable, values: Mapping[Any, Any]) -> Any:
    """Read one algorithm's dict, whose keys are metrics if they say so, and otherwise problems."""
    if is_cross_validation(values):
        values = {key: each for key, each in values.items() if key not in ("estimator", "indices")}
    keys = [str(key) for key in values if str(key).lower() != "f1"]  # A function or a score, as its neighbours are.
    if any(map(is_known_measure, keys)) and all(map(is_measure, keys)):
        return pd.DataFrame({key: _runs(name, runs) for key, runs in values.items()})
    if all(map(is_scalar, values.values())):
        return pd.Series(values).rename_axis("problem")
    if all(isinstance(inner, Mapping | pd.DataFrame) for inner in values.values()):
        by_problem = {key: _part(name, inner) for key, inner in values.items()}
        if all(isinstance(inner, pd.DataFrame) for inner in by_problem.values()):
            return pd.concat(by_problem, names=["problem"])
    return pd.concat({key: _runs(name, runs) for key, runs in values.items()}, names=["problem", "run"])


def _runs(name: Hashable, values: Any) -> "pd.Series[Any]":
    if isinstance(values, Mapping | pd.Series):
        return pd.Series(values)
    if (array := _array(name, values)).ndim > 1:
        raise InputError(f"The dict of {name} holds an array of {array.ndim} axes. Give a list for each of its keys.")
    return pd.Series(array)


def _is_counted(part: Any) -> bool:
    return isinstance(part, pd.Series) and is_bare(part.index)


def _array(name: Hashable, values: Any) -> NDArray[np.float64]:
    if (array := as_numbers(values)) is None or not array.size:
        raise InputError(f"The results of {name} are not an array of numbers. Give an array, a Series or a DataFrame.")
    return np.atleast_1d(array)


def _with_named_index(values: "pd.Series[Any]", axes: Sequence[str]) -> "pd.Series[Any]":
    defaults = [*axes, "problem", "run", *[None] * values.index.nlevels]
    return values.rename_axis([own or default for own, default in zip(values.index.names, defaults, strict=False)])


def _evident_axes(arrays: Sequence[NDArray[np.float64]]) -> Sequence[str]:
    """Take an axis whose length varies for the runs, and a single one for the problems unless it may hold folds."""
    shapes = [array.shape for array in arrays]
    varies = [len(set(lengths)) > 1 for lengths in zip(*shapes, strict=False)]
    if varies == [False] and any(may_be_folds(array.ravel()) for array in arrays):
        text = "What does each value of the arrays stand for?"
        choices = [Choice(label, {"axes": [axis]}) for axis, label in _SINGLE_AXES.items()]
        raise InputError(f'{text} Set axes to "fold", "problem" or "run".', [Question(text, choices)])
    if len(varies) == 1:
        return ["run" if varies[0] else "problem"]
    if len(varies) == 2 and sum(varies) == 1:
        return ["run" if differs else "problem" for differs in varies]
    rows, columns, *more = shapes[0]
    rest = ["milestone"] * len(more)
    choices = [
        Choice(f"{rows} runs of {columns} problems", {"axes": ["run", "problem", *rest]}),
        Choice(f"{rows} problems with {columns} runs each", {"axes": ["problem", "run", *rest]}),
    ]
    raise InputError(
        f"The arrays are {' × '.join(map(str, shapes[0]))}: which axis holds the problems? Set axes.",
        [Question("Which axis holds the problems?", choices)],
    )


def _checked_axes(axes: Sequence[str], arrays: Mapping[str, NDArray[np.float64]]) -> Sequence[str]:
    for axis in axes:
        if axis not in _AXES:
            raise InputError(unknown_name("axis", axis, _AXES))
    for name, array in arrays.items():
        if not array.ndim == len(set(axes)) == len(axes):
            raise InputError(f"The array of {name} has the shape {array.shape}, and the axes are {', '.join(axes)}.")
    return axes


def _long(array: NDArray[np.float64], axes: Sequence[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([range(1, length + 1) for length in array.shape], names=list(axes))
    return pd.DataFrame({"value": array.ravel()}, index)
