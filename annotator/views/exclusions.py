"""Excluding a person's labels, and taking that back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.errors import translate
from annotator.models import Exclusion, Project, Role
from annotator.services.projects import exclusions
from annotator.views.base import Request, action, error_messages, page, show
from extractor.errors import InputError


@page(Role.OWNER)
def overview(request: Request, project: Project) -> HttpResponse:
    """The exclusions in force, and the effect of the one that is asked about."""
    standing = project.exclusion_set.select_related("person", "user").order_by("id")
    return show(
        request,
        "exclusions/overview.html",
        project,
        exclusions=[(each, exclusions.excluded_labels(each).count()) for each in standing],
        names=exclusions.names_in(project),
        **(_preview(request, project) if request.GET.get("user") else {}),
    )


def _preview(request: Request, project: Project) -> dict[str, object]:
    try:
        given = inputs.checked(inputs.NewExclusion, request.GET)
        person = exclusions.find_person(project, given["user"])
        since = exclusions.start_of(given["since"], request.user)
    except InputError as error:
        return {"error": translate(error)}
    except ValidationError as error:
        return {"error": " ".join(error_messages(error.detail))}
    return {
        "person": person,
        "since": given["since"],
        "effect": exclusions.effect(project, request.user, person, since),
        "replaces": project.exclusion_set.filter(person=person).exists(),
    }


@action(Role.OWNER)
def exclude(request: Request, project: Project) -> HttpResponse:
    given = inputs.checked(inputs.NewExclusion, request.POST)
    exclusion = exclusions.exclude(
        project=project,
        by=request.user,
        person=exclusions.find_person(project, given["user"]),
        since=exclusions.start_of(given["since"], request.user),
    )
    count = exclusions.excluded_labels(exclusion).count()
    message = _("Labels by %(name)s that no longer count: %(count)s.")
    messages.success(request, message % {"name": given["user"], "count": f"{count:,}"})
    return redirect("exclude", project.pk)


@action(Role.OWNER, Exclusion)
def take_back(request: Request, exclusion: Exclusion) -> str:
    count = exclusions.take_back(exclusion=exclusion, by=request.user)
    message = _("Labels by %(name)s that count again: %(count)s.")
    return message % {"name": exclusion.person.username, "count": f"{count:,}"}
