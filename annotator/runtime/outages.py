"""Failures of the installation, not of the request: a full disk, a database that is away, or too much slow work."""

import errno
import shutil
import sqlite3

from django.db import InterfaceError, OperationalError

from annotator.runtime.offload import Busy
from extractor.errors import InputError

_POSTGRESQL_DISK_FULL = "53100"


def describe(error: BaseException | None) -> InputError | None:
    """What to tell people, if the error is an outage or came of one."""
    if any(map(_is_disk_full, causes(error))):
        return InputError(
            "The server's disk is full. Ask whoever runs it to free some space, then try again."
        )
    if is_database_away(error):
        return InputError("The database is not answering. Try again in a moment.")
    if any(isinstance(link, Busy) for link in causes(error)):
        return InputError(
            "The server is busy with other people's downloads and files. Try again in a moment."
        )
    return None


def is_database_away(error: BaseException | None) -> bool:
    chain = causes(error)
    is_lost = any(isinstance(link, OperationalError | InterfaceError) for link in chain)
    return is_lost and not any(map(_is_disk_full, chain))


def causes(error: BaseException | None) -> list[BaseException]:
    """The error, and then each that led to it."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


def _is_disk_full(error: BaseException) -> bool:
    if isinstance(error, shutil.Error):  # copytree keeps only the text of its errors.
        return f"[Errno {errno.ENOSPC}]" in str(error)
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    )
