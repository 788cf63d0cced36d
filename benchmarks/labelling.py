"""Save + next through the API, and key to next sentence in Chromium, in a large project, beside doccano."""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks import _doccano
from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from tests.browser.screen import join
from tests.server import Server

ROUNDS = 5
TARGET_RATIO = 1 / 3

# From the key's own timestamp to the end of the frame that shows the next sentence.
TIME_KEYS = """() => {
  window.timings = [];
  addEventListener("keydown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => timings.push(performance.now() - timeStamp))));
}"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--labels", type=int, default=24_000)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--doccano", type=Path, metavar="VENV", help="a virtual environment that has doccano")


def time_in_turns(steps: dict[str, Callable[[], None]], count: int) -> dict[str, list[float]]:
    """The contenders take turns, so that a busy spell falls on both."""
    timings: dict[str, list[float]] = {name: [] for name in steps}
    for _ in range(ROUNDS):
        for name, step in steps.items():
            for _ in range(count // ROUNDS):
                started = time.perf_counter()
                step()
                timings[name].append(1000 * (time.perf_counter() - started))
    return timings


def youin_step(client: Any, project: int) -> Callable[[], None]:
    cards = client.post(f"projects/{project}/next/")

    def step() -> None:
        client.label(project, cards[0]["id"], "wrong")
        cards[:] = client.post(f"projects/{project}/next/")

    return step


def time_keys(server: Any, project: int, count: int) -> list[float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en")
        join(page, server.first_link())
        page.goto(f"{server.url}/projects/{project}/label/")
        page.locator("#sentence").wait_for()
        page.evaluate(TIME_KEYS)
        seen = set()
        for _ in range(count):
            seen.add(page.locator("#card").get_attribute("data-sentence"))
            page.keyboard.press("3")
            page.wait_for_timeout(80)
        if len(seen) < count:
            raise RuntimeError("The screen did not advance on every key.")
        return page.evaluate("timings")


def show(title: str, timings: list[float]) -> float:
    median = statistics.median(timings)
    print(f"{title}: median {median:.1f} ms, p95 {statistics.quantiles(timings, n=20)[-1]:.1f} ms")
    return median


def run(args: argparse.Namespace) -> int:
    print(f"{DATABASE}, {args.sentences:,} sentences, {args.labels:,} labels")
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name), command="web") as server:
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences, args.labels))
        client = server.client("bench")
        project = client.post("projects/", name="bench")["id"]
        server.youin("import", rows, "--project", project).check_returncode()
        with _doccano.running(args.doccano, folder / "doccano", rows) as peer:
            timings = time_in_turns({"Youin": youin_step(client, project), **peer}, args.steps)
        medians = {name: show(f"{name}, save + next", measured) for name, measured in timings.items()}
        show("Youin, key to next sentence", time_keys(server, project, 100))
    if "doccano" not in medians:
        return 0
    ratio = medians["Youin"] / medians["doccano"]
    print(f"Youin takes {ratio:.2f} of doccano's time (target: {TARGET_RATIO:.2f})")
    return int(ratio > TARGET_RATIO)
