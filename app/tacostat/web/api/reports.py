"""Reports and inspection over the API."""

from inspect import getdoc
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel

from tacostat.analyses.options import ReportOptions
from tacostat.readers import ReadOptions
from tacostat.render import OutputOptions
from tacostat.reports import report_ids, report_types
from tacostat.reports.declaration import ReportType
from tacostat.service.fields import Option, describe
from tacostat.service.gathering import gather
from tacostat.service.inspection import Inspection, inspect
from tacostat.service.reporting import download_report
from tacostat.service.requests import DataRequest, ReportRequest, SourceOptions, data_options, report_options
from tacostat.web.admission import run_admitted
from tacostat.web.api.schema import DOWNLOADS, form_body
from tacostat.web.auth import OptionalAccount
from tacostat.web.dependencies import AppContext, PostedForm, request_parts
from tacostat.web.templating import download_response

router = APIRouter(prefix="/api/v1", tags=["Reports"])


class ReportSummary(BaseModel):
    id: str
    title: str
    question: str
    group: str
    description: str
    files: list[str]
    options: list[Option]


def _options(*models: type[BaseModel]) -> list[Option]:
    return [option for model in models for option in describe(model)]


def _files(declared: ReportType[Any]) -> list[str]:
    return ["file", "shifted"] if declared.takes_shifted else ["file"]


@router.get("/reports", summary="List the reports")
def list_reports() -> list[ReportSummary]:
    return [
        ReportSummary(
            id=declared.id,
            title=declared.title,
            question=declared.question,
            group=declared.group,
            description=getdoc(declared.build) or "",
            files=_files(declared),
            options=report_options(declared),
        )
        for declared in report_types()
    ]


@router.post("/inspect", summary="See how files are read", openapi_extra=form_body(data_options()))
async def inspect_files(
    request: Request, form: PostedForm, account: OptionalAccount, context: AppContext
) -> Inspection:
    """Show how files are read. It takes a report's request, and ignores the options that do not concern reading."""
    uploads, _, fields = request_parts(request, form)
    wanted = DataRequest.from_fields(fields, uploads, account.id if account else None)
    return await run_admitted(request, lambda: inspect(gather(wanted, context).results, wanted), uploads)


@router.post(
    "/reports/{report}",
    summary="Run any report",
    responses=DOWNLOADS,
    openapi_extra=form_body(_options(ReportOptions, SourceOptions, ReadOptions, OutputOptions)),
)
async def run_any_report(
    report: Annotated[str, Path(json_schema_extra={"enum": list(report_ids())})],
    request: Request,
    form: PostedForm,
    account: OptionalAccount,
    context: AppContext,
) -> Response:
    """Make a report. These options are common to all reports; each report's own entry adds the rest.

    Options may be query parameters too. `saved` needs a token; nothing else does.
    """
    uploads, shifted, fields = request_parts(request, form)
    wanted = ReportRequest.parse(report, fields, uploads, shifted=shifted, account_id=account.id if account else None)
    download = await run_admitted(request, lambda: download_report(wanted, context), [*uploads, *shifted])
    return download_response(download)


def report_paths(shared: dict[str, Any]) -> dict[str, Any]:
    """Build the schema's entry for each report, from `shared`, the entry of the route above."""
    return {
        f"{router.prefix}/reports/{declared.id}": {
            "post": {
                **shared,
                "operationId": f"run_{declared.id.replace('-', '_')}",
                "summary": declared.title,
                "description": f"{declared.question}\n\n{getdoc(declared.build) or ''}",
                "parameters": [],
                **form_body(report_options(declared), _files(declared)),
            }
        }
        for declared in report_types()
    }
