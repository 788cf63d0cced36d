"""Excluding a person's labels."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.models import Exclusion
from annotator.services.projects import exclusions


class ExclusionSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="person.username")
    by = serializers.CharField(source="user.username", allow_null=True)
    labels = serializers.SerializerMethodField(help_text="How many it sets aside now.")

    class Meta:
        model = Exclusion
        fields = ["id", "user", "since", "labels", "by", "created_at"]

    def get_labels(self, exclusion: Exclusion) -> int:
        return exclusions.excluded_labels(exclusion).count()


class Exclusions(ProjectView, generics.ListAPIView):
    """POST stops a person's labels and confirmed causes from counting, also those that they give later."""

    serializer_class = ExclusionSerializer

    def get_queryset(self) -> QuerySet[Exclusion]:
        return self.project.exclusion_set.select_related("person", "user").order_by("id")

    @extend_schema(request=inputs.NewExclusion, responses={201: ExclusionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.NewExclusion)
        exclusion = exclusions.exclude(
            project=self.project,
            by=self.user,
            person=exclusions.find_person(self.project, given["user"]),
            since=exclusions.start_of(given["since"], self.user),
        )
        return self.reply(exclusion, 201)


class ExclusionEffectSerializer(serializers.Serializer):
    labels = serializers.IntegerField()
    confirmations = serializers.IntegerField()
    unlabelled = serializers.IntegerField(help_text="Sentences that nobody else has labelled or ruled on.")
    settled = serializers.IntegerField(help_text="Disagreements that would end.")
    returned = serializers.IntegerField(help_text="Sentences that would be in the queue again.")
    rulings = serializers.IntegerField(help_text="The person's own, which stay.")
    models = serializers.ListField(child=serializers.IntegerField(), help_text="Trained since, by number.")
    gold_sets = serializers.ListField(
        child=serializers.CharField(), help_text="Frozen since. They do not change."
    )


class ExclusionPreview(ProjectView):
    @extend_schema(parameters=[inputs.NewExclusion], responses=ExclusionEffectSerializer)
    def get(self, request: Request, pk: int) -> Response:
        given = inputs.checked(inputs.NewExclusion, request.query_params)
        person = exclusions.find_person(self.project, given["user"])
        since = exclusions.start_of(given["since"], self.user)
        return Response(asdict(exclusions.effect(self.project, self.user, person, since)))


class ExclusionDetail(RowView, generics.RetrieveDestroyAPIView):
    """DELETE takes it back: the labels count again."""

    serializer_class = ExclusionSerializer
    table = Exclusion

    def perform_destroy(self, instance: Any) -> None:
        exclusions.take_back(exclusion=instance, by=self.user)
