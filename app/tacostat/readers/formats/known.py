"""What a format gives, and how it puts runs together."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tacostat.readers.containers.archives import without_ending
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Floats, Grid, Origin
from tacostat.readers.spelling import LONGEST_NAME, clean_name
from tacostat.results import MISSING, Curves, Results, Slice, from_curves, function_number
from tacostat.results.codes import unite

_NO_NAME = re.compile(r"(?:results?|resultados?|res|data|out|outputs?|logs?|exdata|ioh_data|algorithm_name|alg)?", re.I)
_FILING = re.compile(r"^(?:results?|resultados?)[ _-]+(?=.)|[ _-]+(?:results?|resultados?)$", re.I)


@dataclass(frozen=True, eq=False)
class Known:
    """The results of one algorithm, from the files of a known format. Every axis is named."""

    format: str
    """Such as "CEC" or "COCO"."""
    paths: tuple[str, ...]
    results: Results
    named_by_path: bool = False
    """The algorithm has the name of a file or folder, which the option `name` may replace."""
    batch: int = 0


@dataclass(eq=False)
class Recognised:
    """The files that a format has dealt with, and what they hold."""

    files: set[File] = field(default_factory=set)
    known: list[Known] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    origin: Origin
    problem: str
    slice: Slice
    values: Floats
    """The last one is the run's result."""
    steps: Floats | None = None
    """The step of each value, if the run is a curve."""
    length: float = 0.0


def known_runs(
    program: str,
    algorithm: str,
    runs: Sequence[Run],
    *,
    best_so_far: bool = False,
    named_by_path: bool = True,
    **facts: Any,
) -> Known:
    """Gather one algorithm's runs, by function number. They keep curves if all have one. `facts` go to `Results`."""
    runs = sorted(runs, key=lambda run: function_number(run.problem) or 0)
    order = np.arange(len(runs), dtype=np.int32)
    problems, problem_codes = unite([([run.problem for run in runs], order)])
    slices, slice_codes = unite([([run.slice for run in runs], order)])
    results = Results(
        algorithms=(algorithm,),
        problems=problems,
        slices=slices,
        run_labels=("",),
        algorithm_codes=np.zeros_like(order),
        problem_codes=problem_codes,
        slice_codes=slice_codes,
        run_codes=np.zeros_like(order),
        values=np.array([run.values[-1] for run in runs], dtype=np.float64),
        **facts,
    )
    results = with_gaps_marked(results)
    steps = [run.steps for run in runs if run.steps is not None]
    if len(steps) == len(runs):
        curves = Curves.of(steps, [run.values for run in runs], [run.length for run in runs], best_so_far=best_so_far)
        results = from_curves(results, curves)
    else:
        results = replace(results, milestone_unit=None)
    paths = tuple(dict.fromkeys(run.origin.path for run in runs))
    return Known(program, paths, results, named_by_path, runs[0].origin.batch)


def with_gaps_marked(results: Results) -> Results:
    """Mark each NaN as a gap: one that a program wrote is a run without a result, never padding."""
    gaps = np.isnan(results.values)
    return replace(results, statuses=("", MISSING), status_codes=gaps.astype(np.int32)) if gaps.any() else results


def is_named(name: str) -> bool:
    """Tell whether this is a name of the user's, and not a program's default such as `results`."""
    return _NO_NAME.fullmatch(name) is None


def algorithm_names(sources: Sequence[tuple[str, str, Hashable]]) -> list[str]:
    """Name the algorithm of each source, which is a stated name, a folder and the problem that it has results for.

    The stated name holds, unless it is a default or two folders use it on one problem. Then the folders tell.
    """
    problems: defaultdict[str, defaultdict[str, set[Hashable]]] = defaultdict(lambda: defaultdict(set))
    for stated, folder, problem in sources:
        problems[stated][folder].add(problem)
    names = {stated: _names_by_folder(stated, own) for stated, own in problems.items()}
    return [names[stated][folder] for stated, folder, _ in sources]


def _names_by_folder(stated: str, problems: dict[str, set[Hashable]]) -> dict[str, str]:
    def clashes(names: list[str]) -> bool:
        seen = [(name, problem) for name, own in zip(names, problems.values(), strict=True) for problem in own]
        return len(set(seen)) < len(seen)

    folders = list(problems)
    levels = [_folder_names(folder) or [stated or "results"] for folder in folders]
    by_level = [[level[min(depth, len(level) - 1)] for level in levels] for depth in range(max(map(len, levels)))]
    options = [[stated] * len(folders)] * is_named(stated) + by_level
    chosen = next((names for names in options if not clashes(names)), folders)
    names = {}
    for folder, name in zip(folders, chosen, strict=True):
        is_bare = not is_named(stated) or name == stated or name.startswith((f"{stated}_", f"{stated}-"))
        names[folder] = clean_name(name if is_bare else f"{stated} ({name})")[:LONGEST_NAME] or "results"
    return names


def _folder_names(folder: str) -> list[str]:
    """List a path's folders from the inside out, without those that name a dimension or nothing."""
    names = (_FILING.sub("", without_ending(name)) for name in reversed(folder.split("/")))
    return [name for name in names if is_named(name) and not re.fullmatch(r"(?:d|dim)[ _]?\d+|\d+ ?d", name, re.I)]
