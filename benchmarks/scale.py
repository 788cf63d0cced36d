"""Every page, API call, job and command in a project of any size, beside a bare scan of its text."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np

import extractor
from annotator.runtime import startup
from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._survey import Survey
from extractor.readers import read_sentences
from tests.server import Server, wait_for

PEOPLE = 8
COMMAND_LABELS = 1000
PAGES = [
    "",
    "label/",
    "my-labels/",
    "my-labels/?q=円安",
    "queue/",
    "team/",
    "rulings/",
    "feedback/",
    "guideline/",
    "practice/",
    "exclusions/?user=person1",
    "rechecks/",
    "rechecks/preview/?q=円安",
    "sources/",
    "overview/",
    "documents/",
    "imports/",
    "companies/",
    "progress/",
    "models/",
    "disputes/",
    "clues/",
    "watchers/",
    "extractions/",
    "audits/",
    "gold-sets/",
    "gold-sets/preview/",
    "members/",
    "settings/",
    "sentences/",
    "sentences/?q=円安",
    "sentences/?q=売上",
    "sentences/?q=該当なしの語",
    "sentences/?factors=on",
    "sentences/?label=factor",
    "sentences/?score_from=0.9",
    "sentences/?company=会社7",
    "/",
    "/companies/7/",
    "/companies/7/impact/",
    "/documents/77/",
    "/documents/77/strip/",
    "/sentences/777/",
    "/sentences/777/why/",
    "/audits/1/",
    "/audits/1/review/",
    "/audits/1/errors/",
    "/gold-sets/1/",
    "/gold-sets/2/difference/?since=1",
    "/gold-sets/1/sources/",
    "/sources/1/",
    "/imports/1/",
    "/imports/1/impact/",
    "/account/",
    "/api/docs/",
]
READS = [
    "/projects/",
    "overview/",
    "labels/",
    "team/",
    "feedback/",
    "exclusions/preview/?user=person1",
    "sources/",
    "companies/",
    "companies/?q=会社7",
    "progress/",
    "disputes/",
    "models/",
    "jobs/",
    "events/",
    "clues/",
    "watchers/",
    "extractions/",
    "audits/",
    "gold-sets/preview/",
    "sentences/?q=円安",
    "sentences/?q=売上",
    "sentences/?label=factor",
    "sentences/?annotator=person1",
    "/companies/7/",
    "/companies/7/timeline/",
    "/documents/77/scores/",
    "/sentences/777/history/",
    "/sentences/777/explanation/",
    "/imports/1/impact/",
    "/audits/1/",
    "/audits/1/report.xlsx",
    "/schema/",
    *(f"sentences/export.{extension}?q=円安" for extension in ("jsonl", "csv", "xlsx")),
    *(f"sentences/export.{extension}?factors=true" for extension in ("jsonl", "csv")),
    *(f"/gold-sets/1/export.{extension}" for extension in ("jsonl", "csv", "xlsx", "zip", "md")),
    "/gold-sets/2/difference/?since=1",
    "/models/1/model.zip",
]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=100_000)
    parser.add_argument(
        "--models", action="store_true", help="also the jobs in which a model reads every label"
    )


def share_out_labels() -> None:
    """As a team would leave them: a fifth are the random share, a tenth have a second label, and a fiftieth a ruling."""
    from django.db.models import F

    from annotator.models import Label, LabelValue, Ruling, Strategy, User

    team = [User.objects.get(is_superuser=True)]
    team += [User.objects.create(username=f"person{number}") for number in range(1, PEOPLE)]
    labels = Label.objects.alias(turn=F("id") % PEOPLE, tenth=F("id") % 10)
    for turn, user in enumerate(team):
        labels.filter(turn=turn).update(
            user=user, imported_in=None, strategy=Strategy.TEACH, duration_ms=3000
        )
    labels.filter(tenth__lt=2).update(strategy=Strategy.VALIDATION)
    seconds = list(labels.filter(tenth=5))
    for number, label in enumerate(seconds):
        label.user, label.pk, label.request_id = team[(label.pk + 1) % PEOPLE], None, None
        label.value = label.value if number % 5 else LabelValue.WRONG
    Label.objects.bulk_create(seconds, 1000)
    same = ("project_id", "sentence_id", "digest", "value", "is_current")
    rulings = (
        Ruling(user=team[0], **{name: getattr(label, name) for name in same}) for label in seconds[::5]
    )
    Ruling.objects.bulk_create(rulings, 1000)


def furnish(survey: Survey) -> None:
    """Only the size of an extraction matters here, so its scores are random, with about 12% extracted."""
    from django.db import connection

    from annotator.models import Job
    from annotator.services.jobs import runner
    from annotator.services.learning import model_store

    share_out_labels()
    for job in Job.objects.active().filter(kind="index"):
        survey.time("job index", lambda: runner.run(job.pk), 1)  # noqa: B023
    rng = np.random.default_rng(0)
    model = mock.Mock(predict=lambda rows, progress: rng.dirichlet([0.3, 0.5, 1.2], len(rows)))
    with mock.patch.object(model_store, "load", return_value=model):
        runner.run(survey.client.post("projects/1/extractions/", full_model=True)["id"])
    with connection.cursor() as cursor:
        if DATABASE == "PostgreSQL":
            cursor.execute("VACUUM ANALYZE")  # As autovacuum soon would.
        scan = "SELECT count(*) FROM annotator_sentence WHERE text LIKE '%円安%'"
        survey.time("baseline: a bare LIKE scan", lambda: cursor.execute(scan))
    for kind in ("precision", "stratified", "companies"):
        survey.api("POST", "audits/", kind=kind)
    survey.api("POST", "gold-sets/", repeats=2)


def time_reads(survey: Survey) -> None:
    for path in PAGES:
        survey.page(path)
    for path in READS:
        survey.api("GET", path)


def time_writes(survey: Survey) -> None:
    survey.api("POST", "next/", repeats=3, ruling=True)
    survey.api("POST", "next/", repeats=3, audit=1)
    survey.api("POST", "/try/", repeats=3, text="円安により輸出が伸び、増収となりました。")
    survey.api("POST", "clues/", text="が寄与")
    for percent in (20, 0):
        survey.api("PATCH", "", second_percent=percent)
    for scope in ({"q": "円安"}, {}):
        survey.api("PATCH", "", scope=scope)
    survey.api("PATCH", "/companies/8/", name="改名")
    survey.api("POST", "/companies/8/merge/", into=9)
    survey.api("POST", "/audits/2/finish/")
    survey.api("POST", "rechecks/", name="円安", scope={"q": "円安"})
    survey.api("POST", "next/", repeats=3, recheck=1)
    survey.api("POST", "exclusions/", user="person1")
    survey.api("DELETE", "/exclusions/1/")


def time_models(survey: Survey) -> None:
    survey.job("POST", "progress/", "(the first)")
    survey.job("POST", "progress/", "(again)")
    survey.job("POST", "disputes/")
    survey.job("POST", "/gold-sets/1/evaluations/", model=1)
    survey.job("POST", "models/", "tfidf-lr", method="tfidf-lr")
    survey.job("POST", "filter-measurements/")
    survey.job("POST", "clue-searches/")


def time_commands(survey: Survey, data: Path, folder: Path) -> None:
    rows = write_jsonl(folder / "few.jsonl", sentence_rows(data, COMMAND_LABELS, COMMAND_LABELS))
    survey.command("methods")
    survey.command("token", "person1")
    survey.command("train", rows, "--method", "tfidf-lr", "--out", folder / "model")
    survey.command("evaluate", rows, "--model", folder / "model")
    survey.command("backup", folder / "backup")
    labelled = list(read_sentences([rows]))
    survey.time("library: train", lambda: extractor.train(labelled, method="tfidf-lr"), 1)
    survey.time(
        "library: load and evaluate", lambda: extractor.evaluate(extractor.load(folder / "model"), labelled)
    )


def time_refits(survey: Survey) -> None:
    """From the fifth label until the queue has been ranked again."""
    from annotator.models import Job

    server, client = survey.server, survey.client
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
        survey.time("five labels, then the quick learner's refit", refit, 5)


def run(args: argparse.Namespace) -> None:
    print(f"{DATABASE}, {args.sentences:,} sentences, {args.labels:,} labels")
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name), command="web") as server:
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences, args.labels))
        client = server.client("bench")
        client.post("projects/", name="bench")
        server.youin("import", rows, "--project", 1).check_returncode()
        os.environ.update(server.environment)
        startup.start_django()
        survey = Survey(server, client)
        predicted = write_jsonl(folder / "llm.jsonl", sentence_rows(args.data, args.labels, args.labels))
        survey.command("import", predicted, "--project", 1, "--labels-by", "model")
        furnish(survey)
        time_reads(survey)
        time_writes(survey)
        time_refits(survey)
        if args.models:
            time_models(survey)
        time_commands(survey, args.data, folder)
        survey.job("DELETE", "/companies/7/")
        survey.show_slowest()
