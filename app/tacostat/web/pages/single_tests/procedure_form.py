"""One post of the Tests page: from its choices to a test's answer, and the controls that show them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tacostat.errors import InputError
from tacostat.procedures.answer import Answer
from tacostat.procedures.from_results import RuleOptions
from tacostat.procedures.inputs import completed_picks, example_request
from tacostat.procedures.requests import Shape
from tacostat.readers import ReadOptions
from tacostat.service.columns import ColumnOptions, Sheet
from tacostat.service.fields import Option, describe
from tacostat.service.testing import answer_sheet, answer_typed
from tacostat.service.testing_requests import (
    SingleTestRequest,
    example_fields,
    request_fields,
    typed_options,
    wording_options,
)
from tacostat.web.pages.choosing.names import LAYOUT_OPTIONS
from tacostat.web.pages.choosing.scopes import OF_RESULTS, chosen_source, chosen_test
from tacostat.web.pages.choosing.state import Values
from tacostat.web.pages.choosing.validation import check_options
from tacostat.web.pages.data.post import Post
from tacostat.web.pages.reports.controls import Control, benchmark_controls
from tacostat.web.pages.single_tests.procedure_data import ProcedureData

NO_COLUMN = "(none)"
_FOLDED = ("method", "samples", "seed", "prior_strength", "prior_place", "standard_error", "estimated", "precision")
_PLACEHOLDER_ROWS, _PLACEHOLDER_VALUES = 3, 6


@dataclass(frozen=True)
class InputControl:
    option: Option
    shape: Shape
    box: str
    """The name of its box for typed numbers."""
    picked: Sequence[str]
    placeholder: str


class ProcedureForm:
    """Makes a test step by step and keeps each step's result, so the page can show all that came before an error."""

    def __init__(self, post: Post) -> None:
        self.choices = choices = post.choices
        self.test, self.source = chosen_test(choices.state), chosen_source(choices.state)
        choices["test"] = [self.test.id]
        self._shapes = self.test.request.inputs()
        self._options = [*typed_options(self.test), *wording_options(self.test)]
        if self._shapes and self.source != "example":
            self._options += describe(RuleOptions)
        if not self._shapes and not any(choices[option.name] for option in typed_options(self.test)):
            for name, values in example_fields(self.test).items():
                choices[name] = values
        self.complaints = check_options(choices, [option for option in self._options if not option.picks])
        self.data = ProcedureData(self.test, post)
        self.sheet: Sheet | None = None
        self.picks: Values = {}

    def answer(self) -> Answer | None:
        """Make the test. Return None while there are no numbers."""
        typed = {name: self.choices[box] for name, box in self.data.boxes.items()}
        if self._shapes:
            self.sheet = self.data.sheet()
            if self.sheet is None and not (self.source == "typed" and any(typed.values())):
                return None
        self.picks = self._chosen_picks(self.sheet) if self.sheet else {}
        if self.complaints:
            raise InputError(" ".join(self.complaints.values()))
        if self.sheet is None:
            fields = {**self._fields(), **typed, "samples_in": self.choices["samples_in"]}
            return answer_typed(SingleTestRequest.parse(self.test, fields))
        return answer_sheet(SingleTestRequest.parse(self.test, self._fields() | self.picks), self.sheet)

    @property
    def input_controls(self) -> list[InputControl]:
        example = example_request(self.test)
        return [
            InputControl(
                o,
                self._shapes[o.name],
                self.data.boxes[o.name],
                self.picks.get(o.name, ()),
                _placeholder(example[o.name]),
            )
            for o in request_fields(self.test)
            if o.name in self._shapes
        ]

    @property
    def file_controls(self) -> list[Control]:
        names = self.sheet.choices if self.sheet else {}
        offered = (option for option in describe(ColumnOptions) if option.choices or option.name in names)
        # A benchmark has its own control for the dimension, and is never plain columns.
        unused = ("columns", "dimension") if self.data.rivals else ()
        return [Control(o, self.choices[o.name], names.get(o.name, ())) for o in offered if o.name not in unused]

    @property
    def protocol_controls(self) -> list[Control]:
        return benchmark_controls(self.data, of_uploads=False)

    @property
    def reading_controls(self) -> list[Control]:
        controls = [Control(o, self.choices[o.name]) for o in describe(ReadOptions) if o.name in LAYOUT_OPTIONS]
        return controls + benchmark_controls(self.data, of_uploads=True)

    def option_controls(self, *, folded: bool) -> list[Control]:
        fields = self._fields(with_defaults=False)
        return [
            Control(
                self._with_default(option),
                fields.get(option.name, ()),
                self._picked if option.picks else (),
                self.complaints.get(option.name, ""),
                field=f"direction[{self._metric}]" if option.name == "direction" else "",
            )
            for option in sorted(self._options, key=lambda option: not option.required)
            if (option.name in (*_FOLDED, *RuleOptions.model_fields)) == folded
        ]

    @property
    def _picked(self) -> list[str]:
        return [heading for headings in self.picks.values() for heading in headings]

    @property
    def _metric(self) -> str:
        return self.sheet.metric or "" if self.sheet else ""

    @property
    def _example_fields(self) -> Values:
        return example_fields(self.test) if self.source == "example" and self._shapes else {}

    def _with_default(self, option: Option) -> Option:
        """Give an option the default that applies to these data, as the form shows it."""
        if option.picks and self._picked:
            return replace(option, default="all pairs" if option.default is None else self._picked[0], description="")
        if option.name in self._example_fields:
            return replace(option, default=self._example_fields[option.name][0], required=False)
        implied = self.sheet.implied if self.sheet else {}
        return replace(option, default=implied.get(option.name, option.default))

    def _fields(self, *, with_defaults: bool = True) -> Values:
        """Collect the test's options as the service takes them."""
        fields = {option.name: self.choices[option.name] for option in self._options}
        if "direction" in fields or (self.sheet and self.sheet.source):
            # What was said of typed numbers with no name says nothing of a typed table that names its metric.
            general = self.choices.pair("direction", "") if self.source in OF_RESULTS else ""
            side = self.choices.pair("direction", self._metric) or general
            fields["direction"] = [side] if side in ("min", "max") else []
        # The control's column may be unticked just now.
        control = self.choices.first("control")
        if control not in self._picked and (self._picked or not control.isdecimal()):
            fields.pop("control", None)
        return (self._example_fields if with_defaults else {}) | {name: each for name, each in fields.items() if each}

    def _chosen_picks(self, sheet: Sheet) -> Values:
        state = self.choices.state
        for name, shape in self._shapes.items():
            # With every column ticked, one that the next table adds is wanted too.
            if shape != "list" and set(self.choices[f"pick-{name}"]) == set(state.columns):
                self.choices[f"pick-{name}"] = []
        state.columns = list(sheet.columns)
        chosen = {name: self.choices[f"pick-{name}"] for name in self._shapes}
        picks = {
            name: [heading for heading in headings if heading in sheet.columns] for name, headings in chosen.items()
        }
        completed = completed_picks(self.test.request, list(sheet.columns), picks, sheet.labels)
        # An optional second column is used unless the user has said that there is none.
        if "y" in completed and not picks["y"]:
            others = [heading for heading in sheet.columns if heading not in (*completed["x"], *sheet.labels)]
            completed["y"] = (
                [] if chosen["y"] == [NO_COLUMN] and self._is_optional("y") else completed["y"] or others[:1]
            )
        return completed

    def _is_optional(self, name: str) -> bool:
        return not self.test.request.model_fields[name].is_required()


def _placeholder(values: list[Any]) -> str:
    rows = values[:_PLACEHOLDER_ROWS] if isinstance(values[0], list) else [values]
    return "Such as\n" + "\n".join(
        " ".join("-" if v is None else str(v) for v in row[:_PLACEHOLDER_VALUES]) for row in rows
    )
