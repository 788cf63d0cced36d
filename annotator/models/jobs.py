from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record


class Job(Record):
    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Lane(models.TextChoices):
        """A Celery queue with a worker of its own, so that long training never holds up an import."""

        FILES = "files"
        QUEUE = "queue"
        SCORING = "scoring"
        TRAINING = "training"

    class Kind(models.TextChoices):
        IMPORT = "import", _("Import")
        PURGE = "purge", _("Remove erased or abandoned text")
        ERASE_COMPANY = "erase-company", _("Erase a company")
        DELETE_PROJECT = "delete-project", _("Delete the project")
        INDEX = "index", _("Build the search index")
        REFILL = "refill", _("Refill the queue")
        KEYWORDS = "keywords", _("Find company keywords")
        CLUES = "clues", _("Find clue expressions")
        FILTERS = "filters", _("Measure the filters")
        EXTRACT = "extract", _("Extraction")
        ASSESS = "assess", _("Measure progress")
        DISPUTES = "disputes", _("Check the labels")
        EVALUATE = "evaluate", _("Score against a gold set")
        TRAIN = "train", _("Train on labels")
        AUTOMATIC = "automatic", _("Train on automatic labels")
        SIMILARITY = "similarity", _("Train survey against corpus")
        MIXED = "mixed", _("Train the final extractor")

    ACTIVE = (State.QUEUED, State.RUNNING)
    CHORES = (Kind.REFILL, Kind.KEYWORDS, Kind.INDEX, Kind.PURGE)  # Of no interest once they are done.

    kind = models.CharField(max_length=16, choices=Kind)
    lane = models.CharField(max_length=16, choices=Lane)
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict)
    error = models.JSONField(null=True)

    attempts = models.PositiveSmallIntegerField(default=0)
    resends = models.PositiveSmallIntegerField(default=0)
    heartbeat_at = models.DateTimeField(default=timezone.now)  # While queued: when it was last sent.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "lane"], condition=Q(state="running"), name="one_running_job_per_lane"
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def can_cancel(self) -> bool:
        # Half an erasure would be worse than all of it or none.
        return self.is_active and self.kind not in (self.Kind.PURGE, self.Kind.ERASE_COMPANY)


class Worker(models.Model):
    """A worker process that has been heard from lately."""

    name = models.CharField(max_length=300, primary_key=True)
    lane = models.CharField(max_length=16, choices=Job.Lane)
    seen_at = models.DateTimeField()
