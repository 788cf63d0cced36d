"""A project's members and invitations."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.models import Invitation, Membership
from annotator.services.accounts import invitations
from annotator.services.projects.members import change_member, remove_member
from annotator.web import links


class MemberSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username")
    can_download = serializers.BooleanField(source="allows_downloads")

    class Meta:
        model = Membership
        fields = ["id", "user", "role", "can_download"]


class Members(ProjectView, generics.ListAPIView):
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return self.project.membership_set.select_related("user").order_by("id")


class Member(RowView):
    serializer_class = MemberSerializer
    table = Membership

    @extend_schema(request=inputs.MemberChange)
    def patch(self, request: Request, pk: int) -> Response:
        """Give `role`, `can_download` or both."""
        change_member(membership=self.row, by=self.user, **self.checked(inputs.MemberChange))
        return self.reply(self.row)

    @extend_schema(parameters=[inputs.Removal])
    def delete(self, request: Request, pk: int) -> Response:
        """Their labels stay, and count unless they are excluded."""
        remove_member(
            membership=self.row, by=self.user, **inputs.checked(inputs.Removal, request.query_params)
        )
        return Response(status=204)


class InvitationSerializer(serializers.ModelSerializer):
    url = serializers.URLField(required=False, help_text="Given only once, when the invitation is made.")
    can_download = serializers.BooleanField(source="allows_downloads")

    class Meta:
        model = Invitation
        fields = ["id", "role", "can_download", "expires_at", "url"]


class Invitations(ProjectView, generics.ListAPIView):
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.open_invitations().filter(project=self.project).order_by("id")

    @extend_schema(request=inputs.RoleChoice, responses={201: InvitationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        invitation, path = invitations.invite(
            project=self.project, by=self.user, **self.checked(inputs.RoleChoice)
        )
        return Response(
            {**self.get_serializer(invitation).data, "url": links.shareable(request, path)}, status=201
        )


class InvitationDetail(RowView, generics.DestroyAPIView):
    serializer_class = InvitationSerializer
    table = Invitation

    def perform_destroy(self, instance: Any) -> None:
        invitations.revoke(invitation=instance, by=self.user)
