"""The routes of the Generic, Benchmark and Tests pages. A post with `format` in its query is a download."""

import zlib
from dataclasses import replace

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData, UploadFile

from tacostat.render import OutputOptions
from tacostat.service.snapshot import FilesNeededError
from tacostat.web.admission import run_admitted
from tacostat.web.auth import OptionalAccount
from tacostat.web.dependencies import AppContext, PostedForm, query_fields
from tacostat.web.pages.choosing.choices import Choices
from tacostat.web.pages.choosing.scopes import TESTS
from tacostat.web.pages.choosing.state import Page
from tacostat.web.pages.data.inputs import Files, Inputs, batch_checksums
from tacostat.web.pages.data.post import Post
from tacostat.web.pages.data.snapshots import Snapshot
from tacostat.web.pages.reports.comparison import answer_comparison
from tacostat.web.pages.single_tests.procedures import answer_test
from tacostat.web.templating import updates_in_place

router = APIRouter(include_in_schema=False)


@router.get("/generic")
@router.get("/benchmark")
@router.get("/tests")
async def open_page(request: Request, account: OptionalAccount, context: AppContext) -> Response:
    """The query is a link to the page."""
    return await post_form(request, FormData(), account, context)


@router.post("/generic")
@router.post("/benchmark")
@router.post("/tests")
async def post_form(request: Request, form: PostedForm, account: OptionalAccount, context: AppContext) -> Response:
    """Bring the state up to date, and answer off the event loop."""
    page: Page = request.scope["route"].path.removeprefix("/")
    inputs, query = Inputs.posted(form), query_fields(request)
    is_download = request.method == "POST" and "format" in query
    output = {name: values for name, values in query.items() if is_download and name in OutputOptions.model_fields}

    def work() -> Response:
        choices = Choices.posted(page, inputs.fields, {} if is_download else query)
        post = Post(request, context, account.id if account else None, inputs, choices, output)
        if isinstance(sent := form.get("snapshot"), UploadFile):
            post = _from_snapshot(post, sent.file.read())
        _offer_files_to_tests(choices, post.inputs)
        return answer_test(post) if page == "tests" else answer_comparison(post)

    return await run_admitted(request, work, [*inputs.files.uploads, *inputs.shifted.uploads])


def _from_snapshot(post: Post, data: bytes) -> Post:
    # A test may read its files as plain columns, and a bundle carries them.
    is_comparison = post.choices.state.page != "tests" and "zip" not in map(str.strip, post.output.get("format", ()))
    if post.inputs.files.uploads or not (is_comparison and updates_in_place(post.request)):
        raise FilesNeededError
    snapshot = Snapshot.open(data, post.context.settings)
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
