"""Transactions on SQLite or PostgreSQL, and what happens when the database is away."""

import logging
import os
import time
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Semaphore
from typing import TYPE_CHECKING, Protocol

from sqlalchemy import Connection, Engine, exc, make_url, select
from sqlalchemy.orm import Session

from tacostat.errors import InputError, UnavailableError
from tacostat.store.models import Base
from tacostat.work_budget import uninterrupted

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

logger = logging.getLogger(__name__)

_REST_SECONDS = 3
# Fewer than the pool's connections, so that writers who wait for a lock leave some to readers.
_WRITERS = 8
# By URL, so that it also holds while a store cannot be opened at all, and by whether only writers rest.
_resting_until: dict[tuple[str, bool], float] = {}
_AWAY = (
    "The database is not available, so accounts, saved results and stored algorithms are not either. "
    "Comparing uploaded files still works. Try again shortly."
)


class Backend(Protocol):
    """What differs between the two databases."""

    engine: Engine

    def insert(self, table: type[Base]) -> "postgresql.Insert | sqlite.Insert":
        """Build an INSERT that can take ON CONFLICT."""

    def begin(self, connection: Connection, *, write: bool) -> None:
        """Start a transaction. One that only reads sees one moment throughout."""

    def startup_lock(self) -> AbstractContextManager[None]:
        """Take a lock that one process holds at a time, and that is freed if it dies."""

    def migration(self) -> AbstractContextManager[Connection]:
        """Open a transaction in which the schema may change."""

    def exclude_writers(self, connection: Connection) -> None:
        """Keep other writers out for the rest of this writing transaction."""

    def after_restore(self, connection: Connection) -> None:
        """Make new ids follow those of the restored rows."""


class Database:
    def __init__(self, url: str, timeout_seconds: int) -> None:
        self._url = url
        self._timeout_seconds = timeout_seconds
        self._writers = Semaphore(_WRITERS)
        self.backend = _backend(url, timeout_seconds)
        # A forked copy must not close the connections, which its parent still uses.
        engine, owner = self.backend.engine, os.getpid()
        weakref.finalize(self, lambda: engine.dispose(close=os.getpid() == owner))

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Session]:
        """Open a transaction. On leaving it, what was written is on disk."""
        with (
            uninterrupted(),
            self.reachable(write=write),
            self._turn_to_write() if write else nullcontext(),
            self.backend.engine.connect() as connection,
        ):
            self.backend.begin(connection, write=write)
            with Session(connection, join_transaction_mode="rollback_only") as session:
                yield session
                session.flush()
                connection.commit()

    def ping(self) -> None:
        with self.transaction() as session:
            session.execute(select(1))

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        if not self._writers.acquire(timeout=self._timeout_seconds):
            raise UnavailableError(_AWAY)
        try:
            yield
        finally:
            self._writers.release()

    @contextmanager
    def reachable(self, *, write: bool = False) -> Iterator[None]:
        """Turn an outage into UnavailableError.

        After a slow failure the database is left alone for a moment, so that requests do not queue behind it.
        A writer may only have waited for a lock, so its failure stops no reader.
        """
        started = time.monotonic()
        if any(started < _resting_until.get((self._url, writers), 0) for writers in (False, write)):
            raise UnavailableError(_AWAY)
        try:
            yield
        except (exc.IntegrityError, exc.DataError):
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            failed = time.monotonic()
            if failed - started > 1:
                _resting_until[self._url, write] = failed + _REST_SECONDS
            # Only the first line: later ones can quote a row.
            reason = str(error.orig if isinstance(error, exc.DBAPIError) else error).partition("\n")[0]
            logger.warning("The database is not available: %s", reason)
            raise UnavailableError(_AWAY) from None


def _backend(text: str, timeout_seconds: int) -> Backend:
    advice = "Use sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME."
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise InputError(f"TACOSTAT_DATABASE_URL is not a database URL. {advice}") from None
    match url.get_backend_name():
        case "sqlite":
            from tacostat.store.sqlite import SQLite

            return SQLite(url, timeout_seconds)
        case "postgresql" | "postgres":
            from tacostat.store.postgresql import PostgreSQL

            return PostgreSQL(url, timeout_seconds)
        case other:
            raise InputError(f"TACOSTAT_DATABASE_URL names {other}, which is not supported. {advice}")
