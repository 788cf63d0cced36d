"""What workers do by themselves every few seconds. Any number of them may do it at once."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator import errors
from annotator.models import Import, Job, Project, Shard, Strategy, Worker
from annotator.services import deleting, jobs, keywords, learning, shards
from extractor.errors import InputError

RESEND_AFTER = timedelta(seconds=5)
MAX_RESENDS = 20
REST_AFTER_FAILURE = timedelta(minutes=10)
KEEP_FOR = timedelta(days=1)


def tick(*, worker: str, lanes: Sequence[str], running: Sequence[int] | None) -> None:
    """`running` is None for an idle worker, and empty for one that is busy with other workers' shards."""
    now = timezone.now()
    alive = [Worker(name=f"{worker}/{lane}", lane=lane, seen_at=now) for lane in lanes]
    Worker.objects.bulk_create(
        alive, update_conflicts=True, unique_fields=["name"], update_fields=["seen_at"]
    )
    if running is not None:
        jobs.beat(running)
        shards.beat()
        return

    _recover_stale(lanes)
    _resend_undelivered(lanes)
    if Job.Lane.FILES in lanes:
        _clear_away()
    if Job.Lane.SHARDS in lanes:
        for job in Job.objects.filter(pk__in=shards.free(Shard.objects.all()).values("job"))[:1]:
            shards.call_workers(job, 1)
        _start_chore(Job.Kind.KEYWORDS, keywords.projects_in_need())
    if Job.Lane.TRAINING in lanes:
        learning.retrain_where_due()


def glance(*, lanes: Sequence[str]) -> None:
    """Between ticks, for the one thing that people wait for."""
    if Job.Lane.QUEUE in lanes:
        learning.refit_where_due()


def sign_off(*, worker: str) -> None:
    Worker.objects.filter(name__startswith=f"{worker}/").delete()


def _recover_stale(lanes: Sequence[str]) -> None:
    stale = Job.objects.filter(
        lane__in=lanes, state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - jobs.STALE_AFTER
    )
    if stale.exists():
        _give_up(stale.filter(attempts__gte=jobs.MAX_ATTEMPTS), jobs.keeps_dying())
        stale.update(state=Job.State.QUEUED, progress=0)


def _resend_undelivered(lanes: Sequence[str]) -> None:
    """This worker is idle, so a job of its lane that could start and has not has lost its message."""
    ahead = Job.objects.filter(project=OuterRef("project"), lane=OuterRef("lane"), state=Job.State.RUNNING)
    undelivered = Job.objects.filter(
        ~Exists(ahead), lane__in=lanes, state=Job.State.QUEUED, heartbeat_at__lt=timezone.now() - RESEND_AFTER
    )
    for job in undelivered.order_by("id"):
        this = undelivered.filter(pk=job.pk)
        if job.resends >= MAX_RESENDS:
            _give_up(this, InputError("No worker received this job. Check that the broker is running."))
        elif this.update(resends=F("resends") + 1, heartbeat_at=timezone.now()):
            jobs.send(job)


def _give_up(hopeless: QuerySet[Job], reason: InputError) -> None:
    hopeless.update(state=Job.State.FAILED, error=errors.store(reason), finished_at=timezone.now())


def _clear_away() -> None:
    long_ago = timezone.now() - KEEP_FOR
    jobs.drop_spent_shards()
    untidy = Import.objects.stranded() | Import.objects.filter(needs_purge=True)
    _start_chore(Job.Kind.PURGE, Project.objects.filter(pk__in=untidy.values("project")))
    _start_chore(Job.Kind.DELETE_PROJECT, Project.with_deleted.filter(is_deleted=True))
    deleting.remove_late_files()
    chores = Job.objects.filter(kind__in=Job.CHORES, state=Job.State.DONE, finished_at__lt=long_ago)
    shown_on_the_guided_path = chores.filter(result__strategy=Strategy.WATCHERS)
    chores.exclude(pk__in=shown_on_the_guided_path).delete()
    Worker.objects.filter(seen_at__lt=long_ago).delete()


def _start_chore(kind: Job.Kind, projects: QuerySet[Project]) -> None:
    gave_up = Q(
        state__in=[Job.State.FAILED, Job.State.CANCELLED], finished_at__gt=timezone.now() - REST_AFTER_FAILURE
    )
    blocking = Job.objects.filter(Q(state__in=Job.ACTIVE) | gave_up, kind=kind)
    for project in projects.exclude(pk__in=blocking.values("project")):
        jobs.submit(project=project, kind=kind)
