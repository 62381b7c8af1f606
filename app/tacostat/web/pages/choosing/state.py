"""The state of a comparison: every choice made on the Generic, Benchmark and Tests pages.

The server keeps none of it. Each page carries it in the hidden field `state`, and each post brings it back with
what has changed since. A choice stays in it while it does not apply, such as the level while means are shown.
"""

from typing import Literal, Self

from pydantic import BaseModel

from tacostat.errors import Choice

Page = Literal["generic", "benchmark", "tests"]
Values = dict[str, list[str]]


class Change(BaseModel):
    """What a control or a button does to the choices, by their names."""

    set: Values = {}
    add: Values = {}
    remove: Values = {}

    @classmethod
    def answering(cls, choice: Choice) -> Self:
        """Build the change that gives this answer to a question."""
        return cls(
            set={name: [value] for name, value in choice.options.items() if isinstance(value, str)},
            add={name: value for name, value in choice.options.items() if not isinstance(value, str)},
        )

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class LastRead(BaseModel):
    """The user's data when it was last read, from which we can tell an edited file from another experiment."""

    files: list[str]
    batches: list[int]
    """Each batch's checksum."""
    names: Values
    """The algorithms, problems and metrics, before any was renamed."""
    choices: Values
    """What had been said about this data."""


class ValueChoices(BaseModel):
    """What was said of the values, such as their direction, and the sources that were in use when it was said."""

    choices: Values
    sources: list[str]
    metrics: list[str]
    """Those of the uploads; "" stands for values with no name."""
    latest_sources: list[str]


class State(BaseModel):
    page: Page
    """The page that was shown, whose controls the next post speaks of."""
    choices: dict[str, Values] = {}
    """By scope and then by name. Two options of one name but different meanings have different scopes."""
    files: int = 0
    """A checksum of the files that were shown."""
    last_read: LastRead | None = None
    value_choices: ValueChoices | None = None
    columns: list[str] = []
    """The columns that the Tests page last offered."""
