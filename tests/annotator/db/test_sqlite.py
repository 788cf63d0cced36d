"""The SQLite backend."""

import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from annotator.db.sqlite.base import DatabaseWrapper


def test_an_sqlite_writer_waits_for_another_until_its_timeout(tmp_path):
    def begin(seconds):
        options = {"transaction_mode": "IMMEDIATE", "timeout": seconds}
        database = DatabaseWrapper(connection.settings_dict | {"NAME": tmp_path / "db", "OPTIONS": options})
        with closing(database):
            database.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
            return database.connection.in_transaction, *database.connection.execute("PRAGMA busy_timeout")

    with closing(sqlite3.connect(tmp_path / "db", check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            begin(0.05)
        (later := threading.Timer(0.1, other.rollback)).start()
        assert begin(60) == (True, (60_000,))
        later.join()
