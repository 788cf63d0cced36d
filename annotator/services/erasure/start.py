"""Ask for an import or a company to be erased, or for a draft import to be dropped."""

from django.db import transaction

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Company, Erasure, Event, Import, Job, Project, User
from annotator.services import events
from annotator.services.companies.attributes import companies_described_by, refresh_attributes
from annotator.services.erasure.impact import erasure_impact
from annotator.services.erasure.selection import Selection
from annotator.services.erasure.withdraw import hide_some, withdraw
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import EraseCompanyParams


def erase(*, target: Import | Company, user: User, keep_models: bool = False) -> Job:
    """The text goes out of sight, at once unless an import is running. A job then deletes it."""
    project = target.project
    if isinstance(target, Import) and target.shown_status != Import.Status.READY:
        return _clear_away(target, user)
    impact = erasure_impact(target, user)
    with transaction.atomic():
        # A running import may be finding duplicates of this text. Locked, a waiting one cannot start meanwhile.
        imports = project.job_set.active().filter(kind=Job.Kind.IMPORT).select_for_update(no_key=True)
        is_importing = Job.State.RUNNING in imports.order_by("id").values_list("state", flat=True)
        erasure = None
        if _claim(target):
            erasure = begin(
                target,
                user,
                keeps_models=keep_models,
                impact=impact | ({"models": []} if keep_models else {}),
            )
            events.record(
                project=project,
                user=user,
                action=Event.Action.START_ERASURE,
                subject=target.name,
                **erasure.impact,
            )
            described = companies_described_by(target) if isinstance(target, Import) else [target.pk]
            refresh_attributes(project, described, rematch=False)
            if not is_importing:
                hide_some(erasure)
        job = _submit(project, target, user)
    if erasure:
        withdraw(erasure)
    return job


def _claim(target: Import | Company) -> bool:
    """False when someone has just asked for the same."""
    lock_project(target.project)
    if isinstance(target, Import):
        return bool(Import.objects.filter(pk=target.pk, is_erased=False).update(is_erased=True))
    return Company.objects.filter(pk=target.pk, erasure=None).exists()


def begin(target: Import | Company, user: User | None, **fields: object) -> Erasure:
    selection = Selection.of(target)
    return Erasure.objects.create(
        project=target.project,
        user=user,
        source_id=selection.source_id,
        company_id=selection.company_id,
        subject=target.name,
        import_ids=selection.import_ids,
        bin=Import.objects.create(
            project=target.project, status=Import.Status.BIN, created_at=selection.since()
        ),
        **fields,
    )


def _submit(project: Project, target: Import | Company, user: User) -> Job:
    if isinstance(target, Import):
        return runner.submit(project, Job.Kind.PURGE, user=user)
    return runner.submit(project, Job.Kind.ERASE_COMPANY, EraseCompanyParams(company_id=target.pk), user=user)


@transaction.atomic
def _clear_away(target: Import, user: User) -> Job:
    """An import that never became visible. The purge finds one that failed by itself."""
    if target.status == Import.Status.LOADING and target.job and target.job.is_active:
        raise Conflict("This import is still running. Cancel it instead.")
    if target.status == Import.Status.DRAFT:
        return discard_draft(draft=target, user=user)
    return runner.submit(target.project, Job.Kind.PURGE, user=user)


@transaction.atomic
def discard_draft(*, draft: Import, user: User) -> Job:
    """Never more than that, though the preview may have been open in one tab while another started the import."""
    unstarted = Import.objects.filter(
        pk=draft.pk, job=None, status__in=[Import.Status.DRAFT, Import.Status.ABANDONED]
    )
    if not unstarted.update(status=Import.Status.ABANDONED, needs_purge=True):
        raise Conflict("This import has been started already, so nothing was cancelled.")
    return runner.submit(draft.project, Job.Kind.PURGE, user=user)
