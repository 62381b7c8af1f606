"""Read the stacks of an upload, and choose those that hold results rather than summaries, copies or notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from tacostat.errors import Choice, InputError, Question, TooLargeError
from tacostat.readers.apply import apply
from tacostat.readers.cells import NUMBER
from tacostat.readers.formats.known import Known
from tacostat.readers.infer.context import labels_around
from tacostat.readers.infer.draft import Draft, NothingLeftError, Surroundings
from tacostat.readers.infer.stated import Stated
from tacostat.readers.infer.steps import infer, new_draft
from tacostat.readers.logs import stands_for_whole
from tacostat.readers.messages import some
from tacostat.readers.plan import UnclearError
from tacostat.readers.stacks import Stack
from tacostat.readers.vocabulary import is_measure, is_size_header, is_summary
from tacostat.results import Cube, Results
from tacostat.settings import Settings
from tacostat.work_budget import track

_MOST_OFFERED = 10


@dataclass(eq=False)
class Source:
    """A stack of tables, or the files of a known format, and what became of it."""

    name: str
    paths: list[str]
    size: int
    draft: Draft | None = None
    known: Known | None = None
    results: Results | None = None
    error: InputError | None = None
    skipped: str = ""
    """Why it is not used."""
    by_user: bool = False
    is_repeat: bool = False
    """It holds nothing that the other sources lack."""

    @property
    def used(self) -> bool:
        return self.results is not None and not self.skipped


def read_sources(stacks: Sequence[Stack], known: Sequence[Known], stated: Stated, settings: Settings) -> list[Source]:
    """Read each stack, the largest first, with the names that those before it have settled."""
    tables = [table for stack in stacks for table in stack.tables]
    around = Surroundings(several=len(stacks) + len(known) > 1)
    if around.several and tables:
        around.varying = {key for key, labels in labels_around(tables).items() if len(set(labels)) > 1}
    headed = Counter(stack.names[0] for stack in {stack.tables[0].body.origin.path: stack for stack in stacks}.values())
    around.peers = {header for header, count in headed.items() if header and count > 2}
    if around.several:
        places = {(text, stack.grid.origin) for stack in stacks for level in stack.levels for text in level if text}
        around.common_headers = {text for text, count in Counter(text for text, _ in places).items() if count > 1}
    sources = [
        Source(own.paths[0], list(own.paths), len(own.results.values), known=own, results=own.results) for own in known
    ]
    for stack in stacks:
        paths = list(dict.fromkeys(table.body.origin.path for table in stack.tables))
        bodies = [log.cells for log in stack.logs] or [stack.body]
        size = sum(int(np.count_nonzero(body.kinds >= NUMBER)) for body in bodies) if around.several else 0
        sources.append(Source(stack.name, paths, size, new_draft(stack, stated, around)))
    table_names = {source.name for source in sources}
    wanted = {name.casefold() for name in stated.options.read_table}
    for source in sources:
        # A file's name stands for all its tables, unless it is the name of the first.
        names = [source.name, *(path for path in source.paths if len(source.paths) == 1 and path not in table_names)]
        if stated.left_out(names) or (wanted and wanted.isdisjoint(map(str.casefold, names))):
            source.skipped, source.by_user = "You left it out.", True
    ordered = sorted((source for source in sources if not source.skipped), key=lambda s: (s.draft is not None, -s.size))
    for source in track(ordered, "Reading"):
        _read(source, around, settings)
    return sources


def _read(source: Source, around: Surroundings, settings: Settings) -> None:
    if draft := source.draft:
        try:
            source.results, source.error = _results_of(source, draft, settings), None
        except TooLargeError:
            raise
        except InputError as error:
            source.error = error
        draft = source.draft
    if source.results is not None and around.several and not (draft and len(draft.defaults) > 1):
        if draft and not around.names["algorithm"]:
            around.headers = {draft.stack.names[column] for column in (*draft.columns, *draft.unused)}
            facets = draft.with_role("algorithm", "problem", "metric")
            around.roles = {f.key: f.role for f in facets if f.varies and (f.in_context or f.header)}
        around.names["metric"] |= _names([source], "metrics")
        around.names["algorithm"] |= _names([source], "algorithms")
        around.names["problem"] |= {name for name in _names([source], "problems") if not name.isdecimal()}


def _results_of(source: Source, draft: Draft, settings: Settings) -> Results:
    """Work out the layout and apply it. Logs whose thinned rows do not stand for them are read again whole."""
    try:
        infer(draft, settings)
    except InputError:
        if stands_for_whole(draft):
            raise
    else:
        if stands_for_whole(draft):
            return apply(draft, settings)
    source.draft = new_draft(draft.stack.whole(), draft.stated, draft.around)
    return _results_of(source, source.draft, settings)


def choose(sources: list[Source], given: Sequence[str], stated: Stated) -> None:
    """Mark the sources that are skipped. Raises the question of one that cannot be skipped without losing results."""
    live = sorted((source for source in sources if not source.skipped), key=lambda source: -source.size)
    if not live:
        raise UnclearError(f"The options leave out every table. The tables are: {some(s.name for s in sources)}.")
    for source in live:
        if isinstance(source.error, NothingLeftError) or (source.draft and len(source.draft.defaults) > 1):
            source.skipped = str(source.error or f"{source.name} names no algorithms and no problems.")
    candidates = [source for source in live if not source.skipped]
    if not candidates:
        raise live[0].error or UnclearError(live[0].skipped)
    lists = candidates[0]
    if lists.error is not None and lists.draft and "index" in lists.draft.stack.grid.keys:
        # Records may carry long lists, such as a calibration curve, beside their results.
        candidates.sort(
            key=lambda s: not (s.used and s.paths == lists.paths and s.draft and "algorithm" not in s.draft.defaults)
        )
    if (error := candidates[0].error) is not None:
        raise _with_choices(error, [_only(other, "None of these: use") for other in candidates[1:_MOST_OFFERED]])
    read = sorted(
        (s for s in candidates if s.results is not None), key=lambda s: -len(s.results.values) if s.results else 0
    )
    kept: list[Source] = []
    for source in read:
        if kept and source.known is None:
            _compare_with(source, kept, chosen=bool(stated.options.read_table))
        if not source.skipped:
            kept.append(source)
    for source in candidates:
        if source.error is not None:
            if stated.options.read_table or _may_hold_an_algorithm(source, kept, given):
                without = Choice(f"Leave out {source.name}", {"leave_out": [source.name]})
                raise _with_choices(
                    source.error, [without, *(_only(s, "Use only") for s in kept[:1] if len(candidates) > 2)]
                )
            source.skipped = f"{source.name} was not read beside the results. The option read_table chooses it."


def _only(source: Source, verb: str) -> Choice:
    return Choice(f"{verb} {source.name}", {"read_table": [source.name]})


def _with_choices(error: InputError, more: list[Choice]) -> InputError:
    if not more:
        return error
    first = error.questions[0] if error.questions else Question("How do you want to go on?", [])
    return UnclearError(str(error), [replace(first, choices=[*first.choices, *more]), *error.questions[1:]])


def _names(sources: list[Source], axis: str) -> set[str]:
    return {name.casefold() for source in sources for name in getattr(source.results, axis)}


def _may_hold_an_algorithm(source: Source, kept: list[Source], given: Sequence[str]) -> bool:
    """A table that could not be read is asked about if it may be the only one of some algorithm."""
    facets = source.draft.facets if source.draft else []
    labels = {name.casefold() for facet in facets if not facet.in_context for name in facet.names[:500]}
    algorithms, problems = (
        _names(kept, "algorithms"),
        {name for name in _names(kept, "problems") if not name.isdecimal()},
    )
    # A problem's name may be joined from several labels.
    parts = (facet for other in kept if other.draft for facet in other.draft.with_role("problem") if not facet.numbered)
    problems |= {name.casefold() for facet in parts for name in facet.names if name}
    named = set[str]()
    for facet in facets:
        own = {name.casefold() for name in facet.names[:500]}
        if facet.role == "algorithm":
            named |= own
        elif facet.is_open and own & algorithms:
            named |= {name for name in own if name and not is_summary(name) and not is_measure(name)}
    if labels & problems and (named - algorithms or not labels & algorithms):
        return True
    return not labels & algorithms and stands_alone(source.paths, kept, given)


def stands_alone(paths: Sequence[str], kept: list[Source], given: Sequence[str]) -> bool:
    """Tell whether one of these files was given by itself, or is like the files or folders that name algorithms."""
    fruitful = {path for source in kept for path in source.paths}
    folders = {PurePosixPath(path).parent for path in fruitful}
    parents = {folder.parent for folder in folders}
    ancestors = {ancestor for folder in folders for ancestor in folder.parents}
    by_name = [s for s in kept if s.draft is None or all(f.kind == "file" for f in s.draft.with_role("algorithm"))]
    naming = {(path.parent, path.suffix) for source in by_name for path in map(PurePosixPath, source.paths)}
    naming = naming if len(_names(by_name, "algorithms")) > 1 else set()
    for path in paths:
        folder = PurePosixPath(path).parent
        beside = len(folders) > 1 and folder not in folders and folder not in ancestors and folder.parent in parents
        if path not in fruitful and (path in given or beside or (folder, PurePosixPath(path).suffix) in naming):
            return True
    return False


def _compare_with(source: Source, kept: list[Source], *, chosen: bool) -> None:
    """Skip a source that shares nothing with the results, and the algorithms in it that they already have."""
    results, draft = source.results, source.draft
    if results is None or draft is None:
        return
    own_algorithms, own_problems = _names([source], "algorithms"), _names([source], "problems")
    if not chosen and own_problems.isdisjoint(_names(kept, "problems")):
        same_file = any(set(source.paths) <= set(other.paths) for other in kept)
        shares_algorithms = not own_algorithms.isdisjoint(_names(kept, "algorithms"))
        named_problems = any(other.draft is None or "problem" not in other.draft.defaults for other in kept)
        if (named_problems and "problem" in draft.defaults) or (same_file and not shares_algorithms):
            source.skipped = f"{source.name} shares no problem with the results."
        elif not shares_algorithms and source.size < 0.1 * kept[0].size:
            source.skipped = f"{source.name} shares no algorithm and no problem with the results."
        return
    lone = len(draft.columns) == 1 and any(facet.across for facet in draft.with_role("algorithm"))
    if lone and not chosen and any(is_size_header(facet.header) for facet in draft.with_role("ignored")):
        source.skipped = f"{source.name} describes the problems."
        return
    repeated, rivals = {}, []
    finals = _final_means(results)
    for other in kept:
        theirs = other.results
        if theirs is None or (
            results.dimensions and theirs.dimensions and set(results.dimensions).isdisjoint(theirs.dimensions)
        ):
            continue
        if own_problems.isdisjoint(_names([other], "problems")):
            continue
        shared = own_algorithms & _names([other], "algorithms")
        summary = _runs_in(results) == 1 < _runs_in(theirs)
        for name, means in finals.items():
            if (
                (name.casefold() in shared or summary or "algorithm" in draft.defaults)
                and _agree(means, _final_means(theirs), name, summary)
            ) or (name.casefold() in shared and summary and not chosen):
                repeated[name] = other.name
        metrics = [{name.casefold() for name in own.metrics} for own in (results, theirs)]
        if shared - {name.casefold() for name in repeated} and not (all(metrics) and metrics[0].isdisjoint(metrics[1])):
            rivals.append(other)
    if rivals and not chosen:
        every = [_only(other, "Only") for other in (*rivals[:_MOST_OFFERED], source)]
        if len(kept) > 1:
            every.insert(1, Choice(f"All but {source.name}", {"leave_out": [source.name]}))
        every.append(Choice("Both: they are more runs of the same", {"read_table": [s.name for s in (*kept, source)]}))
        text = f"{rivals[0].name} and {source.name} hold the same algorithms on the same problems. Which do you want?"
        raise UnclearError(f"{text} Name it in the option read_table.", [Question(text, every)])
    if len(repeated) == len(results.algorithms):
        source.is_repeat = True
        source.skipped = f"{source.name} repeats or sums up the results in {some(dict.fromkeys(repeated.values()), 2)}."
    elif repeated:
        note = f"{source.name} repeats the results of {some(repeated)} in other tables; they count once."
        source.results = results.select(algorithms=set(results.algorithms) - set(repeated)).with_notes(note)


def _runs_in(results: Results) -> int:
    return int(Cube.of(results, results.measured_slices[-1]).counts.max(initial=0))


Means = dict[tuple[str, int | None, str | None], float]


def _final_means(results: Results) -> dict[str, Means]:
    """Return each algorithm's means at the last milestone, by problem, dimension and metric."""
    means: dict[str, Means] = {name: {} for name in results.algorithms}
    for part in list({(part.metric, part.dimension): part for part in results.measured_slices}.values())[:20]:
        cube = Cube.of(results, part)
        for name, row in zip(cube.algorithms, cube.means.tolist(), strict=True):
            means[name] |= {
                (p.casefold(), part.dimension, part.metric): v
                for p, v in zip(cube.problems, row, strict=True)
                if v == v
            }
    return means


def _agree(means: Means, others: dict[str, Means], name: str, any_name: bool) -> bool:
    """Tell whether these are, but for rounding, the means of an algorithm that is there already."""
    for other, theirs in others.items():
        if any_name or other.casefold() == name.casefold():
            by_problem: dict[str, list[float]] = {}
            for (problem, _, _), value in theirs.items():
                by_problem.setdefault(problem, []).append(value)
            close = [
                any(abs(v - value) <= 1e-3 * abs(value) for v in by_problem.get(key[0], ()))
                for key, value in means.items()
            ]
            if close and sum(close) >= 0.9 * len(close) and (len(close) > 1 or not any_name):
                return True
    return False
