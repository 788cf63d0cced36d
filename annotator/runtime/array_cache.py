"""Arrays that are slow to read from the database, kept in files that each process maps instead of loading.

They are this machine's own, outside the folder that is backed up, and can be deleted at any time.
"""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from django.conf import settings


def get_or_make(project_id: int, name: str, state: object, make: Callable[[], np.ndarray]) -> np.ndarray:
    """`state` is all that the array depends on. The file of an earlier state is removed."""
    folder = Path(settings.CACHE_DIR)
    path = folder / f"{project_id}-{name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}.npy"
    with suppress(OSError, ValueError, EOFError):  # Not made yet, or cut short by a power cut.
        return np.load(path, mmap_mode="r")
    array = make()
    with suppress(OSError):  # With a full disk, results can still be read.
        _remove(f"{project_id}-{name}-*")
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as unfinished:
            np.save(Path(unfinished, path.name), array)
            Path(unfinished, path.name).replace(path)
    return array


def forget(project_id: int) -> None:
    _remove(f"{project_id}-*")


def _remove(pattern: str) -> None:
    for path in Path(settings.CACHE_DIR).glob(pattern):
        with suppress(OSError):  # Windows keeps a file that is mapped. The next call takes it.
            path.unlink()
