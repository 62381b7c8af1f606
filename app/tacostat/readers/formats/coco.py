"""COCO's `exdata` folders and archives, of the single-objective, constrained and bi-objective suites."""

import re
from collections.abc import Sequence

import numpy as np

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
from tacostat.work_budget import track

_SIDE_FILES = (".tdat", ".rdat", ".mdat", ".adat")
_INDEX = re.compile(rb"\b(funcId|indicator) *=")
_HEADER = re.compile(rb"\s*% *f(unction)? evaluation")


def read(files: Sequence[File], opening: Opening) -> Recognised:
    indexes = [file for file in files if file.suffix == ".info" and _INDEX.search(file.read(), 0, 1_000)]
    data = DataFiles([file for file in files if file.suffix in (".dat", ".tdat")])
    listed = listings(indexes, data, opening)
    traces = []
    for file, listing in track(list(listed.items()), "Reading"):
        index, facts = listing.index, listing.facts
        # Some versions list an instance that was never evaluated, and some write its header.
        lengths = [length for length in listing.lengths if length]
        traces.append(
            Trace(
                file=file,
                folder=index.folder,
                algorithm=facts.get("algId", facts.get("algorithm", "")),
                function=str(whole_number(facts.get("funcId", facts.get("function")), "function", index)),
                dimension=whole_number(facts.get("DIM", facts.get("dim")), "dimension", index),
                direction="min",
                runs=listed_runs(file, _runs(file, data, opening), len(lengths), opening),
                lengths=lengths,
            )
        )
    stated = {trace.folder: trace.algorithm for trace in traces}
    for file in files:
        if file not in listed and DATA_NAME.search(file.name) and _HEADER.match(file.read()):
            traces.append(unlisted_trace(file, _runs(file, data, opening), "min", stated))
    sides = [file for file in files if file.suffix in _SIDE_FILES] if traces else []
    known = known_traces("COCO", traces, "error", opening)
    return Recognised({*indexes, *(trace.file for trace in traces), *sides}, known)


def _runs(file: File, data: DataFiles, opening: Opening) -> list[Points]:
    """Join the rows of a .dat, written at targets, with those of its .tdat, written at budgets and at the end."""
    runs = [run for run in read_runs(file, opening) if len(run[0])]
    timed = data.sibling(file, ".tdat")
    more = [run for run in read_runs(timed, opening) if len(run[0])] if timed else []
    if len(more) == len(runs):
        return [(np.append(a[0], b[0]), np.append(a[1], b[1])) for a, b in zip(runs, more, strict=True)]
    if runs:
        fault = "has other runs" if timed else "is missing"
        opening.notes.append(f"{file.path}: its .tdat {fault}, so errors between two targets may be too high.")
    return runs
