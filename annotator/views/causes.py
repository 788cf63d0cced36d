"""Confirming causes, finding an extraction's, and choosing the model that finds them."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Project, Role
from annotator.services.extractions.start import start_finding_causes
from annotator.services.labelling import confirmations
from annotator.services.learning import cause_models
from annotator.services.projects.guidelines import standard_guideline
from annotator.services.results import scores
from annotator.views.base import Request, action, page
from annotator.views.labelling import show_screen


def show_cause_screen(
    request: Request, project: Project, *, done: int, scope: dict[str, Any], **context: Any
) -> HttpResponse:
    return show_screen(
        request,
        project,
        done=done,
        scope={**scope, "confirming": True},
        template="causes/screen.html",
        answers="confirmations",
        guideline=standard_guideline("causes"),
        **context,
    )


@page(Role.ANNOTATOR)
def screen(request: Request, project: Project) -> HttpResponse:
    extraction = scores.finished_extractions(project).first()
    return show_cause_screen(
        request,
        project,
        done=confirmations.current_of(project, request.user).count(),
        scope={},
        lacks_causes=not (extraction and extraction.cause_import_ids),
    )


@action(Role.REVIEWER)
def find(request: Request, project: Project) -> None:
    chosen = inputs.checked(inputs.CauseSearch, request.POST)["extraction"]
    extraction = chosen and get_object_or_404(scores.finished_extractions(project), pk=chosen)
    start_finding_causes(project=project, user=request.user, extraction=extraction)


@action(Role.OWNER)
def train(request: Request, project: Project) -> str:
    cause_models.retrain(project=project, user=request.user)
    return _("Training has started. Labelling can go on meanwhile.")


@action(Role.OWNER)
def pin(request: Request, project: Project) -> str:
    given = inputs.checked(inputs.CauseModelChoice, request.POST.dict())
    model = given["model"] and get_object_or_404(cause_models.all_of(project), pk=given["model"])
    cause_models.pin(project=project, model=model, is_pinned=given["pinned"])
    if not given["pinned"]:
        return _("No cause model is pinned. The next one that passes its test takes over.")
    return _("The cause model is pinned. Extractions keep their causes until you find them again.")
