"""The CEC competitions' matrices: a file for each function and dimension, a row per checkpoint, a column per run."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import numpy as np

from tacostat.errors import InputError
from tacostat.readers.cells import AMBIGUOUS, EMPTY, NUMBER, WORD, Cells
from tacostat.readers.containers import numeric, text
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Floats, Grid
from tacostat.readers.containers.opening import Opening
from tacostat.readers.containers.options import FileOptions
from tacostat.readers.formats.known import Known, Run, algorithm_names, known_runs, with_gaps_marked
from tacostat.readers.messages import quoted
from tacostat.readers.thinning import MOST_STEPS
from tacostat.readers.vocabulary import numbered_run
from tacostat.results import EVALUATIONS, Results, Slice, merge, problem_name
from tacostat.results.milestones import geometric_checkpoints
from tacostat.settings import Settings

CEC2017_CHECKPOINTS = (1, 2, 3, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100)
"""In per cent of the budget."""
CEC2013_CHECKPOINTS = (1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100)
CEC2022_BUDGETS = {10: 200_000, 20: 1_000_000}
CEC2022_CHECKPOINTS = {size: geometric_checkpoints(size, budget) for size, budget in CEC2022_BUDGETS.items()}
"""In evaluations, by dimension."""

_BUDGETS = {"CEC2020": {5: 50_000, 10: 1_000_000, 15: 3_000_000, 20: 10_000_000}, "CEC2022": CEC2022_BUDGETS}
_PERCENTS = {len(checkpoints): checkpoints for checkpoints in (CEC2017_CHECKPOINTS, CEC2013_CHECKPOINTS)}
_HEIGHTS = frozenset({*_PERCENTS, 16, 17})
_CEC2024_RECORDS, _CEC2024_RUNS = 1_000, 25
_DIMENSIONS = frozenset({2, 5, 10, 15, 20, 30, 50, 100, 1000})
_LAYOUT = "cec-matrix"
_TAIL = r"(?:[_-]Min[_-]EV)?( \(\d+\))?"
# Read from the right: an algorithm's own name may end in a number.
_FULL_NAME = re.compile(rf"(?:(.*)[_-])?F?#?([0-9]{{1,4}})[_-]D?#?([0-9]{{1,4}})D?{_TAIL}", re.I)
_SHORT_NAME = re.compile(rf"(?:(.*?)(?:[_-]CEC\d{{2,4}}[_-]SOP)?[_-])?F?#?([0-9]{{1,2}})(){_TAIL}", re.I)
_SIZES = "|".join(map(str, _DIMENSIONS))
_LOOSE_NAMES = (
    re.compile(
        rf"(?<![0-9])(?:(?<![a-z])F(?:unc)?)?(?P<f>[0-9]{{1,2}})[_-](?:D|dim)?(?P<d>{_SIZES})D?(?![^\W_])", re.I
    ),
    re.compile(rf"(?<![^\W_])(?=D|[0-9]+D)(?:D|dim)?(?P<d>{_SIZES})D?[_-]F(?:unc)?(?P<f>[0-9]{{1,2}})(?![^\W_])", re.I),
)


@dataclass(frozen=True, eq=False)
class _Matrix:
    grid: Grid
    values: Floats
    algorithm: str
    function: int
    dimension: int | None
    suffix: str = ""
    """What follows the numbers in the file's name, such as a setting."""

    @property
    def is_cec2024(self) -> bool:
        return len(self.values) - _CEC2024_RECORDS in (0, 1) and self.values.shape[1] == _CEC2024_RUNS

    def runs(self, rows: slice, steps: Floats) -> list[Run]:
        """Make a curve of each column, from these rows."""
        problem, part = problem_name(f"F{self.function}"), Slice(None, self.dimension)
        return [Run(self.grid.origin, problem, part, column, steps, steps[-1]) for column in self.values[rows].T]


def read(grids: Sequence[Grid], opening: Opening) -> tuple[list[Known], list[Grid]]:
    """The results of the matrices among one batch's tables, and the other tables."""
    by_file = (list(own) for _, own in groupby(grids, lambda grid: grid.origin.path))
    lone = [own[0] for own in by_file if len(own) == 1]
    matrices = _with_function_first([matrix for grid in lone if (matrix := _matrix(grid, opening))], opening)
    matrices = [m for m in matrices if len(m.values) > 1 or m.dimension in _DIMENSIONS]
    if not matrices:
        return [], list(grids)
    matrices = _with_suffixes(matrices)
    names = algorithm_names(
        [(m.algorithm, m.grid.origin.path.rpartition("/")[0], (m.function, m.dimension)) for m in matrices]
    )
    groups: defaultdict[tuple[str, bool], list[_Matrix]] = defaultdict(list)
    for name, matrix in zip(names, matrices, strict=True):
        groups[name, matrix.is_cec2024].append(matrix)
    counted = {key for key, own in groups.items() if any(map(_has_counts, own))}
    edition = _edition(matrices, has_counts=bool(counted))
    known = []
    for (name, is_cec2024), own in groups.items():
        own.sort(key=lambda matrix: matrix.function)
        if is_cec2024:
            known.append(_cec2024_curves(name, own, opening))
        elif min(len(matrix.values) for matrix in own) > 1 and max(len(matrix.values) for matrix in own) > MOST_STEPS:
            known.append(_numbered_curves(name, own, opening))
        else:
            results = merge([_checkpoints(name, m, edition, (name, False) in counted, opening.notes) for m in own])
            paths, batch = tuple(matrix.grid.origin.path for matrix in own), own[0].grid.origin.batch
            known.append(Known("CEC", paths, with_gaps_marked(results), named_by_path=True, batch=batch))
    taken = {matrix.grid for matrix in matrices}
    return known, [grid for grid in grids if grid not in taken]


def read_matrix(data: bytes, name: str) -> Floats:
    """A text file's numbers, without the row of run names and the column of labels that some have."""
    opening = Opening(FileOptions(), Settings.model_construct(database_url=""))
    file = File(name, lambda: data)
    matrix = _numbers(numeric.read(file, data, opening) or text.read(file, data, opening)[0], "point")
    if matrix is None:
        raise InputError(f"{name} is not a matrix of numbers, with a row per checkpoint and a column per run.")
    return matrix


def _never_rises(matrix: Floats) -> bool:
    """Whether the values fall from row to row, as best-so-far errors do."""
    return _rises(matrix) < 0.05


def _rises(matrix: Floats) -> float:
    return float((matrix[1:] > matrix[:-1]).mean()) if len(matrix) > 1 else 1.0


def _matrix(grid: Grid, opening: Opening) -> _Matrix | None:
    """Recognise a competition's matrix by its file's name and its shape. Any other table gives None."""
    stem = posixpath.splitext(posixpath.basename(grid.origin.path))[0]
    full = _FULL_NAME.fullmatch(stem)
    short = _SHORT_NAME.fullmatch(stem) if _CEC2024_RUNS in grid.codes.shape else None
    is_loose = not full and not {*_HEIGHTS, _CEC2024_RUNS}.isdisjoint(grid.codes.shape)
    loose = next(filter(None, (pattern.search(stem) for pattern in _LOOSE_NAMES)), None) if is_loose else None
    if (
        grid.headed
        or (loose and _has_words(grid))
        or not (full or short or loose)
        or (values := _numbers(grid, opening.options.decimal)) is None
    ):
        return None
    is_turned = values.shape[1] in _HEIGHTS or (
        len(values) == _CEC2024_RUNS and values.shape[1] - _CEC2024_RECORDS in (0, 1)
    )
    if values.shape[1] == 1:
        values = values.T
    elif (
        len(values) not in _HEIGHTS
        and is_turned
        and _never_rises(values[:, :-1].T)
        and _rises(values[:, :-1].T) <= _rises(values)
    ):
        values = values.T
        opening.notes.append("Matrices with a row for each run and a column for each checkpoint were turned round.")
    if loose:
        # Such a name proves less, so the rows must be a competition's.
        before, after = stem[: loose.start()].strip("_- "), stem[loose.end() :].strip("_- ")
        matrix = _Matrix(grid, values, before or after, int(loose["f"]), int(loose["d"]), before and after)
        return matrix if (len(values) in _HEIGHTS or matrix.is_cec2024) and _never_rises(values[:-1]) else None
    match = full or short
    assert match is not None
    matrix = _Matrix(grid, values, (match[1] or "") + (match[4] or ""), int(match[2]), int(match[3] or 0) or None)
    if matrix.is_cec2024 and _never_rises(values[:-1]):
        if short and not (full and _DIMENSIONS & {int(full[3])} and ("d" in stem[-5:].lower() or full[3] == "30")):
            return _Matrix(grid, values, (short[1] or "") + (short[4] or ""), int(short[2]), None)
        return matrix
    is_curve = len(values) in _HEIGHTS or len(values) == 1 or _never_rises(values)
    return matrix if full and is_curve and matrix.dimension and not matrix.is_cec2024 else None


def _has_words(grid: Grid) -> bool:
    return any(text.strip()[:1].isalpha() for text in grid.texts)


def _numbers(grid: Grid, decimal: Literal["auto", "point", "comma"]) -> Floats | None:
    """Give a table's numbers, or None if it has a header other than the names of runs."""
    if not grid.codes.any() and not np.isnan(grid.numbers).any():
        return grid.numbers if grid.numbers.size else None
    top = [grid.texts[code].strip() for code in grid.codes[:1, 1:].ravel().tolist()]
    if any(name[:1].isalpha() and name[0] not in "iInN" and not numbered_run(name) for name in top):
        return None
    cells = Cells.of(replace(grid, numbers=grid.numbers.copy()), decimal)
    if not len(cells):
        return None
    first_column = 0
    if (cells.kinds[0] == WORD).any():
        names = [name for name in cells.row_texts(0)[1:] if name]
        if len(cells) < 2 or not names or not all(map(numbered_run, names)):
            return None
        cells = cells.take(slice(1, None))
        first_column = int(cells.kinds[0, 0] == WORD)
        if first_column and not re.search(r"\bFEs?\b", cells.text(0, 0)):
            return None
    columns = np.flatnonzero((cells.kinds != EMPTY).any(axis=0))[first_column:]
    kinds = cells.kinds[:, columns]
    if not (kinds >= NUMBER).any():
        return None
    for row, at in np.argwhere((kinds == WORD) | (kinds == AMBIGUOUS) | (kinds == EMPTY))[:1].tolist():
        cell = quoted(cells.text(row, columns[at]))
        fault = {
            WORD: f"{cell} is not a number. A matrix of results holds only numbers.",
            AMBIGUOUS: f"{cell} is ambiguous. Set the option decimal to point or comma.",
            EMPTY: "a run is missing. Every row of a matrix has one number for each run.",
        }[int(kinds[row, at])]
        cells.refuse(row, columns[at], fault)
    return cells.values[:, columns]


def _with_function_first(matrices: list[_Matrix], opening: Opening) -> list[_Matrix]:
    """Turn round the names `ALG_dimension_function`, which only an algorithm's whole set of names shows."""
    full = [matrix for matrix in matrices if matrix.dimension]
    turned = {m.algorithm for m in full if m.dimension not in _DIMENSIONS}
    turned -= {m.algorithm for m in full if m.function not in _DIMENSIONS}
    opening.notes += [f"The files of {name} are named by dimension, then function." for name in sorted(turned)]
    return [
        replace(m, function=m.dimension, dimension=m.function) if m.dimension and m.algorithm in turned else m
        for m in matrices
    ]


def _with_suffixes(matrices: list[_Matrix]) -> list[_Matrix]:
    """Add the suffixes to an algorithm's name, if they tell apart two files of one function and dimension."""
    suffixes: defaultdict[tuple[str, int, int | None], set[str]] = defaultdict(set)
    for matrix in matrices:
        suffixes[matrix.algorithm, matrix.function, matrix.dimension].add(matrix.suffix)
    varied = {algorithm for (algorithm, _, _), own in suffixes.items() if len(own) > 1}
    return [
        replace(m, algorithm=f"{m.algorithm}_{m.suffix}") if m.suffix and m.algorithm in varied else m for m in matrices
    ]


def _has_counts(matrix: _Matrix) -> bool:
    """Whether it has CEC2022's row 17, of evaluations. CEC2015 has 17 rows of errors."""
    return len(matrix.values) == 17 and matrix.dimension in CEC2022_BUDGETS and _ends_with_counts(matrix.values)


def _ends_with_counts(values: Floats) -> bool:
    """Tell whether the last row holds counts. Unlike errors they rise, and are whole, or large if printed short."""
    last = values[-1]
    return bool((last > values[-2]).any() and ((last == np.round(last)) | (last > 100)).all())


def _edition(matrices: list[_Matrix], *, has_counts: bool) -> str | None:
    """The competition that the matrices of 16 checkpoints prove, if any. Three share their rows but not budgets."""
    own = [matrix for matrix in matrices if len(matrix.values) == 16]
    dimensions = {matrix.dimension for matrix in own}
    has_more_functions = any(matrix.function in (11, 12) for matrix in own)
    if any(matrix.function > 12 for matrix in own):
        return "CEC2022" if has_counts else None
    if has_counts or (has_more_functions and dimensions <= CEC2022_BUDGETS.keys()):
        return "CEC2022"
    is_2020 = dimensions & {5, 15} and dimensions <= _BUDGETS["CEC2020"].keys() and not has_more_functions
    return "CEC2020" if is_2020 else None


def _checkpoints(name: str, matrix: _Matrix, edition: str | None, counted: bool, notes: list[str]) -> Results:
    height, dimension = len(matrix.values), matrix.dimension or 0
    budget = _BUDGETS.get(edition or "", {}).get(dimension)
    unit: Literal["percent", "evaluations"] | None = None
    milestones: Sequence[float | None]
    if height == 1:
        milestones = [None]
    elif budget and (height == 16 or (height == 17 and counted)):
        milestones, unit = geometric_checkpoints(dimension, budget), "evaluations"
        counts = "; row 17 holds evaluation counts, not errors" if height == 17 else ""
        notes.append(f"Matrices of {height} rows were read at the 16 checkpoints of {edition}{counts}.")
    elif height in _PERCENTS:
        milestones, unit = _PERCENTS[height], "percent"
    else:
        milestones = range(1, height + 1)
        why = "do not say which competition's budget they had" if height == 16 else "follow no known competition"
        notes.append(f"Matrices of {height} rows {why}, so their checkpoints are numbered.")
    slices = [Slice(None, dimension, None if at is None else float(at)) for at in milestones]
    if len(slices) < height:
        slices.append(Slice(EVALUATIONS, dimension, None))
    results = Results.from_array(matrix.values, [name], [problem_name(f"F{matrix.function}")], slices)
    is_falling = height > 1 and _never_rises(matrix.values[: len(milestones)])
    return replace(results, milestone_unit=unit, layout=_LAYOUT, directions={None: "min"} if is_falling else {})


def _numbered_curves(name: str, matrices: list[_Matrix], opening: Opening) -> Known:
    """Keep long matrices of no known competition as curves, whose steps are the rows."""
    runs = []
    for matrix in matrices:
        steps = np.arange(1.0, len(matrix.values) + 1)
        opening.notes.append(
            f"Matrices of {len(steps)} rows follow no known competition, so their checkpoints are numbered."
        )
        runs += matrix.runs(slice(None), steps)
    steady = not any(_rises(matrix.values) for matrix in matrices)
    return known_runs("CEC", name, runs, best_so_far=steady, layout=_LAYOUT, directions={None: "min"})


def _cec2024_curves(name: str, matrices: list[_Matrix], opening: Opening) -> Known:
    """Read the 1,000 evenly spaced records of CEC2024 on. A further row is the initial population, or counts."""
    steps = np.arange(1, _CEC2024_RECORDS + 1) / 10
    longer = [matrix.values for matrix in matrices if len(matrix.values) > _CEC2024_RECORDS]
    has_counts = any(map(_ends_with_counts, longer))
    if longer:
        which = "last holds evaluation counts" if has_counts else "first is the initial population"
        opening.notes.append(f"Matrices of 1,001 rows follow CEC2024: the {which}, and was left out.")
    rows = slice(_CEC2024_RECORDS) if has_counts else slice(-_CEC2024_RECORDS, None)
    runs = [run for matrix in matrices for run in matrix.runs(rows, steps)]
    return known_runs(
        "CEC", name, runs, best_so_far=True, milestone_unit="percent", layout=_LAYOUT, directions={None: "min"}
    )
