"""The output of scikit-learn's `cross_validate`."""

from collections.abc import Hashable, Iterable

_TIMES = {"fit_time", "score_time"}


def is_cross_validation(names: Iterable[Hashable]) -> bool:
    """Tell whether these are its keys."""
    return _TIMES.issubset(names)


def is_by_product(name: Hashable, values: Iterable[object]) -> bool:
    """Tell whether a key holds times, training scores, fitted models or the folds' rows, and so is not compared."""
    if name == "estimator":  # People give this name to their own column of names too.
        return not any(isinstance(value, str) for value in values)
    return name in (*_TIMES, "indices") or str(name).startswith("train_")
