"""The labelling loop. These are the hot paths, so replies are plain dictionaries."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView
from annotator.models import Audit, Label, LabelValue, Role
from annotator.selectors import search
from annotator.services import audits, labels, leases

SAVED = inline_serializer("Saved", {"id": serializers.IntegerField(), "sentence": serializers.IntegerField()})


class CardSerializer(serializers.Serializer):
    """Describes a card in the schema."""

    id = serializers.IntegerField()
    text = serializers.CharField()
    before = serializers.ListField(child=serializers.CharField())
    after = serializers.ListField(child=serializers.CharField())
    document = serializers.CharField()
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
    stale = serializers.BooleanField(help_text="Leased before the queue was last rebuilt.")


class LabellingView(ProjectView):
    read_role = write_role = Role.ANNOTATOR

    def audit(self, given: dict[str, Any]) -> Audit | None:
        if given.get("audit") is None:
            return None
        if not self.project.allows(Role.REVIEWER):
            raise PermissionDenied
        return get_object_or_404(self.project.audit_set, pk=given["audit"])


class Next(LabellingView):
    pagination_class = None

    @extend_schema(request=inputs.Next, responses=CardSerializer(many=True))
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Next)
        given["audit"] = self.audit(given)
        return Response(leases.next_cards(project=self.project, user=self.user, **given))


class LabelSerializer(serializers.ModelSerializer):
    label = serializers.ChoiceField(LabelValue.values, source="value")  # type: ignore[assignment]
    text = serializers.CharField(source="sentence.text")

    class Meta:
        model = Label
        fields = ["id", "sentence", "text", "label", "created_at", "duration_ms", "suggestion"]


class Labels(LabellingView, generics.ListAPIView):
    """GET lists the caller's own current labels. POST saves a label or a verdict, once for each request id."""

    serializer_class = LabelSerializer

    def get_queryset(self) -> QuerySet[Label]:
        return search.labels_by(self.project, self.user)

    @extend_schema(request=inputs.Answer, responses={201: SAVED})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Answer)
        answer = {
            "user": self.user,
            "sentence_id": given["sentence"],
            "value": given["label"],
            "request_id": given["request_id"],
            "duration_ms": given.get("duration_ms"),
        }
        audit = self.audit(given)
        saved = (
            audits.save_verdict(audit=audit, **answer)
            if audit
            else labels.save(project=self.project, **answer)
        )
        return Response({"id": saved.pk, "sentence": given["sentence"], "label": given["label"]}, status=201)


class Later(LabellingView):
    @extend_schema(request=inputs.Later, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Later)
        leases.defer(
            project=self.project, user=self.user, sentence_id=given["sentence"], audit=self.audit(given)
        )
        return Response(status=204)


class Comments(LabellingView):
    @extend_schema(request=inputs.NewComment, responses={201: SAVED})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.NewComment)
        saved = labels.comment(
            project=self.project, user=self.user, sentence_id=given.pop("sentence"), **given
        )
        return Response({"id": saved.pk, "sentence": saved.sentence_id}, status=201)
