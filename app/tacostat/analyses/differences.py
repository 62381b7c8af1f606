"""What the tests of a pair are given: differences across problems, or runs, with all ties applied."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.analyses.pooled import Pooled, mean_of_layers
from tacostat.stats.batches import batches
from tacostat.stats.digits import Printing, grouped
from tacostat.stats.pairs import Pairs
from tacostat.stats.ties import Floats, difference, headroom, relative_difference, rounded

_ERROR_AT_THREE_DIGITS = 0.00501


def loss_differences(comparison: Comparison, pairs: Pairs) -> Iterator[Floats]:
    """Yield the first algorithm's loss minus the second's, as [pair, problem of the cube], a few pairs at a time.

    They are on the comparison's scale, 0 at a tie, and NaN where either has no result. Near 1e308, absolute ones are
    divided by the values' `headroom`.
    """
    if isinstance(comparison, Pooled):
        yield from _pooled_differences(comparison, pairs)
        return
    readings = [comparison, comparison.with_gaps_failed] if comparison.first_gaps_fail else [comparison]
    columns = pairs + np.array([len(comparison.algorithms), 0]) if comparison.first_gaps_fail else pairs
    rates = np.hstack([reading.all_failure_rates for reading in readings]).T if comparison.cube.has_failures else None
    losses, start = comparison.loss_rows.values, 0
    for rows in comparison.loss_rows.differences(columns, relative=comparison.relative):
        batch, start = slice(start, start + len(rows)), start + len(rows)
        if comparison.widens_ties:
            rows[comparison.too_close(losses[columns[batch, 0]], losses[columns[batch, 1]], pairs[batch])] = 0
        if comparison.rounding_favoured_first:
            values, errors = losses[columns[batch]], comparison.rounding_errors.T[pairs[batch]]
            # Where all runs of the one printed longer end at one value, the other's tie with it is the same optimum.
            longer = np.take_along_axis(pairs[batch], errors.argmin(axis=1), axis=1)
            errors *= ~((rows == 0) & comparison.converged[np.arange(losses.shape[1]), longer])[:, None]
            # At two digits the worst case on every problem at once would hide clear leads, so only ties are in doubt.
            errors *= (rows == 0)[:, None] | (errors <= np.abs(values) * _ERROR_AT_THREE_DIGITS)
            _undo_rounding(rows, comparison, pairs[batch], values, errors, relative=comparison.relative)
        if rates is not None:
            first, second = rates[columns[batch, 0]], rates[columns[batch, 1]]
            unequal = (first * second > 0) & (first != second)
            rows[unequal] = np.copysign(2 if comparison.relative else np.inf, first - second)[unequal]
        yield rows


def _undo_rounding(
    differences: Floats, comparison: Comparison, pairs: Pairs, losses: Floats, errors: Floats, *, relative: bool
) -> None:
    """Raise the first's loss minus the second's to the most that it was, where one of them was printed shorter.

    `losses` and their `errors` are [pair, member, ...]. Equal values stay tied.
    """
    if comparison.printing is None:
        return
    (x, y), (of_x, of_y) = losses.swapaxes(0, 1), errors.swapaxes(0, 1)
    steps = _formats(comparison.printing, pairs, losses).steps(np.abs(losses).min(axis=1, keepdims=True))
    at = (steps[:, 0] != steps[:, 1]) & (of_x + of_y > 0) & (rounded(x) != rounded(y))
    differences[at] = (relative_difference if relative else difference)(x[at] + of_x[at], y[at] - of_y[at])


def _formats(printing: Printing, groups: NDArray[np.intp], values: Floats) -> Printing:
    """Give the members' formats in a shape that fits values [group, member, ...]."""
    return printing[groups.reshape(*groups.shape, *[1] * (values.ndim - 2))]


def _pooled_differences(pooled: Pooled, pairs: Pairs) -> Iterator[Floats]:
    """Average each pair's differences over the dimensions at which both have the problem."""
    unit, problems = 1 if pooled.relative else headroom(pooled.all_values), len(pooled.cube.problems)
    for batch in batches(len(pairs), problems * len(pooled.parts)):
        layers = np.full((len(pooled.parts), len(pairs[batch]), problems), np.nan)
        for layer, (part, algorithms, rows) in zip(layers, pooled.parts, strict=True):
            own = algorithms[pairs[batch]]
            if (both := (own >= 0).all(axis=1)).any():
                found = gains(part, own[both])
                layer[np.ix_(both, rows >= 0)] = found[:, rows[rows >= 0]]
        yield 0 - mean_of_layers(layers) / unit


def gains(comparison: Comparison, pairs: Pairs) -> Floats:
    """Give the first algorithm's gain over the second, as [pair, problem of the cube], on the comparison's scale."""
    unit = 1 if comparison.relative else headroom(comparison.all_values)
    with np.errstate(over="ignore"):
        return np.asarray(0 - unit * np.concatenate(list(loss_differences(comparison, pairs))))


def as_effect(comparison: Comparison, gain: Floats) -> Floats:
    """Express gains for a reader: relative ones as a ratio that is above 1 for a win, and others as they are."""
    with np.errstate(divide="ignore"):
        return (2 + gain) / (2 - gain) if comparison.relative else gain


def tied_runs(comparison: Comparison, groups: NDArray[np.intp]) -> Floats:
    """Give the losses [group, member, problem, run] of groups of algorithms, such as pairs, with ties made equal.

    Each group is cut to the digits that all its members print.
    """
    losses = _run_losses(comparison, groups)
    if comparison.printing:
        centres = comparison.sign * comparison.cube.medians[:, comparison.kept][groups]
        with np.errstate(all="ignore"):
            middle = np.nansum(centres, axis=1, keepdims=True) / (~np.isnan(centres)).sum(axis=1, keepdims=True)
        formats = _formats(comparison.printing, groups, losses)
        cut = formats.tied(losses, middle[..., None])
        if not comparison.rounding_favoured_first:
            return cut
        # Each value that the shorter format can spell moves to the end of its range that is worse for the first.
        first, second = (formats[:, [member]].errors(losses) for member in (0, 1))
        shifts = np.sign(first - second) * np.maximum(first, second)
        return np.where(shifts != 0, np.where(rounded(cut) == rounded(losses), cut + shifts, losses), cut)
    return grouped(losses, comparison.tolerance) if comparison.tolerance else losses


def run_gains(comparison: Comparison, pairs: Pairs, *, relative: bool = False) -> Floats:
    """Give the first algorithm's gain over the second on each shared run, as [pair, problem, run]."""
    losses = _run_losses(comparison, pairs)
    first, second = losses.swapaxes(0, 1)
    found = (relative_difference if relative else difference)(first, second)
    if comparison.widens_ties:
        found[comparison.too_close(first, second, pairs)] = 0
    if comparison.rounding_favoured_first and comparison.printing:
        errors = _formats(comparison.printing, pairs, losses).errors(losses)
        _undo_rounding(found, comparison, pairs, losses, errors, relative=relative)
    return 0 - found


def failures_in(comparison: Comparison, pairs: Pairs, gains: Floats) -> Mask:
    """Find the samples of gains, along the last axis, that hold a failure. It has no size, so their signs are tested.

    Those with a gap that is being counted against the first are not among them: a gap may hide any size.
    """
    failed = np.isinf(gains).any(axis=-1)
    if comparison.first_gaps_fail:
        gaps = np.asarray(comparison.cube.gaps[pairs[:, 0]].any(axis=2))
        failed &= ~(gaps[:, comparison.kept] if failed.ndim > 1 else gaps.any(axis=1))
    return np.asarray(failed)


def failure_signs(gains: Floats, rope: float = 0) -> Floats:
    """Give the signs of the gains beyond the rope, for samples along the last axis that hold a failure.

    No finite gain makes up for a failure in a mean. So where the signs favour the side that fails more often, only
    the failures count, as they would in a t test if they were large enough.
    """
    signs, failed = np.sign(gains) * (np.abs(gains) > rope), np.isinf(gains)
    of_failures = signs * failed
    opposed = np.nansum(signs, axis=-1, keepdims=True) * np.nansum(of_failures, axis=-1, keepdims=True) < 0
    return np.where(opposed, of_failures, signs)


def _run_losses(comparison: Comparison, groups: NDArray[np.intp]) -> Floats:
    losses = comparison.cube.values[groups] * comparison.sign
    if comparison.first_gaps_fail:
        losses[:, 0][comparison.cube.gaps[groups[:, 0]]] = np.inf
    return losses if comparison.kept.all() else losses[:, :, comparison.kept]
