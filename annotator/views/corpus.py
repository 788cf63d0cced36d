"""Searching sentences, and tidying companies."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Company, Project, Role
from annotator.selectors import search
from annotator.services import companies, erasing
from annotator.views.base import PAGE_SIZE, Request, action, page, paged, query_of, show
from annotator.views.scope import ScopeForm

MERGE_CANDIDATES = 10


@page(Role.REVIEWER)
def sentences(request: Request, project: Project) -> HttpResponse:
    form = ScopeForm(request.GET, project=project)
    scope = form.scope() if form.is_valid() else None
    if request.htmx:  # The page asks for the count by itself, where that takes a while.
        return HttpResponse(f"{len(search.Results(project, request.user, scope or {})):,}")
    number = request.GET.get("page", "")
    up_to = PAGE_SIZE * (int(number) if number.isdecimal() and len(number) < 6 else 1) + 1
    found = None if scope is None else search.Results(project, request.user, scope, up_to)
    return show(
        request,
        "corpus/sentences.html",
        project,
        form=form,
        scope=scope,
        is_uncounted=found is not None and not found.is_counted,
        conditions=urlencode(scope or {}),
        is_detailed=bool(form.errors or (scope or {}).keys() - {"q", "factors", "extraction"}),
        page=paged(request, [] if found is None else found),
        extraction=None if found is None else found.extraction,
    )


@page(Role.REVIEWER)
def company_list(request: Request, project: Project) -> HttpResponse:
    query = query_of(request)
    found = paged(request, search.companies(project, query))
    search.count_documents(project, list(found))
    return show(request, "corpus/companies.html", project, page=found, query=query)


@page(Role.OWNER, Company)
def edit_company(request: Request, company: Company) -> HttpResponse:
    query = query_of(request)
    others = (
        search.companies(company.project, query).exclude(pk=company.pk)[:MERGE_CANDIDATES] if query else []
    )
    return show(
        request, "corpus/edit_company.html", company.project, company=company, query=query, others=others
    )


@action(Role.OWNER, Company)
def rename(request: Request, company: Company) -> str:
    companies.rename(company=company, **inputs.checked(inputs.CompanyName, request.POST))
    return _("The company has been renamed.")


@action(Role.OWNER, Company)
def merge(request: Request, company: Company) -> HttpResponse:
    into = get_object_or_404(
        company.project.company_set, pk=inputs.checked(inputs.Merge, request.POST)["into"]
    )
    companies.merge(company=company, into=into, user=request.user)
    messages.success(
        request, _("%(name)s is now part of %(other)s.") % {"name": company.name, "other": into.name}
    )
    return redirect("companies", into.project_id)


@page(Role.OWNER, Company)
def confirm_erasure(request: Request, target: Company) -> HttpResponse:
    context = {
        "target": target,
        "impact": erasing.impact(target),
        "action": "erase-company",
        "back": "companies",
    }
    return show(request, "imports/erase.html", target.project, **context)


@action(Role.OWNER, Company)
def erase(request: Request, target: Company) -> HttpResponse:
    erasing.erase_company(target=target, user=request.user)
    messages.success(request, _("%(name)s is being erased.") % {"name": target.name})
    return redirect("companies", target.project_id)
