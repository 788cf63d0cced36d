"""Erasing an import or a company."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, RowView, accepted
from annotator.models import Company, Import
from annotator.services.erasure.impact import erasure_impact
from annotator.services.erasure.text import erase


class Erasable(RowView):
    @extend_schema(responses={202: JobSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        return accepted(erase(target=self.row, user=self.user))


class ImpactSerializer(serializers.Serializer):
    documents = serializers.IntegerField()
    sentences = serializers.IntegerField()
    labels = serializers.ListField(child=serializers.DictField(), help_text="Counts by person and value.")
    gold_sets = serializers.ListField(child=serializers.IntegerField())
    models = serializers.ListField(
        child=serializers.IntegerField(), help_text="Trained on it. They are kept."
    )
    audits = serializers.ListField(child=serializers.IntegerField())


class ImpactView(RowView):
    """What erasing this would take with it."""

    serializer_class = ImpactSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.reply(erasure_impact(self.row))


class ImportImpact(ImpactView):
    table = Import


class CompanyImpact(ImpactView):
    table = Company
