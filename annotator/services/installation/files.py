"""The folder of files as a whole: what is in it, and which formats it is in."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import orjson
from django.conf import settings

from extractor.base.disk import replace_file

FORMATS = {"model": 2, "gold-set": 1}
"""Raise a number when an earlier release could no longer read what this one writes."""
FORMATS_FILE = "formats.json"
RESTORING = "restore-unfinished"
_NOT_DATA = {FORMATS_FILE, f".{FORMATS_FILE}.partial", RESTORING, "lost+found"}

Listing = dict[str, tuple[int, int]]
"""A file's path inside the folder -> its size, and when it was last written."""


def root() -> Path:
    return Path(settings.MEDIA_ROOT)


def contents() -> list[Path]:
    return [path for path in root().iterdir() if path.name not in _NOT_DATA]


def list_files() -> Listing:
    """It follows links, and passes over whatever is removed while it looks."""
    found: Listing = {}
    waiting = contents()
    while waiting:
        path = waiting.pop()
        with suppress(FileNotFoundError):
            if path.is_dir():
                waiting += path.iterdir()
            else:
                status = path.stat()
                found[path.relative_to(root()).as_posix()] = status.st_size, status.st_mtime_ns
    return found


def formats() -> dict[str, int]:
    """The newest formats that the folder may hold."""
    path = root() / FORMATS_FILE
    return orjson.loads(path.read_bytes()) if path.exists() else {}


def record_formats() -> None:
    replace_file(root() / FORMATS_FILE, orjson.dumps(FORMATS))


def can_read(found: Mapping[str, int]) -> bool:
    return all(version <= FORMATS.get(name, 0) for name, version in found.items())
