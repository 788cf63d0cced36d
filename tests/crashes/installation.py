"""`youin web` and `youin worker`, on SQLite or on a PostgreSQL and a Redis of their own, all on one small disk."""

import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import psycopg

from tests.crashes import pauses
from tests.crashes.parts import IS_ROOT, Disk, Part

YOUIN = [sys.executable, "-m", "annotator"]
AS_POSTGRES = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"] if IS_ROOT else []
ASK_SQLITE = """
import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1], 60, isolation_level=None).execute(sys.argv[2]).fetchall()))
"""


class Installation(ExitStack):
    """Logs and sockets lie beside the disk, not on it."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(prefix="youin-crashes.", dir="/tmp"))  # A socket's path is short.
        self.callback(shutil.rmtree, self.folder)
        self.disk = Disk(self.folder / "disk")
        self.callback(self.disk.close)
        (self.folder / "pauses").mkdir()
        self.points = pauses.Points(self.folder / "pauses")
        self.parts = {}
        self.data = self.disk.folder / "data"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("YOUIN_")
        } | {
            "DJANGO_SETTINGS_MODULE": "tests.crashes.settings",
            "LANGUAGE": "en",
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "TMPDIR": str(self.disk.folder),
            "YOUIN_DATA_DIR": str(self.data),
            pauses.VARIABLE: str(self.points.folder),
        }

    def start_postgresql(self, programs):
        data = self.disk.folder / "postgresql"
        if IS_ROOT:  # As which it refuses to run.
            self.disk.run("chown", "postgres", self.folder, self.disk.folder)
        options = ["--username=youin", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        self.disk.run(*AS_POSTGRES, programs / "initdb", f"--pgdata={data}", *options)
        command = [*AS_POSTGRES, programs / "postgres", "-D", data, "-k", self.folder, "-h", ""]
        self._start("postgresql", command, "ready to accept connections", signal.SIGQUIT)
        self.environment["YOUIN_DATABASE_URL"] = (
            f"postgresql://youin@{quote(str(self.folder), safe='')}/postgres"
        )

    def start_redis(self, program):
        address = self.folder / "redis"
        command = [program, "--port", "0", "--unixsocket", address, "--save", "", "--dir", self.disk.folder]
        self._start("redis", command, "to accept connections")
        self.environment["YOUIN_BROKER_URL"] = f"redis+socket://{address}"

    def start_youin(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._start("web", [*YOUIN, "web", "--port", self.port], "is running")
        self._start("worker", [*YOUIN, "worker"])
        self.callback(self.points.release_all)

    def _start(self, name, command, ready="", stop_signal=signal.SIGINT):
        log = self.folder / f"{name}.log"
        self.parts[name] = part = Part(
            [*self.disk.enter, *command], log, ready, self.environment, stop_signal
        )
        self.callback(part.stop)
        part.start()

    def token(self, name):
        return self.disk.run(*YOUIN, "token", name, "--admin", env=self.environment).strip()

    def query(self, sql):
        """Straight from the database, behind the app's back."""
        if url := self.environment.get("YOUIN_DATABASE_URL"):
            with psycopg.connect(url, autocommit=True) as connection:
                return connection.execute(sql).fetchall()
        rows = self.disk.run(sys.executable, "-S", "-c", ASK_SQLITE, self.data / "youin.sqlite3", sql)
        return list(map(tuple, json.loads(rows)))
