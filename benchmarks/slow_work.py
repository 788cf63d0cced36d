"""Save + next, and Why this score, beside eight Excel downloads and a large Try it: against the same when alone."""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Annotator, Targets, describe, p95, repeat
from benchmarks.labelling import settle
from tests.server import Server

DOWNLOADS = 8
TRIAL_SENTENCES = 2500
ALONE_SECONDS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=50_000, help="in each download")


def run(args: argparse.Namespace) -> int:
    targets = Targets()
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin, annotator, reader, trier, *downloaders = server.team(4 + DOWNLOADS)
        admin.post("projects/", name="bench")
        server.shell("from annotator.models import Project; Project.objects.update(retrained_through=2**62)")
        rows = list(sentence_rows(args.data, args.sentences))
        server.youin("import", write_jsonl(folder / "rows.jsonl", rows), "--project", 1).check_returncode()
        settle(admin)
        step = Annotator(annotator, 1)

        def explain() -> None:
            reader.get("sentences/1/explanation/")

        explain()
        alone, explained_alone = repeat(step, ALONE_SECONDS), repeat(explain, 1)
        print(f"{DATABASE}, alone: {describe(alone)}")

        text = "\n".join(row["text"] for row in rows[:TRIAL_SENTENCES])[:200_000]
        beside: list[float] = []
        explained: list[float] = []
        started = time.perf_counter()
        with ThreadPoolExecutor(DOWNLOADS + 1) as threads:
            slow = [
                threads.submit(each.send, "GET", "projects/1/sentences/export.xlsx") for each in downloaders
            ]
            slow.append(threads.submit(trier.post, "try/", text=text))
            while not all(work.done() for work in slow):
                beside += repeat(step, 1)
                explained += repeat(explain, 0.001)
            for work in slow:
                work.result()
        print(f"Beside {time.perf_counter() - started:.0f} s of slow work: {describe(beside)}")
        print(f"  p95, times that alone: {p95(beside) / p95(alone):.1f}")
        targets.check("p95, ms", p95(beside), at_most=100)
        targets.check("worst, ms", max(beside), at_most=500)
        print(f"Why this score, alone: {describe(explained_alone)}\n  beside it: {describe(explained)}")
    return targets.missed
