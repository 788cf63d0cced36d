"""What a member cannot learn: another project's rows by naming them in a request, and blind answers."""

import json
import re
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from drf_spectacular.generators import SchemaGenerator

from annotator import models
from annotator.models import Job, Label
from annotator.services.corpus import sampling
from annotator.services.projects.settings import create_project
from tests import notes
from tests.annotator import routes
from tests.annotator.people import run_jobs
from tests.annotator.routes import body_of, rolled_back

SECRET, MISSING = "極秘", 987_654_321
ANSWER = {"label": "factor", "request_id": "8b7f3a52-6c1d-4e0a-9f3b-2d5e7c9a1b40"}
CHANGING = re.compile(r'value="[\w-]{36,64}"|"seconds_left": \d+')  # New in every page.
DOCUMENT_ROW = {"company": "新規", "shown_company": "", "date": "", "shown_date": ""}
SEARCH = ("company", "document", "extraction")
PROJECT, GOLD = "projects/{project}/", "gold-sets/{gold}/"
# The verb, the address, the fields that take an id, and the rest of a valid request.
CALLS = [
    ("post", "api/companies/{company}/merge/", ["into"], {}),
    ("get", f"api/{GOLD}difference/", ["since"], {}),
    ("post", f"api/{GOLD}evaluations/", ["model"], {}),
    ("post", "api/imports/{draft}/start/", ["file"], {}),
    ("post", "api/projects/", SEARCH, {"name": "新規"}),
    ("patch", f"api/{PROJECT}", SEARCH, {}),
    ("post", f"api/{PROJECT}audits/", ["extraction", "rival"], {"size": 2}),
    ("get", f"api/{PROJECT}audits/preview/", ["extraction", "rival"], {"size": 2}),
    ("post", f"api/{PROJECT}comments/", ["sentence"], ANSWER | {"text": "メモ"}),
    ("post", f"api/{PROJECT}confirmations/", ["sentence", "audit", "recheck"], ANSWER | {"causes": []}),
    ("post", f"api/{PROJECT}cause-searches/", ["extraction"], {}),
    ("put", f"api/{PROJECT}pinned-cause-model/", ["model"], {}),
    ("post", f"{PROJECT}extractions/causes/", ["extraction"], {}),
    ("post", f"{PROJECT}models/causes/pin/", ["model"], {}),
    ("post", f"api/{PROJECT}extractions/", ["model"], {}),
    ("post", f"api/{PROJECT}labels/", ["sentence", "audit", "recheck"], ANSWER),
    ("post", f"api/{PROJECT}labels/", ["sentence", "last_comment"], ANSWER | {"ruling": True}),
    ("get", f"api/{PROJECT}documents/", ["source", "company"], {}),
    ("post", f"api/{PROJECT}later/", ["sentence", "audit", "recheck"], {}),
    ("post", f"api/{PROJECT}later/", ["sentence"], {"undo": True}),
    ("post", f"api/{PROJECT}next/", ["audit", "release", "recheck"], {}),
    ("put", f"api/{PROJECT}pinned-model/", ["model"], {}),
    ("get", f"api/{PROJECT}sentences/", SEARCH, {}),
    ("get", f"api/{PROJECT}sentences/export.jsonl", SEARCH, {}),
    ("get", f"api/{PROJECT}sentences/companies/", SEARCH, {}),
    ("get", f"api/{PROJECT}sentences/report.xlsx", SEARCH, {}),
    *(
        ("get", f"api/{PROJECT}drivers/{part}", SEARCH, {})
        for part in ("", "dashboard/", "companies/", "phrases/")
    ),
    ("post", "companies/{company}/merge/", ["into"], {}),
    ("get", f"{GOLD}difference/", ["since"], {}),
    ("post", f"{GOLD}evaluate/", ["model"], {}),
    ("post", f"{PROJECT}audits/new/", ["extraction", "rival"], {"size": 2}),
    ("get", f"{PROJECT}audits/preview/", ["extraction", "rival"], {"size": 2}),
    ("post", f"{PROJECT}extractions/new/", ["model"], {}),
    ("post", f"{PROJECT}models/pin/", ["model"], {}),
    ("get", f"{PROJECT}documents/", ["source", "company"], {}),
    ("post", f"{PROJECT}documents/edit/", ["document"], DOCUMENT_ROW),
    ("post", f"api/{PROJECT}rechecks/", SEARCH, {"name": "見直し"}),
    ("get", f"{PROJECT}rechecks/preview/", SEARCH, {}),
    ("post", f"{PROJECT}queue/narrow/", SEARCH, {}),
    ("get", f"{PROJECT}sentences/", SEARCH, {}),
]
TABLES = {
    **dict.fromkeys(["company", "into"], models.Company),
    **dict.fromkeys(["extraction", "rival"], models.Extraction),
    **dict.fromkeys(["sentence", "release"], models.Sentence),
    **dict.fromkeys(["gold", "since"], models.GoldSet),
    "document": models.Document,
    "model": models.TrainedModel,
    "audit": models.Audit,
    "recheck": models.Recheck,
    "file": models.ImportedFile,
    **dict.fromkeys(["draft", "source"], models.Import),
    "last_comment": models.Comment,
    "project": models.Project,
}


def build(owner, word):
    """A project with a row of every kind, and their ids. All its text and names hold the word."""
    owner.project = create_project(name=word, owner=owner.user)
    rows = notes.rows(4, labelled=True) + notes.rows(4, seed=1)
    marked = [row | {name: word + row[name] for name in ("text", "company", "document")} for row in rows]
    owner.upload(f"{word}.jsonl", notes.jsonl(marked))
    routes.fill(owner)
    owner.post("comments/", sentence=owner.next()[0]["id"], text=word, request_id=uuid.uuid4())
    owner.post("imports/", file=SimpleUploadedFile("a.csv", f"本文\n{word}の文。".encode()), preview=True)
    run_jobs()
    return {name: table.objects.latest("id").pk for name, table in TABLES.items()}


def request_with(path, field, value, mine, rest):
    if path.endswith("start/"):
        return {"columns": [{"file": value, "text": 0}]}
    if field in SEARCH and re.search(r"api/projects/(\d+/)?(rechecks/)?$", path):
        return rest | {"scope": {field: value}}
    return {"sentence": mine["sentence"]} | rest | {field: [value] if field == "release" else value}


def outcome(person, verb, path, body):
    """All that the caller can observe: the reply, what jobs make of it, and the queue that follows."""
    with rolled_back():
        newest = Job.objects.latest("id").pk
        if path.startswith("/api/"):
            response = getattr(person.api, verb)(path, body)
        else:
            response = getattr(person.browser, verb)(path, body, follow=True)
        seen = body_of(response)
        # Cards are random.
        wording = "" if path.endswith("next/") else re.sub(r"\d+", "0", CHANGING.sub("", seen))
        run_jobs()
        made = list(Job.objects.filter(id__gt=newest).order_by("id").values_list("kind", "state"))
        cards = person.next(count=200)
        seen += json.dumps(cards, ensure_ascii=False) + person.page("queue/")
        return (response.status_code, wording, made, len(cards)), seen


def test_another_projects_id_does_just_what_a_missing_id_does(owner, outsider):
    theirs, mine = build(owner, SECRET), build(outsider, "自前")
    wrong = []
    for verb, pattern, fields, rest in CALLS:
        path = "/" + pattern.format(**mine)
        for field in fields:
            (foreign, seen), (missing, _) = (
                outcome(outsider, verb, path, request_with(path, field, value, mine, rest))
                for value in (theirs[field], MISSING)
            )
            assert "自前" in seen
            if foreign != missing or SECRET in seen:
                wrong.append((verb, pattern, field, SECRET in seen))
    assert wrong == []


def id_fields(node, schemas):
    if isinstance(node, list):
        return {name for item in node for name in id_fields(item, schemas)}
    if not isinstance(node, dict):
        return set()
    if "$ref" in node:
        return id_fields(schemas[node["$ref"].rpartition("/")[2]], schemas)
    return id_fields(list(node.values()), schemas) | {
        node["name"] if name == "schema" else name
        for name, value in node.items()
        if name != "items"
        and isinstance(value, dict)
        and value.get("items", value).get("maximum") == 2**63 - 1
    }


def test_every_id_that_the_api_takes_is_tried():
    schema = SchemaGenerator().get_schema(public=True)
    taken = {
        (verb, path.replace("{extension}", "jsonl"), field)
        for path, calls in schema["paths"].items()
        for verb, call in calls.items()
        for field in id_fields(
            [call.get("parameters"), call.get("requestBody")], schema["components"]["schemas"]
        )
    }
    assert taken == {
        (verb, "/" + re.sub(r"{\w+}", "{id}", path), field)
        for verb, path, fields, _ in CALLS
        for field in fields
        if path.startswith("api/")
    }


@pytest.mark.parametrize("role", ["annotator", "reviewer", "owner"])
@pytest.mark.parametrize("given", [1, 2])
def test_no_page_call_or_total_shows_a_blind_answer(
    trained, owner, annotator, outsider, role, given, monkeypatch
):
    monkeypatch.setattr(sampling, "new_seed", lambda: 1)
    viewer = outsider
    models.Membership.objects.create(project=trained, user=viewer.user, role=role)
    routes.fill(owner)
    owner.change(second_percent=100, third_percent=100)
    (card,) = owner.label_all(1)
    if given == 2:
        annotator.label(annotator.next(count=1)[0], "factor")
    owner.post("comments/", sentence=card["id"], text=SECRET, request_id=uuid.uuid4())
    document = models.Sentence.objects.get(pk=card["id"]).document
    addresses = routes.addresses(sentences=card["id"], documents=document.pk, companies=document.company_id)
    assert card["id"] in [held["id"] for held in viewer.next()]

    def view(answer):
        Label.objects.filter(user=owner.user).update(value=answer)
        seen = {"next": str(viewer.next())}
        for route, address in addresses.items():
            if not route.endswith((".xlsx", ".zip", "log/", "events/")):  # They change with each visit.
                text = body_of(viewer.browser.get(address, {"page_size": 1000}))
                seen[route] = CHANGING.sub("", text)
        return seen

    view("related")  # A first visit to some pages starts a job.
    factor, wrong = view("factor"), view("wrong")
    assert [route for route in factor if factor[route] != wrong[route]] == []
    assert SECRET not in str(factor)


def test_no_route_shows_a_ruling_or_a_reply_before_its_sentence_is_labelled_blind(
    trained, owner, annotator, reviewer
):
    routes.fill(owner)
    owner.change(second_percent=100)
    (card,) = owner.label_all(1)
    owner.post("comments/", sentence=card["id"], text="迷う", request_id=uuid.uuid4())
    annotator_card = annotator.next()[0]
    annotator.post("comments/", sentence=annotator_card["id"], text="迷う", request_id=uuid.uuid4())
    owner.post(f"/sentences/{card['id']}/replies/", text=SECRET, request_id=uuid.uuid4())
    owner.label(card, "factor", ruling=True, reason=SECRET)
    owner.call("put", f"/sentences/{card['id']}/practice/", 200, reason=SECRET)
    addresses = routes.addresses(sentences=card["id"])
    for person in (annotator, reviewer):
        seen = {route: body_of(person.browser.get(address)) for route, address in addresses.items()}
        assert [route for route, text in seen.items() if SECRET in text] == []
    annotator.label(annotator_card, "wrong")
    assert SECRET in annotator.page("feedback/")


@pytest.mark.parametrize("is_answered", [False, True])
def test_no_route_tells_an_annotator_the_answer_to_a_check(trained, owner, annotator, is_answered):
    routes.fill(owner)
    ruled = list(models.Sentence.objects.order_by("id").values("id", "text")[:20])
    for sentence in ruled:
        owner.label(sentence, ruling=True, reason=SECRET)
    check = next(card for card in annotator.next(count=20) if card["id"] in [each["id"] for each in ruled])
    if is_answered:
        annotator.label(check, "factor")
    addresses = routes.addresses(sentences=check["id"])

    def view(answer):
        models.Ruling.objects.update(value=answer)
        seen = {route: body_of(annotator.browser.get(address)) for route, address in addresses.items()}
        return {route: CHANGING.sub("", text) for route, text in seen.items()}

    factor, wrong = view("factor"), view("wrong")
    assert [route for route in factor if factor[route] != wrong[route]] == []
    assert SECRET not in str(factor)
