"""Names that differ only as typing does: `Iris`, `iris` and `iris.`."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tacostat.readers.containers.grid import Codes
from tacostat.readers.messages import quoted, some
from tacostat.results import Results

_SLIP_RATIO = 3


def lookalikes(names: Sequence[str]) -> list[list[int]]:
    """The places of the names in each set that look alike."""
    keys = [unicodedata.normalize("NFKC", name).casefold().rstrip(".") for name in names]
    if len(set(keys)) == len(keys):
        return []
    alike = defaultdict(list)
    for place, key in enumerate(keys):
        alike[key].append(place)
    return [places for places in alike.values() if len(places) > 1]


def merge_misspelt_names(results: Results, notes: list[str]) -> Results:
    problems = _slips(results.problems, results.problem_codes, results.algorithm_codes, results)
    results = results.rename_problems(problems) if problems else results
    algorithms = _slips(results.algorithms, results.algorithm_codes, results.problem_codes, results)
    if slips := [*problems.items(), *algorithms.items()]:
        notes.append(
            f"Other spellings of a name: {some(f'{quoted(old)} was read as {quoted(new)}' for old, new in slips)}."
        )
    return results.rename_algorithms(algorithms) if algorithms else results


def _slips(names: Sequence[str], codes: Codes, others: Codes, results: Results) -> dict[str, str]:
    """SaDE and SADE are two algorithms. A slip fills the gaps of the usual spelling, or is one run among its many."""
    slips = {}
    for places in lookalikes(names)[:100]:
        entries = {place: codes == place for place in places[:5]}
        cells = {
            p: others[own].astype(np.int64) * len(results.slices) + results.slice_codes[own]
            for p, own in entries.items()
        }
        usual = max(cells, key=lambda place: len(cells[place]))
        for place, own in cells.items():
            rare = _SLIP_RATIO * len(own) <= len(cells[usual]) and len(np.unique(own)) == len(own)
            if place != usual and (rare or not np.isin(own, cells[usual]).any()):
                slips[names[place]] = names[usual]
    return slips
