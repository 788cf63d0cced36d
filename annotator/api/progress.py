"""How the models are getting on, and the labels that they doubt."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, ProjectView, accepted
from annotator.api.search import SentenceSerializer
from annotator.api.shapes import shaped
from annotator.models import Role
from annotator.services.jobs.payloads import AssessResult
from annotator.services.learning import assessment, schedule
from annotator.services.learning.reports import open_disputes


class Progress(ProjectView):
    """The learning curve, the model's precision and recall at each threshold, and the models side by side.

    `is_current` is false once labels, models, filters or the threshold have changed. POST measures again.
    Before the first measurement, the reply is empty.
    """

    read_role = write_role = Role.REVIEWER

    @extend_schema(
        responses=shaped(AssessResult, is_whole=False, is_current=serializers.BooleanField(required=False))
    )
    def get(self, request: Request, pk: int) -> Response:
        job = assessment.latest(self.project)
        return Response(job.result | {"is_current": assessment.is_current(self.project, job)} if job else {})

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(schedule.start_assessment(project=self.project, user=self.user))


class DisputeSerializer(serializers.Serializer):
    sentence = SentenceSerializer()
    suggestion = serializers.CharField()
    confidence = serializers.FloatField()
    is_validation = serializers.BooleanField(help_text="Judge these without looking at the suggestion.")


class Disputes(ProjectView, generics.ListAPIView):
    """The labels that out-of-fold models confidently dispute."""

    serializer_class = DisputeSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return open_disputes(self.project, self.user)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(schedule.start_label_check(project=self.project, user=self.user))
