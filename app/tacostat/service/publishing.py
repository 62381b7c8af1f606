"""The operator's own stored algorithms and benchmarks, such as a teacher's baselines for a course."""

import re
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from tacostat.analyses.direction import decide
from tacostat.benchmarks.bundle import reruns
from tacostat.benchmarks.declaration import Benchmark
from tacostat.benchmarks.options import UploadOptions
from tacostat.benchmarks.protocol import Protocol, Schedule
from tacostat.benchmarks.recoding import with_metric
from tacostat.benchmarks.selection import KEYWORDS
from tacostat.benchmarks.suites import rivals_of, shipped
from tacostat.benchmarks.uploads import conform
from tacostat.benchmarks.uploads.dimensions import require_dimension
from tacostat.errors import Choice, InputError, NotFoundError, Question, unknown_name
from tacostat.results import Cube, Results, Source, join
from tacostat.results.names import list_names
from tacostat.service.benchmarks import find_benchmark
from tacostat.service.context import Context

_ID = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
_MAX_DIMENSION = 2**31 - 1
"""The most that an integer column of PostgreSQL holds."""


class Credit(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    source: str = Field("", description="Where the results come from. Reports print it.")
    citation: str = Field("", description="Whom to cite. Reports print it.")
    replace: bool = Field(False, description="Replace what is stored under the same name.")


class PublishOptions(UploadOptions, Credit):
    dimension: int | None = Field(None, description="Only this dimension; or the file's, if it states none.")


class DefineOptions(Credit):
    title: str | None = Field(None, description="What pages and reports call the benchmark; by default its id.")
    description: str = Field("", description="One line about it, for the Benchmark page.")
    direction: Literal["auto", "min", "max"] = Field(
        "auto", description="Whether lower or higher is better. Needed where the results do not show it."
    )
    floor: float | None = Field(None, gt=0, description="An error below this counts as 0.")


def publish(benchmark_id: str, own: Results, options: PublishOptions, context: Context) -> Results:
    """Store each algorithm of `own` for everyone, under the benchmark's protocol. Returns them as stored."""
    benchmark = find_benchmark(benchmark_id, context)
    protocol = benchmark.protocol
    require_dimension(protocol, options.dimension)
    conformed = _publishable(conform(own, protocol, options, options.dimension), benchmark)
    taken = [stored.name for stored in context.store.algorithms.list(protocol.id) if stored.name in own.algorithms]
    if taken and not options.replace:
        raise InputError(f"{protocol.title} already has {list_names(taken)}. Add --replace, or give another name.")
    context.store.algorithms.put(protocol.id, _credited(conformed, options), fingerprint="")
    return conformed


def define_benchmark(benchmark_id: str, own: Results, options: DefineOptions, context: Context) -> Results:
    """Define a benchmark with the problems, dimensions and milestones of `own`, and store its algorithms."""
    if not _ID.fullmatch(benchmark_id):
        raise InputError(f'"{benchmark_id}" cannot be an id. Use up to 40 small letters, digits and hyphens.')
    if benchmark_id in shipped():
        raise InputError(f"{benchmark_id} ships with Tacostat. Choose another id, or use tacostat publish.")
    own = join([own])
    protocol = _protocol_of(benchmark_id, own, options)
    conformed = _publishable(conform(own, protocol, UploadOptions()), Benchmark(protocol=protocol))
    if benchmark_id in context.store.benchmarks.all() and not options.replace:
        raise InputError(f"{benchmark_id} is defined already. Add --replace to drop it with its algorithms.")
    context.store.benchmarks.put(benchmark_id, protocol.model_dump(mode="json"), _credited(conformed, options))
    return conformed


def unpublish(benchmark_id: str, names: list[str], context: Context) -> None:
    """Remove published algorithms."""
    protocol = find_benchmark(benchmark_id, context).protocol
    published = [s.name for s in context.store.algorithms.list(protocol.id) if s.source.origin == "published"]
    for name in names:
        if name not in published:
            raise NotFoundError(unknown_name(f"published algorithm of {protocol.title} named", name, published))
    context.store.algorithms.delete(protocol.id, names)


def undefine(benchmark_id: str, context: Context) -> None:
    """Remove one of the operator's benchmarks, with its algorithms."""
    defined = context.store.benchmarks.all()
    if benchmark_id not in defined:
        raise NotFoundError(unknown_name("benchmark defined here named", benchmark_id, defined))
    context.store.benchmarks.delete(benchmark_id)


def _protocol_of(benchmark_id: str, own: Results, options: DefineOptions) -> Protocol:
    if len(own.metrics) > 1:
        raise InputError(f"A benchmark has one measure, and these results hold {list_names(own.metrics)}. Keep one.")
    if max(own.dimensions, default=0) > _MAX_DIMENSION:
        raise InputError(f"These results are at dimension {own.dimensions[-1]:,}; the limit is {_MAX_DIMENSION:,}.")
    measure = next(iter(own.metrics), None)
    if (decision := decide(own, measure, [options.direction])) is None:
        text = f"Is a higher or a lower {measure or 'value'} better?"
        choices = [Choice("Higher", {"direction": "max"}), Choice("Lower", {"direction": "min"})]
        raise InputError(f"{text} Add --direction max or --direction min.", [Question(text, choices)])
    direction = decision.direction
    if options.floor is not None and direction == "max":
        raise InputError("A floor applies to errors, and here higher is better. Leave --floor out.")
    slices = own.measured_slices
    return Protocol(
        id=benchmark_id,
        title=options.title or benchmark_id,
        description=options.description,
        citation=options.citation,
        measure=measure,
        direction=direction,
        problems=own.problems,
        floor=options.floor,
        schedules=tuple(
            Schedule(
                dimension=dimension,
                milestones=tuple(s.milestone for s in slices if s.dimension == dimension and s.milestone is not None),
            )
            for dimension in dict.fromkeys(part.dimension for part in slices)
        ),
        milestone_unit=own.milestone_unit,
        runs=max(Cube.of(own, part).values.shape[2] for part in slices),
        design=own.design,
        folds=own.folds,
    )


def _publishable(results: Results, benchmark: Benchmark) -> Results:
    protocol = benchmark.protocol
    reserved = {
        *benchmark.entries,
        *rivals_of(protocol.id),
        *(rerun.name for rerun in reruns() if rerun.benchmark == protocol.id),
    }
    for name in results.algorithms:
        if name in reserved or name.casefold() in KEYWORDS:
            raise InputError(f'The name "{name}" is reserved in {protocol.title}. Give another: --rename "{name}=NEW".')
    return with_metric(results, None)


def _credited(results: Results, credit: Credit) -> Results:
    source = Source("published", credit.source, credit.citation)
    return replace(results, sources=dict.fromkeys(results.algorithms, source), notes=(), layout="")
