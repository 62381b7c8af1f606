"""Tables of pairwise comparisons across problems."""

from collections.abc import Sequence

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.differences import as_effect, gains
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.pairs.verdicts import Verdicts
from tacostat.analyses.phrases import adjustment_name, differences_text, marks_text
from tacostat.document import Mark, Style, Table
from tacostat.stats.moments import row_medians
from tacostat.stats.pairs import pairs_of
from tacostat.stats.ties import Floats

EFFECT_TEXT = "the matched-pairs rank-biserial correlation, from −1 (worse on every problem) to 1 (better on every one)"


def pairs_table(verdicts: Verdicts) -> Table:
    names = verdicts.comparison.algorithms
    return Table(
        id="pairs",
        title="All pairs",
        caption=f"{verdicts.test}; {verdicts.adjustment}. {marks_text('the row', verdicts.alpha)}"
        + verdicts.decisions.legend,
        guide="Read along a row: a strong blue cell is an algorithm that it beats. A cell with no colour means no "
        "evidence of a difference, which is not evidence that the two are equal.",
        scope=verdicts.comparison.scope,
        index=names,
        columns=names,
        data=verdicts.adjusted.tolist(),
        style=Style.P_VALUE,
        marks=verdicts.marks,
        signs=verdicts.decisions.signs,
    )


def control_table(control: int, claims: Verdicts, own_pairs: Sequence[Verdicts], *, named: bool) -> Table:
    """Tabulate the control's p-values with each adjustment of its own pairs, and with that of the claims."""
    names, others = claims.comparison.algorithms, pairs_of(len(claims.p_values), control)[:, 0]
    headed = {_heading(verdicts): verdicts for verdicts in (*own_pairs, claims)}
    shown = {"Original": claims.p_values} | {name: verdicts.adjusted for name, verdicts in headed.items()}
    p_values = np.array([matrix[control, others] for matrix in shown.values()]).T
    marked = [headed.get(name) if claims.control is not None or name == _heading(claims) else None for name in shown]
    marks, signs = zip(*(_row_of(verdicts, control, others.tolist()) for verdicts in marked), strict=True)

    caption = f"{own_pairs[0].test}: the original p-values"
    if any(verdicts.control is not None and verdicts.adjust != "none" for verdicts in own_pairs):
        caption += f", and those adjusted over the comparisons with {names[control]}"
    if not named:
        caption += f". {names[control]} was chosen for ranking best in these same results"
    if claims.control is None or not claims.is_guarded:
        caption += f". The marks rest on the last column ({claims.adjustment})"
    return Table(
        id="control",
        title=f"{names[control]} against the others",
        caption=f"{caption}. {marks_text(names[control], claims.alpha)}{claims.decisions.legend}",
        guide="Report an adjusted column, chosen beforehand. Adjusting over the control's comparisons alone is "
        "valid only if you named the control before seeing the results: then set the option control.",
        scope=claims.comparison.scope,
        index=[names[other] for other in others],
        columns=list(shown),
        data=p_values.tolist(),
        style=Style.P_VALUE,
        marks=[list(row) for row in zip(*marks, strict=True)],
        signs=[list(row) for row in zip(*signs, strict=True)] if any(map(any, signs)) else None,
    )


def _row_of(verdicts: Verdicts | None, subject: int, others: list[int]) -> tuple[list[Mark | None], list[str | None]]:
    """Give the marks and signs of one algorithm against others; with no verdicts, blanks."""
    if verdicts is None:
        return [None] * len(others), [None] * len(others)
    signs = verdicts.decisions.signs
    return [verdicts.marks[subject][o] for o in others], [signs[subject][o] if signs else None for o in others]


def _heading(verdicts: Verdicts) -> str:
    if verdicts.adjust == "none":
        return "Original"
    return adjustment_name(verdicts.adjust) + " (all pairs)" * (verdicts.control is None)


def standing_table(ranks: SignedRanks, verdicts: Verdicts, subject: int) -> Table:
    """Tabulate one algorithm against each other: how often it wins, by how much, and the evidence."""
    comparison, name = ranks.comparison, ranks.comparison.algorithms[subject]
    others = pairs_of(len(comparison.algorithms), subject)[:, 0]
    columns = {
        "Wins": ranks.wins[subject, others],
        "Ties": ranks.ties[subject, others],
        "Losses": ranks.losses[subject, others],
        "Median ratio" if comparison.relative else "Median gain": median_effects(comparison, subject, others.tolist()),
        "Effect size": ranks.effects[subject, others],
        "Adjusted p" if verdicts.adjust != "none" else "p-value": verdicts.adjusted[subject, others],
    }
    size = "how many times better it is" if comparison.relative else "its gain, in the data's units"
    favour = "Ratios above 1 and positive effect sizes" if comparison.relative else "Positive numbers"
    style = Style.FIXED if comparison.relative else comparison.style
    return Table(
        id="standing",
        title=f"Wins, losses and effect sizes of {name}",
        caption=f"The problems on which {name} wins, ties and loses against each row; the median of {size}; "
        f"and the effect size, {EFFECT_TEXT}. {verdicts.test}; {verdicts.adjustment}. "
        f"{marks_text(name, verdicts.alpha)}{verdicts.decisions.legend}",
        guide="The p-value says whether a lead is more than chance, and the other columns whether it is large enough "
        f"to matter. {favour} favour the algorithm in the title.",
        scope=comparison.scope,
        index=[comparison.algorithms[other] for other in others],
        columns=list(columns),
        data=list(zip(*(column.tolist() for column in columns.values()), strict=True)),
        style=[Style.COUNT, Style.COUNT, Style.COUNT, style, Style.FIXED, Style.P_VALUE],
        **verdicts.decisions.in_last_column(len(columns), (subject, others)),
    )


def median_effects(comparison: Comparison, subject: int, rivals: Sequence[int]) -> Floats:
    """Give the subject's median gain over each rival: a ratio where differences are relative."""
    return as_effect(comparison, row_medians(gains(comparison, np.array([(subject, rival) for rival in rivals]))))


def effects_table(ranks: SignedRanks) -> Table:
    comparison = ranks.comparison
    return Table(
        id="effect-sizes",
        title="Effect sizes",
        caption=f"The row against the column, from {differences_text(comparison)}: {EFFECT_TEXT}.",
        guide="Near 0, wins and losses balance. This is the size of a difference, not the evidence for it.",
        scope=comparison.scope,
        index=comparison.algorithms,
        columns=comparison.algorithms,
        data=ranks.effects.tolist(),
        style=Style.FIXED,
    )
