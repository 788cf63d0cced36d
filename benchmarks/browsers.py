"""A team arrives: 100 browsers open the labelling page within a minute, and stay on it.

A hundred Chromiums would measure this machine's drawing, not the server. So the crowd makes the page's requests
itself, on as many connections as Chromium, and then a few real ones join it.
"""

import argparse
import http.client
import re
import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import orjson
from playwright.sync_api import sync_playwright

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Targets, describe
from benchmarks.labelling import settle
from tests.server import Server

PAGE = "/projects/1/label/"
CONNECTIONS = 6
CHROMIUMS = 5
# As in deck.js.
DECK_SIZE = 48
SYNC_SECONDS = 5
SYNC_WHEN_EMPTY_SECONDS = 2

SIGN_IN = """
from django.test import Client
from annotator.models import Membership, User
for number in range({count}):
    user = User.objects.create(username=f"annotator{{number}}")
    Membership.objects.create(user=user, project_id=1, role="annotator")
    (client := Client()).force_login(user)
    print(client.cookies["sessionid"].value)
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--browsers", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60, help="over which they arrive")
    parser.add_argument("--sentences", type=int, default=100_000)


class Browser:
    """It has an empty cache, and keeps its connections."""

    def __init__(self, port: int, session: str) -> None:
        self.connections = [
            http.client.HTTPConnection("127.0.0.1", port, timeout=150) for _ in range(CONNECTIONS)
        ]
        token = "x" * 32
        self.headers = {
            "Cookie": f"sessionid={session}; csrftoken={token}",
            "X-CSRFToken": token,
            "Content-Type": "application/json",
        }

    def fetch(self, path: str, body: bytes | None = None, connection: int = 0) -> bytes:
        self.connections[connection].request("POST" if body else "GET", path, body, self.headers)
        response = self.connections[connection].getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}.")
        return response.read()

    def cards(self) -> list[Any]:
        return orjson.loads(self.fetch("/api/projects/1/next/", orjson.dumps({"count": DECK_SIZE})))

    def open_screen(self) -> float:
        """The milliseconds until it has a sentence to show."""
        started = time.perf_counter()
        for connection in self.connections:
            connection.connect()
        for number, path in enumerate(re.findall(r'"(/static/[^"]+)"', self.fetch(PAGE).decode())):
            self.fetch(path, connection=number % CONNECTIONS)
        while not self.cards():
            print("A browser was offered no sentence, and will ask again.")
            time.sleep(SYNC_WHEN_EMPTY_SECONDS)
        return 1000 * (time.perf_counter() - started)

    def stay(self, leaving: threading.Event) -> None:
        while not leaving.wait(SYNC_SECONDS):
            self.cards()


def open_in_chromium(url: str, sessions: list[str]) -> list[float]:
    timings = []
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for session in sessions:
            page = chromium.new_page()
            page.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
            started = time.perf_counter()
            page.goto(url + PAGE, wait_until="commit")
            page.wait_for_function("() => document.querySelector('#sentence')?.textContent")
            timings.append(1000 * (time.perf_counter() - started))
    return timings


def arrive(server: Any, count: int, seconds: float) -> tuple[list[float], list[float]]:
    """The timings of the crowd, which keeps to its schedule however slow the server is, and of Chromium."""
    sessions = server.shell(SIGN_IN.format(count=count + CHROMIUMS)).split()
    leaving = threading.Event()

    def visit(session: str) -> float:
        browser = Browser(server.port, session)
        taken = browser.open_screen()
        browser.stay(leaving)
        return taken

    with ThreadPoolExecutor(count) as pool:
        visits = []
        try:
            for session in sessions[:count]:
                visits.append(pool.submit(visit, session))
                time.sleep(seconds / count)
            in_chromium = open_in_chromium(server.url, sessions[count:])
        finally:
            leaving.set()
    return [visit.result() for visit in visits], in_chromium


def run(args: argparse.Namespace) -> int:
    print(
        f"{DATABASE}, {args.sentences:,} sentences, {args.browsers} browsers in {args.seconds:.0f} s",
        flush=True,
    )
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin = server.client("admin")
        admin.post("projects/", name="bench")
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences))
        server.youin("import", rows, "--project", 1).check_returncode()
        settle(admin)
        crowd, in_chromium = arrive(server, args.browsers, args.seconds)
    targets = Targets()
    for title, timings in (("The crowd", crowd), ("Chromium, after them", in_chromium)):
        print(f"{title}, to the first sentence: {describe(timings)}")
        targets.check("slowest, ms", max(timings), at_most=2000)
    return targets.missed
