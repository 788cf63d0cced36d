"""Clue expressions."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, RowView, accepted
from annotator.api.shapes import json_of
from annotator.models import Clue, Role
from annotator.services.projects import clues


class ClueSerializer(serializers.ModelSerializer):
    examples = json_of(list[str])

    class Meta:
        model = Clue
        exclude = ["project"]


class Clues(ProjectView, generics.ListAPIView):
    serializer_class = ClueSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Clue]:
        return self.project.clue_set.order_by("id")

    @extend_schema(request=inputs.NewClue, responses={201: ClueSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(clues.add(project=self.project, **self.checked(inputs.NewClue)), 201)


class ClueDetail(RowView):
    serializer_class = ClueSerializer
    table = Clue
    write_role = Role.REVIEWER

    @extend_schema(request=inputs.ClueState)
    def patch(self, request: Request, pk: int) -> Response:
        clues.judge(clue=self.row, **self.checked(inputs.ClueState))
        return self.reply(self.row)


class ClueSearches(ProjectView):
    write_role = Role.REVIEWER

    @extend_schema(request=inputs.ClueSearch, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(
            clues.start_search(project=self.project, user=self.user, **self.checked(inputs.ClueSearch))
        )
