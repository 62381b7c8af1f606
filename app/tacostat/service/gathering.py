"""Uploads, saved results and stored algorithms, gathered into one `Results`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tacostat.errors import InputError
from tacostat.readers import ReadOptions, read
from tacostat.readers.limits import require_comparable
from tacostat.results import Results, join, merge
from tacostat.results.join import keep_apart
from tacostat.service.context import Context
from tacostat.service.requests import DataRequest


@dataclass(frozen=True)
class Gathered:
    results: Results
    saved: Sequence[Results] = ()
    """The saved results among them, as they were loaded. A bundle carries these."""


def gather(request: DataRequest, context: Context, uploaded: Results | None = None) -> Gathered:
    """Read the uploads, and join them with the saved results and stored algorithms that the request names.

    `uploaded` spares the reading, where the caller has read the uploads already.
    """
    saved: list[Results] = []
    # Here and below, the database and its libraries are touched only when something stored is asked for.
    if request.sources.saved:
        from tacostat.service.saved import load_saved

        saved = load_saved(context, request.account_id, request.sources.saved, request.sources.benchmark)
    return Gathered(combine(request, saved, context, uploaded), saved)


def combine(
    request: DataRequest, saved: Sequence[Results], context: Context, uploaded: Results | None = None
) -> Results:
    """Gather the results as `gather` does, with the saved ones already loaded."""
    sources, dimension = request.sources, request.options.dimension
    metrics = request.options.metric
    if request.uploads and uploaded is None:
        uploaded = read(request.uploads, request.reading, context.settings, metrics, plan=request.needs_plan)
    parts = [uploaded, *saved] if request.uploads and uploaded else list(saved)
    if sources.benchmark is not None:
        from tacostat.service.benchmarks import with_benchmark

        own = merge(keep_apart(parts)) if parts else None
        results = with_benchmark(own, sources, dimension, context, metrics)
    elif stray := sources.model_fields_set and sources.model_dump(exclude_defaults=True, exclude={"saved"}):
        raise InputError(f"The option {next(iter(stray))} needs a benchmark. Add one, such as benchmark=cec2017.")
    elif not parts:
        raise InputError("There is nothing to compare. Give a file of results, or a benchmark and stored algorithms.")
    else:
        results = join(parts, metrics=metrics, dimension=dimension)
    require_comparable(results, context.settings, "These results together")
    return with_infinities(results, request.reading)


def with_infinities(results: Results, reading: ReadOptions) -> Results:
    """Pass on what the options say of infinite values, since the direction is not known yet."""
    if not any(np.count_nonzero(np.isinf(part.values)) for part in (results, results.curves) if part is not None):
        return results
    kept = set(map(str.casefold, reading.keep))
    return replace(results, infinities={x: reading.bad_cells for x in (np.inf, -np.inf) if str(x) not in kept})
