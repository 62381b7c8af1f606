"""One request to the Generic, Benchmark or Tests page, with its state brought up to date."""

from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response

from tacostat.errors import InputError, UnavailableError
from tacostat.service.context import Context
from tacostat.service.fields import Fields
from tacostat.web.errors import form_page
from tacostat.web.pages.choosing.choice_text import choice_text
from tacostat.web.pages.choosing.choices import Choices
from tacostat.web.pages.choosing.state import Change
from tacostat.web.pages.data.inputs import Inputs
from tacostat.web.pages.data.snapshots import Snapshot

Refusal = InputError | UnavailableError
REFUSALS = (InputError, UnavailableError)
"""The errors that a page explains beside its form."""


@dataclass(frozen=True)
class Post:
    request: Request
    context: Context
    account_id: int | None
    inputs: Inputs
    choices: Choices
    output: Fields
    """The options of a download; empty where the page is wanted."""
    snapshot: Snapshot | None = None

    def page(self, error: Refusal | None, **context: Any) -> Response:
        return form_page(
            self.request,
            f"{self.choices.state.page}.html",
            error,
            inputs=self.inputs,
            choices=self.choices,
            is_busy=isinstance(error, UnavailableError),
            Change=Change,
            choice_text=choice_text,
            **context,
        )
