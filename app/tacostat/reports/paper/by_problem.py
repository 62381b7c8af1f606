"""The tables of the results on each problem, and of the tests of their runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tacostat.analyses.comparison import Comparison, Mask
from tacostat.analyses.decisions import WITHHELD_SIGN
from tacostat.analyses.marks import best_marks
from tacostat.analyses.measure import measure_name
from tacostat.analyses.phrases import capitalised
from tacostat.analyses.runs.tables import in_format, run_signs, said_of
from tacostat.document import Cell, Style, Table
from tacostat.document.prose import counted
from tacostat.document.table import Heading
from tacostat.reports.paper.phrases import against_rivals, heading, level_text
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting
from tacostat.reports.paper.sheet import Column, Entry, Sheet, effect_cells, effect_columns, p_column, signed
from tacostat.reports.paper.signs import signs_text
from tacostat.stats.ties import Floats

_TALLIES = {"+": "Better", "~": "No evidence", "-": "Worse"}


@dataclass(frozen=True)
class Cells:
    """What is shown of each algorithm's runs, as [problem, algorithm]."""

    values: Floats
    spreads: Floats | None
    best: Mask
    name: str
    in_brackets: bool

    def entry(self, row: int, column: int) -> Entry:
        spread = None if self.spreads is None else float(self.spreads[row, column])
        return Entry(float(self.values[row, column]), None, "best" if self.best[row, column] else None, spread)


def cells_of(plan: Plan, comparison: Comparison) -> Cells:
    shown, spreads, choice = in_format(comparison, plan.options.cell_format)
    # A failed run makes a cell infinitely bad, and the least bad of such cells is no winner.
    best = shown.best & (shown.losses < np.inf)
    if not comparison.has_runs.any():
        return Cells(shown.values, None, best, "Result", in_brackets=False)
    name = {"mean-std": "Mean ± SD", "mean-brackets": "Mean (SD)", "median-iqr": "Median (IQR)"}[choice]
    return Cells(shown.values, spreads, best, name, in_brackets=choice != "mean-std")


def results_table(plan: Plan, setting: Setting) -> Table:
    """Tabulate the results with a row for each problem, the signs of the tests and their tally."""
    comparison, tests = setting.comparison, setting.run_tests
    cells, columns = cells_of(plan, comparison), plan.algorithms_in(comparison)
    order, signs = list(columns.values()), np.array(_signs(plan, setting), dtype=object) if tests else None
    if tests and signs is not None:
        withheld = bool(tests.decisions.leads.any())
        footer = {
            sign: [int(np.sum(signs[:, column] == sign)) if column in tests.rivals else None for column in order]
            for sign in _tallies(withheld)
        }
        level = level_text(plan) if setting.basis == "runs" else f"{tests.alpha:g}"
        caption = signs_text(plan, _test_name(plan, tests.tests), level, withheld=withheld)
    else:
        footer = {"Best": cells.best.sum(axis=0)[order].tolist()}
        caption = "Best counts the problems on which an algorithm is best, ties included."
    if hidden := len(comparison.cube.problems) - len(comparison.problems):
        caption += f" Not shown: {counted(hidden, 'problem')} with too few results to compare."
    blanks = [[None] * len(order)] * len(footer)
    measure = measure_name(plan.study.results, comparison)
    groups = [Heading(capitalised(plan.groups.get(name, " ")).strip(), name) for name in comparison.problems]
    return Table(
        id="runs" if tests else "mean",
        title=f"{capitalised(measure) if measure and not comparison.scope.metric else 'Results'} on each problem",
        caption=f"{cells.name} of the {plan.run_noun}s. " * (cells.spreads is not None)
        + caption
        + _failure_text([comparison]),
        guide="A sign compares a rival with your algorithm on one problem. It comes from all the runs, so it can "
        "disagree with the means.",
        scope=comparison.scope,
        stub="Problem",
        index=[*comparison.problems, *footer],
        row_headings=[*groups, *(Heading("", label) for label in footer)] if plan.groups else None,
        columns=list(columns),
        data=[*cells.values[:, order].tolist(), *footer.values()],
        style=comparison.style,
        footer=[Style.COUNT] * len(footer),
        marks=[*best_marks(cells.best[:, order]), *blanks],
        spread=None if cells.spreads is None else [*cells.spreads[:, order].tolist(), *blanks],
        spread_in_brackets=cells.in_brackets,
        signs=None if signs is None else [*signs[:, order].tolist(), *blanks],
        proposal=list(columns).index(plan.proposal),
        decimals=3 if comparison.full_score == 1 else 2,
    )


def run_tests_table(plan: Plan, settings: Sequence[Setting]) -> Table:
    """Tabulate each algorithm's result and the proposal's test against it, in a block for each problem."""
    family = max((setting.run_tests.tests for setting in settings if setting.run_tests), default=0)
    shown = [cells_of(plan, setting.comparison) for setting in settings]
    columns = [Column(f"{plan.run_noun.capitalize()}s", Style.COUNT), Column(shown[0].name, Style.VALUE)]
    if family:
        share = Column("A12" if plan.design == "independent" else "Share won", Style.FIXED)
        columns += [share, *effect_columns(plan, "Difference", Style.VALUE), p_column(family)]
    sheet = Sheet(plan, columns)
    for setting, cells in zip(settings, shown, strict=True):
        comparison, tests = setting.comparison, _test_cells(plan, setting)
        for row, problem in enumerate(comparison.problems):
            group = [problem] * (len(comparison.problems) > 1) + [heading(plan, setting)]
            for name, column in plan.algorithms_in(comparison).items():
                entries: list[Entry | Cell] = [int(comparison.run_counts[column, row]), cells.entry(row, column)]
                sheet.add(", ".join(filter(None, group)), name, [*entries, *tests.get((row, column), [])])
    return sheet.table(
        id="run-tests",
        title=against_rivals(plan),
        caption=(sheet.signs_text(_test_name(plan, family)) if family else "No test was made.")
        + _failure_text([setting.comparison for setting in settings]),
        guide="The share is the chance that a run of your algorithm is the better one; at 0.5 neither is ahead. A "
        "positive difference favours yours. No evidence of a difference does not mean that two algorithms are equal.",
        spread_in_brackets=shown[0].in_brackets,
    )


def run_tally_table(plan: Plan) -> Table:
    """Count the outcomes of the tests of the runs, for each metric over all its problems and settings."""
    subject = plan.proposal if plan.options.plus == "proposal" else "The rival"
    tallies = _tallies(any(s.run_tests is not None and s.run_tests.decisions.leads.any() for s in plan.settings))
    counts = [Column(name, Style.COUNT, subject) for name in tallies.values()]
    sheet = Sheet(plan, [Column("Mean rank", Style.FIXED), *counts])
    for headline in plan.headlines:
        signs: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for setting in plan.settings_of(headline):
            for name, own in zip(setting.comparison.algorithms, zip(*_signs(plan, setting), strict=True), strict=True):
                signs[name].update(own)
        for name, index in plan.algorithms_in(headline.comparison).items():
            rank = Entry(float(headline.comparison.mean_ranks[index]), mark="best" if headline.leaders[index] else None)
            tally = [signs[name][sign] for sign in tallies] * any(signs[name])
            sheet.add(str(headline.scope.metric) * (len(plan.headlines) > 1), name, [rank, *tally])
    return sheet.table(
        id="summary",
        title=against_rivals(plan),
        caption=f"The number of tests with each outcome, at p ≤ {level_text(plan)}.",
        guide="The counts describe these problems. They are not a test of which algorithm is better overall.",
    )


def _tallies(has_withheld: bool) -> dict[str, str]:
    """Name the signs that are counted, in the order of wins, ties and losses."""
    return _TALLIES | ({WITHHELD_SIGN: "Not claimed"} if has_withheld else {})


def _test_name(plan: Plan, family: int) -> str:
    name = "Mann-Whitney" if plan.design == "independent" else "corrected t"
    return capitalised("Holm-adjusted " * (family > 1) + name)


def _signs(plan: Plan, setting: Setting) -> list[list[str | None]]:
    """Give the signs of the tests of the runs, as [problem, algorithm]."""
    if setting.run_tests is None:
        return [[None] * len(setting.comparison.algorithms)] * len(setting.comparison.problems)
    return said_of(plan.options.plus, run_signs(setting.run_tests).tolist())


def _test_cells(plan: Plan, setting: Setting) -> dict[tuple[int, int], list[Entry | Cell]]:
    """Give the cells of each test of the runs, by problem and algorithm."""
    if (tests := setting.run_tests) is None:
        return {}
    signs = _signs(plan, setting)
    return {
        (row, rival): [
            float(tests.superiority[row, number]),
            *effect_cells(effect),
            signed(float(tests.adjusted[row, number]), signs[row][rival]),
        ]
        for number, rival in enumerate(tests.rivals)
        for row, effect in enumerate(plan.run_effects(tests, rival))
    }


def _failure_text(comparisons: Sequence[Comparison]) -> str:
    failed = any((c.cube.failed.any(axis=2).T & np.isinf(c.all_values)).any() for c in comparisons)
    return " An infinite value includes a failed run." * failed
