"""A project's guideline, and its versions."""

from typing import TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView
from annotator.api.shapes import shaped
from annotator.models import Role
from annotator.services.projects import guidelines
from annotator.services.projects.text_changes import Change


class GuidelineText(TypedDict):
    markdown: str
    version: int
    changes: list[Change]


class GuidelineChanges(TypedDict):
    changes: list[Change]


class Guideline(ProjectView):
    """Its text, and what changed from the version before. To make a version, PATCH the project's `guideline`."""

    read_role = Role.ANNOTATOR

    @extend_schema(parameters=[inputs.GuidelineChoice], responses=shaped(GuidelineText))
    def get(self, request: Request, pk: int) -> Response:
        project = self.project
        number = inputs.checked(inputs.GuidelineChoice, request.query_params).get(
            "version", project.guideline_version
        )
        text = guidelines.text_of(project, number)
        return Response(
            GuidelineText(
                markdown=text, version=number, changes=guidelines.changes(project, number - 1, number)
            )
        )


class GuidelineVersions(ProjectView):
    """Newest first, each with how many labels were given under it, and before it."""

    read_role = Role.ANNOTATOR
    pagination_class = None

    @extend_schema(responses=shaped(guidelines.Version)(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return Response(guidelines.versions(self.project))


class GuidelinePreview(ProjectView):
    """What saving this text would change. It saves nothing."""

    @extend_schema(request=inputs.GuidelineDraft, responses=shaped(GuidelineChanges))
    def post(self, request: Request, pk: int) -> Response:
        text = self.checked(inputs.GuidelineDraft)["guideline"]
        return Response(GuidelineChanges(changes=guidelines.draft_changes(self.project, text)))
