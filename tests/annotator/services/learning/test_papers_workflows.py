"""The papers' ways to train: on automatic labels, and on what reads like the Watchers survey."""

from annotator.models import Label, QueueItem, TrainedModel
from annotator.services.learning import model_store
from extractor.starter.adapted import Adapted
from tests import notes
from tests.annotator.people import run_jobs


def test_automatic_labels_train_a_model_and_never_become_labels(empty_project, owner):
    rows = []
    for n, product in enumerate(notes.PRODUCTS * 3):
        texts = [
            f"{product}の受注が好調に推移しました。",
            f"{product}と{product}部品の受注が好調に推移しました。",
            f"{product}の需要が減少しました。",
            f"なお、第{n}項につきましては、該当する事項は特にございませんのでご了承ください。",
        ]
        rows.append({"company": f"{product}株式会社", "document": f"report-{n}", "text": "".join(texts)})
    owner.upload("filings.jsonl", notes.jsonl(rows))
    owner.run("models/automatic/", method="tfidf-lr")
    model = TrainedModel.objects.latest("number")
    assert (model.source, model.figures) == ("automatic", None)
    assert 0 < model.notes["positives"] <= model.notes["rule"] < model.notes["sentences"]
    assert not Label.objects.exists()
    assert "Positive examples" in owner.page("models/")


def test_too_little_text_for_automatic_labels_is_said_plainly(empty_project, owner):
    owner.upload("note.txt", "来月また訪問する予定である。".encode())
    assert "automatic labels" in owner.run("models/automatic/", "failed")["error"]


def test_the_watchers_path_from_survey_to_final_extractor(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(30)))
    owner.call("patch", "", 400, strategy="watchers")
    assert "reference text" in owner.post("watchers/similarity/", 400)["detail"]
    survey = [
        {"text": row["text"]} for row in notes.rows(60, seed=2) if notes.label_of(row["text"]) == "factor"
    ]
    owner.upload("survey.jsonl", notes.jsonl(survey), purpose="reference")

    owner.run("watchers/similarity/", size=100)
    run_jobs()
    path = owner.get("watchers/")
    assert (path["reference_sentences"], path["similarity"]["survey"], path["similarity"]["corpus"]) == (
        120,
        100,
        100,
    )
    first = QueueItem.objects.filter(strategy="watchers").order_by("id")[:20]
    assert {(notes.label_of(item.sentence.text), item.suggestion) for item in first} == {("factor", "")}
    owner.post("extractions/", 409, model=TrainedModel.objects.latest("number").pk)

    owner.label_all(100)
    starter = owner.get("")["model"]
    final = owner.run("watchers/final/", preset="paper")["result"]["model"]
    assert owner.get("watchers/")["final"]["survey"] > 0
    # Nothing shows it to be better than the starter, so the choice is the owner's.
    assert (owner.get("")["model"], owner.get("")["model_pinned"]) == (starter, False)
    described = owner.get("watchers/")["final"]
    assert (described["is_in_use"], described["compared_with"]) == (False, 0)
    assert described["figures"]["n"] == described["rival_figures"]["n"] > 0
    page = owner.page("watchers/")
    assert page.count("card complete") == 4
    assert "#2, is not in use. The project uses #0." in page
    assert "The model that was in use" in page
    assert owner.submit("models/pin/", "watchers/", model=final).count("card complete") == 5

    again = TrainedModel.objects.get(pk=owner.run("watchers/final/")["result"]["model"])
    assert isinstance(model_store.load(again), Adapted)
    assert (owner.get("")["model"], again.outcome) == (final, "pinned")
    assert "another model was pinned" in owner.page("watchers/")
