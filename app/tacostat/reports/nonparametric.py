"""Tacolab's non-parametric tests."""

from dataclasses import replace
from functools import cache

import numpy as np

from tacostat.analyses.control import comparisons_with, named_control
from tacostat.analyses.marks import is_significant
from tacostat.analyses.omnibus import omnibus_of, omnibus_table, overall_findings, rejects
from tacostat.analyses.options import AcrossProblemsOptions, Control
from tacostat.analyses.pairs.signed_ranks import SignedRanks, signed_ranks_of
from tacostat.analyses.pairs.tables import control_table
from tacostat.analyses.pairs.verdicts import Verdicts, named_rivals, pairs_finding, standing_findings, too_few_findings
from tacostat.analyses.pairs.withheld import withheld_findings
from tacostat.analyses.phrases import marks_text
from tacostat.analyses.study import Study
from tacostat.document import Body, Finding, Style, Table
from tacostat.document.claim import Doubt
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import PROBLEMS, RIVALS
from tacostat.stats.adjust import Adjustment
from tacostat.stats.friedman import Omnibus

_ADJUSTMENTS: tuple[Adjustment, ...] = ("holm", "hommel", "hochberg")


class NonparametricOptions(AcrossProblemsOptions):
    control: Control = None


def build(study: Study, options: NonparametricOptions) -> Body:
    """Wilcoxon signed-rank p-values for all pairs, then the Friedman and Iman-Davenport tests.

    If Iman-Davenport rejects, a table compares the control with the others under the adjustments of Holm, Hommel
    and Hochberg. Unless you name the control, it is the best-ranked algorithm, and claims rest on Holm's adjustment
    over all pairs. The tables have Tacolab's numbers, on absolute differences; a claim must hold on relative ones too.
    """
    body = Body()
    comparisons = comparisons_with(study, options.control, for_claims=True)
    for ranks in signed_ranks_of(comparisons, options.method):
        _add_comparison(body, ranks, options)
    return body


def _add_comparison(body: Body, sound: SignedRanks, options: NonparametricOptions) -> None:
    shown = sound if options.differences == "relative" else sound.customary
    comparison, alpha = shown.comparison, options.alpha
    named = named_control(comparison, options.control)
    control = comparison.best_ranked if named is None else named
    checks = _checks(shown, sound)

    @cache
    def checked(doubt: Doubt, adjust: Adjustment, family: int | None) -> Verdicts:
        return checks[doubt].verdicts(alpha, adjust=adjust, control=family)

    def verdicts_of(adjust: Adjustment, family: int | None) -> Verdicts:
        found = shown.verdicts(alpha, adjust=adjust, control=family)
        for doubt in checks:
            found = found.checked_by(doubt, checked(doubt, adjust, family))
        return replace(found, again=None) if checks else found

    omnibus, verdicts = omnibus_of(comparison), verdicts_of("holm", named)
    verdicts.record(body)
    body.tables += [wilcoxon_table(shown, verdicts_of("none", None)), omnibus_table(comparison, omnibus)]
    tied = omnibus_of(sound.comparison) if "digits" in checks else omnibus
    sentences = overall_findings(sound.comparison, tied, alpha, options.precision)
    some_pair_differs = bool(verdicts.differs.any() or verdicts.withheld.any())
    if rejects(tied, alpha) or some_pair_differs or verdicts.tests == 1:
        sentences += standing_findings(verdicts, control, options.precision)
        sentences += withheld_findings(verdicts, control, options.precision)
        if named is None and verdicts.tests > 1:
            sentences.append(pairs_finding(verdicts))
    if "units" in checks:
        sentences += _only_relative(verdicts, checked("units", "holm", named), control)
    gate, p_value = (
        ("Iman-Davenport", omnibus.f_p_value) if isinstance(omnibus, Omnibus) else ("Skillings-Mack", omnibus.p_value)
    )
    if is_significant(p_value, alpha):
        # Only a named control's own columns are marked, and so need the checks.
        own_pairs = [
            shown.verdicts(alpha, adjust=adjust, control=control) if named is None else verdicts_of(adjust, control)
            for adjust in _ADJUSTMENTS
        ]
        body.tables.append(control_table(control, verdicts, own_pairs, named=named is not None))
    else:
        sentences.append(_why_no_control_table(gate, alpha, some_pair_differs=some_pair_differs))
    body.findings += (Finding(text, comparison.scope) for text in (*sentences, *too_few_findings(verdicts)))


def _checks(shown: SignedRanks, sound: SignedRanks) -> dict[Doubt, SignedRanks]:
    """Give the tests that a claim must also pass, where those shown are on raw values."""
    checks: dict[Doubt, SignedRanks] = {}
    if shown is not sound and (len(sound.comparison.close_calls) or sound.comparison.rounding_doubted.any()):
        checks["digits"] = SignedRanks.of(replace(sound.comparison, differences="absolute"), sound.method)
    if shown is not sound and sound.comparison.relative:
        checks["units"] = sound
    return checks


def _only_relative(verdicts: Verdicts, relative: Verdicts, control: int) -> list[str]:
    """Point to the differences that the raw values hide."""
    rivals = np.flatnonzero(relative.differs[control] & ~verdicts.differs[control]).tolist()
    if not rivals:
        return []
    return [
        f"Relative differences, which no problem's unit affects, give another outcome for "
        f"{verdicts.comparison.algorithms[control]} against {named_rivals(verdicts, rivals, 'and')}: "
        "see the post-hoc report, or set differences=relative."
    ]


def wilcoxon_table(ranks: SignedRanks, unadjusted: Verdicts) -> Table:
    alpha, signs = unadjusted.alpha, unadjusted.decisions.signs
    names = ranks.comparison.algorithms
    accumulated = -100 * np.expm1((len(names) - 1) * np.log1p(-alpha))
    return Table(
        id="wilcoxon",
        title="Wilcoxon signed-rank tests",
        caption=f"{ranks.text()}; p-values are not adjusted. {marks_text('the row', alpha)}"
        f"{unadjusted.decisions.legend} The accumulated error is "
        "the chance of a false difference somewhere in a row, were its tests independent.",
        guide="Each cell judges one pair alone. Among many pairs some look different by chance, so base claims on "
        "the adjusted p-values of the control table or of the post-hoc report.",
        scope=ranks.comparison.scope,
        index=names,
        columns=[*names, "Accumulated Error (%)"],
        data=np.column_stack([ranks.p_values, np.full(len(names), accumulated)]).tolist(),
        style=[*[Style.P_VALUE] * len(names), Style.PERCENT],
        marks=[[*row, None] for row in unadjusted.marks],
        signs=signs and [[*row, None] for row in signs],
    )


def _why_no_control_table(gate: str, alpha: float, *, some_pair_differs: bool) -> str:
    reason = f"There is no control table, because the {gate} test does not reject at α = {alpha:g}."
    if some_pair_differs:
        reason += " Wilcoxon's test also weighs the size of each difference; the post-hoc report gives its table."
    return reason


REPORT = ReportType(
    id="nonparametric",
    title="Non-parametric tests",
    question="Are the differences between the algorithms more than chance?",
    group="Main",
    order=30,
    options=NonparametricOptions,
    build=build,
    needs=(RIVALS, PROBLEMS),
    keeps_tacolabs_digits=True,
)
