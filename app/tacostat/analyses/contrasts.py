"""Contrast estimation: the typical gap between every two algorithms."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.differences import gains
from tacostat.analyses.phrases import differences_text
from tacostat.document import Style, Table
from tacostat.stats.batches import batches
from tacostat.stats.hodges_lehmann import contrasts_of
from tacostat.stats.moments import row_medians
from tacostat.stats.pairs import pairs_of
from tacostat.stats.ties import Floats


def estimates_table(
    names: Sequence[str], estimates: Floats, basis: str, style: Style = Style.VALUE, **parts: Any
) -> Table:
    """Tabulate the estimates. `basis` completes "estimated from the median differences of"."""
    undefined = " A cell is empty where infinite results or gaps leave it undefined." * bool(np.isnan(estimates).any())
    return Table(
        id="contrast",
        title="Contrast estimation",
        caption="The row minus the column, in the data's units, estimated from the median differences of "
        f"{basis}.{undefined}",
        guide="The typical gap between two algorithms. It means something only if the problems share a scale, as "
        "accuracies do; no claim rests on it.",
        index=names,
        columns=names,
        data=estimates.tolist(),
        style=style,
        **parts,
    )


def contrast_table(comparison: Comparison) -> Table:
    """Estimate each gap on the problems that the pair shares, in the data's units whatever the tests' scale."""
    size, raw = len(comparison.algorithms), comparison.customary
    pairs = pairs_of(size)
    parts = batches(len(pairs), len(comparison.cube.problems), 1 << 20)
    medians = np.concatenate([row_medians(gains(raw, pairs[part])) for part in parts])
    basis = f"{differences_text(raw)}. A {'negative' if comparison.sign > 0 else 'positive'} value favours the row"
    estimates = contrasts_of(size, 0 - comparison.sign * medians)
    return estimates_table(raw.algorithms, estimates, basis, comparison.style, scope=raw.scope)
