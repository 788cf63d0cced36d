"""A team's day in one project: people answer without a pause, while its owner does everything else at once."""

import itertools
import random
import threading
import time
import uuid

from tests import notes
from tests.crashes.people import User
from tests.server import wait_for

ANNOTATORS = ("first", "second", "third", "careless")
JOIN = """
from annotator.models import Membership, User
from annotator.services.accounts import api_tokens
for name in {names}:
    print(api_tokens.issue_token(username=name, admin=False))
    Membership.objects.create(project_id={project}, user=User.objects.get(username=name), role="annotator")
"""


class Annotator(User):
    """`answers` has the table and the sentence of each answer that was acknowledged, by its request id."""

    def __init__(self, port, token, name, project, seed):
        super().__init__(port, token)
        self.name, self.inside, self.answers = name, f"projects/{project}/", {}
        self.random = random.Random(f"{seed} {name}")

    def work(self, is_over):
        while not is_over.is_set():
            for card in self.post(self.inside + "next/", count=3):
                self.label(card)
            for card in self.post(self.inside + "next/", count=1, confirming=True):
                self.answer("confirmations", card, causes=[{"start": 0, "end": 4, **self.cause()}])
            time.sleep(0.2)

    def cause(self):
        return {
            "direction": self.random.choice(["up", "down"]),
            "driver": self.random.choice(["fx", "input"]),
        }

    def label(self, card):
        label = notes.label_of(card["text"])
        if self.name == "careless":
            label = self.random.choice(list(notes.WORDINGS))
        if self.random.random() < 0.1:
            self.answer("labels", card, label="wrong")
            self.answer("labels", card, label=None)
        self.answer("labels", card, label=label)

    def answer(self, table, card, **value):
        """Some are sent twice, as after a lost reply."""
        body = {"sentence": card["id"], "request_id": str(uuid.uuid4()), **value}
        for _ in range(self.random.choice([1, 1, 1, 2])):
            response = self.ask("POST", f"{self.inside}{table}/", json=body)
            assert response.ok or response.status_code == 404, response.text  # It may have been erased.
            if response.ok:
                self.answers[body["request_id"]] = (table, card["id"])


class Day:
    def __init__(self, server, folder, seed):
        self.server, self.seed, self.backup = server, seed, folder / "backup.zip"
        self.owner = User(server.port, server.client("owner").token)
        self.project = self.owner.post("projects/", name="面談記録", second_percent=20)["id"]
        self.inside = f"projects/{self.project}/"
        self._files = itertools.count()
        self.import_notes(labelled=True)
        self.doomed_import = self.import_notes()
        self.doomed = {row["id"] for row in self.rows("sentences/") if row["document"].startswith("note-1-")}
        self.import_notes()
        self.extract()
        tokens = server.shell(JOIN.format(names=ANNOTATORS, project=self.project)).split()
        self.annotators = [
            Annotator(server.port, token, name, self.project, seed)
            for name, token in zip(ANNOTATORS, tokens, strict=True)
        ]

    def rows(self, path, **conditions):
        found = []
        for page in itertools.count(1):
            asked = conditions | {"page": page, "page_size": 1000}
            reply = self.owner.call("GET", self.inside + path, params=asked).json()
            found += reply["results"]
            if not reply["next"]:
                break
        return found

    def import_notes(self, labelled=False):
        rows = notes.rows(20 if labelled else 100, seed=next(self._files), labelled=labelled)
        job = self.owner.upload(self.project, [notes.jsonl(rows)])
        self.owner.finish(job)
        return job["params"]["import_id"]

    def retrain(self):
        self.owner.finish(self.owner.post(self.inside + "models/", method="tfidf-lr"))

    def extract(self):
        self.owner.finish(self.owner.post(self.inside + "extractions/"))

    def audit(self):
        """An erasure may forbid the draw, or withdraw the audit at any step."""
        drawn = self.owner.ask("POST", self.inside + "audits/", json={"size": 10})
        if not drawn.ok:
            assert "erase" in drawn.text, drawn.text
            return
        scope = {"audit": drawn.json()["id"]}
        while (cards := self.owner.ask("POST", self.inside + "next/", json=scope)).ok and cards.json():
            card = cards.json()[0]
            verdict = {"sentence": card["id"], "label": notes.label_of(card["text"])}
            self.owner.ask(
                "POST", self.inside + "labels/", json=scope | verdict | {"request_id": str(uuid.uuid4())}
            )

    def exclude(self):
        self.owner.post(self.inside + "exclusions/", user="careless")

    def erase(self):
        self.owner.finish(self.owner.call("DELETE", f"imports/{self.doomed_import}/").json())

    def back_up(self):
        done = self.server.youin("backup", self.backup)
        assert done.returncode == 0, done.stderr

    def run(self):
        """Returns what went wrong in any thread."""
        faults, is_over = [], threading.Event()

        def start(work, *arguments):
            def guarded():
                try:
                    work(*arguments)
                except Exception as fault:
                    faults.append((work.__name__, fault))

            (thread := threading.Thread(target=guarded)).start()
            return thread

        working = [start(annotator.work, is_over) for annotator in self.annotators]
        wait_for(lambda: faults or all(len(annotator.answers) >= 10 for annotator in self.annotators))
        tasks = [self.import_notes, self.import_notes, self.retrain, self.extract]
        tasks += [self.audit, self.exclude, self.erase, self.back_up]
        order, under_way = random.Random(self.seed), []
        for task in order.sample(tasks, len(tasks)):
            under_way.append(start(task))
            time.sleep(order.uniform(0, 1))
        for thread in under_way:
            thread.join()
        is_over.set()
        for thread in working:
            thread.join()
        wait_for(lambda: not any(job["state"] in ("queued", "running") for job in self.rows("jobs/")))
        return faults
