import hashlib
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests import notes

CORE = ("document", "position", "company", "date", "text", "label")


def address(gold, extension="jsonl"):
    return f"/gold-sets/{gold['id']}/export.{extension}"


def splits(rows):
    return {(row["company"], row["split"]) for row in rows}


def test_a_gold_set_is_named_frozen_and_checksummed(project, owner):
    cards = owner.label_all(5)
    preview = owner.get("gold-sets/preview/")
    gold = owner.post("gold-sets/", name="第1版")
    frozen = [owner.download(address(gold, extension)) for extension in ("jsonl", "csv", "zip", "md")]
    owner.label(cards[0], None)
    owner.label_all(5)
    assert [owner.download(address(gold, extension)) for extension in ("jsonl", "csv", "zip", "md")] == frozen
    assert hashlib.sha256(frozen[0]).hexdigest() == gold["sha256"]
    assert gold["sha256"] in frozen[3].decode()
    assert (len(frozen[0].splitlines()), gold["size"], gold["name"], gold["counts"]) == (
        5,
        5,
        "第1版",
        preview["counts"],
    )


def test_a_row_has_its_context_and_provenance_and_names_only_on_request(project, owner, reviewer):
    rows = notes.rows(10)
    card = owner.get("sentences/", q=rows[1]["text"])["results"][0]
    owner.label(card)
    reviewer.label(card)
    gold = owner.post("gold-sets/")
    (row,) = owner.rows(address(gold))
    assert (row["before"], row["after"]) == (rows[0]["text"], rows[2]["text"])
    assert (row["decided_by"], row["votes"], row["strategy"]) == ("unanimous", 2, "direct")
    assert not any(
        b"owner" in owner.download(address(gold, extension)) for extension in ("jsonl", "csv", "md")
    )
    assert owner.rows(address(gold), names=True)[0]["annotators"] == ["owner", "reviewer"]


def test_disagreements_are_left_out_and_counted(project, owner, reviewer):
    agreed, disputed = owner.next()[:2]
    for person, second in ((owner, "factor"), (reviewer, "wrong")):
        person.label(agreed, "related")
        person.label(disputed, second)
    gold = owner.post("gold-sets/")
    assert (gold["size"], gold["conflicts"]) == (1, 1)


def test_splits_share_no_company_and_a_company_keeps_its_split(owner):
    owner.upload("first.jsonl", notes.jsonl(notes.rows(10, labelled=True)))
    first = splits(owner.rows(address(owner.post("gold-sets/"))))
    owner.upload("second.jsonl", notes.jsonl(notes.rows(40, seed=1, labelled=True)))
    second = splits(owner.rows(address(owner.post("gold-sets/"))))
    assert (len(first), len(second), {split for _, split in first}) == (
        5,
        20,
        {"train", "validation", "test"},
    )
    assert first < second


def test_a_company_merged_with_one_from_train_goes_to_train(owner):
    owner.upload("first.jsonl", notes.jsonl(notes.rows(10, labelled=True)))
    named = {split: company for company, split in splits(owner.rows(address(owner.post("gold-sets/"))))}
    ids = {row["name"]: row["id"] for row in owner.get("companies/")["results"]}
    owner.post(f"/companies/{ids[named['train']]}/merge/", 200, into=ids[named["test"]])
    assert (named["test"], "train") in splits(owner.rows(address(owner.post("gold-sets/"))))


def test_text_that_train_has_is_dropped_from_the_other_splits_and_counted(owner):
    rows = [
        row | {"text": "該当事項はありません。"} if row["position"] == 0 else row
        for row in notes.rows(10, labelled=True)
    ]
    owner.upload("rows.jsonl", notes.jsonl(rows))
    gold = owner.post("gold-sets/")
    repeated = [row["split"] for row in owner.rows(address(gold)) if row["position"] == 0]
    assert (set(repeated), gold["leaks"]) == ({"train"}, 10 - len(repeated))


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx", "zip"])
def test_every_format_imports_into_a_new_project_unchanged(owner, extension):
    owner.upload("rows.jsonl", notes.jsonl(notes.rows(6, labelled=True)))
    awkward = [
        row | {"document": "note-0-0", "text": sign + row["text"]}
        for sign, row in zip("=-+@'＝", notes.rows(1, seed=3, labelled=True), strict=True)
    ]
    owner.upload("namesake.jsonl", notes.jsonl(awkward))
    gold = owner.post("gold-sets/")

    other = f"/projects/{owner.post('/projects/', name='別')['id']}/"
    owner.run(
        other + "imports/",
        file=SimpleUploadedFile(f"gold.{extension}", owner.download(address(gold, extension))),
    )
    there, back = (
        {tuple(row[name] for name in CORE) for row in owner.rows(address(version))}
        for version in (gold, owner.post(other + "gold-sets/"))
    )
    assert (len(there), back) == (42, there)


def test_two_versions_can_be_compared(project, owner):
    _, changed, removed = owner.label_all(3)
    old = owner.post("gold-sets/")
    (added,) = owner.label_all(1)
    owner.label(changed, "related" if notes.label_of(changed["text"]) != "related" else "wrong")
    owner.label(removed, None)
    new = owner.post("gold-sets/")
    found = owner.get(f"/gold-sets/{new['id']}/difference/", since=old["id"])
    assert [
        found["added"][0]["id"],
        found["changed"][0][1]["id"],
        found["removed"][0]["id"],
        found["same"],
    ] == [added["id"], changed["id"], removed["id"], 1]
    assert removed["text"] in owner.page(f"/gold-sets/{old['id']}/difference/", since=new["id"])


def test_models_are_scored_side_by_side_with_a_warning_for_what_they_were_trained_on(trained, owner):
    owner.label_all(10)
    gold = owner.post("gold-sets/")
    own, starter = (model["id"] for model in owner.get("models/")["results"])
    owner.run(f"/gold-sets/{gold['id']}/evaluations/", model=starter)
    assert "scores too well" not in owner.page(f"/gold-sets/{gold['id']}/")
    owner.run(f"/gold-sets/{gold['id']}/evaluations/", model=own)
    assert "scores too well" in owner.page(f"/gold-sets/{gold['id']}/")
    figures = [row["figures"]["all"] for row in owner.get(f"/gold-sets/{gold['id']}/evaluations/")["results"]]
    assert [(found["n"], found["trained_on"], found["unseen"]["n"]) for found in figures] == [
        (70, 0, 10),
        (70, 60, 10),
    ]
    assert owner.page(f"/gold-sets/{gold['id']}/").count("n=10<") == 2


def test_with_no_labels_there_is_nothing_to_freeze(project, owner):
    assert "no labels" in owner.submit("gold-sets/new/", origin="gold-sets/")


def test_each_checksum_is_that_of_its_download(trained, owner):
    owner.label_all(2)
    gold = owner.post("gold-sets/")
    page = owner.page(f"/gold-sets/{gold['id']}/")
    checksums = set()
    for names, field in ((False, "sha256"), (True, "sha256_with_names")):
        checksum = hashlib.sha256(owner.download(address(gold), names=names)).hexdigest()
        assert checksum == owner.get(f"/gold-sets/{gold['id']}/")[field]
        assert checksum in page
        assert checksum in owner.download(address(gold, "md"), names=names).decode()
        card = zipfile.ZipFile(io.BytesIO(owner.download(address(gold, "zip"), names=names))).read(
            "README.md"
        )
        assert card.decode().count(checksum) == 2
        checksums.add(checksum)
    assert len(checksums) == 2


def test_only_a_gold_set_that_was_never_used_can_be_discarded(trained, owner):
    downloaded, scored, unused = (owner.post("gold-sets/") for _ in range(3))
    owner.download(address(downloaded))
    owner.run(f"/gold-sets/{scored['id']}/evaluations/", model=trained.model_id)
    for gold in (downloaded, scored):
        owner.call("delete", f"/gold-sets/{gold['id']}/", 409)
        assert "Discard<" not in "".join(owner.page(f"/gold-sets/{gold['id']}/").split())
    assert "Discard<" in "".join(owner.page(f"/gold-sets/{unused['id']}/").split())
    assert "has been discarded" in owner.submit(f"/gold-sets/{unused['id']}/discard/")
    assert [gold["number"] for gold in owner.get("gold-sets/")["results"]] == [2, 1]
    assert len(list(trained.folder.glob("gold-sets/*"))) == 2
    assert owner.get("events/")["results"][0]["action"] == "discard-gold-set"
