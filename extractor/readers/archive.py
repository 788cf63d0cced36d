"""A zip of any of the other formats, or of EDINET's and TDnet's packages."""

import tempfile
import unicodedata
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import nth_portion, portion
from extractor.readers import edinet, fields, formats, packages, tdnet, zips
from extractor.readers.documents import Document, Skipped, Source, with_unique_names

_Items = Iterator[Document | Skipped]
_HELD_SENTENCES = 100_000


@dataclass
class _Entry:
    """One file, or the files of one package."""

    name: str
    publisher: str
    members: dict[str, zipfile.ZipInfo]


@dataclass
class _Budget:
    """What an archive and those inside it may still unpack."""

    size: int = limits.MAX_UNPACKED_BYTES
    members: int = limits.MAX_MEMBERS

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self.size -= sum(member.file_size for member in members)
        self.members -= len(members)
        if self.size < 0 or self.members < 0:
            raise InputError(
                "The zip file unpacks to more than %(size)s MB or %(files)s files. Split it.",
                size=limits.MAX_UNPACKED_BYTES // limits.MEGABYTE,
                files=limits.MAX_MEMBERS,
            )


def read(source: Source) -> _Items:
    return with_unique_names(_read(source, _Budget(), 1))


def _read(source: Source, budget: _Budget, depth: int) -> _Items:
    if depth > limits.MAX_NESTING:
        raise InputError(
            "Zip files lie more than %(limit)s deep in each other. Unpack them.", limit=limits.MAX_NESTING
        )
    with zips.open_zip(source.path) as archive:
        entries = _entries(archive, source.name)
        budget.spend([member for entry in entries for member in entry.members.values()])
        for index, entry in enumerate(entries):
            progress = nth_portion(source.progress, index, len(entries))
            progress(0)
            try:
                read_inner = partial(_read, budget=budget, depth=depth + 1)
                yield from _read_entry(archive, entry, replace(source, progress=progress), read_inner)
            except InputError as error:
                if len(entries) == 1 and (entry.publisher or "XBRL_TO_CSV/" in entry.name):
                    raise
                yield Skipped(fields.short(entry.name), error)


def _entries(archive: zipfile.ZipFile, archive_name: str) -> list[_Entry]:
    entries: dict[object, _Entry] = {}
    # macOS stores が as two characters.
    names = [unicodedata.normalize("NFC", name) for name in zips.member_names(archive)]
    junk = packages.junk_files(names)
    for member, name, package in zip(archive.infolist(), names, packages.group(names), strict=True):
        if name.endswith("/") or name in junk:
            continue
        if package:
            publisher, folder = package
            entry = entries.setdefault(package, _Entry(f"{archive_name}/{folder}".rstrip("/"), publisher, {}))
            if packages.is_needed(name, publisher):
                entry.members[name] = member
        else:
            entries[member] = _Entry(f"{archive_name}/{name}", "", {name: member})
    return list(entries.values())


def _read_entry(
    archive: zipfile.ZipFile,
    entry: _Entry,
    outer: Source,
    read_inner: Callable[[Source], _Items],
) -> _Items:
    if not entry.publisher:
        formats.check_suffix(entry.name)
    with tempfile.TemporaryDirectory(prefix="youin-", ignore_cleanup_errors=True) as folder:
        # Numbered, since a member's own name could point anywhere.
        files = {name: Path(folder, str(index)) for index, name in enumerate(entry.members)}
        for name, path in files.items():
            limits.check_size(entry.members[name].file_size, limits.MAX_FILE_BYTES)
            with path.open("wb") as file:
                file.writelines(zips.blocks(archive, entry.members[name]))
        if entry.publisher == "tdnet":
            yield from tdnet.read_package(files, entry.name)
        elif entry.publisher == "edinet":
            yield from edinet.read_instances(files.values(), entry.name)
        else:
            source = replace(outer, path=Path(folder, "0"), name=entry.name, columns={})
            yield from read_inner(source) if formats.detect(source) == "archive" else _all_or_nothing(source)


def _all_or_nothing(source: Source) -> _Items:
    """Read to the end before giving anything. A member too large to hold is then read a second time."""
    items = formats.read(replace(source, progress=portion(source.progress, 0, 0.5)))
    held = []
    size = 0
    for item in items:
        held.append(item)
        size += len(item.sentences) if isinstance(item, Document) else 1
        if size > _HELD_SENTENCES:
            deque(items, maxlen=0)
            return formats.read(replace(source, progress=portion(source.progress, 0.5, 1)))
    return iter(held)
