"""The team's pace and agreement, and a sentence's history."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectView, RowView
from annotator.models import Role, Sentence
from annotator.services.labelling import team
from annotator.services.labelling.history import sentence_history


class Team(ProjectView):
    read_role = Role.REVIEWER

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return Response(team.report(self.project, self.user))


class History(RowView):
    """`history` is null while the sentence waits for a label that the caller might give."""

    table = Sentence
    read_role = Role.ANNOTATOR

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        return Response(
            {
                "id": pk,
                "text": self.row.text,
                "history": sentence_history(self.row.project, self.row, self.user),
            }
        )
