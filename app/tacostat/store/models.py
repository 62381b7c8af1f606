"""The tables. A change here needs a migration in `migrations/versions`."""

import secrets
from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import (
    JSON,
    ColumnElement,
    DateTime,
    Dialect,
    ForeignKey,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class UtcDateTime(TypeDecorator[datetime]):
    """A date and time, stored as UTC without a zone, since SQLite drops zones."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    """Make a random id, which tells nothing of how many others there are."""
    return secrets.token_hex(8)


class Base(DeclarativeBase):
    # SQLite's migrations can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {str: Text, datetime: UtcDateTime, dict[str, Any]: JSON}


class BenchmarkRow(Base):
    __tablename__ = "benchmarks"

    id: Mapped[str] = mapped_column(primary_key=True)
    definition: Mapped[dict[str, Any]]


class AlgorithmRow(Base):
    __tablename__ = "algorithms"
    __table_args__ = (UniqueConstraint("benchmark", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    benchmark: Mapped[str]
    name: Mapped[str]
    fingerprint: Mapped[str]
    summary: Mapped[dict[str, Any]]
    outline: Mapped[bytes]
    """The whole `Results` without its values, which says how the parts fit together."""


class PartRow(Base):
    """One algorithm at one dimension: what a comparison reads."""

    __tablename__ = "algorithm_parts"

    id: Mapped[int] = mapped_column(primary_key=True)
    algorithm_id: Mapped[int] = mapped_column(ForeignKey(AlgorithmRow.id, ondelete="CASCADE"), index=True)
    dimension: Mapped[int | None]
    results: Mapped[bytes]


class AccountRow(Base):
    __tablename__ = "accounts"
    # Otherwise SQLite gives a deleted account's id to the next one.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    username: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    created: Mapped[datetime] = mapped_column(default=now)


class CredentialRow(Base):
    """A browser's session or an API token."""

    __tablename__ = "credentials"

    id: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey(AccountRow.id, ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    name: Mapped[str]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    created: Mapped[datetime] = mapped_column(default=now)
    expires: Mapped[datetime]


class SavedRow(Base):
    __tablename__ = "saved_results"

    id: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey(AccountRow.id, ondelete="CASCADE"), index=True)
    name: Mapped[str]
    benchmark: Mapped[str | None]
    size: Mapped[int]
    summary: Mapped[dict[str, Any]]
    created: Mapped[datetime] = mapped_column(default=now)
    updated: Mapped[datetime] = mapped_column(default=now, onupdate=now)
    # Last, because SQLite reads through a large value to reach the columns after it.
    results: Mapped[bytes] = mapped_column(deferred=True)


def owned(table: type[SavedRow | CredentialRow], account_id: int, row_id: str) -> ColumnElement[bool]:
    """Build the condition that a row belongs to an account. Every query for a private row by its id uses it."""
    # PostgreSQL rejects a NUL even in a comparison.
    return (table.account_id == account_id) & (table.id == row_id) if row_id.isalnum() else false()
