"""How large a difference is, with its confidence interval: across problems, or between the runs on one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.differences import as_effect, gains, run_gains, tied_runs
from tacostat.stats.hodges_lehmann import hodges_lehmann, pseudomedian
from tacostat.stats.moments import row_medians
from tacostat.stats.parametric import correlated_variance
from tacostat.stats.quantiles import quantile_interval
from tacostat.stats.ties import Floats

MOST_FOR_HODGES_LEHMANN = 300
"""The estimate takes time in the square of the problems. With more, the plain median serves as well."""
_MOST_PAIRINGS_OF_RUNS = 1_000_000


@dataclass(frozen=True, slots=True)
class Effect:
    """A ratio above 1, or a positive difference, favours the subject. NaN is an end that the sample cannot give."""

    estimate: float
    lower: float = np.nan
    upper: float = np.nan


def effects_across_problems(
    comparison: Comparison, subject: int, rivals: Sequence[int], confidence: float
) -> list[Effect]:
    """Estimate the subject's gain over each rival on the untied problems, as the signed-rank test sees it."""
    effects = []
    for row in gains(comparison, np.array([(subject, rival) for rival in rivals])):
        known = row[~np.isnan(row)]
        found: list[float | None] = [0.0 if len(known) else None, None, None]
        if len(untied := known[known != 0]):
            found = _centre(untied, confidence, plain=len(row) > MOST_FOR_HODGES_LEHMANN)
        effects.append(Effect(*as_effect(comparison, np.array(found, dtype=np.float64)).tolist()))
    return effects


def _centre(differences: Floats, confidence: float, *, plain: bool) -> list[float | None]:
    if plain:
        interval = quantile_interval(differences, confidence=confidence)
        return [float(row_medians(differences[None])[0]), interval.lower, interval.upper]
    shift = pseudomedian(differences, levels=[confidence])
    return [shift.estimate, shift.lower[0], shift.upper[0]]


def effects_on_runs(
    comparison: Comparison, subject: int, rival: int, confidence: float, rho: float | None
) -> list[Effect]:
    """Estimate the subject's gain on each problem, in the data's units.

    That is the shift of Hodges and Lehmann for independent runs. For shared runs, whose correlation is `rho`, it is
    the mean difference, with the interval of the corrected t test.
    """
    pair = np.array([(subject, rival)])
    if rho is not None:
        return [_mean_gain(row[~np.isnan(row)], confidence, rho) for row in run_gains(comparison, pair)[0]]
    own, theirs = tied_runs(comparison, pair)[0]
    return [_shift(x[~np.isnan(x)], y[~np.isnan(y)], confidence) for x, y in zip(theirs, own, strict=True)]


def _shift(x: Floats, y: Floats, confidence: float) -> Effect:
    if not (len(x) and len(y)):
        return Effect(np.nan)
    if len(x) * len(y) > _MOST_PAIRINGS_OF_RUNS:
        return Effect(float(row_medians(x[None])[0]) - float(row_medians(y[None])[0]))
    shift = hodges_lehmann(x, y, levels=[confidence])
    return Effect(*np.array([shift.estimate, shift.lower[0], shift.upper[0]], dtype=np.float64).tolist())


def _mean_gain(differences: Floats, confidence: float, rho: float) -> Effect:
    count = len(differences)
    if count < 2 or not np.isfinite(differences).all():
        return Effect(np.nan)
    with np.errstate(over="ignore", invalid="ignore"):
        error = differences.std(ddof=1) * np.sqrt(correlated_variance(count, rho))
        mean, reach = float(differences.mean()), float(error * special.stdtrit(count - 1, (1 + confidence) / 2))
    return Effect(mean, mean - reach, mean + reach)
