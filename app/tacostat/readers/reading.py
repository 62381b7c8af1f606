"""Uploads as one `Results`, with the plan by which they were read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.errors import Choice, InputError, Question, TooLargeError, unknown_name
from tacostat.readers.containers.skipped import Skipped
from tacostat.readers.contents import open_uploads
from tacostat.readers.infer.describe import describe, role_settings
from tacostat.readers.infer.stated import Stated
from tacostat.readers.limits import require_comparable
from tacostat.readers.lookalikes import merge_misspelt_names
from tacostat.readers.messages import EXPECTED, quoted, some
from tacostat.readers.observations import observe
from tacostat.readers.options import ReadOptions
from tacostat.readers.plan import Names, Plan, TablePlan, UnclearError
from tacostat.readers.renaming import rename, without_left_out
from tacostat.readers.scales import on_one_scale
from tacostat.readers.selection import Source, choose, read_sources, stands_alone
from tacostat.readers.spelling import clean_name
from tacostat.readers.stacks import stacks_of
from tacostat.readers.upload import Upload
from tacostat.results import Results, function_number, merge
from tacostat.settings import Settings
from tacostat.work_budget import remedy

_NOTES_OF_A_KIND = 3
_SKIPS_LISTED = 5
_TABLES_DESCRIBED = 50
_MOST_PLAIN_FOLDS = 10


@remedy("Give a part of the files at a time, or save them as CSV, which is read fastest.")
def read(
    uploads: Sequence[Upload],
    options: ReadOptions,
    settings: Settings,
    metrics: Sequence[str] = (),
    *,
    plan: bool = True,
) -> Results:
    """Read the uploads. The notes say what was left out and, with `plan`, `Results.plan` says how they were read.

    `metrics` are those that will be compared, so that a bad cell of another blocks nothing.
    Raises `UnclearError`, with its questions and the plan so far, where the uploads can be read in more than one way.
    """
    if not uploads:
        raise InputError("No file was given.")
    results = _read(uploads, Stated(options, metrics), settings, plan=plan)
    if not results.values.flags.c_contiguous:  # A view would keep its whole table in memory.
        results = replace(results, values=results.values.copy())
    return replace(results, notes=(*results.notes, *observe(results)))


def _read(uploads: Sequence[Upload], stated: Stated, settings: Settings, *, plan: bool) -> Results:
    """The tables take several times the memory of their results, and are freed when this returns."""
    options = stated.options
    contents = open_uploads(uploads, options, settings, formats=options.layout == "auto")
    notes = contents.notes
    stacks, tableless = stacks_of(contents.grids, options, settings, notes)
    contents.grids.clear()
    skipped = contents.skipped + [
        Skipped(grid.origin, "other", f"{grid.origin} holds no numbers under a header.") for grid in tableless
    ]
    if not stacks and not contents.known:
        raise InputError(f"{skipped[-len(tableless)].reason} {EXPECTED}")
    sources = _in_given_order(read_sources(stacks, contents.known, stated, settings), uploads)
    try:
        _require_stated_columns(sources, stated)
        choose(sources, contents.given, stated)
        notes += _account_for(sources, skipped, contents.given, stated)
        results = _merged([source for source in sources if source.used], options, settings, notes)
        names = Names(list(results.algorithms), list(results.problems), results.metrics)
        results = rename(on_one_scale(without_left_out(results, stated), stated), options)
    except TooLargeError:
        raise
    except InputError as error:
        raise UnclearError(str(error), error.questions, _plan(sources, Names())) from None
    notes += [
        f"The option {option} names {quoted(value)}, which is not in the data." for option, value in stated.unmatched()
    ]
    notes = _condensed([*results.notes, *notes])
    return replace(_with_folds(results), notes=tuple(notes), plan=_plan(sources, names) if plan else None)


def _in_given_order(sources: list[Source], uploads: Sequence[Upload]) -> list[Source]:
    """The first algorithm that was uploaded is taken for the user's own."""
    if len(sources) == 1:
        return sources
    names = [upload.name.replace("\\", "/") for upload in uploads]
    positions = {name: position for position, name in reversed(list(enumerate(names)))}
    return sorted(sources, key=lambda s: positions.get(s.paths[0], positions.get(s.paths[0].partition("/")[0], 0)))


def _require_stated_columns(sources: list[Source], stated: Stated) -> None:
    """A column that an option names must be in some table."""
    stacks = [source.draft.stack for source in sources if source.draft]
    for name, role in stated.columns:
        headers = dict.fromkeys(filter(None, (s.header(c) for s in stacks for c in range(len(s.names)))))
        is_part = role == "value" and any(
            all(word in h.casefold() for word in name.casefold().split()) for h in headers
        )
        if stacks and name not in stated.matched and not (is_part and any(source.error for source in sources)):
            raise InputError(f"{stacks[0].name}: {unknown_name('column', name, headers)}")


def _account_for(sources: list[Source], skipped: list[Skipped], given: list[str], stated: Stated) -> list[str]:
    """Word the notes on what was skipped. A file that may be all there is of an algorithm is asked about first."""
    used = [source for source in sources if source.used]
    reasons = [(item.origin.path, item.reason, item.kind == "unreadable") for item in skipped]
    reasons += [(s.paths[0], s.skipped, s.error is not None) for s in sources if s.skipped and not s.by_user]
    lost = {
        path: reason
        for path, reason, unread in reasons
        if (unread or path in given) and stands_alone([path], used, given) and not stated.left_out([path])
    }
    lost = {path: reason for path, reason in lost.items() if not any(path in s.paths and s.is_repeat for s in sources)}
    if lost and not stated.options.read_table:
        text = f"Go on without {some(lost, 3)}? An algorithm may be missing then."
        question = Question(text, [Choice(f"Leave out {some(lost, 3)}", {"leave_out": list(lost)})])
        raise InputError(next(iter(lost.values())), [question])
    listed = [reason.removesuffix(EXPECTED).strip() for _, reason, _ in sorted(reasons, key=lambda item: not item[2])]
    notes = [f"Skipped: {reason}" for reason in listed[:_SKIPS_LISTED]]
    if rest := [path for path, _, _ in sorted(reasons, key=lambda item: not item[2])[_SKIPS_LISTED:]]:
        notes.append(f"Also skipped, in whole or in part: {some(dict.fromkeys(rest))}.")
    if by_user := [source.name for source in sources if source.by_user]:
        notes.append(f"Left out, as you chose: {some(by_user)}.")
    return notes


def _merged(sources: list[Source], options: ReadOptions, settings: Settings, notes: list[str]) -> Results:
    parts = _with_typed_name(sources, _kept_apart(sources), clean_name(options.name or ""), notes)
    place = some(dict.fromkeys(source.paths[0].partition("/")[0] for source in sources), 3)
    results = merge(parts)
    require_comparable(results, settings, place)
    results = merge_misspelt_names(_without_empty(results, place, notes), notes)
    of_many_files = sum(len(source.paths) for source in sources) > 1
    return _in_numeric_order(results) if of_many_files else results


def _kept_apart(sources: list[Source]) -> list[Results]:
    """Two batches of a known format that take one name from their files are two algorithms."""
    named = Counter(s.known.results.algorithms[0] for s in sources if s.known)
    batches = {source.known.batch for source in sources if source.known}
    parts = []
    for source in sources:
        results = source.results
        if results and source.known and named[name := results.algorithms[0]] > 1 and len(batches) > 1:
            results = results.rename_algorithms({name: f"{name} batch {source.known.batch}"})
        parts += [results] if results else []
    return parts


def _with_typed_name(sources: list[Source], parts: list[Results], typed: str, notes: list[str]) -> list[Results]:
    """The option `name` goes to the one algorithm that has only the name of its file, folder or sheet."""
    if not typed:
        return parts
    by_file: dict[str, None] = {}
    by_sheet: dict[str, None] = {}
    for source, results in zip(sources, parts, strict=True):
        facets = source.draft.with_role("algorithm") if source.draft else []
        if all(facet.in_context for facet in facets) and (
            source.draft or (source.known and source.known.named_by_path)
        ):
            sheets = {table.body.origin.sheet for table in source.draft.stack.tables} if source.draft else set()
            for name in results.algorithms:
                (by_sheet if name in sheets else by_file)[name] = None
    unnamed = list(by_file or by_sheet)
    if len(unnamed) == 1:
        return [results.rename_algorithms({unnamed[0]: typed}) for results in parts]
    if by_file:
        notes.append(f"The name {quoted(typed)} was not used, as several algorithms lack one. Use the option rename.")
    return parts


def _plan(sources: list[Source], names: Names) -> Plan:
    tables, roles = [], []
    for source in sorted(sources, key=lambda source: bool(source.skipped))[:_TABLES_DESCRIBED]:
        if source.draft:
            tables.append(describe(source.draft, source.skipped))
        elif source.known:
            reason = source.skipped or f"These files are in the format of {source.known.format}."
            tables.append(TablePlan(name=source.name, count=len(source.paths), used=not source.skipped, reason=reason))
    roles = [
        setting for source in sources if source.draft and not source.skipped for setting in role_settings(source.draft)
    ]
    return Plan(tables=tables, names=names, options={"role": roles} if roles else {})


def _without_empty(results: Results, place: str, notes: list[str]) -> Results:
    """Users pad their tables with blank columns for the functions that they never ran."""
    filled = results.values == results.values
    if not (count := np.count_nonzero(filled)) or not results.measured_slices:
        raise InputError(f"{place} holds no values. If its cells are formulas, open it in a spreadsheet and save it.")
    if count == len(filled):
        return results
    filled |= results.failed
    keep = np.ones(len(filled), dtype=bool)
    for kind, names, codes in (
        ("Algorithms", results.algorithms, results.algorithm_codes),
        ("Problems", results.problems, results.problem_codes),
        (None, results.slices, results.slice_codes),
    ):
        present = np.bincount(codes[filled], minlength=len(names)) > 0
        keep &= present[codes]
        if kind and not present.all():
            notes.append(
                f"{kind} with no value at all were left out: {some(str(names[i]) for i in np.flatnonzero(~present))}."
            )
    return results.where(keep)


def _in_numeric_order(results: Results) -> Results:
    """Sort problems by function number, since an archive lists `_10_` before `_1_`."""
    numbers = [function_number(name) for name in results.problems]
    if None in numbers or numbers == sorted(numbers):  # type: ignore[type-var]
        return results
    order = np.argsort(np.array(numbers))
    codes = np.argsort(order).astype(np.int32)[results.problem_codes]
    return replace(results, problems=tuple(results.problems[index] for index in order), problem_codes=codes)


def _with_folds(results: Results) -> Results:
    """Count the most folds that one algorithm has on one problem in one repetition, where the labels prove it."""
    if results.design != "folds":
        return results
    repeats, folds = (
        np.unique([label.rpartition("/")[side] for label in results.run_labels], return_inverse=True)[1]
        for side in (0, 2)
    )
    width = int(folds.max()) + 1
    cells = results.algorithm_codes.astype(np.int64) * len(results.problems) + results.problem_codes
    repetitions = cells * (int(repeats.max()) + 1) + repeats[results.run_codes]

    def most_in(groups: NDArray[np.int64]) -> int:
        owners = np.unique(groups * width + folds[results.run_codes]) // width
        return int(np.unique(owners, return_counts=True)[1].max())

    # Folds may count on through the repetitions. A repetition of one fold is only a row's number.
    count = most_in(repetitions)
    proven = count > 1 and repeats.max() > 0
    count = count if count > 1 else most_in(cells)
    if count == 1:
        return replace(results, design="independent")
    # Many folds that are numbered straight through may be repetitions of fewer. A report that needs to know asks.
    return replace(results, folds=count if proven or count <= _MOST_PLAIN_FOLDS else None)


def _condensed(notes: list[str]) -> list[str]:
    """Say a few times what is true of a thousand logs."""
    places: dict[str, list[str]] = {}
    for note in dict.fromkeys(notes):
        place, colon, text = note.partition(": ")
        places.setdefault(text if colon and "." in place else note, []).append(note)
    condensed = []
    for text, alike in places.items():
        if len(alike) > _NOTES_OF_A_KIND:
            alike = [f"{alike[0].removesuffix(f': {text}')} and {len(alike) - 1:,} more: {text}"]
        condensed += alike
    return condensed
