"""Batches of sentences to be labelled again. They are served by `next/` and answered at `labels/`."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.models import LabelValue, Recheck, RecheckItem, Role
from annotator.services.labelling import rechecks


class RecheckSerializer(serializers.ModelSerializer):
    size = serializers.IntegerField(read_only=True, default=0)
    done = serializers.IntegerField(read_only=True, default=0)
    changed = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="Labelled otherwise than before. Null for an annotator."
    )

    class Meta:
        model = Recheck
        fields = ["id", "name", "by_others", "created_at", "closed_at", "size", "done", "changed"]

    def to_representation(self, instance: Recheck) -> dict[str, Any]:
        found = rechecks.progress(instance.project, self.context["request"].user, instance)
        return super().to_representation(instance) | asdict(found)


class Rechecks(ProjectView, generics.ListAPIView):
    serializer_class = RecheckSerializer
    read_role = Role.ANNOTATOR
    write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Recheck]:
        return self.project.recheck_set.order_by("-id")

    @extend_schema(request=inputs.NewRecheck, responses={201: RecheckSerializer})
    def post(self, request: Request, pk: int) -> Response:
        recheck = rechecks.create(project=self.project, user=self.user, **self.checked(inputs.NewRecheck))
        return self.reply(recheck, 201)


class RecheckDetail(RowView, generics.RetrieveAPIView):
    serializer_class = RecheckSerializer
    table = Recheck
    read_role = Role.ANNOTATOR


class CloseRecheck(RowView):
    """The labels that were given stay."""

    serializer_class = RecheckSerializer
    table = Recheck
    write_role = Role.REVIEWER

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        rechecks.close(recheck=self.row)
        return self.reply(self.row)


class RecheckChangeSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="sentence.text")
    after = serializers.ChoiceField(LabelValue.values, source="label.value")
    user = serializers.CharField(source="label.user.username", allow_null=True)

    class Meta:
        model = RecheckItem
        fields = ["sentence", "text", "before", "after", "user"]


class RecheckChanges(RowView, generics.ListAPIView):
    serializer_class = RecheckChangeSerializer
    table = Recheck
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[RecheckItem]:
        return rechecks.changed_items(self.row.project, self.user, self.row)
