"""Projects, with their members, invitations and log."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import access, inputs, links
from annotator.api.base import ProjectView, RowView, View
from annotator.models import Event, Invitation, Membership, Project, Role
from annotator.selectors import standing
from annotator.services import accounts, deleting, projects


class ProjectSerializer(serializers.ModelSerializer):
    role = serializers.ChoiceField(Role.choices, read_only=True)
    scope = inputs.ScopeField(required=False)

    class Meta:
        model = Project
        read_only_fields = ["model", "model_pinned"]
        fields = ["id", "role", *projects.SETTINGS, *read_only_fields]


class Projects(View, generics.ListAPIView):
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return access.projects_of(self.user).order_by("id")

    def post(self, request: Request) -> Response:
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        sent = {name: value for name, value in given.validated_data.items() if name in request.data}
        return self.reply(projects.create(owner=self.user, **sent), 201)


class ProjectDetail(ProjectView):
    serializer_class = ProjectSerializer
    read_role = Role.ANNOTATOR

    def get(self, request: Request, pk: int) -> Response:
        return self.reply(self.project)

    def patch(self, request: Request, pk: int) -> Response:
        given = self.get_serializer(data=request.data, partial=True)
        given.is_valid(raise_exception=True)
        projects.update(project=self.project, user=self.user, **given.validated_data)
        return self.reply(self.project)


class DeleteProject(ProjectView):
    """Give its name to confirm. It is gone at once, and a worker then removes its rows and files."""

    @extend_schema(request=inputs.Name, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        deleting.delete_project(project=self.project, user=self.user, **self.checked(inputs.Name))
        return Response(status=204)


class Overview(ProjectView):
    """Where the project stands, and the next step."""

    read_role = Role.ANNOTATOR

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        found = standing.overview(self.project, self.user)
        if not self.project.allows(Role.REVIEWER):
            del found["labels"]  # A count of each label would give a blind answer away as it arrives.
        return Response(found | {name: found[name] and found[name].pk for name in ("extraction", "audit")})


class Guideline(ProjectView):
    serializer_class = type(inline_serializer("Guideline", {"markdown": serializers.CharField()}))
    read_role = Role.ANNOTATOR

    def get(self, request: Request, pk: int) -> Response:
        return self.reply({"markdown": projects.guideline(self.project)})


class MemberSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username")

    class Meta:
        model = Membership
        fields = ["id", "user", "role"]


class Members(ProjectView, generics.ListAPIView):
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return self.project.membership_set.select_related("user").order_by("id")


class Member(RowView, generics.DestroyAPIView):
    serializer_class = MemberSerializer
    table = Membership

    @extend_schema(request=inputs.RoleChoice)
    def patch(self, request: Request, pk: int) -> Response:
        projects.change_role(membership=self.row, by=self.user, **self.checked(inputs.RoleChoice))
        return self.reply(self.row)

    def perform_destroy(self, instance: Any) -> None:
        projects.remove_member(membership=instance, by=self.user)


class InvitationSerializer(serializers.ModelSerializer):
    url = serializers.URLField(required=False, help_text="Given only once, when the invitation is made.")

    class Meta:
        model = Invitation
        fields = ["id", "role", "expires_at", "url"]


class Invitations(ProjectView, generics.ListAPIView):
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return accounts.open_invitations().filter(project=self.project).order_by("id")

    @extend_schema(request=inputs.RoleChoice)
    def post(self, request: Request, pk: int) -> Response:
        invitation, path = accounts.invite(
            project=self.project, by=self.user, **self.checked(inputs.RoleChoice)
        )
        return Response(
            {**self.get_serializer(invitation).data, "url": links.shareable(request, path)}, status=201
        )


class InvitationDetail(RowView, generics.DestroyAPIView):
    serializer_class = InvitationSerializer
    table = Invitation

    def perform_destroy(self, instance: Any) -> None:
        accounts.revoke(invitation=instance, by=self.user)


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
