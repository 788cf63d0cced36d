"""Following and cancelling jobs."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, ProjectView, RowView
from annotator.models import Job, Role
from annotator.services.jobs import runner


class Jobs(ProjectView, generics.ListAPIView):
    serializer_class = JobSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Job]:
        return self.project.job_set.order_by("-id")


class JobDetail(RowView, generics.RetrieveAPIView):
    serializer_class = JobSerializer
    table = Job
    read_role = Role.REVIEWER


class CancelJob(RowView):
    serializer_class = JobSerializer
    table = Job

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        runner.cancel(job=self.row)
        return self.reply(self.row)
