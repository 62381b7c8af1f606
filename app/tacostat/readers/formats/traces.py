"""What IOHexperimenter and COCO share: `.info` indexes, and `.dat` files with a header line before each run."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tacostat.errors import InputError
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Floats
from tacostat.readers.containers.opening import Opening
from tacostat.readers.formats.known import Known, Run, algorithm_names, is_named, known_runs
from tacostat.readers.limits import require_within
from tacostat.readers.messages import some
from tacostat.results import Direction, Slice, problem_name
from tacostat.work_budget import checked

Points = tuple[Floats, Floats]
"""A run's counts of evaluations, and its values at them."""

DATA_NAME = re.compile(r"_f(\d{1,6})_DIM_?(\d{1,6})(?!\d).*\.dat$", re.I)
_INFO_TOKEN = re.compile(
    r"""(?<![\w.])(?P<key>\w++) *= *(?P<value>'[^\n]*?'(?=\s*(?:,|$))|"[^\n"]*"|[^,\n]*)"""
    r"|(?<![^,\n])[ \t]*+(?P<path>[^,\n=|]{1,300}?\.dat)\b|(?<!\d)\d++:(?P<evaluations>\d{1,15})(?:\.\d*)?\|",
    re.M,
)
_HEADER_LINE = re.compile(r'^[^\S\n]*+[%"a-zA-Z].*', re.M)
_RERUN = re.compile(r"-\d{1,4}$")


@dataclass(frozen=True, eq=False)
class Listing:
    """What an `.info` index says of one data file: what was run, and the evaluations of each run."""

    index: File
    facts: dict[str, str]
    lengths: list[float]


@dataclass(frozen=True, eq=False, kw_only=True)
class Trace:
    """The runs of one algorithm on one function and dimension."""

    file: File
    folder: str
    algorithm: str
    function: str
    function_name: str = ""
    dimension: int
    direction: Direction
    runs: list[Points]
    lengths: list[float]


def unlisted_trace(file: File, runs: list[Points], direction: Direction, algorithms: Mapping[str, str]) -> Trace:
    """Describe a data file that no index lists, from its path. `algorithms` are those that folders state."""
    name = DATA_NAME.search(file.name)
    assert name is not None
    folder, _, function_name = re.sub(r"(^|/)data_f\d+_?([^/]*)$", "\n\\2", file.folder).partition("\n")
    return Trace(
        file=file,
        folder=folder,
        algorithm=algorithms.get(folder, ""),
        function=str(int(name[1])),
        function_name=function_name,
        dimension=int(name[2]),
        direction=direction,
        runs=runs,
        lengths=[0.0] * len(runs),
    )


def whole_number(text: object, what: str, file: File) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", str(text)):
        raise InputError(f"{file.path} does not state the {what} as a whole number.")
    return int(str(text))


class DataFiles:
    """Finds the data files that indexes name, and remembers which were asked for."""

    def __init__(self, files: Sequence[File]) -> None:
        self._by_path = {file.path.casefold(): file for file in files}
        self._by_name: defaultdict[str, list[File]] = defaultdict(list)
        for file in files:
            self._by_name[file.name.casefold()].append(file)
        self.used: set[File] = set()

    def find(self, index: File, path: str) -> File:
        path = posixpath.normpath(posixpath.join(index.folder, path.replace("\\", "/"))).casefold()
        name = path.rpartition("/")[2]
        # Files that were chosen one by one have lost their folders.
        beside = [file for file in self._by_name.get(name, ()) if file.folder == index.folder]
        file = self._by_path.get(path) or next(iter(beside), None)
        if file is None:
            raise InputError(f"{index.path} lists runs in {name}, which is missing. Give the whole folder.")
        self.used.add(file)
        return file

    def sibling(self, file: File, suffix: str) -> File | None:
        return self._by_path.get(file.path.casefold().removesuffix(".dat") + suffix)


def listings(indexes: Iterable[File], data: DataFiles, opening: Opening) -> dict[File, Listing]:
    """Parse `.info` indexes. A data file has all the facts stated before its path, and the runs that follow it.

    Several entries, even of several indexes, may list the runs of one file in turn.
    """
    listed: dict[File, Listing] = {}
    for index in indexes:
        facts: dict[str, str] = {}
        listing = None
        for token in _INFO_TOKEN.finditer(re.sub(r"(?m)^%.*", "", decode(index, index.read(), opening))):
            if token["key"]:
                facts[token["key"]] = token["value"].strip().strip("'\"")
                require_within(len(facts), 1_000, "different keys", index.path)
            elif token["path"]:
                file = data.find(index, posixpath.join(facts.get("folder", ""), token["path"].strip()))
                listing = listed.setdefault(file, Listing(index, dict(facts), []))
            elif listing:
                listing.lengths.append(float(token["evaluations"]))
    return listed


def read_runs(file: File, opening: Opening) -> list[Points]:
    """Read the points of each run, in order. A run that logged nothing has none."""
    data = file.read()
    opening.allowance.count_values(data.count(b"\n"), file.path, curves=True)
    text = decode(file, data, opening)
    # A word is found many times faster than the start of every line.
    starts = (text.rfind("\n", 0, word.start()) + 1 for word in re.finditer("evaluation.*", text))
    headers = [line for start in starts if (line := _HEADER_LINE.match(text, start))]
    if not headers:
        if text.strip():
            raise InputError(f"{file.path} has no header line that starts a run.")
        return []
    columns = _columns(headers[0][0], file)
    # A row of NaN takes the place of each header, so that one call parses all the runs.
    ends = [*(line.start() for line in headers[1:]), len(text)]
    runs = (text[header.end() : end] for header, end in zip(headers, ends, strict=True))
    marked = ("\n" + "nan " * (columns[-1] + 1)).join(["", *runs])
    try:
        table = np.loadtxt(marked.split("\n"), usecols=columns, ndmin=2, comments="%")
    except ValueError:
        raise InputError(
            f"{file.path} has a line that is cut short or is not numbers. Was the run interrupted?"
        ) from None
    steps, values = table[:, :-1].sum(axis=1), table[:, -1]
    cuts = np.flatnonzero(~((steps >= 0) & (steps < 1e18))).tolist()
    if len(cuts) != len(headers):
        raise InputError(f"{file.path} has a line that does not start with a count of evaluations.")
    return [(steps[start + 1 : end], values[start + 1 : end]) for start, end in pairwise([*cuts, len(steps)])]


def _columns(header: str, file: File) -> list[int]:
    """List the columns that add up to the evaluations, then that of the value."""
    if header.lstrip().startswith("%"):
        # As in COCO's own reports, evaluations of constraints count too.
        return [0, 1] if "indicator" in header else [0, 1, 2] if "g evaluations" in header else [0, 2]
    names = re.findall(r'"([^"]*)"', header) or header.split()
    for name in ("best-so-far f(x)", "raw_y", "raw_y_best", "current f(x)"):
        if name in names:
            return [0, names.index(name)]
    raise InputError(f"{file.path} has no column raw_y or best-so-far f(x), only {some(names)}.")


def listed_runs(file: File, runs: list[Points], count: int, opening: Opening) -> list[Points]:
    """Keep the first `count` runs. A logger lists a run when it ends, so any others never did."""
    if len(runs) < count:
        raise InputError(f"{file.path} holds {len(runs)} runs, and its index lists {count}. Is it cut short?")
    if unlisted := sum(len(steps) > 0 for steps, _ in runs[count:]):
        opening.notes.append(
            f"{file.path}: runs that its index does not list never ended, and were left out: {unlisted}."
        )
    return runs[:count]


def known_traces(program: str, traces: list[Trace], metric: str | None, opening: Opening) -> list[Known]:
    """Make best-so-far curves of each algorithm's runs. Folders `A` and `A-1` that state one name are pooled."""
    traces = [trace for trace in traces if any(len(steps) for steps, _ in trace.runs)]
    functions = {(trace.function, trace.function_name) for trace in traces if trace.function_name}
    # Problems that users wrap get their numbers as they come, and two suites both start at 1.
    by_name = any(len({pair[side] for pair in functions}) < len(functions) for side in (0, 1))
    is_mixed = len({trace.direction for trace in traces}) > 1
    pooled = [_RERUN.sub("", t.folder) if is_named(t.algorithm) else t.folder for t in traces]
    names = algorithm_names(
        [(t.algorithm, at, (t.function, t.function_name, t.dimension)) for t, at in zip(traces, pooled, strict=True)]
    )
    runs: defaultdict[str, list[Run]] = defaultdict(list)
    directions: defaultdict[str, dict[str | None, Direction]] = defaultdict(dict)
    folders: defaultdict[tuple[str, str, int], dict[str, None]] = defaultdict(dict)
    for name, trace in checked(zip(names, traces, strict=True)):
        number = f"F{trace.function}" if trace.function.isdigit() else trace.function
        problem = problem_name((by_name and trace.function_name) or number)
        part = Slice(f"{trace.direction}imised value" if is_mixed else metric, trace.dimension)
        directions[name][part.metric] = trace.direction
        folders[name, problem, trace.dimension][trace.folder] = None
        origin = trace.file.origin
        runs[name] += [Run(origin, problem, part, best, at, length) for at, best, length in _improvements(trace)]
    for (name, _, _), own in folders.items():
        if len(own) > 1:
            opening.notes.append(f"The runs in {some(own, 4)} are all of {name}, and were put together.")
    unnamed = {name for name, trace in zip(names, traces, strict=True) if not is_named(trace.algorithm)}
    facts: dict[str, Any] = {"best_so_far": True, "milestone_unit": "evaluations", "layout": program.lower()}
    return [
        known_runs(program, name, own, named_by_path=name in unnamed, directions=directions[name], **facts)
        for name, own in checked(runs.items())
    ]


def _improvements(trace: Trace) -> Iterator[tuple[Floats, Floats, float]]:
    """Give each run's steps and values where its best changes, and its length. Its last row need not be its best."""
    running_best = (np.fmin if trace.direction == "min" else np.fmax).accumulate
    for (steps, values), length in zip(trace.runs, trace.lengths, strict=True):
        if len(steps):
            order = steps.argsort(kind="stable")
            steps, best = steps[order], running_best(values[order])
            changes = np.empty(len(best), dtype=bool)
            changes[0], changes[1:] = True, best[1:] != best[:-1]
            yield steps[changes], best[changes], max(length, steps[-1])
