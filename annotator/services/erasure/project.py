"""Delete a project. It is out of sight at once; a job then removes its files, and its rows in short batches."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from annotator.db.bulk import empty_write_ahead_log
from annotator.models import Event, Invitation, Job, Project, ScoreShard, Shard, User
from annotator.runtime import array_cache
from annotator.services import events
from annotator.services.erasure import backups
from annotator.services.erasure.batches import delete_import_rows, delete_in_batches
from annotator.services.jobs import runner
from extractor.errors import InputError


@transaction.atomic
def delete_project(*, project: Project, user: User, name: str) -> None:
    if name != project.name.strip():
        raise InputError("That is not this project's name. Nothing has been deleted.")
    # Jobs are locked before their project, in the order that workers take them.
    others = Job.objects.active().filter(project=project).exclude(kind=Job.Kind.DELETE_PROJECT)
    others.update(state=Job.State.CANCELLED, finished_at=Now())
    if Project.objects.filter(pk=project.pk).update(is_deleted=True):
        Invitation.objects.filter(project=project).delete()
        events.record(project=project, user=user, action=Event.Action.DELETE_PROJECT, subject=project.name)
        runner.submit(project, Job.Kind.DELETE_PROJECT, user=user)


def run_deletion(run: runner.Run) -> None:
    """Each step deletes whatever is left, so another attempt carries on where a killed one stopped."""
    project = run.project
    Shard.objects.filter(job__project=project).delete()  # Waits for any that is just committing.
    shutil.rmtree(project.folder, ignore_errors=True)  # `remove_late_files` keeps trying.
    array_cache.forget(project.pk)
    backups.remove_since(project.created_at)
    for source in project.import_set.all():
        delete_import_rows(run, source)
        delete_in_batches(run, source.mention_set.all())
        delete_in_batches(run, source.searchslice_set.all())
    delete_in_batches(run, project.company_set.all())
    delete_in_batches(run, ScoreShard.objects.filter(extraction__project=project))
    with run.writing():
        project.delete()  # With the small tables, and this job.
        transaction.on_commit(empty_write_ahead_log)


def remove_late_files() -> None:
    """A cancelled job may save a model after its project has gone. Only a logged deletion condemns a folder."""
    deleted = Event.objects.filter(action=Event.Action.DELETE_PROJECT)
    folders = {int(path.name): path for path in Path(settings.MEDIA_ROOT).glob("*") if path.name.isdecimal()}
    existing = Project.with_deleted.values_list("pk", flat=True)
    for pk in deleted.filter(project__among=folders.keys() - existing).values_list("project", flat=True):
        shutil.rmtree(folders[pk], ignore_errors=True)
