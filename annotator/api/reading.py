"""Reading results: a company's timeline, a document, why a sentence scored as it did, and trying text out."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import RowView, View
from annotator.api.corpus import SentenceSerializer
from annotator.models import Company, Document, Role, Sentence
from annotator.selectors import reading
from annotator.services import insight


class TimelineSerializer(serializers.ModelSerializer):
    factors = SentenceSerializer(many=True)

    class Meta:
        model = Document
        fields = ["id", "name", "date", "factors"]


class Timeline(RowView, generics.ListAPIView):
    """A company's documents, newest first, each with its factor sentences."""

    serializer_class = TimelineSerializer
    table = Company
    read_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return reading.documents_of(self.row)

    def paginate_queryset(self, queryset: Any) -> Any:
        reading.with_factors(
            self.row.project, self.user, documents := super().paginate_queryset(queryset) or []
        )
        return documents


class ContextScores(RowView):
    """A document's scores before and after context. For its sentences, search with `document`."""

    table = Document
    read_role = Role.REVIEWER

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        ids = self.paginate_queryset(self.row.sentence_set.order_by("position").values_list("id", flat=True))
        return self.get_paginated_response(insight.context_strip(self.row.project, ids or []))


class Explanation(RowView):
    """The words that pushed a sentence's score, and each member's vote."""

    table = Sentence
    read_role = Role.REVIEWER

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return Response(insight.explain(self.row.project, self.row.text))


class Trial(View):
    """Label some text or a file with the starter model. It needs no project, and keeps nothing."""

    @extend_schema(request=inputs.Trial, responses=dict)
    def post(self, request: Request) -> Response:
        return Response(insight.try_out(**self.checked(inputs.Trial)))
