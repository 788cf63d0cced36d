from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from annotator.models.base import Record


class Work(models.Model):
    """Something that one worker at a time claims, and shows that it is still doing."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    params = models.JSONField(default=dict)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict)
    error = models.JSONField(null=True)

    attempts = models.PositiveSmallIntegerField(default=0)
    heartbeat_at = models.DateTimeField(db_default=Now())  # While a job is queued: when it was last sent.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(state__in=Job.ACTIVE)

    def done(self) -> Self:
        return self.filter(state=Job.State.DONE)

    def newest(self, kind: "Job.Kind") -> "Job | None":
        return self.filter(kind=kind).order_by("id").last()


class Job(Record, Work):
    class Lane(models.TextChoices):
        """A Celery queue with a worker of its own, so that long training never holds up an import."""

        FILES = "files"
        QUEUE = "queue"
        SCORING = "scoring"
        TRAINING = "training"
        SHARDS = "shards"  # Its workers, as many as there are, lend a hand with the others' long jobs.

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
        STARTER = "starter", _("Adopt the new starter")
        CAUSES = "causes", _("Find causes")
        SINGLE_CAUSES = "single-causes", _("Find the causes of labelled factors")
        TRAIN_CAUSES = "train-causes", _("Adapt the cause model")

    ACTIVE = (Work.State.QUEUED, Work.State.RUNNING)
    ERASURES = (Kind.PURGE, Kind.ERASE_COMPANY)
    # Of no interest once they are done.
    MAINTENANCE = (Kind.REFILL, Kind.KEYWORDS, Kind.INDEX, Kind.PURGE, Kind.SINGLE_CAUSES)

    kind = models.CharField(max_length=16, choices=Kind)
    lane = models.CharField(max_length=16, choices=Lane)
    spared_attempts = models.PositiveSmallIntegerField(default=0)  # Those that a restart ended, not a crash.
    resends = models.PositiveSmallIntegerField(default=0)

    objects = JobQuerySet.as_manager()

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
        return self.is_active and self.kind not in self.ERASURES


class Shard(Work):
    """A piece of a job that any worker may do. It is deleted when the job ends."""

    class Step(models.TextChoices):
        READ = "read"
        INDEX = "index"
        TOKENISE = "tokenise"
        SCORE = "score"
        CAUSES = "causes"

    job = models.ForeignKey(Job, models.CASCADE)
    step = models.CharField(max_length=16, choices=Step)
    host = models.CharField(max_length=255, blank=True)  # For a file that only one machine can see.


class Worker(models.Model):
    """A worker process that has been heard from lately."""

    name = models.CharField(max_length=300, primary_key=True)
    lane = models.CharField(max_length=16, choices=Job.Lane)
    seen_at = models.DateTimeField()
