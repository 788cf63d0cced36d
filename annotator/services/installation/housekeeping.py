"""What workers do by themselves every few seconds. Any number of them may do it at once."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from annotator import errors
from annotator.models import Erasure, Import, Job, Project, Shard, Strategy, Worker
from annotator.services.accounts import sent_forms
from annotator.services.companies import keywords
from annotator.services.erasure.project import remove_late_files
from annotator.services.jobs import runner, shards
from annotator.services.learning import cause_models, schedule
from extractor.errors import InputError

RESEND_AFTER = timedelta(seconds=5)
MAX_RESENDS = 20
RETRY_AFTER_FAILURE = timedelta(minutes=1)
KEEP_FOR = timedelta(days=1)


def heartbeat_and_recover(*, worker: str, lanes: Sequence[str], running: Sequence[int] | None) -> None:
    """`running` is None for an idle worker, and empty for one that is busy with other workers' shards."""
    alive = [Worker(name=f"{worker}/{lane}", lane=lane, seen_at=Now()) for lane in lanes]
    Worker.objects.bulk_create(
        alive, update_conflicts=True, unique_fields=["name"], update_fields=["seen_at"]
    )
    if running is not None:
        runner.heartbeat(running)
        shards.heartbeat()
    else:
        _recover(lanes)
    if Job.Lane.TRAINING in lanes:  # Also while it trains, so that other projects' retrains take their turn.
        schedule.start_due_retrains()
        cause_models.start_due_retrains()


def _recover(lanes: Sequence[str]) -> None:

    _recover_stale(lanes)
    _resend_undelivered(lanes)
    if Job.Lane.FILES in lanes:
        _clean_up()
    if Job.Lane.SCORING in lanes:
        _start_maintenance(Job.Kind.SINGLE_CAUSES, cause_models.projects_with_new_factors())
    if Job.Lane.SHARDS in lanes:
        for job in Job.objects.filter(pk__in=shards.claimable(Shard.objects.all()).values("job"))[:1]:
            shards.notify_workers(job, 1)
        _start_maintenance(Job.Kind.KEYWORDS, keywords.projects_needing_keywords())


def forget_worker(*, worker: str) -> None:
    Worker.objects.filter(name__startswith=f"{worker}/").delete()


def _recover_stale(lanes: Sequence[str]) -> None:
    stale = Job.objects.filter(
        lane__in=lanes, state=Job.State.RUNNING, heartbeat_at__lt=Now() - runner.STALE_AFTER
    )
    if stale.exists():
        _fail(
            stale.filter(attempts__gte=F("spared_attempts") + runner.MAX_ATTEMPTS), runner.too_many_attempts()
        )
        stale.update(state=Job.State.QUEUED, progress=0)


def _resend_undelivered(lanes: Sequence[str]) -> None:
    """This worker is idle, so a job of its lane that could start and has not has lost its message."""
    ahead = Job.objects.filter(project=OuterRef("project"), lane=OuterRef("lane"), state=Job.State.RUNNING)
    undelivered = Job.objects.filter(
        ~Exists(ahead), lane__in=lanes, state=Job.State.QUEUED, heartbeat_at__lt=Now() - RESEND_AFTER
    )
    for job in undelivered.order_by("id"):
        unchanged = undelivered.filter(pk=job.pk)
        if job.resends >= MAX_RESENDS:
            _fail(unchanged, InputError("No worker received this job. Check that the broker is running."))
        elif unchanged.update(resends=F("resends") + 1, heartbeat_at=Now()):
            runner.send(job)


def _fail(jobs: QuerySet[Job], reason: InputError) -> None:
    jobs.update(state=Job.State.FAILED, error=errors.serialise(reason), finished_at=Now())


def _clean_up() -> None:
    long_ago = Now() - KEEP_FOR
    runner.delete_ended_shards()
    untidy = Import.objects.stranded() | Import.objects.filter(needs_purge=True)
    _start_maintenance(
        Job.Kind.PURGE,
        Project.objects.filter(
            Q(pk__in=untidy.values("project")) | Q(pk__in=Erasure.objects.values("project"))
        ),
    )
    _start_maintenance(Job.Kind.DELETE_PROJECT, Project.with_deleted.filter(is_deleted=True))
    remove_late_files()
    sent_forms.clear_old()
    maintenance = Job.objects.filter(kind__in=Job.MAINTENANCE, state=Job.State.DONE, finished_at__lt=long_ago)
    shown_on_the_watchers_page = maintenance.filter(result__strategy=Strategy.WATCHERS)
    maintenance.exclude(pk__in=shown_on_the_watchers_page).delete()
    Worker.objects.filter(seen_at__lt=long_ago).delete()


def _start_maintenance(kind: Job.Kind, projects: QuerySet[Project]) -> None:
    gave_up = Q(
        state__in=[Job.State.FAILED, Job.State.CANCELLED],
        finished_at__gt=Now() - RETRY_AFTER_FAILURE,
    )
    blocking = Job.objects.filter(
        Q(state__in=Job.ACTIVE) | gave_up, kind__in=Job.ERASURES if kind in Job.ERASURES else [kind]
    )
    for project in projects.exclude(pk__in=blocking.values("project")):
        runner.submit(project, kind)
