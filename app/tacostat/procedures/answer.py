"""Runs a declared test, and puts its result into words."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from pydantic_core import to_json

from tacostat.analyses.marks import is_significant
from tacostat.document import Claim, Withheld
from tacostat.document.prose import p_equals
from tacostat.errors import InputError
from tacostat.procedures.claims import supported_side
from tacostat.procedures.declaration import Hypotheses, Procedure, ProcedureResult, RunContext
from tacostat.procedures.requests import Request
from tacostat.stats.tails import Alternative
from tacostat.work_budget import remedy

P_FIELDS: Mapping[Alternative, str] = {"two-sided": "p_two_sided", "less": "p_less", "greater": "p_greater"}


@dataclass(frozen=True, kw_only=True)
class Answer:
    procedure: Procedure[Any]
    request: Request
    context: RunContext
    result: ProcedureResult
    values: Mapping[str, Any]
    """The result's values and each side's p-value, as plain Python."""
    hypotheses: Hypotheses | None
    """With the inputs' names filled in."""
    conclusion: str
    """What the test's numbers say. Once cross-checked, also which algorithm is better, or why that is not claimed."""
    claims: Sequence[Claim] | None = None
    """None for a test that does not say which algorithm is better, or has no direction."""
    withheld: Sequence[Withheld] = ()
    notes: tuple[str, ...]

    @property
    def computation(self) -> str:
        textbook, calibrated = self.result.computation, self.result.calibrated
        if calibrated is None:
            return textbook
        return f"{textbook} The conclusion rests on the calibrated p-value, which {calibrated.computation}."

    @property
    def is_classic(self) -> bool:
        return getattr(self.request, "method", None) == "classic"

    @property
    def two_sided_alpha(self) -> float:
        """The level for a two-sided check of it. A one-sided test or a posterior probability looks at one tail."""
        return self.context.alpha * (1 if self.request.side == "two-sided" and not self.result.probabilities else 2)

    def as_json(self) -> bytes:
        content = {"test": self.procedure.id, **self.values}
        if self.hypotheses:
            content["hypotheses"] = {
                "null": self.hypotheses.null,
                "alternative": self.hypotheses.claim(self.request.side),
            }
        if self.claims is not None:
            content["claims"] = [claim.to_dict() for claim in self.claims]
            content["withheld"] = [withheld.to_dict() for withheld in self.withheld]
        wording = {"computation": self.computation, "conclusion": self.conclusion, "notes": self.notes}
        return to_json({**content, **wording, "options": self.request.options})


def answer(declared: Procedure[Any], request: Request, context: RunContext, notes: tuple[str, ...] = ()) -> Answer:
    """Run a test, and word what its numbers say. It makes no claim until `cross_checked`.

    `notes` say how the inputs were read.
    """
    context = replace(context, alpha=getattr(request, "alpha", context.alpha))
    with remedy("Draw fewer samples, or use fewer values." if hasattr(request, "samples") else "Use fewer values."):
        result = declared.run(request, context)
    values = {name: _plain(value) for name, value in result.values.items()}
    values |= {P_FIELDS[side]: _plain(p_value) for side, p_value in result.p_values.items()}
    alternative, p_values = request.side, result.deciding_p_values
    if result.calibrated:
        values["calibrated_p_value"] = p_values[alternative]
    if p_values:
        values["significant"] = bool(is_significant(p_values[alternative], context.alpha))
    notes += tuple(result.notes)
    hypotheses = declared.hypotheses and _filled(declared.hypotheses, request, context)
    conclusion = result.conclusion
    if hypotheses and not conclusion:
        conclusion = _verdict(hypotheses, result, alternative, context)
    return Answer(
        procedure=declared,
        request=request,
        context=context,
        result=result,
        values=values,
        hypotheses=hypotheses,
        conclusion=conclusion,
        notes=notes,
    )


def general_hypotheses(declared: Procedure[Any]) -> Hypotheses | None:
    """Word a test's hypotheses with the names of its fields, for where there is no request."""
    names = {name: name if name in declared.request.inputs() else f"‹{name}›" for name in declared.request.model_fields}
    return declared.hypotheses and _worded(declared.hypotheses, names)


def _plain(value: Any) -> Any:
    if isinstance(value, str) or value is None:
        return value
    # An interval's missing end is None, which must not be taken for NaN.
    numbers = np.asarray([item for item in value if item is not None] if isinstance(value, list) else value)
    if numbers.dtype.kind == "f" and not np.isfinite(numbers).all():
        raise InputError("The result is too large for a computer's numbers. Divide the values by a power of ten.")
    return value if isinstance(value, list) else numbers.tolist()


def _filled(hypotheses: Hypotheses, request: Request, context: RunContext) -> Hypotheses:
    options = {name: f"{value:.12g}" if isinstance(value, float) else value for name, value in request.options.items()}
    inputs = {name: "0" if getattr(request, name) is None else context.name(name) for name in request.inputs()}
    if isinstance(control := options.get("control"), int):
        (compared,) = inputs
        options["control"] = context.headings(compared, control + 1)[control]
    return _worded(hypotheses, options | inputs)


def _worded(hypotheses: Hypotheses, words: Mapping[str, object]) -> Hypotheses:
    return Hypotheses(*(clause.format_map(words) for clause in astuple(hypotheses)))


def _verdict(hypotheses: Hypotheses, result: ProcedureResult, alternative: Alternative, context: RunContext) -> str:
    p_values, claim = result.deciding_p_values, hypotheses.claim(alternative)
    level = f"At α = {context.alpha:g} there is"
    stated = "calibrated " * bool(result.calibrated) + p_equals(p_values[alternative], context.precision, context.alpha)
    if is_significant(p_values[alternative], context.alpha):
        sentence = f"{level} evidence that {claim} ({stated})."
        side = supported_side(result, alternative, context.alpha) if alternative == "two-sided" else None
        return f"{sentence} The data suggest that {hypotheses.claim(side)}." if side else sentence
    sentence = f"{level} no evidence that {claim} ({stated})."
    if result.p_value_floor * (2 if alternative == "two-sided" else 1) > context.alpha:
        return f"{sentence} With so few values, no result could have been significant."
    return f"{sentence} That does not show that {hypotheses.null}."
