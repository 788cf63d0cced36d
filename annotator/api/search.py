"""Searching and exporting sentences."""

from typing import Any

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request

from annotator import inputs
from annotator.api.base import CauseSerializer, ProjectView
from annotator.api.downloads import CONTENT_TYPES, TABLES, Download
from annotator.models import Role
from annotator.services.results import search
from annotator.services.results.export import export_search


class AnswerSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    user = serializers.CharField(allow_null=True)
    value = serializers.CharField(help_text="The label, or a comment's text.")
    is_imported = serializers.BooleanField()


class SentenceSerializer(serializers.Serializer):
    """A sentence, what it counts as, and the answers that the caller may see."""

    id = serializers.IntegerField()
    text = serializers.CharField()
    document = serializers.CharField()
    document_id = serializers.IntegerField()
    position = serializers.IntegerField()
    company = serializers.CharField()
    company_id = serializers.IntegerField(allow_null=True)
    code = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    section = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    details = serializers.JSONField(allow_null=True)
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    label_source = serializers.ChoiceField(["person", "model", "conflict"], allow_null=True)
    p_factor = serializers.FloatField(allow_null=True)
    p_related = serializers.FloatField(allow_null=True)
    causes = CauseSerializer(
        many=True, allow_null=True, help_text="null unless it is a factor whose causes are known."
    )
    causes_source = serializers.ChoiceField(["person", "model"], allow_null=True)
    labels = AnswerSerializer(many=True)
    rulings = AnswerSerializer(many=True)
    comments = AnswerSerializer(many=True)

    def to_representation(self, instance: Any) -> Any:
        # `SentenceDetails` has this shape already, and going through the fields takes longer than the search.
        return instance


@extend_schema(parameters=[inputs.Scope])
class Sentences(ProjectView, generics.ListAPIView):
    serializer_class = SentenceSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return search.Results(
            self.project, self.user, inputs.checked(inputs.Scope, self.request.query_params)
        )


class SentenceExport(ProjectView, Download):
    """All the results of a search. The extension is jsonl, csv or xlsx."""

    read_role = Role.REVIEWER

    @extend_schema(
        parameters=[inputs.Scope], responses={(200, CONTENT_TYPES[kind]): bytes for kind in TABLES}
    )
    def get(self, request: Request, pk: int, extension: str) -> StreamingHttpResponse:
        if extension not in TABLES:
            raise Http404
        pieces = export_search(
            self.project, self.user, inputs.checked(inputs.Scope, request.query_params), extension
        )
        return self.export_stream(pieces, f"sentences.{extension}", with_names=False)
