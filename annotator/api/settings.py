"""A project's filters and user dictionary."""

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, accepted
from annotator.services.corpus import analysis
from annotator.services.projects import filters
from annotator.services.projects.settings import replace_dictionary


class FilterMeasurements(ProjectView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(filters.start_measuring(project=self.project, user=self.user))


class Dictionary(ProjectView):
    serializer_class = type(
        inline_serializer("Dictionary", {"words": serializers.ListField(child=serializers.CharField())})
    )

    def get(self, request: Request, pk: int) -> Response:
        return self.reply({"words": analysis.user_words(self.project)})

    @extend_schema(request={"multipart/form-data": inputs.WordList})
    def put(self, request: Request, pk: int) -> Response:
        replace_dictionary(project=self.project, **self.checked(inputs.WordList))
        return self.get(request, pk)

    def delete(self, request: Request, pk: int) -> Response:
        replace_dictionary(project=self.project, file=None)
        return Response(status=204)
