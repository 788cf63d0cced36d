"""Causes under `youin serve`: the stage after an extraction, and save + next on the queue that confirms them."""

import argparse
import os
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Annotator, Result, describe
from benchmarks.labelling import settle
from tests.server import Client, Server

FILINGS = ("tanshin-2022.jsonl", "yuho-mdna.jsonl")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--comments", type=int, default=0, help="survey sentences to add to the filings")
    parser.add_argument("--seconds", type=float, default=10, help="for each figure")


class Confirmer:
    """Accepts the causes of the first sentence that Youin offers."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._cards = client.post("projects/1/next/", confirming=True)

    def __call__(self) -> None:
        card = self._cards[0]
        body = {"sentence": card["id"], "causes": card["causes"], "request_id": str(uuid.uuid4())}
        self.client.post("projects/1/confirmations/", **body)
        self._cards = self.client.post("projects/1/next/", confirming=True)


def time_stage(admin: Client) -> None:
    admin.finish(admin.post("projects/1/extractions/"), 3600)
    started = time.perf_counter()
    job = next(job for job in admin.list("projects/1/jobs/") if job["kind"] == "causes")
    found = admin.finish(job, 3600)["result"]
    seconds = time.perf_counter() - started
    rate = found["sentences"] / seconds
    print(
        f"{found['causes']:,} causes of {found['sentences']:,} factors in {seconds:.1f} s: {rate:,.0f} factors/s"
    )


def run(args: argparse.Namespace) -> None:
    print(f"{DATABASE}, {os.cpu_count()} cores", flush=True)
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin = server.client("admin")
        admin.post("projects/", name="bench")
        # At this pace, retrains would be due all the time.
        never = "retrained_through=2**62, causes_trained_through=2**62"
        server.shell(f"from annotator.models import Project; Project.objects.update({never})")
        files = [args.data / "corpus" / file for file in FILINGS]
        if args.comments:
            files.append(write_jsonl(folder / "comments.jsonl", sentence_rows(args.data, args.comments)))
        server.youin("import", *files, "--project", 1).check_returncode()
        settle(admin)
        print(f"{admin.get('projects/1/overview/')['sentences']:,} sentences", flush=True)
        time_stage(admin)
        for title, step in (("causes", Confirmer(admin)), ("labels", Annotator(admin, 1))):
            Result().add([step], args.seconds / 3)  # To warm up.
            (result := Result()).add([step], args.seconds)
            print(f"save + next, {title}: {describe(result.timings)}", flush=True)
