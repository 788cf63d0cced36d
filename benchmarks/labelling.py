"""Save + next over HTTP under `youin serve`, beside doccano: alone, eight at once, and during a retrain and an import."""

import argparse
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import orjson
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import _doccano
from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Annotator, Result, Step, Targets, describe, p95, repeat
from tests.browser.screen import join
from tests.server import Server, wait_for

PEOPLE = 8
ROUNDS = 3
WARMING_SECONDS = 6
DOCCANO_SENTENCES = 100_000
IMPORTED_SENTENCES = 300_000

# From the key's own timestamp to the end of the frame that shows the next sentence.
TIME_KEYS = """() => {
  window.timings = [];
  addEventListener("keydown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => timings.push(performance.now() - timeStamp))));
}"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=12, help="for each figure")
    parser.add_argument("--doccano", type=Path, metavar="VENV", help="a virtual environment that has doccano")


@contextmanager
def suspended(server: Any) -> Iterator[None]:
    """So that Youin's workers take nothing from doccano's turn."""
    processes = [top := psutil.Process(server.process.pid), *top.children(recursive=True)]
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()


def in_turns(server: Any, ours: Sequence[Step], theirs: Sequence[Step], seconds: float) -> list[Result]:
    """They take turns, so that a busy spell falls on both."""
    results = [Result(), Result()]
    for _ in range(ROUNDS):
        results[0].add(ours, seconds / ROUNDS)
        if theirs:
            with suspended(server):
                results[1].add(theirs, seconds / ROUNDS)
    for name, result in zip(("Youin", "doccano"), results, strict=True):
        if result.timings:
            print(f"{name}, {len(ours)} at once: {result.rate:.0f} labels/s, {describe(result.timings)}")
    return results


def compare(
    server: Any, ours: Sequence[Step], theirs: Sequence[Step], seconds: float, targets: Targets
) -> None:
    for team in (ours, theirs):
        Result().add(team, WARMING_SECONDS)
    youin, doccano = in_turns(server, ours[:1], theirs[:1], seconds)
    targets.check("median, ms", median(youin.timings), at_most=10)
    targets.check("p95, ms", p95(youin.timings), at_most=25)
    if theirs:
        targets.check(
            "share of doccano's median", median(youin.timings) / median(doccano.timings), at_most=1 / 3
        )

    youin, doccano = in_turns(server, ours, theirs, seconds)
    targets.check("labels/s", youin.rate, at_least=150)
    if theirs:
        targets.check("times doccano", youin.rate / doccano.rate, at_least=4)


def settle(admin: Any) -> None:
    """Until what an import sets off is done. Keywords are found for as long as new companies are queued."""

    def active() -> set[str]:
        return {
            job["kind"] for job in admin.list("projects/1/jobs/") if job["state"] in ("queued", "running")
        }

    wait_for(lambda: active() <= {"keywords"}, 600)


def during(admin: Any, job: dict[str, Any], step: Step, most_seconds: float, targets: Targets) -> None:
    """Only the seconds that begin and end with the job running are counted."""

    def state() -> str:
        return admin.get(f"jobs/{job['id']}/")["state"]

    wait_for(lambda: state() != "queued")
    timings: list[float] = []
    while sum(timings) < 1000 * most_seconds and (second := repeat(step, 1)) and state() == "running":
        timings += second
    if not timings:
        raise RuntimeError(f"The {job['kind']} job is {state()} too soon to be measured.")
    print(f"Youin, during {sum(timings) / 1000:.0f} s of the {job['kind']} job: {describe(timings)}")
    targets.check("p95, ms", p95(timings), at_most=100)


def count_labels(team: Sequence[Annotator], targets: Targets) -> None:
    """What the server acknowledged, against what it holds."""
    saved = Counter(label for person in team for label in person.saved)
    stored = Counter(label for person in team for label in person.stored())
    sentences = Counter(sentence for _, sentence in saved.elements())
    print(f"{saved.total():,} labels were acknowledged, and {stored.total():,} are stored")
    targets.check("lost", (saved - stored).total(), at_most=0)
    targets.check("doubled", (stored - saved).total(), at_most=0)
    targets.check("sentences served twice", sentences.total() - len(sentences), at_most=0)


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


def more_text(args: argparse.Namespace) -> bytes:
    rows = sentence_rows(args.data, min(IMPORTED_SENTENCES, 3 * args.sentences))
    return b"".join(orjson.dumps(row | {"document": f"new-{row['document']}"}) + b"\n" for row in rows)


def run(args: argparse.Namespace) -> int:
    print(
        f"{DATABASE}, {args.sentences:,} sentences, {args.labels:,} labels, {os.cpu_count()} cores",
        flush=True,
    )
    targets = Targets()
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin = server.client("admin")
        admin.post("projects/", name="bench")
        # A retrain is due every thousand labels, which is every few seconds here. It has a figure of its own.
        server.shell("from annotator.models import Project; Project.objects.update(retrained_through=2**62)")
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences, args.labels))
        server.youin("import", rows, "--project", 1).check_returncode()
        fewer = write_jsonl(rows, sentence_rows(args.data, min(args.sentences, DOCCANO_SENTENCES)))
        with _doccano.running(args.doccano, folder / "doccano", fewer, PEOPLE) as theirs:
            settle(admin)
            team = [Annotator(client, 1) for client in server.team(PEOPLE)]
            compare(server, team, list(map(_doccano.save_and_next, theirs)), args.seconds, targets)
        print(f"Youin, key to next sentence in Chromium: {describe(time_keys(server, 1, 100))}")

        during(admin, admin.upload(1, "more.jsonl", more_text(args)), team[0], 3 * args.seconds, targets)
        settle(admin)
        during(admin, admin.post("projects/1/models/"), team[0], 3 * args.seconds, targets)
        count_labels(team, targets)
    return targets.missed
