"""Joint tests of two algorithms on several measures (Benavoli and de Campos 2016).

A problem gives a pattern of bits, 1 where x is larger, the first measure being the highest bit.
"""

import math

import numpy as np
from scipy import special

from tacostat.errors import InputError
from tacostat.stats.dirichlet import chance_of_largest, integrated_chance_of_largest
from tacostat.stats.tails import ChiSquare
from tacostat.stats.ties import Floats, rounded

MOST_MEASURES = 8

# The shares of bit 0 and bit 1 where x is smaller, tied and larger.
_BITS = np.array([[1, 0], [0.5, 0.5], [0, 1]])


def pattern_counts(x: Floats, y: Floats) -> Floats:
    """From [problem, measure], how many problems show each pattern. A tie is split between both values of its bit."""
    measures = x.shape[1]
    if not 2 <= measures <= MOST_MEASURES:
        raise InputError(f"The joint tests need 2 to {MOST_MEASURES} measures (columns), and there are {measures}.")
    left, right = rounded(x), rounded(y)
    outcomes = (left >= right).astype(np.intp) + (left > right)
    shape = (len(_BITS),) * measures
    counts = np.bincount(np.ravel_multi_index(outcomes.T, shape), minlength=math.prod(shape)).reshape(shape) * 1.0
    for _ in range(measures):
        counts = np.tensordot(counts, _BITS, axes=(0, 0))
    return counts.ravel()


def pattern_glrt(counts: Floats) -> ChiSquare:
    """The likelihood-ratio test that the commonest pattern is no more likely than the next, along the last axis."""
    top = np.sort(counts, axis=-1)[..., -2:]
    statistic = np.maximum(2 * special.xlogy(top, top / top.mean(axis=-1, keepdims=True)).sum(axis=-1), 0)
    return ChiSquare(statistic, 1)


def pattern_exact_p_values(counts: Floats) -> Floats:
    """The two-sided sign test of the commonest pattern against the next, which holds its level at any size.

    Ties leave fractional counts, between which the binomial tail is interpolated.
    """
    second, first = np.moveaxis(np.sort(counts, axis=-1)[..., -2:], -1, 0)
    return np.asarray(np.minimum(1, 2 * special.betainc(first, second + 1, 0.5)))


def pattern_probabilities(counts: Floats, *, samples: int | None = 50_000, seed: int = 0) -> Floats:
    """The posterior probability that each pattern is the most likely one, under a prior worth one problem.

    With `samples` None it is integrated numerically.
    """
    concentration = counts + 1 / len(counts)
    if samples is None:
        return integrated_chance_of_largest(concentration)
    return chance_of_largest(concentration, samples, seed)
