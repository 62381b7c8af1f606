"""Write docs/options.md from the reports' declarations."""

import inspect
from collections.abc import Iterable
from pathlib import Path

from tacostat.analyses.options import ReportOptions
from tacostat.document.prose import listing
from tacostat.readers import ReadOptions
from tacostat.render import OutputOptions
from tacostat.reports import report_types
from tacostat.service.fields import Option, describe
from tacostat.service.requests import SourceOptions

PAGE = Path(__file__).parent.parent / "docs" / "options.md"

_OPENING = """# Every report and option

`make docs` writes this page from the code. An option is a form field in the API (`test_share=0.2`), a keyword in
Python, and a flag of the command (`--test-share 0.2`). An unknown option is an error. An option of another report is
ignored with a note, so one script can send the same options to every report."""


def _table(options: Iterable[Option]) -> str:
    rows = ["| Option | Values | Default | Meaning |", "|---|---|---|---|"]
    for option in options:
        values = ", ".join(f"`{choice}`" for choice in option.choices) or option.type.replace("string", "text")
        default = "" if option.default in (None, []) else f"`{str(option.default).lower()}`"
        rows.append(
            f"| `{option.name}` | {values}{', repeatable' * option.repeatable} | {default} | {option.description} |"
        )
    return "\n".join(rows)


def _shared(own_options: Iterable[Option]) -> list[Option]:
    """List the options that several reports declare alike. Of those with one name, the commonest is taken."""
    declared = list(own_options)
    by_name = {option.name: option for option in sorted(declared, key=declared.count) if declared.count(option) > 1}
    return sorted(by_name.values(), key=lambda option: option.name)


def reference_text() -> str:
    common = describe(ReportOptions)
    own = {report.id: [o for o in describe(report.options) if o not in common] for report in report_types()}
    common_names = {option.name for option in common}
    shared = _shared(o for options in own.values() for o in options if o.name not in common_names)
    parts = [_OPENING, "## Options of every report", _table(common)]
    for title, model in (("Reading", ReadOptions), ("Stored results", SourceOptions), ("Output", OutputOptions)):
        parts += (f"### {title}", _table(describe(model)))
    parts += ("## Options of several reports", _table(shared), "## Reports")
    for report in report_types():
        parts += (f"### `{report.id}`: {report.title}", inspect.getdoc(report.build) or "")
        if names := [f"`{option.name}`" for option in own[report.id] if option in shared]:
            parts.append(f"It takes {listing(names, limit=len(names))}.")
        if rest := [option for option in own[report.id] if option not in shared]:
            parts.append(_table(rest))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference_text(), encoding="utf-8")
