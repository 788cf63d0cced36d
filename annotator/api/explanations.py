"""Why sentences scored as they did, and trying text out."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import RowView, View
from annotator.api.shapes import shaped
from annotator.models import Document, Role, Sentence
from annotator.services.learning.explain import ContextScore, context_scores, explain_score
from annotator.services.learning.trial import TrialResult, try_out
from extractor import explaining


class ContextScores(RowView):
    """A document's scores before and after context. For its sentences, search with `document`."""

    table = Document
    read_role = Role.REVIEWER

    @extend_schema(responses=shaped(ContextScore)(many=True))
    def get(self, request: Request, pk: int) -> Response:
        ids = self.paginate_queryset(self.row.sentence_set.order_by("position").values_list("id", flat=True))
        return self.get_paginated_response(context_scores(self.row.project, ids or []))


class Explanation(RowView):
    """The words that pushed a sentence's score, and each member's vote."""

    table = Sentence
    read_role = Role.REVIEWER

    @extend_schema(responses=shaped(explaining.Explanation, model=serializers.IntegerField()))
    def get(self, request: Request, pk: int) -> Response:
        explanation, model = explain_score(self.row.project, self.row.text)
        return Response({**explanation, "model": model.number})


class Trial(View):
    """Label some text or a file with the starter model. It needs no project, and keeps nothing."""

    @extend_schema(request=inputs.Trial, responses=shaped(TrialResult))
    def post(self, request: Request) -> Response:
        return Response(try_out(**self.checked(inputs.Trial)))
