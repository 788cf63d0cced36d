"""doccano, as the baseline: on the loopback, with the same sentences and the same kind of database."""

import itertools
import json
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from psycopg.conninfo import conninfo_to_dict

from benchmarks._load import Step
from tests.server import Client, scratch_environment, wait_for

# Runs inside doccano. It is given no stored labels, and its people may see every sentence: both can only help it.
SETUP = """
import json, os
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from examples.models import Example
from label_types.models import CategoryType
from projects.models import Member, TextClassificationProject
from rest_framework.authtoken.models import Token
from roles.models import Role
users = [User.objects.create_user(f"person{number}") for number in range(int(os.environ["PEOPLE"]))]
project = TextClassificationProject.objects.create(name="bench", project_type="DocumentClassification")
CategoryType.objects.create(project=project, text="wrong")
texts = [json.loads(line)["text"] for line in open(os.environ["ROWS"], encoding="utf-8")]
examples = []
for text in texts:
    examples.append(Example(project=project, text=text))
Example.objects.bulk_create(examples, batch_size=2000)
connection.cursor().execute("ANALYZE")
for user in users:
    Member.objects.create(project=project, user=user, role=Role.objects.get(name=settings.ROLE_PROJECT_ADMIN))
    print(Token.objects.create(user=user).key)
"""
WORKERS = 2 * (os.cpu_count() or 1) + 1  # As `doccano webserver` starts.


@contextmanager
def running(venv: Path | None, folder: Path, rows: Path, people: int) -> Iterator[list[Client]]:
    """Each person's client; nothing when no doccano is given."""
    if venv is None:
        yield []
        return
    folder.mkdir()
    backend = next(venv.glob("lib/*/site-packages/backend"))
    with scratch_environment(folder) as inherited, socket.create_server(("127.0.0.1", 0)) as listener:
        environment = inherited | {
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "DATABASE_URL": _database_url(inherited.get("YOUIN_DATABASE_URL"), folder),
            "STANDALONE": "True",
            "ROWS": str(rows),
            "PEOPLE": str(people),
        }
        for command in (["migrate"], ["create_roles"], ["shell", "-c", SETUP]):
            manage = [str(venv / "bin" / "python"), "manage.py", *command]
            tokens = subprocess.check_output(manage, cwd=backend, env=environment, text=True).split()[
                -people:
            ]
        serve = [
            str(venv / "bin" / "gunicorn"),
            f"--workers={WORKERS}",
            f"--bind=fd://{listener.fileno()}",
            "config.wsgi",
        ]
        log = folder / "log"
        with log.open("w") as errors:
            server = subprocess.Popen(
                serve, cwd=backend, env=environment, pass_fds=[listener.fileno()], stderr=errors
            )
        try:
            wait_for(lambda: log.read_text().count("Booting worker") >= WORKERS)
            yield [Client(listener.getsockname()[1], token, root="/v1/projects/1/") for token in tokens]
        finally:
            server.terminate()
            server.wait()


def _database_url(ours: str | None, folder: Path) -> str:
    """doccano refuses a socket's path as a host, but passes query parameters through."""
    if ours is None:
        return f"sqlite:///{folder}/db.sqlite3"
    parameters = {"sslmode": "prefer", **conninfo_to_dict(ours)}
    return f"postgresql:///{parameters.pop('dbname')}?{urlencode(parameters)}"


def save_and_next(client: Client) -> Step:
    """Everyone labels the same sentences, from the first: doccano divides no work, and a small offset is quickest."""
    offsets = itertools.count()

    def fetch() -> int:
        return client.get(f"examples?limit=1&offset={next(offsets)}")["results"][0]["id"]

    current = fetch()

    def step() -> None:
        nonlocal current
        client.send("POST", f"examples/{current}/categories", json.dumps({"label": 1}).encode())
        current = fetch()

    return step
