"""Audits. Verdicts come in through the labelling calls."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.api.downloads import CONTENT_TYPES, DownloadView, download
from annotator.models import Audit, Role
from annotator.services.audits.draw import draw_audit, preview_audit
from annotator.services.audits.report import audit_errors, audit_report
from annotator.services.audits.verdicts import finish_audit, release_verdicts
from annotator.services.audits.workbook import audit_workbook


class AuditSerializer(serializers.ModelSerializer):
    """With the fields of its report."""

    class Meta:
        model = Audit
        exclude = ["user", "final_report"]

    def to_representation(self, instance: Audit) -> dict[str, Any]:
        return super().to_representation(instance) | audit_report(instance)


class Audits(ProjectView, generics.ListAPIView):
    serializer_class = AuditSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Audit]:
        return self.project.audit_set.order_by("-id")

    @extend_schema(request=inputs.NewAudit)
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(
            draw_audit(project=self.project, user=self.user, **self.checked(inputs.NewAudit)), 201
        )


class AuditPreview(ProjectView):
    read_role = Role.REVIEWER

    @extend_schema(parameters=[inputs.NewAudit], responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        given = inputs.checked(inputs.NewAudit, request.query_params)
        return Response(preview_audit(project=self.project, **given))


class AuditView(RowView):
    serializer_class = AuditSerializer
    table = Audit
    read_role = write_role = Role.REVIEWER


class AuditDetail(AuditView, generics.RetrieveAPIView):
    pass


class FinishAudit(AuditView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        finish_audit(audit=self.row)
        return self.reply(self.row)


class ReleaseAudit(AuditView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        release_verdicts(audit=self.row)
        return self.reply(self.row)


class AuditErrors(AuditView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return self.get_paginated_response(self.paginate_queryset(audit_errors(self.row)))


class AuditWorkbook(DownloadView):
    table = Audit

    @extend_schema(responses={(200, CONTENT_TYPES["xlsx"]): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        return download([audit_workbook(self.row)], f"audit-{pk}.xlsx")
