"""Audits. Verdicts come in through the labelling calls."""

from typing import Any

import orjson
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.api.downloads import CONTENT_TYPES, DownloadView
from annotator.api.shapes import Shaped, shaped
from annotator.models import Audit, Role
from annotator.services.audits.cause_verdicts import start_judging_causes
from annotator.services.audits.design import audit_design
from annotator.services.audits.draw import AuditPreview, draw_audit, preview_audit
from annotator.services.audits.release import ReleaseCounts, release_verdicts
from annotator.services.audits.report import AuditReport, JudgedSentence, audit_errors, audit_report
from annotator.services.audits.verdicts import discard_audit, finish_audit
from annotator.services.audits.workbook import audit_workbook


class AuditSerializer(Shaped, serializers.ModelSerializer):
    """With the fields of its report."""

    shape = AuditReport

    class Meta:
        model = Audit
        exclude = ["user", "final_report"]

    def to_representation(self, instance: Audit) -> dict[str, Any]:
        return super().to_representation(instance) | audit_report(instance)


class Audits(ProjectView, generics.ListAPIView):
    serializer_class = AuditSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Audit]:
        return self.project.audit_set.filter(is_discarded=False).order_by("-id")

    @extend_schema(request=inputs.NewAudit, responses={201: AuditSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(
            draw_audit(project=self.project, user=self.user, **self.checked(inputs.NewAudit)), 201
        )


class PreviewAudit(ProjectView):
    read_role = Role.REVIEWER

    @extend_schema(parameters=[inputs.NewAudit], responses=shaped(AuditPreview))
    def get(self, request: Request, pk: int) -> Response:
        given = inputs.checked(inputs.NewAudit, request.query_params)
        return Response(preview_audit(project=self.project, **given))


class AuditView(RowView):
    serializer_class = AuditSerializer
    table = Audit
    read_role = write_role = Role.REVIEWER


class AuditDetail(AuditView, generics.RetrieveAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Discard it. Its sentences return to labelling, and it leaves the list."""
        discard_audit(audit=self.row, user=self.user)
        return Response(status=204)


class FinishAudit(AuditView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        finish_audit(audit=self.row)
        return self.reply(self.row)


class ReleasedAuditSerializer(AuditSerializer):
    release = shaped(ReleaseCounts)()


class ReleaseAudit(AuditView):
    @extend_schema(request=None, responses=ReleasedAuditSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The reply's `release` counts the verdicts that the next retrain can use, and those that it cannot."""
        counts = release_verdicts(audit=self.row, user=self.user)
        return Response({**self.get_serializer(self.row).data, "release": counts})


class JudgeCauses(AuditView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Queue a finished audit's factors, to be served by `next/` with `audit` and `confirming`."""
        return self.reply(start_judging_causes(audit=self.row))


class AuditErrors(AuditView):
    @extend_schema(responses=shaped(JudgedSentence)(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return self.get_paginated_response(self.paginate_queryset(audit_errors(self.row)))


class AuditWorkbook(DownloadView):
    table = Audit

    @extend_schema(responses={(200, CONTENT_TYPES["xlsx"]): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        content = audit_workbook(self.row, self.user.time_zone)
        rows = 0 if self.row.is_open or self.row.is_withdrawn else audit_report(self.row)["reviewed"]
        return self.export([content], f"audit-{pk}.xlsx", rows=rows, with_names=True)


class AuditFile(DownloadView):
    """The report, with its strata or its companies."""

    table = Audit

    @extend_schema(responses={(200, CONTENT_TYPES["json"]): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        with timezone.override(self.user.time_zone):
            report = {**AuditSerializer(self.row).data, **audit_design(self.row)}
        return self.export(
            [orjson.dumps(report, option=orjson.OPT_INDENT_2)], f"audit-{pk}.json", with_names=True
        )
