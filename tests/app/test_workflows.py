"""The papers' workflows: clues, filters, automatic labels and Watchers look-alikes."""

from annotator.models import Clue, Company, Job, Label, QueueItem, TrainedModel
from annotator.services.installation import housekeeping
from tests import notes
from tests.app.people import run_jobs


def marks(cards, kind):
    return {piece for card in cards for piece, found in card["pieces"] if found == kind}


def test_clues_are_highlighted_as_they_are_accepted_and_rejected(project, owner):
    assert any("好調" in piece for piece in marks(owner.next(count=60), "clue"))
    clue = owner.post("clues/", text="を受領")
    assert "を受領" in marks(owner.next(count=60), "clue")
    owner.submit(f"/clues/{clue['id']}/judge/", state="rejected")
    assert "を受領" not in marks(owner.next(count=60), "clue")


def test_keywords_are_found_for_the_companies_in_the_queue_and_highlighted(project, owner):
    owner.next(count=60)
    for _ in range(2):
        housekeeping.heartbeat_and_recover(worker="test", lanes=["shards"], running=None)
        run_jobs()
    assert Job.objects.filter(kind=Job.Kind.KEYWORDS).count() == 1
    assert not Company.objects.filter(keywords__isnull=True).exists()
    assert marks(owner.next(count=60), "keyword") & set(notes.PRODUCTS)


def test_bootstrapping_proposes_clues_with_examples_and_respects_rejections(empty_project, owner):
    rows = [
        {"company": f"会社{n}", "text": f"{noun}が{predicate}。"}
        for n in range(6)
        for noun in ("受注", "販売", "客数", "出荷")
        for predicate in ("好調でした", "不振でした", "急落した", "一巡した")
    ]
    owner.upload("survey.jsonl", notes.jsonl(rows), purpose="reference")
    Clue.objects.all().delete()
    owner.run("clue-searches/", source="reference", seeds=["が好調", "が不振"])
    proposed = Clue.objects.get(text__contains="急落")
    assert proposed.state == "proposed"
    assert "<mark>が急落" in owner.page("clues/")

    owner.call("patch", f"/clues/{proposed.pk}/", 200, state="rejected")
    owner.run("clue-searches/", source="reference")
    proposed.refresh_from_db()
    assert proposed.state == "rejected"


def test_turning_a_filter_on_shows_its_cost_and_narrows_the_queue_and_extractions(trained, owner):
    Clue.objects.exclude(text="好調").delete()
    owner.change(clue_filter=True)
    run_jobs()
    kept = owner.texts(q="が好調")
    kept_labelled = sum("が好調" in row["text"] for row in notes.rows(10, seed=1))
    measured = trained.job_set.newest(Job.Kind.FILTERS).result
    assert measured["dropped"]["clue"] == {"sentences": 120 - len(kept), "factors": 20 - kept_labelled}
    assert "Of 20 known factors" in owner.page("settings/")

    chosen = QueueItem.objects.filter(strategy="teach").values_list("sentence__text", flat=True)
    assert chosen
    assert set(chosen) <= set(kept)
    owner.run("extractions/")
    assert owner.texts(factors=True, label="none") == [
        text for text in kept if text in owner.texts(label="none")
    ]
    assert owner.get("extractions/")["results"][0]["filtered_count"] == 120 - len(kept)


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
    final = owner.run("watchers/final/", preset="paper")["result"]["model"]
    assert owner.get("watchers/")["final"]["survey"] > 0
    assert (owner.get("")["model"], owner.get("")["model_pinned"]) == (final, True)
    assert "Go on to extract" in owner.page("watchers/")
