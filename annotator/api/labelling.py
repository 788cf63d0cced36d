"""The labelling loop. These are the hot paths, so replies are plain dictionaries."""

from functools import partial
from typing import Any

import orjson
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import CauseSerializer, ProjectView
from annotator.api.practice import require_pass
from annotator.models import Audit, Label, LabelValue, Recheck, Role
from annotator.models.labels import Answer
from annotator.models.queue import CAUSE_LINE, LABEL_LINE, RULING_LINE
from annotator.services.audits.verdicts import save_verdict
from annotator.services.labelling import cause_queue, confirmations, labels, leases, rechecks, rulings
from annotator.services.labelling.comments import save_comment

SAVED = inline_serializer("Saved", {"id": serializers.IntegerField(), "sentence": serializers.IntegerField()})
SAVED_LABEL = inline_serializer(
    "SavedLabel",
    {
        "id": serializers.IntegerField(),
        "sentence": serializers.IntegerField(),
        "label": serializers.ChoiceField(LabelValue.values, allow_null=True),
    },
)


class CardSerializer(serializers.Serializer):
    """Describes a card in the schema."""

    id = serializers.IntegerField()
    text = serializers.CharField()
    before = serializers.ListField(child=serializers.CharField())
    after = serializers.ListField(child=serializers.CharField())
    document = serializers.CharField()
    title = serializers.CharField(help_text="The document's, for people to read.")
    position = serializers.IntegerField()
    company = serializers.CharField()
    code = serializers.CharField(required=False)
    date = serializers.DateField(required=False)
    section = serializers.CharField(required=False)
    page = serializers.IntegerField(required=False)
    pieces = serializers.ListField(
        help_text="The text as [piece, kind] pairs; kind is clue, keyword or empty."
    )
    comments = serializers.ListField(child=serializers.CharField())
    suggestion = serializers.ChoiceField(LabelValue.values, allow_null=True)
    suggestion_reason = serializers.CharField(required=False, help_text="Where an imported source gave one.")
    answers = serializers.ListField(child=serializers.DictField(), help_text="The labels, for a ruling only.")
    last_comment = serializers.IntegerField(
        required=False, help_text="For a ruling only. Send it back with that."
    )
    causes = CauseSerializer(many=True, required=False, help_text="When confirming: the model's.")
    label = serializers.ChoiceField(  # type: ignore[assignment]
        LabelValue.values, required=False, allow_null=True, help_text="When confirming: your own."
    )
    rank = serializers.IntegerField(help_text="The lowest is the most useful.")
    stale = serializers.BooleanField(help_text="No longer among the best picks: it may be released.")
    guideline_version = serializers.IntegerField(help_text="The project's, now.")


class LabellingView(ProjectView):
    read_role = write_role = Role.ANNOTATOR

    def holder(self, given: dict[str, Any]) -> leases.Holder:
        return leases.Holder(self.user, inputs.screen_of(given))

    def recheck(self, given: dict[str, Any]) -> Recheck | None:
        return (
            get_object_or_404(self.project.recheck_set, pk=given["recheck"]) if given.get("recheck") else None
        )

    def line(self, given: dict[str, Any]) -> tuple[str, Audit | None]:
        """Which line of the queue the call is about."""
        if recheck := self.recheck(given):
            return recheck.line, None
        if not (given.get("audit") or given.get("ruling")):
            return CAUSE_LINE if given.get("confirming") else LABEL_LINE, None
        if not self.project.allows(Role.REVIEWER):
            raise PermissionDenied
        if not given.get("audit"):
            return RULING_LINE, None
        audit = get_object_or_404(self.project.audit_set.defer("design"), pk=given["audit"])
        return audit.cause_line if given.get("confirming") else audit.line, audit


class Next(LabellingView):
    pagination_class = None

    @extend_schema(request=inputs.Next, responses=CardSerializer(many=True))
    def post(self, request: Request, pk: int) -> HttpResponse:
        given = self.checked(inputs.Next)
        require_pass(self.project, self.user)
        line, _ = self.line(given)
        if line == RULING_LINE:
            rulings.sync_line(self.project)
        serve = cause_queue.next_cards if line == CAUSE_LINE else partial(leases.next_cards, line=line)
        if recheck := self.recheck(given):
            serve = partial(rechecks.next_cards, recheck=recheck)
        cards = serve(
            project=self.project, holder=self.holder(given), count=given["count"], release=given["release"]
        )
        return HttpResponse(orjson.dumps(cards), "application/json")  # DRF's renderer is far slower.


class LabelSerializer(serializers.ModelSerializer):
    label = serializers.ChoiceField(LabelValue.values, source="value")  # type: ignore[assignment]
    text = serializers.CharField(source="sentence.text")

    class Meta:
        model = Label
        fields = ["id", "sentence", "text", "label", "created_at", "duration_ms", "suggestion"]


class Labels(LabellingView, generics.ListAPIView):
    """GET lists the caller's own current labels. POST saves a label, ruling or verdict, once."""

    serializer_class = LabelSerializer

    def get_queryset(self) -> QuerySet[Label]:
        return labels.current_labels_of(self.project, self.user)

    @extend_schema(request=inputs.Answer, responses={201: SAVED_LABEL})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Answer)
        line, audit = self.line(given)
        reply = inputs.reply_of(self.user, given)
        saved: Answer
        if audit:
            saved = save_verdict(audit=audit, reply=reply)
        elif recheck := self.recheck(given):
            saved = rechecks.save(recheck=recheck, reply=reply)
        elif line == RULING_LINE:
            saved = rulings.save(
                project=self.project,
                reply=reply,
                last_comment=given.get("last_comment"),
                reason=given["reason"],
            )
        elif line == CAUSE_LINE:
            saved = confirmations.save_label(project=self.project, reply=reply)
        else:
            saved = labels.save(project=self.project, reply=reply)
        return Response({"id": saved.pk, "sentence": given["sentence"], "label": given["label"]}, status=201)


class Later(LabellingView):
    @extend_schema(request=inputs.Later, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Later)
        line, _ = self.line(given)
        move = leases.undo_defer if given["undo"] else leases.defer
        move(project=self.project, holder=self.holder(given), sentence_id=given["sentence"], line=line)
        return Response(status=204)


class Comments(LabellingView):
    @extend_schema(request=inputs.NewComment, responses={201: SAVED})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.NewComment)
        saved = save_comment(project=self.project, user=self.user, sentence_id=given.pop("sentence"), **given)
        return Response({"id": saved.pk, "sentence": saved.sentence_id}, status=201)
