"""Points of run against run for the final error, and for reaching the worse run's error first (Ban et al. 2025)."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.benchmarks.recoding import laid_out
from tacostat.benchmarks.scores.rule import Column, Contest, Scores, scaling_notes
from tacostat.results import Cube, Slice
from tacostat.results.names import list_names
from tacostat.stats.ties import Floats


def trial_points(errors: Floats, owners: NDArray[np.intp], runs: int) -> tuple[Floats, Floats]:
    """Return each algorithm's points for accuracy and for speed on one problem, from `errors[run, record]`.

    `owners` has each run's algorithm. An algorithm's runs together weigh `runs`, so that more are no advantage.
    As in the competition, errors tie only where they are equal to the last digit.
    """
    finals = errors[:, -1]
    order = np.argsort(finals)
    finals, owners = finals[order], owners[order]
    # Negated, a running best rises, as a binary search needs.
    rising = -np.fmin.accumulate(np.where(np.isnan(errors), np.inf, errors)[order], axis=1)
    targets = -finals
    own_times = (rising < targets[:, None]).sum(axis=1)
    weights = (runs / np.bincount(owners))[owners]
    points = np.zeros((2, len(finals)))
    for run in range(len(finals) - 1):
        # No later run ends better, so its own final error is the pair's target.
        later = slice(run + 1, None)
        leads = finals[later] != finals[run], np.sign(own_times[later] - rising[run].searchsorted(targets[later]))
        stakes = weights[run] * weights[later] * (owners[later] != owners[run])
        won = (np.array(leads) + 1) / 2 * stakes
        points[:, run] += won.sum(axis=1)
        points[:, later] += stakes - won
    # Whichever of an algorithm's own two runs wins, the point is that algorithm's.
    accuracy, speed = np.array([np.bincount(owners, row) for row in points]) + runs * (runs - 1) / 2
    return accuracy, speed


def accuracy_and_speed(contest: Contest, *, runs: int) -> Scores:
    (part,) = contest.values
    finals = contest.trials(part)
    records, coarse = _records(contest, part, finals)
    points = np.zeros((2, len(contest.algorithms)))
    for errors, final in zip(records, finals, strict=True):
        present = np.nonzero(~np.isnan(final))
        points += trial_points(errors[present], present[0], runs)
    departures = []
    if coarse:
        count = records.shape[-1]
        departures.append(
            f"for {list_names(coarse, 10)} it lacks the {contest.protocol.records:,} records of each run, so Speed "
            + (f"is judged at {count} milestones" if count > 1 else "is tied throughout")
        )
    parts = [Column("Accuracy", points[0]), Column("Speed", points[1])]
    return Scores(parts, Column("Score", points.sum(axis=0)), scaling_notes(contest, finals, runs), departures)


def _records(contest: Contest, part: Slice, finals: Floats) -> tuple[Floats, list[str]]:
    """Return [problem, algorithm, run, record], and the algorithms without curves, whose milestones all then use."""
    results, width, end = contest.results, finals.shape[2], part.milestone or 0
    cube = Cube.of(results, part)
    numbers = np.full(cube.values.shape, -1.0) if cube.curve_codes is None else cube.curve_codes.astype(np.float64)
    codes = laid_out(replace(cube, values=numbers), contest.algorithms, contest.problems).values.swapaxes(0, 1)
    # A failed run needs no curve.
    lacking = np.asarray((np.isfinite(finals) & ~(codes >= 0)).any(axis=(0, 2)))
    if results.curves is None or lacking.any():
        earlier = [contest.runs(s, width) for s in results.measured_slices if (s.milestone or 0) < end]
        shared = [values for values in earlier if not np.isnan(values).all(axis=2).any()]
        records = np.stack([*shared, finals], axis=-1)
    else:
        count, whole = contest.protocol.records or 1, contest.protocol.schedule(part.dimension).milestones[-1]
        steps = np.round(np.arange(1, count + 1) * whole / count, 9)
        curves = results.curves.take(np.fmax(codes, 0).astype(np.intp).ravel())
        records = curves.at([*steps[steps < end], end]).reshape(*finals.shape, -1)
    # A failed run reached nothing.
    records[np.isposinf(finals)] = np.inf
    return records, [name for name, lacks in zip(contest.algorithms, lacking, strict=True) if lacks]
