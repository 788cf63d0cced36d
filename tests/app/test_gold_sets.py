import hashlib

from django.core.files.uploadedfile import SimpleUploadedFile

from tests import notes


def export(person, gold):
    return person.download(f"/gold-sets/{gold['id']}/export.jsonl")


def test_a_gold_set_is_frozen(project, owner):
    cards = owner.label_all(5)
    gold = owner.post("gold-sets/")
    frozen = export(owner, gold)
    owner.label(cards[0], None)
    owner.label_all(5)
    assert export(owner, gold) == frozen
    assert hashlib.sha256(frozen).hexdigest() == gold["sha256"]
    assert len(frozen.splitlines()) == gold["size"] == 5


def test_disagreements_are_left_out_and_counted(project, owner, reviewer):
    agreed, disputed = owner.next()[:2]
    for person, second in ((owner, "factor"), (reviewer, "wrong")):
        person.label(agreed, "related")
        person.label(disputed, second)
    gold = owner.post("gold-sets/")
    assert (gold["counts"], gold["conflicts"]) == ({"factor": 0, "related": 1, "wrong": 0}, 1)


def test_a_gold_set_imports_into_a_new_project_unchanged_even_when_document_names_repeat(project, owner):
    namesakes = [row | {"document": "note-0-0"} for row in notes.rows(1, seed=3, labelled=True)]
    owner.upload("more.jsonl", notes.jsonl(namesakes))
    owner.label_all()
    frozen = export(owner, owner.post("gold-sets/"))

    other = f"/projects/{owner.post('/projects/', name='別')['id']}/"
    owner.run(other + "imports/", file=SimpleUploadedFile("gold.jsonl", frozen))
    assert export(owner, owner.post(other + "gold-sets/")) == frozen
    assert len(frozen.splitlines()) == 66


def test_with_no_labels_there_is_nothing_to_freeze(project, owner):
    assert "no labels" in owner.submit("gold-sets/new/", origin="gold-sets/")
