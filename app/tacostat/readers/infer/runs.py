"""Check that what is taken for runs is neither statistics nor copies."""

import math
from itertools import combinations

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.containers.grid import Floats
from tacostat.readers.infer.draft import RUN_ROLES, Draft, Facet, combined, distinct
from tacostat.readers.infer.rows import UNLABELLED
from tacostat.readers.infer.totals import find_total
from tacostat.readers.messages import some

_REPEATED = "repeated rows"
_MOST_STATISTICS = 8
_MOST_TYPED = 110
_SAMPLED_ROWS, _SAMPLED_COLUMNS = 1_000, 30
_ACCIDENT = 0.005


def check_runs(draft: Draft) -> None:
    for facet in draft.with_role(*RUN_ROLES):
        if facet.kind == "rows":
            _check_copies(draft, facet)
        if not facet.varies or facet.in_context or (facet.kind == "column" and facet.counts):
            continue
        _drop_totals(draft, facet)
        unlabelled = facet.kind == "rows" or (facet.across and not draft.stack.levels)
        is_known = draft.has_alg_column or draft.export or (facet.across and draft.stated.header_role)
        if unlabelled and facet.role == "run" and not is_known and not draft.stated.keeps(UNLABELLED):
            _check_order(draft, facet)


def _series(draft: Draft, facet: Facet, count: int) -> Floats:
    """Return [result, run]: the first `count` runs of some of the results."""
    if facet.across:
        return draft.values(most_rows=_SAMPLED_ROWS)[:, np.unique(facet.codes, return_index=True)[1][:count]]
    cells = draft.groups(_others(draft, facet))[:_SAMPLED_ROWS]
    rows = np.flatnonzero(facet.codes[:_SAMPLED_ROWS] < count)
    owners, columns = np.unique(cells[rows], return_inverse=True)[1], draft.columns[:_SAMPLED_COLUMNS]
    series = np.full((owners.max() + 1, len(columns), count), np.nan)
    series[owners, :, facet.codes[rows]] = draft.values(columns, _SAMPLED_ROWS)[rows]
    return series.reshape(-1, count)


def _drop_totals(draft: Draft, facet: Facet) -> None:
    """Leave out the last runs of every result if one of them is the mean of those before."""
    if len(facet.names) <= _MOST_TYPED:
        series = _series(draft, facet, len(facet.names))
        series = series[np.isfinite(series[:, -1])]
        if len(series) and (total := find_total(series.T)) and total.is_proven:
            draft.leave_out(facet, facet.names[total.count :], "these runs hold statistics of those before them")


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
    series = _series(draft, facet, count)
    if not _are_ordered(series, typed=any(other.filled for other in draft.facets)):
        return
    noun, example = "column" if facet.across else "row", series[np.argmax(np.ptp(series, axis=1) > 0)].tolist()
    key = draft.scoped(facet.key)
    # A mean or a median lies between the best and the worst.
    order = [1, 0, 2] if count == 3 and sorted(example)[1] == example[1] else range(count)
    choices = [
        Choice(
            f"Statistics: compare only {noun} {position + 1}, as {example[position]:.6g}",
            {"role": [f"{key}=statistic"], "keep": [facet.names[position]]},
        )
        for position in order
    ]
    draft.ask(
        f"What do the {count} unlabelled {noun}s of each result hold, such as {some(f'{x:.6g}' for x in example)}?",
        [
            *choices,
            Choice("More runs", {"keep": [UNLABELLED]}),
            Choice("Steps of one run", {"role": [f"{key}=milestone"]}),
        ],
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
