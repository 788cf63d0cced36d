"""A real `youin serve`, with its workers, on a database of its own."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import psycopg


def wait_for(probe, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "Timed out"
        time.sleep(0.1)
    return found


@contextmanager
def scratch_environment(folder):
    """The variables for an installation in this folder. On PostgreSQL, it gets a database that is dropped after."""
    environment = os.environ | {
        "YOUIN_DATA_DIR": str(folder / "data"),
        "DJANGO_SETTINGS_MODULE": "annotator.settings",
        "LANGUAGE": "en",
    }
    if not (url := os.environ.get("YOUIN_DATABASE_URL")):
        yield environment
        return
    if broker := os.environ.get(
        "YOUIN_BROKER_URL"
    ):  # Tests that run side by side must not take each other's messages.
        number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
        environment["YOUIN_BROKER_URL"] = f"{broker}?virtual_host={number}"
    name = f"youin_scratch_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield environment | {"YOUIN_DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Server:
    def __init__(self, folder, *arguments, command="serve", variables=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "server.log"
        self._command = [sys.executable, "-m", "annotator", command, "--port", str(self.port), *arguments]
        self._scratch = scratch_environment(folder)
        self._variables = variables or {}

    def __enter__(self):
        self.environment = self._scratch.__enter__() | self._variables
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self._scratch.__exit__(*error)

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self._command, env=self.environment, stdout=log, stderr=log)
        # In any language, the line that says so names the address and then the data folder.
        is_running = re.compile(r"https?://\S+/.+data").search
        wait_for(lambda: is_running(self.log.read_text("utf-8")) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def answering_processes(self):
        """The children that listen just now."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if any(link.status == psutil.CONN_LISTEN for link in child.net_connections("tcp")):
                    found.append(child)
        return found

    def first_link(self):
        return wait_for(lambda: re.search(r"http\S+/join/\S+", self.log.read_text()))[0]

    def youin(self, *arguments):
        command = [sys.executable, "-m", "annotator", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, encoding="utf-8")

    def client(self, name):
        return Client(self.port, self.youin("token", name, "--admin").stdout.strip())

    def shell(self, code):
        """What Python prints, inside the installation."""
        command = [sys.executable, "-m", "django", "shell", "--verbosity", "0", "--command", code]
        return subprocess.check_output(command, env=self.environment, encoding="utf-8")

    def team(self, size):
        """Clients for this many administrators, in the time that `client` takes for one."""
        code = f"""from annotator.services.accounts import api_tokens
for name in {[f"person{number}" for number in range(size)]}: print(api_tokens.issue_token(username=name, admin=True))"""
        return [Client(self.port, token) for token in self.shell(code).split()]


class Client:
    """The API over one kept-alive connection."""

    def __init__(self, port, token, root="/api/"):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self.token, self.root, self._used_at = token, root, 0.0

    def send(self, verb, path, body=None, content_type="application/json"):
        headers = {
            "Authorization": f"Token {self.token}",
            "Content-Type": content_type,
            "Accept-Language": "en",
        }
        if time.monotonic() - self._used_at > 60:  # The server hangs up on an idle connection.
            self.connection.close()
        self._used_at = time.monotonic()
        self.connection.request(verb, self.root + path, body, headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status < 300, (response.status, content[:500])
        return content

    def get(self, path):
        return json.loads(self.send("GET", path))

    def list(self, path):
        """Every page of it."""
        pages = [self.get(first := f"{path}?page_size=1000")]
        while pages[-1]["next"]:
            pages.append(self.get(f"{first}&page={len(pages) + 1}"))
        return [row for page in pages for row in page["results"]]

    def post(self, path, **body):
        return json.loads(self.send("POST", path, json.dumps(body).encode()))

    def label(self, project, sentence, label):
        return self.post(
            f"projects/{project}/labels/", sentence=sentence, label=label, request_id=str(uuid.uuid4())
        )

    def upload(self, project, name, content):
        edge = uuid.uuid4().hex
        head = f'--{edge}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{edge}--\r\n".encode()
        return json.loads(
            self.send("POST", f"projects/{project}/imports/", body, f"multipart/form-data; boundary={edge}")
        )

    def finish(self, job, seconds=180):
        wait_for(lambda: self.get(f"jobs/{job['id']}/")["state"] not in ("queued", "running"), seconds)
        job = self.get(f"jobs/{job['id']}/")
        assert job["state"] == "done", job
        return job
