"""Django's SQLite backend, with writers that take turns."""

import sqlite3
import threading
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_first_in_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        """SQLite's own wait sleeps longer and longer, up to 0.1 s at a time, so newcomers overtake a writer for seconds.

        Here the threads of a process queue, and the first asks every millisecond.
        """
        seconds = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + seconds
        with _first_in_line:
            self.connection.execute("PRAGMA busy_timeout=1")
            try:
                while not self._try_to_begin(deadline):
                    pass
            finally:
                self.connection.execute(f"PRAGMA busy_timeout={round(1000 * seconds)}")

    def _try_to_begin(self, deadline: float) -> bool:
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except OperationalError as error:
            is_busy = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            if not is_busy or time.monotonic() > deadline:
                raise
            return False
        return True
