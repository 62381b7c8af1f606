"""Where a benchmark's official results are, pinned by commit and checksum, and whom to credit."""

import hashlib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict

ORIGIN = "https://raw.githubusercontent.com"


class File(NamedTuple):
    """One download. Its dimension and function are given where it holds just one."""

    dimension: int | None
    function: int | None
    size: int
    sha256: str
    path: str = ""
    """Where it does not follow from the submission's."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Entry(_Frozen):
    name: str
    credit: str = ""
    member: str = ""
    """The pattern of its files' names inside a zip."""
    note: str = ""
    """What every report that shows it must say."""


class Submission(_Frozen):
    """Files that are read together: one algorithm's many, or one that several algorithms share."""

    entries: tuple[Entry, ...]
    layout: str
    path: str = ""
    """With {function} and {dimension} where the files differ."""
    files: tuple[File, ...]

    def fingerprint(self, entry: Entry) -> str:
        checksums = [file.sha256 for file in self.files]
        return hashlib.sha256(" ".join([entry.model_dump_json(), self.layout, *checksums]).encode()).hexdigest()


class Catalogue(_Frozen):
    repository: str
    commit: str
    licence: str
    submissions: tuple[Submission, ...]

    @classmethod
    def read(cls, path: Path) -> "Catalogue":
        return cls.model_validate_json(path.read_bytes())

    @property
    def source(self) -> str:
        return f"From github.com/{self.repository} at commit {self.commit[:7]} ({self.licence})"

    def url(self, submission: Submission, file: File, origin: str) -> str:
        path = file.path or submission.path.format(function=file.function, dimension=file.dimension)
        return f"{origin.rstrip('/')}/{self.repository}/{self.commit}/{quote(path)}"
