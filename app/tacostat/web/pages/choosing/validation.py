"""Typed options, checked one by one so that a complaint can stand beside its control."""

import math
import re
from collections.abc import Iterable

from tacostat.service.fields import Option
from tacostat.web.pages.choosing.choices import Choices

# "1,000" may be a thousand, so it is explained rather than accepted.
_DECIMAL_COMMA = re.compile(r"[+-]?(?![1-9]\d{0,2},\d{3}$)\d*,\d+([eE][+-]?\d+)?")


def check_options(choices: Choices, options: Iterable[Option]) -> dict[str, str]:
    """Turn decimal commas into points, and say what is wrong with each option that still cannot be used."""
    complaints = {}
    for option in options:
        if option.type == "number":
            values = choices[option.name]
            choices[option.name] = [v.replace(",", ".") if _DECIMAL_COMMA.fullmatch(v) else v for v in values]
        for value in choices[option.name]:
            if wanted := _unmet_requirement(option, value):
                complaints[option.name] = f'{option.title} must be {wanted}, not "{value[:40]}".'
    return complaints


def _unmet_requirement(option: Option, value: str) -> str | None:
    if option.type not in ("integer", "number") or _is_in_range(option, value):
        return None
    kind = "a whole number" if option.type == "integer" else "a number"
    if "," in value:
        return f"{kind} written with no comma"
    # A bound in the quadrillions only guards the machine, and would puzzle a reader.
    low, high = (None if b is None or abs(b) > 1e12 else f"{b:.12g}" for b in (option.minimum, option.maximum))
    if low and high:
        return f"{kind} from {low} to {high}" if option.type == "integer" else f"{kind} between {low} and {high}"
    return f"{kind} of {low} or more" if low else kind


def _is_in_range(option: Option, value: str) -> bool:
    try:
        number = int(value) if option.type == "integer" else float(value)
    except ValueError:
        return False
    low = -math.inf if option.minimum is None else option.minimum
    high = math.inf if option.maximum is None else option.maximum
    return low <= number <= high and abs(number) != math.inf
