from pathlib import Path

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record
from annotator.models.projects import Project
from annotator.runtime import storage


class TrainedModel(Record):
    """A model never changes once made. Its row stays, for the labels that name it, after its files are pruned."""

    class Source(models.TextChoices):
        STARTER = "starter", _("Shipped with Youin")
        ADAPTED = "adapted", _("Labels, on the starter")
        LABELS = "labels", _("Labels")
        AUTOMATIC = "automatic", _("Automatic labels")
        SIMILARITY = "similarity", _("Survey against corpus")
        MIXED = "mixed", _("Labels, survey and corpus")
        CAUSES = "causes", _("Confirmed causes")

    class Check(models.TextChoices):
        """The paired test against the model that was in use."""

        BETTER = "better", _("Better")
        LEVEL = "level", _("No worse")
        WORSE = "worse", _("Worse")
        UNCHECKED = "unchecked", _("Unchecked")

    class Outcome(models.TextChoices):
        """What became of it when it was made."""

        TOOK_OVER = "took-over", _("Took over.")
        WORSE = "worse", _("Passed over: it did worse.")
        NOT_BETTER = "not-better", _("Passed over: it had to be shown to be better.")
        LOWER_F1 = "lower-f1", _("Passed over: the model in use had the higher F1.")
        PINNED = "pinned", _("Passed over: another model was pinned.")
        RIVAL_CHANGED = "rival-changed", _("Passed over: the model in use changed during the test.")

    number = models.PositiveIntegerField()
    method = models.CharField(max_length=32)
    source = models.CharField(max_length=16, choices=Source)
    preset = models.CharField(max_length=16, blank=True)
    seed = models.PositiveIntegerField()
    threshold = models.FloatField()
    trained_on = models.PositiveIntegerField()
    labels_through = models.BigIntegerField(default=0)  # The newest label that it could have seen.
    seconds = models.FloatField()
    # `extractor.metrics.score` on the validation labels, or `score_causes`.
    figures = models.JSONField(null=True)
    check_result = models.CharField(max_length=16, choices=Check, blank=True)
    compared_with = models.PositiveIntegerField(null=True)  # The number of the model that was in use.
    rival_figures = models.JSONField(null=True)  # That model's, on the same labels.
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    notes = models.JSONField(default=dict)
    folder_name = models.CharField(max_length=32, blank=True)  # Blank once pruned.
    starter_name = models.CharField(max_length=32, blank=True)  # Of the copy that all projects share.
    is_erased = models.BooleanField(default=False)  # Its files went with text that it had learnt from.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number")]

    @property
    def folder(self) -> Path:
        return self.project.folder / "models" / self.folder_name

    @property
    def weights_folder(self) -> Path:
        return storage.path(f"starters/{self.starter_name}") if self.starter_name else self.folder / "model"

    @property
    def has_files(self) -> bool:
        return bool(self.folder_name) and not self.is_erased

    @property
    def can_extract(self) -> bool:
        return self.has_files and self.source not in (self.Source.SIMILARITY, self.Source.CAUSES)

    @property
    def can_find_causes(self) -> bool:
        return self.has_files and self.source == self.Source.CAUSES


class Clue(models.Model):
    class State(models.TextChoices):
        PROPOSED = "proposed", _("Proposed")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    text = models.CharField(_("Clue expression"), max_length=100)
    state = models.CharField(max_length=16, choices=State)
    entropy = models.FloatField(null=True)
    count = models.PositiveIntegerField(null=True)
    examples = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="one_row_per_clue")]


class UserWord(models.Model):
    """An entry of the user dictionary."""

    project = models.ForeignKey(Project, models.CASCADE)
    text = models.TextField()
