"""Who is asking: a browser with a session cookie, or a script with a token."""

from typing import Annotated

from fastapi import Depends, Request, Response, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param

from tacostat.errors import UnavailableError
from tacostat.service.context import Context
from tacostat.service.refusals import SignInError
from tacostat.store import Account
from tacostat.store.credentials import Kind
from tacostat.web.dependencies import AppContext

SESSION_COOKIE = "tacostat_session"

# This only documents the scheme; `_caller` does the checking.
_bearer = HTTPBearer(auto_error=False, description="A token from POST /api/v1/tokens, or from My Results.")


async def _holder(context: Context, kind: Kind, secret: str) -> Account | None:
    return await run_in_threadpool(lambda: context.store.credentials.holder(kind, secret))


async def session_account(request: Request, context: AppContext) -> Account | None:
    """Find the account that the session cookie belongs to."""
    secret = request.cookies.get(SESSION_COOKIE)
    return await _holder(context, "session", secret) if secret else None


async def _caller(request: Request, context: Context) -> Account | None:
    scheme, token = get_authorization_scheme_param(request.headers.get("Authorization"))
    if scheme.lower() != "bearer":
        return await session_account(request, context)
    if account := await _holder(context, "token", token):
        return account
    raise SignInError("The token is wrong, revoked or expired. Get another from POST /api/v1/tokens.")


async def optional_account(request: Request, context: AppContext) -> Account | None:
    """Find the caller's account, by token or cookie, if they have one."""
    try:
        return await _caller(request, context)
    except UnavailableError:
        # Comparing uploads must go on without the database. Whatever does need it will say that it is away.
        return None


async def _api_account(request: Request, context: AppContext, _scheme: Annotated[object, Security(_bearer)]) -> Account:
    if account := await _caller(request, context):
        return account
    raise SignInError("This needs a token, sent as Authorization: Bearer. Get one from POST /api/v1/tokens.")


OptionalAccount = Annotated[Account | None, Depends(optional_account)]
ApiAccount = Annotated[Account, Depends(_api_account)]
Visitor = Annotated[Account | None, Depends(session_account)]
"""By cookie only, so that a leaked token cannot make more tokens on the pages."""


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    """Set a cookie that scripts and other sites cannot use. Zero seconds remove it."""
    # Origin tells of HTTPS even when the proxy's X-Forwarded-Proto is missing or not trusted.
    secure = request.url.scheme == "https" or request.headers.get("Origin", "").startswith("https://")
    path = request.scope.get("root_path") or "/"
    response.set_cookie(name, value, max_age=seconds, path=path, secure=secure, httponly=True, samesite="lax")
