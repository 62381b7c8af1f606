"""The runs against one target: success rates, expected running times, and the area over the curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.milestones import moment_text
from tacostat.analyses.phrases import capitalised, holders_text
from tacostat.analyses.targets.linking import SHORTFALL
from tacostat.analyses.targets.progress import Progress, number_text
from tacostat.document import Style, Table
from tacostat.document.prose import counted
from tacostat.stats.runtimes import expected_runtimes, success_rates
from tacostat.stats.ties import Floats

_STEP_NOUNS = {"evaluations": "evaluations", "percent": "per cent of the budget"}
_ERROR_LADDER = (1e2, 1e1, 1.0, 1e-1, 1e-2, 1e-3, 1e-5, 1e-7, 1e-8)


@dataclass(frozen=True, eq=False)
class Runtimes:
    progress: Progress
    target: float | None = None
    """In the data's units. By default it suits the values: see `Progress.thresholds`."""

    @cached_property
    def target_text(self) -> str:
        return self.progress.thresholds(self.target)[1]

    @cached_property
    def hits(self) -> Floats:
        """Each run's step at the target, however long it ran."""
        return self.progress.hits(self.target)

    @cached_property
    def budgets(self) -> Floats:
        """[problem]: the budget that all algorithms had."""
        return self.progress.budgets(self.hits)

    @cached_property
    def timely_hits(self) -> Floats:
        """The hits within that budget."""
        return self._timely(self.hits)

    def _timely(self, hits: Floats) -> Floats:
        return np.where(hits > self.budgets[:, None], np.inf, hits)

    @cached_property
    def areas(self) -> Floats:
        """[problem, algorithm]: the mean of the runs' areas."""
        return self.progress.comparison(self.progress.areas(self.budgets), "max").cube.means.T

    @property
    def area_name(self) -> str:
        return (
            "area over the convergence curve (AOCC)" if self.progress.are_errors else "normalised area under the curve"
        )

    @property
    def budget_text(self) -> str:
        """Name the budget that all had, such as "2,000 evaluations"."""
        if np.ptp(self.budgets) > 0:
            return f"each problem's own budget, from {self.budgets.min():,.12g} to {self.budgets.max():,.12g}"
        moment = moment_text(self.progress.scope, float(self.budgets[0]))
        return f"the budget up to {moment}" if self.progress.scope.milestone_unit in (None, "iterations") else moment

    def time_comparison(self) -> Comparison:
        """Compare the steps to the target, on the problems where any run reaches it. A miss is the worst result."""
        comparison = self.progress.comparison(self.timely_hits, "min")
        everyone = np.ones(len(comparison.algorithms), dtype=bool)
        return comparison.select(everyone, np.asarray(np.isfinite(self.timely_hits).any(axis=(0, 2))))

    def area_comparison(self) -> Comparison:
        """Compare the runs' areas."""
        return self.progress.comparison(self.progress.areas(self.budgets, for_claims=True), "max")

    def ert_table(self) -> Table:
        """Tabulate the expected running times."""
        progress = self.progress
        # A run that failed before it recorded anything is charged the whole budget.
        lengths = progress.by_run(progress.curves.lengths)
        erts = expected_runtimes(self.hits, np.where(np.isnan(lengths), self.budgets[:, None], lengths)).T
        noun = _STEP_NOUNS.get(progress.scope.milestone_unit or "", "steps")
        return self._by_problem(
            "ert",
            "Expected running time",
            f"The {noun} that all runs spent until they reached the target or ended, over the number that reached it. "
            f"The target is {self.target_text}; ∞ means that no run reached it. The lowest of each row is marked.",
            "It is the mean cost of reaching the target if failed runs are restarted. Where few runs succeed it is "
            "rough, so read it beside the success rates.",
            erts,
            erts,
            Style.VALUE,
        )

    def success_table(self) -> Table:
        """Tabulate the success rates."""
        rates = self._with_mean(100 * success_rates(self.hits).T)
        return self._by_problem(
            "success",
            "Success rate",
            f"Per cent of the runs that reach the target, {self.target_text}. The highest of each row is marked.",
            "A run counts however late it succeeds, so an algorithm with a larger budget has an advantage here.",
            rates,
            np.where(rates > 0, -rates, np.inf),
            Style.PERCENT,
        )

    def area_table(self) -> Table:
        """Tabulate the mean areas."""
        areas = self._with_mean(self.areas)
        height = "the error on a logarithmic scale, from 0 at 1e8 to 1 at 1e-8"
        if not self.progress.are_errors:
            height = "the value, from 0 at the worst recorded on the problem to 1 at the best"
        return self._by_problem(
            "aocc",
            capitalised(self.area_name),
            f"The mean over the runs, and over {self.budget_text}, of {height}. The highest of each row is marked.",
            "It rewards being good early as well as late, and needs no target.",
            areas,
            -areas,
            Style.FIXED,
        )

    def ladder_table(self) -> Table:
        """Tabulate the success rates at a ladder of target errors, within the budget that all had."""
        progress = self.progress
        rates = 100 * success_rates(self._timely(np.array(list(map(progress.hits, _ERROR_LADDER)))))
        means = rates[..., progress.complete].mean(axis=2)
        return Table(
            id="success-by-target",
            title="Success rate by target",
            caption=f"Per cent of the runs that reach each error within {self.budget_text}, as the mean over "
            f"{counted(int(progress.complete.sum()), 'problem')}. The highest of each row is marked.",
            guide="The option target gives the running times and the tests for any of these.",
            scope=progress.scope,
            stub="Target",
            index=list(map(number_text, _ERROR_LADDER)),
            columns=progress.cube.algorithms,
            data=means.tolist(),
            style=Style.PERCENT,
            marks=best_marks(is_best(-means) & (means > 0)),
        )

    def findings(self) -> list[str]:
        """Say who reaches the target most often, and who has the largest area."""
        names, complete = self.progress.cube.algorithms, self.progress.complete
        if not complete.any():
            return []
        rates = 100 * success_rates(self.timely_hits)[:, complete].mean(axis=1)
        areas = self.areas[complete].mean(axis=0)
        alone, within = len(names) == 1, f"within {self.budget_text}"
        if not rates.any():
            success = f"No run reaches it {within}."
        elif np.ptp(rates) == 0:
            success = f"{names[0] if alone else 'Every algorithm'} reaches it in {rates[0]:.1f}% of its runs {within}."
        else:
            success = f"{holders_text(names, is_best(-rates))} the highest success rate {within}: {rates.max():.1f}%."
        largest = f"{holders_text(names, is_best(-areas))} {'a' if alone else 'the largest'} mean {self.area_name}"
        return [f"The target is {self.target_text}. {success}", f"{largest}: {areas.max():.3f}."]

    def notes(self) -> list[str]:
        """Say what the budgets and the kind of curve mean for the numbers."""
        progress, notes = self.progress, []
        if (progress.algorithm_budgets(self.hits) * (1 - SHORTFALL) > self.budgets).any():
            where = f" at {progress.scope.label}" * bool(progress.scope.dimension)
            notes.append(
                f"The algorithms' budgets differ{where}. ERT and the success rates count whole runs; the findings, "
                f"areas and tests stop at what all had: {self.budget_text}."
            )
        at_end = progress.by_run(progress.meets(self.target)[progress.curves.starts[1:] - 1])
        if relapses := int(np.count_nonzero(np.isfinite(self.hits) & (at_end == 0))):
            notes.append(
                f"These curves are not a best so far: {relapses:,} of the {np.isfinite(self.hits).sum():,} runs that "
                "reach the target end short of it. Times count the first arrival, and areas each value as recorded."
            )
        if not progress.curves.best_so_far.all():
            notes.append(
                "Each recorded value holds until the next. So times to a target are rounded up to a recorded step, and "
                "a run's very last value adds nothing to its area."
            )
        return notes

    def _with_mean(self, rows: Floats) -> Floats:
        complete = self.progress.complete
        return np.vstack([rows, rows[complete].mean(axis=0)]) if complete.any() else rows

    def _by_problem(
        self, table_id: str, title: str, caption: str, guide: str, rows: Floats, losses: Floats, style: Style
    ) -> Table:
        cube = self.progress.cube
        footer: Sequence[Style] = [style] * (len(rows) - len(cube.problems))
        return Table(
            id=table_id,
            title=title,
            caption=caption,
            guide=guide,
            scope=self.progress.scope,
            stub="Problem",
            index=[*cube.problems, *["Mean"] * len(footer)],
            columns=cube.algorithms,
            data=rows.tolist(),
            style=style,
            footer=footer,
            marks=best_marks(is_best(np.where(np.isnan(losses), np.inf, losses)) & np.isfinite(losses)),
        )
