"""Files, folders and zips in, filings out. A file that cannot be read is named and the rest go on."""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, BinaryIO

from core.errors import UserError
from generation.documents import readers
from generation.documents.filing import Filing, Unreadable
from generation.documents.readers.source import decode

MB = 2**20
MAX_FILE_BYTES = 100 * MB  # one filing, or one zip inside a zip: these are held in memory
MAX_UNPACKED_BYTES = 10_240 * MB  # all that one zip holds, zips inside it included
MAX_MEMBERS = 100_000  # likewise
MAX_NESTING = 4

Result = tuple[str, Filing | Unreadable]

_NOT_A_FILING = re.compile(
    r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|SOURCE\.md|(README|LICEN[CS]E|NOTICE)(?![a-z]).*",
    re.IGNORECASE | re.DOTALL,
)
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError)
_log = logging.getLogger(__name__)


def read_paths(paths: Iterable[Path]) -> Iterator[Result]:
    """The paths in the order given, and what each holds in the order of its names."""
    for path in paths:
        name = (path.name if path.name not in ("", "..") else str(path)) or "."
        for shown, result in _read_path(name, path, parents=frozenset()):
            yield _printable(shown), result


def read_file(name: str, stream: BinaryIO) -> Iterator[Result]:
    """One file or zip from a seekable stream, which is left open."""
    for shown, result in _read_stream(name, stream, _Allowance(), depth=0):
        yield _printable(shown), result


@dataclass
class _Allowance:
    """Shared by a zip and the zips in it, so that nesting cannot multiply the limits."""

    size: int = 0
    members: int = 0

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self.size += sum(member.file_size for member in members)
        self.members += len(members)
        if self.members > MAX_MEMBERS:
            raise UserError(f"the zip holds more than {MAX_MEMBERS:,} files; split it")
        if self.size > MAX_UNPACKED_BYTES:
            raise UserError(f"the zip unpacks to more than {MAX_UNPACKED_BYTES // MB:,} MB; split it")


def _read_path(name: str, path: Path, parents: frozenset[Path]) -> Iterator[Result]:
    try:
        if path.is_dir():
            found = False
            for result in _read_folder(name, path, parents):
                found = True
                yield result
            if not found and not parents:
                yield name, Unreadable("the folder holds no filings")
        elif path.is_file():
            with path.open("rb") as stream:
                yield from _read_stream(name, stream, _Allowance(), depth=0)
        elif path.exists():
            yield name, Unreadable("not a regular file or folder")
        else:
            yield (name if parents else str(path)), Unreadable("no such file or folder")
    except OSError as error:
        yield name, Unreadable(f"cannot be opened: {(error.strerror or str(error)).lower()}")


def _read_folder(name: str, folder: Path, parents: frozenset[Path]) -> Iterator[Result]:
    real = folder.resolve()
    if real in parents:  # a link back to a folder that is being read
        return
    for child in sorted(folder.iterdir()):
        if not _NOT_A_FILING.fullmatch(child.name):
            yield from _read_path(f"{name}/{child.name}", child, parents | {real})


def _read_stream(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Result]:
    try:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        if size and _is_zip(name, stream):
            yield from _read_zip(name, stream, allowance, depth + 1)
        else:
            _check_size(size)
            yield name, readers.read(name, stream.read())
    except UserError as error:
        yield name, Unreadable(str(error))
    except Exception as error:  # a fault in one reader must not cost the other files
        _log.exception("Reading %s failed", _printable(name))
        yield name, Unreadable(f"reading it failed unexpectedly ({type(error).__name__})")


def _is_zip(name: str, stream: IO[bytes]) -> bool:
    """By name where there is one, as Word and Excel files are zips too."""
    suffix = PurePosixPath(name).suffix.lower()
    magic = stream.read(4)
    stream.seek(0)
    return suffix == ".zip" or (not suffix and magic == b"PK\x03\x04")


def _read_zip(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Result]:
    if depth > MAX_NESTING:
        raise UserError(f"zips are nested more than {MAX_NESTING} deep")
    try:
        archive = zipfile.ZipFile(stream)
    except (*_ZIP_FAULTS, NotImplementedError):
        raise UserError("the zip is cut off or damaged; download it again") from None
    with archive:
        allowance.spend(archive.infolist())
        members = sorted(filter(_may_be_filing, archive.infolist()), key=lambda member: member.filename)
        if not members:
            raise UserError("the zip holds no filings")
        for member in members:
            inner = f"{name}/{_member_name(member)}"
            try:
                content = _unpack(archive, member)
            except UserError as error:
                yield inner, Unreadable(str(error))
            else:
                yield from _read_stream(inner, io.BytesIO(content), allowance, depth)


def _may_be_filing(member: zipfile.ZipInfo) -> bool:
    parts = re.split(r"[/\\]", member.filename)
    return bool(parts[-1]) and not any(_NOT_A_FILING.fullmatch(p) for p in parts if p not in (".", ".."))


def _member_name(member: zipfile.ZipInfo) -> str:
    """Korean and Japanese Windows write names in their own encoding, which zipfile takes for CP437."""
    if member.flag_bits & 0x800 or member.filename.isascii():
        return member.filename
    return decode(member.filename.encode("cp437", "replace")) or member.filename


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _check_size(member.file_size)
    if member.flag_bits & 1:
        raise UserError("the zip is protected by a password; unpack it first")
    # zipfile bounds memory for these two methods alone.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError("the zip uses an unusual compression method; unpack it first")
    try:
        with archive.open(member) as content:
            return content.read(member.file_size + 1)  # bounded even if the stated size is false
    except (*_ZIP_FAULTS, NotImplementedError):
        raise UserError("this part of the zip is damaged; download it again") from None


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(f"the file is larger than the limit of {MAX_FILE_BYTES // MB} MB")


def _printable(name: str) -> str:
    """Names are stored too, and a file system allows bytes in them that a database does not."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", "\ufffd", name)
