"""A user's results, put into a benchmark's own terms. Whatever is changed or assumed becomes a note."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tacostat.benchmarks.options import UploadOptions
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.uploads.curves import on_schedule
from tacostat.benchmarks.uploads.dimensions import at_dimensions
from tacostat.benchmarks.uploads.numbering import in_original_numbering, renumbered_algorithms
from tacostat.benchmarks.uploads.problems import on_problems
from tacostat.benchmarks.uploads.resamples import on_resamples
from tacostat.benchmarks.uploads.values import as_measured, of_measure
from tacostat.errors import InputError
from tacostat.results import Results
from tacostat.results.names import list_names


def conform(
    own: Results, protocol: Protocol, options: UploadOptions, dimension: int | None = None, metrics: Sequence[str] = ()
) -> Results:
    """Apply the protocol to a user's results. `dimension` and `metrics` are those that the user chose."""
    own = at_dimensions(of_measure(own, protocol, metrics), protocol, dimension)
    if protocol.problems:
        own = on_problems(own, protocol.problems, protocol.title)
    if np.isnan(own.values).all():
        who = list_names(own.algorithms, 10)
        raise InputError(f"The cells of {who} that belong to {protocol.title} are all empty.")
    own = on_schedule(own, protocol, options.milestone_unit)
    renumbered = renumbered_algorithms(own, protocol, options.numbering)
    # The optima moved with the numbers, so they are subtracted before the numbers change.
    own = as_measured(own, protocol, options.reported, renumbered)
    own = in_original_numbering(own, protocol, renumbered)
    return with_protocol(protocol, on_resamples(own, protocol))


def with_protocol(protocol: Protocol, results: Results) -> Results:
    """Mark results with what the protocol fixes."""
    return replace(
        results,
        benchmark=protocol.id,
        direction=protocol.direction,
        milestone_unit=protocol.milestone_unit,
        design=protocol.design,
        folds=protocol.folds,
    )
