"""The My Results pages."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from tacostat.analyses.direction import directions_of
from tacostat.errors import InputError, NotFoundError
from tacostat.service import saved, saving
from tacostat.service.benchmarks import list_benchmarks
from tacostat.service.context import Context
from tacostat.service.saved_download import TableFormat, download_saved
from tacostat.store import Account
from tacostat.store.saved import StaleError
from tacostat.web.admission import run_admitted
from tacostat.web.auth import Visitor
from tacostat.web.dependencies import AppContext
from tacostat.web.pages.account.account_forms import AccountRoute, Reader, Sender, Submitted, account_page, redirect
from tacostat.web.pages.account.saved_form import ResultsForm, shown_values
from tacostat.web.pages.choosing.state import Change
from tacostat.web.templating import download_response

router = APIRouter(prefix="/my-results", include_in_schema=False, route_class=AccountRoute)


@router.get("")
def results_page(request: Request, visitor: Visitor, context: AppContext) -> Response:
    return _list_page(request, context, visitor, ResultsForm()) if visitor else account_page(request, "sign-in")


@router.post("")
async def save(request: Request, account: Sender, submission: Submitted, context: AppContext) -> Response:
    form = ResultsForm.posted(submission)
    uploads, show = form.files.uploads, partial(_list_page, request, context, account, form)
    if "remove" in submission.fields:
        return await run_in_threadpool(show)
    try:
        work = partial(saving.save, context, account.id, uploads, form.to_save(), key=submission.key)
        result = await run_admitted(request, work, uploads)
    except InputError as refusal:
        return await run_in_threadpool(show, refusal)
    return redirect(request, f"/my-results/{result.id}", done="saved")


@router.get("/{saved_id}")
async def result_page(request: Request, saved_id: str, account: Reader, context: AppContext) -> Response:
    return await run_admitted(request, partial(_result_page, request, context, account, saved_id, ResultsForm()))


@router.post("/{saved_id}")
async def update(
    request: Request, saved_id: str, account: Sender, submission: Submitted, context: AppContext
) -> Response:
    form = ResultsForm.posted(submission)
    uploads, show = form.files.uploads, partial(_result_page, request, context, account, saved_id, form)
    version = submission.first("version") or None
    if "remove" in submission.fields:
        return await run_admitted(request, partial(show, version=version))
    try:
        fields = form.to_save()
        if not (fields or uploads):
            return redirect(request, f"/my-results/{saved_id}", done="unchanged")
        work = partial(
            saving.update, context, account.id, saved_id, uploads, fields, version=version, key=submission.key
        )
        await run_admitted(request, work, uploads)
    except InputError as refusal:
        # The form takes the newer version only once the user has been told of it.
        seen = None if isinstance(refusal, StaleError) else version
        return await run_admitted(request, partial(show, refusal, version=seen))
    return redirect(request, f"/my-results/{saved_id}", done="replaced" if uploads else "updated")


@router.get("/{saved_id}/download")
async def download(
    request: Request, saved_id: str, account: Reader, context: AppContext, format: TableFormat = "csv"
) -> Response:
    return download_response(await run_admitted(request, lambda: download_saved(context, account.id, saved_id, format)))


@router.post("/{saved_id}/delete")
async def delete(
    request: Request, saved_id: str, account: Sender, submission: Submitted, context: AppContext
) -> Response:
    own = context.store.saved_by(account.id)
    try:
        await run_in_threadpool(own.delete, saved_id, version=submission.first("version") or None)
    except StaleError as refusal:
        show = partial(_result_page, request, context, account, saved_id, ResultsForm(), refusal, deleting=True)
        return await run_admitted(request, show)
    except NotFoundError:
        # The owner's page showed these results, so an earlier click has deleted them.
        if not submission.first("owner"):
            raise
    return redirect(request, "/my-results", done="deleted")


def _list_page(
    request: Request, context: Context, account: Account, form: ResultsForm, refusal: InputError | None = None
) -> Response:
    results = saved.list_saved(context, account.id)
    return account_page(request, "results", refusal, results=results, shown={}, **_form_values(context, account, form))


def _result_page(
    request: Request,
    context: Context,
    account: Account,
    saved_id: str,
    form: ResultsForm,
    refusal: InputError | None = None,
    *,
    version: str | None = None,
    deleting: bool = False,
) -> Response:
    try:
        result, contents = saved.open_saved(context, account.id, saved_id)
    except NotFoundError:
        advice = " Nothing was changed. You can save your files here as new results." if form.files.uploads else ""
        gone = NotFoundError(f"These results have been deleted, or belong to another account.{advice}")
        return _list_page(request, context, account, form, gone)
    return account_page(
        request,
        "result",
        refusal,
        result=result,
        contents=contents,
        directions=directions_of(contents),
        shown=shown_values(result),
        version_seen=version or result.version,
        deleting=deleting,
        **_form_values(context, account, form),
    )


def _form_values(context: Context, account: Account, form: ResultsForm) -> dict[str, Any]:
    options = saving.reading_options()
    return {
        "account": account,
        "form": form,
        "benchmarks": {benchmark.id: benchmark.title for benchmark in list_benchmarks(context)},
        "read_options": options,
        "option_titles": {option.name: option.title for option in options},
        "Change": Change,
    }
