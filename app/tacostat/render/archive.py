"""Zip files whose bytes depend on their contents alone."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile

from tacostat.work_budget import checked

_UNIX = 3
_STEP = 2**20


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Compress the files, in steps that can be stopped."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in files.items():
            with archive.open(name, "w") as file:
                for start in checked(range(0, len(content), _STEP)):
                    file.write(content[start : start + _STEP])
            entry = archive.getinfo(name)
            entry.create_system, entry.external_attr = _UNIX, 0o100644 << 16
    return buffer.getvalue()
