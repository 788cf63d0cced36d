"""Sentences as the pages show them."""

from annotator.models import Sentence
from annotator.services.results import sentence_details


def test_neighbours_stop_at_the_ends_of_a_document(project):
    ids, texts = zip(*Sentence.objects.order_by("id").values_list("id", "text")[6:12], strict=True)
    assert sentence_details.neighbours(list(ids), 2) == {
        pk: (list(texts[max(0, place - 2) : place]), list(texts[place + 1 : place + 3]))
        for place, pk in enumerate(ids)
    }
