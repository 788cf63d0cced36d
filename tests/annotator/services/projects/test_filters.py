"""The clue filter and the short-sentence filter."""

from annotator.models import Clue, Job, QueueItem
from tests import notes
from tests.annotator.people import run_jobs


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
