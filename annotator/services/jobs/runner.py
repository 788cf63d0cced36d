"""Start, run and cancel jobs. The job table is the truth; a message only wakes a worker, and carries an id.

Every time is the database's, since the clocks of an installation's machines may differ by more than a heartbeat.
"""

import functools
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Generic, Self, TypeVar

from django.db import DatabaseError, IntegrityError, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from kombu.exceptions import KombuError

from annotator import errors
from annotator.celery import app
from annotator.models import Job, Project, Shard, User, Worker
from annotator.runtime import outages
from annotator.services.jobs.registry import handler_for
from extractor.errors import InputError

TASK_NAME = "youin.run_job"
PROGRESS_SECONDS = 0.5
WORKER_TIMEOUT = timedelta(seconds=20)
STALE_AFTER = timedelta(seconds=45)
MAX_ATTEMPTS = 3

Params = TypeVar("Params")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Interrupted(Exception):
    """The job was cancelled, or was given to another worker."""


class Run(Generic[Params, Result]):
    """One attempt at a job. Each write first checks that the job is still this attempt's."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self.params: Params = job.params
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

    def finish(self, result: Result | None = None) -> None:
        """Call inside `writing`, so that the last write and the end of the job commit together."""
        self.update(state=Job.State.DONE, progress=1, result=result or {}, finished_at=Now())

    def fail(self, error: InputError) -> None:
        with suppress(Interrupted):
            self.update(state=Job.State.FAILED, error=errors.serialise(error), finished_at=Now())

    def execute(self, handler: Callable[[Self], None]) -> None:
        """Whatever the handler raises is stored as the reason for the failure."""
        try:
            handler(self)
        except Interrupted:
            pass
        except InputError as error:
            self.fail(error)
        except Exception as error:
            if not self._was_taken_away():  # Its text may have been erased under it.
                logger.exception("Job %s failed", self.job.pk)
            self.fail(outages.describe(error) or _unexpected(error))

    def _was_taken_away(self) -> bool:
        with suppress(DatabaseError):
            return not self.claimed_row().exists()
        return False

    def claimed_row(self) -> QuerySet[Any]:
        """Empty once the work is no longer this attempt's."""
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    def raise_if_interrupted(self) -> None:
        if not self.claimed_row().exists():
            raise Interrupted

    def update(self, **fields: Any) -> None:
        if not self.claimed_row().update(heartbeat_at=Now(), **fields):
            raise Interrupted


def _unexpected(error: Exception) -> InputError:
    """The error's own message may quote confidential text."""
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return InputError("Something went wrong (%(cause)s). The worker's log has the details.", cause=cause)


def too_many_attempts() -> InputError:
    return InputError("The worker stopped each time that it tried this. It may have run out of memory.")


def create(
    project: Project, kind: Job.Kind, params: Mapping[str, object] | None = None, *, user: User | None = None
) -> Job:
    """A waiting job, with its kind's `payloads`. Asking twice for the same thing gives the one that already waits."""
    params = params or {}
    for job in Job.objects.filter(project=project, kind=kind, state=Job.State.QUEUED):
        if job.params == params:
            return job
    return Job.objects.create(
        project=project, user=user, kind=kind, lane=handler_for(kind).lane, params=params
    )


def submit(
    project: Project, kind: Job.Kind, params: Mapping[str, object] | None = None, *, user: User | None = None
) -> Job:
    """Create the job, and wake a worker once it is committed."""
    job = create(project, kind, params, user=user)
    transaction.on_commit(lambda: send(job))
    return job


def send(job: Job) -> None:
    send_task(TASK_NAME, job.pk, job.lane)


def send_task(task: str, job_id: int, lane: str) -> None:
    try:
        app.send_task(task, args=[job_id], queue=lane, ignore_result=True)
    except (KombuError, OSError) as error:  # An idle worker finds the job in the table.
        logger.warning("Job %s could not be sent: %s", job_id, error)


def cancel(*, job: Job) -> None:
    if job.is_active and not job.can_cancel:
        raise errors.Conflict("An erasure cannot be cancelled.")
    Job.objects.active().filter(pk=job.pk).update(state=Job.State.CANCELLED, finished_at=Now())
    job.refresh_from_db()


def restart(jobs: QuerySet[Job]) -> None:
    """Have these begin again. An attempt that is under way can write nothing more, and its failure is not kept."""
    begun = list(
        jobs.filter(state__in=Job.ACTIVE, attempts__gt=0).select_for_update(no_key=True).order_by("id")
    )
    Job.objects.filter(pk__in=[job.pk for job in begun]).update(
        state=Job.State.QUEUED, progress=0, spared_attempts=F("attempts")
    )
    Shard.objects.filter(job__in=begun).delete()
    for job in begun:
        transaction.on_commit(functools.partial(send, job))


def run(job_id: int) -> None:
    """Do the job, unless it is done, someone else has it, or it must wait its turn."""
    if not _claim(job_id):
        return
    job = Job.objects.select_related("project").get(pk=job_id)
    Run(job).execute(_call_handler)
    delete_ended_shards()


def _call_handler(attempt: Run) -> None:
    handler = handler_for(Job.Kind(attempt.job.kind)).load()
    handler(attempt)


def _claim(job_id: int) -> bool:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    running = {"state": Job.State.RUNNING, "attempts": F("attempts") + 1, "heartbeat_at": Now()}
    try:
        with transaction.atomic():
            return waiting.update(**running) > 0
    except IntegrityError:  # Another job of this project is running in the same lane.
        return False


def delete_ended_shards() -> None:
    ended = Shard.objects.exclude(job__in=Job.objects.active())
    if ended.exists():  # On SQLite, even deleting nothing waits for the write lock.
        ended.delete()


def heartbeat(job_ids: Sequence[int]) -> None:
    """Show that these jobs are still being worked on, even in a step that reports no progress."""
    Job.objects.filter(pk__in=job_ids, state=Job.State.RUNNING).update(heartbeat_at=Now())


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - WORKER_TIMEOUT)


def workers_are_running() -> bool:
    return set(live_workers().values_list("lane", flat=True)) >= set(Job.Lane.values)
