"""The application, built from its settings."""

import pkgutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from fastapi import FastAPI
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.staticfiles import StaticFiles

from tacostat import __version__, web
from tacostat.resources import resource_folder
from tacostat.service.context import Context
from tacostat.settings import Settings, settings_from_environment
from tacostat.web.admission import Admission
from tacostat.web.api.procedures import procedure_paths
from tacostat.web.api.reports import report_paths
from tacostat.web.dependencies import form_limits
from tacostat.web.errors import Problem, handle_errors
from tacostat.web.memory import limit_heaps
from tacostat.web.middleware.guards import BodyLimit, Safety
from tacostat.web.middleware.prefix import PathPrefix
from tacostat.web.warming import warm_up


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        paths = schema["paths"]
        reports = report_paths(paths["/api/v1/reports/{report}"]["post"])
        return {**schema, "paths": paths | reports | procedure_paths(paths["/api/v1/tests/{test}"]["post"])}


def create_app(settings: Settings | None = None) -> FastAPI:
    """Build the application from the `router` of every module of this package that has one."""
    settings = settings or settings_from_environment()
    # Uploads never reach the disk: a file is spooled there only past this size, and `BodyLimit` refuses it first.
    MultiPartParser.spool_max_size = sys.maxsize
    admission = Admission(settings)
    app = _Application(
        title="Tacostat",
        version=__version__,
        summary="Statistically sound comparisons of algorithms, as tables, plots and prose.",
        openapi_tags=[
            {"name": "Reports", "description": "From files or stored results to a whole comparison."},
            {"name": "Tests", "description": "One statistical test, on numbers, files or stored results."},
            {"name": "Benchmarks", "description": "Protocols and stored algorithms."},
        ],
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        form_limits=form_limits(settings),
        middleware=[
            Middleware(PathPrefix, settings.root_path),
            Middleware(Safety),
            Middleware(BodyLimit, settings, admission),
        ],
        responses={
            "4XX": {"model": Problem, "description": "Refused: 404 an unknown name, 413 past a limit, 429 too often."},
            422: {"model": Problem, "description": "Bad input."},
            503: {"model": Problem, "description": "Busy, or the database is away. Retry-After says when to retry."},
        },
    )
    app.state.admission = admission
    app.state.context = Context(settings)
    handle_errors(app)
    for module in pkgutil.walk_packages(web.__path__, f"{web.__name__}."):
        if router := getattr(import_module(module.name), "router", None):
            app.include_router(router)
    app.mount("/static/examples", StaticFiles(directory=resource_folder("examples")))
    app.mount("/static", StaticFiles(directory=resource_folder("static")))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # A short report gives up the interpreter hundreds of times, and each time waits this long behind a long one.
    sys.setswitchinterval(0.0005)
    limit_heaps()
    warm_up()
    yield
    app.state.admission.close()
