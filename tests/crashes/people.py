"""Those who are using the app when it crashes."""

import http.client
import itertools
import threading
import uuid
from contextlib import closing

import requests

from tests.server import wait_for

PATIENCE_SECONDS = 600


class User:
    """Each request has a connection of its own. `failures` keeps every answer of 500 or more."""

    def __init__(self, port, token):
        self.port, self.root, self.failures = port, f"http://127.0.0.1:{port}", []
        self.headers = {"Authorization": f"Token {token}", "Accept-Language": "en"}

    def ask(self, verb, path, **options):
        """The response, or None if the connection failed. A path with no leading slash is in the API."""
        url = self.root + (path if path.startswith("/") else f"/api/{path}")
        with requests.Session() as session:
            session.trust_env = False
            try:
                response = session.request(
                    verb, url, headers=self.headers, timeout=PATIENCE_SECONDS, **options
                )
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                return None
        if response.status_code >= 500:
            self.failures.append((response.status_code, response.text, path))
        return response

    def call(self, verb, path, **options):
        response = self.ask(verb, path, **options)
        assert response is not None and response.ok, (path, response, response is not None and response.text)
        return response

    def get(self, path):
        return self.call("GET", path).json()

    def post(self, path, **body):
        return self.call("POST", path, json=body).json()

    def upload(self, project, contents):
        files = [("file", (f"{number}.jsonl", content)) for number, content in enumerate(contents)]
        return self.call("POST", f"projects/{project}/imports/", files=files).json()

    def ended(self, job):
        """The job, once it has ended; else None."""
        job = self.get(f"jobs/{job['id']}/")
        return None if job["state"] in ("queued", "running") else job

    def finish(self, job):
        job = wait_for(lambda: self.ended(job), PATIENCE_SECONDS)
        assert job["state"] == "done", job
        return job

    def download(self, path, version="HTTP/1.1"):
        """The content, or None if the client can tell that it failed. Many proxies speak HTTP/1.0 to the app."""
        with closing(
            http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        ) as connection:
            connection._http_vsn_str = version
            try:
                connection.request("GET", f"/api/{path}", headers=self.headers)
                response = connection.getresponse()
                content = response.read()
            except (http.client.HTTPException, ConnectionError):
                return None
        if response.status >= 500:
            self.failures.append((response.status, content.decode(), path))
        return content if response.status == 200 else None


class Labeller(threading.Thread):
    """Labels without a break and, like the page, sends each answer again until it is acknowledged.

    The label is always the same, since a second kind would set off the slow learners.
    """

    def __init__(self, user, project):
        super().__init__(daemon=True)
        self.user, self.home = user, f"projects/{project}/"
        self.acknowledged, self.repeats = {}, 0
        self.stopping = threading.Event()

    def run(self):
        for sentence in self._sentences():
            request_id = uuid.uuid4()
            saved = self._insist("labels/", sentence=sentence, label="wrong", request_id=str(request_id))
            self.acknowledged[request_id] = (saved["id"], sentence)
            if self.stopping.wait(0.05):
                return

    def _sentences(self):
        """Those of the queue, and once it is empty the same again."""
        seen = []
        while cards := self._insist("next/"):
            seen += (held := [card["id"] for card in cards])
            yield from held
        yield from itertools.cycle(seen)

    def _insist(self, path, **body):
        def attempt():
            response = self.user.ask("POST", self.home + path, json=body)
            if response is None or response.status_code >= 500:
                self.repeats += 1
                return None
            assert response.ok, response.text
            return [response.json()]

        return wait_for(attempt, PATIENCE_SECONDS)[0]
