"""What routes ask for: the service's context, and the parts of a posted form."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, TypedDict

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from tacostat.errors import InputError
from tacostat.readers import Upload
from tacostat.service.context import Context
from tacostat.service.fields import Fields
from tacostat.settings import Settings
from tacostat.web.middleware.guards import ENCODED_FORM_MEGABYTES

_MULTIPART, _ENCODED = "multipart/form-data", "application/x-www-form-urlencoded"
_FIRST_FIELD = re.compile(rb"\w+=")
PASTED = "pasted"
"""The name of the upload that the text field `cells` becomes."""


# Dependencies are async because FastAPI would give each plain function a hop to a thread.
async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]


class FormLimits(TypedDict, total=False):
    max_files: int
    max_fields: int
    max_part_size: int


def form_limits(settings: Settings) -> FormLimits:
    """Give a form's limits, allowing a few fields for each algorithm and one for each file and problem."""
    return {
        "max_files": settings.max_archive_members,
        "max_fields": settings.max_archive_members + settings.max_problems + 4 * settings.max_algorithms + 1_000,
        "max_part_size": settings.max_request_mb * 2**20,
    }


async def has_form(request: Request) -> bool:
    """Tell a form from JSON, which `curl -d` also labels as a URL-encoded form."""
    kind = request.headers.get("content-type", "").lower()
    if not kind.startswith(_ENCODED):
        return kind.startswith(_MULTIPART)
    body = await request.body()
    return len(body) <= ENCODED_FORM_MEGABYTES * 2**20 and bool(_FIRST_FIELD.match(body))


async def _form(request: Request) -> AsyncIterator[FormData]:
    # The framework takes any other body for an empty form, and its options would be passed over in silence.
    is_form = request.headers.get("content-type", "").lower().startswith((_MULTIPART, _ENCODED))
    if not is_form and await request.body():
        raise InputError(
            "This address takes a form, not JSON or a bare file. Send -F file=@results.csv -F option=value with curl, "
            "or files= and data= with Python's requests."
        )
    async with request.form(**form_limits(request.app.state.context.settings)) as form:
        for _, part in form.multi_items():
            if isinstance(part, UploadFile):
                # Once a `BytesIO` has given its value, reading it whole shares that value and makes no second copy.
                part.file._file.getvalue()  # type: ignore[attr-defined]
        yield form


PostedForm = Annotated[FormData, Depends(_form)]
opened_form = asynccontextmanager(_form)
"""The same for a route that takes other bodies too."""


def form_parts(form: FormData) -> tuple[list[Upload], list[Upload], dict[str, list[str]]]:
    """Split a form into the uploads in `file` and `cells`, those in `shifted`, and the other fields."""
    files: dict[str, list[Upload]] = {"file": [], "shifted": []}
    fields: dict[str, list[str]] = {}
    for name, value in form.multi_items():
        if isinstance(value, UploadFile):
            if name not in files:
                raise InputError(f'A file was sent as "{name[:100]}". Send results in the form field "file".')
            # A file input with nothing chosen sends a part with no name and no content.
            if value.filename or value.size:
                files[name].append(Upload(value.filename or "upload", value.file.read()))
        elif name in files:
            if value:
                raise InputError(f'The field "{name}" holds text, not a file. With curl, write -F {name}=@results.csv.')
        elif name == "cells":
            if value.strip():
                files["file"].append(Upload(PASTED, value.encode()))
        else:
            fields.setdefault(name, []).append(value)
    return files["file"], files["shifted"], fields


def request_parts(request: Request, form: FormData) -> tuple[list[Upload], list[Upload], dict[str, list[str]]]:
    """Split a form as `form_parts` does, with the query's options among its fields."""
    return form_parts(FormData([*request.query_params.multi_items(), *form.multi_items()]))


def first_value(fields: Fields, name: str) -> str:
    return next(iter(fields.get(name, ())), "")


def query_fields(request: Request) -> dict[str, list[str]]:
    return {name: request.query_params.getlist(name) for name in request.query_params}
