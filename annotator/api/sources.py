"""Sources of suggestions. An import makes them, and the project's settings put them to use."""

from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectView, RowView
from annotator.models import GoldSet, Prediction, Role, SuggestionSource
from annotator.services.gold_sets.sources import Comparison, compare_sources
from annotator.services.projects import sources


class SourceSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    size = serializers.IntegerField(help_text="How many sentences it has a prediction for.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="By label.")
    supplies_suggestions = serializers.BooleanField(help_text="See the project's `suggestion_source`.")
    feeds_queue = serializers.BooleanField(help_text="See the project's `compared_source`.")

    def to_representation(self, source: SuggestionSource) -> dict[str, object]:
        return super().to_representation(sources.summarise(source))


class Sources(ProjectView, generics.ListAPIView):
    serializer_class = SourceSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[SuggestionSource]:
        return self.project.suggestionsource_set.listed()


class SourceDetail(RowView, generics.RetrieveAPIView):
    """Deleting it deletes its predictions. The sentences and their labels stay."""

    serializer_class = SourceSerializer
    table = SuggestionSource
    read_role = Role.REVIEWER

    def delete(self, request: Request, pk: int) -> Response:
        sources.delete_source(source=self.row, user=self.user)
        return Response(status=204)


class PredictionSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="sentence.text")

    class Meta:
        model = Prediction
        fields = ["sentence", "text", "label", "score", "reason"]


class Predictions(RowView, generics.ListAPIView):
    serializer_class = PredictionSerializer
    table = SuggestionSource
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Prediction]:
        return sources.predictions_of(self.row)


class SourceScoresSerializer(serializers.Serializer):
    sources = serializers.SerializerMethodField()

    def get_sources(self, gold_set: GoldSet) -> list[Comparison]:
        return compare_sources(gold_set)


class SourceScores(RowView, generics.RetrieveAPIView):
    """Each source beside the models in `evaluations/`, on the sentences that it predicted and none of them learnt from."""

    serializer_class = SourceScoresSerializer
    table = GoldSet
    read_role = Role.REVIEWER
