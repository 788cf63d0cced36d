"""Erasing an import or a company."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, RowView, accepted
from annotator.models import Company, Import
from annotator.services.erasure.impact import erasure_impact
from annotator.services.erasure.start import erase


class Erasable(RowView):
    @extend_schema(parameters=[inputs.ErasureOptions], responses={202: JobSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        options = inputs.checked(inputs.ErasureOptions, request.query_params)
        return accepted(erase(target=self.row, user=self.user, **options))


class ImpactSerializer(serializers.Serializer):
    documents = serializers.IntegerField()
    sentences = serializers.IntegerField()
    kept_documents = serializers.IntegerField(help_text="They stay, because another import holds them too.")
    labels = serializers.ListField(child=serializers.DictField(), help_text="Counts by person and value.")
    confirmations = serializers.IntegerField(help_text="Of causes.")
    predictions = serializers.IntegerField(help_text="Other models', with their reasons.")
    attributes = serializers.IntegerField(help_text="Values that companies have now, and will lose.")
    gold_sets = serializers.ListField(child=serializers.IntegerField())
    models = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="They hold words of it, and are deleted unless `keep_models`.",
    )
    audits = serializers.ListField(child=serializers.IntegerField())
    backups = serializers.ListField(
        child=serializers.CharField(), help_text="Made before an upgrade. They are deleted."
    )


class ImpactView(RowView):
    """What erasing this would take with it."""

    serializer_class = ImpactSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.reply(erasure_impact(self.row, self.user))


class ImportImpact(ImpactView):
    table = Import


class CompanyImpact(ImpactView):
    table = Company
