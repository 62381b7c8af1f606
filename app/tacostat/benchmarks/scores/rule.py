"""What a score is computed from, and what it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.recoding import laid_out
from tacostat.errors import InputError
from tacostat.results import Cube, Direction, Results, Slice
from tacostat.results.names import list_names
from tacostat.stats.ties import Floats


@dataclass(frozen=True, kw_only=True)
class Contest:
    """Algorithms that all have a value on these problems, in each of these slices: one per dimension."""

    protocol: Protocol
    results: Results
    algorithms: tuple[str, ...]
    problems: tuple[str, ...]
    values: Mapping[Slice, Floats]
    """Each cell's mean, as [problem, algorithm]."""
    ranks: Floats
    """[slice and problem, algorithm], by the reports' rules on ties and failures. A competition has its own."""
    direction: Direction
    gaps_fail: bool
    """Whether the user said that the missing runs failed."""

    def runs(self, part: Slice, width: int | None = None) -> Floats:
        """Return any slice as [problem, algorithm, run], with failed runs the worst, cut or padded to `width` runs."""
        if part not in self.results.slices:
            return np.full((len(self.problems), len(self.algorithms), width or 0), np.nan)
        cube = Cube.of(self.results, part)
        # A blank at an earlier milestone, or among the counts of evaluations, is only a missing record.
        gaps_fail = self.gaps_fail and part in self.values
        ranked = cube.with_worst(cube.failed | cube.gaps if gaps_fail else cube.failed, self.direction)
        return laid_out(ranked, self.algorithms, self.problems, width).values.swapaxes(0, 1)

    def trials(self, part: Slice) -> Floats:
        """Return `runs` for a score that sets run against run, refusing an algorithm with only single values."""
        values = self.runs(part)
        if (single := np.count_nonzero(~np.isnan(values), axis=2).max(axis=0) == 1).any():
            raise InputError(
                "This score sets run against run, and there is only one value on each problem for "
                f"{list_names(np.array(self.algorithms)[single])}. Upload every run, or use the ranking report, "
                "which needs only means."
            )
        return values


@dataclass(frozen=True)
class Column:
    """One number per algorithm."""

    name: str
    values: Floats
    kind: Literal["value", "fixed", "count"] = "fixed"


@dataclass(frozen=True)
class Scores:
    parts: list[Column]
    total: Column
    notes: list[str] = field(default_factory=list)
    departures: list[str] = field(default_factory=list)
    """How the data falls short of what the official score needs."""


def scaling_notes(contest: Contest, trials: Floats, runs: int) -> list[str]:
    """Name the algorithms whose points were scaled because they do not have the protocol's number of runs."""
    uneven = np.array(contest.algorithms)[(np.count_nonzero(~np.isnan(trials), axis=2) != runs).any(axis=0)]
    note = f"The wins of {list_names(sorted(uneven))} were scaled to the protocol's {runs} runs on each problem."
    return [note] if len(uneven) else []


@dataclass(frozen=True, kw_only=True)
class ScoreRule:
    title: str
    method: str
    """How it is computed, for a caption."""
    compute: Callable[[Contest], Scores]
    best: Direction = "max"
    official: bool = True
    decimals: int = 3
    """Shown unless the user sets a precision. Half points need one."""
    by_milestone: bool = False
    """Whether every milestone has an official score, or only the end of the budget."""
    published_columns: tuple[str, ...] = ()
    """The published figures that are shown. Each entry's last figure is its total, which gives its place."""
    published: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The organisers' own figures, by entry: a quotation, never an input."""
    discrepancy: str = ""
    """Why the published figures differ from the recomputed ones."""
