"""A test's answer as a report, which every format can then render."""

from collections.abc import Mapping

from tacostat.document import Finding, Report, Style, Table
from tacostat.procedures.answer import Answer

_HEADINGS: Mapping[str, tuple[str, Style]] = {
    "statistic": ("", Style.FIXED),
    "estimate": ("", Style.VALUE),
    "r_minus": ("R−", Style.FIXED),
    "n": ("n", Style.COUNT),
    "rank_sum": ("Rank sum", Style.FIXED),
    "nm": ("NM", Style.FIXED),
    "df": ("df", Style.COUNT),
    "df2": ("df2", Style.COUNT),
    "w": ("W", Style.FIXED),
    "c": ("C", Style.FIXED),
    "rho": ("ρ", Style.FIXED),
    "phi": ("φ", Style.FIXED),
    "magnitude": ("Magnitude", Style.TEXT),
    "scale": ("Scale", Style.VALUE),
    "lower": ("Lower", Style.VALUE),
    "upper": ("Upper", Style.VALUE),
    "coverage": ("Coverage", Style.FIXED),
    "critical_value": ("Critical value", Style.FIXED),
    "critical_difference": ("Critical difference", Style.FIXED),
    "power": ("Power", Style.FIXED),
    "calibrated_p_value": ("Calibrated p", Style.P_VALUE),
    "p_value": ("p-value", Style.P_VALUE),
    "p_two_sided": ("p (two-sided)", Style.P_VALUE),
    "p_less": ("p (less)", Style.P_VALUE),
    "p_greater": ("p (greater)", Style.P_VALUE),
}
"""The single numbers that the first table shows, in order. A blank heading stands for the test's own symbol."""


def as_report(answer: Answer) -> Report:
    findings = [Finding(answer.conclusion, kind="conclusion")]
    if hypotheses := answer.hypotheses:
        stated = (f"Null hypothesis: {hypotheses.null}.", f"Alternative: {hypotheses.claim(answer.request.side)}.")
        findings += (Finding(text, kind="hypothesis") for text in stated)
    return Report(
        id=answer.procedure.id,
        title=answer.procedure.title,
        options=answer.request.options,
        precision=answer.context.precision,
        direction=answer.request.better,
        findings=findings,
        claims=answer.claims or (),
        withheld=answer.withheld,
        tables=[*_summary(answer), *answer.result.tables()],
        figures=answer.result.figures,
        notes=answer.notes,
    )


def _summary(answer: Answer) -> list[Table]:
    """Tabulate the single numbers. A test that names no statistic has only tables of its own."""
    declared, values = answer.procedure, dict(answer.values)
    if not declared.statistic:
        return []
    if answer.result.p_values:
        del values["p_value"]
    shown = [name for name in _HEADINGS if name in values and not isinstance(values[name], list)]
    caption = answer.computation
    if answer.hypotheses and answer.result.p_values:
        caption += f" Less: {answer.hypotheses.less}. Greater: {answer.hypotheses.greater}."
    table = Table(
        id="result",
        title=declared.title,
        caption=caption,
        index=[_subject(answer)],
        columns=[_heading(name, declared.statistic, "statistic" in values) for name in shown],
        data=[[values[name] for name in shown]],
        style=[_style(name, values[name], "magnitude" in values) for name in shown],
    )
    return [table]


def _heading(name: str, symbol: str, has_statistic: bool) -> str:
    return "Estimate" if name == "estimate" and has_statistic else _HEADINGS[name][0] or symbol


def _style(name: str, value: object, is_effect_size: bool) -> Style:
    style = _HEADINGS[name][1]
    if isinstance(value, int):
        return Style.COUNT
    fractional = style is Style.COUNT and isinstance(value, float) and not value.is_integer()
    return Style.FIXED if fractional or (is_effect_size and name == "estimate") else style


def _subject(answer: Answer) -> str:
    request = answer.request
    given = {name: shape for name, shape in request.inputs().items() if getattr(request, name) is not None}
    if set(given.values()) == {"list"}:
        return " vs ".join(map(answer.context.name, list(given)[:2]))
    if "groups" in given:
        return f"{len(request.arrays)} groups"
    return " × ".join(map(str, request.arrays[0].shape)) if given else "Plan"
