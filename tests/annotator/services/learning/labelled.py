"""Labels for the tests of training and measuring."""

from annotator.models import Label, Strategy
from tests import notes

OPPOSITE = {"factor": "wrong", "related": "related", "wrong": "factor"}


def make_validation_labels(owner, documents, rows=None):
    owner.upload("held-out.jsonl", notes.jsonl(rows or notes.rows(documents, seed=7, labelled=True)))
    Label.objects.filter(sentence__document__name__startswith="note-7").update(strategy=Strategy.VALIDATION)
