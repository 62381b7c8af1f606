"""What the forms of My Results share: the session, one effect for each form, and the news of what happened.

A form that succeeds redirects, so a reload repeats nothing. One that is refused comes back with what was typed.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from propcache.api import cached_property

from tacostat.errors import UnavailableError
from tacostat.service import accounts
from tacostat.service.context import Context
from tacostat.service.refusals import RateLimitError, SignInError
from tacostat.store import Account
from tacostat.web.account_gate import PasswordGate
from tacostat.web.auth import SESSION_COOKIE, Visitor, session_account, set_cookie
from tacostat.web.dependencies import PostedForm, first_value
from tacostat.web.errors import form_page
from tacostat.web.pages.data.inputs import Files, Inputs
from tacostat.web.pages.data.post import Refusal
from tacostat.web.templating import url

_NEWS_COOKIE = "tacostat_news"
_NEWS_SECONDS = 300
_SIGN_IN_FIELDS = ("username", "password")


@dataclass(frozen=True)
class Submission:
    """A posted form. Its hidden `owner` is the account that it was shown to, and its `nonce` is random."""

    fields: dict[str, list[str]]
    files: Files

    def first(self, name: str) -> str:
        return first_value(self.fields, name)

    @cached_property
    def key(self) -> str:
        """A random text that is the same only if the same form is sent again unchanged, as by a double click."""
        files = [(upload.name, hashlib.sha256(upload.data).hexdigest()) for upload in self.files.uploads]
        content = json.dumps([self.first("nonce") or secrets.token_hex(), sorted(self.fields.items()), files])
        return hashlib.sha256(content.encode()).hexdigest()


class AccountRoute(APIRoute):
    """A route that answers an ended session with the sign-in form, and a busy server with a button to try again.

    Both pages carry the submission and send it again, so nothing that was typed or chosen is lost.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_with_session(request: Request) -> Response:
            state = request.state
            state.submission = state.session = state.username = None
            try:
                response = await handle(request)
            except (SignInError, RateLimitError) as refusal:
                values = {"submission": state.submission, "username": state.username, "next": _page_of(request)}
                response = await run_in_threadpool(account_page, request, "sign-in", refusal, **values)
            except UnavailableError as refusal:
                if state.submission is None:
                    raise
                response = await run_in_threadpool(account_page, request, "retry", refusal, submission=state.submission)
            if state.session is not None:
                days = request.app.state.context.settings.session_days if state.session else 0
                set_cookie(request, response, SESSION_COOKIE, state.session, days * 24 * 3600)
            return response

        return handle_with_session


async def start_session(request: Request, context: Context, account: Account) -> None:
    """Sign the browser in. `AccountRoute` sets the cookie."""
    request.state.session = await run_in_threadpool(accounts.start_session, context, account)


def forget_session(request: Request) -> None:
    request.state.session = ""


def require_owner(account: Account | None, owner: str) -> Account:
    """Refuse a form whose session has ended, or that was shown to another account than the one signed in now."""
    if account is None:
        raise SignInError("Your session has ended, so nothing was done yet. Sign in to go on.")
    if owner not in ("", str(account.id)):
        raise SignInError("This page was opened with another account, so nothing was done. Sign in to that one.")
    return account


async def _reader(visitor: Visitor) -> Account:
    if visitor is None:
        raise SignInError("Sign in to see this page.")
    return visitor


async def _submission(request: Request, form: PostedForm) -> Submission:
    inputs = await run_in_threadpool(Inputs.posted, form)
    fields = {name: values for name, values in inputs.fields.items() if name not in _SIGN_IN_FIELDS}
    request.state.submission = submission = Submission(fields, inputs.files)
    return submission


async def _sender(request: Request, form: PostedForm, submission: "Submitted", gate: PasswordGate) -> Account:
    """Find who sent a form: by the session, or by the password if the sign-in page sends the form again."""
    if "password" not in form:
        return require_owner(await session_account(request, gate.context), submission.first("owner"))
    request.state.username, password = (str(form.get(name, "")) for name in _SIGN_IN_FIELDS)
    account = require_owner(await gate.check_password(request.state.username, password), submission.first("owner"))
    await start_session(request, gate.context, account)
    return account


Reader = Annotated[Account, Depends(_reader)]
Submitted = Annotated[Submission, Depends(_submission)]
Sender = Annotated[Account, Depends(_sender)]


def redirect(request: Request, path: str, **news: str) -> Response:
    """Go on to a page. Its `news` travels in a cookie and is shown once; in the address, every reload would say it."""
    response = RedirectResponse(url(request, path), 303)
    if news:
        set_cookie(request, response, _NEWS_COOKIE, urlencode({"page": path, **news}), _NEWS_SECONDS)
    return response


def news_for(request: Request) -> dict[str, str]:
    """Return what `redirect` left for this page."""
    news = dict(parse_qsl(request.cookies.get(_NEWS_COOKIE, "")))
    return news if request.method == "GET" and news.get("page") == _own_path(request) else {}


def account_page(request: Request, name: str, refusal: Refusal | None = None, **values: Any) -> Response:
    news = news_for(request)
    shared = {"done": news.get("done"), "nonce": secrets.token_hex(), "min_password": accounts.MIN_PASSWORD_LENGTH}
    response = form_page(request, f"account/{name}.html", refusal, own_path=_own_path(request), **shared, **values)
    if news:
        set_cookie(request, response, _NEWS_COOKIE, "", 0)
    return response


def _own_path(request: Request) -> str:
    path: str = request.scope["path"]
    return path.removeprefix(url(request, ""))


def _page_of(request: Request) -> str:
    """Return the page that this form or download belongs to."""
    path = _own_path(request)
    return "/account" if path.startswith("/account") else "/".join(path.split("/")[:3])
