"""A team arrives: one new browser after another opens the labelling page in Chromium, and stays on it."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Targets, describe
from benchmarks.labelling import settle
from tests.server import Server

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
    parser.add_argument("--seconds", type=float, default=55, help="over which they arrive")
    parser.add_argument("--sentences", type=int, default=100_000)


def new_page(chromium: Any, url: str, session: str) -> Page:
    """With connections of its own, and an empty cache."""
    context = chromium.new_context(base_url=url)
    context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
    return context.new_page()


def open_screen(page: Page) -> float:
    """The milliseconds until a sentence is shown."""
    started = time.perf_counter()
    page.goto("/projects/1/label/", wait_until="commit", timeout=150_000)
    page.wait_for_function("() => document.querySelector('#sentence')?.textContent", timeout=150_000)
    return 1000 * (time.perf_counter() - started)


def run(args: argparse.Namespace) -> int:
    print(f"{DATABASE}, {args.sentences:,} sentences, {args.browsers} browsers", flush=True)
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin = server.client("admin")
        admin.post("projects/", name="bench")
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences))
        server.youin("import", rows, "--project", 1).check_returncode()
        settle(admin)
        sessions = server.shell(SIGN_IN.format(count=args.browsers)).split()
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            pages = [new_page(chromium, server.url, session) for session in sessions]
            timings, started = [], time.perf_counter()
            for number, page in enumerate(pages):
                time.sleep(max(0, started + args.seconds * number / len(pages) - time.perf_counter()))
                timings.append(open_screen(page))
            seconds = time.perf_counter() - started
            links = [
                link for process in server.answering_processes() for link in process.net_connections("tcp")
            ]
    print(f"To the first sentence: {describe(timings)}")
    print(f"{sum(bool(link.raddr) for link in links)} connections were open at the end")
    targets = Targets()
    targets.check("slowest, ms", max(timings), at_most=2000)
    targets.check("all of them, s", seconds, at_most=60)
    return targets.missed
