"""What other models, such as an LLM, have said. None of it is a label, so it counts nowhere."""

from typing import Self

from django.db import models

from annotator.models.corpus import Sentence
from annotator.models.imports import Import
from annotator.models.labels import LabelValue, has_ready_sentence, is_settled
from annotator.models.projects import Project


class SourceQuerySet(models.QuerySet["SuggestionSource"]):
    def listed(self) -> Self:
        """One that an import is still writing, or that an erasure has emptied, has nothing to show."""
        project = models.OuterRef(models.OuterRef("project"))
        own = Prediction.objects.visible(project).filter(source=models.OuterRef("pk"))
        return self.filter(models.Exists(own)).order_by("name")


class SuggestionSource(models.Model):
    """A model whose predictions were imported. A project's settings refer to it by name."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    name = models.CharField(max_length=200)

    objects = SourceQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_source_per_name")]


class PredictionQuerySet(models.QuerySet["Prediction"]):
    def visible(self, project: Project | int | models.OuterRef) -> Self:
        """From a finished import, and on text that is not being erased."""
        source = Import.objects.filter(
            pk=models.OuterRef("imported_in"), status=Import.Status.READY, is_erased=False
        )
        return self.filter(is_settled(project) | models.Exists(source) & has_ready_sentence())

    def by(self, project: Project, name: str) -> Self:
        source = SuggestionSource.objects.filter(project=project, name=name).values("id")[:1]
        return self.visible(project).filter(source=models.Subquery(source))


class Prediction(models.Model):
    """A source has one visible for a sentence: an import deletes the earlier ones as it ends.

    They come by the million, so their references go unchecked, as those of sentences do.
    """

    source = models.ForeignKey(SuggestionSource, models.CASCADE, db_constraint=False, db_index=False)
    imported_in = models.ForeignKey(Import, models.CASCADE, db_constraint=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_constraint=False, db_index=False)
    digest = models.BigIntegerField()  # The sentence's.
    label = models.CharField(max_length=8, choices=LabelValue)
    score = models.FloatField(null=True)
    reason = models.TextField(blank=True)

    objects = PredictionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["sentence", "source"]), models.Index(fields=["source", "digest"])]
