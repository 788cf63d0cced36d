"""What pages share: fetching and authorising their subject, and turning a refusal into a message."""

import functools
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from rest_framework.exceptions import ValidationError

from annotator import access
from annotator.errors import explain
from annotator.models import Project, Role, User
from extractor.errors import InputError

PAGE_SIZE = 50


class Request(HttpRequest):
    """A request that is known to come from someone who is signed in."""

    user: User
    htmx: Any


Decorator = Callable[[Callable[..., Any]], Callable[..., HttpResponseBase]]


def page(role: Role, table: type[Model] = Project) -> Decorator:
    """The view gets the project, or the row of `table`, in place of its id."""

    def decorate(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
        @functools.wraps(view)
        def authorised(request: Request, pk: int) -> HttpResponseBase:
            if table is Project:
                return view(request, access.get_project(request.user, pk, role))
            return view(request, access.get_in_project(table, request.user, pk, role))

        return authorised

    return decorate


def action(role: Role, table: type[Model] = Project) -> Decorator:
    """A POST that returns a response, or else a message (or None) to show on the page that it came from."""
    return lambda view: require_POST(page(role, table)(reporting(view)))


def reporting(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
    @functools.wraps(view)
    def reported(request: Request, *subject: Any, **ids: int) -> HttpResponseBase:
        try:
            outcome = view(request, *subject, **ids)
        except InputError as error:
            messages.error(request, explain(error))
        except ValidationError as error:
            messages.error(request, " ".join(complaints(error.detail)))
        else:
            if isinstance(outcome, HttpResponseBase):
                return outcome
            if outcome:
                messages.success(request, outcome)
        if request.htmx:
            return HttpResponseClientRefresh()
        origin = request.headers.get("Referer", "")
        return redirect(origin if url_has_allowed_host_and_scheme(origin, request.get_host()) else "projects")

    return reported


def complaints(detail: Any) -> list[str]:
    if isinstance(detail, str):
        return [detail]
    return [
        text
        for part in (detail.values() if isinstance(detail, dict) else detail)
        for text in complaints(part)
    ]


def show(request: Request, template: str, project: Project, **context: Any) -> HttpResponse:
    roles = {"is_owner": project.allows(Role.OWNER), "is_reviewer": project.allows(Role.REVIEWER)}
    return render(request, template, {"project": project, **roles, **context})


def paged(request: Request, rows: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def query_of(request: Request) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]
