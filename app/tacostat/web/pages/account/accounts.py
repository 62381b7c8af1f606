"""The pages for signing up, in and out, and for an account's password and tokens."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from tacostat.errors import InputError, NotFoundError, UnavailableError
from tacostat.service import accounts
from tacostat.service.context import Context
from tacostat.service.refusals import SignInError
from tacostat.store import Account
from tacostat.store.accounts import UsernameTakenError
from tacostat.web.account_gate import Gate, PasswordGate
from tacostat.web.auth import SESSION_COOKIE, Visitor, session_account
from tacostat.web.dependencies import AppContext
from tacostat.web.pages.account.account_forms import (
    AccountRoute,
    Reader,
    Sender,
    Submitted,
    account_page,
    forget_session,
    news_for,
    redirect,
    require_owner,
    start_session,
)
from tacostat.web.pages.data.post import REFUSALS, Refusal

router = APIRouter(prefix="/account", include_in_schema=False, route_class=AccountRoute)

Text = Annotated[str, Form()]
NextPage = Annotated[str, Query(alias="next")]
_OWN_PAGE = re.compile(r"(/[a-z0-9-]+)+(\?[!-~]*)?")


@router.get("/sign-in")
def sign_in_page(request: Request, visitor: Visitor, page: NextPage = "") -> Response:
    return redirect(request, _own_page(page)) if visitor else account_page(request, "sign-in", next=page)


@router.post("/sign-in")
async def sign_in(
    request: Request, gate: PasswordGate, username: Text = "", password: Text = "", page: NextPage = ""
) -> Response:
    try:
        await start_session(request, gate.context, await gate.check_password(username, password))
    except REFUSALS as refusal:
        return account_page(request, "sign-in", refusal, username=username, next=page)
    return redirect(request, _own_page(page))


@router.get("/sign-up")
async def sign_up_page(request: Request, page: NextPage = "") -> Response:
    return account_page(request, "sign-up", next=page)


@router.post("/sign-up")
async def sign_up(
    request: Request,
    gate: PasswordGate,
    username: Text = "",
    password: Text = "",
    repeated: Text = "",
    page: NextPage = "",
) -> Response:
    try:
        account = await _sign_up_once(gate, username, _confirmed_password(password, repeated))
        await start_session(request, gate.context, account)
    except REFUSALS as refusal:
        return account_page(request, "sign-up", refusal, username=username, next=page)
    return redirect(request, _own_page(page))


@router.post("/sign-out")
def sign_out(request: Request, context: AppContext) -> Response:
    # On a shared computer the cookie must go even while the database is away.
    forget_session(request)
    try:
        if secret := request.cookies.get(SESSION_COOKIE):
            context.store.credentials.end_session(secret)
    except UnavailableError:
        return redirect(request, "/my-results", done="forgotten")
    return redirect(request, "/my-results", done="signed-out")


@router.get("")
def settings_page(request: Request, account: Reader, context: AppContext) -> Response:
    secret = news_for(request).get("secret")
    is_own = secret and context.store.credentials.holder("token", secret) == account
    return _settings_page(request, context, account, secret=secret if is_own else None)


@router.post("/password")
async def change_password(
    request: Request,
    visitor: Visitor,
    gate: PasswordGate,
    owner: Text = "",
    username: Text = "",
    password: Text = "",
    new_password: Text = "",
    repeated: Text = "",
) -> Response:
    try:
        account = require_owner(visitor, owner)
        account = await gate.change_password(account, password, _confirmed_password(new_password, repeated))
    except REFUSALS as refusal:
        if current := await session_account(request, gate.context):
            account = require_owner(current, owner)
            return await run_in_threadpool(_settings_page, request, gate.context, account, refusal, form="password")
        # A double click's first request ends the session. If the new password works now, that one succeeded.
        is_a_change = password != new_password == repeated
        account = require_owner(await _account_with(gate, username, new_password) if is_a_change else None, owner)
    await start_session(request, gate.context, account)
    return redirect(request, "/account", done="password")


@router.post("/delete")
async def delete_account(
    request: Request, visitor: Visitor, gate: PasswordGate, owner: Text = "", password: Text = ""
) -> Response:
    context = gate.context
    try:
        account = await gate.check_password(require_owner(visitor, owner).username, password)
        await run_in_threadpool(context.store.accounts.delete, account.id)
    except REFUSALS as refusal:
        # A double click's first request may have deleted it already.
        if not re.fullmatch("[0-9]{1,9}", owner) or await run_in_threadpool(context.store.accounts.exists, int(owner)):
            account = require_owner(visitor, owner)
            return await run_in_threadpool(_settings_page, request, context, account, refusal, form="delete")
    forget_session(request)
    return redirect(request, "/my-results", done="account-deleted")


@router.post("/tokens")
def create_token(request: Request, account: Sender, submission: Submitted, context: AppContext) -> Response:
    name = submission.first("name")
    try:
        _, secret = accounts.issue_token(context, account, name, submission.key)
    except InputError as refusal:
        return _settings_page(request, context, account, refusal, form="token", token_name=name)
    return redirect(request, "/account", secret=secret)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(
    request: Request, token_id: str, account: Sender, submission: Submitted, context: AppContext
) -> Response:
    try:
        context.store.credentials.revoke(account.id, token_id)
    except NotFoundError:
        # The owner's page listed this token, so an earlier click has revoked it.
        if not submission.first("owner"):
            raise
    return redirect(request, "/account", done="revoked")


def _settings_page(
    request: Request, context: Context, account: Account, refusal: Refusal | None = None, **values: Any
) -> Response:
    if isinstance(refusal, SignInError):
        refusal = SignInError("That is not your current password, so nothing was done.")
    tokens = context.store.credentials.tokens(account.id)
    return account_page(request, "account", refusal, account=account, tokens=tokens, **values)


async def _sign_up_once(gate: Gate, username: str, password: str) -> Account:
    """Create the account, or return the one of this name and password that a double click's first request made."""
    try:
        return await gate.sign_up(username, password)
    except UsernameTakenError:
        if account := await _account_with(gate, username, password):
            return account
        raise


async def _account_with(gate: Gate, username: str, password: str) -> Account | None:
    try:
        return await gate.check_password(username, password)
    except SignInError:
        return None


def _own_page(address: str) -> str:
    """Return the address to go back to if it is one of our pages, and otherwise My Results."""
    return address if _OWN_PAGE.fullmatch(address) else "/my-results"


def _confirmed_password(password: str, repeated: str) -> str:
    """Check a new password against its repetition. No e-mail address is kept, so a slip would lock its owner out."""
    if password != repeated:
        raise InputError("The two passwords differ. Type them again.")
    return password
