"""Make this release's stored installation and model: `python -m tests.installation.make_stored`.

Every later release must open them, so run this for a new release, and never again for an old one.

A project keeps a copy of whichever starter shipped when it was made. The real one is 11 MB, so here the small
stored model takes its place. All else is made through the API, as a team would make it.
"""

import json
import os
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import extractor
from annotator.runtime import startup
from extractor.sentences import Sentence
from tests import notes

FOLDER = Path(__file__).parent / "stored" / version("youin")
PASSWORD = "only-in-the-stored-installation"


def make_model():
    rows = [row | {"date": None} for row in notes.rows(20, seed=5, labelled=True)]
    extractor.train([Sentence(**row) for row in rows], "tfidf-lr").save(FOLDER / "model")


def make_installation():
    from django.core.files.uploadedfile import SimpleUploadedFile

    from annotator.models import Job, Membership, Role
    from annotator.services.installation import backups
    from annotator.services.learning import starters
    from annotator.services.projects.settings import create_project
    from tests.annotator.people import Person, run_jobs

    starters.SHIPPED_FOLDER = FOLDER / "model"
    project = create_project(name="架空の面談記録", owner=None)
    roles = (Role.OWNER, Role.REVIEWER, Role.ANNOTATOR)
    owner, reviewer, annotator = people = [Person(role.value, project) for role in roles]
    for person in people:
        Membership.objects.create(project=project, user=person.user, role=person.user.username)
    owner.user.set_password(PASSWORD)
    owner.user.save()

    owner.upload("notes.jsonl", notes.jsonl(notes.rows(10)))
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(10, seed=1, labelled=True)))
    labelled = annotator.label_all(12)
    disputed = next(card for card in labelled if notes.label_of(card["text"]) != "wrong")
    owner.label(disputed, "wrong")
    reviewer.label(disputed, ruling=True)

    model = owner.run("models/", method="tfidf-lr")["result"]["model"]
    owner.call("put", "pinned-model/", 200, model=model)
    owner.run("extractions/")
    audit = reviewer.post("audits/", kind="precision", size=10)["id"]
    for verdict in ["factor"] * 8 + ["related"] * 2:
        reviewer.label(reviewer.next(audit=audit)[0], verdict, audit=audit)
    gold_set = owner.post("gold-sets/")["id"]
    run_jobs(*set(Job.Kind.values) - {Job.Kind.TRAIN})
    upload = SimpleUploadedFile("waiting.jsonl", notes.jsonl(notes.rows(2, seed=2)))
    waiting = owner.post("imports/", 202, file=upload)["id"]

    backups.back_up(path=FOLDER / "installation.zip")
    return {
        "project": project.pk,
        "model": model,
        "audit": audit,
        "gold_set": gold_set,
        "waiting_job": waiting,
        "disputed": disputed["id"],
        "gold_rows": owner.rows(f"/gold-sets/{gold_set}/export.jsonl"),
    }


def scores():
    rows = notes.rows(1, seed=6)
    sentences = [Sentence(**row | {"date": None}) for row in rows]
    return {"rows": rows, "scores": extractor.load(FOLDER / "model").predict(sentences).tolist()}


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    make_model()
    os.environ["YOUIN_ALLOWED_HOSTS"] = "testserver"
    with tempfile.TemporaryDirectory() as data:
        startup.start_and_migrate(Path(data))
        facts = make_installation() | scores()
    (FOLDER / "facts.json").write_text(json.dumps(facts, ensure_ascii=False) + "\n", "utf-8")
