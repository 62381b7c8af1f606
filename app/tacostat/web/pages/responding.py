"""What the Generic, Benchmark and Tests pages do with a request. A post with `format` in its query is a download."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from fastapi import Request, Response
from starlette.datastructures import FormData, UploadFile

from tacostat.errors import InputError, UnavailableError
from tacostat.render import OutputOptions
from tacostat.service.fields import Fields
from tacostat.service.snapshot import FilesNeededError
from tacostat.web.admission import run_admitted
from tacostat.web.dependencies import query_fields
from tacostat.web.errors import form_page
from tacostat.web.pages.choice_text import choice_text
from tacostat.web.pages.choices import Choices
from tacostat.web.pages.inputs import Files, Inputs, batch_checksums
from tacostat.web.pages.scopes import TESTS
from tacostat.web.pages.snapshots import Snapshot
from tacostat.web.pages.state import Change, Page
from tacostat.web.templating import updates_in_place

Refusal = InputError | UnavailableError
REFUSALS = (InputError, UnavailableError)
"""The errors that a page explains beside its form."""


@dataclass(frozen=True)
class Post:
    request: Request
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


async def respond(request: Request, page: Page, form: FormData, answer: Callable[[Post], Response]) -> Response:
    """Bring the state up to date, and run `answer` off the event loop. The query of a GET is a link to the page."""
    inputs, query = Inputs.posted(form), query_fields(request)
    is_download = request.method == "POST" and "format" in query
    output = {name: values for name, values in query.items() if is_download and name in OutputOptions.model_fields}

    def work() -> Response:
        choices = Choices.posted(page, inputs.fields, {} if is_download else query)
        post = Post(request, inputs, choices, output)
        if isinstance(sent := form.get("snapshot"), UploadFile):
            post = _from_snapshot(post, sent.file.read())
        _offer_files_to_tests(choices, post.inputs)
        return answer(post)

    return await run_admitted(request, work, [*inputs.files.uploads, *inputs.shifted.uploads])


def _from_snapshot(post: Post, data: bytes) -> Post:
    # A test may read its files as plain columns, and a bundle carries them.
    is_comparison = post.choices.state.page != "tests" and "zip" not in map(str.strip, post.output.get("format", ()))
    if post.inputs.files.uploads or not (is_comparison and updates_in_place(post.request)):
        raise FilesNeededError
    snapshot = Snapshot.open(data, post.request.app.state.context.settings)
    return replace(post, inputs=replace(post.inputs, files=Files("file", snapshot.files)), snapshot=snapshot)


def _offer_files_to_tests(choices: Choices, inputs: Inputs) -> None:
    """New files become the data of the Tests page, whichever page they were given to."""
    state, sums = choices.state, list(batch_checksums(inputs.uploads(choices.first("cells"))).values())
    checksum = zlib.crc32(repr(sums).encode()) if sums else 0
    # There, they join the stored algorithms if those are being tested.
    if checksum not in (0, state.files) and choices.first("source") != "benchmark":
        state.choices.setdefault(TESTS, {})["source"] = ["file"] if state.page == "tests" else []
    state.files = checksum
    choices.rescope()
