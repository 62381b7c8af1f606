"""The Bayesian correlated t test (Corani and Benavoli 2015)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.bayesian import regions
from tacostat.stats.moments import Moments, require_finite
from tacostat.stats.parametric import correlated_variance
from tacostat.stats.ties import Floats


@dataclass(frozen=True, slots=True)
class StudentPosterior:
    """The mean difference follows Student's t; `left`, `rope` and `right` are its areas."""

    left: Floats
    rope: Floats
    right: Floats
    estimate: Floats
    scale: Floats
    df: NDArray[np.intp]

    @property
    def areas(self) -> Floats:
        return np.stack([self.left, self.rope, self.right], axis=-1)


def bayesian_correlated_t(differences: Floats, *, rope: float = 0.01, rho: float | None = None) -> StudentPosterior:
    """Run one test. `rho` is the correlation between folds, by default 1/n: that of one cross-validation."""
    if len(differences) < 2:
        raise InputError("The correlated t test needs at least 2 differences.")
    if rho is not None and not 0 <= rho < 1:
        raise InputError("The correlation rho must be at least 0 and below 1.")
    posterior = correlated_posteriors(differences, rope=rope, rho=1 / len(differences) if rho is None else rho)
    require_finite(posterior.estimate, posterior.scale)
    return posterior


def correlated_posteriors(differences: Floats, *, rope: float, rho: float) -> StudentPosterior:
    """Find the posterior mean of each row of differences, where NaN is no fold.

    The areas are NaN with under two folds or an infinite difference.
    """
    moments = Moments.of(differences)
    mean, df = moments.mean, moments.count - 1
    with np.errstate(all="ignore"):
        scale = moments.deviation * np.sqrt(correlated_variance(moments.count, rho))
        # Mirrored so that the centre is at or above 0: a far rope is then a difference of two small tails.
        near, far = (rope - np.abs(mean)) / scale, (-rope - np.abs(mean)) / scale
    beyond, opposite = special.stdtr(df, -near), special.stdtr(df, far)
    areas = np.stack(
        [np.where(mean < 0, beyond, opposite), special.stdtr(df, near) - opposite, np.where(mean < 0, opposite, beyond)]
    )
    left, inside, right = np.where(scale == 0, regions(mean, rope), areas)
    return StudentPosterior(left, inside, right, mean, scale, df)


def credible_margin(scale: Floats, df: NDArray[np.intp], level: float) -> Floats:
    """Half the width of the central interval that holds this share of the posterior."""
    with np.errstate(over="ignore"):
        return np.asarray(-special.stdtrit(df, (1 - level) / 2) * scale)
