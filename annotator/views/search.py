"""Searching sentences."""

from urllib.parse import urlencode

from django.http import HttpResponse

from annotator.models import Project, Role
from annotator.services.projects.settings import can_be_queued
from annotator.services.results import search
from annotator.views.base import PAGE_SIZE, Request, page, paged, show
from annotator.views.search_form import ScopeForm, kept_conditions


@page(Role.REVIEWER)
def sentences(request: Request, project: Project) -> HttpResponse:
    form = ScopeForm(request.GET, project=project)
    scope = form.scope() if form.is_valid() else None
    if request.htmx:  # The page asks for the count by itself, where that takes a while.
        return HttpResponse(f"{len(search.Results(project, request.user, scope or {})):,}")
    up_to = PAGE_SIZE * _page_number(request) + 1  # One more, to know whether a page follows.
    found = None if scope is None else search.Results(project, request.user, scope, up_to)
    return show(
        request,
        "search/sentences.html",
        project,
        form=form,
        scope=scope,
        is_uncounted=found is not None and not found.is_counted,
        conditions=urlencode(scope or {}),
        is_detailed=bool(
            form.errors or (scope or {}).keys() - {"q", "factors", "extracted", "extraction", "document"}
        ),
        kept=kept_conditions(project, scope or {}),
        can_be_queued=bool(scope) and can_be_queued(scope or {}),
        page=paged(request, [] if found is None else found),
        extraction=None if found is None else found.extraction,
    )


def _page_number(request: Request) -> int:
    number = request.GET.get("page", "")
    return int(number) if number.isdecimal() and len(number) < 6 else 1
