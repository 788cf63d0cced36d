"""Which database to use, and the refusal at start of one that would fail only later."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import dj_database_url

from extractor.errors import InputError

OLDEST_SQLITE = (3, 35)  # It brought RETURNING, with which every label is saved.


def configuration(url: str, data_dir: Path) -> dict[str, Any]:
    if not url:
        return _sqlite(data_dir / "youin.sqlite3")
    try:
        given = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:  # Its message may quote the password.
        given = {}
    if given.get("ENGINE") == "django.db.backends.postgresql":
        return given | {"ENGINE": "annotator.db.postgresql"}
    if given.get("ENGINE") == "django.db.backends.sqlite3" and given["NAME"] != ":memory:":
        return _sqlite(Path(str(given["NAME"])).resolve())
    raise InputError(
        "YOUIN_DATABASE_URL must be like postgresql://USER:PASSWORD@HOST/NAME or sqlite:////PATH. "
        "Percent-encode any symbols in the password."
    )


def _sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "annotator.db.sqlite",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # An import rewrites the same index pages again and again, so checkpoints are kept well apart.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
                "PRAGMA cache_size=-65536; PRAGMA wal_autocheckpoint=16000"
            ),
        },
    }


def connect_or_refuse(connection: Any) -> None:
    if connection.vendor == "sqlite":
        _refuse_old_sqlite()
    connection.ensure_connection()
    if connection.vendor == "postgresql":
        _refuse_other_encoding(connection)
        _refuse_shared_sessions(connection)


def _refuse_old_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise InputError(
            "This Python has SQLite %(found)s, and Youin needs %(needed)s or later. Install Youin with a Python "
            "that brings its own, such as conda-forge's, or set YOUIN_DATABASE_URL to use PostgreSQL.",
            found=".".join(map(str, sqlite3.sqlite_version_info)),
            needed=".".join(map(str, OLDEST_SQLITE)),
        )


def _refuse_other_encoding(connection: Any) -> None:
    encoding = _ask(connection, "SHOW server_encoding")
    if encoding != "UTF8":
        raise InputError(
            "The database's encoding is %(encoding)s, and Youin needs UTF-8. Make a new database with "
            "createdb --encoding UTF8 --template template0, and move any data into it with pg_dump.",
            encoding=encoding,
        )


def _refuse_shared_sessions(connection: Any) -> None:
    """The lock on upgrades and the prepared statements belong to a session, which transaction pooling passes around."""
    session = _ask(connection, "SELECT pg_backend_pid()")
    is_pooled = session != connection.connection.info.backend_pid  # A pooler makes up the second.
    if not is_pooled:
        return
    with closing(connection.copy()) as other:
        others_session = _ask(other, "SELECT pg_backend_pid()")
        if session == others_session or session != _ask(connection, "SELECT pg_backend_pid()"):
            raise InputError(
                "The database's pooler shares sessions between clients. "
                "Set PgBouncer's pool_mode to session, or connect to PostgreSQL directly."
            )


def _ask(connection: Any, sql: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]
