"""What 250 labels do for a project of notes, under `youin serve`, with an oracle answering the queue."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import orjson

from benchmarks._load import Targets
from extractor.metrics import figures
from extractor.sentences import FACTOR
from tests.server import Client, Server, wait_for

Row = dict[str, Any]
Place = tuple[str, int]
"""A document's name, and a position in it."""

WHOLE_PROJECT_F1 = 0.975
SITTING = 10  # Labels between waits for the workers. A person takes about a minute over so many.
NOTICE_SECONDS = 0.6  # For a worker to see the new labels.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--notes", type=Path, metavar="FILE", help="default: labelled/test/notes.jsonl")
    parser.add_argument("--labels", type=int, default=250, help="the random share included")


class Project:
    """With the default settings. It is given the text, and learns a label only by asking for it."""

    def __init__(self, client: Client, rows: list[Row]) -> None:
        self.client = client
        self.id = client.post("projects/", name="notes")["id"]
        self.path = f"projects/{self.id}/"
        fields = ("document", "position", "company", "date", "text")
        text = b"\n".join(orjson.dumps({name: row[name] for name in fields if name in row}) for row in rows)
        client.finish(client.upload(self.id, "notes.jsonl", text))
        given = {(row["document"], row["position"]): row["label"] for row in rows}
        self.truth = {row["id"]: given[_place(row)] for row in client.list(self.path + "sentences/")}
        self.labelled: set[int] = set()

    def wait(self, *kinds: str) -> None:
        """Until no job of these kinds is under way."""

        def is_idle() -> bool:
            jobs = self.client.list(self.path + "jobs/")
            return not any(job["kind"] in kinds and job["state"] in ("queued", "running") for job in jobs)

        wait_for(is_idle, 900)

    def label(self, count: int) -> None:
        while len(self.labelled) < count:
            self.wait("train", "refill")
            for _ in range(min(SITTING, count - len(self.labelled))):
                if not (cards := self._next()):
                    return
                self.client.label(self.id, cards[0]["id"], self.truth[cards[0]["id"]])
                self.labelled.add(cards[0]["id"])
            time.sleep(NOTICE_SECONDS)

    def _next(self) -> list[Row]:
        """As the labelling screen does, trade in the sentences that a refit has ranked too low."""
        cards = self.client.post(self.path + "next/")
        stale = [card["id"] for card in cards if card["stale"]]
        if stale:
            cards = self.client.post(self.path + "next/", release=stale)
        return sorted(cards, key=lambda card: (card["stale"], card["rank"]))

    def retrain(self) -> None:
        self.wait("train")
        self.client.finish(self.client.post(self.path + "models/"), 900)
        self.wait("train")

    def extract(self) -> dict[int, str]:
        """What each sentence counts as in the results: its label, or else the model's decision."""
        self.client.finish(self.client.post(self.path + "extractions/"), 900)
        return {row["id"]: row["label"] for row in self.client.list(self.path + "sentences/")}

    def model_in_use(self) -> Row:
        in_use = self.client.get(self.path)["model"]
        return next(model for model in self.client.list(self.path + "models/") if model["id"] == in_use)

    def f1(self, title: str, results: dict[int, str], ids: list[int]) -> float:
        found = figures([self.truth[pk] for pk in ids], [results[pk] for pk in ids], {FACTOR})
        precision, recall, f1 = (found["precision"] or 0, found["recall"] or 0, found["f1"] or 0)
        print(f"{title:40}{len(ids):>10,}{precision:>11.3f}{recall:>8.3f}{f1:>7.3f}")
        return f1


def _place(sentence: Row) -> Place:
    return sentence["document"], sentence["position"]


def run(args: argparse.Namespace) -> int:
    notes = args.notes or args.data / "labelled" / "test" / "notes.jsonl"
    rows = [orjson.loads(line) for line in notes.read_bytes().splitlines() if line.strip()]
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        project = Project(server.client("oracle"), rows)
        before = project.extract()
        project.label(args.labels)
        project.retrain()
        after, model = project.extract(), project.model_in_use()
    print(
        f"{len(project.labelled)} labels in {time.monotonic() - started:.0f} s. "
        f"In use: #{model['number']} {model['method']}, trained on {model['trained_on']}."
    )
    everything = list(project.truth)
    rest = [pk for pk in everything if pk not in project.labelled]
    print(f"{'factors':40}{'sentences':>10}{'precision':>11}{'recall':>8}{'F1':>7}")
    project.f1("whole project, starter", before, everything)
    whole = project.f1("whole project, labels and model", after, everything)
    rest_before = project.f1("unlabelled rest, starter", before, rest)
    rest_after = project.f1("unlabelled rest, model", after, rest)
    targets = Targets()
    targets.check("the whole project's F1", whole, at_least=WHOLE_PROJECT_F1)
    targets.check("F1 on the unlabelled rest", rest_after, at_least=rest_before)
    return int(targets.missed > 0)
