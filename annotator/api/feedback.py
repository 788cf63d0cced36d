"""Replies to comments, and what a person has been told."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectView, RowView
from annotator.api.labelling import SAVED
from annotator.api.shapes import shaped
from annotator.inputs.feedback import FeedbackSeen, NewReply
from annotator.models import Role, Sentence
from annotator.services.labelling import feedback
from annotator.services.labelling.comments import save_reply


class UnreadSerializer(serializers.Serializer):
    unread = serializers.IntegerField(help_text="Sentences whose feedback is still unread.")


class Feedback(ProjectView):
    """Replies to the caller's comments, and the rulings that overrode or answered them. Newest first."""

    read_role = Role.ANNOTATOR

    @extend_schema(responses=shaped(feedback.Feedback)(many=True))
    def get(self, request: Request, pk: int) -> Response:
        chosen = self.paginate_queryset(feedback.updates(self.project, self.user)) or []
        found = feedback.describe(self.project, self.user, chosen)
        return self.get_paginated_response(found)


class Unread(ProjectView):
    """GET counts the caller's unread feedback. POST marks it as read."""

    serializer_class = UnreadSerializer
    read_role = write_role = Role.ANNOTATOR

    def get(self, request: Request, pk: int) -> Response:
        return self.reply({"unread": feedback.unread_count(self.project, self.user)})

    @extend_schema(request=FeedbackSeen)
    def post(self, request: Request, pk: int) -> Response:
        through = self.checked(FeedbackSeen)["through"]
        updates = feedback.updates(self.project, self.user)
        seen = {sentence: time for sentence, time in updates if through is None or time <= through}
        feedback.mark_read(user=self.user, through=seen)
        return self.get(request, pk)


class Replies(RowView):
    """A reply to everyone who has commented on the sentence."""

    table = Sentence
    write_role = Role.REVIEWER

    @extend_schema(request=NewReply, responses={201: SAVED})
    def post(self, request: Request, pk: int) -> Response:
        saved = save_reply(project=self.row.project, user=self.user, sentence_id=pk, **self.checked(NewReply))
        return Response({"id": saved.pk, "sentence": pk}, status=201)
