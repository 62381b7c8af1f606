"""Scores over all problems, with intervals from redrawing the runs within each problem (Agarwal et al. 2021).

Scores are [problem, run], where NaN is no run. Every problem weighs the same, however many runs it has.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from tacostat.stats.batches import batches
from tacostat.stats.dirichlet import Weights, cumulative
from tacostat.stats.mann_whitney import mann_whitney
from tacostat.stats.ties import Floats
from tacostat.work_budget import checked

AGGREGATES = ("IQM", "Mean", "Median", "Optimality gap")

_BLOCK_VALUES = 1 << 20
_FEWEST_IN_A_BLOCK = 256


@dataclass(frozen=True, slots=True)
class Resampled:
    """Estimates, and how redrawing the runs moves them."""

    estimate: Floats
    errors: Floats
    """[..., resample]: each resample's value minus the estimate."""
    df: Floats
    """The degrees of freedom with which the spread of `errors` is known."""
    bias: Floats | float = 0.0
    """An allowance for a bias that resampling does not show."""

    def interval(self, level: float, *, classic: bool) -> tuple[Floats, Floats]:
        """Give the percentile interval if `classic`, and otherwise one that allows for few runs.

        That one is widened by Student's t over the normal quantile. It also covers the percentile interval's mirror
        image, since few runs show poorly to which side an estimate is skewed or biased.
        """
        tail = (1 - level) / 2
        below, above = np.quantile(self.errors, [tail, 1 - tail], axis=-1)
        if classic:
            return self.estimate + below, self.estimate + above
        reach = np.maximum(np.abs(below), np.abs(above)) * special.stdtrit(self.df, tail) / special.ndtri(tail)
        return self.estimate - reach - self.bias, self.estimate + reach + self.bias

    def minus(self, other: Self) -> "Resampled":
        """Give the difference from an independent estimate, with Welch and Satterthwaite's degrees of freedom."""
        variances = np.stack([self.errors.var(axis=-1), other.errors.var(axis=-1)], axis=-1)
        # Algorithms may share their draws, so each resample meets another one of the rival.
        errors = self.errors - np.roll(other.errors, 1, axis=-1)
        df = _pooled_df(variances, np.stack([self.df, other.df], axis=-1))
        return Resampled(self.estimate - other.estimate, errors, df, np.maximum(self.bias, other.bias))


def aggregates(scores: Floats, optimum: float = 1) -> Floats:
    """Give the `AGGREGATES`.

    They are the mean of the middle half of all runs, the mean and the median of the problems' means, and the mean
    shortfall from the optimum.
    """
    counts = _counts(scores)
    means, runs = np.nansum(scores / counts[:, None], axis=1), scores[~np.isnan(scores)]
    weights, order = np.repeat(1 / (counts * len(counts)), counts), np.argsort(runs)
    cut = _trimmed_share(len(runs))
    middle = np.diff(np.clip(np.cumsum(weights[order]), cut, 1 - cut), prepend=cut) / (1 - 2 * cut)
    shortfall = weights @ np.maximum(optimum - runs, 0)
    return np.array([middle @ runs[order], (means / len(means)).sum(), np.median(means), shortfall])


def resampled_aggregates(
    scores: Floats, optimum: float, samples: int, rng: np.random.Generator, *, classic: bool
) -> list[Resampled]:
    """Bootstrap the `AGGREGATES` of each algorithm of scores[algorithm, problem, run]."""
    scores = np.sort(scores, axis=2)
    designs, design_of = np.unique(_counts(scores), axis=0, return_inverse=True)
    found: dict[int, Resampled] = {}
    for design, counts in enumerate(designs):
        members = np.flatnonzero(design_of == design).tolist()
        own = scores[members, :, : counts.max()]
        # Centred and scaled, so that single precision loses nothing that matters.
        centres = np.nanmedian(own, axis=(1, 2))
        units = np.maximum(np.nanmax(np.abs(own - centres[:, None, None]), axis=(1, 2)), np.finfo(float).tiny)
        standard = (own - centres[:, None, None]) / units[:, None, None]
        shortfalls = np.maximum(optimum - own, 0)
        shortfalls = (shortfalls - np.nanmean(shortfalls, axis=2, keepdims=True)) / units[:, None, None]
        blocks = [_aggregates_of(w, standard, shortfalls) for w in _weights(counts, samples, rng, classic=classic)]
        for row, (member, drawn) in enumerate(zip(members, np.concatenate(blocks, axis=2), strict=True)):
            errors = (drawn - np.append(aggregates(standard[row])[:3], 0)[:, None]) * units[row]
            df = _aggregate_df(standard[row], shortfalls[row])
            bias = np.array([0, 0, _median_bias(standard[row]) * units[row], 0])
            found[member] = Resampled(aggregates(own[row], optimum), errors, df, bias)
    return [found[algorithm] for algorithm in range(len(scores))]


def improvement(x: Floats, y: Floats) -> Floats:
    """Give each problem's chance that a run of x is above one of y, ties counting half. The arrays broadcast."""
    return mann_whitney(x, y, method="asymptotic").superiority


def resampled_improvements(pairs: Floats, samples: int, rng: np.random.Generator, *, classic: bool) -> list[Resampled]:
    """Bootstrap the mean of `improvement` over the problems that both have, for pairs[pair, x or y, problem, run].

    Pairs with the same numbers of runs share their draws, which take most of the time.
    """
    pairs, counts = np.sort(pairs, axis=3), _counts(pairs)
    designs, design_of = np.unique(counts * counts.all(axis=1, keepdims=True), axis=0, return_inverse=True)
    found: dict[int, Resampled] = {}
    for design, sizes in enumerate(designs):
        members, shared = np.flatnonzero(design_of == design), sizes[0] > 0
        own = _resampled_alike(pairs[members][:, :, shared], samples, rng, classic=classic)
        found |= zip(members.tolist(), own, strict=True)
    return [found[pair] for pair in range(len(pairs))]


def _resampled_alike(pairs: Floats, samples: int, rng: np.random.Generator, *, classic: bool) -> list[Resampled]:
    """Bootstrap pairs of sorted runs that all have the same numbers of runs on each problem."""
    m, n = _counts(pairs[0])
    # For each run of x, how many of y lie below it, and how many below or at it.
    below, up_to = (
        np.array(
            [[np.searchsorted(b, a[: m.max()], side=side) for a, b in zip(*pair, strict=True)] for pair in pairs]
        ).clip(0, n.max())
        for side in ("left", "right")
    )
    rows, blocks = np.arange(len(m))[:, None], []
    draws = (_weights(counts, samples, rng, classic=classic, width=pairs.shape[3]) for counts in (m, n))
    for of_x, of_y in zip(*draws, strict=True):
        shares = np.concatenate([np.zeros_like(of_y[:, :1]), of_y.cumsum(axis=1)], axis=1)
        beaten = (shares[rows, low] + shares[rows, high] for low, high in checked(zip(below, up_to, strict=True)))
        blocks.append(np.array([np.einsum("prs,prs->s", of_x, own) for own in beaten]) / (2 * len(m)))
    chances = improvement(pairs[:, 0], pairs[:, 1])
    # A problem's variance is at most in proportion to p(1 − p), and is known as well as the smaller sample allows.
    dfs = _pooled_df(chances * (1 - chances) / np.minimum(m, n), np.minimum(m, n) - 1)
    return [
        Resampled(np.asarray(mean), drawn - mean, df)
        for mean, drawn, df in zip(chances.mean(axis=1), np.concatenate(blocks, axis=1), dfs, strict=True)
    ]


def score_profile(scores: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """Give the share of runs above each threshold, and its standard error when runs are redrawn within problems."""
    counts = _counts(scores)[:, None]
    shares = 1 - np.array([np.searchsorted(runs, thresholds, side="right") for runs in np.sort(scores)]) / counts
    variances = shares * (1 - shares) / np.maximum(counts - 1, 1)
    return shares.mean(axis=0), np.sqrt(variances.sum(axis=0)) / len(scores)


def _counts(scores: Floats) -> NDArray[np.intp]:
    return np.asarray(np.count_nonzero(~np.isnan(scores), axis=-1))


def _trimmed_share(runs: int) -> float:
    """Give the share that the IQM drops at each end: a quarter, rounded down to whole runs as in SciPy."""
    return runs // 4 / runs


def _weights(
    counts: NDArray[np.intp], samples: int, rng: np.random.Generator, *, classic: bool, width: int = 0
) -> Iterator[Weights]:
    """Yield blocks [problem, run, resample] of each run's share of its problem's draws.

    Drawing n of n runs understates the variance by (n − 1)/n, so unless `classic` one fewer is drawn
    (McCarthy and Snowden 1985). Calls with one `width` yield blocks of one size.
    """
    cells = len(counts) * int(width or counts.max())
    values = min(max(_BLOCK_VALUES, cells * _FEWEST_IN_A_BLOCK), 16 * _BLOCK_VALUES)
    for block in batches(samples, cells, values):
        size = len(range(samples)[block])
        weights = np.zeros((len(counts), counts.max(), size), dtype=np.float32)
        for problem, runs in enumerate(counts.tolist()):
            draws = runs if classic else max(runs - 1, 1)
            picks = rng.integers(runs, size=(draws, size), dtype=np.int32) * size + np.arange(size)
            weights[problem, :runs] = np.bincount(picks.ravel(), minlength=runs * size).reshape(runs, size)
            weights[problem] /= draws
        yield weights


def _aggregates_of(weights: Weights, scores: Floats, shortfalls: Floats) -> Weights:
    """Give the `AGGREGATES` of one block of resamples, as [algorithm, aggregate, resample]."""
    problems, flat = len(weights), weights.reshape(-1, weights.shape[2])
    filled, short = (np.nan_to_num(block).astype(np.float32) for block in (scores, shortfalls))
    means = np.sort((filled.transpose(1, 0, 2) @ weights).transpose(1, 2, 0).copy(), axis=2)
    medians = (means[..., (problems - 1) // 2] + means[..., problems // 2]) / 2
    iqms = np.array([_interquartile_means(flat, own) for own in scores])
    linear = np.stack([filled, short]).reshape(2, len(scores), -1) @ flat / problems
    return np.stack([iqms, linear[0], medians, linear[1]], axis=1)


def _interquartile_means(weights: Weights, scores: Floats, reach: float = 2.5) -> Weights:
    """Give each resample's IQM of scores[problem, run], with no resample sorted.

    Only the runs within `reach` × √runs of a quartile are summed one by one. The rest take one matrix product.
    """
    order = np.argsort(scores, axis=None)[: np.count_nonzero(~np.isnan(scores))]
    rising, margin = scores.ravel()[order].astype(np.float32), int(reach * len(order) ** 0.5) + 1
    low = len(scores) * _trimmed_share(len(order))
    cuts = low, len(scores) - low
    quartiles = np.cumsum(1 / _counts(scores)[order // scores.shape[1]]).searchsorted(cuts)
    starts = np.maximum(quartiles - margin, 0)
    terms = np.zeros((3, scores.size), np.float32)
    terms[0, order[: starts[0]]] = terms[1, order[: starts[1]]] = 1
    terms[2, order[slice(*starts)]] = rising[slice(*starts)]
    *before, total = terms @ weights
    for sign, cut, start, end, below in zip((-1, 1), cuts, starts, quartiles + margin, before, strict=True):
        sums = cumulative(np.vstack([below, weights[order[start:end]]]))[1:]
        if below.max() > cut or (end < len(order) and sums[-1].min() < cut):
            return _interquartile_means(weights, scores, 2 * reach)
        total += sign * rising[start:end] @ np.diff(np.minimum(sums, cut), axis=0)
    return np.asarray(total / (cuts[1] - cuts[0]))


def _aggregate_df(scores: Floats, shortfalls: Floats) -> Floats:
    """Give the degrees of freedom of each aggregate, from how much each problem adds to its variance."""
    counts = _counts(scores)
    low, high = np.nanquantile(scores, [0.25, 0.75])
    trimmed, plain, short = (np.nanvar(each, axis=1) / counts for each in (scores.clip(low, high), scores, shortfalls))
    # Only the problems whose means could be the middle one move the median.
    means = np.nanmean(scores, axis=1)
    distances = np.square(means - np.median(means))
    near = plain / np.square(1 + (distances - distances.min()) / np.maximum(plain, 1e-100))
    return _pooled_df(np.stack([trimmed, plain, near, short]), counts - 1)


def _median_bias(scores: Floats) -> float:
    """Allow for the bias of a median of noisy means: how far it moves if all means move by a standard error."""
    means = np.nanmean(scores, axis=1)
    errors = np.sqrt(np.nanvar(scores, axis=1) / np.maximum(_counts(scores) - 1, 1))
    return float(np.median(means + errors) - np.median(means - errors)) / 2


def _pooled_df(variances: Floats, df: NDArray[np.number]) -> Floats:
    """Give Satterthwaite's degrees of freedom of a sum of variances, which lie along the last axis."""
    total, df = variances.sum(axis=-1, keepdims=True), np.maximum(df, 1)
    shares = np.where(total > 0, variances / np.where(total > 0, total, 1), 1 / variances.shape[-1])
    return np.asarray(1 / (np.square(shares) / df).sum(axis=-1))
