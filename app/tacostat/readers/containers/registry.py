"""Which container reads a file. Its content decides, whatever its name."""

import codecs
import re
from importlib import import_module

from tacostat.readers.containers import arrays, matlab, numeric, parquet, text, workbook
from tacostat.readers.containers.archives import is_workbook, open_zip
from tacostat.readers.containers.delimiter import has_steady_delimiter
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.kinds import kind_by_content, kind_by_name
from tacostat.readers.containers.opening import Opening
from tacostat.readers.messages import NoTableError, some

_HEAD = 8_000
_BINARY = (workbook, arrays, parquet, matlab)
"""Modules with `accepts`, which is given all the bytes, and `read`."""
_TEXT = {
    "json": r"\A\s*([\[{]|```|//)",
    "arff": r"@|\A\s*%",
    "markdown": r"[|│]",
    "latex": r"\\",
    "logs": r"[:=]",
}
"""Modules with `accepts` and `read`. Each is imported only if the start of a text has this sign of its kind."""
_DOCUMENTS = {".md": "markdown", ".markdown": "markdown", ".tex": "latex"}


def read_tables(file: File, data: bytes, opening: Opening) -> list[Grid]:
    """The file's tables, at least one. Raises `NoTableError`, naming what it is, for a file that has none."""
    if data.startswith(b"PK\x03\x04"):
        return _chosen(_read_zip(file, data, opening), file, opening)
    for binary in _BINARY:
        if binary.accepts(file, data):
            return _chosen(binary.read(file, data, opening), file, opening)
    if kind := kind_by_content(data):
        raise NoTableError(kind.reason(file.path))
    if grid := numeric.read(file, data, opening):
        return [grid]
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = data[:_HEAD].decode("utf-16" if is_utf_16 else "utf-8-sig", "replace").replace("\r\n", "\n")
    if not head.strip() and len(data) <= _HEAD:
        raise NoTableError(f"{file.path} is empty.")
    kind = kind_by_name(file.name)
    if kind and file.suffix not in ("", ".json", ".txt") and not has_steady_delimiter(head):
        raise NoTableError(kind.reason(file.path))
    for name, sign in _TEXT.items():
        is_named = _DOCUMENTS.get(file.suffix) == name
        if is_named or re.search(sign, head):
            container = import_module(f"{__package__}.{name}")
            if is_named or container.accepts(file, head):
                return _chosen(container.read(file, data, opening), file, opening)
    return text.read(file, data, opening)


def _read_zip(file: File, data: bytes, opening: Opening) -> list[Grid]:
    """Read a workbook or an .npz file. Archives have been unpacked by now, unless their name hid them."""
    archive = open_zip(data, file.path)
    kind = kind_by_name(file.name)
    if archive is not None and is_workbook(archive) and (kind is None or "content.xml" not in archive.namelist()):
        opening.allowance.unpack(sum(member.file_size for member in archive.infolist()), file.path)
        return workbook.read(file, data, opening, archive)
    if archive is not None and file.suffix == ".npz":
        return arrays.read_zipped(file, archive, opening)
    raise NoTableError(kind.reason(file.path) if kind else f"{file.path} is a zip archive. Name it .zip.")


def _chosen(grids: list[Grid], file: File, opening: Opening) -> list[Grid]:
    """The tables that the option `sheet` names. A file's only table has no name, and is always read."""
    wanted = {name.casefold() for name in opening.options.sheet}
    chosen = [
        grid for grid in grids if not wanted or grid.origin.sheet is None or grid.origin.sheet.casefold() in wanted
    ]
    if not chosen:
        raise NoTableError(
            f"{file.path} has none of the tables {some(opening.options.sheet)}. "
            f"Its tables are: {some(grid.origin.sheet or '' for grid in grids)}."
        )
    return chosen
