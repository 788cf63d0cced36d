"""Searching sentences."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator.models import Project, Role
from annotator.services.corpus import attributes
from annotator.services.projects.settings import can_be_queued
from annotator.services.results import by_company, chips, ordering, search
from annotator.views.base import PAGE_SIZE, Request, page, paged, show
from annotator.views.search_form import ScopeForm, page_query

GROUPS_ON_A_PAGE = 20


class Link(NamedTuple):
    title: str
    query: str
    is_current: bool = False


@page(Role.VIEWER)
def sentences(request: Request, project: Project) -> HttpResponse:
    form = ScopeForm(request.GET, project=project)
    is_valid = form.is_valid()
    scope = form.scope()
    sort = request.GET["sort"] if request.GET.get("sort") in ordering.SORTS else ""
    group = "company" if request.GET.get("group") == "company" else ""
    if request.htmx:  # The page asks for the count by itself, where that takes a while.
        results = search.Results(project, request.user, scope)
        return HttpResponse(f"{len(by_company.Groups(results) if group else results):,}")

    size = GROUPS_ON_A_PAGE if group else PAGE_SIZE
    up_to = size * _page_number(request) + 1  # One more, to know whether a page follows.
    results = search.Results(project, request.user, scope, up_to, sort=sort)
    found = by_company.Groups(results, up_to) if group else results
    shown = paged(request, found if is_valid else [], size)
    return show(
        request,
        "search/sentences.html",
        project,
        form=ScopeForm(None, project=project, scope=scope) if is_valid else form,
        attribute_choices=attributes.menus(project, scope),
        scope=scope,
        sort=sort,
        group=group,
        page=shown,
        groups=[(each, _rest_of(each, scope, sort)) for each in shown] if group else [],
        is_uncounted=is_valid and not found.is_counted,
        extraction=results.extraction,
        conditions=urlencode({**scope, "sort": sort} if sort else scope, doseq=True),
        queued=_as_pairs(scope) if can_be_queued(scope) else [],
        **_links(project, form, sort, group),
    )


def _links(project: Project, form: ScopeForm, sort: str, group: str) -> dict[str, Any]:
    """To the searches that differ from this one in one thing."""
    scope = form.scope()

    def to(changed: search.Scope) -> str:
        return page_query(changed, sort=sort, group=group)

    sorts = {"": _("As imported"), ordering.NEWEST: _("Newest first"), ordering.OLDEST: _("Oldest first")}
    groups = {"": _("By sentence"), "company": _("By company")}
    return {
        "chips": [Link(chip.title, to(chip.others)) for chip in chips.in_force(project, scope)],
        "cleared": to({}),
        "candidates": [
            Link(chips.company_title(company), to({**scope, "company": company.pk}))
            for company in form.candidates
        ],
        "sorts": [
            Link(title, page_query(scope, sort=each, group=group), each == sort)
            for each, title in sorts.items()
        ],
        "groupings": [
            Link(title, page_query(scope, sort=sort, group=each), each == group)
            for each, title in groups.items()
        ],
    }


def _rest_of(group: by_company.Group, scope: search.Scope, sort: str) -> str:
    company = group["company_id"]
    return page_query({**scope, "company": company} if company else {**scope, "no_company": True}, sort=sort)


def _as_pairs(scope: search.Scope) -> list[tuple[str, object]]:
    return [
        (name, each)
        for name, value in scope.items()
        for each in (value if isinstance(value, list) else [value])
    ]


def _page_number(request: Request) -> int:
    number = request.GET.get("page", "")
    return max(1, int(number)) if number.isdecimal() and len(number) < 6 else 1
