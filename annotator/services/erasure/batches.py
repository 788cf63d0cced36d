"""Delete many rows in short transactions, so that nobody waits for the database."""

from typing import Any, NamedTuple, Self

from django.db.models import QuerySet

from annotator.db import bulk
from annotator.models import (
    Confirmation,
    Document,
    Duplicate,
    Import,
    Label,
    ListEntry,
    Mention,
    Prediction,
    Sentence,
)
from annotator.services.companies.mentions import unlearn
from annotator.services.companies.moves import unwanted, without_documents
from annotator.services.jobs import runner
from extractor.base.splits import chunks

BATCH_ROWS = 2000
BATCH_COMPANIES = 500


class Watermark(NamedTuple):
    """A point in time, as the newest ids."""

    document: int = 0
    sentence: int = 0
    label: int = 0
    duplicate: int = 0
    mention: int = 0
    confirmation: int = 0
    entry: int = 0
    prediction: int = 0

    @classmethod
    def now(cls) -> Self:
        return cls(
            *map(
                bulk.newest_id,
                (Document, Sentence, Label, Duplicate, Mention, Confirmation, ListEntry, Prediction),
            )
        )


def delete_import_rows(run: runner.Run, source: Import, after: Watermark = Watermark()) -> None:  # noqa: B008
    """Delete the text, the answers, the predictions and the listed companies that an import has written since a watermark."""
    delete_in_batches(run, Label.objects.filter(imported_in=source, id__gt=after.label))
    delete_in_batches(run, Confirmation.objects.filter(imported_in=source, id__gt=after.confirmation))
    delete_in_batches(run, Prediction.objects.filter(imported_in=source, id__gt=after.prediction))
    delete_in_batches(run, ListEntry.objects.filter(imported_in=source, id__gt=after.entry))
    delete_in_batches(run, Duplicate.objects.filter(imported_in=source, id__gt=after.duplicate))
    delete_in_batches(run, Sentence.objects.filter(imported_in=source, id__gt=after.sentence))
    delete_in_batches(run, Document.objects.filter(imported_in=source, id__gt=after.document))


def unlearn_companies(run: runner.Run, source: Import, after: Watermark = Watermark()) -> None:  # noqa: B008
    """Undo what an import has taught since a watermark, and delete the companies that are left with no text."""
    mentions = source.mention_set.filter(id__gt=after.mention)
    for companies in chunks(sorted(set(mentions.values_list("company", flat=True))), BATCH_COMPANIES):
        with run.writing():
            unlearn(run.project, list(mentions.filter(company__among=companies)))
    empty = without_documents(run.project) if source.is_erased else unwanted(run.project)
    # One that an earlier file of this import has named may yet be given its documents, as a namesake is.
    delete_in_batches(run, empty.exclude(pk__in=source.mention_set.values("company")))


def delete_in_batches(run: runner.Run, rows: QuerySet[Any]) -> int:
    """Each batch starts after the last, or PostgreSQL would step over all the dead rows again."""
    deleted = last = 0
    while ids := list(rows.filter(id__gt=last).order_by("id").values_list("id", flat=True)[:BATCH_ROWS]):
        with run.writing():
            deleted += rows.model.objects.filter(id__among=ids).only("id").delete()[0]
        last = ids[-1]
    return deleted
