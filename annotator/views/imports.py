"""Uploading, checking columns, and reading an import's report."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotator import inputs
from annotator.models import Import, Job, Project, Role
from annotator.services.companies.lists import list_report
from annotator.services.companies.mentions import joined_by_code
from annotator.services.companies.namesakes import unnumbered_documents
from annotator.services.corpus.attributes import title_of
from annotator.services.erasure.start import discard_draft
from annotator.services.imports import uploads
from annotator.services.imports.columns import READ, earlier_copies
from annotator.services.imports.predictions import sources_given_by
from annotator.services.results import scores
from annotator.views.base import Request, action, page, paged, show
from annotator.views.document_list import document_table
from extractor.readers import MAX_FILE_BYTES
from extractor.readers.columns import without_idle_remarks

COLUMN_NAMES = {
    "text": gettext_lazy("Text"),
    "company": gettext_lazy("Company"),
    "code": gettext_lazy("Securities code"),
    "number": gettext_lazy("Customer number"),
    "date": gettext_lazy("Date"),
    "label": gettext_lazy("Label"),
    "document": gettext_lazy("Document id"),
}


@page(Role.OWNER)
def import_list(request: Request, project: Project) -> HttpResponse:
    listed = paged(request, project.import_set.listed().select_related("job", "user").order_by("-id"))
    return show(
        request,
        "imports/list.html",
        project,
        page=listed,
        is_busy=any(row.job and row.job.is_active for row in listed),
        purposes=Import.Purpose.choices,
        max_bytes=MAX_FILE_BYTES,
    )


@action(Role.OWNER)
def upload(request: Request, project: Project) -> HttpResponse:
    data = {
        "file": request.FILES.getlist("file"),
        "purpose": request.POST.get("purpose", Import.Purpose.CORPUS),
        **_labelling(request),
    }
    given = inputs.checked(inputs.Upload, data)
    del given["preview"]
    draft = uploads.draft_from_uploads(project=project, user=request.user, uploads=given.pop("file"), **given)
    if not uploads.propose_columns(draft=draft):
        uploads.start_import(draft=draft, user=request.user)
    return redirect("import", draft.pk)


def _labelling(request: Request) -> dict[str, Any]:
    return {name: request.POST[name] for name in ("labels_by", "source_name") if name in request.POST}


@page(Role.OWNER, Import)
def report(request: Request, shown: Import) -> HttpResponse:
    files: list[Any] = sorted(shown.files.all(), key=lambda file: (not file.error, not file.skipped))
    if shown.status != Import.Status.DRAFT:
        is_ready = shown.shown_status == Import.Status.READY
        for file in files:
            file.kept_titles = [title_of(name) for name in file.kept_columns or ()]
        extracting = shown.project.job_set.newest(Job.Kind.EXTRACT)
        return show(
            request,
            "imports/report.html",
            shown.project,
            shown=shown,
            files=files,
            job=shown.job,
            extracting=extracting,
            joined=joined_by_code(shown) if is_ready else [],
            unnumbered=unnumbered_documents(shown) if is_ready else [],
            listing=list_report(shown),
            sources=sources_given_by(shown) if is_ready else [],
            has_text=any(file.documents or file.duplicates for file in files),
            **(document_table(request, shown.project, source=shown.pk) if _has_documents(shown) else {}),
            has_results=scores.finished_extractions(shown.project).exists(),
        )
    tables = [
        {
            "file": file,
            "earlier": earlier_copies(file).select_related("imported_in").last(),
            **table,
            **_ticks(table, shown),
            "pickers": [(name, title, table["columns"].get(name)) for name, title in COLUMN_NAMES.items()],
        }
        for file in files
        for table in file.previews
    ]
    others = [file for file in files if not file.previews]
    return show(request, "imports/preview.html", shown.project, shown=shown, tables=tables, others=others)


def _ticks(preview: Any, draft: Import) -> dict[str, Any]:
    """`others` has each column's place and header, and whether it is ticked, picked, or read by its header."""
    chosen = preview["columns"]
    picked = [chosen.get(name) for name in COLUMN_NAMES]
    known = without_idle_remarks(preview.get("also_read", {}), "model" if draft.is_by_model else "people")
    others = [
        (index, header, index in (chosen.get("attributes") or ()), index in picked, index in known.values())
        for index, header in enumerate(preview["headers"])
    ]
    dropped = [header or index + 1 for index, header, *is_used in others if not any(is_used)]
    also_read = [header for _, header, _, is_picked, is_known in others if is_known and not is_picked]
    return {"others": others, "dropped": dropped, "also_read": also_read}


def _has_documents(shown: Import) -> bool:
    return shown.shown_status == Import.Status.READY and shown.purpose == Import.Purpose.CORPUS


@action(Role.OWNER, Import)
def discard(request: Request, draft: Import) -> HttpResponse:
    discard_draft(draft=draft, user=request.user)
    messages.success(request, _("Nothing has been imported."))
    return redirect("imports", draft.project_id)


@action(Role.OWNER, Import)
def start(request: Request, draft: Import) -> HttpResponse:
    """A page drawn by an earlier release says nothing of numbers and attributes, which are then as proposed."""
    fields = ("file", "table", *READ)
    tables: list[dict[str, Any]] = [
        {name: value for name, value in zip(fields, row, strict=True) if value}
        for row in zip(*map(request.POST.getlist, fields), strict=False)
    ]
    for place, (table, number) in enumerate(zip(tables, request.POST.getlist("number"), strict=False)):
        kept, is_list = request.POST.getlist(f"attributes-{place}"), f"is_list-{place}" in request.POST
        table |= {"number": number or None, "attributes": kept, "is_list": is_list}
    uploads.start_import(
        draft=draft,
        user=request.user,
        **inputs.checked(inputs.Columns, {"columns": tables, **_labelling(request)}),
    )
    return redirect("import", draft.pk)
