"""Measures how often the intervals of `overall` cover the true value, and rewrites its table in the manual."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from scripts.calibration_page import write_table
from scripts.trials import standard_error, trials_asked
from tacostat.stats.aggregates import AGGREGATES, Resampled, resampled_aggregates, resampled_improvements
from tacostat.stats.ties import Floats

TRIALS, SAMPLES, LEVEL = 500, 1000, 0.95
POPULATION = 20_000
"""Runs on each problem, from which the true values are taken and the experiments are drawn."""
_TRIALS_PER_SUITE = 25

Noise = Callable[[np.random.Generator, Floats], Floats]
"""Draws runs around levels[algorithm, problem, run]."""

NOISES: dict[str, Noise] = {
    "Normal": lambda rng, levels: rng.normal(levels, rng.uniform(0.05, 0.3, (levels.shape[1], 1))),
    "Skewed": lambda rng, levels: levels * rng.lognormal(0, 0.6, levels.shape),
    "One run in five collapses": lambda rng, levels: rng.normal(levels * (rng.random(levels.shape) > 0.2), 0.05),
}


def population(rng: np.random.Generator, noise: Noise, problems: int) -> Floats:
    """Draw scores [algorithm, problem, run] of two algorithms, on problems from hard to easy."""
    levels = rng.uniform(0.1, 1.1, (problems, 1)) * rng.lognormal([[[0.1]], [[0]]], 0.15, (2, problems, 1))
    return noise(rng, np.broadcast_to(levels, (2, problems, POPULATION)))


def true_values(scores: Floats) -> Floats:
    """Give the first algorithm's aggregates, its gain in IQM and its chance of improvement, by SciPy and NumPy."""
    own, rival = scores
    iqm = stats.trim_mean(own, 0.25, axis=None)
    gain = iqm - stats.trim_mean(rival, 0.25, axis=None)
    gap = 1 - np.minimum(own, 1).mean()
    return np.array([iqm, own.mean(), np.median(own.mean(axis=1)), gap, gain, (own > rival).mean()])


def intervals(scores: Floats, rng: np.random.Generator, *, classic: bool) -> Floats:
    """Give the intervals of the `true_values`, as [end, value]."""
    own, rival = resampled_aggregates(scores, 1, SAMPLES, rng, classic=classic)
    (chance,) = resampled_improvements(scores[None], SAMPLES, rng, classic=classic)

    def ends(resampled: Resampled) -> Floats:
        return np.reshape(resampled.interval(LEVEL, classic=classic), (2, -1))

    return np.hstack([ends(own), ends(own.minus(rival))[:, :1], ends(chance)])


def coverage(noise: Noise, problems: int, runs: int, trials: int) -> Floats:
    """Give the share of intervals that hold the true value, as [default or classic, value]."""
    rng, covered = np.random.default_rng([problems, runs]), []
    for trial in range(trials):
        if trial % _TRIALS_PER_SUITE == 0:
            suite = population(rng, noise, problems)
            truth = true_values(suite)
        scores = suite[..., rng.integers(POPULATION, size=runs)]
        both = (intervals(scores, rng, classic=classic) for classic in (False, True))
        covered.append([(low <= truth) & (truth <= high) for low, high in both])
    return np.asarray(np.mean(covered, axis=0))


def main() -> None:
    trials = trials_asked(__doc__, TRIALS)
    lines = [
        f"Each row has {trials:,} experiments, so a coverage near 95% has a standard error of "
        f"{standard_error(trials)}.",
        "",
        f"| Runs are | Problems | Runs | {' | '.join(AGGREGATES)} | Gain in IQM | Improvement |",
        "|---|" + "--:|" * 8,
    ]
    for name, noise in NOISES.items():
        for problems in (5, 26):
            for runs in (3, 5, 10):
                shares = 100 * coverage(noise, problems, runs, trials)
                cells = " | ".join(f"{default:.0f} ({classic:.0f})" for default, classic in shares.T)
                lines.append(f"| {name} | {problems} | {runs} | {cells} |")
                print(lines[-1], flush=True)
    write_table("intervals", lines)


if __name__ == "__main__":
    main()
