"""Delete many rows in short transactions, so that nobody waits for the database."""

from typing import Any, NamedTuple, Self

from django.db.models import Exists, OuterRef, QuerySet

from annotator.db import bulk
from annotator.models import Company, Document, Import, Label, Sentence
from annotator.services.jobs import runner

BATCH_ROWS = 2000


class Watermark(NamedTuple):
    """A point in time, as the newest ids."""

    document: int = 0
    sentence: int = 0
    label: int = 0

    @classmethod
    def now(cls) -> Self:
        return cls(bulk.newest_id(Document), bulk.newest_id(Sentence), bulk.newest_id(Label))


def delete_import_rows(run: runner.Run, source: Import, after: Watermark = Watermark()) -> None:  # noqa: B008
    """Delete what an import has written since a watermark, and the companies that only those rows named."""
    delete_in_batches(run, Label.objects.filter(imported_in=source, id__gt=after.label))
    delete_in_batches(run, Sentence.objects.filter(imported_in=source, id__gt=after.sentence))
    if delete_in_batches(run, Document.objects.filter(imported_in=source, id__gt=after.document)):
        has_documents = Exists(Document.objects.filter(company=OuterRef("pk")))
        delete_in_batches(run, Company.objects.filter(~has_documents, project=run.project))


def delete_in_batches(run: runner.Run, rows: QuerySet[Any]) -> int:
    """Each batch starts after the last, or PostgreSQL would step over all the dead rows again."""
    deleted = last = 0
    while ids := list(rows.filter(id__gt=last).order_by("id").values_list("id", flat=True)[:BATCH_ROWS]):
        with run.writing():
            deleted += rows.model.objects.filter(id__among=ids).only("id").delete()[0]
        last = ids[-1]
    return deleted
