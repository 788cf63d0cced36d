"""Projects, with their overview and log."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import access, inputs
from annotator.api.base import ProjectView, View
from annotator.api.shapes import shaped
from annotator.models import Event, Project, Role
from annotator.services.erasure.project import delete_project
from annotator.services.projects.overview import Counts, project_overview
from annotator.services.projects.settings import ALL_SETTINGS, create_project, update_project

VIEWERS_FIELDS = ["id", "name", "role", "can_download"]


class ProjectSerializer(serializers.ModelSerializer):
    """A viewer gets only `id`, `name`, `role` and `can_download`."""

    role = serializers.ChoiceField(Role.choices, read_only=True)
    can_download = serializers.BooleanField(read_only=True)
    scope = inputs.ScopeField(required=False)

    class Meta:
        model = Project
        read_only_fields = [
            "guideline_version",
            "model",
            "model_pinned",
            "former_threshold",
            "threshold_changed_at",
            "cause_model",
            "cause_model_pinned",
        ]
        fields = ["id", "role", "can_download", *ALL_SETTINGS, *read_only_fields]

    def to_representation(self, project: Project) -> dict[str, Any]:
        whole = super().to_representation(project)
        return whole if project.allows(Role.ANNOTATOR) else {name: whole[name] for name in VIEWERS_FIELDS}


class Projects(View, generics.ListAPIView):
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return access.projects_of(self.user).order_by("id")

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        sent = {name: value for name, value in given.validated_data.items() if name in request.data}
        return self.reply(create_project(owner=self.user, **sent), 201)


class ProjectDetail(ProjectView):
    serializer_class = ProjectSerializer
    read_role = access.ANY_ROLE

    def get(self, request: Request, pk: int) -> Response:
        return self.reply(self.project)

    def patch(self, request: Request, pk: int) -> Response:
        given = self.get_serializer(data=request.data, partial=True)
        given.is_valid(raise_exception=True)
        update_project(project=self.project, user=self.user, **given.validated_data)
        return self.reply(self.project)


class DeleteProject(ProjectView):
    """Give its name to confirm. It is gone at once, and a worker then removes its rows and files."""

    @extend_schema(request=inputs.Name, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        delete_project(project=self.project, user=self.user, **self.checked(inputs.Name))
        return Response(status=204)


OVERVIEW = shaped(
    Counts,
    extraction=serializers.IntegerField(allow_null=True, help_text="The id of the newest."),
    audit=serializers.IntegerField(allow_null=True, help_text="The id of the newest."),
    labels=serializers.DictField(
        child=serializers.IntegerField(), required=False, help_text="For reviewers."
    ),
)


class Overview(ProjectView):
    """Where the project stands, and the next step."""

    read_role = Role.ANNOTATOR

    @extend_schema(responses=OVERVIEW)
    def get(self, request: Request, pk: int) -> Response:
        found = project_overview(self.project, self.user)
        extraction, audit = found["extraction"], found["audit"]
        reply = {**found, "extraction": extraction and extraction.pk, "audit": audit and audit.pk}
        if not self.project.allows(Role.REVIEWER):
            del reply["labels"]
        return Response(reply)


class EventSerializer(serializers.ModelSerializer):
    user = serializers.CharField(
        source="user_name", allow_blank=True, help_text="Blank for a command on the server."
    )

    class Meta:
        model = Event
        fields = ["id", "created_at", "project", "project_name", "user", "action", "subject", "details"]


class Events(ProjectView, generics.ListAPIView):
    serializer_class = EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return self.project.event_set.order_by("-id")
