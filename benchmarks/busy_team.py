"""How much of a large team's work is what the strategy chose, when all start at once and label briskly."""

import argparse
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import orjson

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Targets
from benchmarks.labelling import settle
from tests.server import Client, Server

SYNC_EVERY_CARDS = 5  # As in deck.js.
ENROL = """
from annotator.models import Membership, Project, Role, User
from annotator.services.labelling import queue
for user in User.objects.filter(username__startswith="person"):
    Membership.objects.create(project_id=1, user=user, role=Role.ANNOTATOR)
queue.request_refill(project=Project.objects.get())
print(queue.deck_size(Project.objects.get()))
"""
COUNT = """
import json
from annotator.models import Label
print(json.dumps(list(Label.objects.values_list("strategy", flat=True))))
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--people", type=int, default=30)
    parser.add_argument("--pace", type=float, default=2, help="seconds for each label")
    parser.add_argument("--seconds", type=float, default=60)


class Screen:
    """Asks for cards, and trades in stale ones, as the labelling page does."""

    def __init__(self, client: Client, size: int) -> None:
        self.client, self.size, self.name = client, size, str(uuid.uuid4())
        self.cards: list[dict[str, Any]] = []

    def sync(self) -> None:
        release: list[int] = []
        while True:
            held = self.client.post("projects/1/next/", count=self.size, screen=self.name, release=release)
            on_screen = self.cards[:1]
            others = [card for card in held if card["id"] not in [each["id"] for each in on_screen]]
            self.cards = on_screen + sorted(
                (card for card in others if not card["stale"]), key=lambda card: card["rank"]
            )
            if not (release := [card["id"] for card in others if card["stale"]]):
                return

    def work(self, pace: float, seconds: float) -> int:
        """Returns how often there was nothing to read."""
        end, taken, waits = time.monotonic() + seconds, 0, 0
        while time.monotonic() < end:
            if taken % SYNC_EVERY_CARDS == 0 or len(self.cards) < SYNC_EVERY_CARDS:
                self.sync()
            time.sleep(pace)
            if self.cards:
                card, taken = self.cards.pop(0), taken + 1
                self.client.label(1, card["id"], card["suggestion"] or "wrong")
            else:
                waits += 1
        return waits


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin = server.client("admin")
        admin.post("projects/", name="bench")
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences))
        server.youin("import", rows, "--project", 1).check_returncode()
        clients = server.team(args.people)
        deck_size = int(server.shell(ENROL))
        settle(admin)
        screens = [Screen(client, deck_size) for client in clients]
        with ThreadPoolExecutor(args.people) as pool:
            waits = sum(pool.map(lambda screen: screen.work(args.pace, args.seconds), screens))
        counts = Counter(orjson.loads(server.shell(COUNT)))
    print(f"{DATABASE}, {args.people} people: {dict(counts)}")
    targets = Targets()
    targets.check(
        "share drawn at random for want of a refill", counts["random"] / counts.total(), at_most=0.05
    )
    targets.check("the random share, set to 0.2", counts["validation"] / counts.total(), at_most=0.25)
    targets.check("times that a screen was empty", waits, at_most=0)
    return targets.missed
