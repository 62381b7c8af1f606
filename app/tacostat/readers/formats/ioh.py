"""IOHexperimenter's logs: with a JSON index, with the older `.info` index, or with none."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tacostat.errors import InputError
from tacostat.readers.containers import json
from tacostat.readers.containers.file import File
from tacostat.readers.containers.opening import Opening
from tacostat.readers.formats.known import Recognised
from tacostat.readers.formats.traces import (
    DATA_NAME,
    DataFiles,
    Points,
    Trace,
    known_traces,
    listed_runs,
    listings,
    read_runs,
    unlisted_trace,
    whole_number,
)
from tacostat.results import Direction
from tacostat.work_budget import track

_NAME = re.compile(r"IOHprofiler_f.*\.(json|info|[cit]?dat)$", re.I)
_PRINTED = 1e-9
"""The data files have ten decimals, and the index has every digit of each run's best value."""


def read(files: Sequence[File], opening: Opening) -> Recognised:
    own = [file for file in files if _NAME.match(file.name)]
    data = DataFiles(own)
    traces: list[Trace] = []
    for index in track([file for file in own if file.suffix in (".json", ".info")], "Reading"):
        traces += _from_json(index, data, opening) if index.suffix == ".json" else _from_info(index, data, opening)
    stated = {trace.folder: trace.algorithm for trace in traces}
    for file in own:
        if file not in data.used and DATA_NAME.search(file.name):
            runs = read_runs(file, opening)
            traces.append(unlisted_trace(file, runs, _direction(file, runs), stated))
    return Recognised(set(own), known_traces("IOHexperimenter", traces, None, opening))


def _from_json(index: File, data: DataFiles, opening: Opening) -> list[Trace]:
    about = json.parse(index, index.read(), opening)
    try:
        return [_scenario(index, about, scenario, data, opening) for scenario in about["scenarios"]]
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(f"{index.path} is not an index as IOHexperimenter writes it.") from None


def _scenario(index: File, about: Any, scenario: Any, data: DataFiles, opening: Opening) -> Trace:
    file = data.find(index, scenario["path"])
    direction: Direction = "max" if about["maximization"] is True else "min"
    runs = listed_runs(file, read_runs(file, opening), len(scenario["runs"]), opening)
    lengths = [float(whole_number(run["evals"], "evaluations", index)) for run in scenario["runs"]]
    return Trace(
        file=file,
        folder=index.folder,
        algorithm=str(about["algorithm"]["name"]),
        function=str(about["function_id"]),
        function_name=str(about.get("function_name", "")),
        dimension=whole_number(scenario["dimension"], "dimension", index),
        direction=direction,
        runs=[_with_best(points, run.get("best")) for points, run in zip(runs, scenario["runs"], strict=True)],
        lengths=lengths,
    )


def _with_best(points: Points, best: Any) -> Points:
    """Give the best point all its digits, or add it where the logger's triggers passed over it."""
    steps, values = points
    if not best or best.get("y") is None or not len(steps):
        return points
    step, value = float(best["evals"]), float(best["y"])
    if step not in steps and 0 < step < steps.max():
        return np.append(steps, step), np.append(values, value)
    with np.errstate(invalid="ignore"):
        # Earlier points may print the same, and must not end up better than the best.
        return steps, np.where(np.abs(values - value) < _PRINTED / 10, value, values)


def _from_info(index: File, data: DataFiles, opening: Opening) -> Iterator[Trace]:
    for file, listing in listings([index], data, opening).items():
        facts, lengths = listing.facts, listing.lengths
        runs = listed_runs(file, read_runs(file, opening), len(lengths), opening)
        stated = facts.get("maximization", "")[:1].upper()
        yield Trace(
            file=file,
            folder=index.folder,
            algorithm=facts.get("algId", ""),
            function=facts.get("funcId", "0"),
            function_name=facts.get("funcName", ""),
            dimension=whole_number(facts.get("DIM"), "dimension", index),
            direction="max" if stated == "T" else "min" if stated == "F" else _direction(file, runs),
            runs=runs,
            lengths=lengths,
        )


def _direction(file: File, runs: list[Points]) -> Direction:
    """Tell which way is better from the rows, which are improvements apart from each run's last."""
    with np.errstate(all="ignore"):
        changes = np.concatenate([np.empty(0), *(np.diff(values[:-1]) for _, values in runs)])
    rises, falls = (changes > 0).any(), (changes < 0).any()
    if rises == falls and any(len(values) for _, values in runs):
        raise InputError(
            f"{file.path} does not show whether its problem is minimised or maximised. "
            "Give it with its index, the file IOHprofiler_f….json of the folder above."
        )
    return "max" if rises else "min"
