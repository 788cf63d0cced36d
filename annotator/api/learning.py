"""Models, the ways to train them, and jobs."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, RowView, View, accepted
from annotator.api.corpus import SentenceSerializer
from annotator.api.downloads import CONTENT_TYPES, DownloadView, download
from annotator.api.projects import ProjectSerializer
from annotator.models import Job, Role, TrainedModel
from annotator.selectors import standing
from annotator.services import jobs, learning, model_store


class Methods(View):
    pagination_class = None

    @extend_schema(
        responses=inline_serializer(
            "Method", {"name": serializers.CharField(), "summary": serializers.CharField()}, many=True
        )
    )
    def get(self, request: Request) -> Response:
        return Response(
            [{"name": name, "summary": method.summary} for name, method in learning.METHODS.items()]
        )


class TrainedModelSerializer(serializers.ModelSerializer):
    can_extract = serializers.BooleanField()

    class Meta:
        model = TrainedModel
        exclude = ["project", "user", "folder_name"]


class Models(ProjectView, generics.ListAPIView):
    serializer_class = TrainedModelSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return self.project.trainedmodel_set.order_by("-number")

    @extend_schema(request=inputs.Training, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Train on the labels. With no method, the reply is the ensemble's job, and ELMo-LSTM's follows it."""
        return accepted(
            learning.retrain(project=self.project, user=self.user, **self.checked(inputs.Training))[0]
        )


class AutomaticModels(ProjectView):
    @extend_schema(request=inputs.AutomaticTraining, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.AutomaticTraining)
        return accepted(learning.train_automatically(project=self.project, user=self.user, **given))


class PinnedModel(ProjectView):
    serializer_class = ProjectSerializer

    @extend_schema(request=inputs.ModelChoice)
    def put(self, request: Request, pk: int) -> Response:
        """Pin a model; null lets retraining replace the project's model again."""
        chosen = self.checked(inputs.ModelChoice)["model"]
        learning.pin(
            project=self.project, model=chosen and get_object_or_404(self.project.trainedmodel_set, pk=chosen)
        )
        return self.reply(self.project)


class ModelDownload(DownloadView):
    table = TrainedModel
    read_role = Role.OWNER

    @extend_schema(responses={(200, CONTENT_TYPES["zip"]): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        name, content = model_store.download(record=self.row, user=self.user)
        return download([content], name)


class Progress(ProjectView):
    """The learning curve, and the current model's precision and recall at each threshold."""

    read_role = write_role = Role.REVIEWER

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        job = jobs.last_done(self.project, Job.Kind.ASSESS)
        return Response(job.result if job else {})

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(learning.assess(project=self.project, user=self.user))


class DisputeSerializer(serializers.Serializer):
    sentence = SentenceSerializer()
    suggestion = serializers.CharField()
    confidence = serializers.FloatField()


class Disputes(ProjectView, generics.ListAPIView):
    """The labels that out-of-fold models confidently dispute."""

    serializer_class = DisputeSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return standing.disputes(self.project, self.user)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(learning.check_labels(project=self.project, user=self.user))


class WatchersPath(ProjectView):
    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return Response(standing.watchers_path(self.project))


class WatchersSimilarity(ProjectView):
    @extend_schema(request=inputs.Similarity, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Similarity)
        return accepted(learning.train_similarity(project=self.project, user=self.user, **given))


class WatchersFinal(ProjectView):
    @extend_schema(request=inputs.Preset, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(
            learning.train_mixed(project=self.project, user=self.user, **self.checked(inputs.Preset))
        )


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
        jobs.cancel(job=self.row)
        return self.reply(self.row)
