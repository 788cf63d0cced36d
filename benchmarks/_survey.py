"""Time one feature after another, through a real server, and keep the slowest."""

import json
import statistics
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import psutil

ENOUGH_SECONDS = 1  # What takes longer is not repeated.
SLOWEST = 8


def _address(path: str) -> str:
    """A path that does not start with a slash is inside the project."""
    return quote(path if path.startswith("/") else f"/projects/1/{path}", safe="/?=&")


class Survey:
    """Django must have been started, on the server's database."""

    def __init__(self, server: Any, client: Any) -> None:
        from django.test import Client

        from annotator.models import User

        self.server, self.client = server, client
        self.timings: dict[str, float] = {}
        self._server = psutil.Process(server.process.pid)
        browser = Client()
        browser.force_login(User.objects.get(is_superuser=True))
        self._cookie = {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"}
        print("    wall      CPU (Youin's, not PostgreSQL's)")

    def _clocks(self) -> tuple[float, float]:
        seconds = 0.0
        for process in (psutil.Process(), self._server, *self._server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
        return time.perf_counter(), seconds

    def time(self, title: str, work: Callable[[], Any], repeats: int = 3) -> None:
        taken: list[list[float]] = []
        while len(taken) < repeats and (len(taken) < 2 or taken[-1][0] < ENOUGH_SECONDS):
            before = self._clocks()
            work()
            taken.append([end - start for start, end in zip(before, self._clocks(), strict=True)])
        wall, cpu = (1000 * statistics.median_low(seconds) for seconds in zip(*taken, strict=True))
        self.timings[title] = wall
        print(f"{wall:8.0f} {cpu:8.0f} ms  {title}", flush=True)

    def page(self, path: str, repeats: int = 3) -> None:
        request = urllib.request.Request(self.server.url + _address(path), headers=self._cookie)
        self.time(f"page {path or 'home'}", lambda: urllib.request.urlopen(request).read(), repeats)

    def call(self, verb: str, path: str, **body: Any) -> bytes:
        return self.client.send(
            verb, _address(path)[1:], json.dumps(body).encode() if verb != "GET" else None
        )

    def api(self, verb: str, path: str, *, repeats: int = 0, **body: Any) -> None:
        title = f"API {verb} {path} {str(body or '')[:40]}"
        self.time(title, partial(self.call, verb, path, **body), repeats or (3 if verb == "GET" else 1))

    def job(self, verb: str, path: str, note: str = "", **body: Any) -> None:
        """Started through the API, and run here as a worker would."""
        from annotator.services.jobs import runner

        job = json.loads(self.call(verb, path, **body))
        self.time(f"job {job['kind']} {note}", lambda: runner.run(job["id"]), 1)
        self.client.finish(job, seconds=0)

    def command(self, *arguments: Any) -> None:
        self.time(f"youin {arguments[0]}", lambda: self.server.youin(*arguments).check_returncode(), 1)

    def show_slowest(self) -> None:
        print("The slowest requests:")
        waited_for = [title for title in self.timings if title.startswith(("page", "API"))]
        for title in sorted(waited_for, key=lambda title: -self.timings[title])[:SLOWEST]:
            print(f"{self.timings[title]:8.0f} ms  {title}")
