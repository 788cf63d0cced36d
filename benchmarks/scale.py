"""Pages, search, the quick learner, audits and exports in a large project, beside a bare scan of its text."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import quote

import numpy as np

from annotator import startup
from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from tests.server import Server, wait_for

PAGES = [
    *("", "label/", "my-labels/", "queue/", "team/", "imports/", "companies/", "progress/", "models/"),
    *("disputes/", "clues/", "watchers/", "extractions/", "audits/", "gold-sets/", "members/", "settings/"),
    *(
        "sentences/",
        "sentences/?q=円安",
        "sentences/?q=売上",
        "sentences/?q=該当なしの語",
        "sentences/?factors=on",
    ),
    *(
        "sentences/?label=factor",
        "sentences/?score_from=0.9",
        "sentences/?company=会社77",
        "gold-sets/preview/",
    ),
    *("/companies/77/", "/documents/777/", "/sentences/7777/", "/audits/1/", "/gold-sets/1/", "/imports/1/"),
]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=100_000)


def report(title: str, work: Callable[[], Any], repeats: int = 3) -> None:
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        timings.append(1000 * (time.perf_counter() - started))
    print(f"{statistics.median(timings):8.0f} ms  {title}", flush=True)


def build_index() -> None:
    from annotator.services import jobs

    for job in jobs.active().filter(kind="index"):
        jobs.run(job.pk)


def extract_at_random(job_id: int) -> None:
    """Only the size of an extraction matters here, so its scores are random, with about 12% extracted."""
    from annotator.services import jobs, model_store

    rng = np.random.default_rng(0)
    model = mock.Mock(predict=lambda rows, progress: rng.dirichlet([0.3, 0.5, 1.2], len(rows)))
    with mock.patch.object(model_store, "load", return_value=model):
        jobs.run(job_id)


def time_pages(server: Any) -> None:
    from django.db import connection
    from django.test import Client

    from annotator.models import User

    (browser := Client()).force_login(User.objects.get())
    cookie = {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"}
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if DATABASE == "PostgreSQL" else "SELECT 1")  # As autovacuum soon would.
        report(
            "baseline: a bare LIKE scan",
            lambda: cursor.execute("SELECT count(*) FROM annotator_sentence WHERE text LIKE '%円安%'"),
        )
    for page in PAGES:
        address = server.url + quote(page if page.startswith("/") else f"/projects/1/{page}", safe="/?=")
        request = urllib.request.Request(address, headers=cookie)
        report(f"page {page or 'home'}", lambda: urllib.request.urlopen(request).read())  # noqa: B023


def time_refits(server: Any, client: Any) -> None:
    """From the fifth label until the queue has been ranked again."""
    from annotator.models import Job

    refills = Job.objects.filter(kind=Job.Kind.REFILL)
    done = refills.filter(state=Job.State.DONE)

    def refit() -> None:
        before = done.count()
        for card in client.post("projects/1/next/")[:5]:
            client.label(1, card["id"], card["suggestion"] or "wrong")
        wait_for(lambda: done.count() > before)

    worker = [sys.executable, "-m", "annotator", "worker", "--lane", "queue", "--supervised"]
    with subprocess.Popen(worker, env=server.environment, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL):
        wait_for(lambda: done.exists() and not refills.filter(state__in=Job.ACTIVE).exists(), 300)
        refit()
        report("five labels, then the quick learner's refit", refit, 5)


def run(args: argparse.Namespace) -> None:
    print(f"{DATABASE}, {args.sentences:,} sentences, {args.labels:,} labels")
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name), command="web") as server:
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences, args.labels))
        client = server.client("bench")
        client.post("projects/", name="bench")
        server.youin("import", rows, "--project", 1).check_returncode()
        os.environ.update(server.environment)
        startup.start_django()
        report("build the search index", build_index, 1)
        extract_at_random(client.post("projects/1/extractions/")["id"])

        for kind in ("precision", "stratified", "companies"):
            body = json.dumps({"kind": kind}).encode()
            report(f"API: draw an audit ({kind})", lambda: client.send("POST", "projects/1/audits/", body), 1)  # noqa: B023
        report("API: freeze a gold set", lambda: client.post("projects/1/gold-sets/"), 1)
        report("API: export it as JSONL", lambda: client.send("GET", "gold-sets/1/export.jsonl"))
        report("API: search 円安", lambda: client.get(f"projects/1/sentences/?q={quote('円安')}"), 5)
        report("API: search 売上", lambda: client.get(f"projects/1/sentences/?q={quote('売上')}"), 5)
        time_pages(server)
        time_refits(server, client)
