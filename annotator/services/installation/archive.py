"""A backup on disk: a zip of Zstandard streams, and a manifest that gives the meaning and checksum of each."""

import hashlib
import io
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO, Any, TypedDict

import orjson
import zstandard

from extractor.errors import InputError

FORMAT, VERSION = "youin-backup", 1
MANIFEST = "manifest.json"
BLOCK_BYTES = 2**20
LEVEL = 1  # It keeps up with the database, and still packs text to about a third.


class Stream(TypedDict):
    member: str
    sha256: str  # Of the member as it is stored.
    size: int  # Unpacked.


class TableStream(Stream):
    columns: list[str]


class Manifest(TypedDict):
    release: str
    created_at: str
    migrations: list[tuple[str, str]]
    formats: dict[str, int]
    counters: dict[str, int]
    secret: Stream
    tables: dict[str, TableStream]
    files: dict[str, Stream]


class BackupWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def add(self, blocks: Iterable[bytes]) -> Stream:
        member = f"{len(self._archive.filelist)}.zst"
        checksum = hashlib.sha256()
        size = 0
        packer = zstandard.ZstdCompressor(level=LEVEL).compressobj()
        with self._archive.open(member, "w", force_zip64=True) as stored:
            for block in blocks:
                size += len(block)
                packed = packer.compress(block)
                checksum.update(packed)
                stored.write(packed)
            packed = packer.flush()
            checksum.update(packed)
            stored.write(packed)
        return {"member": member, "sha256": checksum.hexdigest(), "size": size}

    def finish(self, manifest: Manifest) -> None:
        content = orjson.dumps({"format": FORMAT, "version": VERSION, **manifest}, option=orjson.OPT_INDENT_2)
        self._archive.writestr(MANIFEST, content, zipfile.ZIP_DEFLATED)


@contextmanager
def writing(path: Path) -> Iterator[BackupWriter]:
    """The file gets its name only once it is whole and on the disk. Only its owner can read it."""
    handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                yield BackupWriter(archive)
            flush(file)
        Path(partial).replace(path)
        flush_folder(path.parent)
    finally:
        Path(partial).unlink(missing_ok=True)


def flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def flush_folder(folder: Path) -> None:
    """So that the names in it outlast a power cut. Windows has no such call."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


class VerifiedBackup:
    """A backup whose every checksum has been found right."""

    def __init__(self, archive: zipfile.ZipFile, manifest: Manifest) -> None:
        self._archive, self.manifest = archive, manifest
        for part in (manifest["secret"], *manifest["tables"].values(), *manifest["files"].values()):
            with archive.open(part["member"]) as stored:
                if hashlib.file_digest(stored, "sha256").hexdigest() != part["sha256"]:  # type: ignore[call-overload]
                    raise ValueError("wrong checksum")
        for name in map(PureWindowsPath, manifest["files"]):  # It knows both kinds of slash.
            if name.anchor or ".." in name.parts:
                raise ValueError("a path that leaves the folder")

    @contextmanager
    def open(self, part: Stream) -> Iterator[IO[bytes]]:
        with self._archive.open(part["member"]) as stored:
            unpacked: Any = zstandard.ZstdDecompressor().stream_reader(stored)
            yield io.BufferedReader(unpacked, BLOCK_BYTES)


@contextmanager
def reading(path: Path) -> Iterator[VerifiedBackup]:
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            manifest = orjson.loads(archive.read(MANIFEST))
            is_newer = manifest["format"] == FORMAT and manifest["version"] > VERSION
            reader = None if is_newer else VerifiedBackup(archive, manifest)
        except Exception as error:  # For a damaged file, zipfile alone raises seven kinds.
            raise InputError(
                "%(path)s is damaged, or is not a backup of Youin. Copy it again, or use another backup.",
                path=str(path),
            ) from error
        if reader is None:
            raise too_new(path)
        yield reader


def too_new(path: Path) -> InputError:
    return InputError("The backup %(path)s is from a newer Youin. Upgrade to restore it.", path=str(path))
