"""Audits. Verdicts come in through the labelling calls."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.models import Audit, Role
from annotator.services import audits, extractions


class AuditSerializer(serializers.ModelSerializer):
    class Meta:
        model = Audit
        exclude = ["user"]

    def to_representation(self, instance: Audit) -> dict[str, Any]:
        return super().to_representation(instance) | audits.report(instance)


class Audits(ProjectView, generics.ListAPIView):
    serializer_class = AuditSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Audit]:
        return self.project.audit_set.order_by("-id")

    @extend_schema(request=inputs.NewAudit)
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.NewAudit)
        chosen = given["extraction"] and get_object_or_404(
            extractions.finished(self.project), pk=given["extraction"]
        )
        return self.reply(
            audits.draw(project=self.project, user=self.user, size=given["size"], extraction=chosen), 201
        )


class AuditDetail(RowView, generics.RetrieveAPIView):
    serializer_class = AuditSerializer
    table = Audit
    read_role = Role.REVIEWER
