"""What pages share: fetching and authorising their subject, and turning a refusal into a message."""

import functools
import re
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from rest_framework.exceptions import ValidationError

from annotator import access
from annotator.errors import NotFound, translate
from annotator.models import Project, Role, User
from annotator.web import links
from extractor.errors import InputError

PAGE_SIZE = 50


class Request(HttpRequest):
    """A request that is known to come from someone who is signed in."""

    user: User
    htmx: Any


Decorator = Callable[[Callable[..., Any]], Callable[..., HttpResponseBase]]


def page(role: Role | None, table: type[Model] = Project) -> Decorator:
    """The view gets the project, or the row of `table`, in place of its id."""

    def decorate(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
        @functools.wraps(view)
        def authorised(request: Request, pk: int) -> HttpResponseBase:
            subject: Model
            if table is Project:
                subject = access.get_project(request.user, pk, role)
            else:
                subject = access.get_in_project(table, request.user, pk, role)
            try:
                return view(request, subject)
            except NotFound as error:
                raise Http404 from error

        return authorised

    return decorate


def action(role: Role, table: type[Model] = Project) -> Decorator:
    """A POST that returns a response, or else a message (or None) to show on the page that it came from."""
    return lambda view: require_POST(page(role, table)(with_messages(view)))


def with_messages(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
    """Show a refusal, or the text that the view returns, as a message on the page that the request came from."""

    @functools.wraps(view)
    def wrapped(request: Request, *subject: Any, **ids: int) -> HttpResponseBase:
        try:
            outcome = view(request, *subject, **ids)
        except InputError as error:
            messages.error(request, translate(error))
        except ValidationError as error:
            messages.error(request, " ".join(error_messages(error.detail)))
        else:
            if isinstance(outcome, HttpResponseBase):
                return outcome
            if outcome:
                messages.success(request, outcome)
        if request.htmx:
            return HttpResponseClientRefresh()
        return redirect(links.origin(request))

    return wrapped


def error_messages(detail: Any) -> list[str]:
    """Every message in the nested `detail` of a `ValidationError`."""
    if isinstance(detail, str):
        return [detail]
    parts = detail.values() if isinstance(detail, dict) else detail
    return [message for part in parts for message in error_messages(part)]


def show(request: Request, template: str, project: Project, **context: Any) -> HttpResponse:
    roles = {
        "is_owner": project.allows(Role.OWNER),
        "is_reviewer": project.allows(Role.REVIEWER),
        "can_label": project.allows(Role.ANNOTATOR),
        "can_read_results": project.allows(Role.VIEWER),
    }
    return render(request, template, {"project": project, **roles, **context})


def paged(request: Request, rows: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def query_of(request: Request) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def answered_ids(request: Request) -> list[int]:
    """The sentences that answers.js wants drawn again, now that their answers are stored."""
    return [int(pk) for pk in re.findall(r"[0-9]{1,18}", request.GET.get("answered", ""))]
