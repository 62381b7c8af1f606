"""Write the list of tests in docs/tests.md from their declarations."""

from pathlib import Path
from typing import Any

from tacostat.procedures import procedure_families
from tacostat.procedures.answer import answer
from tacostat.procedures.declaration import Family, Procedure, RunContext
from tacostat.procedures.inputs import example_request
from tacostat.procedures.requests import MAX_COLUMNS, MAX_COUNT, MAX_VALUES
from tacostat.procedures.result_builders import MAX_SIMULATED_TOTAL
from tacostat.service.fields import Option
from tacostat.service.testing_requests import request_fields

PATH = Path(__file__).parent.parent / "docs" / "tests.md"
LIST_START = "<!-- make docs writes the rest of this page. -->"

_OPENING = f"""## All tests

A test takes up to {MAX_VALUES:,} values, {MAX_COLUMNS} columns or groups, and counts up to {MAX_COUNT:,}. A table
whose p-value is simulated, since a cell expects a count below 5, may add up to {MAX_SIMULATED_TOTAL:,}.
Below, an option is shown with its default, or in brackets if it is optional and has none."""
_COMMON_FIELDS = ("statistic", "p_value", "p_two_sided", "p_less", "p_greater", "method", "significant")


def reference_text() -> str:
    guide = PATH.read_text(encoding="utf-8").partition(LIST_START)[0]
    return "\n\n".join([guide + LIST_START, _OPENING, *map(_family, procedure_families())]) + "\n"


def _family(family: Family) -> str:
    header = [f"### {family.title}", "", "| Test | Its question | It takes | Its own fields |", "|---|---|---|---|"]
    return "\n".join([*header, *map(_row, family.procedures)])


def _row(declared: Procedure[Any]) -> str:
    takes = ", ".join(map(_signature, request_fields(declared)))
    example = answer(declared, declared.request.model_validate(example_request(declared)), RunContext())
    returns = ", ".join(f"`{name}`" for name in example.values if name not in _COMMON_FIELDS)
    return f"| `{declared.id}` | {declared.question} | {takes} | {returns} |"


def _signature(option: Option) -> str:
    if option.required or option.default is None:
        return f"`{option.name}`" if option.required else f"[`{option.name}`]"
    default = f"{option.default:.6g}" if isinstance(option.default, float) else str(option.default).lower()
    return f"`{option.name}={default.replace(' ', '')}`"


if __name__ == "__main__":
    PATH.write_text(reference_text(), encoding="utf-8")
