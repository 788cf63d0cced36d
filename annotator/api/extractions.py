"""Extractions."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, accepted
from annotator.api.shapes import json_of
from annotator.models import Extraction, Role
from annotator.services.extractions.start import start_extraction
from annotator.services.results import scores


class ExtractionSerializer(serializers.ModelSerializer):
    has_causes = serializers.BooleanField()
    clues = json_of(list[str] | None)
    import_ids = json_of(list[int])

    class Meta:
        model = Extraction
        exclude = ["project", "user", "is_finished", "cause_import_ids"]


class Extractions(ProjectView, generics.ListAPIView):
    serializer_class = ExtractionSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Extraction]:
        return scores.finished_extractions(self.project)

    @extend_schema(request=inputs.NewExtraction, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        chosen = self.checked(inputs.NewExtraction)
        model = chosen["model"] and get_object_or_404(self.project.trainedmodel_set, pk=chosen["model"])
        return accepted(
            start_extraction(
                project=self.project, user=self.user, model=model, full_model=chosen["full_model"]
            )
        )
