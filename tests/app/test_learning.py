import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Job, Label, QueueItem, Strategy, TrainedModel
from annotator.services import housekeeping, learning, model_store
from extractor.methods import METHODS
from tests import notes
from tests.app.people import run_jobs


def tick():
    housekeeping.tick(worker="test", lanes=["training"], running=[])
    return list(
        Job.objects.filter(state=Job.State.QUEUED).order_by("id").values_list("params__method", flat=True)
    )


def trained_on(model):
    return set(np.load(model.folder / model_store.INPUTS_FILE).tolist())


def test_labels_start_a_retrain_that_compares_two_methods_and_changes_the_queue(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(40)))
    owner.label_all(learning.MIN_NEW_LABELS - 1)
    assert tick() == []
    owner.label_all(21)
    assert tick() == tick() == ["ensemble", "elmo-lstm"]
    held = owner.next()
    run_jobs()
    assert tick() == []

    ensemble, elmo = TrainedModel.objects.order_by("number")
    validation = set(Label.objects.filter(strategy=Strategy.VALIDATION).values_list("sentence", flat=True))
    assert ensemble.figures["n"] == elmo.figures["n"] == len(validation) > 0
    assert len(trained_on(ensemble)) == 40 - len(validation)
    assert not trained_on(ensemble) & validation
    assert owner.get("")["model"] == ensemble.pk
    assert "Side by side" in owner.page("models/")

    cards = owner.next()
    assert [(card["id"], card["stale"]) for card in cards[: len(held)]] == [
        (card["id"], True) for card in held
    ]
    suggested = [card for card in cards if card["suggestion"]]
    owner.label(suggested[0], duration_ms=1200)
    newest = Label.objects.latest("id")
    assert (newest.model, newest.strategy, newest.duration_ms) == (ensemble, "uncertain", 1200)
    assert newest.suggestion == suggested[0]["suggestion"]


def test_one_class_alone_starts_nothing_and_the_queue_goes_on(project, owner):
    for _ in range(30):
        owner.label(owner.next()[0], "wrong")
    assert tick() == []
    assert "two different kinds" in owner.post("models/", 400)["detail"]
    assert owner.next()


def test_the_queue_is_in_order_of_doubt_with_a_blind_random_share(trained):
    items = list(QueueItem.objects.order_by("id"))
    chosen = [item for item in items if item.strategy == Strategy.UNCERTAIN]
    scores = np.sort(
        model_store.score(model_store.load(trained.model), [item.sentence_id for item in chosen])
    )
    assert (np.diff(scores[:, 2] - scores[:, 1]) >= -1e-6).all()
    assert all(item.suggestion for item in chosen)
    assert [item.suggestion for item in items if item.strategy == Strategy.VALIDATION] == [""] * 12


def test_the_owner_can_turn_suggestions_off_even_for_sentences_already_leased(trained, owner):
    card = next(card for card in owner.next() if card["suggestion"])
    owner.change(show_suggestions=False)
    assert not any(card["suggestion"] for card in owner.next())
    owner.label(card)
    assert Label.objects.latest("id").suggestion == ""


def test_labelling_goes_on_when_no_worker_refills_the_queue(trained, owner):
    QueueItem.objects.all().delete()
    assert len(owner.label_all()) == 60


def test_released_picks_of_an_old_model_leave_the_queue(trained, owner):
    old = [card["id"] for card in owner.next()]
    owner.change(random_percent=30)
    run_jobs()
    assert not set(old) & {card["id"] for card in owner.next(release=old)}


@pytest.mark.parametrize("method", sorted(METHODS.keys() - learning.RETRAINED_METHODS))
def test_any_method_can_be_trained_from_the_page_and_then_used(trained, owner, method):
    owner.submit("models/train/", method=method, preset="paper")
    run_jobs()
    model = TrainedModel.objects.latest("number")
    assert (model.number, model.method, model.preset) == (2, method, "paper")
    owner.submit("models/pin/", model=model.pk)
    assert owner.run("extractions/")["state"] == "done"


def test_tuning_runs_from_the_app(trained, owner):
    assert owner.run("models/", method="swem-lr", tune=True)["result"]["model"]


def test_a_pinned_model_outlasts_retrains_and_pruning(trained, owner):
    pinned = trained.model
    owner.call("put", "pinned-model/", 200, model=pinned.pk)
    for _ in range(model_store.KEPT_PER_KIND + 1):
        owner.run("models/", method="tfidf-lr")
    ensemble = owner.run("models/", method="ensemble")["result"]["model"]
    assert owner.get("")["model"] == pinned.pk
    assert [model["can_extract"] for model in owner.get("models/")["results"]] == [True] * 4 + [False, True]
    assert len(list((trained.folder / "models").iterdir())) == 5
    assert owner.call("put", "pinned-model/", 200, model=None)["model"] == ensemble


def test_the_user_dictionary_and_the_analyser_reach_the_model(trained, owner):
    owner.submit(
        "settings/dictionary/",
        file=SimpleUploadedFile("terms.txt", "業務用ソフト\n貸倒引当金\n".encode("cp932")),
    )
    owner.change(analyser="mecab")
    record = TrainedModel.objects.get(pk=owner.run("models/", method="tfidf-lr")["result"]["model"])
    analyser = model_store.load(record).analyser
    assert (analyser.name, set(analyser.words)) == ("mecab", {"業務用ソフト", "貸倒引当金"})
