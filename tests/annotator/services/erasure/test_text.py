from annotator.models import Company, Document, GoldSet, Label, QueueItem, Sentence
from tests import notes
from tests.annotator.people import run_jobs


def first_import(owner):
    return owner.get("imports/")["results"][-1]["id"]


def test_the_owner_sees_which_labels_would_go(project, owner, annotator):
    for card in annotator.next()[:3]:
        annotator.label(card, "factor")
    impact = owner.get(f"/imports/{first_import(owner)}/impact/")
    assert (impact["documents"], impact["sentences"]) == (10, 60)
    assert impact["labels"] == [{"person": "annotator", "value": "factor", "count": 3}]
    assert "annotator" in owner.page(f"/imports/{first_import(owner)}/impact/")


def test_an_erased_import_is_out_of_sight_at_once_then_gone_and_logged(project, owner, annotator):
    held = annotator.next()
    annotator.label(held[0])
    owner.call("delete", f"/imports/{first_import(owner)}/", 202)
    assert owner.texts() == annotator.next() == annotator.get("labels/")["results"] == []
    annotator.label(held[1], expect=404)

    run_jobs()
    assert not any(table.objects.exists() for table in (Sentence, Document, Company, Label, QueueItem))
    logged = [(row["user"], row["action"]) for row in owner.get("events/")["results"]]
    assert logged[:2] == [("owner", "erase-import"), ("owner", "import")]
    assert owner.upload("notes.jsonl", notes.jsonl(notes.rows(10)))["result"]["sentences"] == 60


def test_erasing_withdraws_only_the_gold_sets_and_audits_that_held_the_text(trained, owner):
    untouched = owner.post("gold-sets/")
    owner.label_all(2)
    holding = owner.post("gold-sets/")
    owner.run("extractions/")
    audit = owner.post("audits/", size=1000)

    owner.submit(f"/imports/{first_import(owner)}/erase/")
    run_jobs()
    assert len(owner.rows(f"/gold-sets/{untouched['id']}/export.jsonl")) == 60
    owner.get(f"/gold-sets/{holding['id']}/export.jsonl", 409)
    assert not GoldSet.objects.get(pk=holding["id"]).folder.exists()
    assert owner.get(f"/audits/{audit['id']}/")["is_withdrawn"]
    assert owner.next(audit=audit["id"]) == []
    assert "erased" in owner.post("audits/", 400)["detail"]


def test_erasing_a_company_takes_its_text_from_every_import_and_nothing_else(trained, owner):
    company = owner.get("companies/", q="架空0号")["results"][0]
    assert owner.get(f"/companies/{company['id']}/impact/")["sentences"] == 24
    owner.call("delete", f"/companies/{company['id']}/", 202)
    run_jobs()
    assert len(owner.texts()) == 96
    assert owner.get("events/")["results"][0]["details"]["models"] == [1]
    assert [row["sentence_count"] for row in owner.get("imports/")["results"]] == [48, 48]
    assert Label.objects.count() == 48
    assert {card["company"] for card in owner.label_all()} == {f"架空{n}号株式会社" for n in range(1, 5)}


def test_erasing_a_file_of_labels_takes_its_labels_and_leaves_the_text(project, owner):
    job = owner.upload("l.jsonl", notes.jsonl(notes.rows(10, labelled=True)))
    gold = owner.post("gold-sets/")
    owner.call("delete", f"/imports/{job['params']['import_id']}/", 202)
    run_jobs()
    assert (len(owner.texts()), Label.objects.count()) == (60, 0)
    assert len(owner.rows(f"/gold-sets/{gold['id']}/export.jsonl")) == 60


def test_the_files_of_a_gold_set_that_was_never_finished_are_erased_too(trained, owner):
    owner.post("gold-sets/")
    trained.goldset_set.all().delete()
    assert list(trained.folder.glob("gold-sets/*"))
    owner.call("delete", f"/imports/{trained.import_set.latest('id').pk}/", 202)
    assert not list(trained.folder.glob("gold-sets/*"))
