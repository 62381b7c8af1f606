"""Sukhatme's test of scale, for two samples with a known common median."""

import numpy as np

from tacostat.errors import InputError
from tacostat.stats.mann_whitney import mann_whitney
from tacostat.stats.sided import Sided
from tacostat.stats.ties import Floats, difference, headroom


def sukhatme(x: Floats, y: Floats, *, center: float = 0) -> Sided:
    """Counts the pairs in which x lies between the centre and y; a tie counts ½. Values on the centre are dropped."""
    scale = headroom(x, y, np.array([center]))
    first, second = (gaps[gaps != 0] for gaps in (difference(sample / scale, center / scale) for sample in (x, y)))
    m, n = len(first), len(second)
    if min(m, n) < 2:
        raise InputError("Sukhatme's test needs at least 2 values in each sample that differ from the centre.")
    if len(np.union1d(np.sign(first), np.sign(second))) < 2:
        raise InputError("All values lie on one side of the centre. Set center to the samples' common median.")
    sides = ((np.abs(second[side * second > 0]), np.abs(first[side * first > 0])) for side in (1, -1))
    pairs = sum(float(mann_whitney(*side, method="asymptotic").statistic) for side in sides)
    return Sided.from_normal(pairs, m * n / 4, m * n * (m + n + 7) / 48, continuity=0.5).mirrored()
