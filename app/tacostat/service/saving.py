"""Saving uploads under My Results, and changing what is saved."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tacostat.analyses.direction import decide, directions_of, require_known_metrics
from tacostat.analyses.infinities import without_best_infinities
from tacostat.analyses.options import ReportOptions, checked_directions
from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.errors import InputError
from tacostat.readers import ReadOptions, Upload, read
from tacostat.results import Results
from tacostat.results.names import list_names
from tacostat.service.benchmarks import find_protocol, with_benchmark
from tacostat.service.context import Context
from tacostat.service.fields import Fields, Option, describe, parse, require_known
from tacostat.service.gathering import with_infinities
from tacostat.service.labels import clean_label
from tacostat.service.saved import with_stated_directions
from tacostat.store import SavedResult
from tacostat.store.saved import MB, Content, Quota, Stated
from tacostat.work_budget import expect

NO_DIMENSION = "none"
_DIMENSION = re.compile(r"(?:d|dim|dimension)?\s*=?\s*([1-9][0-9]{0,8})\s*d?", re.IGNORECASE)
_KEPT_DIMENSION = "The new file states no dimension; {} was kept from the results that it replaced."


class SaveOptions(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str | None = Field(
        None, description="The name to save under. A single algorithm that the file does not name takes it too."
    )
    benchmark: str | None = Field(
        None, description="The id of the benchmark that the results are for. Sent empty, it means none."
    )
    dimension: int | None = Field(
        None, ge=1, description="The dimension, as 10 or D10, for results that state none. The word none clears it."
    )
    direction: tuple[str, ...] = Field(
        (),
        description="Whether lower or higher is better, so that reports need not ask: min or max, or METRIC=min or "
        "METRIC=max for one metric. The word auto clears it.",
    )

    _check_direction = field_validator("direction")(checked_directions)

    @field_validator("dimension", mode="before")
    @classmethod
    def _read_dimension(cls, typed: str) -> int | None:
        if typed.casefold() == NO_DIMENSION:
            return None
        if not (match := _DIMENSION.fullmatch(typed)):
            raise ValueError("write one whole number, such as 10 or D10")
        return int(match[1])


def reading_options() -> list[Option]:
    """List the reading options, except `name`, which `SaveOptions` has."""
    return [option for option in describe(ReadOptions) if option.name != "name"]


def save(
    context: Context, account_id: int, uploads: Sequence[Upload], fields: Fields, *, key: str | None = None
) -> SavedResult:
    """Read the uploads and save them. The same `key` again returns what was saved the first time."""
    options, reading = _parsed(context, fields)
    name = clean_label(options.name or "", "results")
    if not uploads:
        raise InputError("There is nothing to save. Give a file of results.", field="file")
    content = _read(context, uploads, reading, name, options.direction)
    content = _with_direction(_with_dimension(content, options.dimension), options.direction)
    content = replace(content, benchmark=options.benchmark)
    _require_benchmark_applies(context, content)
    return context.store.saved_by(account_id).add(content, _quota(context), key=key)


def update(
    context: Context,
    account_id: int,
    saved_id: str,
    uploads: Sequence[Upload],
    fields: Fields,
    *,
    version: str | None = None,
    key: str | None = None,
) -> SavedResult:
    """Change what is given and keep the rest. With a `version`, refuse if the results have changed since."""
    own = context.store.saved_by(account_id)
    current = own.describe(saved_id)
    expect(current.size, "stored byte")
    options, reading = _parsed(context, fields)
    has_dimension, has_benchmark = (name in options.model_fields_set for name in ("dimension", "benchmark"))
    changes_meaning = bool(uploads or has_dimension or options.direction or has_benchmark)
    if not (changes_meaning or options.name):
        raise InputError("There is nothing to change. Give a new file, name, benchmark, dimension or direction.")
    if not uploads and (unused := reading.model_dump(exclude_defaults=True)):
        raise InputError(
            f"The option {min(unused)} says how to read a file. Give the file again with it.", field="file"
        )
    name = options.name and clean_label(options.name, "results")
    uploaded = _read(context, uploads, reading, name or current.name, options.direction) if uploads else None

    def change(old: Content) -> Content:
        new = _replaced(old, uploaded, keep_dimension=not has_dimension) if uploaded else old
        new = _renamed(new, name or old.name)
        if has_dimension:
            new = _with_dimension(new, options.dimension)
        if options.direction:
            new = _with_direction(new, options.direction)
        return replace(new, benchmark=options.benchmark if has_benchmark else old.benchmark)

    # The check can be slow and can read the database, so it runs before the account is locked.
    if changes_meaning and (options.benchmark if has_benchmark else current.benchmark):
        _require_benchmark_applies(context, change(own.load(saved_id)))
    return own.change(saved_id, change, _quota(context), version=version, key=key)


def _parsed(context: Context, fields: Fields) -> tuple[SaveOptions, ReadOptions]:
    """Parse a request. Its benchmark counts as set even where it was sent empty, which clears it."""
    require_known(fields, SaveOptions.model_fields | ReadOptions.model_fields)
    options, reading = parse(SaveOptions, fields), parse(ReadOptions, {**fields, "name": ()})
    if "benchmark" in fields:
        benchmark = options.benchmark and find_protocol(options.benchmark, context).id
        options = options.model_copy(update={"benchmark": benchmark})
    return options, reading


def _read(
    context: Context, uploads: Sequence[Upload], reading: ReadOptions, name: str, direction: Sequence[str]
) -> Content:
    results = read(uploads, reading.model_copy(update={"name": name}), context.settings)
    names_algorithm = results.algorithms == (name,) and not reading.rename
    if names_algorithm:
        # The file may give its algorithm this very name. Reading it under another one tells.
        other = reading.model_copy(update={"name": "B" if name == "A" else "A"})
        names_algorithm = read(uploads, other, context.settings).algorithms != (name,)
    if (marked := with_infinities(results, reading)).infinities:
        notes: list[str] = []
        results = without_best_infinities(marked, directions_of(results, direction), notes)
        results = replace(results, infinities={}).with_notes(*notes)
    return Content(name, None, results, Stated(names_algorithm))


def _replaced(old: Content, uploaded: Content, *, keep_dimension: bool) -> Content:
    """Carry over to a new upload the dimension that it lacks, and the directions of the metrics that it still has."""
    metrics = {part.metric or "" for part in uploaded.results.measured_slices}
    directions = {metric: direction for metric, direction in old.stated.directions.items() if metric in metrics}
    new = replace(uploaded, stated=replace(uploaded.stated, directions=directions))
    if keep_dimension and not new.results.dimensions and len(kept := old.results.dimensions) == 1:
        new = _with_dimension(new, kept[0])
        return replace(new, results=new.results.with_notes(_KEPT_DIMENSION.format(kept[0])))
    return new


def _renamed(content: Content, name: str) -> Content:
    names = {content.name: name} if content.stated.names_algorithm else {}
    return replace(content, name=name, results=content.results.rename_algorithms(names))


def _with_dimension(content: Content, dimension: int | None) -> Content:
    """Set, correct or clear the typed dimension. One that the file states cannot be overruled."""
    results, typed = content.results, content.stated.dimension
    if typed or not results.dimensions:
        results = results.reslice(lambda part: replace(part, dimension=dimension))
        notes = tuple(note for note in results.notes if note != _KEPT_DIMENSION.format(typed))
        stated = replace(content.stated, dimension=dimension)
        return replace(content, results=replace(results, notes=notes), stated=stated)
    if dimension is not None and dimension not in results.dimensions:
        raise InputError(
            f"The file says that these results are at dimension {list_names(results.dimensions)}, not {dimension}. "
            "Leave the dimension empty.",
            field="dimension",
        )
    filled = results.reslice(lambda part: replace(part, dimension=part.dimension or dimension))
    return replace(content, results=filled)


def _with_direction(content: Content, settings: Sequence[str]) -> Content:
    """Record the directions by metric, so that they never pass to another metric of a later file or comparison.

    Among several metrics, a plain min or max is only for those with no known direction: max is for score, not time.
    """
    if not settings:
        return content
    try:
        require_known_metrics(settings, content.results.metrics)
    except InputError as error:
        raise InputError(str(error), field="direction") from None
    known, directions = directions_of(content.results), {}
    by_metric = [setting for setting in settings if "=" in setting]
    for metric, evident in known.items():
        decision = decide(content.results, metric, by_metric if evident and len(known) > 1 else settings)
        if decision and decision.reason == "user":
            directions[metric or ""] = decision.direction
    return replace(content, stated=replace(content.stated, directions=directions))


def _require_benchmark_applies(context: Context, content: Content) -> None:
    """Refuse results that no comparison on their benchmark could use. What a comparison can ask is left to it."""
    if content.benchmark is None:
        return
    try:
        conformed = _conformed(context, with_stated_directions(content), {"benchmark": [content.benchmark]})
    except InputError as error:
        raise InputError(f"This benchmark does not apply. {error}", field="benchmark") from None
    stated = {conformed.directions.get(part.metric) for part in conformed.measured_slices}
    if content.stated.directions and stated - {None, conformed.direction}:
        better = "higher" if conformed.direction == "max" else "lower"
        raise InputError(
            f"On this benchmark {better} is better. Change the direction or the benchmark.", field="direction"
        )


def _conformed(context: Context, results: Results, answers: Fields) -> Results:
    """Apply the benchmark's protocol, with the first answers to its questions that work."""
    chosen = parse(ReportOptions, answers)
    try:
        return with_benchmark(results, parse(BenchmarkOptions, answers), chosen.dimension, context, chosen.metric)
    except InputError as error:
        failure = error
        choices = error.questions[0].choices if error.questions else ()
        # Each option is answered once, so the search ends.
        for choice in (choice for choice in choices if choice.options.keys() - answers.keys()):
            try:
                return _conformed(context, results, choice.applied_to(answers))
            except InputError as later:
                failure = later if failure is error else failure
        raise failure from None


def _quota(context: Context) -> Quota:
    return Quota(size=context.settings.quota_mb * MB, count=context.settings.quota_results)
