"""Times with a limit: the problems solved, penalised means, the virtual best and the cactus plot."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.phrases import holders_text
from tacostat.analyses.study import Study
from tacostat.analyses.targets.cutoff import find_cutoff, with_cutoff
from tacostat.document import Figure, Style, Table
from tacostat.document.figure import Lines, Series
from tacostat.document.prose import counted, ratio_text
from tacostat.errors import InputError
from tacostat.stats.runtimes import penalised_means, shifted_geometric_means, success_rates
from tacostat.stats.ties import Floats

VIRTUAL_BEST = "Virtual best"


@dataclass(frozen=True, eq=False, kw_only=True)
class Times:
    """One slice of times, in which every unsolved run is infinite."""

    tested: Comparison
    """For the tests, under the rules of claims."""
    counted: Comparison
    """For the tables: the problems that all algorithms have, with the gaps that may be failures as unsolved."""
    cutoff: float | None
    """None where every run was solved and the user gave none."""
    penalty: int = 10
    shift: float = 10

    @classmethod
    def of(
        cls, study: Study, comparison: Comparison, cutoff: float | None = None, penalty: int = 10, shift: float = 10
    ) -> Self:
        """Apply the time limit to a comparison for claims. Raises a question where the limit is needed and unknown."""
        if (comparison.cube.values < 0).any():
            raise InputError("This report cannot be made: some times are negative. Mark failed runs with a status.")
        tested = comparison if cutoff is None else with_cutoff(comparison, cutoff, study.notes)
        described = replace(tested.with_gaps_failed if tested.doubted.any() else tested, pairwise=False)
        if tested.doubted.any():
            study.notes.append(
                "In the tables and figures of times, gaps count as unsolved. With missing=skip those keep only the "
                "problems that every algorithm has."
            )
        if not described.problems:
            raise InputError("This report cannot be made: no problem has a time for every algorithm.")
        if cutoff is None:
            results, entries = study.results, study.results.entries(comparison.cube.slice)
            cutoff = find_cutoff(described, results.values[entries][results.failed[entries]])
            if cutoff is not None:
                study.notes.append(f"The time limit was taken to be {cutoff:,.12g}, from the runs that met it.")
        return cls(tested=tested, counted=described, cutoff=cutoff, penalty=penalty, shift=shift)

    @cached_property
    def columns(self) -> dict[str, Floats]:
        """Each algorithm's summaries, by their headings."""
        return self._summaries(self.counted.runs)

    @property
    def penalised(self) -> str:
        """The heading of the penalised mean that ranks the algorithms."""
        return f"PAR{self.penalty}"

    @property
    def leader(self) -> int:
        """The algorithm with the lowest penalised mean."""
        return int(np.argmin(self.columns[self.penalised]))

    @cached_property
    def virtual_best(self) -> Floats:
        """[1, problem, run]: on each problem, the runs of the algorithm with the lowest penalised mean."""
        runs = self.counted.runs
        means = np.nanmean(np.where(np.isinf(runs), self.penalty * (self.cutoff or 0), runs), axis=2)
        return np.take_along_axis(runs, means.argmin(axis=0)[None, :, None], axis=0)

    def _summaries(self, runs: Floats) -> dict[str, Floats]:
        solved, cutoff = success_rates(runs).sum(axis=1), self.cutoff or 0
        return {
            "Solved": solved,
            "Solved (%)": 100 * solved / runs.shape[1],
            **{f"PAR{k}": penalised_means(runs, k * cutoff) for k in dict.fromkeys((self.penalty, 10, 2))},
            "Shifted geometric mean": shifted_geometric_means(runs, cutoff, self.shift),
        }

    def _table(self, columns: dict[str, Floats], **texts: Any) -> Table:
        whole = bool((columns["Solved"] % 1 == 0).all())
        rows = np.column_stack(list(columns.values())).tolist()
        return Table(
            **texts,
            scope=self.counted.scope,
            stub="Algorithm",
            index=self.counted.algorithms,
            columns=list(columns),
            data=[[int(solved) if whole else solved, *rest] for solved, *rest in rows],
            style=[Style.COUNT if whole else Style.FIXED, Style.PERCENT, *[Style.VALUE] * (len(columns) - 2)],
        )

    def solved_table(self) -> Table:
        """Tabulate each algorithm's problems solved, PAR-k and shifted geometric mean."""
        problems = counted(len(self.counted.problems), "problem")
        if self.cutoff is None:
            limit = f"All runs on the {problems} were solved, so each PAR is the mean time."
        else:
            limit = (
                f"Of {problems}, with a time limit of {self.cutoff:,.12g}. PARk is the mean time with each unsolved "
                "run counted as k times the limit; the geometric mean counts it as the limit."
            )
        shares = " A problem counts by the share of its runs that were solved." * bool(self.counted.has_runs.any())
        table = self._table(
            self.columns,
            id="solved",
            title="Problems solved, and times",
            caption=f"{limit}{shares} The shift is {self.shift:g}. The best of each column is marked.",
            guide="PAR10 mostly counts failures, and the shifted geometric mean mostly weighs speed. The shift keeps "
            "very short times from deciding it: choose one that suits your unit.",
        )
        losses = [-values if name.startswith("Solved") else values for name, values in self.columns.items()]
        return replace(table, marks=best_marks(is_best(losses).T))

    def virtual_best_table(self) -> Table:
        """Tabulate the best single algorithm beside the choice of the best one for each problem."""
        runs = np.concatenate([self.counted.runs[[self.leader]], self.virtual_best])
        table = self._table(
            self._summaries(runs),
            id="virtual-best",
            title="The virtual best",
            caption=f"The algorithm with the lowest {self.penalised}, and the virtual best, which takes the best "
            "algorithm on each problem.",
            guide="The difference is the most that choosing an algorithm for each problem could gain.",
        )
        return replace(table, index=[f"Single best ({self.counted.algorithms[self.leader]})", VIRTUAL_BEST])

    def findings(self) -> list[str]:
        """Say who solves the most, who is fastest, and what the virtual best would gain."""
        names, solved, times = self.counted.algorithms, self.columns["Solved"], self.columns[self.penalised]
        total, best = counted(len(self.counted.problems), "problem"), self._summaries(self.virtual_best)
        if len(names) == 1:
            return [f"{names[0]} solves {solved[0]:,.6g} of {total}, with a {self.penalised} of {times[0]:,.5g}."]
        most = f"{holders_text(names, is_best(-solved))} the most solved, with {solved.max():,.6g} of {total}."
        if solved.min() == len(self.counted.problems):
            most = f"Every algorithm solves all {total}."
        sentences = [f"{most} {holders_text(names, is_best(times))} the lowest {self.penalised}, {times.min():,.5g}."]
        if 0 < (ideal := best[self.penalised][0]) < times.min():
            sentences.append(
                f"The virtual best, which picks the best algorithm for each problem, solves {best['Solved'][0]:,.6g}, "
                f"and divides the {self.penalised} by {ratio_text(times.min() / ideal)}."
            )
        return sentences

    def cactus_figure(self) -> Figure:
        """Plot the time that it takes to solve so many problems."""
        return Figure(
            id="cactus",
            title="Cactus plot",
            caption="The time limit within which each algorithm solves so many problems. The virtual best takes the "
            "best algorithm on each problem.",
            guide="Lower and further to the right is better. A curve ends at the number of problems that it solves.",
            scope=self.counted.scope,
            plot=self._cactus,
        )

    def _cactus(self) -> Lines:
        named = list(zip(self.counted.algorithms, self.counted.runs, strict=True))
        if len(named) > 1 and VIRTUAL_BEST not in self.counted.algorithms:
            named.append((VIRTUAL_BEST, self.virtual_best[0]))
        series = []
        for name, runs in named:
            solved = np.isfinite(runs)
            weights = np.broadcast_to(1 / np.count_nonzero(~np.isnan(runs), axis=1, keepdims=True), runs.shape)[solved]
            order = np.argsort(runs[solved])
            series.append(Series(name=name, x=np.cumsum(weights[order]).tolist(), y=runs[solved][order].tolist()))
        return Lines(
            series=series, x_label="Problems solved", y_label="Time", y_scale="auto", joined="smooth", level=self.cutoff
        )
