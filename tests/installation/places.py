"""An installation with no server running, and the ones that releases have stored."""

import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import psycopg

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).parent / "stored"
BACKUP = STORED / version("youin") / "installation.zip"


class Place:
    def __init__(self, environment):
        self.environment = environment
        self.data = Path(environment["YOUIN_DATA_DIR"])
        self.files = Path(environment.get("YOUIN_FILES_DIR") or self.data / "files")
        self.url = environment.get("YOUIN_DATABASE_URL")

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)], env=self.environment, cwd=ROOT, **pipes
        )

    def run(self, *arguments, expect=0):
        """What it printed; if it is to fail, what it said."""
        output, errors = (process := self.start(*arguments)).communicate(timeout=300)
        assert process.returncode == expect, errors
        assert "Traceback" not in errors
        return (errors if expect else output).strip()

    def youin(self, *arguments, expect=0):
        return self.run("-m", "annotator", *arguments, expect=expect)

    def python(self, code, expect=0):
        """With Django started."""
        prelude = "from annotator.runtime import startup; startup.start_django(restoring=True)\n"
        return self.run("-c", prelude + textwrap.dedent(code), expect=expect)

    def sql(self, statement, *values):
        if self.url:
            with psycopg.connect(self.url) as database:
                cursor = database.execute(statement.replace("?", "%s"), values)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.data / "youin.sqlite3")) as database, database:
            return database.execute(statement, values).fetchall()

    def tables(self):
        if self.url:
            return [
                name for (name,) in self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
            ]
        return [name for (name,) in self.sql("SELECT name FROM sqlite_master WHERE type = 'table'")]

    def stored_files(self):
        return {p.relative_to(self.files): p.read_bytes() for p in self.files.rglob("*") if p.is_file()}
