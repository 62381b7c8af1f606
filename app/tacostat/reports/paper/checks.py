"""The tables that let a reader check the verdict: customary tests, groups, failures, robustness and the design."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tacostat.analyses.gaps import failures_table
from tacostat.analyses.marks import is_best
from tacostat.analyses.milestones import rank_by_milestone
from tacostat.analyses.phrases import capitalised, values_noun
from tacostat.document import Cell, Style, Table
from tacostat.reports.paper.phrases import heading, omnibus_name
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Setting
from tacostat.reports.paper.sheet import Column, Entry, Sheet, p_column
from tacostat.stats.ties import Floats

_MOST_SIDE_BY_SIDE = 4
_CONCLUSIONS = {1: "better", 0: "no evidence", -1: "worse"}


def customary_table(plan: Plan, settings: Sequence[Setting]) -> Table:
    """R+, R− and the p-value of the signed-rank test on the raw values. No claim rests on it, so it has no marks."""
    p_value = p_column(max(setting.verdicts.tests for setting in settings))
    columns = [Column("R+", Style.COUNT, label="R⁺"), Column("R−", Style.COUNT, label="R⁻"), p_value]

    def cells(setting: Setting, rival: str) -> list[Entry | Cell]:
        if rival not in setting.rivals:
            return [None] * len(columns)
        pair, sums = setting.pair(rival), setting.ranks.customary.rank_sums
        disagrees = "*" if rival in setting.customary_departures else None
        return [float(sums[pair]), float(sums[pair[::-1]]), Entry(float(setting.customary.adjusted[pair]), disagrees)]

    subject = plan.proposal
    if len(plan.rivals) > 2 and 1 < len(settings) <= _MOST_SIDE_BY_SIDE:
        names = [heading(plan, setting) for setting in settings]
        sheet = Sheet(plan, [Column(f"{c.name}, {n}", c.style, n, c.label or c.name) for n in names for c in columns])
        for rival in plan.rivals:
            sheet.add("", rival, (cell for setting in settings for cell in cells(setting, rival)))
    else:
        sheet = Sheet(plan, columns)
        for setting in settings:
            for rival in plan.rivals_in(setting):
                sheet.add(heading(plan, setting), rival, cells(setting, rival))
        if len(sheet.rows) == 1:
            wins, losses, p = sheet.rows[0]
            subject = "the other algorithm"
            sheet.add("", plan.proposal, [losses, wins, p])
    return sheet.table(
        id="wilcoxon",
        title=f"Signed-rank tests on the raw {values_noun(settings[0].comparison)}",
        caption=f"R⁺ and R⁻ sum the ranks of the wins and losses of {subject}."
        + " * The outcome is not that of the main test." * sheet.has_sign("*"),
        guide="Other tools print this test. Problems with large values weigh the most in it, so it can change with "
        "their units.",
        stub="Against",
    )


def group_ranks(plan: Plan, setting: Setting) -> dict[str, Floats]:
    """Give each algorithm's mean rank within each of the benchmark's groups, if there are several."""
    comparison, ranks = setting.comparison, {}
    for group in dict.fromkeys(plan.groups.values()):
        if any(rows := [plan.groups.get(problem) == group for problem in comparison.problems]):
            ranks[group] = np.ma.masked_invalid(comparison.ranks[rows]).mean(axis=0).filled(np.nan)
    return ranks if len(ranks) > 1 else {}


def groups_table(plan: Plan, setting: Setting) -> Table | None:
    if not (ranks := group_ranks(plan, setting)):
        return None
    sheet = Sheet(plan, [Column(capitalised(group), Style.FIXED) for group in ranks])
    bests = [is_best(np.nan_to_num(column, nan=np.inf)) for column in ranks.values()]
    for name, index in plan.algorithms_in(setting.comparison).items():
        columns = zip(ranks.values(), bests, strict=True)
        sheet.add("", name, (Entry(float(rank[index]), mark="best" if best[index] else None) for rank, best in columns))
    return sheet.table(
        id="groups",
        title="Mean rank by group of functions",
        caption="Over all dimensions." if setting.is_pooled else "The lower, the better.",
        guide="A group holds few functions, so these ranks describe and are not tested.",
    )


def lost_runs_table(plan: Plan, setting: Setting) -> Table | None:
    """Count each algorithm's failed and missing runs; None where there is neither."""
    if (counts := failures_table(setting.comparison)) is None:
        return None
    labels = [("Runs", name) for name in ("Finished", "Failed", "Missing")]
    # With one run on each problem, the counts of problems would repeat those of the runs.
    has_runs = setting.comparison.cube.values.shape[2] > 1
    labels += [("Problems", "Affected"), ("Problems", "No result")] * has_runs
    sheet = Sheet(plan, [Column(n, Style.COUNT, *short) for n, short in zip(counts.columns, labels, strict=False)])
    for name, index in plan.algorithms_in(setting.comparison).items():
        sheet.add("", name, counts.data[index][: len(labels)])
    return sheet.table(
        id=counts.id,
        title=counts.title,
        caption="A problem is affected if any run did not finish." if has_runs else "One run on each problem.",
        guide=counts.guide,
        scope=plan.own_scope(setting),
    )


def trace_table(plan: Plan) -> Table:
    """Tabulate the mean ranks of the featured setting along the budget."""
    table, _ = rank_by_milestone(replace(plan.own_scope(plan.featured), milestone=None), plan.trace)
    return plan.in_order(replace(table, caption="Over all problems.", decimals=2))


def robustness_table(plan: Plan) -> Table | None:
    other = next(filter(None, (fragility.other_aggregate for fragility in plan.fragilities.values())), None)
    columns = [Column("Conclusion", Style.TEXT), Column("Problems", Style.COUNT), Column("Rivals", Style.COUNT)]
    sheet = Sheet(plan, columns + [Column(f"With {other}", Style.TEXT)] * bool(other))
    for setting, fragility in plan.fragilities.items():
        found = {setting.comparison.algorithms[c.pair[1]]: c for c in fragility.pairs if c.pair}
        for rival in filter(found.get, plan.rivals):
            conclusion = found[rival]
            cells: list[Cell] = [_CONCLUSIONS[conclusion.outcome], len(conclusion.problems), len(conclusion.rivals)]
            cells += ["changes" if conclusion.aggregate else "holds"] * bool(fragility.other_aggregate)
            sheet.add(str(setting.scope.metric) * (len(plan.headlines) > 1), rival, cells)
    if len(sheet.rows) < 2:
        return None
    return sheet.table(
        id="robustness",
        title=f"Robustness of the conclusions on {plan.proposal}",
        caption="How many problems, and how many rivals, change the conclusion when left out one at a time.",
        guide="A fragile conclusion is not wrong, but it hangs on one choice in the experiment. Say so, or add "
        "problems until it no longer does.",
        stub="Rival",
    )


def omnibus_table(plan: Plan) -> Table | None:
    sheet = Sheet(plan, [Column("Test", Style.TEXT), Column("Problems", Style.COUNT), Column("p-value", Style.P_VALUE)])
    for setting in (*plan.tabled, *plan.pools):
        if setting.basis == "problems" and len(setting.rivals) > 1:
            test = setting.omnibus
            cells: list[Cell] = [capitalised(omnibus_name(test)), len(setting.comparison.problems), test.p_value]
            sheet.add("", heading(plan, setting), cells)
    if len(sheet.rows) < 2:
        return None
    return sheet.table(
        id="omnibus",
        title="Tests of all algorithms together",
        caption="The p-values are not adjusted.",
        guide="A small p-value says that at least one algorithm differs from the rest, but not which.",
        stub=plan.setting_noun.capitalize(),
    )


def verdict_table(plan: Plan) -> Table:
    """Tabulate every setting's verdict in words, where the settings are too many for the other tables."""
    sheet = Sheet(plan, [Column(rival, Style.TEXT) for rival in plan.rivals])
    for setting in plan.settings:
        standings = map(setting.standings.get, plan.rivals)
        sheet.add("", heading(plan, setting), standings)
    return sheet.table(
        id="verdict",
        title=f"{plan.proposal} against each rival in every {plan.setting_noun}",
        caption=f"Whether {plan.proposal} is significantly better or worse than the rival.",
        guide="No evidence does not mean that the two are equal: the experiment may be too small to tell.",
        stub=plan.setting_noun.capitalize(),
    )


def design_table(plan: Plan) -> Table | None:
    """Tabulate the size of each setting; None where all are alike."""
    names = ("Algorithms", "Problems", f"Fewest {plan.run_noun}s", f"Most {plan.run_noun}s")
    sheet = Sheet(plan, [Column(name, Style.COUNT) for name in names])
    for setting in plan.tabled:
        runs = setting.comparison.run_counts
        sheet.add("", heading(plan, setting), [*runs.shape, int(runs[runs > 0].min()), int(runs.max())])
    if len({tuple(row) for row in sheet.rows}) < 2:
        return None
    return sheet.table(
        id="design",
        title="The experiment",
        caption="What the tests were given.",
        guide="Check these against what you ran.",
        stub=plan.setting_noun.capitalize(),
    )


def reruns_table(plan: Plan) -> Table | None:
    """Tabulate the settings of the reruns; None for fewer than two, since the text gives those of one."""
    reruns = {name: source.source for name, source in plan.sources.items() if source.origin == "rerun"}
    if len(reruns) < 2:
        return None
    return Table(
        id="reruns",
        title="Settings of the reruns",
        caption="The implementation, parameters and seeds behind the results that come with Tacostat.",
        guide="Other parameters can give other results, so a reviewer will ask for these.",
        stub="Algorithm",
        index=list(reruns),
        columns=["Settings"],
        data=[[settings] for settings in reruns.values()],
        style=Style.TEXT,
    )
