"""Measures the false claims and the power of `paper` under unequal spreads, and rewrites its table in the manual."""

import numpy as np

from scripts.calibrate_claims import paper_of, results_of
from scripts.calibration_page import write_table
from scripts.trials import standard_error, trials_asked
from tacostat.results import Results

TRIALS = 2000
PROBLEMS = 3
LEAD = 4
"""A real effect, in standard errors of the difference of the means."""
DESIGNS = ((30, 30, 1), (30, 30, 3), (30, 30, 20), (10, 10, 20), (10, 51, 1), (10, 51, 3), (10, 51, 20), (5, 30, 3))
"""The runs of each algorithm, and the first's standard deviation as a multiple of the second's."""


def experiment(seed: int, runs: int, rival_runs: int, ratio: float, lead: float = 0) -> Results:
    """Draw normal errors of two algorithms. They have one mean, except that the first leads on the first problem."""
    noise = np.random.default_rng([seed, lead > 0]).normal(size=(2, PROBLEMS, max(runs, rival_runs)))
    values = 200 + noise * np.array([ratio, 1])[:, None, None]
    values[0, 0] -= lead * (ratio**2 / runs + 1 / rival_runs) ** 0.5
    values[0, :, runs:] = values[1, :, rival_runs:] = np.nan
    return results_of(values, gaps=False)


def share_with_claim(design: tuple[int, int, float], method: str, lead: float, trials: int) -> float:
    """Give the share of the experiments with any claim or, if there is a lead, with a claim of it."""
    papers = (paper_of(experiment(seed, *design, lead), {"method": method}, on_runs=True)[0] for seed in range(trials))
    return sum(any(not lead or claim.problem == "F01" for claim in body.claims) for body in papers) / trials


def main() -> None:
    trials = trials_asked(__doc__, TRIALS)
    lines = [
        f"Each figure is of {trials:,} experiments, so a rate near 5% has a standard error of "
        f"{standard_error(trials)}.",
        "",
        "| Runs | Ratio of the deviations | False claims | `method=classic` | Power | Classic power |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for design in DESIGNS:
        shares = (
            share_with_claim(design, method, lead, trials) for lead in (0, LEAD) for method in ("auto", "classic")
        )
        lines.append(f"| {design[0]} and {design[1]} | {design[2]} | {' | '.join(f'{s:.1%}' for s in shares)} |")
        print(lines[-1], flush=True)
    write_table("spreads", lines)


if __name__ == "__main__":
    main()
