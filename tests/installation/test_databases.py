"""Which databases Youin starts on, and what it says of the others."""

import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg
import pytest

from tests import notes
from tests.installation.places import Place
from tests.server import Server, wait_for

on_postgresql = pytest.mark.skipif(not os.environ.get("YOUIN_DATABASE_URL"), reason="it is about PostgreSQL")


@pytest.fixture
def pgbouncer(find_program):
    """The address of a database through PgBouncer, whose settings are the defaults but for its mode."""
    program = find_program("pgbouncer", "/usr/sbin/pgbouncer")

    @contextmanager
    def run(url, mode):
        target = psycopg.conninfo.make_conninfo(**psycopg.conninfo.conninfo_to_dict(url))
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            Path(folder).chmod(0o777)
            settings = f"[databases]\nyouin = {target}\n[pgbouncer]\npool_mode = {mode}\nauth_type = any\n"
            Path(folder, "ini").write_text(f"{settings}unix_socket_dir = {folder}\nlisten_port = 5432\n")
            as_user = ["--user", "postgres"] if os.getuid() == 0 else []  # It refuses to run as root.
            with subprocess.Popen([program, *as_user, f"{folder}/ini"]) as process:
                try:
                    wait_for(Path(folder, ".s.PGSQL.5432").exists, 30)
                    yield f"postgresql://youin@{quote(folder, safe='')}/youin"
                finally:
                    process.kill()

    return run


def test_a_sqlite_url_gets_the_same_care_as_the_default(new_place, tmp_path):
    path = tmp_path / "elsewhere.sqlite3"
    new_place("url", YOUIN_DATABASE_URL=f"sqlite:///{path}").youin("token", "sato")
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA journal_mode").fetchall() == [("wal",)]
        assert database.execute("SELECT username FROM annotator_user").fetchall() == [("sato",)]


@pytest.mark.parametrize(
    "url", ["mysql://a:secret@localhost/a", "postgresql://a:secret/@localhost/a", "sqlite://"]
)
def test_a_url_that_cannot_work_is_refused_without_its_password(new_place, url):
    said = new_place("url", YOUIN_DATABASE_URL=url).youin("token", "sato", expect=1)
    assert ("must be like postgresql://" in said, "secret" in said) == (True, False)


def test_a_sqlite_too_old_to_save_labels_is_refused(new_place):
    script = "import sqlite3, runpy; sqlite3.sqlite_version_info = (3, 34, 1); runpy.run_module('annotator')"
    said = new_place("old", sqlite=True).run("-c", script, "web", "--port", 0, expect=1)
    assert "has SQLite 3.34.1, and Youin needs 3.35" in said


@on_postgresql
def test_a_database_that_is_not_utf8_is_refused(new_place):
    place = new_place("encoding")
    url = urlsplit(place.url)
    name = f"{url.path[1:]}_euc"
    with psycopg.connect(place.url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} ENCODING 'EUC_JP' LOCALE 'C' TEMPLATE template0")
        try:
            other = Place(place.environment | {"YOUIN_DATABASE_URL": url._replace(path=f"/{name}").geturl()})
            assert "encoding is EUC_JP" in other.youin("token", "sato", expect=1)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@on_postgresql
def test_session_pooling_works_with_compiling_off(new_place, pgbouncer, tmp_path):
    with (
        pgbouncer(new_place("pooled").url, "session") as url,
        Server(tmp_path, command="web", variables={"YOUIN_DATABASE_URL": url}) as server,
    ):
        (tmp_path / "n.jsonl").write_bytes(notes.jsonl(notes.rows(2)))
        server.youin("import", tmp_path / "n.jsonl", "--project", "中継", "--create").check_returncode()
        client = server.client("sato")
        for sentence in client.list("projects/1/sentences/"):
            client.label(1, sentence["id"], "wrong")
        assert len(client.list("projects/1/labels/")) == 12
        show = "from django.db import connection; print(*connection.cursor().execute('SHOW jit').fetchone())"
        assert server.shell(show).strip() == "off"


@on_postgresql
def test_transaction_pooling_is_refused(new_place, pgbouncer):
    place = new_place("pooled")
    with pgbouncer(place.url, "transaction") as url:
        said = Place(place.environment | {"YOUIN_DATABASE_URL": url}).youin("token", "sato", expect=1)
    assert "pool_mode to session" in said
