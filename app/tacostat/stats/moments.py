"""Means, medians and standard deviations of whole batches, at any magnitude."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tacostat.errors import InputError
from tacostat.stats.ties import Floats, rounded


@dataclass(frozen=True, slots=True)
class Moments:
    count: NDArray[np.intp]
    mean: Floats
    deviation: Floats
    """Over n - 1. It is 0 where all values tie, and NaN with under two values or an infinite one."""

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Compute the moments along the last axis, where NaN stands for no value."""
        gaps = np.isnan(values)
        count = values.shape[-1] - np.count_nonzero(gaps, axis=-1)
        lowest, highest = np.fmin.reduce(values, axis=-1), np.fmax.reduce(values, axis=-1)
        unit = binary_unit(np.maximum(np.abs(lowest), np.abs(highest)))
        with np.errstate(all="ignore"):
            scaled = values / unit[..., None]
            scaled[gaps] = 0
            mean = scaled.sum(axis=-1) / count
            scaled -= mean[..., None]
            scaled[gaps] = 0
            deviation = np.sqrt(np.square(scaled, out=scaled).sum(axis=-1) / (count - 1)) * unit
        defined = (count > 1) & np.isfinite(mean) & np.isfinite(deviation)
        deviation = np.where(rounded(lowest) == rounded(highest), 0.0, deviation)
        return cls(np.asarray(count), np.asarray(mean * unit), np.where(defined, deviation, np.nan))

    @classmethod
    def of_groups(cls, groups: Sequence[Floats]) -> Self:
        """One entry for each group, without padding them to one length."""
        each = [cls.of(group) for group in groups]
        return cls(*(np.stack([getattr(one, name) for one in each]) for name in ("count", "mean", "deviation")))

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.count[index], self.mean[index], self.deviation[index])


def row_medians(values: Floats) -> Floats:
    """Find the medians along the last axis, where NaN is no value."""
    rising = np.sort(values, axis=-1)
    if np.count_nonzero(np.isnan(rising[..., -1])):
        counts = np.count_nonzero(~np.isnan(values), axis=-1)
        rising = np.take_along_axis(rising, np.stack([np.maximum(counts - 1, 0) // 2, counts // 2], axis=-1), axis=-1)
    return median_of_sorted(rising)


def median_of_sorted(ordered: Floats) -> Floats:
    """Find the median of sorted values, without overflow. Halfway between opposite infinities is 0."""
    count = ordered.shape[-1]
    low, high = ordered[..., (count - 1) // 2], ordered[..., count // 2]
    with np.errstate(invalid="ignore"):
        return np.where(low == -high, 0.0, low / 2 + high / 2)


def binary_unit(magnitude: ArrayLike) -> Floats:
    """A power of two near the magnitude. Dividing by it is exact, and keeps squares from overflow and underflow."""
    return np.asarray(np.ldexp(0.5, np.frexp(np.asarray(magnitude, dtype=np.float64))[1]))


def standardised(values: Floats) -> Floats:
    """(value - mean) / deviation along the last axis; NaN where the values are constant or one is infinite."""
    scaled = values / binary_unit(np.fmax.reduce(np.abs(values), axis=-1, keepdims=True))
    moments = Moments.of(scaled)
    deviation = np.where(Moments.of(values).deviation == 0, np.nan, moments.deviation)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray((scaled - moments.mean[..., None]) / deviation[..., None])


def require_finite(*results: ArrayLike) -> None:
    """Refuse a single test's result that has overflowed."""
    if not all(np.isfinite(result).all() for result in results):
        raise InputError("The values are too far apart in size to compute this test. Rescale them, or use a rank test.")
