"""Progress, the models side by side, and Check these labels."""

from annotator.models import Job, Label, TrainedModel
from annotator.services.learning import assessment
from tests import notes
from tests.annotator.people import run_jobs
from tests.annotator.services.learning.labelled import OPPOSITE, make_validation_labels


def is_measuring():
    return Job.objects.active().filter(kind=Job.Kind.ASSESS).exists()


def test_progress_keeps_up_while_a_model_is_pinned_and_gives_no_outdated_advice(trained, owner):
    run_jobs(Job.Kind.ASSESS)
    page = owner.page("progress/")
    assert ("too few labels" in page, "<polygon" in page, is_measuring()) == (True, False, False)

    make_validation_labels(owner, 10)
    assert not owner.get("progress/")["is_current"]
    owner.browser.get(owner.url("progress/", root=""), headers={"HX-Request": "true"})
    assert not is_measuring()
    page = owner.page("progress/")
    assert "have not been measured yet" in page
    assert "too few labels" not in page
    run_jobs(Job.Kind.ASSESS)
    assert owner.get("progress/")["learning_curve"]["points"][-1]["labels"] == 60
    assert "<polygon" in owner.page("progress/")

    owner.run("models/", method="tfidf-lr")
    assert is_measuring()


def test_models_are_listed_on_the_same_labels_with_the_one_in_use_first(trained, owner, monkeypatch):
    monkeypatch.setattr(assessment, "NEWEST_COMPARED", 1)
    owner.run("models/", method="tfidf-lr")
    make_validation_labels(owner, 10)
    owner.run("models/", method="tfidf-lr")
    run_jobs(Job.Kind.ASSESS)
    listed = [(each["model"], each["figures"]["n"]) for each in owner.get("progress/")["models"]]
    assert listed == [(1, 60), (3, 60), (0, 60)]
    page = owner.page("models/")
    places = [
        page.index(text) for text in ("In use: #1", "#3 tfidf", "#0 starter", "Other models", "#2 tfidf")
    ]
    assert places == sorted(places)
    assert page.count("another model was pinned") == 2


def test_a_model_that_is_better_than_the_pinned_one_is_pointed_out(empty_project, owner):
    misleading = [row | {"label": OPPOSITE[row["label"]]} for row in notes.rows(10, labelled=True)]
    owner.upload("misleading.jsonl", notes.jsonl(misleading))
    owner.call("put", "pinned-model/", 200, model=owner.run("models/", method="tfidf-lr")["result"]["model"])
    make_validation_labels(owner, 10)
    run_jobs(Job.Kind.ASSESS)
    assert "#0 is better than the model in use" in owner.page("progress/")
    assert owner.page("models/").count("Better than the model in use") == 1


def test_the_recall_shown_is_the_recall_that_a_filtered_extraction_gets(trained, owner):
    make_validation_labels(owner, 10)
    trained.clue_set.exclude(pk=trained.clue_set.first().pk).delete()
    trained.clue_set.update(text="好調")
    owner.change(clue_filter=True, aim="recall", aim_value=0.9)
    run_jobs(Job.Kind.ASSESS)
    owner.run("extractions/")
    factors = set(
        Label.objects.filter(strategy="validation", value="factor").values_list("sentence__text", flat=True)
    )
    found = factors & set(owner.texts(extracted=True))
    measured = owner.get("progress/")
    assert 0 < measured["models"][0]["figures"]["strict"]["recall"] == len(found) / len(factors) < 0.9
    assert max(point["recall"] for point in measured["precision_recall"]) == len(found) / len(factors)
    page = owner.page("progress/")
    assert f"drop {len(factors - found)} of the {len(factors)} factors" in page
    assert "No threshold reaches it" in page


def test_a_model_that_cannot_be_opened_does_not_stop_the_others_being_measured(trained, owner):
    make_validation_labels(owner, 2)
    TrainedModel.objects.filter(number=0).update(starter_name="lost")
    assert [each["model"] for each in owner.run("progress/")["result"]["models"]] == [1]


def test_slips_are_listed_until_they_are_ruled_on_and_those_of_the_random_share_come_first(
    empty_project, owner
):
    rows, held_out = notes.rows(20, labelled=True), notes.rows(5, seed=7, labelled=True)
    for slip in (rows[0], held_out[0]):
        slip["label"] = "factor"
    owner.upload("labels.jsonl", notes.jsonl(rows))
    make_validation_labels(owner, 5, held_out)
    owner.run("disputes/")
    disputes = owner.get("disputes/")["results"]
    assert [(each["sentence"]["text"], each["suggestion"], each["is_validation"]) for each in disputes] == [
        (held_out[0]["text"], "wrong", True),
        (rows[0]["text"], "wrong", False),
    ]
    page = owner.page("disputes/")
    assert "Labels checked: 150, of which 30 are in the random share." in page
    assert page.count("Model: Wrong") == 1
    for dispute in disputes:
        owner.label(dispute["sentence"], ruling=True)
    assert owner.get("disputes/")["results"] == []
