"""Prepare the data folder and start Django, for the commands that need a database."""

import argparse
import gc
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from extractor.errors import InputError

SECRET_FILE = "secret-key"
URL_FILE = "url"


def data_dir() -> Path:
    return Path(os.environ.get("YOUIN_DATA_DIR") or platformdirs.user_data_dir("youin", False)).resolve()


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, help=f"where Youin keeps its files (default: {data_dir()})")


def prepare_data_dir(folder: Path | None) -> None:
    if folder:
        os.environ["YOUIN_DATA_DIR"] = str(folder.resolve())  # Child processes inherit it.
    os.umask(0o077)  # Everything that Youin writes is confidential.
    _make_private(data_dir())
    (data_dir() / "broker").mkdir(exist_ok=True)


def remember_url(url: str) -> None:
    with suppress(OSError):  # A full disk must not keep the server from starting.
        (data_dir() / URL_FILE).write_text(url, "utf-8")


def last_url() -> str:
    """Where the web server last ran, for a command that prints a link."""
    file = data_dir() / URL_FILE
    return (file.exists() and file.read_text("utf-8")) or "http://127.0.0.1:8000"


def load_django() -> None:
    """Enough for a process whose parent has called `start_django`."""
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    django.setup()
    # Imports make millions of short-lived objects, and at its default pace the collector takes a fifth of the time.
    gc.set_threshold(50_000)


def start_django(folder: Path | None = None, *, restoring: bool = False) -> None:
    """It refuses a database that cannot work, the data of a newer release, and what an unfinished restore has left."""
    from django.db import connection
    from filelock import FileLock

    from annotator.runtime import database

    prepare_data_dir(folder)
    starting = FileLock(data_dir() / "start.lock")
    with starting:
        _ensure_secret()
    load_django()
    from annotator.services.installation import files, upgrades

    if data_dir().is_relative_to(files.root().resolve()):
        raise InputError("YOUIN_FILES_DIR cannot be the data folder, or a folder above it. Choose another.")
    _make_private(files.root())
    with database_errors():
        with starting:  # Two processes cannot both put a new SQLite file into WAL mode.
            database.connect_or_refuse(connection)
        upgrades.refuse_newer()
        if not restoring:
            upgrades.refuse_half_restored()


def start_and_migrate(folder: Path | None) -> None:
    start_django(folder)
    from annotator.services.installation import upgrades

    with database_errors():
        upgrades.upgrade(say=lambda message: print(message, file=sys.stderr, flush=True))


@contextmanager
def database_errors() -> Iterator[None]:
    from django.db import Error

    try:
        yield
    except Error as error:
        cause = str(error).partition("\n")[0]  # PostgreSQL goes on to quote the row.
        raise InputError("The database cannot be used: %(cause)s", cause=cause) from error


def _make_private(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    if not mode & 0o077:
        return
    if not mode & stat.S_ISVTX:  # A sticky folder, such as /tmp, is everyone's, and must stay so.
        with suppress(PermissionError):
            folder.chmod(0o700)
            return
    raise InputError(
        "Other users can read %(path)s, and Youin cannot change that. Choose a folder of your own.",
        path=str(folder),
    )


def _ensure_secret() -> None:
    secret = data_dir() / SECRET_FILE
    if not secret.exists() or not secret.stat().st_size:  # A full disk or a power cut can leave it empty.
        secret.write_text(secrets.token_urlsafe(50))
