"""Writes docs/tests.md from the tests' declarations."""

import textwrap
from pathlib import Path
from typing import Any

from tacostat.procedures import procedure_families
from tacostat.procedures.answer import answer, general_hypotheses
from tacostat.procedures.declaration import Family, Procedure, RunContext
from tacostat.procedures.inputs import example_request
from tacostat.procedures.requests import MAX_COLUMNS, MAX_COUNT, MAX_VALUES
from tacostat.procedures.result_builders import MAX_SIMULATED_TOTAL
from tacostat.service.fields import Option
from tacostat.service.testing import request_fields

PATH = Path(__file__).parent.parent / "docs" / "tests.md"

_WIDTH = 120
_INTRODUCTION = f"""<!-- Written by `make docs` from app/tacostat/procedures. -->

# Single tests

Every test runs on the Tests page, as `tacostat test NAME`, and as `POST /api/v1/tests/NAME`.
[Choosing a test](choosing-a-test.md) says which one answers your question.

```sh
tacostat test wilcoxon-signed-rank --x "30 2.5 40 70 5 0.3 5" --y "5 1.5 60 40 7 0.2 3"
tacostat test fisher-exact --table "21 9; 11 19" --format json
tacostat test nemenyi examples/classifiers.csv -o diagram.pdf
tacostat test mann-whitney examples/optimisers.csv --x Proposal --problem F03 --dimension 10
tacostat test bayesian-signed-rank --example
```

## Inputs

The API takes one JSON object of inputs and options, and the command takes the same in a `.json` file. `x`, `y`, `z` and
`p_values` are lists of numbers, `groups` is a list of such lists, and `matrix` and `table` are lists of rows. Indices
start at 0. An unknown field is refused.

On the page and in the command, inputs may be columns of a file:

- A file of [results](file-formats.md) gives a column for each algorithm, at the last milestone. Tests across problems
  get each problem's mean, and tests of independent samples get the runs on one problem. `problem`, `metric` and
  `dimension` choose others. The file's metric sets `direction`, its folds `rho`, and its problems `paired`. The
  reading options of the reports apply too. In the command and in Python, `benchmark` and `stored` add
  [stored algorithms](benchmarks.md), with or without a file.
- Any other table gives its numeric columns as they stand, as does `columns=plain`.
- Where rows belong together, a row with an empty cell is left out, with a note.

Typed numbers are separated by spaces, commas or semicolons. Rows and groups go on separate lines or, on one line,
between semicolons. In `1,5 2,5` the commas are decimal marks, and a note says so. Text with tabs is a table, with a
sample in each column. Where a block could be read either way, you are asked; `samples_in` answers.

A test takes up to {MAX_VALUES:,} values, {MAX_COLUMNS} columns or groups, and counts up to {MAX_COUNT:,}. A table
whose p-value is simulated, since a cell expects a count below 5, may add up to {MAX_SIMULATED_TOTAL:,}. The server
also refuses work that would take too long. A refusal is HTTP 422, or exit status 2, with the reason.

## Answers

| Field | Meaning |
|---|---|
| `statistic`, `p_value` | The p-value is that of the chosen `alternative`. |
| `p_two_sided`, `p_less`, `p_greater` | The p-values of all three, where the test has sides. |
| `calibrated_p_value` | Only where the textbook `p_value` can [miss its level](calibration.md). Report this one. |
| `significant` | Whether the calibrated p-value, or else `p_value`, is at most α. |
| `claims`, `withheld` | Which algorithm is better, as in the reports. A test of two samples needs a `direction`. |
| `method`, `computation` | `exact` or `asymptotic`, and how the numbers were found, in words. |
| `hypotheses`, `conclusion` | The null and the chosen alternative, and a sentence on what follows. |
| `notes`, `options` | Whatever was left out or assumed, and every option's value. |

Each test's own fields are listed with it. `?format=` gives the [other formats](exports.md). `?alpha=` and `?precision=`
change only the wording and the display.

Differences are x − y, and `greater` means that x tends to be larger, or more spread out. Values tie when they agree to
12 significant digits. Exact tails include the observed value, and a two-sided p-value is twice the smaller tail unless
the test says otherwise. Where ties leave a rank test nothing to permute, its p-value is 1. A simulation gives the same
answer for the same `seed`.

## On a file of results

A test's numbers are the textbook ones for the values as they stand, but its conclusion follows the
[rules of the reports](reports.md).

- A failed run is the worst result. A test of ranks counts it so, and a test that needs its value is refused.
- Each claim is checked with the reports' test of the same pair. It is withheld if that test does not bear it out and
  the problems' units, the winner's gaps or the printed digits may be why. `differences`, `missing` and `tolerance`
  settle those doubts.
- On folds and shared resamples, only `bayesian-correlated-t` makes a claim. `folds` and `test_share` describe them.
- Where the reports' default test decides otherwise for another reason, the conclusion says so.
"""
_COMMON_FIELDS = ("statistic", "p_value", "p_two_sided", "p_less", "p_greater", "method", "significant")


def reference_text() -> str:
    families = procedure_families()
    contents = [
        _item(f"{family.title}: {', '.join(f'[{each.id}](#{each.id})' for each in family.procedures)}")
        for family in families
    ]
    parts = [_INTRODUCTION.rstrip(), "## All tests", "\n".join(contents), *map(_family, families), _options(families)]
    return "\n\n".join(parts) + "\n"


def _family(family: Family) -> str:
    return "\n\n".join([f"## {family.title}", *map(_procedure, family.procedures)])


def _procedure(declared: Procedure[Any]) -> str:
    facts = [f"**Takes** {', '.join(map(_signature, request_fields(declared)))}."]
    example = answer(declared, declared.request.model_validate(example_request(declared)), RunContext())
    if own := [f"`{name}`" for name in example.values if name not in _COMMON_FIELDS]:
        facts.append(f"**{'Also returns' if 'p_value' in example.values else 'Returns'}** {', '.join(own)}.")
    if hypotheses := general_hypotheses(declared):
        sides = f"`less`: {hypotheses.less}. `greater`: {hypotheses.greater}." if hypotheses.less else ""
        facts.append(f"**Null:** {hypotheses.null}. {sides or f'**Alternative:** {hypotheses.two_sided}.'}")
    facts.append(f"**Assumes:** {declared.assumptions}")
    facts.append(f"**Source:** {declared.source}")
    about = _wrapped(f"**{declared.title}.** {declared.question} {declared.definition}")
    return "\n\n".join([f"### {declared.id}", about, "\n".join(map(_item, facts))])


def _signature(option: Option) -> str:
    if option.required or option.default is None:
        return f"`{option.name}`{'' if option.required else ' (optional)'}"
    default = f"{option.default:.6g}" if isinstance(option.default, float) else str(option.default).lower()
    return f"`{option.name}={default.replace(' ', '')}`"


def _options(families: tuple[Family, ...]) -> str:
    rows = {
        (option.name, ", ".join(f"`{choice}`" for choice in option.choices), option.description)
        for family in families
        for declared in family.procedures
        for option in request_fields(declared)
        if option.name not in declared.request.inputs()
    }
    lines = [f"| `{name}` | {description} | {choices} |" for name, choices, description in sorted(rows)]
    return "\n".join(["## Options", "", "| Option | Meaning | Choices |", "|---|---|---|", *lines])


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def _item(text: str) -> str:
    return _wrapped(f"- {text}", "  ")


if __name__ == "__main__":
    PATH.write_text(reference_text(), encoding="utf-8")
