"""What holds for every request, as plain ASGI middleware."""

import asyncio
import logging
import traceback

from fastapi import Request
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tacostat.settings import Settings
from tacostat.web.admission import HEAVY_BYTES, Admission
from tacostat.web.errors import error_response
from tacostat.web.templating import url

_log = logging.getLogger(__name__)

_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_SAFETY_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_SMALL_BODY = 2**20
_FULL_BODIES_IN_MEMORY = 6
_SILENCE_SECONDS = 60
_ACCOUNT_PATHS = ("/account", "/api/v1/accounts", "/api/v1/tokens")
_ACCOUNT_KILOBYTES = 64
ENCODED_FORM_MEGABYTES = 2


class Safety:
    """Refuses cross-site changes, sets the security headers, and keeps users' data out of the log."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        # Anything but a static file may show unpublished results.
        is_static = scope["path"].startswith(url(request, "/static/"))
        caching = (b"cache-control", b"no-cache" if is_static else b"no-store")
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                own = [header for header in message.get("headers", ()) if header[0] != b"cache-control"]
                message["headers"] = [*own, *_SAFETY_HEADERS, caching]
            await send(message)

        if scope["method"] not in ("GET", "HEAD", "OPTIONS") and _is_cross_site(request.headers):
            refusal = error_response(request, 403, "This request came from another site, so it was refused.")
            return await refusal(scope, receive, send_with_headers)
        try:
            await self.app(scope, receive, send_with_headers)
        except Exception as error:
            # An exception's message may quote an upload, so only its type and its frames are logged.
            _log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            if not started:
                message = "Tacostat failed on this request, through no fault of yours. Please tell the site's operator."
                await error_response(request, 500, message)(scope, receive, send_with_headers)


def _is_cross_site(headers: Headers) -> bool:
    """Tell whether a browser sent this from another site. A script sends neither header, and has no cookies."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


class BodyLimit:
    """Bodies are held in memory, so each is limited, and so are the large ones together.

    The framework's own limit answers in plain text, outside our error handlers.
    """

    def __init__(self, app: ASGIApp, settings: Settings, admission: Admission) -> None:
        self.app = app
        self.megabytes = settings.max_request_mb
        self.admission = admission
        self.bytes_in_memory = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        length = request.headers.get("content-length", "")
        declared, received, is_whole = int(length) if length.isdecimal() else 0, 0, False

        async def receive_within_limit() -> Message:
            nonlocal received, is_whole
            if is_whole:
                return await receive()
            self._check(request, declared)
            message = await _unless_silent(receive)
            size = len(message.get("body", b""))
            received += size
            self.bytes_in_memory += size
            self._check(request, received)
            is_whole = not message.get("more_body")
            return message

        try:
            await self.app(scope, receive_within_limit, send)
        finally:
            self.bytes_in_memory -= received

    def _check(self, request: Request, size: int) -> None:
        limit = self.megabytes * 2**20
        if size > limit:
            raise HTTPException(
                413,
                f"The request is larger than {self.megabytes} MB, this server's limit. "
                "Zip the files, send fewer, or use the tacostat command.",
            )
        _require_quick_to_parse(request, size)
        is_short_of_memory = size > _SMALL_BODY and self.bytes_in_memory > _FULL_BODIES_IN_MEMORY * limit
        # Such a body would be refused anyway, but only after seconds of parsing beside the jobs that run.
        if is_short_of_memory or (size > HEAVY_BYTES and self.admission.is_heavy_lane_full()):
            busy = "The server is busy with other large jobs. Try again in a few seconds."
            raise HTTPException(503, busy, {"Retry-After": "10"})


def _require_quick_to_parse(request: Request, size: int) -> None:
    """Refuse a large body that the framework would decode on the event loop, for seconds and in much memory."""
    if size <= _ACCOUNT_KILOBYTES * 2**10:
        return
    if request.scope["path"].startswith(tuple(url(request, path) for path in _ACCOUNT_PATHS)):
        raise HTTPException(413, f"A request about an account holds up to {_ACCOUNT_KILOBYTES} KB.")
    is_encoded = "x-www-form-urlencoded" in request.headers.get("content-type", "").lower()
    # The tests' API reads a larger body as JSON, off the loop, whatever type curl gives it.
    is_form = is_encoded and not request.scope["path"].startswith(url(request, "/api/v1/tests/"))
    if is_form and size > ENCODED_FORM_MEGABYTES * 2**20:
        raise HTTPException(
            413, f"A URL-encoded form holds up to {ENCODED_FORM_MEGABYTES} MB. Send it as multipart, as curl -F does."
        )


async def _unless_silent(receive: Receive) -> Message:
    """Wait for the client, but give up on one that falls silent, as a laptop does that is shut in mid-upload."""
    try:
        async with asyncio.timeout(_SILENCE_SECONDS):
            return await receive()
    except TimeoutError:
        raise HTTPException(408, "The upload stalled. Send it again.", {"Connection": "close"}) from None
