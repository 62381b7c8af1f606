"""The doubt that unequal spreads leave about a Mann-Whitney test. Matrices are [problem, rival]."""

import math

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.document.claim import Doubt
from tacostat.stats.batches import batches
from tacostat.stats.ties import Floats
from tacostat.stats.unequal_spreads import share_p_values, unequal_spreads_p_values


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
