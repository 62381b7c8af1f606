"""The tables and figures of a paper, and which of them the section has room for."""

from dataclasses import dataclass, field, replace
from typing import Self

from tacostat.document import Figure, Table
from tacostat.reports.paper import checks
from tacostat.reports.paper.by_problem import results_table, run_tally_table, run_tests_table
from tacostat.reports.paper.figures import diagrams, grid
from tacostat.reports.paper.measures import Measure, measures
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.summary import standing_tables, summary_table

# What a table may hold and still go in the section beside the one that leads it.
_ROWS_OF_A_CHECK = 14
_LINES_OF_RUN_TESTS = 36
_ROWS_OF_RESULTS, _COLUMNS_OF_RESULTS = 34, 8


@dataclass(kw_only=True)
class Exhibits:
    """None, or empty, where the plan does not call for one."""

    summary: Table
    diagrams: list[Figure]
    grid: Figure | None
    results: list[Table]
    failures: list[Table]
    measures: list[Measure]
    design: Table | None
    reruns: Table | None
    groups: Table | None = None
    customary: Table | None = None
    standing: list[Table] = field(default_factory=list)
    run_tests: Table | None = None
    verdicts: Table | None = None
    omnibus: Table | None = None
    robustness: Table | None = None
    trace: Table | None = None
    in_section: list[Table | Figure] = field(default_factory=list)

    @classmethod
    def of(cls, plan: Plan) -> Self:
        by_runs = [setting for setting in plan.tabled if setting.basis == "runs" or plan.goes_by_problem]
        run_tests = run_tests_table(plan, by_runs) if by_runs else None
        if run_tests is None or not plan.goes_by_problem:
            summary = summary_table(plan)
        elif _is_too_long(plan, run_tests) and plan.tabled[0].run_tests:
            summary = run_tally_table(plan)
        else:
            summary, run_tests = replace(run_tests, id="summary"), None
        failures = list(filter(None, (checks.lost_runs_table(plan, setting) for setting in plan.lead_first)))
        exhibits = cls(
            summary=summary,
            run_tests=run_tests,
            diagrams=diagrams(plan),
            grid=grid(plan),
            results=[results_table(plan, setting) for setting in plan.tabled if len(setting.comparison.problems) > 1],
            # The metrics of one experiment mostly share their failures.
            failures=list({str(table.data): table for table in reversed(failures)}.values())[::-1],
            measures=measures(plan),
            design=checks.design_table(plan),
            reruns=checks.reruns_table(plan),
            verdicts=checks.verdict_table(plan) if len(plan.tabled) < len(plan.settings) else None,
        )
        if not plan.goes_by_problem:
            exhibits._add_checks(plan)
        exhibits._fill_section(plan)
        return exhibits

    def _add_checks(self, plan: Plan) -> None:
        across = [setting for setting in plan.tabled if setting.basis != "runs"]
        self.customary = checks.customary_table(plan, across) if across else None
        self.groups = checks.groups_table(plan, plan.lead)
        self.omnibus, self.robustness = checks.omnibus_table(plan), checks.robustness_table(plan)
        # The summary shows the headlines in full, unless it has only a column for each.
        is_brief = len(self.summary.index) < sum(len(setting.comparison.algorithms) for setting in plan.headlines)
        unshown = [setting for setting in across if setting not in plan.headlines]
        settings = unshown + plan.headlines * (is_brief or (len(plan.rivals) == 1 and bool(unshown)))
        self.standing = standing_tables(plan, settings) if settings else []
        if len(plan.trace) > 1:
            self.trace = checks.trace_table(plan)

    def _fill_section(self, plan: Plan) -> None:
        small = [table for table in (*self.failures[:1], self.groups) if table and len(table.index) <= _ROWS_OF_A_CHECK]
        if self.customary and len(plan.rivals) > 1 and len(self.customary.index) <= _ROWS_OF_A_CHECK:
            small.append(self.customary)
        results = [
            table
            for table in self.results * (len(self.results) == 1 and not plan.goes_by_problem)
            if len(table.index) <= _ROWS_OF_RESULTS and len(table.columns) <= _COLUMNS_OF_RESULTS
        ]
        self.in_section = [self.summary, *self.diagrams[:1], *results, *small, *filter(None, [self.grid])]

    @property
    def supplement(self) -> dict[str, list[Table | Figure]]:
        """What the section has no room for, by heading."""
        tests = (*self.standing, self.verdicts, self.run_tests, self.customary, self.omnibus, self.robustness)
        parts: dict[str, tuple[Table | Figure | None, ...]] = {
            "Results on each problem": tuple(self.results),
            "Tests and checks": (*tests, *self.diagrams, self.groups, self.trace),
            "Further measures": tuple(table for measure in self.measures for table in (measure.table, measure.detail)),
            "The experiment": (self.design, *self.failures, self.reruns),
        }
        placed = set(map(id, self.in_section))
        left = {title: [item for item in items if item and id(item) not in placed] for title, items in parts.items()}
        return {title: items for title, items in left.items() if items}


def _is_too_long(plan: Plan, run_tests: Table) -> bool:
    """Whether the tests of several problems, each under its heading, are better counted than listed."""
    headings = sum(len(setting.comparison.problems) for setting in plan.settings)
    return headings > 1 and len(run_tests.index) + headings > _LINES_OF_RUN_TESTS
