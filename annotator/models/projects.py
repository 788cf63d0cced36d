import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.runtime import storage

if TYPE_CHECKING:
    from annotator.models.learning import TrainedModel


class Role(models.TextChoices):
    """A viewer only reads results, and an annotator only labels. A reviewer does both, and an owner everything."""

    VIEWER = "viewer", _("Viewer")
    ANNOTATOR = "annotator", _("Annotator")
    REVIEWER = "reviewer", _("Reviewer")
    OWNER = "owner", _("Owner")

    def includes(self, other: str) -> bool:
        if self == Role.ANNOTATOR:
            return self == other
        return Role.values.index(self) >= Role.values.index(other)

    @property
    def has_download_choice(self) -> bool:
        """An owner can always download, and an annotator never."""
        return self in (Role.VIEWER, Role.REVIEWER)

    def can_download(self, choice: bool | None) -> bool:
        """Given what an owner chose for the person, if anything."""
        if choice is None or not self.has_download_choice:
            return self.includes(Role.REVIEWER)
        return choice


class Strategy(models.TextChoices):
    """Why a sentence was put before a person."""

    TEACH = "teach", _("Teach the model")
    LIKELY = "likely", _("Find factors")
    WATCHERS = "watchers", _("Watchers look-alikes")
    RANDOM = "random", _("At random")
    DOCUMENT = "document", _("One document in order")
    DISAGREE = "disagree", _("Where two models disagree")
    VALIDATION = "validation", _("The random share, kept for measuring")
    DIRECT = "direct", _("Chosen by the person")
    AUDIT = "audit", _("Released from an audit")
    CAUSES = "causes", _("While confirming causes")
    IMPORTED = "imported", _("Imported")
    CHECK = "check", _("Served as a check")
    RECHECK = "recheck", _("In a re-check")


class Undeleted(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().filter(is_deleted=False)


class Project(models.Model):
    class AimKind(models.TextChoices):
        PRECISION = "precision", _("Precision of at least")
        RECALL = "recall", _("Recall of at least")
        F1 = "f1", _("The best F1")

    STRATEGIES = Strategy.choices[:6]  # Those that an owner can pick.
    ANALYSERS = [("janome", "janome"), ("mecab", _("MeCab (faster, for large corpora)"))]

    name = models.CharField(_("Name"), max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    is_demo = models.BooleanField(default=False)
    is_deleted = models.BooleanField(default=False)  # Out of sight, while a job removes its rows.

    guideline = models.TextField(_("Guideline"), blank=True, max_length=50_000)  # Blank: the standard one.
    guideline_version = models.PositiveIntegerField(default=1)
    show_suggestions = models.BooleanField(_("Show the model's suggestion while labelling"), default=True)
    strategy = models.CharField(
        _("What the queue serves"), max_length=16, choices=STRATEGIES, default=Strategy.TEACH
    )
    # Each is the name of a `SuggestionSource`, or blank.
    suggestion_source = models.CharField(
        _("Suggestions come from"),
        max_length=200,
        blank=True,
        default="",
        db_default="",
        help_text=_("Where that source has no prediction, the project's own model makes the suggestion."),
    )
    compared_source = models.CharField(
        _("The source to compare with the project's model"),
        max_length=200,
        blank=True,
        default="",
        db_default="",
    )
    scope = models.JSONField(default=dict, blank=True)  # The search that narrows the queue.
    random_percent = models.PositiveSmallIntegerField(
        _("Random share (%)"),
        default=20,
        validators=[MinValueValidator(5), MaxValueValidator(50)],
        help_text=_(
            "These sentences come with no suggestion and are never trained on: they measure the models."
        ),
    )
    second_percent = models.PositiveSmallIntegerField(
        _("Share that gets a second label (%)"), default=0, validators=[MaxValueValidator(100)]
    )
    third_percent = models.PositiveSmallIntegerField(
        _("Share that gets a third label (%)"), default=0, validators=[MaxValueValidator(100)]
    )
    check_percent = models.PositiveSmallIntegerField(
        _("Checks (%)"),
        default=5,
        validators=[MaxValueValidator(25)],
        help_text=_(
            "Sentences that have a ruling are served again, unmarked, to measure each person. "
            "Newcomers get more at first. 0 turns them off."
        ),
    )
    daily_goal = models.PositiveIntegerField(
        _("Labels a day that each person aims for"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
    )
    pass_mark = models.PositiveSmallIntegerField(
        _("Pass mark for practice (%)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_(
            "New annotators must reach it before they start. Those who have labelled already can go on. "
            "Left empty, practice can be skipped."
        ),
    )
    analyser = models.CharField(_("Word analyser"), max_length=16, choices=ANALYSERS, default="janome")
    clue_filter = models.BooleanField(_("Keep only sentences with a clue expression"), default=False)
    short_filter = models.BooleanField(_("Drop sentences of five content words or fewer"), default=False)

    model = models.ForeignKey("annotator.TrainedModel", models.SET_NULL, null=True, related_name="+")
    model_pinned = models.BooleanField(default=False)
    threshold = models.FloatField(  # Null takes the model's own.
        null=True, blank=True, validators=[MinValueValidator(0.01), MaxValueValidator(0.99)]
    )
    # With an aim, Youin sets the threshold for each model, and keeps the last change to tell of it.
    aim = models.CharField(max_length=16, choices=AimKind, blank=True)
    aim_value = models.FloatField(
        null=True, blank=True, validators=[MinValueValidator(0.01), MaxValueValidator(0.99)]
    )
    former_threshold = models.FloatField(null=True)
    threshold_changed_at = models.DateTimeField(null=True)
    # The newest label when the slow learners, and the quick one, were last started.
    retrained_through = models.BigIntegerField(default=0)
    refitted_through = models.BigIntegerField(default=0)

    # Null is the one that ships.
    cause_model = models.ForeignKey("annotator.TrainedModel", models.SET_NULL, null=True, related_name="+")
    cause_model_pinned = models.BooleanField(default=False)
    causes_trained_through = models.BigIntegerField(default=0)  # The newest confirmation at its last retrain.
    # The newest label whose sentence it has seen to.
    causes_found_through = models.BigIntegerField(default=0)

    # Changed whenever documents go, or get another company or date, so that nothing cached outlives that.
    documents_version = models.UUIDField(default=uuid.uuid4)

    # Of the user for whom `access` fetched this project.
    role: str
    download_choice: bool | None = None

    with_deleted = models.Manager()  # The first is Django's default, which must hide no row from a backup.
    objects = Undeleted()

    @property
    def folder(self) -> Path:
        return storage.path(str(self.pk))

    @property
    def is_narrowed(self) -> bool:
        """Such a queue has no random share, which would either stray from it or not stand for the corpus."""
        return bool(self.scope) or self.strategy == Strategy.DOCUMENT

    def threshold_for(self, model: "TrainedModel") -> float:
        return self.threshold if self.threshold and model.pk == self.model_id else model.threshold

    def allows(self, role: Role) -> bool:
        return Role(self.role).includes(role)

    @property
    def can_download(self) -> bool:
        return Role(self.role).can_download(self.download_choice)


class Grant(models.Model):
    """What a member has, and an invitation offers."""

    role: Any
    can_download = models.BooleanField(null=True)  # An owner's choice. Null leaves it to the role.

    class Meta:
        abstract = True

    @property
    def allows_downloads(self) -> bool:
        return Role(self.role).can_download(self.can_download)

    @property
    def has_download_choice(self) -> bool:
        return Role(self.role).has_download_choice


class Membership(Grant):
    project = models.ForeignKey(Project, models.CASCADE)
    user = models.ForeignKey("annotator.User", models.CASCADE)
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]
