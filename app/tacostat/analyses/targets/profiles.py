"""Performance profiles: how often each algorithm is within a factor of the best."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks, is_best
from tacostat.document import Body, Figure, Finding, Style, Table
from tacostat.document.figure import Lines, Series
from tacostat.document.prose import counted, listing
from tacostat.stats.profiles import performance_ratios, share_within
from tacostat.stats.ties import Floats

_FACTORS = {"min": (1.0, 1.1, 2.0, 10.0, 100.0, 1e4), "max": (1.0, 1.01, 1.05, 1.1, 1.5, 2.0)}


def add_profile(body: Body, comparison: Comparison) -> None:
    """Add the table, the figure and the finding, for a comparison of complete problems."""
    scope, names = comparison.scope, comparison.algorithms
    if (np.isfinite(comparison.values) & (comparison.values < 0)).any():
        where = f" at {scope.label}" if scope.label else ""
        body.notes.append(f"There is no performance profile{where}: a ratio to the best needs values of 0 or more.")
        return
    ratios = performance_ratios(comparison.values, higher_is_better=comparison.direction == "max")
    # Values that tie with the best within the tolerance are best too, even beside an exact 0.
    ratios[comparison.best & np.isfinite(comparison.values)] = 1
    factors = _FACTORS[comparison.direction]
    shares = 100 * share_within(ratios, factors)
    caption = f"Per cent of the problems on which an algorithm's {comparison.aggregate} is within a factor of the best."
    if np.isinf(ratios).any():
        caption += " No factor covers a failure, or a ratio to 0."
    body.tables.append(
        Table(
            id="profile",
            title="Performance profile",
            caption=f"{caption} The highest of each row is marked.",
            guide="The first row says how often an algorithm is best; the last, how seldom it fails badly.",
            scope=scope,
            stub="Factor",
            index=[f"{factor:g}" for factor in factors],
            columns=names,
            data=shares.tolist(),
            style=Style.PERCENT,
            marks=best_marks(is_best(-shares)),
        )
    )
    body.figures.append(
        Figure(
            id="profile-curves",
            title="Performance profile",
            caption=caption,
            guide="Higher is better. Compare each curve with the top one: profiles do not order the runners-up.",
            scope=scope,
            plot=partial(_profile_plot, names, ratios),
        )
    )
    body.findings.append(
        Finding(
            f"Best most often: {leaders_text(names, shares[0])} of {counted(len(ratios), 'problem')}. "
            f"Within a factor of {factors[3]:g} of the best most often: {leaders_text(names, shares[3])}.",
            scope,
        )
    )


def _profile_plot(names: Sequence[str], ratios: Floats) -> Lines:
    end = ratios[np.isfinite(ratios)].max(initial=1.01)
    series = []
    for name, own in zip(names, ratios.T, strict=True):
        steps = np.unique([1.0, *own[np.isfinite(own)], end])
        shares = 100 * np.searchsorted(np.sort(own), steps, side="right") / len(own)
        series.append(Series(name=name, x=steps.tolist(), y=shares.tolist()))
    return Lines(series=series, x_label="Factor from the best", y_label="Problems (%)", x_scale="auto", joined="step")


def leaders_text(names: Sequence[str], percentages: Floats) -> str:
    """Name those with the highest percentage, as in "A and B, with 40.0%"."""
    known = np.nan_to_num(percentages, nan=-1)
    return f"{listing(compress(names, is_best(-known)), limit=10)}, with {known.max():.1f}%"
