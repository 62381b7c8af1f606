"""The snapshot that spares a page's files from being sent and read again with each change.

The answer to a post with large files carries their snapshot beside the page. The tab then sends that in their place.
Where it will not do, the server answers 409, and the tab sends the files.
"""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from fastapi import Response
from pydantic import BaseModel, ValidationError

from tacostat import __version__
from tacostat.readers import Plan, Upload
from tacostat.results import Results
from tacostat.service.snapshot import FilesNeededError, pack, unpack
from tacostat.settings import Settings
from tacostat.web.pages.choosing.state import Values
from tacostat.web.pages.data.inputs import AbsentFile, batch_checksums

_FEW_BYTES = 50_000
_FEW_VALUES = 20_000
_LARGEST_HEADER = 2**23


class _Header(BaseModel):
    """A snapshot's first line. The packed results follow it."""

    version: str
    files: list[tuple[str, int, int]]
    """Each file's name, batch and size."""
    checksums: dict[int, int]
    conditions: str
    plan: Plan | None


@dataclass(frozen=True)
class Snapshot:
    files: Sequence[AbsentFile]
    _conditions: str
    _results: Results

    @classmethod
    def open(cls, data: bytes, settings: Settings) -> Self:
        end = data.find(b"\n", 0, _LARGEST_HEADER) + 1
        try:
            header = _Header.model_validate_json(data[:end])
        except ValidationError:
            raise FilesNeededError from None
        if header.version != __version__ or not 0 < len(header.files) <= settings.max_archive_members:
            raise FilesNeededError
        files = [
            AbsentFile(name, b"", batch, size=min(abs(size), 2**40), batch_checksum=header.checksums.get(batch, 0))
            for name, batch, size in header.files
        ]
        return cls(files, header.conditions, replace(unpack(memoryview(data)[end:], settings), plan=header.plan))

    def results(self, reading: Values, cells: str) -> Results:
        """Give the results, if they were read with these options and these pasted cells."""
        if self._conditions != _conditions(reading, cells):
            raise FilesNeededError
        return self._results


def take_snapshot(
    files: Sequence[Upload], reading: Values, cells: str, results: Results, settings: Settings
) -> bytes | None:
    """Pack what was read. None where the files are quick to read anyway, or the tab could not send it back."""
    if not files or (sum(len(file.data) for file in files) <= _FEW_BYTES and len(results.values) <= _FEW_VALUES):
        return None
    header = _Header(
        version=__version__,
        files=[(file.name, file.batch, len(file.data)) for file in files],
        checksums=batch_checksums(files),
        conditions=_conditions(reading, cells),
        plan=results.plan if isinstance(results.plan, Plan) else None,
    )
    snapshot = b"\n".join([header.model_dump_json().encode(), pack(results)])
    return snapshot if len(snapshot) < settings.max_request_mb * 2**20 else None


def with_snapshot(page: Response, snapshot: bytes) -> Response:
    """Answer with a form of two parts, which a browser can take apart by itself."""
    boundary = secrets.token_hex(16)
    chunks: list[bytes | memoryview] = []
    for name, content in (("page", page.body), ("snapshot", snapshot)):
        opening = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"; filename="{name}"\r\n\r\n'
        chunks += [opening.encode(), content, b"\r\n"]
    body = b"".join([*chunks, f"--{boundary}--\r\n".encode()])
    return Response(body, page.status_code, media_type=f"multipart/form-data; boundary={boundary}")


def _conditions(reading: Values, cells: str) -> str:
    return hashlib.sha256(ascii((reading, cells)).encode()).hexdigest()
