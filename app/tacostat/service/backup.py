"""Backing up to a file and restoring from one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from tacostat.errors import InputError
from tacostat.settings import Settings
from tacostat.store import Database
from tacostat.store.backup import copy
from tacostat.store.schema import migrate, revision


def back_up(settings: Settings, path: Path) -> dict[str, int]:
    """Write the database to a file, which appears only when it is whole."""
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name, or delete it first.")
    with _opened(settings.database_url, settings, create=False) as source:
        try:
            with TemporaryDirectory(dir=path.parent) as folder:
                draft = Path(folder) / "backup.db"
                with _opened(_url(draft), settings, create=True) as target:
                    counts = copy(source, target, overwrite=False)
                # Without a write-ahead log it is one file, and readable where nothing may be written.
                with closing(sqlite3.connect(draft)) as connection:
                    connection.execute("PRAGMA journal_mode=DELETE")
                draft.replace(path)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    return counts


def restore(settings: Settings, path: Path, *, overwrite: bool) -> dict[str, int]:
    """Fill the database from a backup, wholly or not at all. An older backup is migrated in a copy."""
    with TemporaryDirectory() as folder:
        snapshot = Path(folder) / "backup.db"
        _snapshot(path, snapshot)
        with (
            _opened(_url(snapshot), settings, create=False) as source,
            _opened(settings.database_url, settings, create=True) as target,
        ):
            return copy(source, target, overwrite=overwrite)


def _snapshot(path: Path, snapshot: Path) -> None:
    """Copy a backup through SQLite, since a live database has its latest saves in the log beside its file."""
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(snapshot)) as duplicate,
        ):
            original.backup(duplicate)
            duplicate.execute("SELECT version_num FROM alembic_version")
            if duplicate.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise InputError(f"{path} is damaged. Restore another backup.")
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be read as a backup of Tacostat: {error}.") from None


@contextmanager
def _opened(url: str, settings: Settings, *, create: bool) -> Iterator[Database]:
    with closing(Database(url, settings.database_timeout_seconds)) as database:
        if not create and revision(database) is None:
            raise InputError("The database is empty, so there is nothing to copy. Check TACOSTAT_DATABASE_URL.")
        with database.reachable(), database.backend.startup_lock():
            migrate(database)
        yield database


def _url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()
