"""Archives and compressed files, opened in memory and within the limits: zip, tar, gzip, bzip2 and xz."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, cast

from tacostat.errors import InputError, TooLargeError
from tacostat.readers.containers.file import File
from tacostat.readers.containers.kinds import is_litter, kind_by_name
from tacostat.readers.limits import MEGABYTE, Allowance, require_within
from tacostat.readers.spelling import clean_name
from tacostat.work_budget import checked, checkpoint

_DEEPEST = 4
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSED = re.compile(rb"\x1f\x8b\x08|\xfd7zXZ\0|BZh[1-9](1AY&SY|\x17rE8P)")
_ENDING = re.compile(r"(\.tar)?\.(gz|bz2|xz)$|\.(zip|tar|tgz|tbz2|txz|npz)$", re.I)
_COMPRESSED_ENDING = re.compile(r"\.(gz|bz2|xz)$", re.I)
_WORKBOOK_PARTS = frozenset({"xl/workbook.xml", "xl/workbook.bin", "content.xml"})
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def without_ending(name: str) -> str:
    """Give an archive's name without `.zip`, `.tar.gz` and their like."""
    return _ENDING.sub("", name)


def unpack(file: File, allowance: Allowance, depth: int = 0) -> Iterator[File]:
    """List the files inside an archive, and inside the archives in it. Any other file is given as it is."""
    data = file.read()
    archive = open_zip(data, file.path)
    is_tar = data[257:262] == b"ustar"
    is_package = archive is not None and (is_workbook(archive) or file.suffix == ".npz" or kind_by_name(file.name))
    if is_package or not (archive or is_tar or _COMPRESSED.match(data)):
        yield file
        return
    if depth == _DEEPEST:
        raise TooLargeError(f"{file.path} lies inside {_DEEPEST} archives, which is the limit. Unpack it.")
    if archive is None and not is_tar:
        inner = _decompressed(data, file.path, allowance)
        path = file.path if inner[257:262] == b"ustar" else _COMPRESSED_ENDING.sub("", file.path)
        yield from unpack(File(path, lambda: inner, file.gathered, file.batch), allowance, depth + 1)
        return
    members = _zip_members(archive, file.path, allowance) if archive else _tar_members(data, file.path, allowance)
    for path, read in checked(members):
        member = File(path, read, True, file.batch)
        yield from unpack(member, allowance, depth + 1) if _ENDING.search(path) else [member]


def open_zip(data: bytes, path: str) -> zipfile.ZipFile | None:
    if not data.startswith(_ZIP):
        return None
    # Listing a million members takes seconds, and counting their headers does not.
    if len(data) > 5 * MEGABYTE:
        require_within(data.count(b"PK\x01\x02"), 200_000, "entries in its directory", path)
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _FAULTS:
        raise _damaged(path) from None


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not _WORKBOOK_PARTS.isdisjoint(name.replace("\\", "/").lower() for name in archive.namelist())


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes:
    # zipfile bounds what it inflates at once only for these two methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{path} is packed by a method that is not read. Pack it again as an ordinary zip (deflate).")
    try:
        with archive.open(member) as stream:
            return stream.read(MEGABYTE) if member.file_size < MEGABYTE else _read_up_to(stream, member.file_size)
    except _FAULTS:
        raise InputError(f"{path} is damaged or protected by a password. Pack it again, without one.") from None


def _read_up_to(stream: IO[bytes], size: int) -> bytes:
    """Read in steps that can be stopped, to the stream's end or to somewhat past this size."""
    out = io.BytesIO()
    while out.tell() <= size and (piece := stream.read(MEGABYTE)):
        out.write(piece)
        checkpoint()
    return out.getvalue()


def _member_path(archive: str, name: str) -> str | None:
    name = clean_name(name.replace("\\", "/")).removeprefix("./").lstrip("/")
    return None if not name or name.endswith("/") or is_litter(name) else f"{archive}/{name}"


def _zip_members(archive: zipfile.ZipFile, path: str, allowance: Allowance) -> list[tuple[str, Callable[[], bytes]]]:
    members = [
        (name, member) for member in checked(archive.infolist()) if (name := _member_path(path, member.filename))
    ]
    allowance.count_files(len(members), path)
    listed: list[tuple[str, Callable[[], bytes]]] = []
    for name, member in checked(members):
        read: Callable[[], bytes] = partial(read_member, archive, member, name)
        # zipfile stops at the declared size, so a member cannot be larger than it says.
        if kind_by_name(name.rpartition("/")[2]) is None:
            allowance.admit(member.file_size, name)
        else:
            read = partial(_admitted, read, member.file_size, name, allowance)
        listed.append((name, read))
    return listed


def _admitted(read: Callable[[], bytes], size: int, path: str, allowance: Allowance) -> bytes:
    """Read a picture or a model, which counts against the limit only if some format reads it."""
    allowance.admit(size, path)
    return read()


def _tar_members(data: bytes, path: str, allowance: Allowance) -> list[tuple[str, Callable[[], bytes]]]:
    import tarfile

    members: list[tuple[str, Callable[[], bytes]]] = []
    entries, end = 0, 0
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for member in checked(archive):
                entries += 1
                require_within(entries, 4 * allowance.settings.max_archive_members, "entries", path)
                # A negative size would make members overlap.
                if member.offset_data < end or not member.offset_data <= member.offset_data + member.size <= len(data):
                    raise _damaged(path)
                end = member.offset_data + member.size
                if member.isreg() and not member.issparse() and (name := _member_path(path, member.name)):
                    allowance.count_files(1, path)
                    members.append((name, partial(bytes, memoryview(data)[member.offset_data : end])))
    except InputError:
        raise
    except (tarfile.TarError, *_FAULTS):
        raise _damaged(path) from None
    return members


def _decompressed(data: bytes, path: str, allowance: Allowance) -> bytes:
    import bz2
    import gzip
    import lzma

    opened = {0x1F: gzip.open, 0xFD: lzma.open}.get(data[0], bz2.open)
    try:
        with cast("Callable[[io.BytesIO], IO[bytes]]", opened)(io.BytesIO(data)) as stream:
            inner = _read_up_to(stream, allowance.largest_file)
    except (lzma.LZMAError, MemoryError, *_FAULTS):
        raise _damaged(path) from None
    allowance.admit(len(inner), path)
    return inner


def _damaged(path: str) -> InputError:
    return InputError(f"{path} is damaged or cut short. Save it or pack it again.")
