"""The guideline with its versions, and the editor's preview."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.errors import NotFound
from annotator.models import Project, Role
from annotator.services.projects import guidelines
from annotator.views.base import Request, error_messages, page, show
from annotator.web.sent_forms import changes_nothing


@page(Role.ANNOTATOR)
def guideline(request: Request, project: Project) -> HttpResponse:
    try:
        number = inputs.checked(inputs.GuidelineChoice, request.GET).get("version", project.guideline_version)
    except ValidationError as error:
        raise NotFound from error
    return show(
        request,
        "guidelines/versions.html",
        project,
        number=number,
        text=guidelines.text_of(project, number),
        changes=guidelines.changes(project, number - 1, number),
        versions=guidelines.versions(project),
    )


@changes_nothing
@require_POST
@page(Role.OWNER)
def preview(request: Request, project: Project) -> HttpResponse:
    try:
        text = inputs.checked(inputs.GuidelineDraft, request.POST)["guideline"]
    except ValidationError as error:
        return show(request, "guidelines/_preview.html", project, errors=error_messages(error.detail))
    return show(
        request,
        "guidelines/_preview.html",
        project,
        text=text or guidelines.standard_guideline(),
        changes=guidelines.draft_changes(project, text),
    )
