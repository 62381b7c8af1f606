"""Measures the false claims and the power of `paper` on disturbed data, and rewrites its table in the manual."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from scripts.calibration_page import write_table
from scripts.trials import standard_error, trials_asked
from tacostat.analyses.options import ReportOptions
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.analyses.study import Study
from tacostat.document import Body, Claim
from tacostat.reports.paper.options import PaperOptions
from tacostat.reports.paper.plan import Plan
from tacostat.results import Results
from tacostat.results.model import MISSING
from tacostat.stats.ties import Floats

TRIALS = 1000
ALGORITHMS, PROBLEMS, RUNS = 4, 24, 25
LEAD = 0.3
"""A real effect: the logarithm of the first algorithm's errors is this much lower."""

Disturbance = Callable[[Floats, np.random.Generator], Floats]
"""Changes values[algorithm, problem, run]. NaN is a run that the file gives as missing."""


def errors(rng: np.random.Generator, lead: float, algorithms: int = ALGORITHMS, problems: int = PROBLEMS) -> Floats:
    """Draw log-normal errors, on problems whose scales span six decades and which suit an algorithm by chance."""
    logs = rng.normal(0, 3, (problems, 1)) + rng.normal(0, 0.25, (algorithms, problems, 1))
    logs = logs + rng.normal(0, 0.7, (algorithms, problems, RUNS))
    logs[0] -= lead
    return np.asarray(np.exp(logs))


def change_units(values: Floats, rng: np.random.Generator) -> Floats:
    """Give the problems on which the first algorithm wins a unit that is a million times smaller."""
    means = values.mean(axis=2)
    return np.asarray(values * np.where(means[0] < means[1], 1e6, 1)[:, None])


def shuffle(values: Floats, rng: np.random.Generator) -> Floats:
    """Shuffle the problems, the runs and the rivals."""
    order = [0, *rng.permutation(np.arange(1, len(values)))]
    return rng.permuted(values[order][:, rng.permutation(values.shape[1])], axis=2)


def sort_best_first(values: Floats, rng: np.random.Generator) -> Floats:
    """Order the algorithms by their mean rank."""
    return values[np.argsort(values.mean(axis=2).argsort(axis=0).argsort(axis=0).mean(axis=1))]


def blank_worst_runs(values: Floats, rng: np.random.Generator, problems: int | None = None) -> Floats:
    """Blank the first algorithm's two worst runs on every problem, or on the first few."""
    blanked = values.copy()
    own = blanked[0, :problems]
    np.put_along_axis(own, np.argsort(own, axis=1)[:, -2:], np.nan, axis=1)
    return blanked


def blank_worst_problems(values: Floats, rng: np.random.Generator, problems: int = 6) -> Floats:
    """Blank the problems on which the first algorithm does worst beside the others."""
    blanked, means = values.copy(), values.mean(axis=2)
    blanked[0, np.argsort(means[0] / means[1:].mean(axis=0))[-problems:]] = np.nan
    return blanked


def print_shorter(values: Floats, rng: np.random.Generator) -> Floats:
    """Print the first algorithm to three digits."""
    return np.concatenate([np.char.mod("%.2e", values[:1]).astype(np.float64), values[1:]])


def print_shorter_at_optima(values: Floats, rng: np.random.Generator) -> Floats:
    """Let all reach the same local optimum on half of the problems, which the first algorithm then rounds down."""
    half, level = values.shape[1] // 2, values.copy()
    level[:, :half] = (rng.integers(100, 1000, (half, 1)) + rng.uniform(0, 0.5, (half, 1))) * 1e3
    return print_shorter(level, rng)


def add_rival_with_gaps(values: Floats, rng: np.random.Generator) -> Floats:
    """Add an algorithm that is like the rivals, but has only the half of the problems on which the first does best."""
    means = values.mean(axis=2)
    centres = np.log(values[1:]).mean(axis=(0, 2))[:, None] + rng.normal(0, 0.25, (values.shape[1], 1))
    rival = np.exp(centres + rng.normal(0, 0.7, values.shape[1:]))
    rival[np.argsort(means[0] / means[1])[values.shape[1] // 2 :]] = np.nan
    return np.concatenate([values, rival[None]])


def keep_few_runs(values: Floats, rng: np.random.Generator) -> Floats:
    """Keep only the first algorithm's first five runs."""
    kept = values.copy()
    kept[0, :, 5:] = np.nan
    return kept


@dataclass(frozen=True)
class Scenario:
    label: str
    disturb: Disturbance
    named: bool = True
    """Whether the user names the control. The classic test takes the first column either way."""
    aggregate: Literal["mean", "median"] = "mean"
    gaps: bool = True
    """Whether the file gives a NaN as missing, or only has fewer runs."""


SCENARIOS = (
    Scenario("None", lambda values, rng: values),
    Scenario("None, and no control is named", lambda values, rng: values, named=False),
    Scenario("The problems that it wins get a smaller unit", change_units),
    Scenario("Rows and columns are shuffled", shuffle),
    Scenario("The columns are sorted best first, and no control is named", sort_best_first, named=False),
    Scenario("Its 2 worst runs are blank on 2 problems", lambda values, rng: blank_worst_runs(values, rng, 2)),
    Scenario("Its 2 worst runs are blank on every problem", blank_worst_runs),
    Scenario("The same, with `aggregate=median`", blank_worst_runs, aggregate="median"),
    Scenario("Its 6 worst problems are blank", blank_worst_problems),
    Scenario("It has 5 runs, and the others 25", keep_few_runs, gaps=False),
    Scenario("It is printed to 3 digits", print_shorter),
    Scenario("The same, and all reach one optimum on half the problems", print_shorter_at_optima),
    Scenario("A rival is added that has only its best 12 problems", add_rival_with_gaps),
)


def results_of(values: Floats, *, gaps: bool = True) -> Results:
    """Name the algorithms A1, A2, … and the problems F01, F02, …, and mark each NaN as missing, or drop it."""
    names = [f"A{number + 1}" for number in range(len(values))]
    results = Results.from_array(values, names, [f"F{number + 1:02d}" for number in range(values.shape[1])])
    missing = np.isnan(results.values)
    if not gaps:
        return results.where(~missing)
    if missing.any():
        return replace(results, statuses=("", MISSING), status_codes=missing.astype(results.run_codes.dtype))
    return results


def paper_of(results: Results, options: Mapping[str, Any], *, on_runs: bool = False) -> tuple[Body, Verdicts]:
    """Give the claims of `paper` and their verdicts, without its tables and text. Only `on_runs` are runs tested."""
    chosen, body = PaperOptions(direction="min", **options), Body()
    setting = Plan.of(Study(results, chosen, figures_only=not on_runs), chosen).lead
    setting.record(body)
    return body, setting.verdicts


def classic_of(results: Results, aggregate: Literal["mean", "median"]) -> Body:
    """Test as other tools do: Wilcoxon on the raw values of the complete problems, and Holm over A1's rivals."""
    study, body = Study(results, ReportOptions(direction="min", aggregate=aggregate)), Body()
    replace(SignedRanks.of(study.comparisons()[0], "classic").verdicts(0.05, control=0), checks={}).record(body)
    return body


@dataclass
class Rates:
    """Shares of the experiments."""

    false: float = 0
    classic_false: float = 0
    power: float = 0
    withheld: float = 0
    on_medians: float = 0
    """Withheld for the gaps, and said to hold on medians."""
    classic_power: float = 0


def measure(scenario: Scenario, trials: int) -> Rates:
    """Count the experiments with any claim where none is true, and those in which a real lead over A2 is claimed."""
    rates = Rates()

    def both(lead: float, seed: int) -> tuple[Body, Verdicts, Body]:
        # Every scenario disturbs the same experiments, so that its rates differ by the disturbance alone.
        rng = np.random.default_rng([seed, lead > 0])
        results = results_of(scenario.disturb(errors(rng, lead), rng), gaps=scenario.gaps)
        options = {"control": "A1" if scenario.named else None, "aggregate": scenario.aggregate}
        return *paper_of(results, options), classic_of(results, scenario.aggregate)

    def finds(claims: list[Claim]) -> float:
        return any((claim.better, claim.worse) == ("A1", "A2") for claim in claims) / trials

    def claims_falsely(body: Body) -> float:
        # The added rival's problems were picked for A1, which really is ahead on them.
        return any(f"A{ALGORITHMS + 1}" not in (claim.better, claim.worse) for claim in body.claims) / trials

    for seed in range(trials):
        ours, _, classic = both(0, seed)
        rates.false += claims_falsely(ours)
        rates.classic_false += claims_falsely(classic)
    for seed in range(trials):
        ours, verdicts, classic = both(LEAD, seed)
        rates.power += finds(ours.claims)
        rates.withheld += finds([withheld.claim for withheld in ours.withheld])
        rates.on_medians += bool(verdicts.holds_on_medians[0, 1]) / trials
        rates.classic_power += finds(classic.claims)
    return rates


def table_row(scenario: Scenario, rates: Rates) -> str:
    shares = (rates.false, rates.classic_false, rates.power, rates.withheld, rates.on_medians, rates.classic_power)
    return f"| {scenario.label} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def main() -> None:
    trials = trials_asked(__doc__, TRIALS)
    lines = [
        f"All rows disturb the same {trials:,} experiments with no effect, and as many with one.",
        f"A rate of false claims near α = 5% has a standard error of {standard_error(trials)}.",
        "",
        "| Disturbance | False claims | Classic test | Power | Withheld | Holds on medians | Classic power |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    for scenario in SCENARIOS:
        lines.append(table_row(scenario, measure(scenario, trials)))
        print(lines[-1], flush=True)
    write_table("claims", lines)


if __name__ == "__main__":
    main()
