"""Share a long job among workers. The job's own worker does shards too, so it never depends on the others.

A shard's rows commit together with its end. So a shard may be tried any number of times and counts once,
and a job that is run again goes on with the shards that are left.
"""

import socket
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from django.db import DatabaseError
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Now

from annotator import errors
from annotator.models import Job, Shard
from annotator.services.jobs import runner
from annotator.services.jobs.registry import handler_for
from annotator.services.jobs.runner import Params, Result, Run
from extractor.progress import Progress

TASK_NAME = "youin.run_shards"
WAIT_SECONDS = 0.03
MAX_CLAIM_TRIES = 20


_held: set[int] = set()  # By this process.


class ShardRun(Run[Params, Result]):
    """One attempt at a shard. It outlasts the death of the job's worker, but not the end of the job."""

    def __init__(self, shard: Shard) -> None:
        super().__init__(shard.job)
        self.shard = shard
        self.params = shard.params
        self._reported_at = time.monotonic()  # Most shards end before their progress is worth a write.

    def claimed_row(self) -> QuerySet[Any]:
        wanted = Shard.objects.filter(job__in=Job.objects.active().filter(pk=self.job.pk))
        return wanted.filter(pk=self.shard.pk, state=Job.State.RUNNING, attempts=self.shard.attempts)


def in_step(run: Run, step: Shard.Step) -> QuerySet[Shard]:
    return Shard.objects.filter(job=run.job, step=step).order_by("id")


def split(
    run: Run, step: Shard.Step, plan: Callable[[], Iterable[Mapping[str, object]]], host: str = ""
) -> None:
    """Make a shard of each of the plan's parameters, unless an earlier attempt has."""
    if not in_step(run, step).exists():
        planned = [Shard(job=run.job, step=step, host=host, params=params) for params in plan()]
        with run.writing():
            Shard.objects.bulk_create(planned, batch_size=1000)


def notify_workers(job: Job, at_most: int) -> int:
    """Ask the workers of the shards lane to join in. Returns how many were asked."""
    count = min(at_most, runner.live_workers().filter(lane=Job.Lane.SHARDS).count())
    for _ in range(count):
        runner.send_task(TASK_NAME, job.pk, Job.Lane.SHARDS)
    return count


def run_all(run: Run, step: Shard.Step, progress: Progress) -> list[Any]:
    """Work on the shards until all are done, by whichever worker. Returns their results, in order."""
    shards = in_step(run, step)
    notify_workers(run.job, shards.count() - 1)
    while True:
        counts = dict(shards.order_by().values_list("state").annotate(total=Count("*")))
        if Job.State.FAILED in counts:
            raise errors.deserialise(shards.filter(state=Job.State.FAILED)[0].error)
        if counts.keys() <= {Job.State.DONE}:
            run.raise_if_interrupted()  # The shards of a job that has ended are gone, which must not pass for done.
            return list(shards.values_list("result", flat=True))
        progress(counts.get(Job.State.DONE, 0) / sum(counts.values()))
        if not run_one(shards):
            time.sleep(WAIT_SECONDS)


def help_with(job_id: int) -> None:
    """What a worker of the shards lane does when it is notified."""
    while run_one(Shard.objects.filter(job=job_id)):
        pass


def run_one(shards: QuerySet[Shard]) -> bool:
    """Returns whether there was one to claim."""
    with claimed(shards) as attempt:
        if attempt:
            attempt.execute(_call_handler)
        return bool(attempt)


def _call_handler(attempt: ShardRun) -> None:
    if attempt.shard.attempts > runner.MAX_ATTEMPTS:
        raise runner.too_many_attempts()
    handler = handler_for(Shard.Step(attempt.shard.step)).load()
    handler(attempt)


def claimable(shards: QuerySet[Shard]) -> QuerySet[Shard]:
    """Those that this machine could start on."""
    is_abandoned = Q(state=Job.State.RUNNING, heartbeat_at__lt=Now() - runner.STALE_AFTER)
    within_reach = shards.filter(job__in=Job.objects.active(), host__in=["", socket.gethostname()])
    return within_reach.filter(Q(state=Job.State.QUEUED) | is_abandoned)


@contextmanager
def claimed(shards: QuerySet[Shard]) -> Iterator[ShardRun | None]:
    """The first claimable shard, whose heartbeat is kept up for the length of the block."""
    for shard in claimable(shards).select_related("job__project").order_by("id")[:MAX_CLAIM_TRIES]:
        untouched = Shard.objects.filter(pk=shard.pk, state=shard.state, attempts=shard.attempts)
        shard.attempts += 1
        if untouched.update(state=Job.State.RUNNING, attempts=shard.attempts, heartbeat_at=Now()):
            _held.add(shard.pk)
            attempt: ShardRun = ShardRun(shard)
            try:
                yield attempt
            except BaseException:
                with suppress(DatabaseError):
                    attempt.claimed_row().update(state=Job.State.QUEUED)
                raise
            finally:
                _held.discard(shard.pk)
            return
    yield None


def heartbeat() -> None:
    Shard.objects.filter(pk__in=list(_held)).update(heartbeat_at=Now())
