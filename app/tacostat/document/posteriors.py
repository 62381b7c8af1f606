"""Plots of posterior distributions, for reports and single tests alike."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tacostat.document.figure import Lines, Series, Simplex

_DECIMALS = 3
_CURVE_POINTS = 61
_BINS = 40


def simplex(corners: tuple[str, str, str], probabilities: Sequence[float], points: ArrayLike) -> Simplex:
    """Everything is in the order left, rope, right. Points keep the digits that a plot can show."""
    left, rope, right = map(float, probabilities)
    shown = np.asarray(points, dtype=np.float64).round(_DECIMALS)
    return Simplex(corners=corners, probabilities=(left, rope, right), points=shown.tolist())


def student_density(estimate: float, scale: float, df: float, *, rope: float, label: str) -> Lines:
    """Plot Student's t about the estimate, with the rope shaded; with no scale, a spike.

    Heights are relative to the peak, since the density itself overflows at a scale such as 1e-310.
    """
    # Denser near the peak, and far enough out for the heavy tails of a few folds.
    steps = np.sinh(np.linspace(-1, 1, _CURVE_POINTS) * np.arcsinh(4 + 12 / df))
    heights = (1 + steps**2 / df) ** (-(df + 1) / 2)
    with np.errstate(over="ignore"):
        places = estimate + scale * steps
    shown = np.isfinite(places)
    curve = Series(name="Posterior", x=places[shown].tolist(), y=heights[shown].round(_DECIMALS + 1).tolist())
    return Lines(series=[curve], x_label=label, y_label="Relative density", joined="smooth", span=(-rope, rope))


def sampled_densities(draws: Mapping[str, ArrayLike], *, label: str, reference: float) -> Lines:
    """Plot a histogram of each set of draws over the same bins, with a vertical line at the reference."""
    samples = {name: np.asarray(values, dtype=np.float64) for name, values in draws.items()}
    edges = np.histogram_bin_edges(np.concatenate([*samples.values(), [reference]]), _BINS)
    places = [edges[0], *edges]
    series = [
        Series(name=name, x=list(map(float, places)), y=[0, *np.histogram(values, edges, density=True)[0].tolist(), 0])
        for name, values in samples.items()
    ]
    return Lines(series=series, x_label=label, y_label="Density", joined="step", span=(reference, reference))
