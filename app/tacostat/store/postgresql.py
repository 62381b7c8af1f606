"""PostgreSQL: shared by replicas, and never waited on for long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.pq import TransactionStatus
from sqlalchemy import URL, Connection, create_engine, event, func, select
from sqlalchemy.dialects.postgresql import Insert

from tacostat.store.models import Base

# A cluster made under the C locale would otherwise send text as bytes.
_DEFAULTS: dict[str, Any] = {"connect_timeout": 3, "client_encoding": "utf8"}
_STARTUP_LOCK = int.from_bytes(b"taco")


class _ConnectionWithTimeout(psycopg.Connection[Any]):
    """A connection that stops waiting for an answer. libpq would wait for a frozen server for ever."""

    timeout_seconds: float | None = None

    def wait(self, gen: PQGen[RV], interval: float = 0.1, timeout: float | None = None) -> RV:
        try:
            return super().wait(gen, interval, timeout or self.timeout_seconds)
        except psycopg.OperationalError:
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self.close()
            raise


class PostgreSQL:
    def __init__(self, url: URL, timeout_seconds: int) -> None:
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            pool_timeout=timeout_seconds,
        )

        @event.listens_for(self.engine, "do_connect")
        def connect(_dialect: object, _record: object, args: list[Any], options: dict[str, Any]) -> object:
            connection = _ConnectionWithTimeout.connect(*args, **_DEFAULTS | options)
            connection.timeout_seconds = timeout_seconds
            return connection

        event.listen(self.engine, "do_execute", _select_in_binary)

    def insert(self, table: type[Base]) -> Insert:
        return Insert(table)

    def begin(self, connection: Connection, *, write: bool) -> None:
        # Writers lock the rows that they depend on, and must then see what the previous holder wrote.
        connection.execution_options(isolation_level="READ COMMITTED" if write else "REPEATABLE READ").begin()

    @contextmanager
    def startup_lock(self) -> Iterator[None]:
        with self.engine.begin() as connection:
            while not connection.scalar(select(func.pg_try_advisory_xact_lock(_STARTUP_LOCK))):
                time.sleep(0.1)
            yield

    @contextmanager
    def migration(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            yield connection

    def exclude_writers(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(Base.metadata.tables)} IN EXCLUSIVE MODE")

    def after_restore(self, connection: Connection) -> None:
        for table in Base.metadata.sorted_tables:
            if (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                connection.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))


def _select_in_binary(cursor: psycopg.Cursor[Any], statement: str, parameters: Any, context: Any) -> bool:
    """Fetch rows in binary where asked. As text, stored values would travel at twice their size."""
    if wanted := context is not None and context.execution_options.get("binary", False):
        cursor.execute(statement, parameters, binary=True)
    return bool(wanted)
