"""Take files in, let the user check their columns, and start the job that loads them."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Event, Import, ImportedFile, Job, Project, User
from annotator.services import events
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import ImportParams
from extractor import readers
from extractor.errors import InputError
from extractor.readers import fields


def draft_from_uploads(
    *, project: Project, user: User, uploads: Sequence[UploadedFile], purpose: str
) -> Import:
    names = [fields.short(upload.name or "upload") for upload in uploads]
    draft = _draft(project, user, names, purpose)
    files = []
    for number, (name, upload) in enumerate(zip(names, uploads, strict=True)):
        path = default_storage.save(f"{draft.upload_folder_name}/{number}", upload)
        files.append(ImportedFile(imported_in=draft, name=name, path=path))
    ImportedFile.objects.bulk_create(files)
    return draft


def draft_from_paths(*, project: Project, paths: Sequence[Path], purpose: str) -> Import:
    """For files that are on the server already. They are read where they lie, and never deleted."""
    names = [fields.short(path.name) for path in paths]
    draft = _draft(project, None, names, purpose)
    ImportedFile.objects.bulk_create(
        ImportedFile(imported_in=draft, name=name, path=str(path.resolve()))
        for name, path in zip(names, paths, strict=True)
    )
    return draft


def _draft(project: Project, user: User | None, names: Sequence[str], purpose: str) -> Import:
    if not names:
        raise InputError("Choose at least one file.")
    name = names[0] if len(names) == 1 else f"{names[0]} (+{len(names) - 1})"
    return Import.objects.create(project=project, user=user, name=name, purpose=purpose)


def propose_columns(*, draft: Import) -> bool:
    """Look at the top of each table. Returns whether there is anything for the user to check."""
    found = False
    for file in draft.files.all():
        with suppress(InputError):  # The import's report will give the reason.
            file.previews = [
                dataclasses.asdict(table) for table in readers.preview(file.location, name=file.name)
            ]
        if file.previews:
            file.save(update_fields=["previews"])
            found = True
    return found


@transaction.atomic
def start_import(
    *, draft: Import, user: User | None, columns: Sequence[Mapping[str, Any]] = (), send: bool = True
) -> Job:
    """Each of `columns` names a `file` and a `table`, and gives the fields of `readers.Columns` for it.

    With `send` off, no worker is called: the caller runs the job.
    """
    unstarted = Import.objects.filter(pk=draft.pk, status=Import.Status.DRAFT)
    if not unstarted.update(status=Import.Status.LOADING):
        raise Conflict("This import has been started already, or has expired.")
    files = draft.files.in_bulk()
    for choice in columns:
        _choose_columns(files, **choice)
    ImportedFile.objects.bulk_update([file for file in files.values() if file.columns], ["columns"])
    draft.files.update(previews=[])  # They hold text, which must live only where an erasure reaches it.

    launch = runner.submit if send else runner.create
    draft.job = job = launch(draft.project, Job.Kind.IMPORT, ImportParams(import_id=draft.pk), user=user)
    draft.status = Import.Status.LOADING
    draft.save(update_fields=["job"])
    events.record(
        project=draft.project, user=user, action=Event.Action.IMPORT, subject=draft.name, files=len(files)
    )
    return job


def _choose_columns(files: Mapping[int, ImportedFile], file: int, table: str, **chosen: int | None) -> None:
    previews = files[file].previews if file in files else []
    preview = next((found for found in previews if found["table"] == table), None)
    if preview is None or any((index or 0) >= len(preview["headers"]) for index in chosen.values()):
        raise InputError("The columns name a file, sheet or column that the preview does not have.")
    # Left to itself, the reader also reports prose that it leaves unread.
    if chosen != preview["columns"]:
        files[file].columns = {**(files[file].columns or {}), table: chosen}
