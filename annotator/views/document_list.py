"""The list of documents, in which an owner sets their companies and dates."""

from typing import Any

from django.db import transaction
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Project, Role
from annotator.services.companies.documents import attach_openings, edit_document, find_documents
from annotator.views.base import Request, action, page, paged, show
from extractor.text.company import securities_code

ROW_FIELDS = ("document", "company", "shown_company", "date", "shown_date")


def document_table(request: Request, project: Project, **conditions: Any) -> dict[str, Any]:
    found = find_documents(project, **conditions)
    listed = paged(request, found)
    attach_openings(list(listed))
    return {
        "page": listed,
        "without_company": found.filter(company=None).count(),
        "without_date": found.filter(date=None).count(),
    }


@page(Role.OWNER)
def document_list(request: Request, project: Project) -> HttpResponse:
    search = inputs.DocumentSearch(data=request.GET)
    if not search.is_valid():
        raise Http404
    given = search.validated_data
    lacking = {"company": _("No company"), "date": _("No date"), "either": _("No company or no date")}
    conditions = [
        *project.import_set.filter(pk=given.get("source")).values_list("name", flat=True),
        *project.company_set.filter(pk=given.get("company")).values_list("name", flat=True),
        *([lacking[given["lacking"]]] if "lacking" in given else []),
    ]
    return show(
        request,
        "documents/list.html",
        project,
        conditions=conditions,
        **document_table(request, project, **given),
    )


@action(Role.OWNER)
@transaction.atomic
def edit_documents(request: Request, project: Project) -> str:
    """Only what was typed over is saved, so an old tab undoes nothing."""
    companies = set(project.company_set.values_list("id", flat=True))
    changed = 0
    for pk, company, shown_company, date, shown_date in zip(
        *map(request.POST.getlist, ROW_FIELDS), strict=False
    ):
        change: dict[str, Any] = {}
        if company != shown_company:
            change["code" if securities_code(company) else "company"] = company
        if date != shown_date:
            change["date"] = date or None
        if change and (document := find_documents(project).filter(pk=inputs.Id().run_validation(pk)).first()):
            edit_document(
                project=project, document=document, change=inputs.checked(inputs.DocumentChange, change)
            )
            changed += 1
    message = _("Documents changed: %(count)s.") % {"count": changed}
    if new := project.company_set.exclude(id__among=companies).order_by("id").values_list("name", flat=True):
        message += " " + _("New companies: %(names)s.") % {"names": ", ".join(new)}
    return message
