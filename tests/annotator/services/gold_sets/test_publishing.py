"""Votes under pseudonyms, the guideline's versions, a licence, and labels that were excluded."""

import csv
import hashlib
import io
import json
import zipfile
from datetime import timedelta

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotator.models import CompanyAttribute, GoldSet, Label, SetAside
from tests import notes

FORMATS = ("jsonl", "csv", "zip", "md")  # A workbook also holds the time at which it was made.
CITATION = "@misc{yoshida2026,\n  author = {𠮷田　花子},\n  note = {```}\n}"


def address(gold, extension="jsonl"):
    return f"/gold-sets/{gold['id']}/export.{extension}"


def card(person, gold, **options):
    return person.download(address(gold, "md"), **options).decode()


def front_matter(text):
    return yaml.safe_load(text.split("---\n")[1])


def give_terms(person, gold, expect=200, **terms):
    return person.call("put", f"/gold-sets/{gold['id']}/licence/", expect, **terms)


@pytest.fixture
def sentences(project, owner):
    return owner.get("sentences/")["results"]


@pytest.fixture
def gold(sentences, owner, reviewer):
    """Its rows: one agreed, one ruled over a disagreement, one with a single label, and one only ruled."""
    agreed, disputed, single, ruled = sentences[:4]
    for person, second in ((owner, "factor"), (reviewer, "wrong")):
        person.label(agreed, "related")
        person.label(disputed, second)
    reviewer.label(single, "wrong")
    reviewer.label(single, "factor")
    owner.label(disputed, "related", ruling=True)
    owner.label(ruled, "wrong", ruling=True)
    return owner.post("gold-sets/")


def votes_of(row):
    return [(vote["annotator"], vote["label"]) for vote in row["individual_votes"]]


def test_each_person_keeps_one_pseudonym_and_the_ruling_is_apart(gold, owner):
    agreed, disputed, single, ruled = rows = owner.rows(address(gold), votes=True)
    ((reviewers, _),) = votes_of(single)
    (owners,) = {"A1", "A2"} - {reviewers}
    assert votes_of(agreed) == [("A1", "related"), ("A2", "related")]
    assert votes_of(disputed) == sorted([(owners, "factor"), (reviewers, "wrong")])
    assert (votes_of(single), votes_of(ruled)) == ([(reviewers, "factor")], [])
    assert [row["ruling"] for row in rows] == [None, "related", None, "wrong"]
    assert "individual_votes" not in owner.rows(address(gold))[0]
    assert owner.get("events/")["results"][1]["details"]["with_votes"]

    table = csv.DictReader(io.StringIO(owner.download(address(gold, "csv"), votes=True).decode("utf-8-sig")))
    assert [json.loads(row["individual_votes"]) for row in table] == [row["individual_votes"] for row in rows]
    named = owner.rows(address(gold), votes=True, names=True)
    assert votes_of(named[1]) == [("owner", "factor"), ("reviewer", "wrong")]


def test_votes_are_frozen_and_checksummed_and_name_nobody(gold, sentences, owner, reviewer):
    frozen = [owner.download(address(gold, extension), votes=True) for extension in FORMATS]
    reviewer.label(sentences[0], "wrong")
    assert [owner.download(address(gold, extension), votes=True) for extension in FORMATS] == frozen
    assert not any(b"owner" in content for content in frozen)
    assert hashlib.sha256(frozen[0]).hexdigest() == gold["sha256_with_votes"]
    for names in (False, True):
        content = owner.download(address(gold), votes=True, names=names)
        assert hashlib.sha256(content).hexdigest() in card(owner, gold, votes=True, names=names)


def test_each_row_has_its_guideline_version_and_the_card_has_their_texts(sentences, owner, reviewer):
    owner.change(guideline="# 使われない版")
    owner.change(guideline="# 古い版")
    for sentence in sentences[:3]:
        owner.label(sentence, "factor")
    owner.change(guideline="# 新しい版")
    reviewer.label(sentences[1], "factor")
    owner.label(sentences[2], "wrong", ruling=True)
    owner.change(guideline="# まだ使われない版")
    gold = owner.post("gold-sets/")
    owner.change(guideline="# 後の版")

    rows = owner.rows(address(gold), votes=True)
    assert [row["guideline_version"] for row in rows] == [3, 4, 4]
    assert {vote["guideline_version"] for vote in rows[1]["individual_votes"]} == {3, 4}
    assert gold["guideline_versions"] == [3, 4]
    assert [line for line in card(owner, gold).splitlines() if line.endswith("版")] == [
        "# 古い版",
        "# 新しい版",
    ]
    assert card(owner, gold, guideline=False) == card(owner, gold).partition("\n## Guideline\n")[0]


def test_a_files_label_has_no_annotator_and_no_version(owner):
    owner.upload("rows.jsonl", notes.jsonl(notes.rows(1, labelled=True)))
    gold = owner.post("gold-sets/")
    row = owner.rows(address(gold), votes=True)[0]
    assert row["individual_votes"] == [{"annotator": None, "label": row["label"], "guideline_version": None}]
    assert (row["guideline_version"], gold["guideline_versions"]) == (None, [1])


def test_a_licence_and_a_citation_go_only_into_downloads_that_ask(gold, owner, reviewer):
    before = [owner.download(address(gold, extension)) for extension in FORMATS]
    assert "no licence" in str(owner.get(address(gold, "md"), 409, licence=True))
    give_terms(reviewer, gold, 403, licence="MIT")
    for _ in range(2):
        give_terms(owner, gold, licence="CC BY 4.0", citation=CITATION)
    assert [event["action"] for event in owner.get("events/")["results"]].count("license-gold-set") == 1
    assert [owner.download(address(gold, extension)) for extension in FORMATS] == before

    archive = zipfile.ZipFile(io.BytesIO(reviewer.download(address(gold, "zip"), licence=True)))
    readme = archive.read("README.md").decode()
    front = front_matter(readme)
    assert (front["license"], front["dataset_info"]["citation"]) == ("cc-by-4.0", CITATION)
    assert f"## Citation\n\n````bibtex\n{CITATION}\n````\n" in readme


def test_the_page_takes_a_licence_of_the_owners_own_and_refuses_a_bad_address(gold, owner):
    page, form = f"/gold-sets/{gold['id']}/", f"/gold-sets/{gold['id']}/licence/"
    assert "must be a web address" in owner.submit(
        form, page, licence="甲", licence_url="javascript:alert(1)"
    )
    assert "name as well" in owner.submit(form, page, licence_url="https://example.com/")
    saved = owner.submit(form, page, licence="<b>研究\x85用途: のみ", licence_url="https://example.com/規約>")
    assert "&lt;b&gt;研究 用途: のみ" in saved
    front = front_matter(card(owner, gold, licence=True))
    assert (front["license"], front["license_name"]) == ("other", "custom")
    assert front["license_link"] == "https://example.com/%E8%A6%8F%E7%B4%84%3E"
    assert "no licence or citation" in owner.submit(form, page)


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx", "zip"])
def test_a_published_set_imports_with_its_own_labels_and_nothing_more(gold, owner, extension):
    give_terms(owner, gold, licence="MIT", citation=CITATION)
    file = SimpleUploadedFile(
        f"gold.{extension}", owner.download(address(gold, extension), votes=True, licence=True)
    )
    other = owner.post("/projects/", name="別")["id"]
    job = owner.run(f"/projects/{other}/imports/", file=file)
    found = Label.objects.filter(project=other).order_by("sentence").values_list("sentence__text", "value")
    assert list(found) == [(row["text"], row["label"]) for row in owner.rows(address(gold))]
    assert not CompanyAttribute.objects.filter(project=other).exists()
    assert not any(each["skipped"] for each in owner.get(f"/imports/{job['params']['import_id']}/")["files"])


def test_an_earlier_set_says_what_it_lacks(gold, owner):
    GoldSet.objects.update(sha256_with_votes="", guideline_versions=None)
    assert "It lacks each person" in owner.page(f"/gold-sets/{gold['id']}/")
    assert "Freeze a new one" in str(owner.get(address(gold), 409, votes=True))


def test_excluded_labels_are_left_out_of_a_new_set_and_flagged_in_a_frozen_one(
    gold, sentences, owner, reviewer
):
    reviewer.label(sentences[3], "wrong")  # Too late for the frozen one.
    exclusion = owner.post("exclusions/", user="reviewer")
    detail = f"/gold-sets/{gold['id']}/"
    assert owner.get(detail)["excluded_since"] == [{"user": "reviewer", "labels": 3}]
    assert "reviewer: 3" in owner.page(detail)
    assert owner.get("gold-sets/preview/")["excluded_labels"] == 4
    assert "they are excluded: <b>4</b>" in owner.page("gold-sets/preview/")

    new = owner.post("gold-sets/")
    assert [len(votes_of(row)) for row in owner.rows(address(new), votes=True)] == [1, 1, 0]
    assert owner.get(f"/gold-sets/{new['id']}/")["excluded_since"] == []
    owner.call("delete", f"/exclusions/{exclusion['id']}/", 204)
    assert "since been excluded" not in owner.page(detail)


def test_an_exclusion_from_a_date_flags_only_the_labels_since_then(gold, sentences, owner):
    Label.objects.exclude(sentence=sentences[0]["id"]).update(created_at=timezone.now() - timedelta(days=9))
    owner.post("exclusions/", user="reviewer", since=(timezone.now() - timedelta(days=3)).date().isoformat())
    assert owner.get(f"/gold-sets/{gold['id']}/")["excluded_since"] == [{"user": "reviewer", "labels": 1}]


def test_sentences_that_wait_in_a_recheck_are_left_out_and_counted(gold, sentences, owner):
    owner.post("rechecks/", name="見直し", scope={"q": sentences[0]["text"]})
    assert "waiting in a re-check: <b>1</b>" in owner.page("gold-sets/preview/")
    new = owner.post("gold-sets/")
    assert (new["size"], new["rechecking"], new["awaiting"], new["conflicts"]) == (3, 1, 0, 0)
    assert "waiting in a re-check: 1" in card(owner, new)


def test_a_check_is_no_vote(gold, sentences, owner):
    Label.objects.filter(sentence=sentences[1]["id"], user=owner.user).update(
        is_current=False, set_aside=SetAside.CHECK
    )
    new = owner.post("gold-sets/")
    assert [label for _, label in votes_of(owner.rows(address(new), votes=True)[1])] == ["wrong"]
    assert new["excluded_labels"] == 0


def test_an_erasure_takes_the_votes(gold, sentences, owner):
    folder = GoldSet.objects.get().folder
    assert (folder / "votes.json").exists()
    owner.call("delete", f"/companies/{sentences[0]['company_id']}/", 202)
    assert "withdrawn" in str(owner.get(address(gold), 409, votes=True))
    assert not folder.exists()


@pytest.mark.parametrize(("extension", "names"), [("jsonl", False), ("csv", False), ("jsonl", True)])
def test_namesakes_stay_apart_without_their_customer_numbers(owner, extension, names):
    rows = [
        row | {"company": "山田商事", "attributes": {"顧客番号": number}}
        for seed, number in enumerate(("770011", "770022"))
        for row in notes.rows(1, seed=seed, labelled=True)[2:3]
    ]
    owner.upload("rows.jsonl", notes.jsonl(row | {"position": 0, "document": row["text"]} for row in rows))
    second = max(company["id"] for company in owner.get("companies/")["results"])
    content = owner.download(address(owner.post("gold-sets/"), extension), names=names)
    assert (b"770022" in content) == names

    other = f"/projects/{owner.post('/projects/', name='別')['id']}/"
    owner.run(other + "imports/", file=SimpleUploadedFile(f"gold.{extension}", content))
    found = sorted(company["name"] for company in owner.get(other + "companies/")["results"])
    assert found == ["山田商事", "山田商事" if names else f"山田商事 #{second}"]
