"""Which analyses a paper gets. The choice rests on the shape of the data, never on a result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self, TypeVar

import numpy as np
from propcache.api import cached_property

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.control import comparisons_with
from tacostat.analyses.pairs.effects import Effect, effects_on_runs
from tacostat.analyses.pairs.fragility import Fragility, fragility_of
from tacostat.analyses.pairs.signed_ranks import SignedRanks, problems_needed, signed_ranks_of
from tacostat.analyses.pooled import Pooled
from tacostat.analyses.runs.resampling import overlap_of
from tacostat.analyses.runs.tests import RunTests, has_runs, run_tests_of
from tacostat.analyses.study import Study, by_milestone
from tacostat.benchmarks.declaration import Benchmark
from tacostat.benchmarks.suites import shipped
from tacostat.document import Scope, Table
from tacostat.reports.paper.options import PaperOptions
from tacostat.reports.paper.setting import Basis, Setting
from tacostat.results import Design, Source

Item = TypeVar("Item")

_RUN_NOUNS = {"independent": "run", "folds": "fold", "resamples": "resample"}
_MILESTONES_TABLED = 5
_MILESTONES_DRAWN = 25


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    study: Study
    options: PaperOptions
    proposal: str
    settings: list[Setting]
    tabled: list[Setting]
    """Those that get tables of their own: all but most of a long series of milestones."""
    headlines: list[Setting]
    """One for each metric: over all its dimensions if it has several, at the last milestone."""
    shares: int
    """How many verdicts share α equally, so that the chance of any false claim in the whole paper is at most α."""

    @classmethod
    def of(cls, study: Study, options: PaperOptions) -> Self:
        proposal, named = study.proposal(options.control), options.control is not None
        comparisons = comparisons_with(study, proposal, for_claims=True)
        series = [run for _, run in by_milestone(comparisons)]
        finals = [[run[-1] for run in runs] for _, runs in groupby(series, lambda run: run[0].scope.metric)]
        heads = [Pooled.of(parts, study.results.algorithms) if len(parts) > 1 else parts[0] for parts in finals]
        pools: list[Comparison] = [head for head in heads if isinstance(head, Pooled)]

        def has_enough_problems(comparison: Comparison, shares: int) -> bool:
            own, count = comparison.index_of(proposal), len(comparison.algorithms)
            tests = count - 1 if named else count * (count - 1) // 2
            return bool(np.delete(comparison.shared[own], own).max() >= problems_needed(tests, options.alpha / shares))

        tested_pools = [pool for pool in pools if has_enough_problems(pool, len(comparisons) + len(pools))]
        shares = len(comparisons) + len(tested_pools)
        across = {c for c in comparisons if has_enough_problems(c, shares)}.union(tested_pools)
        tabled = dict.fromkeys(c for run in series for c in evenly_spaced(run, _MILESTONES_TABLED))

        with_runs = [c for c in comparisons if (c in tabled or c not in across) and has_runs(c, c.index_of(proposal))]
        if study.figures_only:
            with_runs = []
        tested = run_tests_of(
            study,
            with_runs,
            proposal,
            named=named,
            alpha=options.alpha,
            method=options.method,
            test_share=options.test_share,
        )
        run_tests = dict(zip(with_runs, tested, strict=True))
        settings = {
            ranks.comparison: _setting(
                ranks, proposal, options, shares, run_tests.get(ranks.comparison), across=ranks.comparison in across
            )
            for ranks in signed_ranks_of([*comparisons, *pools], options.method)
        }
        return cls(
            study=study,
            options=options,
            proposal=proposal,
            settings=[settings[comparison] for comparison in comparisons],
            tabled=[settings[comparison] for comparison in tabled],
            headlines=[settings[head] for head in heads],
            shares=shares,
        )

    @property
    def level(self) -> float:
        """The adjusted p-value at which a difference is significant."""
        return self.options.alpha / self.shares

    @property
    def design(self) -> Design:
        return self.study.results.design

    @property
    def run_noun(self) -> str:
        return _RUN_NOUNS[self.design]

    def run_effects(self, tests: RunTests, rival: int) -> list[Effect]:
        """Estimate the proposal's gain over a rival on each problem."""
        rho = overlap_of(self.study, tests.comparison, self.options.test_share).rho if tests.paired else None
        return effects_on_runs(tests.comparison, tests.control, rival, 1 - self.options.alpha, rho)

    @property
    def pools(self) -> list[Setting]:
        return [setting for setting in self.headlines if setting.is_pooled]

    @cached_property
    def lead(self) -> Setting:
        """The headline that the text opens with, and that the diagram shows."""
        return next((setting for setting in self.headlines if setting.basis == "problems"), self.headlines[0])

    @property
    def lead_first(self) -> list[Setting]:
        """The headlines, from the lead on."""
        return sorted(self.headlines, key=lambda setting: setting is not self.lead)

    @cached_property
    def featured(self) -> Setting:
        """The setting whose problems are drawn: the lead's metric at its largest dimension."""
        return self.settings_of(self.lead)[-1]

    def settings_of(self, headline: Setting) -> list[Setting]:
        return [setting for setting in self.settings if setting.scope.metric == headline.scope.metric]

    @cached_property
    def goes_by_problem(self) -> bool:
        """Whether the paper speaks of single problems, since they are too few to speak of all."""
        if self.lead.basis == "problems" or any(setting.basis == "problems" for setting in self.settings):
            return False
        return any(setting.basis == "runs" for setting in self.settings) or len(self.lead.comparison.problems) == 1

    @cached_property
    def fragilities(self) -> dict[Setting, Fragility]:
        """How the tested headlines stand up to single changes."""
        found = {}
        for setting in (setting for setting in self.headlines if setting.basis == "problems"):
            control = setting.verdicts.control
            fragility = fragility_of(setting.ranks, self.level, control, setting.proposal)
            has_medians = any(part.comparison.cube.counts.max() > 2 for part in self.settings_of(setting))
            found[setting] = fragility if has_medians else replace(fragility, other_aggregate=None)
        return found

    @cached_property
    def trace(self) -> list[Comparison]:
        """The featured setting along the milestones at which it has the same algorithms and problems."""
        final = self.featured.comparison
        parts = self.study.slices_up_to(final.cube.slice)[:-1]
        earlier = (replace(self.study.comparison(p), pairwise=True) for p in evenly_spaced(parts, _MILESTONES_DRAWN))
        return [*(c for c in earlier if c.algorithms == final.algorithms and {*c.problems} == {*final.problems}), final]

    @property
    def benchmark(self) -> Benchmark | None:
        """The standard benchmark that the results follow, if any."""
        return shipped().get(self.study.results.benchmark or "")

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each problem's group, where the benchmark has groups."""
        groups = self.benchmark.protocol.groups if self.benchmark else {}
        return {problem: name.replace("-", " ") for name, problems in groups.items() for problem in problems}

    @cached_property
    def rivals(self) -> list[str]:
        """In the order of the tables."""
        compared = {name for setting in self.settings for name in setting.rivals}
        given = dict.fromkeys([*self.options.algorithm, *self.study.results.algorithms])
        names = self.options.in_order(given, self.lead.comparison)
        return [name for name in names if name in compared]

    @property
    def algorithms(self) -> list[str]:
        """In the order of the tables."""
        first = self.options.proposal_column == "first"
        return [self.proposal, *self.rivals] if first else [*self.rivals, self.proposal]

    def algorithms_in(self, comparison: Comparison) -> dict[str, int]:
        """Give a comparison's algorithms and their indices, in the order of the tables."""
        index = {name: number for number, name in enumerate(comparison.algorithms)}
        return {name: index[name] for name in self.algorithms if name in index}

    def in_order(self, table: Table) -> Table:
        """Put a table with a column for each algorithm in the paper's order."""
        return replace(table, proposal=table.columns.index(self.proposal)).in_order(self.algorithms)

    def rivals_in(self, setting: Setting) -> list[str]:
        return [name for name in self.rivals if name in setting.rivals]

    @property
    def without_runs(self) -> list[str]:
        return list(dict.fromkeys(name for setting in self.settings for name in setting.without_runs))

    @cached_property
    def sources(self) -> dict[str, Source]:
        """Of the stored algorithms that are compared."""
        compared = {self.proposal, *self.rivals}
        return {name: source for name, source in self.study.results.sources.items() if name in compared}

    @cached_property
    def axes(self) -> list[str]:
        """Those in which the settings differ. A last milestone that differs by dimension is not one."""
        axes = ["metric", "dimension", *["milestone"] * (self.options.milestone.casefold() == "all")]
        return [axis for axis in axes if len({getattr(setting.scope, axis) for setting in self.settings}) > 1]

    @property
    def setting_noun(self) -> str:
        return self.axes[0] if len(self.axes) == 1 else "setting"

    def own_scope(self, setting: Setting) -> Scope:
        """Keep of a setting's scope only what tells it from the others."""
        own = {axis: getattr(setting.scope, axis) for axis in self.axes}
        return Scope(**own, milestone_unit=setting.scope.milestone_unit)


def evenly_spaced(items: Sequence[Item], count: int) -> list[Item]:
    """Pick at most so many items, the first and the last among them."""
    return [items[index] for index in np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def _setting(
    ranks: SignedRanks, proposal: str, options: PaperOptions, shares: int, run_tests: RunTests | None, *, across: bool
) -> Setting:
    index, level = ranks.comparison.index_of(proposal), options.alpha / shares
    basis: Basis = "problems" if across else "runs" if run_tests else "none"
    control = None if options.control is None else index
    ranks = replace(ranks, customary_control=control)
    return Setting(
        comparison=ranks.comparison,
        proposal=index,
        basis=basis,
        ranks=ranks,
        verdicts=ranks.verdicts(level, control=control),
        run_tests=replace(run_tests, family="whole table", alpha=level) if run_tests and not across else run_tests,
        confidence=1 - options.alpha,
    )
