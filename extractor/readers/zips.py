"""Opening zip files, which docx and xlsx also are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from extractor.base import limits
from extractor.errors import InputError
from extractor.text.decoding import decode

_CORRUPTION_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_BYTES_PER_ENTRY = 600  # In the list of members. A long Japanese path takes half of that.


@contextmanager
def _as_input_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(
            "The zip file uses a kind of compression that cannot be read. Unpack it first."
        ) from None
    except _CORRUPTION_ERRORS:
        raise InputError("The file is damaged or cut short. Download or save it again.") from None


def _too_many_files() -> InputError:
    return InputError("The zip file holds more than %(limit)s files. Split it.", limit=limits.MAX_MEMBERS)


class _BoundedFile(io.BufferedReader):
    """zipfile reads the list of members in one call, and builds all of them before they can be counted."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > limits.MAX_MEMBERS * _BYTES_PER_ENTRY:
            raise _too_many_files()
        return super().read(size)


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    with _BoundedFile(io.FileIO(path)) as file:
        with _as_input_errors():
            archive = zipfile.ZipFile(file)
        if len(archive.infolist()) > limits.MAX_MEMBERS:
            raise _too_many_files()
        yield archive


def blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes. zipfile gives no more of them than the member declares."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError("The zip file has a password. Unpack it, and import the files inside.")
    with _as_input_errors():
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError  # zipfile unpacks bzip2 and LZMA without a bound.
        file = archive.open(member)
    with file:
        while True:
            with _as_input_errors():
                block = file.read(limits.MEGABYTE)
            if not block:
                return
            yield block


def member_names(archive: zipfile.ZipFile) -> list[str]:
    """The names as they were written. Windows and macOS both leave out which encoding they used."""
    members = archive.infolist()
    # orig_filename, because on Windows zipfile takes the second byte of 表 or ソ for a backslash.
    unmarked = [
        member.orig_filename.encode("cp437") for member in members if not member.flag_bits & _UTF8_NAME
    ]
    try:
        decoded = decode(b"\n".join(name.replace(b"\n", b" ") for name in unmarked)).split("\n")
    except InputError:
        decoded = []
    names = [member.filename for member in members]
    if len(decoded) == len(unmarked):
        places = [place for place, member in enumerate(members) if not member.flag_bits & _UTF8_NAME]
        for place, name in zip(places, decoded, strict=True):
            names[place] = name
    return [name.replace("\\", "/") for name in names]
