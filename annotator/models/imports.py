from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record
from annotator.runtime import storage

DRAFT_LIFE = timedelta(days=1)


class ImportQuerySet(models.QuerySet["Import"]):
    def corpus(self) -> Self:
        return self.filter(status=Import.Status.READY, purpose=Import.Purpose.CORPUS)

    def reference(self) -> Self:
        return self.filter(status=Import.Status.READY, purpose=Import.Purpose.REFERENCE)

    def listed(self) -> Self:
        return self.exclude(status=Import.Status.BIN)

    def standing(self) -> Self:
        """Those that hold their documents, or are about to."""
        return self.filter(status__in=[Import.Status.READY, Import.Status.LOADING], is_erased=False)

    def in_flux(self) -> Self:
        """Those that may have rows which do not count."""
        return self.filter(Q(status__in=[Import.Status.LOADING, Import.Status.BIN]) | Q(needs_purge=True))

    def stranded(self) -> Self:
        """Those that will never become ready."""
        return self.filter(
            Q(status=Import.Status.LOADING, job__state__in=["failed", "cancelled"])
            | Q(status=Import.Status.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFE)
        )

    def sentence_total(self) -> int:
        return self.aggregate(total=models.Sum("sentence_count", default=0))["total"]


class Import(Record):
    """Files brought in together. Their rows are written in batches, and count only once the status is ready."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Waiting for you to check the columns")
        LOADING = "loading", _("Importing")
        READY = "ready", _("Imported")
        ABANDONED = "abandoned", _("Not imported")
        ERASED = "erased", _("Erased")
        BIN = "bin"  # No import at all: see `Erasure.bin`.

    class Purpose(models.TextChoices):
        CORPUS = "corpus", _("Text to label and extract from")
        REFERENCE = "reference", _("Reference text, for training only")
        COMPANIES = "companies", _("A list of companies and their attributes")

        @classmethod
        def of_text(cls) -> list[tuple[str, Any]]:
            return [(value, title) for value, title in cls.choices if value != cls.COMPANIES]

    class LabelsBy(models.TextChoices):
        PEOPLE = "people", _("People gave them")
        MODEL = "model", _("A model gave them, such as an LLM")

    name = models.CharField(max_length=255)
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.CORPUS)
    labels_by = models.CharField(max_length=8, choices=LabelsBy, default=LabelsBy.PEOPLE, db_default="people")
    # Of its predictions. Blank leaves that to the rows, or else to the file's name.
    source_name = models.CharField(max_length=200, blank=True, default="", db_default="")
    status = models.CharField(max_length=16, choices=Status, default=Status.DRAFT)
    job = models.OneToOneField("annotator.Job", models.SET_NULL, null=True, related_name="started_import")
    is_indexed = models.BooleanField(default=False)
    # An erased import stays ready while other imports hold some of its documents.
    is_erased = models.BooleanField(default=False)
    needs_purge = models.BooleanField(default=False)

    # What it holds now. The range of ids lets a random sample be drawn without a scan.
    sentence_count = models.BigIntegerField(default=0)
    first_sentence_id = models.BigIntegerField(default=0)
    last_sentence_id = models.BigIntegerField(default=0)

    objects = ImportQuerySet.as_manager()

    @property
    def shown_status(self) -> "Import.Status":
        return self.Status.ERASED if self.is_erased else self.Status(self.status)

    @property
    def is_by_model(self) -> bool:
        return self.labels_by == self.LabelsBy.MODEL

    @property
    def upload_folder_name(self) -> str:
        return f"{self.project_id}/uploads/{self.pk}"

    @property
    def upload_folder(self) -> Path:
        return storage.path(self.upload_folder_name)


class ImportedFile(models.Model):
    """One file of an import, and its line of the report."""

    imported_in = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    path = models.TextField()  # A name in the storage, or the full path of a file that is read where it lies.
    digest = models.CharField(max_length=32, blank=True, db_index=True)  # Of its bytes.
    previews = models.JSONField(default=list)  # The tables whose columns the user may correct.
    columns = models.JSONField(null=True)  # Sheet name -> the chosen columns; null takes the proposal.
    layouts = models.JSONField(null=True)  # A header's digest -> the columns to propose for it from now on.

    documents = models.BigIntegerField(default=0)
    sentences = models.BigIntegerField(default=0)
    labels = models.BigIntegerField(default=0)
    confirmations = models.BigIntegerField(default=0)  # Sentences whose causes it gave.
    predictions = models.BigIntegerField(default=0, db_default=0)
    # Rows of a file of predictions that belong to a stored document, but whose text it does not have.
    unmatched = models.BigIntegerField(default=0, db_default=0)
    duplicates = models.BigIntegerField(default=0)
    listed = models.BigIntegerField(default=0, db_default=0)  # Rows of lists of companies.
    kept_columns = models.JSONField(null=True)  # The names of the attributes that it gave.
    dropped_columns = models.JSONField(null=True)  # The headers of the columns that were not read.
    skipped_count = models.BigIntegerField(default=0)
    skipped = models.JSONField(default=list)  # [{source, error, rows}], one entry for each reason.
    copies = models.JSONField(default=list)  # Duplicates that differ a little, as in `filings.Copy`.
    error = models.JSONField(null=True)
    mark = models.JSONField(null=True)  # The newest ids before its first rows, for taking those out again.
    is_finished = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    @property
    def is_upload(self) -> bool:
        return not Path(self.path).is_absolute()

    @property
    def location(self) -> Path:
        return storage.path(self.path) if self.is_upload else Path(self.path)

    @property
    def size(self) -> int:
        """In bytes. One that cannot be found has none, and its reader says why."""
        return self.location.stat().st_size if self.location.exists() else 0

    @property
    def documents_seen(self) -> int:
        """Written, listed or left out as duplicates, so an import that is run again goes on after them."""
        return self.documents + self.duplicates + self.listed
