"""`tacostat serve`."""

import logging
import traceback
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tacostat.errors import UnavailableError

if TYPE_CHECKING:
    from logging import _SysExcInfoType

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 opens it to the network.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer requests.")] = 1,
) -> None:
    """Serve the pages and the API."""
    from logging.config import dictConfig

    import uvicorn

    from tacostat.service.database import open_store
    from tacostat.settings import settings_from_environment

    settings = settings_from_environment()
    dictConfig(_log_config())
    try:
        open_store(settings).database.close()
    except UnavailableError as error:
        logging.getLogger(__name__).warning("Starting without the database. %s", error)
    uvicorn.run(
        "tacostat.web.application:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        forwarded_allow_ips=settings.trusted_proxies,
        log_config=_log_config(),
        server_header=False,
        ws="none",
        # A worker that is importing or computing on a busy machine is slow, not dead.
        timeout_worker_healthcheck=20,
        timeout_graceful_shutdown=30,
    )


class DiscreetFormatter(logging.Formatter):
    """Logs only an exception's type and frames, since its message can quote a cell of someone's results."""

    def formatException(self, ei: "_SysExcInfoType") -> str:
        kind, _, frames = ei
        return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(frames))}{kind}"


def drop_query(record: logging.LogRecord) -> bool:
    """Remove the query from a logged address, since it can hold names or a misplaced token."""
    if isinstance(record.args, tuple):
        record.args = tuple(arg.partition("?")[0] if isinstance(arg, str) else arg for arg in record.args)
    return True


def _log_config() -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"discreet": {"()": DiscreetFormatter, "fmt": "%(asctime)s %(levelname)s %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "uvicorn": {"level": "INFO"},
            "uvicorn.access": {"filters": [drop_query]},
            # Its warnings quote bytes of the body; the client gets the error anyway.
            "python_multipart": {"level": "CRITICAL"},
        },
    }
