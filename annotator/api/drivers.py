"""Drivers across companies, and one company's causes over time. The calls on a project take a search's conditions."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import CauseSerializer, ProjectView
from annotator.inputs.drivers import PeriodField
from annotator.inputs.search import scope_for
from annotator.models import Driver, Role
from annotator.services.audits.latest import latest_precision
from annotator.services.results import drivers, quotations, search
from annotator.services.results.affected import AffectedCompanies
from annotator.services.results.cause_table import CauseTable

PHRASES = 20


class DriverCountSerializer(serializers.Serializer):
    driver = serializers.ChoiceField(Driver.values)
    up = serializers.IntegerField(help_text="How many companies it helped.")
    down = serializers.IntegerField(help_text="How many it hurt. A company can count in both.")


class CountsSerializer(serializers.Serializer):
    companies = serializers.IntegerField(help_text="With any cause: what the counts are out of.")
    drivers = DriverCountSerializer(many=True)


class IndustryCountsSerializer(CountsSerializer):
    industry = serializers.CharField()


class QuarterCountsSerializer(CountsSerializer):
    quarter = PeriodField(help_text="`2024Q2` is April to June, by the documents' dates.")


class EstimateSerializer(serializers.Serializer):
    estimate = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class AuditedPrecisionSerializer(serializers.Serializer):
    audit = serializers.IntegerField()
    finished_at = serializers.DateTimeField()
    is_of_these_results = serializers.BooleanField(help_text="Or else of another extraction.")
    factors = EstimateSerializer()
    causes = EstimateSerializer(allow_null=True)


class DashboardSerializer(CountsSerializer):
    industries = IndustryCountsSerializer(many=True)
    quarters = QuarterCountsSerializer(many=True)
    is_complete = serializers.BooleanField(
        help_text="Whether the model has found the causes of all that it extracted."
    )
    precision = AuditedPrecisionSerializer(allow_null=True)


class CitedDocumentSerializer(serializers.Serializer):
    document = serializers.IntegerField()
    title = serializers.CharField()
    date = serializers.DateField(allow_null=True)


class CitedSentenceSerializer(CitedDocumentSerializer):
    sentence = serializers.IntegerField()
    text = serializers.CharField()


class QuotationSerializer(CitedSentenceSerializer):
    cause = CauseSerializer()
    section = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)


class AffectedCompanySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    code = serializers.CharField()
    number = serializers.CharField(help_text="Its customer number, or blank.")
    industry = serializers.CharField()
    sentences = serializers.IntegerField()
    quotation = QuotationSerializer()


class PhrasesSerializer(serializers.Serializer):
    phrases = serializers.ListField(child=serializers.CharField())


class CausesView(ProjectView):
    read_role = Role.VIEWER

    def scope(self) -> search.Scope:
        return scope_for(self.project, self.request.query_params)

    def causes(self) -> CauseTable:
        return drivers.matching(self.project, self.user, self.scope())


class Drivers(CausesView):
    """How many companies each driver helped and hurt."""

    serializer_class = DriverCountSerializer
    pagination_class = None

    @extend_schema(parameters=[inputs.Scope], responses=DriverCountSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(drivers.count(self.causes()).drivers, many=True).data)


@extend_schema(parameters=[inputs.Scope])
class Dashboard(CausesView):
    """The same, with what it is out of, by industry, by quarter, and with the latest audited precision."""

    serializer_class = DashboardSerializer

    def get(self, request: Request, pk: int) -> Response:
        table, extraction = self.causes(), search.extraction_of(self.project, self.scope())
        by_industry = drivers.by_industry(self.project, table)
        by_quarter = drivers.by_quarter(table, drivers.quarters_in(table))
        return self.reply(
            {
                **vars(drivers.count(table)),
                "industries": [{"industry": name, **vars(counts)} for name, counts in by_industry.items()],
                "quarters": [{"quarter": quarter, **vars(counts)} for quarter, counts in by_quarter.items()],
                "is_complete": bool(extraction and extraction.has_causes),
                "precision": extraction and latest_precision(self.project, extraction),
            }
        )


@extend_schema(parameters=[inputs.Scope])
class DriverCompanies(CausesView, generics.ListAPIView):
    """The companies behind a count, such as `driver=fx&direction=down`, each with its best quotation."""

    serializer_class = AffectedCompanySerializer

    def get_queryset(self) -> Any:
        return AffectedCompanies(self.causes())


@extend_schema(parameters=[inputs.Scope])
class DriverPhrases(CausesView):
    """The phrases that the most companies use, among the newest 1,000 causes."""

    serializer_class = PhrasesSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.reply({"phrases": quotations.commonest_phrases(self.causes(), PHRASES)})
