"""Relabelling that differs between algorithms, and cubes on common axes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tacostat.results import EVALUATIONS, Cube, Results
from tacostat.results.codes import Codes, Key


def recoded(
    results: Results, names: Sequence[Key], codes: Codes, change: Callable[[str, Key], Key | None]
) -> tuple[tuple[Key, ...], Codes]:
    """Relabel entries by `change(algorithm, name)`. Where that is None, the code is -1."""
    used = np.zeros((len(results.algorithms), len(names)), dtype=bool)
    used[results.algorithm_codes, codes] = True
    table = np.full(used.shape, -1, dtype=np.int32)
    indices: dict[Key, int] = {}
    for algorithm, code in np.argwhere(used).tolist():
        if (name := change(results.algorithms[algorithm], names[code])) is not None:
            table[algorithm, code] = indices.setdefault(name, len(indices))
    return tuple(indices), table[results.algorithm_codes, codes]


def with_metric(results: Results, metric: str | None) -> Results:
    """Give the benchmark's one measure this name. The counts of evaluations that break ties keep theirs."""
    return results.reslice(lambda part: part if part.metric == EVALUATIONS else replace(part, metric=metric))


def laid_out(cube: Cube, algorithms: Sequence[str], problems: Sequence[str], width: int | None = None) -> Cube:
    """Lay a cube out on these axes with `width` runs, so that slices can be stacked. What it lacks is NaN."""
    width = width or cube.values.shape[2]
    # The extra row and column of NaN, at index -1, stand for the absent names.
    padding = ((0, 1), (0, 1), (0, max(width - cube.values.shape[2], 0)))
    padded = np.pad(cube.values[..., :width], padding, constant_values=np.nan)
    block = padded[np.ix_(_indices(algorithms, cube.algorithms), _indices(problems, cube.problems))]
    return Cube(cube.slice, tuple(algorithms), tuple(problems), block)


def _indices(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    indices = {name: index for index, name in enumerate(names)}
    return [indices.get(name, -1) for name in wanted]
