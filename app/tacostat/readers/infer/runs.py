"""Check that what is taken for runs, having no name of its own, is neither statistics nor copies."""

import math
from itertools import combinations

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.containers.grid import Floats
from tacostat.readers.infer.draft import Draft, Facet, combined, distinct
from tacostat.readers.infer.rows import UNLABELLED
from tacostat.readers.messages import some

_REPEATED = "repeated rows"
_MOST_STATISTICS = 8
_SAMPLED_CELLS = 500
_ACCIDENT = 0.005


def check_runs(draft: Draft) -> None:
    for facet in draft.with_role("run"):
        if facet.kind == "rows":
            _check_copies(draft, facet)
        unlabelled = facet.kind == "rows" or (facet.across and not draft.stack.levels)
        is_known = draft.has_alg_column or draft.export or (facet.across and draft.stated.header_role)
        if unlabelled and facet.varies and not is_known and not draft.stated.keeps(UNLABELLED):
            _check_order(draft, facet)


def _others(draft: Draft, facet: Facet) -> list[Facet]:
    return [f for f in draft.facets if f is not facet and not f.across and f.role not in ("ignored", "status")]


def _check_copies(draft: Draft, facet: Facet) -> None:
    """A script that appends to its file writes the same rows again, which would count as further runs."""
    values = draft.values()[:, :_MOST_STATISTICS]
    if draft.stated.keeps(_REPEATED) or any(np.count_nonzero(values[:, 0] == end) == 1 for end in values[[0, -1], 0]):
        return
    cells = draft.groups(_others(draft, facet))
    rows = combined(
        [cells, *(np.unique(column, return_inverse=True)[1].astype(np.int32) for column in values.T)], len(cells)
    )
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    # A deterministic algorithm repeats its one result too, but not a run's number or several results.
    telling = len(firsts) - distinct(cells) > 3 or len(draft.with_role("run", "fold", "resample")) > 1
    if not telling or (times := int(np.gcd.reduce(counts))) == 1:
        return
    if not draft.stated.left_out([_REPEATED]):
        choices = [
            Choice("Copies: count each once", {"leave_out": [_REPEATED]}),
            Choice("Separate runs with the same results", {"keep": [_REPEATED]}),
        ]
        draft.ask(f"Every row is there {times} times. What are they?", choices, f'Leave out or keep "{_REPEATED}".')
    draft.note("rows that repeat an earlier one were left out, as you chose.")
    draft.keep_rows(np.isin(np.arange(len(rows)), firsts))


def _check_order(draft: Draft, facet: Facet) -> None:
    """Runs come in no order. The best, the median and the worst of them always come in the same."""
    count = int(np.count_nonzero(2 * np.bincount(facet.codes) >= np.count_nonzero(facet.codes == 0)))
    if not 1 < count <= _MOST_STATISTICS:
        return
    if facet.across:
        series = draft.values(most_rows=_SAMPLED_CELLS)
    else:
        cells = np.unique(draft.groups(_others(draft, facet)), return_inverse=True)[1]
        sampled = (cells < _SAMPLED_CELLS) & (facet.codes < count)
        series = np.full((cells[sampled].max() + 1, len(draft.columns), count), np.nan)
        series[cells[sampled], :, facet.codes[sampled]] = draft.values()[sampled]
        series = series.reshape(-1, count)
    if not _are_ordered(series, typed=any(other.filled for other in draft.facets)):
        return
    noun, example = "column" if facet.across else "row", series[np.argmax(np.ptp(series, axis=1) > 0)].tolist()
    # A mean or a median lies between the best and the worst.
    order = [1, 0, 2] if count == 3 and sorted(example)[1] == example[1] else range(count)
    choices = [
        Choice(
            f"Statistics: compare only {noun} {position + 1}, as {example[position]:.6g}",
            {"role": [f"{draft.scoped(facet.key)}=statistic"], "keep": [facet.names[position]]},
        )
        for position in order
    ]
    draft.ask(
        f"What do the {count} unlabelled {noun}s of each result hold, such as {some(f'{x:.6g}' for x in example)}?",
        [*choices, Choice("More runs", {"keep": [UNLABELLED]})],
        f'Set role to {facet.key}=statistic and keep to a number, or keep to "{UNLABELLED}".',
    )


def _are_ordered(series: Floats, *, typed: bool) -> bool:
    """Tell whether the columns keep one order in every row. Under merged labels, less evidence is enough."""
    pairs = list(combinations(series.T, 2))
    tallies = [sorted((int((a < b).sum()), int((a > b).sum()))) for a, b in pairs]
    steady = [wins for losses, wins in tallies if wins and losses <= 0.03 * wins]
    if typed and any((np.abs(column) < np.abs(series[:, 0]) / 2).mean() > 0.6 for column in series.T):
        return True  # Deviations.
    if len(steady) == len(pairs):
        return bool(math.factorial(series.shape[1]) ** (1.0 - min(steady)) < _ACCIDENT * (10 if typed else 1))
    return 2 * sum(0.5**wins < _ACCIDENT for wins in steady) >= len(pairs)
