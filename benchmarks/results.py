"""The analyst's pages and calls in a large project, each against the time that it is allowed."""

import argparse
import datetime
import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from annotator.runtime import startup
from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Targets
from benchmarks._survey import Survey
from benchmarks.scale import share_out_labels
from extractor.sentences import DIRECTIONS, DRIVERS, Cause
from tests.server import Server

COMPANIES, INDUSTRIES, DAYS = 20_000, 33, 3 * 365
FILE_ROWS = 1_000_000
REPEATS = 7  # Each web process fills its caches at its first request.
PAGE_MS, LARGE_DASHBOARD_MS = 200, 1000
DASHBOARDS = ["drivers/", "drivers/?period=2024Q2", "drivers/?period=2024&industry=業種7"]
PAGES = [
    "drivers/companies/?driver=demand",
    "drivers/companies/?driver=fx&period=2024Q2&industry=業種7",
    "drivers/companies/?driver=fx&q=円安",
    "companies/",
    "companies/?sort=-down",
    "companies/?sort=-latest&industry=業種7",
    "/companies/7/",
    "/companies/7/brief/",
    "documents/",
    "documents/?industry=業種7",
    "/documents/77/",
    "sentences/?q=原材料 高騰",
    "sentences/?q=円安 OR 為替 -輸出",
    "sentences/?driver=fx&direction=down",
    "sentences/?driver=fx&industry=業種7&sort=newest",
    "sentences/?q=円安&group=company",
    "sentences/?factors=on&sort=newest",
]
CALLS = ["drivers/", "drivers/?q=円安", "drivers/dashboard/", "drivers/companies/?driver=fx&direction=down"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=100_000)
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="build the project here, or use the one that is here"
    )


def client_rows(data: Path, count: int, labelled: int) -> Iterator[dict[str, Any]]:
    """Documents of ten sentences, shared out among the companies over three years."""
    documents = count // 10
    for number, row in enumerate(sentence_rows(data, count, labelled)):
        document = number // 10
        day = datetime.date(2023, 1, 1) + datetime.timedelta(DAYS * document // documents)
        company = document % COMPANIES
        yield row | {"company": f"会社{company}", "industry": f"業種{company % INDUSTRIES}", "date": day}


def random_causes(inputs: Sequence[Any]) -> list[list[Cause]]:
    """One or two a sentence, with some drivers far commoner than others, as in real text."""
    rng = random.Random(len(inputs))
    weights = [1 / rank for rank in range(1, len(DRIVERS) + 1)]
    return [
        [
            Cause(
                start,
                start + 2,
                rng.choice(DIRECTIONS),
                rng.choices(DRIVERS, weights)[0],
                rng.uniform(0.7, 1),
            )
            for start in range(0, rng.choice([2, 4]), 2)
        ]
        for _ in inputs
    ]


def extract(survey: Survey) -> None:
    """Only the size of the results matters here, so both models answer at random."""
    from django.db import connection

    from annotator.models import Job
    from annotator.services.jobs import runner
    from annotator.services.learning import cause_reading, model_store

    share_out_labels()
    rng = np.random.default_rng(0)
    model = mock.Mock(predict=lambda rows, progress: rng.dirichlet([0.5, 0.5, 1], len(rows)))
    survey.client.post("projects/1/extractions/", full_model=True)
    with (
        mock.patch.object(model_store, "load", return_value=model),
        mock.patch.object(cause_reading, "load", return_value=mock.Mock(predict=random_causes)),
    ):
        runner.submit(Job.objects.latest("id").project, Job.Kind.SINGLE_CAUSES)
        for kind in (Job.Kind.INDEX, Job.Kind.SINGLE_CAUSES, Job.Kind.EXTRACT, Job.Kind.CAUSES):
            for job in Job.objects.active().filter(kind=kind):
                runner.run(job.pk)
    if DATABASE == "PostgreSQL":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As autovacuum soon would.


def time_baseline(survey: Survey) -> None:
    from django.db import connection
    from django.db.models import Count

    from annotator.models import FoundCause

    print(f"{FoundCause.objects.count():,} causes")
    counts = FoundCause.objects.values("driver", "direction").annotate(
        Count("document__company", distinct=True)
    )
    survey.time("baseline: the dashboard's bars alone, by one SQL query", lambda: list(counts.all()))
    connection.close()


def run(args: argparse.Namespace) -> int:
    print(f"{DATABASE}, {args.sentences:,} sentences, {COMPANIES:,} companies, {args.labels:,} labels")
    with (
        tempfile.TemporaryDirectory() as name,
        Server(folder := args.keep or Path(name), command="web") as server,
    ):
        client = server.client("bench")
        is_new = not client.list("projects/")
        if is_new:
            client.post("projects/", name="bench")
            rows = client_rows(args.data, args.sentences, args.labels)
            for _ in range(0, args.sentences, FILE_ROWS):
                file = write_jsonl(folder / "rows.jsonl", islice(rows, FILE_ROWS))
                server.youin("import", file, "--project", 1).check_returncode()
        os.environ.update(server.environment)
        startup.start_django()
        survey = Survey(server, client)
        if is_new:
            extract(survey)
        time_baseline(survey)
        for path in DASHBOARDS + PAGES:
            survey.page(path, REPEATS)
        for path in CALLS:
            survey.api("GET", path)
    targets = Targets()
    if args.sentences <= 1_000_000:
        slowest = max(survey.timings[f"page {path}"] for path in DASHBOARDS + PAGES)
        targets.check("the slowest page, in ms", slowest, at_most=PAGE_MS)
    else:
        slowest = max(survey.timings[f"page {path}"] for path in DASHBOARDS)
        targets.check("the slowest dashboard, in ms", slowest, at_most=LARGE_DASHBOARD_MS)
    return int(targets.missed > 0)
