"""Start, run and cancel jobs. The job table is the truth; a message is only a nudge that carries an id."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Self

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from kombu.exceptions import KombuError

from annotator import errors, outages
from annotator.celery import app
from annotator.models import Job, Project, Shard, User, Worker
from extractor.errors import InputError

TASK_NAME = "youin.run_job"
PROGRESS_SECONDS = 0.5
WORKER_SILENCE = timedelta(seconds=20)
STALE_AFTER = timedelta(seconds=45)
MAX_ATTEMPTS = 3

# Named, not imported: the web process never loads what only a worker needs.
HANDLERS = {
    Job.Kind.IMPORT: (Job.Lane.FILES, "loading.load"),
    Job.Kind.PURGE: (Job.Lane.FILES, "erasing.run_purge"),
    Job.Kind.ERASE_COMPANY: (Job.Lane.FILES, "erasing.run_company_erasure"),
    Job.Kind.DELETE_PROJECT: (Job.Lane.FILES, "deleting.run_deletion"),
    Job.Kind.REFILL: (Job.Lane.QUEUE, "refilling.refill"),
    Job.Kind.INDEX: (Job.Lane.FILES, "indexing.index"),
    Job.Kind.KEYWORDS: (Job.Lane.SHARDS, "keywords.find_keywords"),
    Job.Kind.CLUES: (Job.Lane.SCORING, "clues.find_candidates"),
    Job.Kind.FILTERS: (Job.Lane.SCORING, "filters.measure"),
    Job.Kind.EXTRACT: (Job.Lane.SCORING, "extracting.extract"),
    Job.Kind.ASSESS: (Job.Lane.SCORING, "assessing.assess"),
    Job.Kind.DISPUTES: (Job.Lane.SCORING, "assessing.find_disputes"),
    Job.Kind.EVALUATE: (Job.Lane.SCORING, "assessing.evaluate"),
    Job.Kind.TRAIN: (Job.Lane.TRAINING, "training.train_on_labels"),
    Job.Kind.AUTOMATIC: (Job.Lane.TRAINING, "training.train_on_automatic_labels"),
    Job.Kind.SIMILARITY: (Job.Lane.TRAINING, "training.train_similarity"),
    Job.Kind.MIXED: (Job.Lane.TRAINING, "training.train_mixed"),
}

logger = logging.getLogger(__name__)


class Interrupted(Exception):
    """The job was cancelled, or was given to another worker."""


class Run:
    """One attempt at a job. Each write first checks that the job is still this attempt's."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self._reported_at = 0.0

    def progress(self, share: float) -> None:
        if time.monotonic() - self._reported_at >= PROGRESS_SECONDS:
            self.update(progress=share)
            self._reported_at = time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that no cancellation can overtake."""
        with transaction.atomic():
            self.update()
            yield

    def finish(self, **result: Any) -> None:
        """Call inside `writing`, so that the last write and the end of the job commit together."""
        self.update(state=Job.State.DONE, progress=1, result=result, finished_at=timezone.now())

    def fail(self, error: InputError) -> None:
        with suppress(Interrupted):
            self.update(state=Job.State.FAILED, error=errors.store(error), finished_at=timezone.now())

    def do(self, handler: Callable[[Self], None]) -> None:
        try:
            handler(self)
        except Interrupted:
            pass
        except InputError as error:
            self.fail(error)
        except Exception as error:
            logger.exception("Job %s failed", self.job.pk)
            cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
            self.fail(
                outages.reason(error)
                or InputError(
                    "Something went wrong (%(cause)s). The worker's log has the details.", cause=cause
                )
            )

    def mine(self) -> QuerySet[Any]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    def check(self) -> None:
        if not self.mine().exists():
            raise Interrupted

    def update(self, **fields: Any) -> None:
        if not self.mine().update(heartbeat_at=timezone.now(), **fields):
            raise Interrupted


def keeps_dying() -> InputError:
    return InputError("The worker stopped each time that it tried this. It may have run out of memory.")


def create(*, project: Project, kind: Job.Kind, user: User | None = None, **params: Any) -> Job:
    """A waiting job. Asking twice for the same thing gives the one that already waits."""
    waiting = Job.objects.filter(project=project, kind=kind, state=Job.State.QUEUED)
    same = next((job for job in waiting if job.params == params), None)
    return same or Job.objects.create(
        project=project, user=user, kind=kind, lane=HANDLERS[kind][0], params=params
    )


def submit(*, project: Project, kind: Job.Kind, user: User | None = None, **params: Any) -> Job:
    job = create(project=project, kind=kind, user=user, **params)
    transaction.on_commit(lambda: send(job))
    return job


def send(job: Job) -> None:
    nudge(TASK_NAME, job.pk, job.lane)


def nudge(task: str, job_id: int, lane: str) -> None:
    try:
        app.send_task(task, args=[job_id], queue=lane, ignore_result=True)
    except (KombuError, OSError) as error:  # An idle worker finds the job in the table.
        logger.warning("Job %s could not be sent: %s", job_id, error)


def cancel(*, job: Job) -> None:
    if job.is_active and not job.can_cancel:
        raise errors.Conflict("An erasure cannot be cancelled.")
    active().filter(pk=job.pk).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    job.refresh_from_db()


def run(job_id: int) -> None:
    """Do the job, unless it is done, someone else has it, or it must wait its turn."""
    if not _claim(job_id):
        return
    Run(Job.objects.select_related("project").get(pk=job_id)).do(_handle)
    drop_spent_shards()


def _handle(attempt: Run) -> None:
    import_string(f"annotator.services.{HANDLERS[Job.Kind(attempt.job.kind)][1]}")(attempt)


def drop_spent_shards() -> None:
    if (spent := Shard.objects.exclude(job__in=active())).exists():
        spent.delete()


def _claim(job_id: int) -> bool:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    try:
        with transaction.atomic():
            return bool(
                waiting.update(
                    state=Job.State.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()
                )
            )
    except IntegrityError:  # Another job of this project is running in the same lane.
        return False


def beat(job_ids: Sequence[int]) -> None:
    """Show that these jobs are still being worked on, even in a step that reports no progress."""
    Job.objects.filter(pk__in=job_ids, state=Job.State.RUNNING).update(heartbeat_at=timezone.now())


def active() -> QuerySet[Job]:
    return Job.objects.filter(state__in=Job.ACTIVE)


def latest(project: Project, kind: Job.Kind) -> Job | None:
    return Job.objects.filter(project=project, kind=kind).order_by("id").last()


def last_done(project: Project, kind: Job.Kind) -> Job | None:
    return Job.objects.filter(project=project, kind=kind, state=Job.State.DONE).order_by("id").last()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)


def workers_are_running() -> bool:
    return set(live_workers().values_list("lane", flat=True)) >= set(Job.Lane.values)
