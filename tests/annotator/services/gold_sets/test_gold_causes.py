"""Confirmed causes in gold sets, and causes that come in a file."""

from annotator.models import Confirmation, Import, Job
from tests import notes
from tests.annotator.causes import causes_of, confirm, extract, marked_rows, odd_causes, sentences
from tests.annotator.people import run_jobs


def causes_by_text(rows):
    return {row["text"]: row.get("causes") for row in rows}


def test_a_gold_set_has_only_confirmed_causes_and_reads_back_from_every_format(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(5, labelled=True)))
    extract(owner)
    earlier = owner.post("gold-sets/")["id"]
    table = owner.download(f"/gold-sets/{earlier}/export.csv")
    marked, empty, demoted = sentences(owner, factors=True)[:3]
    confirm(owner, marked, odd_causes(marked["text"]))
    confirm(owner, empty, [])
    confirm(owner, demoted, odd_causes(demoted["text"]))
    owner.label(demoted, "related", ruling=True)

    gold = owner.post("gold-sets/")
    frozen = causes_by_text(owner.rows(f"/gold-sets/{gold['id']}/export.jsonl"))
    assert {text: causes for text, causes in frozen.items() if causes is not None} == {
        marked["text"]: odd_causes(marked["text"]),
        empty["text"]: [],
    }
    assert [gold["causes"][key] for key in ("with_causes", "with_none", "not_confirmed")] == [1, 1, 7]
    assert "2 have had their causes confirmed" in owner.page(
        f"/gold-sets/{gold['id']}/difference/", since=earlier
    )
    assert b"causes" not in table and owner.download(f"/gold-sets/{earlier}/export.csv") == table

    files = {
        kind: owner.download(f"/gold-sets/{gold['id']}/export.{kind}")
        for kind in ("jsonl", "csv", "xlsx", "zip")
    }
    files["search.csv"] = owner.download("sentences/export.csv")
    for kind, content in files.items():
        owner.project = type(empty_project)(pk=owner.post("/projects/", name=kind)["id"])
        owner.upload(f"gold.{kind}", content)
        assert causes_by_text(row for row in sentences(owner) if row["label"]) == frozen, kind
        assert kind == "search.csv" or len(sentences(owner)) == len(frozen), kind


def test_imported_causes_count_once_yield_to_a_person_and_go_with_their_import(project, owner):
    content = notes.jsonl(marked_rows(10, 0))
    assert owner.upload("marked.jsonl", content)["result"]["confirmations"] == 20
    assert owner.upload("again.jsonl", content)["result"]["confirmations"] == 0
    first, second = sentences(owner, factors=True)[:2]
    confirm(owner, first, [])
    owner.upload("corrected.jsonl", notes.jsonl(marked_rows(10, 0, odd_causes)))
    marked, again, corrected = Import.objects.order_by("id").values_list("id", flat=True)[1:]

    def causes_after_erasing(*imports):
        for pk in imports:
            owner.api.delete(f"/api/imports/{pk}/")
        run_jobs(*Job.ERASURES)
        return [row["causes"] for row in sentences(owner) if row["id"] in (first["id"], second["id"])]

    assert causes_after_erasing() == [[], odd_causes(second["text"])]
    assert causes_after_erasing(corrected, marked) == [[], causes_of(second["text"])]
    causes_after_erasing(again)
    assert Confirmation.objects.get().user == owner.user


def test_a_span_from_another_tool_makes_its_sentence_a_factor(empty_project, owner):
    owner.upload(
        "doccano.jsonl",
        notes.jsonl([{"id": 1, "text": "円安で減益となった。", "label": [[0, 2, "down:fx"]]}]),
    )
    (row,) = sentences(owner)
    assert (row["label"], row["causes"]) == (
        "factor",
        [{"start": 0, "end": 2, "direction": "down", "driver": "fx"}],
    )
