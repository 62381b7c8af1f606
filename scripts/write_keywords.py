"""Write the Python interface's keywords from the declarations, so that editors and type checkers know them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.procedures import procedures
from tacostat.readers import ReadOptions
from tacostat.render import OutputOptions
from tacostat.reports import report_types
from tacostat.service.fields import Option, describe
from tacostat.service.requests import data_options, report_options
from tacostat.service.testing_requests import file_options, request_fields, wording_options

MODULE = Path(__file__).parent.parent / "app" / "tacostat" / "python" / "keywords.py"

_OPENING = '''"""The names and keywords of the Python interface. `make docs` writes this file from the declarations."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypedDict
'''
_TYPES = {"integer": "int", "number": "float", "boolean": "bool", "object": "Mapping[str, float]"}
_USERS_LISTED = 6
_OF_SOURCES = (*describe(ReadOptions), *describe(BenchmarkOptions))


def _literal(names: Iterable[str]) -> str:
    return f"Literal[{', '.join(map(json.dumps, names))}]"


def _type(options: Sequence[Option], *, is_input: bool) -> str:
    if is_input:
        return "Any"
    kinds = [_TYPES.get(option.type, "str") for option in options if not option.choices]
    if choices := dict.fromkeys(choice for option in options for choice in option.choices):
        kinds.append(_literal(choices))
    if any(option.picks for option in options):
        kinds += ["str", "float"] if any(option.picks == "milestones" for option in options) else ["str"]
    kind = " | ".join(dict.fromkeys(kinds))
    if not any(option.repeatable for option in options):
        return kind
    takes_pairs = kind == "str" and any("=" in option.description for option in options)
    return f"{kind} | Sequence[{kind}]" + " | Mapping[str, str]" * takes_pairs


def _typed_dict(
    name: str, by_user: Mapping[str, Iterable[Option]], base: str = "TypedDict", inputs: Iterable[str] = ()
) -> str:
    """`by_user` has the options of each report or test."""
    uses: dict[str, dict[str, Option]] = defaultdict(dict)
    for user, options in by_user.items():
        for option in options:
            if base == "TypedDict" or option not in _OF_SOURCES:
                uses[option.name][user] = option
    lines = [f"class {name}({base}, total=False):"]
    for keyword, users in uses.items():
        options = list(users.values())
        words = [options[0].description]
        if len({repr(option.default) for option in options}) == 1 and options[0].default not in (None, []):
            words.append(f"Default: {options[0].default}.")
        if len(users) < len(by_user):
            more = f" and {len(users) - _USERS_LISTED} more" * (len(users) > _USERS_LISTED)
            words.append(f"For {', '.join(list(users)[:_USERS_LISTED])}{more}.")
        description = json.dumps(" ".join(words), ensure_ascii=False)
        lines.append(f"    {keyword}: Annotated[{_type(options, is_input=keyword in inputs)}, {description}]")
    return "\n".join(lines)


def keywords_text() -> str:
    output = describe(OutputOptions)
    reports = {r.id: [option for option in report_options(r) if option not in output] for r in report_types()}
    tests = {t.id: [*request_fields(t), *wording_options(t), *file_options()] for t in procedures()}
    inputs = {name for test in procedures() for name in test.request.inputs()}
    classes = [
        f"ReportName = {_literal(reports)}\nTestName = {_literal(tests)}",
        _typed_dict("SourceKeywords", {"all": _OF_SOURCES}),
        _typed_dict("DataKeywords", {"read": data_options()}, "SourceKeywords"),
        _typed_dict("ReportKeywords", reports, "SourceKeywords"),
        _typed_dict("OutputKeywords", {"save": output}),
        _typed_dict("TestKeywords", tests, "SourceKeywords", inputs),
    ]
    return _OPENING + "\n" + "\n\n\n".join(classes) + "\n"


if __name__ == "__main__":
    MODULE.write_text(keywords_text(), encoding="utf-8")
