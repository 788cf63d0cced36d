"""The list of documents, in which an owner can also set their companies and dates."""

from typing import Any

from django.core.paginator import Page
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Project, Role
from annotator.services.companies import documents
from annotator.services.companies.documents import find_documents
from annotator.services.companies.lookup import find_companies
from annotator.services.corpus import attributes
from annotator.views.base import Request, action, page, paged, query_of, show
from extractor.text.company import securities_code

ROW_FIELDS = ("document", "company", "shown_company", "date", "shown_date")
CARRIED = ("source", "company", "lacking", "sort", "edit")  # What the form has no field for.


def _page_of(request: Request, project: Project, conditions: dict[str, Any]) -> Page:
    found = find_documents(project, **conditions)
    listed = paged(request, found.values_list("id", flat=True))  # Whole rows would be slow to sort.
    listed.object_list = found.filter(id__among=list(listed))
    documents.attach_companies(list(listed))
    documents.attach_openings(list(listed))
    return listed


def document_table(request: Request, project: Project, **conditions: Any) -> dict[str, Any]:
    found = find_documents(project, **conditions)
    return {
        "page": _page_of(request, project, conditions),
        "without_company": found.filter(company=None).count(),
        "without_date": found.filter(date=None).count(),
    }


@page(Role.VIEWER)
def document_list(request: Request, project: Project) -> HttpResponse:
    asked = request.GET.copy()
    asked["q"] = query_of(request)
    search = inputs.DocumentSearch(data=asked)
    if not search.is_valid():
        raise Http404
    given = search.validated_data
    edit = request.GET.get("edit", "1" if "lacking" in given else "")
    is_editing = project.allows(Role.OWNER) and edit == "1"
    return show(
        request,
        "documents/list.html",
        project,
        page=_page_of(request, project, {"sort": "id" if is_editing else "-date"} | given),
        given=given,
        is_editing=is_editing,
        is_narrowed=any(value for name, value in given.items() if name != "sort"),
        conditions=_removable_conditions(request, project, given),
        carried={name: request.GET[name] for name in CARRIED if request.GET.get(name)},
        attribute_choices=attributes.menus(project, given),
    )


def _removable_conditions(request: Request, project: Project, given: dict[str, Any]) -> list[tuple[str, str]]:
    """Those that the form does not show, each with the query that lacks it."""
    titles = {}
    if "source" in given:
        source = project.import_set.filter(pk=given["source"]).first()
        titles["source"] = source.name if source and project.allows(Role.OWNER) else _("One import")
    if "company" in given:
        company = find_companies(project).filter(pk=given["company"]).first()
        titles["company"] = company.name if company else _("A company that is gone")
    if "lacking" in given:
        lacking = {"company": _("No company"), "date": _("No date"), "either": _("No company or no date")}
        titles["lacking"] = lacking[given["lacking"]]
    found = []
    for name, title in titles.items():
        rest = request.GET.copy()
        rest.pop(name)
        rest.pop("page", None)
        found.append((title, rest.urlencode()))
    return found


@action(Role.OWNER)
def edit_documents(request: Request, project: Project) -> str:
    """Only what was typed over is saved, so an old tab undoes nothing."""
    companies = set(project.company_set.values_list("id", flat=True))
    changes = []
    for pk, company, shown_company, date, shown_date in zip(
        *map(request.POST.getlist, ROW_FIELDS), strict=False
    ):
        change: dict[str, Any] = {}
        if company != shown_company:
            change[_field_for(project, company)] = company
        if date != shown_date:
            change["date"] = date or None
        if change and (document := find_documents(project).filter(pk=inputs.Id().run_validation(pk)).first()):
            changes.append((document, inputs.checked(inputs.DocumentChange, change)))
    documents.edit_documents(project=project, changes=changes)
    message = _("Documents changed: %(count)s.") % {"count": len(changes)}
    if new := project.company_set.exclude(id__among=companies).order_by("id").values_list("name", flat=True):
        message += " " + _("New companies: %(names)s.") % {"names": ", ".join(new)}
    return message


def _field_for(project: Project, typed: str) -> str:
    """One box takes a name, a code or a customer number. Four digits may be either of the last two."""
    code = securities_code(typed)
    is_number = "\0" not in typed and documents.is_known_number(project, typed)
    if is_number and not (code and project.company_set.filter(code=code).exists()):
        return "number"
    return "code" if code else "company"
