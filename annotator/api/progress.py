"""How the models are getting on, and the labels that they doubt."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, ProjectView, accepted
from annotator.api.search import SentenceSerializer
from annotator.models import Job, Role
from annotator.services.learning import schedule
from annotator.services.learning.reports import open_disputes


class Progress(ProjectView):
    """The learning curve, and the current model's precision and recall at each threshold."""

    read_role = write_role = Role.REVIEWER

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        job = self.project.job_set.done().newest(Job.Kind.ASSESS)
        return Response(job.result if job else {})

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(schedule.start_assessment(project=self.project, user=self.user))


class DisputeSerializer(serializers.Serializer):
    sentence = SentenceSerializer()
    suggestion = serializers.CharField()
    confidence = serializers.FloatField()


class Disputes(ProjectView, generics.ListAPIView):
    """The labels that out-of-fold models confidently dispute."""

    serializer_class = DisputeSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return open_disputes(self.project, self.user)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(schedule.start_label_check(project=self.project, user=self.user))
