from pathlib import Path

from django.db import models

from annotator.models.base import Record


class GoldSet(Record):
    """The labels at one moment, frozen in a JSONL file."""

    number = models.PositiveIntegerField()
    counts = models.JSONField()  # Label -> rows.
    conflicts = models.PositiveIntegerField()  # Sentences left out because their labels disagree.
    sha256 = models.CharField(max_length=64)
    file_name = models.CharField(max_length=64)
    sentence_ids = (
        models.BinaryField()
    )  # Little-endian int64, so that an erasure can find what held its text.
    is_withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_gold_set_per_number")]

    @property
    def path(self) -> Path:
        return self.project.folder / "gold-sets" / self.file_name

    @property
    def size(self) -> int:
        return sum(self.counts.values())
