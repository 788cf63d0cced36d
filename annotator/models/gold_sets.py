from pathlib import Path

from django.db import models

from annotator.models.base import Record
from annotator.models.projects import Project


class GoldSet(Record):
    """The labels at one moment, frozen in a folder: the rows, who labelled each and how, and the data card.

    Only the terms of publication can change. They are in no download unless they are asked for.
    """

    name = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    counts = models.JSONField()  # Split -> label -> rows.
    causes = models.JSONField(null=True)  # `extractor.gold.CauseCounts`. Null from before there were causes.
    conflicts = models.PositiveIntegerField()  # Left out, because their labels disagree.
    awaiting = models.PositiveIntegerField()  # Left out, because another label is still to come.
    rechecking = models.PositiveIntegerField(default=0, db_default=0)  # Left out, waiting in a re-check.
    leaks = models.PositiveIntegerField()  # Left out of validation and test, because train has their text.
    excluded_labels = models.PositiveIntegerField(default=0, db_default=0)  # Set aside when it was frozen.
    # Those in its card. Null from before there were versions.
    guideline_versions = models.JSONField(null=True)
    sha256 = models.CharField(max_length=64)  # Of the rows.
    sha256_with_names = models.CharField(max_length=64, blank=True)  # Blank until it is first needed.
    # Under pseudonyms. Blank from before the votes were kept.
    sha256_with_votes = models.CharField(max_length=64, blank=True, default="", db_default="")
    licence = models.CharField(max_length=200, blank=True, default="", db_default="")
    licence_url = models.TextField(blank=True, default="", db_default="")
    citation = models.TextField(max_length=5000, blank=True, default="", db_default="")
    was_exported = models.BooleanField(default=False)
    folder_name = models.CharField(max_length=32)
    is_withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_gold_set_per_number")]

    @property
    def folder(self) -> Path:
        return self.project.folder / "gold-sets" / self.folder_name

    @property
    def has_votes(self) -> bool:
        return bool(self.sha256_with_votes)

    @property
    def has_terms(self) -> bool:
        return bool(self.licence or self.citation)

    @property
    def size(self) -> int:
        return sum(sum(labels.values()) for labels in self.counts.values())


class SplitAssignment(models.Model):
    """The split that a company, or a document that has none, keeps in every later gold set."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    group = models.CharField(max_length=32)
    split = models.CharField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "group"], name="one_split_per_group")]

    @staticmethod
    def group_of(company_id: int | None, document_id: int | None = None) -> str:
        return f"company-{company_id}" if company_id else f"document-{document_id}"


class Evaluation(models.Model):
    """How one model scores against one gold set."""

    gold_set = models.ForeignKey(GoldSet, models.CASCADE, db_index=False)
    model = models.ForeignKey("annotator.TrainedModel", models.CASCADE)
    threshold = models.FloatField()
    figures = models.JSONField()  # As in `payloads.EvaluateResult`.
    # For each row: the model's label, and whether it was trained on it. Empty from the first release.
    predictions = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["gold_set", "model"], name="scored_once")]
