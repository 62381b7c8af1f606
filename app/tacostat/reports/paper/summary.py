"""The table that a paper leads with: the proposal against each rival, across all settings."""

from collections.abc import Sequence
from dataclasses import replace

from tacostat.document import Cell, Scope, Style, Table
from tacostat.reports.paper.phrases import against_rivals, difference_decimals, heading
from tacostat.reports.paper.plan import Plan, evenly_spaced
from tacostat.reports.paper.setting import Setting
from tacostat.reports.paper.sheet import Column, Entry, Sheet, effect_cells, effect_columns, p_column, signed
from tacostat.reports.paper.signs import sign_of

_MOST_ROWS = 45
"""Of a table in the section, where a shorter form exists."""
_MOST_RANK_COLUMNS = 5
_TEST = "Signed-rank"
_GUIDE = (
    "A mean rank of 1 is best. The p-value says whether a lead is more than chance, and the effect whether it is large "
    "enough to matter. No evidence of a difference does not mean that two algorithms are equal."
)


def summary_table(plan: Plan) -> Table:
    """Tabulate the verdict with a block of rows for each metric or, if that would fill a page, a column for each."""
    if len(plan.headlines) > 1 and len(plan.headlines) * (len(plan.rivals) + 1) > _MOST_ROWS:
        return _by_metric(plan)
    scopes = _rank_scopes(plan)
    group = "Mean rank" + (f" at {plan.axes[-1]}" if scopes and not plan.pools else " by dimension" * bool(scopes))
    ranks = [Column(f"Mean rank, {scope.label}", Style.FIXED, group, _short_label(scope)) for scope in scopes]
    if plan.pools:
        ranks.append(Column("Mean rank", Style.FIXED, group, "All"))
    elif not scopes:
        ranks.append(Column("Mean rank", Style.FIXED, label="Rank"))
    sheet = Sheet(plan, [*ranks, *_test_columns(plan, plan.headlines)])
    for headline in plan.headlines:
        found = {_column_scope(plan, setting): setting for setting in plan.settings_of(headline)}
        ranked = [*map(found.get, scopes), *[headline] * (len(ranks) - len(scopes))]
        for name in plan.algorithms_in(headline.comparison):
            entries = [_rank(plan, s, name, with_sign=s is not headline) if s else Entry() for s in ranked]
            sheet.add(_metric_heading(plan, headline), name, [*entries, *_test_cells(plan, headline, name)])
    scale = "ratio above 1" if all(s.comparison.relative for s in plan.headlines) else "positive difference"
    if len({setting.comparison.relative for setting in plan.headlines}) > 1:
        scale = "ratio above 1 or a positive difference"
    tests_parts = any(entry.sign for row in sheet.rows for entry in row[: len(scopes)])
    parts = f" A sign beside a rank is for that {'dimension' if plan.pools else 'milestone'}." * tests_parts
    return _table(
        plan,
        sheet,
        f"W, T, L: wins, ties and losses of {plan.proposal}{' over all dimensions' * bool(plan.pools)}; a {scale} "
        f"favours it.{parts}",
    )


def standing_tables(plan: Plan, settings: Sequence[Setting]) -> list[Table]:
    """Tabulate each setting's tests for the supplement. With one rival, the settings are the rows of one table."""
    if any(len(setting.rivals) < 2 for setting in settings):
        sheet = Sheet(plan, _test_columns(plan, settings))
        for setting in settings:
            for rival in plan.rivals_in(setting):
                sheet.add(rival * (len(plan.rivals) > 1), heading(plan, setting), _test_cells(plan, setting, rival))
        return [_standing_table(plan, sheet, Scope(), plan.setting_noun.capitalize())]
    tables = []
    for setting in settings:
        sheet = Sheet(plan, _test_columns(plan, [setting]))
        for rival in plan.rivals_in(setting):
            sheet.add("", rival, _test_cells(plan, setting, rival))
        tables.append(_standing_table(plan, sheet, setting.scope, "Rival"))
    return tables


def _standing_table(plan: Plan, sheet: Sheet, scope: Scope, stub: str) -> Table:
    title, caption = f"Tests of {against_rivals(plan)}", sheet.signs_text(_TEST)
    return sheet.table(id="standing", title=title, caption=caption, guide=_GUIDE, scope=scope, stub=stub)


def _by_metric(plan: Plan) -> Table:
    metrics = [str(setting.scope.metric) for setting in plan.headlines]
    sheet = Sheet(plan, [Column(f"Mean rank, {metric}", Style.FIXED, "Mean rank", metric) for metric in metrics])
    for name in plan.algorithms:
        sheet.add("", name, (_rank(plan, setting, name, with_sign=True) for setting in plan.headlines))
    return _table(plan, sheet, f"Mean ranks{' over all dimensions' * bool(plan.pools)}.")


def _table(plan: Plan, sheet: Sheet, opening: str) -> Table:
    caption = f"{opening} {sheet.signs_text(_TEST)}"
    return sheet.table(id="summary", title=against_rivals(plan), caption=caption, guide=_GUIDE)


def _column_scope(plan: Plan, setting: Setting) -> Scope:
    """Give the column of a setting's ranks. A dimension's column shows its last milestone."""
    scope = replace(plan.own_scope(setting), metric=None)
    return replace(scope, milestone=None) if plan.pools else scope


def _rank_scopes(plan: Plan) -> list[Scope]:
    if not plan.pools and "milestone" not in plan.axes:
        return []
    scopes = sorted(
        {_column_scope(plan, setting) for setting in plan.tabled},
        key=lambda scope: (scope.dimension or 0, scope.milestone or 0),
    )
    return evenly_spaced([scope for scope in scopes if scope.label], _MOST_RANK_COLUMNS)


def _short_label(scope: Scope) -> str:
    if scope.milestone is None:
        return str(scope.dimension)
    return f"{scope.milestone:,.12g}{'%' * (scope.milestone_unit == 'percent')}"


def _metric_heading(plan: Plan, headline: Setting) -> str:
    if len(plan.headlines) == 1:
        return ""
    mixed = len({setting.comparison.relative for setting in plan.headlines}) > 1
    return f"{headline.scope.metric}" + f" ({'ratio' if headline.comparison.relative else 'difference'})" * mixed


def _rank(plan: Plan, setting: Setting, name: str, *, with_sign: bool) -> Entry:
    comparison = setting.comparison
    if name not in comparison.algorithms:
        return Entry()
    index = comparison.algorithms.index(name)
    sign = sign_of(plan, setting.standings.get(name)) if with_sign and setting.basis == "problems" else None
    rank = float(comparison.mean_ranks[index])
    return Entry(rank, sign, "best") if setting.leaders[index] else signed(rank, sign)


def _test_columns(plan: Plan, settings: Sequence[Setting]) -> list[Column]:
    scales = {setting.comparison.relative for setting in settings}
    name = "Effect" if len(scales) > 1 else "Ratio" if True in scales else "Difference"
    decimals = difference_decimals(plan)
    style = Style.RATIO if scales == {True} else Style.VALUE if decimals is None else Style.FIXED
    effect = effect_columns(plan, name, style, max(decimals or 0, 2 * (True in scales)))
    tally = [Column(outcome, Style.COUNT, "Problems", outcome[0]) for outcome in ("Wins", "Ties", "Losses")]
    return [*tally, *effect, p_column(max(setting.verdicts.tests for setting in settings))]


def _test_cells(plan: Plan, setting: Setting, name: str) -> list[Entry | Cell]:
    if name == plan.proposal:
        return []
    p_value = Entry()
    if setting.basis != "runs" and setting.standings[name] != "not tested":
        adjusted = float(setting.verdicts.adjusted[setting.pair(name)])
        p_value = signed(adjusted, sign_of(plan, setting.standings[name]))
    return [*setting.tally(name), *effect_cells(setting.effects[name]), p_value]
