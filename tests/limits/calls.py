"""Every call of the API, made by the owner of a project that has one of everything."""

import shutil
import uuid
from collections import defaultdict

import requests
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from annotator.models import Sentence, User
from annotator.services.companies.edit import other_spellings
from tests import notes
from tests.annotator.causes import extract, marked_rows
from tests.annotator.people import Person

FOR_ADMINISTRATORS = ("/api/users/", "/api/events/")
TABLE = "会社名,本文\n架空商事,受注が増えた。\n".encode()


def furnish(owner):
    """Returns a real id for each kind of thing in an address, and a good value for each field that needs one."""
    project = owner.project
    owner.upload("survey.jsonl", notes.jsonl(notes.rows(2, seed=2)), purpose="reference")
    # A starter other than the shipped one, so that there is one to adopt.
    shutil.copytree(project.model.weights_folder, settings.MEDIA_ROOT / "starters" / "older")
    project.trainedmodel_set.filter(number=0).update(starter_name="older")
    owner.upload("marked.jsonl", notes.jsonl(marked_rows(10, seed=1)))
    owner.upload("llm.jsonl", notes.jsonl(notes.rows(1, labelled=True)), labels_by="model")
    extract(owner)
    extract(owner)
    rival, extraction = project.extraction_set.order_by("id").values_list("id", flat=True)[:2]
    audit, finished = (owner.post("audits/", size=3)["id"] for _ in range(2))
    owner.label(owner.next(audit=finished)[0], "wrong", audit=finished)
    owner.post(f"/audits/{finished}/finish/", 200)
    gold_set = owner.post("gold-sets/")["id"]
    draft = owner.post("imports/", file=SimpleUploadedFile("notes.csv", TABLE), preview=True)
    sentence = Sentence.objects.get(pk=owner.next(audit=audit)[0]["id"])
    company, into = project.company_set.values_list("id", flat=True)[:2]
    owner.call(
        "patch", f"/companies/{company}/", 200, name="架空の新社名"
    )  # So that it has a name to split off.
    colleague = project.membership_set.exclude(user=owner.user).get()
    sentence.comment_set.create(project=project, user=colleague.user, text="迷う", request_id=uuid.uuid4())
    recheck = owner.post("rechecks/", name="見直し", scope={"document": sentence.document_id})["id"]
    ruled = Sentence.objects.corpus(project).exclude(document=sentence.document_id).earliest("id")
    owner.label({"id": ruled.pk}, "wrong", ruling=True, reason="予定の話である")
    question = owner.post("practice/", 200)["question"]["key"]
    ids = {
        "projects": project.pk,
        "audits": audit,
        "audits/{id}/causes": finished,
        "audits/{id}/errors": finished,
        "audits/{id}/release": finished,
        "clues": project.clue_set.first().pk,
        "companies": company,
        "documents": sentence.document_id,
        "exclusions": owner.post("exclusions/", user=colleague.user.username)["id"],
        "rechecks": recheck,
        "gold-sets": gold_set,
        "imports": draft["id"],
        "invitations": owner.post("invitations/", role="annotator")["id"],
        "jobs": owner.post("progress/", 202)["id"],
        "members": colleague.pk,
        "models": project.model_id,
        "sentences": sentence.pk,
        "sentences/{id}/practice": ruled.pk,
        "sources": project.suggestionsource_set.get().pk,
        "tokens": owner.post("/tokens/", name="spare")["id"],
        "users": owner.user.pk,
    }
    values = {
        "audit": audit,
        "causes": [{"start": 0, "end": 2, "direction": "up", "driver": "fx"}],
        "columns": [{"file": draft["files"][0]["id"], "table": "", "text": 1}],
        "company": company,
        "document": sentence.document_id,
        "extraction": extraction,
        "into": into,
        "key": other_spellings(project.company_set.get(pk=company))[0]["key"],
        "model": project.model_id,
        "name": project.name,
        "new_password": "a new long phrase",
        "old_password": "an old long phrase",
        "question": question,
        "request_id": str(uuid.UUID(int=1)),
        "rival": rival,
        "role": "reviewer",
        "round": 1,
        "scope": {"q": "売上", "company": company, "score_from": 0.1, "date_from": "2024-01-01"},
        "seeds": ["好調"],
        "sentence": sentence.pk,
        "since": gold_set,
        "state": "accepted",
        "text": "受注が好調だった。",
        "time_zone": "UTC",
        "user": colleague.user.username,
    }
    owner.user.set_password(values["old_password"])
    owner.user.save()
    return ids, values


def _stored():
    return {path for pattern in ("*", "*/*/*") for path in settings.MEDIA_ROOT.glob(pattern)}


class Caller:
    """Each call is undone, so that all meet the same project."""

    def __init__(self, owner):
        self.owner = owner
        self.administrator = Person("administrator", owner.project)
        User.objects.filter(username="administrator").update(is_superuser=True)
        self.ids, self.values = furnish(owner)
        self.schema = owner.get("/schema/")
        self.statuses = defaultdict(list)
        self.faults = {}
        self._files = _stored()
        self._copy = shutil.copytree(settings.MEDIA_ROOT, settings.MEDIA_ROOT.with_name("copy"))

    def path_parameters(self, path):
        kind = max((kind for kind in self.ids if path.startswith(f"/api/{kind}/")), key=len, default=None)
        known = {"id": self.ids.get(kind), "extension": "csv"}
        return {name: value for name, value in known.items() if f"{{{name}}}" in path}

    def send(self, operation, **request):
        """`request` is as the requests library takes it."""
        ready = requests.Request(**request).prepare()
        body, content_type = ready.body or b"", ready.headers.get("Content-Type", "")
        person = self.administrator if ready.path_url.startswith(FOR_ADMINISTRATORS) else self.owner
        with transaction.atomic():
            try:
                response = person.api.generic(ready.method, ready.path_url, body, content_type)
                status, said = response.status_code, response.getvalue()[:200]
            except Exception as error:
                status, said = 500, repr(error)[:200]
            transaction.set_rollback(True)
        if status in (201, 202):
            for folder in _stored() - self._files:
                shutil.rmtree(folder, ignore_errors=True)
        if status < 300 and ready.method != "GET" and self._files - _stored():
            shutil.copytree(self._copy, settings.MEDIA_ROOT, dirs_exist_ok=True)
        self.statuses[operation].append(status)
        if status >= 500:
            self.faults.setdefault(f"{operation}: {said}", (ready.path_url[:200], body[:400]))

    def summary(self):
        statuses = [status for found in self.statuses.values() for status in found]
        accepted = sum(status < 300 for status in statuses)
        return f"{len(statuses)} requests to {len(self.statuses)} calls, {accepted} of them accepted"
