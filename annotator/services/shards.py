"""Share a long job among workers. The job's own worker does shards too, so it never depends on the others.

A shard's rows commit together with its end. So a shard may be tried any number of times and counts once,
and a job that is run again goes on with the shards that are left.
"""

import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import DatabaseError
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator import errors
from annotator.models import Job, Shard
from annotator.services import jobs
from extractor.progress import Progress

TASK_NAME = "youin.run_shards"
WAIT_SECONDS = 0.03
CLAIMS_TRIED = 20

HANDLERS = {
    Shard.Step.READ: "spooling.spool",
    Shard.Step.INDEX: "indexing.index_shard",
    Shard.Step.TOKENISE: "tokens.tokenise_shard",
    Shard.Step.SCORE: "extracting.score_shard",
}

_held: set[int] = set()  # By this process.


class ShardRun(jobs.Run):
    """One attempt at a shard. It outlasts the death of the job's worker, but not the end of the job."""

    def __init__(self, shard: Shard) -> None:
        super().__init__(shard.job)
        self.shard, self.params = shard, shard.params

    def mine(self) -> QuerySet[Any]:
        wanted = Shard.objects.filter(job__in=jobs.active().filter(pk=self.job.pk))
        return wanted.filter(pk=self.shard.pk, state=Job.State.RUNNING, attempts=self.shard.attempts)


def of(run: jobs.Run, step: Shard.Step) -> QuerySet[Shard]:
    return Shard.objects.filter(job=run.job, step=step).order_by("id")


def split(run: jobs.Run, step: Shard.Step, plan: Callable[[], Iterable[dict[str, Any]]]) -> None:
    """Make a shard of each of the plan's parameters, unless an earlier attempt has."""
    if not of(run, step).exists():
        planned = [Shard(job=run.job, step=step, host=each.pop("host", ""), params=each) for each in plan()]
        with run.writing():
            Shard.objects.bulk_create(planned, batch_size=1000)


def call_workers(job: Job, most: int) -> int:
    """Ask the workers of the shards lane to join in. Returns how many were asked."""
    count = min(most, jobs.live_workers().filter(lane=Job.Lane.SHARDS).count())
    for _ in range(count):
        jobs.nudge(TASK_NAME, job.pk, Job.Lane.SHARDS)
    return count


def see_through(run: jobs.Run, step: Shard.Step, progress: Progress) -> list[dict[str, Any]]:
    """Work on the shards until all are done, by whichever worker. Returns their results, in order."""
    shards = of(run, step)
    call_workers(run.job, shards.count() - 1)
    while True:
        counts = dict(shards.order_by().values_list("state").annotate(total=Count("*")))
        if Job.State.FAILED in counts:
            raise errors.restore(shards.filter(state=Job.State.FAILED)[0].error)
        if counts.keys() <= {Job.State.DONE}:
            run.check()  # The shards of a job that has ended are gone, which must not pass for done.
            return list(shards.values_list("result", flat=True))
        progress(counts.get(Job.State.DONE, 0) / sum(counts.values()))
        if not work_on_one(shards):
            time.sleep(WAIT_SECONDS)


def join(job_id: int) -> None:
    """What a worker of the shards lane does when it is called."""
    while work_on_one(Shard.objects.filter(job=job_id)):
        pass


def work_on_one(shards: QuerySet[Shard]) -> bool:
    """Returns whether one was free."""
    with claimed(shards) as attempt:
        if attempt:
            attempt.do(_handle)
        return bool(attempt)


def _handle(attempt: ShardRun) -> None:
    if attempt.shard.attempts > jobs.MAX_ATTEMPTS:
        raise jobs.keeps_dying()
    import_string(f"annotator.services.{HANDLERS[Shard.Step(attempt.shard.step)]}")(attempt)


def free(shards: QuerySet[Shard]) -> QuerySet[Shard]:
    """Those that this machine could start on."""
    is_deserted = Q(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - jobs.STALE_AFTER)
    within_reach = shards.filter(job__in=jobs.active(), host__in=["", socket.gethostname()])
    return within_reach.filter(Q(state=Job.State.QUEUED) | is_deserted)


@contextmanager
def claimed(shards: QuerySet[Shard]) -> Iterator[ShardRun | None]:
    """The first free shard, whose heartbeat is kept up for the length of the block."""
    for shard in free(shards).select_related("job__project").order_by("id")[:CLAIMS_TRIED]:
        untouched = Shard.objects.filter(pk=shard.pk, state=shard.state, attempts=shard.attempts)
        shard.attempts += 1
        if untouched.update(state=Job.State.RUNNING, attempts=shard.attempts, heartbeat_at=timezone.now()):
            _held.add(shard.pk)
            attempt = ShardRun(shard)
            try:
                yield attempt
            except BaseException:
                with suppress(DatabaseError):
                    attempt.mine().update(state=Job.State.QUEUED)
                raise
            finally:
                _held.discard(shard.pk)
            return
    yield None


def beat() -> None:
    Shard.objects.filter(pk__in=list(_held)).update(heartbeat_at=timezone.now())
