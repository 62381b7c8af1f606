"""PlatEMO's Data folder: a file `ALGORITHM_PROBLEM_M2_D10_1.mat` for each run, with a struct of its metrics."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tacostat.readers.containers import matlab
from tacostat.readers.containers.file import File
from tacostat.readers.containers.opening import Opening
from tacostat.readers.formats.known import Recognised, Run, algorithm_names, known_runs
from tacostat.readers.messages import some
from tacostat.results import Direction, Slice
from tacostat.work_budget import track

_NAME = re.compile(r"(.+_.+)_M(\d{1,6})(?:_D(\d{1,9}))?_(\d{1,9})\.mat", re.I)
# Each metric's file in PlatEMO is tagged <min> or <max>.
_DIRECTIONS: dict[str | None, Direction] = {
    **dict.fromkeys(("HV", "CPF", "DM", "PD", "Feasible_rate", "Mean_HV", "Worst_HV", "Task1_HV", "Task2_HV"), "max"),
    **dict.fromkeys(("IGD", "IGDp", "IGDX", "GD", "DeltaP", "Spacing", "Spread", "Min_value", "runtime"), "min"),
}


def read(files: Sequence[File], opening: Opening) -> Recognised:
    found = []
    empty = []
    for file in track([file for file in files if file.suffix == ".mat"], "Reading"):
        if (name := _NAME.fullmatch(file.name)) and matlab.accepts(file, data := file.read()):
            metrics = _metrics(matlab.variables(file, data, opening, ["metric"]).get("metric"))
            if metrics:
                found.append((file, *_algorithm_and_problem(name[1], file), name, metrics))
            else:
                empty.append(file)
    found.sort(key=lambda entry: int(entry[3][4]))
    sizes: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for _, _, problem, name, _ in found:
        sizes[problem].add((name[2], name[3]))
    names = algorithm_names(
        [(algorithm, file.folder, (problem, name.group(2, 3, 4))) for file, algorithm, problem, name, _ in found]
    )
    measured = sorted({metric for *_, metrics in found for metric in metrics}, key=lambda m: (m == "runtime", m))
    runs: defaultdict[str, list[Run]] = defaultdict(list)
    for metric in measured:
        for algorithm, (file, _, problem, name, metrics) in zip(names, found, strict=True):
            if metric in metrics:
                instance = _instance(problem, name, sizes[problem])
                runs[algorithm].append(Run(file.origin, instance, Slice(metric), np.array([metrics[metric]])))
        if lacking := [file.path for file, *_, metrics in found if metric not in metrics]:
            opening.notes.append(f"PlatEMO has not calculated {metric} for some runs: {some(lacking, 3)}.")
    remedy = "Show the indicator in PlatEMO's Experiment module, which saves it into each file."
    for file in empty:
        opening.skip(file.origin, "unreadable", f"{file.path} is a PlatEMO run with no metric. {remedy}")
    if measured == ["runtime"]:
        opening.notes.append(f"These PlatEMO runs hold no indicator, only their runtime. {remedy}")
    directions = {metric: _DIRECTIONS[metric] for metric in measured if metric in _DIRECTIONS}
    known = [known_runs("PlatEMO", name, own, layout="platemo", directions=directions) for name, own in runs.items()]
    return Recognised({*empty, *(file for file, *_ in found)}, known)


def _algorithm_and_problem(both: str, file: File) -> tuple[str, str]:
    """Split a name such as `NSGAII_SOP_F1`, in which both may have underscores. The folder names the algorithm."""
    folder = file.folder.rpartition("/")[2]
    if folder and both.startswith(f"{folder}_"):
        return folder, both.removeprefix(f"{folder}_")
    family = re.fullmatch(r"(.+)_((?:SOP|BBOB|CEC\d{4})_F\d+|Sparse_[A-Z]+)", both)
    algorithm, _, problem = both.rpartition("_")
    return (family[1], family[2]) if family else (algorithm, problem)


def _instance(problem: str, name: re.Match[str], sizes: set[tuple[str, str]]) -> str:
    """Name a problem's instance. M and D join the name only where they tell two instances apart."""
    objectives = {size[0] for size in sizes}
    return (
        problem
        + (f" M{name[2]}" if len(objectives) > 1 else "")
        + (f" D{name[3]}" if len(sizes) > len(objectives) else "")
    )


def _metrics(struct: Any) -> dict[str, float]:
    """Give the run's results: the last value of each metric, which has one for each population that was saved."""
    fields = struct.items() if isinstance(struct, dict) else ()
    return {name: float(np.ravel(value)[-1]) for name, value in fields if isinstance(value, float | np.ndarray)}
