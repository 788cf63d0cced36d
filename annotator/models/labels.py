from typing import ClassVar, Self, TypeVar

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record
from annotator.models.corpus import Sentence
from annotator.models.imports import Import
from annotator.models.projects import Project, Strategy


class LabelValue(models.TextChoices):
    FACTOR = "factor", _("Factor")
    RELATED = "related", _("Related")
    WRONG = "wrong", _("Wrong")


class Answer(Record):
    """Append-only: a change is a new row, and so is an undo, which has no value and is never current."""

    value = models.CharField(max_length=8, choices=LabelValue, blank=True)
    is_current = models.BooleanField()
    request_id = models.UUIDField(null=True, unique=True)
    duration_ms = models.PositiveIntegerField(null=True)

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                condition=Q(value__in=LabelValue.values) | Q(value="", is_current=False),
                name="%(class)s_has_a_known_value",
            )
        ]


A = TypeVar("A", bound=Answer)


class ImportableQuerySet(models.QuerySet[A]):
    def counted(self, project: Project) -> Self:
        """The answers that count: current, on visible text, and not from an unfinished import."""
        ready = Import.Status.READY
        return self.filter(
            Q(imported_in=None) | Q(imported_in__status=ready),
            project=project,
            is_current=True,
            sentence__imported_in__status=ready,
        )


class Label(Answer):
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField()  # The sentence's, so that the queue can skip labelled text cheaply.
    strategy = models.CharField(max_length=16, choices=Strategy)
    model = models.ForeignKey("annotator.TrainedModel", models.RESTRICT, null=True, db_index=False)
    suggestion = models.CharField(max_length=8, choices=LabelValue, blank=True)  # Blank when none was shown.
    imported_in = models.ForeignKey(Import, models.CASCADE, null=True)

    objects = ImportableQuerySet.as_manager()

    class Meta(Answer.Meta):
        constraints = [
            *Answer.Meta.constraints,
            models.UniqueConstraint(
                fields=["sentence", "user"], condition=Q(is_current=True), name="one_current_label"
            ),
        ]
        indexes = [models.Index(fields=["digest", "project"]), models.Index(fields=["project", "id"])]

    @property
    def is_imported(self) -> bool:
        return self.imported_in_id is not None


class Ruling(Answer):
    """A reviewer's decision on a sentence. It wins over the labels, and changes none of them."""

    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField(db_index=True)
    comments_through = models.BigIntegerField(default=0)  # The newest comment that its author had been shown.

    class Meta(Answer.Meta):
        constraints = [
            *Answer.Meta.constraints,
            models.UniqueConstraint(
                fields=["sentence"], condition=Q(is_current=True), name="one_current_ruling"
            ),
        ]


class Comment(Record):
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    text = models.TextField(max_length=2000)
    request_id = models.UUIDField(unique=True)
