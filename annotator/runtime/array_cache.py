"""An array for each project that is slow to read from the database, in a file that each process maps.

The files are this machine's own, outside the folder that is backed up, and can be deleted at any time.
"""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.conf import settings


class Cached(NamedTuple):
    array: np.ndarray
    through: list[int]  # How far it is up to date: the caller's own marks.


def _prefix(project_id: int, state: object) -> str:
    return f"{project_id}-{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}-"


def load(project_id: int, state: object) -> Cached | None:
    """`state` is all else that the array depends on."""
    prefix = _prefix(project_id, state)
    for path in Path(settings.CACHE_DIR).glob(f"{prefix}*.npy"):
        with suppress(OSError, ValueError, EOFError):  # Just replaced, or cut short by a power cut.
            through = [int(mark) for mark in path.stem.removeprefix(prefix).split("-")]
            return Cached(np.load(path, mmap_mode="r"), through)
    return None


def save(project_id: int, state: object, cached: Cached) -> None:
    """It takes the place of the project's earlier one."""
    folder = Path(settings.CACHE_DIR)
    name = f"{_prefix(project_id, state)}{'-'.join(map(str, cached.through))}.npy"
    with suppress(OSError):  # With a full disk, results can still be read.
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as unfinished:
            np.save(Path(unfinished, name), cached.array)
            Path(unfinished, name).replace(folder / name)
        forget(project_id, keep=name)


def forget(project_id: int, keep: str = "") -> None:
    for path in Path(settings.CACHE_DIR).glob(f"{project_id}-*"):
        if path.name != keep:
            with suppress(OSError):  # Windows keeps a file that is mapped. The next call takes it.
                path.unlink()
