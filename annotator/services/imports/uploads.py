"""Take files in, let the user check their columns, and start the job that loads them."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict, Unpack

import xxhash
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Event, Import, ImportedFile, Job, Project, User
from annotator.runtime import storage
from annotator.services import events
from annotator.services.imports.columns import READ, Chosen, completed, previews, settle
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import ImportParams
from extractor.errors import InputError
from extractor.readers import fields
from extractor.text.identity import fold


class Labelling(TypedDict, total=False):
    """Whose labels the files hold, as the fields of `Import`."""

    labels_by: str
    source_name: str


def draft_from_uploads(
    *,
    project: Project,
    user: User,
    uploads: Sequence[UploadedFile],
    purpose: str,
    **labelling: Unpack[Labelling],
) -> Import:
    names = [fields.short(upload.name or "upload") for upload in uploads]
    draft = _draft(project, user, names, purpose, labelling)
    files = []
    for number, (name, upload) in enumerate(zip(names, uploads, strict=True)):
        path = default_storage.save(f"{draft.upload_folder_name}/{number}", upload)
        files.append(
            ImportedFile(imported_in=draft, name=name, path=path, digest=_digest(storage.path(path)))
        )
    ImportedFile.objects.bulk_create(files)
    return draft


def draft_from_paths(
    *, project: Project, paths: Sequence[Path], purpose: str, **labelling: Unpack[Labelling]
) -> Import:
    """For files that are on the server already. They are read where they lie, and never deleted."""
    names = [fields.short(path.name) for path in paths]
    draft = _draft(project, None, names, purpose, labelling)
    ImportedFile.objects.bulk_create(
        ImportedFile(imported_in=draft, name=name, path=str(path.resolve()), digest=_digest(path))
        for name, path in zip(names, paths, strict=True)
    )
    return draft


def _draft(
    project: Project, user: User | None, names: Sequence[str], purpose: str, labelling: Labelling
) -> Import:
    if not names:
        raise InputError("Choose at least one file.")
    name = names[0] if len(names) == 1 else f"{names[0]} (+{len(names) - 1})"
    return Import.objects.create(project=project, user=user, name=name, purpose=purpose, **labelling)


def _digest(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:  # The import's report will give the reason.
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
    return ""


def propose_columns(*, draft: Import) -> bool:
    """Look at the top of each table. Returns whether there is anything for the user to check."""
    found = False
    for file in draft.files.all():
        file.previews = previews(file)
        if file.previews:
            file.save(update_fields=["previews"])
            found = True
    return found


def keeping(*, draft: Import, headers: Sequence[str]) -> list[Chosen]:
    """The proposed columns of each table, for `start_import`, with those under these headers kept as attributes."""
    propose_columns(draft=draft)
    wanted, found, tables = {fold(header): header for header in headers}, set[str](), []
    for file in draft.files.all():
        for preview in file.previews:
            places = {
                index: fold(each) for index, each in enumerate(preview["headers"]) if fold(each) in wanted
            }
            found.update(places.values())
            kept = [*preview["columns"]["attributes"], *places]
            tables.append(
                preview["columns"] | {"file": file.pk, "table": preview["table"], "attributes": kept}
            )
    if missing := [header for key, header in wanted.items() if key not in found]:
        raise InputError("No CSV file or workbook has a column named %(names)s.", names=", ".join(missing))
    return tables


@transaction.atomic
def start_import(
    *,
    draft: Import,
    user: User | None,
    columns: Sequence[Mapping[str, Any]] = (),
    send: bool = True,
    **labelling: Unpack[Labelling],
) -> Job:
    """Each of `columns` names a `file` and a `table`, and gives the fields of `readers.Columns` for it.

    With `send` off, no worker is called: the caller runs the job.
    """
    unstarted = Import.objects.filter(pk=draft.pk, status=Import.Status.DRAFT)
    if not unstarted.update(status=Import.Status.LOADING, **labelling):
        raise Conflict("This import has been started already, or has expired.")
    files = draft.files.in_bulk()
    choices = _choices_by_file(files, columns)
    previewed = [file for file in files.values() if file.previews]
    for file in previewed:
        settle(file, choices[file.pk])
    ImportedFile.objects.bulk_update(previewed, ["columns", "layouts"])
    draft.files.update(previews=[])  # They hold text, which must live only where an erasure reaches it.
    launch = runner.submit if send else runner.create
    draft.job = job = launch(draft.project, Job.Kind.IMPORT, ImportParams(import_id=draft.pk), user=user)
    draft.status = Import.Status.LOADING
    draft.save(update_fields=["job"])
    names = [file.name for file in files.values()]
    events.record(
        project=draft.project,
        user=user,
        action=Event.Action.START_IMPORT,
        subject=draft.name,
        file_names=names,
    )
    return job


def _choices_by_file(
    files: Mapping[int, ImportedFile], columns: Sequence[Mapping[str, Any]]
) -> dict[int, dict[str, Chosen]]:
    choices: dict[int, dict[str, Chosen]] = {pk: {} for pk in files}
    for given in columns:
        chosen = dict(given)
        pk, table = chosen.pop("file"), chosen.pop("table")
        shown = files[pk].previews if pk in files else []
        preview = next((found for found in shown if found["table"] == table), None)
        indexes = [*map(chosen.get, (*READ, "number")), *(chosen.get("attributes") or ())]
        if preview is None or any((index or 0) >= len(preview["headers"]) for index in indexes):
            raise InputError("The columns name a file, sheet or column that the preview does not have.")
        choices[pk][table] = completed(chosen, preview["columns"])
    return choices
