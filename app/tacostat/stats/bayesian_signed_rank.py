"""The Bayesian signed-rank test (Benavoli, Corani, Mangili, Zaffalon and Ruggeri 2014).

A region's mass sums wᵢwⱼ over the pairs whose zᵢ + zⱼ lies in it. With the differences sorted, the partners of
each i are a run from one end, so the inner sum is one cumulative weight, and a draw costs n steps, not n². The
observations' weights are exchangeable, so they can be dealt out in sorted order: every test shares the cumulative
weights as well as the draws.

Most draws need no such sum. If no cumulative weight is further than d from its equal share, each side's mass is
within 2d of what equal weights give, which settles the largest region wherever one leads by more.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tacostat.stats.batches import batches
from tacostat.stats.bayesian import POINTS, MassPosterior, facing_one_way, mass_posterior
from tacostat.stats.dirichlet import Weights, block_sizes, count_largest, cumulative, dirichlet, with_prior
from tacostat.stats.simulation import seeded
from tacostat.stats.ties import Floats, difference, rounded
from tacostat.work_budget import checked, expect, track

_TESTS_AT_ONCE = 32
_WORTH_A_COPY = 0.95
# For fewer tests, finding the draws that are settled costs more than summing them all.
_WORTH_SCREENING = 3
# A sum this close to the rope's edge, relative to its terms, is settled in decimal arithmetic.
_DOUBTFUL = 1e-10
# Far more than single precision can move a mass.
_ROUNDING = 1e-4


@dataclass(frozen=True, slots=True)
class _Side:
    """One region beyond the rope, with each test's differences in order from that side's extreme."""

    partners: NDArray[np.intp]
    """[test, difference]: with how many of the first differences its sum is in the region."""
    inside: NDArray[np.intp]
    """How many differences are in the region when doubled. Every sum in it has one of these as a term."""
    with_prior: NDArray[np.intp]
    """How many are in it when added to the prior's point, 0."""


def bayesian_signed_rank(
    differences: Floats,
    *,
    rope: float = 0.01,
    prior_strength: float = 0.5,
    samples: int = 50_000,
    seed: int = 0,
    points: int = POINTS,
) -> MassPosterior:
    """One test for each row of differences, which may be infinite. A row's answer does not depend on the others."""
    size = differences.shape[-1]
    expect(samples * size, "drawn weight")
    concentration = with_prior(prior_strength, size)
    (rows, turned), edge = facing_one_way(differences), float(rounded(2 * float(rope)))
    left, right = _sides(rows, edge)
    leaders, leeways = _leads(left, right)
    # Tests with much the same leeway have much the same draws to look at.
    order = np.argsort(leeways)
    groups = [order[batch] for batch in batches(len(rows), 1, _TESTS_AT_ONCE)]

    rng = seeded(seed)
    wins = np.zeros((3, len(rows)), dtype=np.intp)
    kept = np.empty((len(rows), min(points, samples), 3), dtype=np.float32)
    shares, done = np.linspace(0, 1, size + 1, dtype=np.float32)[:, None], 0
    for draws in track(block_sizes(size + 1, samples), "Sampling the posteriors"):
        weights = dirichlet(concentration, draws, rng)
        below = cumulative(weights[1:])
        distances = np.full(draws, np.inf, dtype=np.float32)
        if len(rows) >= _WORTH_SCREENING:
            distances = np.abs(below - shares).max(axis=0) + weights[0]
        wanted = kept[:, done : done + draws]
        distances[: wanted.shape[1]] = np.inf
        for tests in checked(groups):
            unsettled = distances >= leeways[tests[0]]
            if np.count_nonzero(unsettled) < _WORTH_A_COPY * len(distances):
                # Each group needs some of the draws that the one before it did.
                weights, below = (each.compress(unsettled, axis=1) for each in (weights, below))
                distances = distances[unsettled]
            wins[leaders[tests], tests] += draws - len(distances)
            if len(distances):
                low = _masses(left, tests, weights[0], weights[1:], below)
                high = _masses(right, tests, weights[0], weights[:0:-1], below[-1] - below[::-1])
                masses = np.stack([low, 1 - low - high, high])
                wins[:, tests] += count_largest(masses)
                wanted[tests] = masses[..., : wanted.shape[1]].transpose(1, 2, 0).clip(0, 1)
        done += draws
    means = _means(left, right, prior_strength)
    return mass_posterior(wins / wins.sum(axis=0), means, kept, turned, differences.shape[:-1])


def _sides(differences: Floats, edge: float) -> tuple[_Side, _Side]:
    rising = np.sort(rounded(differences), axis=1)
    return _side(-rising, edge), _side(rising[:, ::-1], edge)


def _leads(left: _Side, right: _Side) -> tuple[NDArray[np.intp], Floats]:
    """Give each test's largest region under equal weights, and the distance d from those up to which it stays so."""
    low, high = (side.partners.mean(axis=1) / side.partners.shape[1] for side in (left, right))
    masses, speeds = np.stack([low, 1 - low - high, high]), np.array([2, 4, 2])
    leaders = masses.argmax(axis=0)
    leeways = (masses.max(axis=0) - masses - _ROUNDING) / (speeds[:, None] + speeds[leaders])
    leeways[leaders, np.arange(len(leaders))] = np.inf
    return leaders, leeways.min(axis=0)


def _side(falling: Floats, edge: float) -> _Side:
    """The region above `edge`. Each difference's partners are found by bisection, all at once."""
    size = falling.shape[1]
    partners = np.zeros(falling.shape, dtype=np.intp)
    for batch in batches(len(falling), size):
        for bit in reversed(range(size.bit_length())):
            tried = np.minimum(partners[batch] + 2**bit, size)
            last = np.take_along_axis(falling[batch], tried - 1, axis=1)
            np.copyto(partners[batch], tried, where=_sum_exceeds(falling[batch], last, edge))
    return _Side(partners, (partners > np.arange(size)).sum(axis=1), (falling > edge).sum(axis=1))


def _sum_exceeds(a: Floats, b: Floats, edge: float) -> NDArray[np.bool_]:
    with np.errstate(invalid="ignore", over="ignore"):
        excess = a + b - edge
        doubtful = ~(np.abs(excess) > _DOUBTFUL * (np.abs(a) + np.abs(b)))
    exceeds = excess > 0
    if doubtful.any():
        exceeds[doubtful] = difference(a[doubtful], -b[doubtful]) > edge
    return exceeds


def _masses(side: _Side, tests: NDArray[np.intp], prior: Weights, weights: Weights, sums: Weights) -> Weights:
    """Compute the region's posterior mass, as [test, draw].

    Doubling the rows of the `inside` differences counts their sums with each other twice.
    """
    halves, taken = prior * sums[side.with_prior[tests]], np.empty(weights.shape, np.float32)
    for half, partners, count in zip(halves, side.partners[tests], side.inside[tests].tolist(), strict=True):
        # With `raise`, NumPy would take into a new array and copy that.
        half += np.einsum("ij,ij->j", weights[:count], sums.take(partners[:count], 0, taken[:count], "clip"))
    return np.asarray(2 * halves - np.square(sums[side.inside[tests]]))


def _means(left: _Side, right: _Side, strength: float) -> Floats:
    """Compute each region's expected mass.

    E[wᵢwⱼ] = (aᵢaⱼ + aᵢ[i = j]) / (A(A + 1)), where a is the concentration and A its sum.
    """
    size = left.partners.shape[1]
    sums = [side.partners.sum(axis=1) + side.inside for side in (left, right)]
    singles = [left.with_prior, right.with_prior]
    low, high = (both + 2 * strength * one for both, one in zip(sums, singles, strict=True))
    middle = size * (size + 1) - sum(sums) + strength * (2 * (size - sum(singles)) + strength + 1)
    return np.asarray(np.stack([low, middle, high]) / ((size + strength) * (size + strength + 1)))
