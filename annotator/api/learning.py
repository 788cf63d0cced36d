"""Models, and the ways to train them."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, View, accepted
from annotator.api.downloads import CONTENT_TYPES, DownloadView, download
from annotator.api.projects import ProjectSerializer
from annotator.api.shapes import json_of
from annotator.models import Role, TrainedModel
from annotator.services.learning import current_model, methods, model_store, schedule, starters
from extractor.metrics import Metrics


class Methods(View):
    pagination_class = None

    @extend_schema(
        responses=inline_serializer(
            "Method", {"name": serializers.CharField(), "summary": serializers.CharField()}, many=True
        )
    )
    def get(self, request: Request) -> Response:
        return Response(
            [{"name": name, "summary": method.summary} for name, method in methods.offered().items()]
        )


class TrainedModelSerializer(serializers.ModelSerializer):
    can_extract = serializers.BooleanField()
    figures = json_of(Metrics | None)
    rival_figures = json_of(Metrics | None)

    class Meta:
        model = TrainedModel
        exclude = ["project", "user", "folder_name", "starter_name"]


class Models(ProjectView, generics.ListAPIView):
    serializer_class = TrainedModelSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return model_store.sentence_models(self.project)

    @extend_schema(request=inputs.Training, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Train on the labels. With no method, the reply is the ensemble's job, and ELMo-LSTM's follows it."""
        return accepted(
            schedule.retrain(project=self.project, user=self.user, **self.checked(inputs.Training))[0]
        )


class AutomaticModels(ProjectView):
    @extend_schema(request=inputs.AutomaticTraining, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.AutomaticTraining)
        return accepted(schedule.train_automatically(project=self.project, user=self.user, **given))


class PinnedModel(ProjectView):
    serializer_class = ProjectSerializer

    @extend_schema(request=inputs.ModelChoice)
    def put(self, request: Request, pk: int) -> Response:
        """Pin a model; null lets retraining replace the project's model again."""
        chosen = self.checked(inputs.ModelChoice)["model"]
        current_model.pin(
            project=self.project, model=chosen and get_object_or_404(self.project.trainedmodel_set, pk=chosen)
        )
        return self.reply(self.project)


class StarterSerializer(serializers.Serializer):
    model = serializers.IntegerField(help_text="The id of the starter that retrains build on.")
    has_newer = serializers.BooleanField()


class ProjectStarter(ProjectView):
    serializer_class = StarterSerializer
    read_role = Role.REVIEWER

    def get(self, request: Request, pk: int) -> Response:
        """Whether this Youin ships a starter that the project has not had."""
        project = self.project
        return self.reply({"model": starters.current(project).pk, "has_newer": starters.has_newer(project)})

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Adopt it: it joins the project's models, and a retrain on it follows. 409 if there is none."""
        return accepted(schedule.adopt_starter(project=self.project, user=self.user))


class ModelDownload(DownloadView):
    table = TrainedModel
    read_role = Role.OWNER

    @extend_schema(responses={(200, CONTENT_TYPES["zip"]): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        name, content = model_store.download(record=self.row, user=self.user)
        return download([content], name)
