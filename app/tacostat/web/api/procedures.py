"""The single tests over the API."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel, Field

from tacostat.errors import InputError, unknown_name
from tacostat.procedures import procedure, procedure_families, procedures
from tacostat.procedures.answer import general_hypotheses
from tacostat.procedures.declaration import Hypotheses, Procedure
from tacostat.procedures.inputs import example_request
from tacostat.procedures.requests import Shape
from tacostat.render import Download, OutputOptions
from tacostat.service.context import Context
from tacostat.service.fields import Option, describe, parse, require_known
from tacostat.service.requests import SourceOptions
from tacostat.service.testing import answer_file, answer_json, download_answer
from tacostat.service.testing_requests import SingleTestRequest, Wording, file_options, output_of, request_fields
from tacostat.web.admission import run_admitted
from tacostat.web.api.schema import DOWNLOADS, form_body
from tacostat.web.auth import optional_account
from tacostat.web.dependencies import AppContext, has_form, opened_form, query_fields, request_parts
from tacostat.web.templating import download_response

router = APIRouter(prefix="/api/v1", tags=["Tests"])

_HEAVY_BYTES = 2**20
_PARAMETERS: list[dict[str, Any]] = [
    {"name": name, "in": "query", "description": schema["description"], "schema": schema}
    for model in (OutputOptions, Wording)
    for name, schema in model.model_json_schema()["properties"].items()
]
_ANSWER = (
    "JSON with the test's numbers at the top level (`statistic`, `p_value`, and for a sided test `p_two_sided`, "
    "`p_less` and `p_greater`), `hypotheses`, `computation`, `conclusion` and `notes`; or the file that `format` "
    "asks for."
)
_DATA_OPTIONS = [*file_options(), *(option for option in describe(SourceOptions) if option.name == "saved")]
_PICKS = [
    Option(name=name, title=name, description="Algorithms or columns, by name.", type="string", repeatable=True)
    for name in dict.fromkeys(name for declared in procedures() for name in declared.request.inputs())
]
_FORM = form_body([*_PICKS, *_DATA_OPTIONS])["requestBody"]["content"]


class TestSummary(BaseModel):
    id: str
    title: str
    family: str
    question: str
    description: str
    hypotheses: Hypotheses | None
    assumptions: str
    source: str
    inputs: dict[str, Shape] = Field(description="The fields that hold data: a list, rows, or a list for each group.")
    options: list[Option] = Field(description="Every field of the request, the inputs included.")
    example: dict[str, Any]


def _parameters(declared: Procedure[Any]) -> list[dict[str, Any]]:
    """Describe the query's parameters. A test that has its own alpha takes that in the body."""
    return [each for each in _PARAMETERS if each["name"] != "alpha" or "alpha" not in declared.request.model_fields]


def _json_body(schema: dict[str, Any], example: dict[str, Any], **other_types: Any) -> dict[str, Any]:
    content = {"application/json": {"schema": schema, "example": example}, **other_types}
    return {"requestBody": {"required": True, "content": content}}


@router.get("/tests", summary="List the tests")
def list_tests() -> list[TestSummary]:
    return [
        TestSummary(
            id=declared.id,
            title=declared.title,
            family=family.title,
            question=declared.question,
            description=declared.definition,
            hypotheses=general_hypotheses(declared),
            assumptions=declared.assumptions,
            source=declared.source,
            inputs=declared.request.inputs(),
            options=list(request_fields(declared)),
            example=example_request(declared),
        )
        for family in procedure_families()
        for declared in family.procedures
    ]


@router.post(
    "/tests/{test}",
    summary="Run any test",
    responses={200: {**DOWNLOADS[200], "description": _ANSWER}},
    openapi_extra={
        "parameters": _PARAMETERS,
        **_json_body({"type": "object"}, example_request(procedures()[0]), **_FORM),
    },
)
async def run_any_test(
    test: Annotated[str, Path(json_schema_extra={"enum": [declared.id for declared in procedures()]})],
    request: Request,
    context: AppContext,
) -> Response:
    """Run a test, on the numbers in a JSON body or on the results that a form names.

    Each test's own entry gives its fields. In a form, its inputs name algorithms or columns, and by default take them
    in order. `saved` needs a token; nothing else does.
    """
    declared = procedure(test)
    download = await (_of_form(declared, request, context) if await has_form(request) else _of_json(declared, request))
    return download_response(download)


async def _of_form(declared: Procedure[Any], request: Request, context: Context) -> Download:
    account = await optional_account(request, context)
    async with opened_form(request) as form:
        uploads, shifted, fields = request_parts(request, form)
    known = [*declared.request.model_fields, *(each["name"] for each in _PARAMETERS), *(o.name for o in _DATA_OPTIONS)]
    require_known(fields | {"shifted": [upload.name for upload in shifted]}, known)
    wanted = SingleTestRequest.parse(declared, fields, uploads, account.id if account else None)
    output = output_of(declared, fields)
    return await run_admitted(request, lambda: download_answer(answer_file(wanted, context), output), uploads)


async def _of_json(declared: Procedure[Any], request: Request) -> Download:
    fields = query_fields(request)
    known = [parameter["name"] for parameter in _parameters(declared)]
    for name in fields:
        if name not in known:
            in_body = f" Send {name} in the JSON body." if name in declared.request.model_fields else ""
            raise InputError(unknown_name("query parameter", name, known) + in_body)
    output, wording, body = parse(OutputOptions, fields), parse(Wording, fields), await request.body()
    return await run_admitted(
        request,
        lambda: download_answer(answer_json(declared, body, wording), output),
        heavy=len(body) > _HEAVY_BYTES,
    )


def procedure_paths(shared: dict[str, Any]) -> dict[str, Any]:
    """Build the schema's entry for each test, from `shared`, the entry of the route above."""
    return {
        f"{router.prefix}/tests/{declared.id}": {
            "post": {
                **shared,
                "operationId": f"test_{declared.id.replace('-', '_')}",
                "summary": declared.title,
                "description": "\n\n".join([declared.question, declared.definition, declared.assumptions]),
                "parameters": _parameters(declared),
                **_json_body(declared.request.model_json_schema(), example_request(declared)),
            }
        }
        for declared in procedures()
    }
