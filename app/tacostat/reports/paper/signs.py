"""The signs of a verdict, in the convention that the authors chose."""

from tacostat.analyses.decisions import WITHHELD_SIGN
from tacostat.analyses.runs.tables import said_of
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.setting import Standing

_SIGNS: dict[Standing, str] = {"better": "+", "worse": "-", "no evidence": "~", "not claimed": WITHHELD_SIGN}


def sign_of(plan: Plan, standing: Standing | None) -> str | None:
    sign: str | None = said_of(plan.options.plus, [[_SIGNS.get(standing) if standing else None]])[0][0]
    return sign


def signs_text(plan: Plan, test: str, level: str, *, withheld: bool) -> str:
    """Explain the signs, for a caption."""
    subject = plan.proposal if plan.options.plus == "proposal" else "the rival"
    doubt = f", {WITHHELD_SIGN} not claimed" * withheld
    return f"{test} test at p ≤ {level}: + {subject} is better, ~ no evidence, − it is worse{doubt}."
