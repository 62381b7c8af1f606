"""A study of jMetal or jMetalPy: `data/ALGORITHM/PROBLEM/`, with a file for each indicator and fronts for each run."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Floats
from tacostat.readers.containers.opening import Opening
from tacostat.readers.formats.known import Recognised, Run, algorithm_names, known_runs
from tacostat.results import Direction, Slice, problem_name

_DIRECTIONS: dict[str, Direction] = {
    "HV": "max",
    **dict.fromkeys(("NHV", "EP", "EPSILON", "GD", "IGD", "IGD+", "SP", "SPREAD", "GSPREAD", "ER"), "min"),
}
_FRONT = re.compile(r"(?:(?:BEST|MEDIAN)_.+_)?(FUN|VAR|TIME)(\.?\d+)?(?:\.[ct]sv)?")
_SUMMARY = "QualityIndicatorSummary.csv"


def read(files: Sequence[File], opening: Opening) -> Recognised:
    deep = [file for file in files if file.path.count("/") >= 2]
    fronts = [file for file in deep if _FRONT.fullmatch(file.name)]
    has_fronts = any(file.name.startswith("FUN") for file in fronts)
    columns = {file: found for file in deep if file.name in _DIRECTIONS and (found := _column(file)) is not None}
    summaries = [file for file in files if file.name == _SUMMARY]
    if has_fronts and not columns and not summaries:
        columns = _objectives(fronts, opening)
    if not columns:
        return Recognised(set(fronts) if has_fronts else set())
    for file in summaries:
        opening.skip(file.origin, "other", f"{file.path} repeats the indicators in the study's folders.")
    sources = [_source(file) for file in columns]
    runs: defaultdict[str, list[Run]] = defaultdict(list)
    for (file, values), (*_, typed), name in zip(columns.items(), sources, algorithm_names(sources), strict=True):
        opening.allowance.count_values(len(values), file.path)
        problem = problem_name(typed)
        part = Slice(file.name if file.name in _DIRECTIONS else "objective")
        runs[name] += [Run(file.origin, problem, part, value) for value in values[:, None]]
    directions = {file.name: _DIRECTIONS[file.name] for file in columns if file.name in _DIRECTIONS}
    directions = directions or {"objective": "min"}  # jMetal minimises every objective.
    known = [known_runs("jMetal", name, own, layout="jmetal", directions=directions) for name, own in runs.items()]
    return Recognised({*columns, *fronts, *summaries}, known)


def _source(file: File) -> tuple[str, str, str]:
    """Give the file's algorithm, the folder of its study, and its problem."""
    above, _, problem = file.folder.rpartition("/")
    study, _, algorithm = above.rpartition("/")
    return algorithm, study, problem


def _column(file: File) -> Floats | None:
    """Read a file that has one number on each line. Any other gives None."""
    try:
        values = [float(line) for line in file.read().splitlines() if line.strip()]
    except ValueError:
        return None
    return np.array(values) if values else None


def _objectives(fronts: list[File], opening: Opening) -> dict[File, Floats]:
    """Read the fronts of a single-objective study, each of which is one number. Other fronts are no results yet."""
    found = {}
    for file in fronts:
        if file.name.startswith("FUN"):
            values = _column(file)
            if values is None or len(values) > 1:
                opening.skip(
                    file.origin,
                    "unreadable",
                    f"{file.path} is a front of jMetal, and its study has no indicators. "
                    "Compute them with ComputeQualityIndicators, or with generate_summary_from_experiment.",
                )
                return {}
            found[file] = values
    return found
