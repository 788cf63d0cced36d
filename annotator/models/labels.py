from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models import Exists, OuterRef, Q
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
    guideline_version = models.PositiveIntegerField(null=True)  # Null for a file's, and from before versions.

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                condition=Q(value__in=LabelValue.values) | Q(value="", is_current=False),
                name="%(class)s_has_a_known_value",
            )
        ]

    def retire(self) -> None:
        """A later answer has taken its place."""
        self.is_current = False
        self.save(update_fields=["is_current"])


class SetAside(models.TextChoices):
    EXCLUDED = "excluded", _("Excluded")
    CHECK = "check", _("A check")


class PersonalAnswer(Answer):
    """Each person has their own. One that is set aside is still their last word, but is not current, so it counts nowhere."""

    set_aside = models.CharField(max_length=8, choices=SetAside, blank=True, default="", db_default="")

    class Meta(Answer.Meta):
        abstract = True

    @property
    def is_latest(self) -> bool:
        return self.is_current or bool(self.set_aside)

    def retire(self) -> None:
        self.is_current, self.set_aside = False, ""
        self.save(update_fields=["is_current", "set_aside"])


IS_LATEST = Q(is_current=True) | ~Q(set_aside="")
"""As `PersonalAnswer.is_latest`: neither replaced nor taken back."""

A = TypeVar("A", bound=Answer)


def is_settled(project: Project | int | OuterRef) -> Q:
    """No import is arriving or leaving. The database finds that out once, and then need not look at each sentence."""
    return ~Q(Exists(Import.objects.filter(project=project).in_flux()))


def has_ready_sentence() -> Q:
    return Q(
        Exists(Sentence.objects.filter(pk=OuterRef("sentence"), imported_in__status=Import.Status.READY))
    )


def _has_ready_source() -> Q:
    source = Import.objects.filter(pk=OuterRef("imported_in"), status=Import.Status.READY)
    return Q(imported_in=None) | Q(Exists(source))


def is_on_visible_text(project: Project) -> Q:
    """For a table that names a sentence."""
    return is_settled(project) | has_ready_sentence()


class ImportableQuerySet(models.QuerySet[A]):
    def counted(self, project: Project) -> Self:
        """The answers that count: current, on visible text, and not from an unfinished import."""
        is_visible = is_settled(project) | _has_ready_source() & has_ready_sentence()
        return self.filter(is_visible, project=project, is_current=True)

    def given_by(self, project: Project, user: Any) -> Self:
        """A person's last word on each visible sentence, whether it counts or not."""
        return self.filter(IS_LATEST, is_on_visible_text(project), project=project, user=user)


class Label(PersonalAnswer):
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
        indexes = [
            models.Index(fields=["digest", "project"]),
            models.Index(fields=["project", "id"]),
            models.Index(fields=["project", "user", "id"]),
            # With these two, the team's figures are counted without reading the table.
            models.Index(fields=["project", "user", "created_at", "is_current", "set_aside", "value"]),
            models.Index(fields=["project", "sentence", "is_current", "user", "value"]),
            models.Index(fields=["project", "user"], condition=Q(set_aside="check"), name="checks_by_person"),
        ]

    @property
    def is_imported(self) -> bool:
        return self.imported_in_id is not None


class Ruling(Answer):
    """A reviewer's decision on a sentence. It wins over the labels, and changes none of them."""

    sentence = models.ForeignKey(Sentence, models.CASCADE)
    digest = models.BigIntegerField(db_index=True)
    comments_through = models.BigIntegerField(default=0)  # The newest comment that its author had been shown.
    reason = models.TextField(max_length=2000, blank=True, default="")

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
    is_reply = models.BooleanField(default=False, db_default=False)  # A reviewer's, to those who commented.
