"""Make this release's stored installation and model: `python -m tests.installation.make_stored`.

Every later release must open them, so run this for a new release, and never again for an old one.

A project keeps a copy of whichever starter shipped when it was made. The real one is 13 MB, so here a small
one of the same format takes its place. All else is made through the API, as a team would make it.
"""

import json
import os
import tempfile
import uuid
from importlib.metadata import version
from pathlib import Path

import extractor
from annotator.runtime import startup
from extractor.sentences import Sentence
from tests import notes
from tests.installation import small_models

FOLDER = Path(__file__).parent / "stored" / version("youin")
PASSWORD = "only-in-the-stored-installation"


def make_models():
    starter, cause_model = small_models.build()
    starter.save(FOLDER / "model")
    cause_model.save(FOLDER / "cause-model")


def add_team_work(owner, reviewer, annotator, disputed):
    """One of each thing that a team stores besides labels."""
    from annotator.models import Membership, Role
    from tests.annotator.causes import causes_of, confirm
    from tests.annotator.people import Person

    def sent(**body):
        return body | {"request_id": str(uuid.uuid4())}

    owner.upload("clients.csv", "顧客番号,会社名,業種\n1,架空0号株式会社,機械\n".encode())
    predicted = [row | {"score": 0.9, "reason": "理由がある"} for row in notes.rows(2, labelled=True)]
    owner.upload("llm.jsonl", notes.jsonl(predicted), labels_by="model", source_name="llm")
    owner.change(guideline="# 第2版\n\n理由のある文を選ぶ。", daily_goal=50)

    question = annotator.post("practice/", 200)["question"]["key"]
    annotator.post("practice/answers/", 200, round=1, question=question, label="factor")
    reviewer.call("put", f"/sentences/{disputed['id']}/practice/", 200, reason="業績の話である")
    annotator.post("comments/", **sent(sentence=disputed["id"], text="迷いました"))
    reviewer.post(f"/sentences/{disputed['id']}/replies/", **sent(text="基準のとおりです"))
    factor = owner.get("sentences/", label="factor")["results"][0]
    confirm(reviewer, factor, causes_of(factor["text"]))
    reviewer.post("rechecks/", name="受注の文", scope={"q": "受注", "label": "factor"})

    leaver = Person("leaver", owner.project)
    member = Membership.objects.create(project=owner.project, user=leaver.user, role=Role.ANNOTATOR)
    leaver.label(leaver.next()[0], "related")
    owner.call("delete", f"/members/{member.pk}/?exclude=true", 204)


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
    reviewer.label(disputed, ruling=True, reason="業績の話である")
    add_team_work(owner, reviewer, annotator, disputed)

    model = owner.run("models/", method="tfidf-lr", on_starter=True)["result"]["model"]
    owner.call("put", "pinned-model/", 200, model=model)
    owner.run("extractions/")
    audit = reviewer.post("audits/", kind="precision", size=10)["id"]
    for verdict in ["factor"] * 8 + ["related"] * 2:
        reviewer.label(reviewer.next(audit=audit)[0], verdict, audit=audit)
    gold_set = owner.post("gold-sets/")["id"]
    owner.call("put", f"/gold-sets/{gold_set}/licence/", 200, licence="CC BY 4.0")
    run_jobs(*set(Job.Kind.values) - {Job.Kind.TRAIN})
    lists = ["exclusions/", "rechecks/", "sources/", "guideline/versions/", "practice/sentences/"]
    paths = [f"projects/{project.pk}/{name}" for name in lists]
    paths += [f"sentences/{disputed['id']}/history/", f"gold-sets/{gold_set}/"]
    replies = {path: owner.get(f"/{path}") for path in paths}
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
        "gold_rows_with_votes": owner.rows(f"/gold-sets/{gold_set}/export.jsonl", votes=True),
        "replies": replies,
    }


def scores():
    rows = notes.rows(1, seed=6)
    sentences = [Sentence(**row | {"date": None}) for row in rows]
    causes = extractor.find_causes(sentences, model=extractor.load_cause_model(FOLDER / "cause-model"))
    return {
        "rows": rows,
        "scores": extractor.load(FOLDER / "model").predict(sentences).tolist(),
        "causes": [[cause.as_row() for cause in own] for own in causes],
    }


if __name__ == "__main__":
    FOLDER.mkdir()  # It fails for a release that is stored already.
    make_models()
    os.environ["YOUIN_ALLOWED_HOSTS"] = "testserver"
    with tempfile.TemporaryDirectory() as data:
        startup.start_and_migrate(Path(data))
        facts = make_installation() | scores()
    (FOLDER / "facts.json").write_text(json.dumps(facts, ensure_ascii=False) + "\n", "utf-8")
