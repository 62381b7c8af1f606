"""The runtime distribution (ECDF): the share of targets reached along the budget, overall and by group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from propcache.api import cached_property

from tacostat.analyses.comparison import Mask
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.milestones import lead_finding, milestone_axis, moment_text
from tacostat.analyses.targets.linking import SHORTFALL
from tacostat.analyses.targets.profiles import leaders_text
from tacostat.analyses.targets.progress import LOG_FORMATS, Progress
from tacostat.benchmarks.suites import shipped
from tacostat.document import Body, Figure, Finding, Style, Table
from tacostat.document.figure import Grid, Lines, Panel, Series
from tacostat.document.prose import counted, listing
from tacostat.results import function_number
from tacostat.stats.profiles import ERROR_TARGETS, RANGE_TARGETS, targets_met
from tacostat.stats.ties import Floats
from tacostat.work_budget import checkpoint

_GUIDE = "Higher is better. It rewards every order of magnitude gained, on easy and hard problems alike."
_BBOB_GROUPS = ((1, 5), (6, 9), (10, 14), (15, 19), (20, 24))
_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Distribution:
    """It covers the problems that every algorithm has, of which there must be one."""

    progress: Progress

    @cached_property
    def _met(self) -> Floats:
        """Each point's share of the targets."""
        progress = self.progress
        targets = ERROR_TARGETS if progress.are_errors else RANGE_TARGETS
        return targets_met(progress.distances(progress.curves.values), targets)

    @cached_property
    def _spans(self) -> Floats:
        """[first or last, algorithm]: the steps between which each algorithm has a share."""
        progress, curves = self.progress, self.progress.curves
        firsts = np.fmin.reduce(progress.by_run(curves.steps[curves.starts[:-1]]), axis=(1, 2))
        budgets = progress.algorithm_budgets(progress.hits(None))
        return np.nan_to_num([firsts, np.fmax.reduce(budgets, axis=1)], nan=curves.lengths.max())

    def shares(self, steps: Sequence[float] | Floats, problems: Mask) -> Floats:
        """Give the per cent of targets reached, as [step, algorithm]; NaN outside an algorithm's own budget."""
        curves, at = self.progress.curves, np.asarray(steps, dtype=np.float64)[:, None]
        order = np.argsort(at[:, 0])
        # Each point adds its change from the first step that is not before it.
        changes = np.diff(self._met, prepend=0)
        changes[curves.starts[:-1]] = self._met[curves.starts[:-1]]
        checkpoint()
        curve_of_point = np.repeat(np.arange(len(curves)), np.diff(curves.starts))
        cells = curve_of_point * (len(at) + 1) + at[order, 0].searchsorted(curves.steps)
        by_curve = np.bincount(cells, changes, len(curves) * (len(at) + 1)).reshape(len(curves), -1)[:, :-1]
        shares = np.empty((len(at), len(self._spans[0])))
        shares[order] = np.round(100 * (self.progress.mean_weights(problems) @ by_curve).cumsum(axis=1).T, 10)
        return np.where((at >= self._spans[0]) & (at * (1 - SHORTFALL) <= self._spans[1]), shares, np.nan)

    @cached_property
    def _is_logarithmic(self) -> bool:
        steps = self.progress.curves.steps
        return bool(0 < 100 * steps.min() <= steps.max() and self.progress.only_improves and steps.max() > 100)

    @cached_property
    def steps(self) -> Floats:
        """The steps that the curves are drawn at: the recorded ones, or of many an even choice."""
        recorded = np.union1d(self.progress.curves.steps, self._spans[1])
        if len(recorded) <= _MOST_STEPS:
            return recorded
        even = (np.geomspace if self._is_logarithmic else np.linspace)(recorded[0], recorded[-1], _MOST_STEPS)
        return np.union1d(recorded[recorded.searchsorted(even * (1 - 1e-12))], self._spans[1])

    @property
    def caption(self) -> str:
        progress = self.progress
        rule = "51 target errors from 1e2 to 1e-8"
        if not progress.are_errors:
            rule = "51 targets on each problem, from the worst run to within 1e-5 of the way to the best"
        falls = " A run counts by its value at each point, so a curve can fall." * (not progress.only_improves)
        return (
            f"Per cent of targets reached, over all runs on {counted(int(progress.complete.sum()), 'problem')}: "
            f"{rule}, evenly spaced on a logarithmic scale.{falls}"
        )

    def table(self) -> Table:
        """Tabulate the shares at the milestones."""
        progress = self.progress
        shares = self.shares(progress.milestones or [0], progress.complete)
        return Table(
            id="targets",
            title="Targets reached",
            caption=f"{self.caption} The highest of each row is marked.",
            guide=_GUIDE,
            scope=progress.scope,
            stub=milestone_axis(progress.scope),
            index=[f"{milestone:.12g}" for milestone in progress.milestones] or ["Final"],
            columns=progress.cube.algorithms,
            data=shares.tolist(),
            style=Style.PERCENT,
            marks=best_marks(is_best(-np.nan_to_num(shares, nan=-1)) & (shares > 0)),
        )

    def findings(self) -> list[Finding]:
        """Say who has reached the most at the largest budget that all had, and where the lead changes."""
        progress, names = self.progress, self.progress.cube.algorithms
        shares = self.shares(self.steps, progress.complete)
        known = np.count_nonzero(~np.isnan(shares), axis=1)
        shared = np.flatnonzero(known == known.max())
        by = f" by {moment_text(progress.scope, float(self.steps[shared[-1]]))}" * bool(progress.milestones)
        found = [Finding(f"Most targets reached{by}: {leaders_text(names, shares[shared[-1]])}.", progress.scope)]
        # Until every run has its first record, a lead shows only who logged first.
        curves = progress.curves
        shared = shared[self.steps[shared] >= curves.steps[curves.starts[:-1]].max()]
        if len(names) > 1 and len(shared) > 1:
            moments = [moment_text(progress.scope, step) for step in self.steps[shared].tolist()]
            losses = -np.nan_to_num(shares[shared], nan=-1)
            found.append(Finding(lead_finding(names, moments, losses, "targets reached"), progress.scope))
        return found if len(names) > 1 else []

    def figure(self) -> Figure:
        """Plot the distribution over all problems."""
        return Figure(
            id="target-curves",
            title="Targets reached",
            caption=self.caption,
            guide=_GUIDE,
            scope=self.progress.scope,
            plot=lambda: self._plot(self.progress.complete),
        )

    def group_figure(self) -> Figure | None:
        """Plot it for each group of problems; None where there are not two groups."""
        groups = {
            name: kept for name, own in _groups(self.progress).items() if (kept := own & self.progress.complete).any()
        }
        if len(groups) < 2:
            return None
        return replace(
            self.figure(),
            id="target-curves-by-group",
            title="Targets reached, by group of problems",
            plot=lambda: Grid(panels=[Panel(name, self._plot(problems)) for name, problems in groups.items()]),
        )

    def _plot(self, problems: Mask) -> Lines:
        shares = self.shares(self.steps, problems).T
        return Lines(
            series=[
                Series(name=name, x=self.steps[~np.isnan(own)].tolist(), y=own[~np.isnan(own)].tolist())
                for name, own in zip(self.progress.cube.algorithms, shares, strict=True)
            ],
            x_label=milestone_axis(self.progress.scope),
            y_label="Targets reached (%)",
            x_scale="log" if self._is_logarithmic else "linear",
            joined="step",
        )


def add_distribution(body: Body, progress: Progress) -> None:
    """Add the table, the findings and the figures."""
    if not progress.complete.any():
        body.notes.append("Targets are not counted: no problem has results for every algorithm.")
        return
    if lacking := list(compress(progress.cube.problems, ~progress.complete)):
        body.notes.append(f"Left out of the shares and means over problems: {listing(lacking, limit=30)}.")
    distribution = Distribution(progress)
    body.tables.append(distribution.table())
    body.findings += distribution.findings()
    if len(distribution.steps) > 1:
        body.figures += filter(None, [distribution.figure(), distribution.group_figure()])


def _groups(progress: Progress) -> dict[str, Mask]:
    """Give the benchmark's groups of problems, or for logs of BBOB's 24 functions its five."""
    results, problems = progress.study.results, progress.cube.problems
    if benchmark := shipped().get(results.benchmark or ""):
        return {name: np.isin(problems, members) for name, members in benchmark.protocol.groups.items()}
    numbers = np.array([function_number(name) or 0 for name in problems])
    if results.layout not in LOG_FORMATS or not progress.are_errors or numbers.min() < 1 or numbers.max() > 24:
        return {}
    return {f"F{first:02d}–F{last:02d}": (first <= numbers) & (numbers <= last) for first, last in _BBOB_GROUPS}
