"""The team's pace and agreement, and a sentence's history."""

from typing import TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectView, RowView
from annotator.api.shapes import shaped
from annotator.models import Role, Sentence
from annotator.services.labelling import team
from annotator.services.labelling.history import HistoryEntry, sentence_history


class Team(ProjectView):
    read_role = Role.REVIEWER

    @extend_schema(responses=shaped(team.TeamReport))
    def get(self, request: Request, pk: int) -> Response:
        return Response(team.report(self.project, self.user))


class SentenceHistory(TypedDict):
    id: int
    text: str
    history: list[HistoryEntry] | None


class History(RowView):
    """`history` is null while the sentence waits for a label that the caller might give.

    An annotator gets only their own answers and feedback, and only for a sentence that they have answered.
    """

    table = Sentence
    read_role = Role.ANNOTATOR

    @extend_schema(responses=shaped(SentenceHistory))
    def get(self, request: Request, pk: int) -> Response:
        history = sentence_history(self.row.project, self.row, self.user)
        return Response(SentenceHistory(id=pk, text=self.row.text, history=history))
