"""Re-checks: their list, making one from a search, and their screen."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.errors import translate
from annotator.models import Project, Recheck, Role
from annotator.services.labelling import rechecks
from annotator.services.results import chips
from annotator.views.base import Request, action, error_messages, page, paged, show
from annotator.views.labelling import show_screen
from extractor.errors import InputError


@page(Role.ANNOTATOR)
def recheck_list(request: Request, project: Project) -> HttpResponse:
    listed = project.recheck_set.order_by("-id")
    shown = paged(request, listed if project.allows(Role.REVIEWER) else listed.filter(closed_at=None), 20)
    waiting = rechecks.waiting_for(project, request.user)
    rows = [(each, rechecks.progress(project, request.user, each), waiting.get(each.pk, 0)) for each in shown]
    return show(request, "rechecks/list.html", project, page=shown, rechecks=rows)


@page(Role.REVIEWER)
def new(request: Request, project: Project) -> HttpResponse:
    try:
        context = _draft(request, project)
    except InputError as error:
        context = {"error": translate(error)}
    except ValidationError as error:
        context = {"error": " ".join(error_messages(error.detail))}
    return show(request, "rechecks/new.html", project, **context)


def _draft(request: Request, project: Project) -> dict[str, Any]:
    scope = inputs.checked(inputs.Scope, request.GET)
    version = inputs.checked(inputs.OlderLabels, request.GET)["before_guideline"]
    return {
        "count": len(rechecks.sentences_for(project, request.user, scope, version)),
        "scope": scope,
        "conditions": [chip.title for chip in chips.in_force(project, scope)],
        "before_guideline": version,
    }


@action(Role.REVIEWER)
def create(request: Request, project: Project) -> HttpResponse:
    """The search is in the address, as it was on the form's page."""
    given = inputs.checked(inputs.NewRecheck, request.POST) | {
        "scope": inputs.checked(inputs.Scope, request.GET)
    }
    recheck = rechecks.create(project=project, user=request.user, **given)
    size = rechecks.items_of(recheck).count()
    messages.success(
        request, _("Sentences that now wait to be labelled again: %(count)s.") % {"count": f"{size:,}"}
    )
    return redirect("rechecks", project.pk)


@page(Role.REVIEWER, Recheck)
def detail(request: Request, recheck: Recheck) -> HttpResponse:
    project = recheck.project
    return show(
        request,
        "rechecks/detail.html",
        project,
        recheck=recheck,
        progress=rechecks.progress(project, request.user, recheck),
        waiting=rechecks.waiting_for(project, request.user).get(recheck.pk, 0),
        page=paged(request, rechecks.changed_items(project, request.user, recheck)),
    )


@page(Role.ANNOTATOR, Recheck)
def screen(request: Request, recheck: Recheck) -> HttpResponse:
    return show_screen(
        request,
        recheck.project,
        done=rechecks.items_of(recheck).filter(label__user=request.user).count(),
        scope={"recheck": recheck.pk},
        template="rechecks/screen.html",
        recheck=recheck,
    )


@action(Role.REVIEWER, Recheck)
def close(request: Request, recheck: Recheck) -> str:
    rechecks.close(recheck=recheck)
    return _("The re-check is closed. The labels that were given in it stay.")
