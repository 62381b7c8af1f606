"""Infinitely good results, which are mostly a program's code for a run that failed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.direction import Decision
from tacostat.document.prose import listing
from tacostat.errors import InputError
from tacostat.results import MISSING, Results
from tacostat.results.codes import unite
from tacostat.results.failures import code_question


def without_best_infinities(
    results: Results, decisions: Mapping[str | None, Decision | None], notes: list[str]
) -> Results:
    """Make them failed or missing runs, as `Results.infinities` says, or ask. Only the direction tells them apart."""
    directions = [
        decision and decision.direction for decision in map(decisions.get, (s.metric for s in results.slices))
    ]
    for infinity, treatment in results.infinities.items():
        is_best = np.array([direction == ("max" if infinity > 0 else "min") for direction in directions])
        coded = _runs_with(results, infinity) & is_best[results.slice_codes] & ~results.failed
        if not coded.any():
            continue
        owners = listing((results.algorithms[code] for code in np.unique(results.algorithm_codes[coded])), limit=5)
        if treatment == "ask":
            raise InputError(
                f"{owners}: {infinity} on {results.problems[results.problem_codes[coded.argmax()]]} would beat every "
                f"other result, and may mark a failed run. Set bad_cells to failed or missing, or keep to {infinity}.",
                [code_question(str(infinity))],
            )
        names = [*results.statuses, "failed" if treatment == "failed" else MISSING]
        earlier = results.statuses.index("") if results.status_codes is None else results.status_codes
        statuses, codes = unite([(names, np.where(coded, len(names) - 1, earlier).astype(np.int32))])
        results = replace(
            results,
            values=np.where(coded, np.nan, results.values),
            statuses=statuses,
            status_codes=codes,
            curve_codes=None if results.curve_codes is None else np.where(coded, -1, results.curve_codes),
        )
        notes.append(f"Results of {infinity} were taken for {treatment} runs: those of {owners}.")
    return results


def _runs_with(results: Results, value: float) -> NDArray[np.bool_]:
    """Mark the entries that have this value, or whose curve has it at any step."""
    marked = results.values == value
    if results.curves is not None and results.curve_codes is not None:
        on_curve = np.logical_or.reduceat(results.curves.values == value, results.curves.starts[:-1])
        marked |= np.append(on_curve, False)[results.curve_codes]
    return np.asarray(marked)
