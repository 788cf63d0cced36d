"""The folder of uploads, models and gold sets, which every machine shares. The database holds only names in it."""

import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage, default_storage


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
