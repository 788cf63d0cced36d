"""The list of companies, a company's page, and correcting one."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Company, Project, Role
from annotator.services.companies import edit, keywords
from annotator.services.companies.documents import find_documents
from annotator.services.companies.lookup import count_documents, find_companies
from annotator.services.results import scores, timeline
from annotator.views.base import Request, action, page, paged, query_of, show

MERGE_CANDIDATES = 10


@page(Role.REVIEWER)
def company_list(request: Request, project: Project) -> HttpResponse:
    query = query_of(request)
    found = paged(request, find_companies(project, query))
    count_documents(project, list(found))
    return show(
        request,
        "companies/list.html",
        project,
        page=found,
        query=query,
        without_company=find_documents(project, lacking="company").count(),
    )


@page(Role.OWNER, Company)
def edit_company(request: Request, company: Company) -> HttpResponse:
    query = query_of(request)
    others = find_companies(company.project, query).exclude(pk=company.pk)[:MERGE_CANDIDATES] if query else []
    return show(
        request,
        "companies/edit.html",
        company.project,
        company=company,
        query=query,
        others=others,
        spellings=edit.other_spellings(company),
    )


@action(Role.OWNER, Company)
def rename(request: Request, company: Company) -> str:
    edit.edit_company(company=company, **inputs.checked(inputs.CompanyName, request.POST))
    return _("The name and the code have been saved.")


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


TIMELINE_PAGE = 12
SHOWN_KEYWORDS = 20


@page(Role.REVIEWER, Company)
def company(request: Request, shown: Company) -> HttpResponse:
    documents = paged(request, timeline.documents_of(shown), TIMELINE_PAGE)
    timeline.attach_factors(shown.project, request.user, list(documents))
    return show(
        request,
        "companies/detail.html",
        shown.project,
        company=shown,
        page=documents,
        keywords=_longest(shown.keywords or [])[:SHOWN_KEYWORDS],
        is_waiting=keywords.request_for(shown),
        extraction=scores.finished_extractions(shown.project).first(),
    )


def _longest(words: list[str]) -> list[str]:
    """Without those that are part of another."""
    return [word for word in words if not any(word in other for other in words if other != word)]
