"""The doubt that unequal spreads leave about a test of ranks. Matrices are [problem, rival]."""

import math
from collections.abc import Sequence

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.document.claim import Doubt
from tacostat.errors import InputError
from tacostat.stats.batches import batches
from tacostat.stats.mann_whitney import mann_whitney
from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats
from tacostat.stats.unequal_spreads import share_p_values, unequal_spreads_p_values
from tacostat.stats.variance import levene

_LEVENE_LEVEL = 0.05


def with_spreads(
    checks: dict[Doubt, Floats],
    comparison: Comparison,
    control: int,
    rivals: list[int],
    p_values: Floats,
    superiority: Floats,
    alpha: float,
) -> dict[Doubt, Floats]:
    """Add the check of unequal spreads to the others, which may be stricter for it."""
    if "gaps" in checks:
        with_gaps = _with_gaps_as_failures(comparison, control, rivals, superiority)
        checks = {doubt: np.maximum(own, with_gaps) for doubt, own in checks.items()}
    return {
        **checks,
        "spreads": _raised([p_values, *checks.values()][-1], comparison, control, rivals, superiority, alpha),
    }


def lead_p_values(losses: Sequence[Floats], leads: Pairs, *, of_rank_sum: bool) -> Floats:
    """Check the leads [winner, loser] of one test of these samples. The p-value is 0 where spreads leave no doubt.

    Spreads that do the rank sum no harm can mislead another statistic, or the ranks among more samples. So where they
    clearly differ, such a lead must hold in its pair's Mann-Whitney test too, as it must in a report.
    """
    needs_rank_sum = not of_rank_sum and _differ_in_spread(losses)
    # Pairs of like length go together, so that one long sample does not pad them all.
    lengths = np.array([len(sample) for sample in losses])[leads].max(axis=1)
    bands, p_values = np.frexp(lengths)[1], np.zeros(len(leads))
    for band in np.unique(bands):
        rows, width = np.flatnonzero(bands == band), int(lengths[bands == band].max())
        for part in batches(len(rows), width):
            winners, losers = (_padded([losses[index] for index in side], width) for side in leads[rows[part]].T)
            test = mann_whitney(losers, winners)
            found = np.maximum(
                unequal_spreads_p_values(losers, winners, test.superiority), test.p_value * needs_rank_sum
            )
            p_values[rows[part]] = np.where((test.superiority <= 0.5) & ((found > 0) | needs_rank_sum), 1, found)
    return p_values


def _differ_in_spread(samples: Sequence[Floats]) -> bool:
    """Ask Levene's test. A failed run is the widest spread of all, and a single value has none."""
    if any(np.isinf(sample).any() for sample in samples):
        return True
    if len(several := [sample for sample in samples if len(sample) > 1]) < 2:
        return False
    try:
        return bool(levene(several).p_value <= _LEVENE_LEVEL)
    except InputError:
        # It refuses samples that are all constant.
        return False


def _padded(samples: Sequence[Floats], width: int) -> Floats:
    rows = np.full((len(samples), width), np.nan)
    for row, sample in zip(rows, samples, strict=True):
        row[: len(sample)] = sample
    return rows


def _with_gaps_as_failures(comparison: Comparison, control: int, rivals: list[int], superiority: Floats) -> Floats:
    """Give the p-values of winners with gaps, and 0 for the others. A gap may hide any spread."""
    gaps = comparison.cube.gaps.sum(axis=2)[:, comparison.kept] * comparison.doubted[:, None]
    ahead, problems, counts = superiority > 0.5, np.arange(len(superiority))[:, None], comparison.run_counts
    winners, losers = (np.where(ahead, control, rivals), problems), (np.where(ahead, rivals, control), problems)
    expected = np.maximum(counts[winners] + gaps[winners], 1).astype(np.float64)
    share = np.maximum(np.maximum(superiority, 1 - superiority) * counts[winners] / expected, 0.5)
    return np.where(gaps[winners] > 0, share_p_values(share, np.minimum(expected, counts[losers])), 0)


def _raised(
    p_values: Floats, comparison: Comparison, control: int, rivals: list[int], superiority: Floats, alpha: float
) -> Floats:
    """Raise the p-values of the leads that unequal spreads could explain."""
    counts = comparison.run_counts.astype(np.float64)
    highest = share_p_values(superiority, np.minimum(counts[control], counts[rivals]).T)
    # Most leads are so clear that no spreads could matter, under the widest adjustment.
    strictest_level = alpha / (len(p_values) * math.comb(len(rivals) + 1, 2))
    problems, columns = np.nonzero((p_values <= alpha) & (highest > strictest_level))
    runs, raised = comparison.runs, p_values.copy()
    for part in batches(len(problems), runs.shape[-1]):
        at = problems[part], columns[part]
        of_rivals, of_control = runs[np.array(rivals)[at[1]], at[0]], runs[control, at[0]]
        checked = unequal_spreads_p_values(comparison.sign * of_rivals, comparison.sign * of_control, superiority[at])
        raised[at] = np.maximum(raised[at], checked)
    return raised
