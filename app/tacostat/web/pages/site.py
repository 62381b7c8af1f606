"""Home, Help, the API's browser and the health check."""

from fastapi import APIRouter, Request, Response

from tacostat.procedures import procedure_families
from tacostat.readers.templates import TEMPLATES
from tacostat.reports import report_types
from tacostat.web.pages.data.examples import EXAMPLES
from tacostat.web.pages.showcase import DIMENSION, EXAMPLE, showcase
from tacostat.web.templating import page

router = APIRouter()


@router.get("/healthz", tags=["Health"], summary="Whether the service can answer")
async def health() -> dict[str, str]:
    """It needs neither a thread nor the database: uploads can be compared without one."""
    return {"status": "ok"}


@router.get("/", include_in_schema=False)
def home(request: Request) -> Response:
    shown = {"example": EXAMPLE, "dimension": DIMENSION}
    return page(request, "home.html", findings=showcase().findings, shown=shown, examples=EXAMPLES)


@router.get("/showcase.svg", include_in_schema=False)
def home_diagram() -> Response:
    diagram = showcase().diagram
    return Response(diagram.content, media_type=diagram.media_type)


@router.get("/help", include_in_schema=False)
def help_page(request: Request) -> Response:
    return page(request, "help.html", templates=TEMPLATES, reports=report_types(), families=procedure_families())


@router.get("/docs", include_in_schema=False)
def api_browser(request: Request) -> Response:
    return page(request, "docs.html")
