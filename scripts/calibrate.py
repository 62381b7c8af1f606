"""Simulates each frequentist test under its null hypothesis, and rewrites its table in the manual."""

import argparse
import math
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from scripts.calibration_page import read_table, write_table
from tacostat.errors import InputError
from tacostat.procedures import procedure, procedures
from tacostat.procedures.answer import answer
from tacostat.procedures.declaration import Procedure, RunContext
from tacostat.stats.ties import Floats

ALPHA = 0.05
TRIALS = 1000
SLOW_TRIALS = 400
"""For the tests that shuffle every data set thousands of times."""
COLUMNS = 4
CASES = ((3, False), (8, False), (30, False), (300, False), (8, True), (30, True), (300, True))
"""Each sample's size, and whether its values are rounded. Tables of three rows also have three columns."""
STANDARD_ERRORS = 3.5
"""How far above α a rate must lie to be called too high: among some 450 rates, chance alone rarely gets one there."""

DOUBTFUL = 2
"""A rate so many standard errors above α is measured afresh, on `CLOSER_LOOK` times as many data sets."""
CLOSER_LOOK = 5

NOT_TESTS = {
    *("vargha-delaney", "cliffs-delta", "rank-biserial", "contrast-estimation", "power-paired-t", "power-sign"),
    *("bayesian-sign", "bayesian-signed-rank", "bayesian-correlated-t"),
    *("bayesian-imprecise-rank-sum", "bayesian-multiple-measures"),
}


@dataclass(frozen=True)
class Draws:
    """Standard normal values; tied ones are rounded to whole numbers, which leaves about five distinct values."""

    rng: np.random.Generator
    size: int
    tied: bool

    def normal(self, *columns: int) -> Floats:
        return self.measured(self.rng.standard_normal((self.size, *columns)))

    def measured(self, values: Floats) -> Floats:
        return values.round() if self.tied else values

    def counts(self, rows: int, cells: int) -> Floats:
        return self.rng.multinomial(self.size, [1 / cells] * cells, rows).astype(np.float64)


Inputs = dict[str, Any]


def by_shape(declared: Procedure[Any], draws: Draws) -> Inputs:
    inputs: Inputs = {}
    for name, shape in declared.request.inputs().items():
        values = draws.normal() if shape == "list" else draws.normal(min(COLUMNS, draws.size))
        inputs[name] = list(values.T) if shape == "groups" else values
    return inputs


def incomplete_design(draws: Draws) -> Inputs:
    """Three of the four columns in each row, in whole rounds."""
    rounds = max(draws.size // COLUMNS, 1)
    matrix = draws.measured(draws.rng.standard_normal((rounds * COLUMNS, COLUMNS)))
    return {"matrix": np.where(np.tile(np.eye(COLUMNS), (rounds, 1)), np.nan, matrix)}


def linked_through_z(draws: Draws) -> Inputs:
    z, noises = draws.normal(), draws.rng.standard_normal((2, draws.size))
    return {"x": draws.measured(z + noises[0]), "y": draws.measured(z + noises[1]), "z": z}


def two_leading_patterns(draws: Draws) -> Inputs:
    """The edge of that test's null hypothesis: two patterns are equally likely, and no other occurs."""
    return {"x": draws.normal(2) + np.array([100, 0]), "y": draws.normal(2)}


def uniform_p_values(draws: Draws) -> Inputs:
    return {"p_values": draws.rng.random(draws.size)}


def significant(values: Mapping[str, Any]) -> bool:
    return bool(values["significant"])


def any_adjusted(values: Mapping[str, Any]) -> bool:
    return bool(min(values.get("calibrated_adjusted", values["adjusted"])) <= ALPHA)


def misses_zero(values: Mapping[str, Any]) -> bool:
    lower, upper = (np.ravel(values[end])[0] for end in ("lower", "upper"))
    return bool((lower or 0) > 0 or (upper or 0) < 0)


def beyond_control(values: Mapping[str, Any]) -> bool:
    return bool(
        np.abs(np.subtract(values["mean_ranks"], values["mean_ranks"][0])).max() >= values["critical_difference"]
    )


@dataclass(frozen=True)
class Experiment:
    test: str
    draw: Callable[[Draws], Inputs] | None = None
    """By default, independent values in the shape of each input."""
    rejects: Callable[[Mapping[str, Any]], bool] = significant
    options: dict[str, str] = field(default_factory=dict)
    """Those that make it a variant of the test."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that only state the null hypothesis."""
    remark: str = ""
    can_tie: bool = True
    trials: int = TRIALS


def of_counts(test: str, rows: int, cells: int) -> Experiment:
    return Experiment(test, lambda draws: {"table": draws.counts(rows, cells)}, can_tie=False)


SPECIAL = [
    Experiment("runs", lambda draws: {"x": draws.rng.integers(2, size=draws.size) * 1.0}, can_tie=False),
    *(Experiment(test, trials=SLOW_TRIALS) for test in ("runs-up-down", "bayesian-friedman")),
    Experiment("quantile-test", settings={"value": 0}),
    Experiment("quantile-interval", rejects=misses_zero),
    Experiment("hodges-lehmann", rejects=misses_zero),
    Experiment("confidence-curve", rejects=misses_zero, settings={"levels": [1 - ALPHA], "paired": True}),
    Experiment("incomplete-concordance", incomplete_design),
    Experiment("partial-correlation"),
    Experiment("partial-correlation", linked_through_z, remark="x and y related only through z"),
    Experiment("multiple-measures-glrt", two_leading_patterns),
    Experiment("adjust-p-values", uniform_p_values, any_adjusted, can_tie=False),
    Experiment("bonferroni-dunn", rejects=beyond_control),
    *(Experiment(test, rejects=any_adjusted) for test in ("nemenyi", "dunn")),
    Experiment("friedman-post-hoc", rejects=any_adjusted, options={"ranking": "friedman"}),
    *(
        Experiment("friedman-post-hoc", rejects=any_adjusted, options={"ranking": ranking, "standard_error": error})
        for ranking in ("aligned-ranks", "quade")
        for error in ("null-variance", "published")
    ),
    Experiment("chi-square-goodness-of-fit", lambda draws: {"table": draws.counts(1, COLUMNS)[0]}, can_tie=False),
    Experiment("mcnemar", lambda draws: {"table": draws.counts(1, 4).reshape(2, 2)}, can_tie=False),
    of_counts("fisher-exact", 2, 2),
    of_counts("ordered-equality", 2, COLUMNS),
    of_counts("contingency-coefficient", 3, COLUMNS),
    of_counts("multinomial-equality", 3, COLUMNS),
]


def experiments() -> Iterator[Experiment]:
    for declared in procedures():
        if declared.id not in NOT_TESTS:
            yield from [each for each in SPECIAL if each.test == declared.id] or [Experiment(declared.id)]


@dataclass(frozen=True)
class Measurement:
    rejected: int
    answered: int
    """Data that the test refuses, such as a constant sample, do not count."""

    @property
    def rate(self) -> float:
        return self.rejected / self.answered

    @property
    def excess(self) -> float:
        """Over α, in standard errors."""
        return (self.rate - ALPHA) / standard_error(self.answered)

    @property
    def too_high(self) -> bool:
        return self.excess > STANDARD_ERRORS

    def __str__(self) -> str:
        if not self.answered:
            return "–"
        return f"**{100 * self.rate:.1f}**" if self.too_high else f"{100 * self.rate:.1f}"


def standard_error(trials: int) -> float:
    return math.sqrt(ALPHA * (1 - ALPHA) / trials)


def measure(experiment: Experiment, size: int, tied: bool, trials: int) -> Measurement:
    if tied and not experiment.can_tie:
        return Measurement(0, 0)
    draws = Draws(np.random.default_rng([zlib.crc32(experiment.test.encode()), size, tied]), size, tied)
    found = simulate(experiment, draws, trials)
    is_doubtful = found.answered and found.excess > DOUBTFUL
    return simulate(experiment, draws, CLOSER_LOOK * trials) if is_doubtful else found


def simulate(experiment: Experiment, draws: Draws, trials: int) -> Measurement:
    declared, run_context = procedure(experiment.test), RunContext()
    decisions = []
    for _ in range(trials):
        inputs = experiment.draw(draws) if experiment.draw else by_shape(declared, draws)
        request = declared.request.model_construct(**inputs, **experiment.options, **experiment.settings)
        try:
            decisions.append(experiment.rejects(answer(declared, request, run_context).values))
        except InputError:
            continue
    return Measurement(sum(decisions), len(decisions))


def table_row(experiment: Experiment, measurements: Sequence[Measurement]) -> str:
    variant = ", ".join(filter(None, (*experiment.options.values(), experiment.remark)))
    name = f"`{experiment.test}`" + (f" ({variant})" if variant else "")
    return f"| {' | '.join([name, *map(str, measurements)])} |"


def method_text() -> str:
    slow = " and ".join(f"`{each.test}`" for each in SPECIAL if each.trials == SLOW_TRIALS)
    return (
        f"Rates are in per cent, each from {TRIALS:,} data sets, so their standard error is about "
        f"{100 * standard_error(TRIALS):.1f}.\nThe slow {slow} get {SLOW_TRIALS}, with a standard error of "
        f"{100 * standard_error(SLOW_TRIALS):.1f}.\nA rate more than {DOUBTFUL} standard errors above {100 * ALPHA:g} "
        f"is measured afresh on {CLOSER_LOOK} times as many, and is bold if it lies {STANDARD_ERRORS} above."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="*", help="measure only these again, and keep the other rates")
    wanted = parser.parse_args().tests
    headings = [f"n = {size}{', ties' * tied}" for size, tied in CASES]
    rows = [f"| Test | {' | '.join(headings)} |", f"|---{'|--:' * len(headings)}|"]
    for test, alike in groupby(experiments(), lambda experiment: experiment.test):
        if wanted and test not in wanted:
            rows += [row for row in read_table("tests") if row.startswith(f"| `{test}`")]
            continue
        for experiment in alike:
            measurements = [measure(experiment, size, tied, experiment.trials) for size, tied in CASES]
            rows.append(table_row(experiment, measurements))
            print(rows[-1], flush=True)
    write_table("tests", [method_text(), "", *rows])


if __name__ == "__main__":
    main()
