"""The folder of uploads, models and gold sets, which every machine shares. The database holds only names in it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage, default_storage

from annotator.runtime import outages


class SyncedStorage(FileSystemStorage):
    """A file is on the disk before a row names it, so a power cut cannot leave an import half of an upload."""

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        name = super().save(name, content, max_length)
        with self.open(name, "r+b") as file:
            os.fsync(file.fileno())
        return name


def path(name: str) -> Path:
    """For libraries that open files by themselves."""
    return Path(default_storage.path(name))


@contextmanager
def new_folder(record: Any) -> Iterator[None]:
    """The block fills the record's folder, and then saves the record. If it fails, the folder goes."""
    try:
        record.folder.mkdir(parents=True)
        yield
    except BaseException as error:
        # A database that died while committing may have the row after all.
        if not (record.pk and outages.is_database_away(error)):
            shutil.rmtree(record.folder, ignore_errors=True)
        raise
