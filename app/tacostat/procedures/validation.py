"""One plain message for a request that does not fit its model."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tacostat.errors import InputError, unknown_name
from tacostat.procedures.declaration import Names, Procedure
from tacostat.procedures.requests import Request


def validated(declared: Procedure[Any], validate: Callable[[], Request], names: Names | None = None) -> Request:
    try:
        return validate()
    except ValidationError as error:
        raise InputError(_message(error.errors()[0], declared, names or {})) from None


def _message(error: ErrorDetails, declared: Procedure[Any], names: Names) -> str:
    kind, reason = error["type"], error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if kind in ("json_invalid", "model_type"):
        return f"The request must be a JSON object with the test's inputs and options: {reason}."
    if not error["loc"]:
        return f"{reason}."
    name, *indices = error["loc"]
    if kind == "extra_forbidden":
        return unknown_name(f"{declared.id} field", str(name), declared.request.model_fields)
    if kind == "missing":
        return f"The test needs {name}. {declared.request.model_fields[str(name)].description}"
    headings = names.get(str(name), ())
    subject = f"{name} ({headings[0]})" if len(headings) == 1 and headings[0] != name else str(name)
    outer = "group" if name == "groups" else "row"
    is_nested = declared.request.inputs().get(str(name), "list") != "list"
    steps = (
        f"{outer if is_nested and depth == 0 else 'value'} {index + 1}" if isinstance(index, int) else index[:100]
        for depth, index in enumerate(indices)
    )
    where = ", ".join([subject, *steps])
    if kind in ("too_short", "too_long"):
        limits, unit = error["ctx"], f"{outer}s" if is_nested and not indices else "values"
        bound = (
            f"needs at least {limits['min_length']}"
            if kind == "too_short"
            else f"takes at most {limits['max_length']:,}"
        )
        return f"Too {'few' if kind == 'too_short' else 'many'} {unit} in {where}: the test {bound}."
    value = error["input"]
    shown = "" if isinstance(value, list | dict) else f' ("{str(value)[:40]}")' if value is not None else " (empty)"
    return f"{where}{shown} is not valid: {reason}."
