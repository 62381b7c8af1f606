"""The time limit: given, recorded by the runs that met it, or asked for."""

import math
import re
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.document.prose import counted
from tacostat.errors import Choice, InputError, Question
from tacostat.results.direction import metric_words
from tacostat.stats.ties import Floats

Cutoff = Annotated[
    float | None,
    Field(
        gt=0,
        title="Time limit",
        description="The time limit, in the data's unit. A run that takes longer is unsolved. By default, the time "
        "that the runs which timed out record.",
    ),
]

_PENALISED = re.compile(r"\bpar ?([1-9]\d{0,3})\b")
# A solver stops a little after its limit.
_OVERRUN = 0.02
_HOUR, _MOST_HOURS = 3600, 72


def with_cutoff(comparison: Comparison, cutoff: float | None, notes: list[str]) -> Comparison:
    """Count the runs that met the time limit as failed. With none given, it is the one that the times suggest."""
    cube, apparent = comparison.cube, cutoff is None
    if cutoff is None and (cutoff := apparent_cutoff(comparison)) is None:
        return comparison
    # Where statuses tell the failures, a run that succeeded at the very limit counts.
    late = (cube.values > cutoff if cube.failed.any() else cube.values >= cutoff) & ~cube.failed
    if not late.any():
        return comparison
    why = " No status says so, but the longest times end there; if they are solved, set a higher cutoff." * apparent
    notes.append(
        f"Counted as unsolved for meeting the limit of {cutoff:,.12g}: {counted(int(late.sum()), 'run')}.{why}"
    )
    return replace(comparison, cube=replace(cube, marked_failed=cube.failed | late).with_worst(late, "min"))


def apparent_cutoff(comparison: Comparison) -> float | None:
    """Find a round time limit that the longest runs seem to have met, in data with no failed run."""
    times = np.where(np.isfinite(comparison.cube.values), comparison.cube.values, np.nan)
    longest = np.nanmax(times, initial=0)
    if longest <= 0 or comparison.cube.failed.any():
        return None
    # A PAR10 column records a time-out as ten times the limit.
    penalty = _penalty(comparison)
    limit = _round_below(longest / penalty)
    if penalty > 1 and longest == penalty * limit and not ((times > limit * (1 + _OVERRUN)) & (times < longest)).any():
        return limit
    limit = _round_below(longest)
    # Among times measured to a fraction, even one of exactly so many minutes or hundreds was cut short.
    if longest == limit and 0 in (limit % 60, limit % 100) and 2 * (times % 1 > 0).sum() > (times < limit).sum():
        return limit
    at_limit, just_below = times >= limit, (times >= 0.75 * limit) & (times < limit)
    piled = at_limit.any(axis=(0, 2)).sum() > 1 and at_limit.sum() > 2 * just_below.sum()
    return limit if piled and limit >= 10 and limit % 5 == 0 and longest <= limit * (1 + _OVERRUN) else None


def find_cutoff(comparison: Comparison, of_failures: Floats) -> float | None:
    """Give the limit that the failed runs record, and None if no run needs one. Otherwise ask for it.

    `of_failures` are the times that were measured of the failed runs.
    """
    values = comparison.cube.values
    longest = float(values.max(initial=0, where=np.isfinite(values)))
    apparent = apparent_cutoff(comparison)
    if apparent is None and not np.isinf(values).any():
        return None
    recorded = of_failures[np.isfinite(of_failures)] / _penalty(comparison)
    # Runs that crashed sooner say nothing of the limit.
    recorded = recorded[(recorded > 0) & (recorded * (1 + _OVERRUN) >= longest)]
    if len(recorded):
        typical = float(np.median(recorded))
        limit = _round_below(typical * (1 + _OVERRUN / 10))
        all_equal = len(recorded) > 1 and np.ptp(recorded) == 0
        # Equal times record the limit itself, such as 1,024, unless they mark it by adding 1 or less.
        if np.mean(np.abs(recorded / limit - 1) <= _OVERRUN) > 0.5 and not (all_equal and typical - limit > 1):
            return limit
        if all_equal:
            return typical
    raise _ask(apparent, longest, recorded)


def _penalty(comparison: Comparison) -> int:
    """Give the k of a metric named PARk, and otherwise 1."""
    named = _PENALISED.search(metric_words(comparison.scope.metric or ""))
    return int(named[1]) if named else 1


def _round_below(time: float) -> float:
    """Round down as limits are set: to two significant digits, or to whole hours in seconds if that is nearer."""
    unit = 10.0 ** (math.floor(math.log10(time)) - 1)
    return max(float(f"{math.floor(time / unit + 1e-9) * unit:.2g}"), min(time // _HOUR, _MOST_HOURS) * _HOUR)


def _ask(apparent: float | None, longest: float, recorded: Floats) -> InputError:
    above = _round_below(1.1 * longest) if longest > 0 else 1.0
    if apparent:
        cause = f"The longest runs end at what looks like a time limit of {apparent:,.12g}, but no status says so."
        labels = {apparent: "those runs timed out", above: "every run was solved"}
    else:
        cause = "Some runs are unsolved, and the data does not say what the time limit was."
        labels = {_round_below(float(np.median(recorded))): "about what the failed runs took"} if len(recorded) else {}
        labels |= {above: "just above the longest solved run"}
    choices = [Choice(f"{limit:,.12g}: {why}", {"cutoff": f"{limit:.12g}"}) for limit, why in labels.items()]
    return InputError(f"{cause} Set cutoff to the time limit.", [Question("What was the time limit?", choices)])
