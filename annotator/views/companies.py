"""The list of companies, and correcting one."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Company, Project, Role
from annotator.services.companies import edit
from annotator.services.companies.attributes import edit_attributes, editable_attributes
from annotator.services.companies.documents import find_documents
from annotator.services.companies.listing import CompanyList, attach_attributes
from annotator.services.companies.lookup import find_companies
from annotator.services.corpus import attributes
from annotator.views.base import Request, action, page, paged, query_of, show

MERGE_CANDIDATES = 10


@page(Role.VIEWER)
def company_list(request: Request, project: Project) -> HttpResponse:
    asked = request.GET.copy()
    asked["q"] = query_of(request)
    search = inputs.CompanySearch(data=asked)
    if not search.is_valid():
        raise Http404
    given, companies = search.validated_data, CompanyList(project, request.user)
    found = paged(request, companies.ids(given))
    return show(
        request,
        "companies/list.html",
        project,
        page=found,
        companies=companies.rows(list(found)),
        query=given["q"],
        sort=given["sort"],
        is_narrowed=bool(given["q"] or attributes.conditions_in(given)),
        attribute_choices=attributes.menus(project, given),
        without_company=find_documents(project, lacking="company").count(),
    )


@page(Role.OWNER, Company)
def edit_company(request: Request, company: Company) -> HttpResponse:
    query = query_of(request)
    found = find_companies(company.project, query).exclude(pk=company.pk)
    others = list(found[:MERGE_CANDIDATES]) if query else []
    attach_attributes([company, *others])
    return show(
        request,
        "companies/edit.html",
        company.project,
        company=company,
        query=query,
        others=others,
        spellings=edit.other_spellings(company),
        attributes=editable_attributes(company),
    )


@action(Role.OWNER, Company)
def rename(request: Request, company: Company) -> str:
    edit.edit_company(company=company, **inputs.checked(inputs.CompanyName, request.POST))
    return _("The name, the code and the number have been saved.")


@action(Role.OWNER, Company)
def save_attributes(request: Request, company: Company) -> str:
    """Only what was typed over is saved, so an old tab undoes nothing."""
    rows = zip(*map(request.POST.getlist, ("name", "value", "shown")), strict=False)
    changed = {name: value for name, value, shown in rows if value != shown}
    values = inputs.checked(inputs.CompanyChange, {"attributes": changed})["attributes"]
    edit_attributes(company=company, values=values)
    return _("Attributes changed: %(count)s.") % {"count": len(changed)}


@action(Role.OWNER, Company)
def split(request: Request, company: Company) -> str:
    new = edit.split_company(company=company, user=request.user, **inputs.checked(inputs.Split, request.POST))
    return _("%(name)s is now a company of its own. Documents moved: %(count)s.") % {
        "name": new.name,
        "count": new.document_set.count(),
    }


@action(Role.OWNER, Company)
def merge(request: Request, company: Company) -> HttpResponse:
    into = get_object_or_404(
        find_companies(company.project), pk=inputs.checked(inputs.Merge, request.POST)["into"]
    )
    edit.merge_companies(company=company, into=into, user=request.user)
    messages.success(
        request, _("%(name)s is now part of %(other)s.") % {"name": company.name, "other": into.name}
    )
    return redirect("companies", into.project_id)
