"""Other models' predictions: from a download, through an import, to the queue and a gold set."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Job, Label, Prediction, Sentence, SuggestionSource
from tests import notes
from tests.annotator.people import run_jobs


def predicted(rows, label="by wording", **fields):
    return notes.jsonl(
        row | {"label": notes.label_of(row["text"]) if label == "by wording" else label} | fields
        for row in rows
    )


@pytest.fixture
def exported(project, owner):
    return owner.rows("sentences/export.jsonl")


@pytest.fixture
def source(exported, owner):
    """It calls everything related."""
    content = predicted(exported, "related", score=0.8, reason="数字だけです")
    owner.upload("out.jsonl", content, labels_by="model", source_name="llm")
    return owner.get("sources/")["results"][0]


def test_a_download_comes_back_as_predictions_with_no_new_sentence_and_no_label(source, owner):
    assert (source["name"], source["size"], source["counts"]["related"]) == ("llm", 60, 60)
    first = owner.get(f"/sources/{source['id']}/predictions/")["results"][0]
    assert (first["score"], first["reason"]) == (0.8, "数字だけです")
    assert (Sentence.objects.count(), Label.objects.count()) == (60, 0)
    owner.post("gold-sets/", 400)


def test_rows_marked_as_a_models_are_never_labels_whatever_the_import_says(exported, owner):
    marked = predicted(exported[:10], label_source="model") + predicted(
        exported[10:12], label_source="person"
    )
    result = owner.upload("mixed.jsonl", marked, labels_by="people")["result"]
    assert (result["predictions"], result["labels"], result["sentences"]) == (10, 2, 0)
    assert owner.post("gold-sets/")["size"] == 2


def test_the_text_alone_finds_its_sentence(exported, owner):
    table = "本文,ラベル,理由\n" + "".join(f"{row['text']},要因,受注の話\n" for row in exported[:5])
    result = owner.upload("ChatGPT.csv", table.encode("cp932"), labels_by="model")["result"]
    assert (result["predictions"], result["sentences"]) == (5, 0)
    assert set(Prediction.objects.values_list("source__name", "label", "reason")) == {
        ("ChatGPT", "factor", "受注の話")
    }


def test_a_text_that_the_model_rewrote_is_left_out_and_reported(exported, owner):
    rows = [exported[0], exported[1] | {"text": "言い換えられた文です。"}]
    job = owner.upload("out.jsonl", predicted(rows), labels_by="model")
    assert (job["result"]["predictions"], job["result"]["unmatched"], Sentence.objects.count()) == (1, 1, 60)
    assert "were left out (rows: 1)" in owner.page(f"/imports/{job['params']['import_id']}/")


def test_label_studios_predictions_are_named_by_their_model_version(exported, owner):
    choice = {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": ["factor"]}}
    predictions = [{"model_version": name, "score": 0.7, "result": [choice]} for name in ("v1", "v2")]
    task = {"id": 1, "data": {"text": exported[0]["text"]}, "annotations": [], "predictions": predictions}
    owner.upload("tasks.json", json.dumps([task]).encode())
    assert [(each["name"], each["size"]) for each in owner.get("sources/")["results"]] == [
        ("v1", 1),
        ("v2", 1),
    ]
    assert not Label.objects.exists()


def test_a_second_import_replaces_what_it_predicts_again(source, exported, owner):
    owner.upload("again.jsonl", predicted(exported[:20], "wrong"), labels_by="model", source_name="llm")
    assert owner.get(f"/sources/{source['id']}/")["counts"] == {"factor": 0, "related": 40, "wrong": 20}


def test_a_source_supplies_suggestions_and_reasons_but_never_to_a_blind_card(source, owner, annotator):
    owner.change(suggestion_source="llm", second_percent=100)
    run_jobs(Job.Kind.REFILL)
    cards = annotator.next(count=20)
    shown = {(card["suggestion"], card.get("suggestion_reason")) for card in cards}
    assert shown == {("related", "数字だけです"), (None, None)}
    annotator.label(next(card for card in cards if card["suggestion"]))
    second = owner.next()[0]
    assert (second["suggestion"], second.get("suggestion_reason")) == (None, None)
    owner.change(show_suggestions=False)
    assert "数字だけです" not in str(annotator.next(count=20))


def test_the_queue_starts_with_the_sentences_where_the_two_models_disagree(trained, owner, annotator):
    rows = [row for row in owner.rows("sentences/export.jsonl") if row["document"].startswith("note-0-")]
    disputed = [row for row in rows if notes.label_of(row["text"]) == "factor"][:5]
    content = predicted(disputed, "wrong") + predicted(row for row in rows if row not in disputed)
    owner.call("patch", "", 400, strategy="disagree")
    owner.upload("llm.jsonl", content, labels_by="model")
    owner.change(strategy="disagree", compared_source="llm", random_percent=5)
    run_jobs(Job.Kind.REFILL)
    chosen = [card["text"] for card in annotator.next(count=10) if card["suggestion"]]
    at_random = trained.queueitem_set.filter(strategy="validation").values_list("sentence__text", flat=True)
    expected = {row["text"] for row in disputed} - set(at_random)
    assert set(chosen[: len(expected)]) == expected


def test_a_source_is_scored_beside_the_models_on_the_same_sentences(exported, owner):
    owner.upload("llm.jsonl", predicted(exported[:30]), labels_by="model")
    owner.label_all()
    gold = owner.post("gold-sets/")["id"]
    owner.run(f"/gold-sets/{gold}/evaluations/", model=owner.get("models/")["results"][-1]["id"])
    (compared,) = owner.get(f"/gold-sets/{gold}/sources/")["sources"]
    theirs, ours = compared["scores"]
    assert (compared["not_predicted"], theirs["all"]["strict"]["f1"]) == (30, 1)
    assert theirs["all"]["n"] == ours["all"]["n"] == 30
    assert "llm" in owner.page(f"/gold-sets/{gold}/sources/")


@pytest.mark.parametrize("erased", ["the source", "its import", "the text"])
def test_reasons_go_with_what_is_deleted_and_the_queue_goes_on(source, owner, annotator, erased):
    owner.change(strategy="disagree", compared_source="llm", suggestion_source="llm")
    run_jobs()
    assert "数字だけです" in str(annotator.next())
    of_predictions, of_text = owner.get("imports/")["results"]
    if erased == "the source":
        owner.call("delete", f"/sources/{source['id']}/", 204)
    else:
        owner.call("delete", f"/imports/{(of_text if erased == 'the text' else of_predictions)['id']}/", 202)
    run_jobs()
    assert not Prediction.objects.exists()
    assert not SuggestionSource.objects.exists()
    assert Sentence.objects.count() == (0 if erased == "the text" else 60)
    assert "数字だけです" not in str(annotator.next())
    settings = owner.get("")
    assert (settings["strategy"], settings["compared_source"], settings["suggestion_source"]) == (
        "teach",
        "",
        "",
    )
    assert not Job.objects.filter(state="failed").exists()


def test_the_preview_says_that_it_reads_a_column_of_predictions(exported, owner):
    table = f"本文,LLMの判定,理由,備考\n{exported[0]['text']},factor,受注の話,あ\n"
    draft = owner.post("imports/", file=SimpleUploadedFile("a.csv", table.encode()), preview=True)
    page = owner.page(f"/imports/{draft['id']}/")
    assert "Also read, by their names: <b>LLMの判定, 理由</b>" in page
    assert "Columns dropped: <b>備考</b>" in page
