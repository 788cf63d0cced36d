"""Writes that a crash cannot leave half done."""

import os
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    """Afterwards there is the old file or the new one, never half of one."""
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
