"""A page's files. The server keeps none, so every post brings them back, or their snapshot.

With JavaScript the browser holds them. Without it a file input comes back empty, so the page carries them in hidden
fields.
"""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby, repeat
from typing import Self

from starlette.datastructures import FormData, UploadFile

from tacostat.errors import InputError
from tacostat.readers import Upload
from tacostat.settings import Settings
from tacostat.web.dependencies import PASTED


@dataclass(frozen=True, kw_only=True)
class AbsentFile(Upload):
    """A file that stayed in the browser, which sent its snapshot. It has no data."""

    size: int
    batch_checksum: int


@dataclass(frozen=True)
class Files:
    """What belongs to one drop zone. Files that were chosen together are a batch."""

    field: str
    uploads: Sequence[Upload] = ()
    last_batch: int = 0
    """No number is used twice: it may name an algorithm, and a new batch would inherit the old one's rename."""

    @classmethod
    def posted(cls, form: FormData, field: str) -> Self:
        """Take the files chosen in `field`, or else those carried, with any in `more-<field>` as a new batch."""
        try:
            batches = [int(str(number)) for number in form.getlist(f"{field}-batch")]
            last = int(str(form.get(f"last-{field}-batch", 0)))
            uploads = _chosen(form, field, batches, last + 1) or [*map(_carried, form.getlist(f"carried-{field}"))]
        except ValueError:
            raise InputError("The page's copy of your file is damaged. Choose the file again.") from None
        last = max([last, *(upload.batch for upload in uploads)])
        added = _chosen(form, f"more-{field}", [], last + 1)
        files, removed = cls(field), form.get("remove")
        kept = [u for u in uploads + added if removed not in (files.removal(u), files.removal(u, whole_batch=True))]
        return cls(field, kept, last + bool(added))

    @property
    def batches(self) -> list[list[Upload]]:
        return [list(batch) for _, batch in groupby(self.uploads, lambda upload: upload.batch)]

    @staticmethod
    def size_of(upload: Upload) -> int:
        return upload.size if isinstance(upload, AbsentFile) else len(upload.data)

    def removal(self, upload: Upload, *, whole_batch: bool = False) -> str:
        """Return the value of the button `remove` that takes this file away."""
        return json.dumps([self.field, upload.batch, None if whole_batch else upload.name])

    def named_in(self, message: object) -> list[Upload]:
        """Find the files whose names stand in a message as whole words."""
        text = str(message)
        quoted = (upload for upload in self.uploads if upload.name in text)
        return [upload for upload in quoted if re.search(rf"(?<![\w./-]){re.escape(upload.name)}(?![\w-])", text)]

    def carried(self, settings: Settings) -> list[str] | None:
        """Return the values of the field `carried-<field>`, or None where the files are too large to carry."""
        # Base64 adds a third, and the next request may bring a new file as well.
        if sum(len(upload.data) for upload in self.uploads) > settings.max_request_mb * 2**20 // 4:
            return None
        return [f"{upload.batch}:{b64encode(upload.data).decode()}:{upload.name}" for upload in self.uploads]


@dataclass(frozen=True)
class Inputs:
    files: Files
    shifted: Files
    fields: dict[str, list[str]]

    @classmethod
    def posted(cls, form: FormData) -> Self:
        fields: dict[str, list[str]] = {}
        for name, value in form.multi_items():
            if isinstance(value, str) and not name.startswith("carried-"):
                fields.setdefault(name, []).append(value)
        return cls(Files.posted(form, "file"), Files.posted(form, "shifted"), fields)

    def uploads(self, cells: str) -> list[Upload]:
        """List the files, and any pasted cells as one more."""
        return [*self.files.uploads, *([Upload(PASTED, cells.encode())] if cells else [])]


def batch_checksums(uploads: Sequence[Upload]) -> dict[int, int]:
    """Return a checksum of each batch, by its number."""
    sums: dict[int, int] = {}
    for upload in uploads:
        if isinstance(upload, AbsentFile):
            sums[upload.batch] = upload.batch_checksum
        else:
            sums[upload.batch] = zlib.crc32(upload.data, zlib.crc32(upload.name.encode(), sums.get(upload.batch, 0)))
    return sums


def _chosen(form: FormData, field: str, batches: Sequence[int], batch: int) -> list[Upload]:
    # A file input with nothing chosen sends a part with no name and no content.
    parts = [part for part in form.getlist(field) if isinstance(part, UploadFile) and (part.filename or part.size)]
    numbered = zip(parts, chain(batches, repeat(batch)), strict=False)
    return [Upload(part.filename or "upload", part.file.read(), number) for part, number in numbered]


def _carried(value: object) -> Upload:
    batch, data, name = str(value).split(":", 2)
    return Upload(name, b64decode(data), int(batch))
