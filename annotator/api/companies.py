"""Companies, and their factors over time."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.api.erasure import Erasable
from annotator.api.search import SentenceSerializer
from annotator.api.shapes import json_of
from annotator.models import Company, Document, Role
from annotator.services.companies import keywords
from annotator.services.companies.attributes import edit_attributes
from annotator.services.companies.edit import (
    Spelling,
    edit_company,
    merge_companies,
    other_spellings,
    split_company,
)
from annotator.services.companies.listing import CompanyList, attach_attributes
from annotator.services.companies.lookup import find_companies
from annotator.services.corpus.attributes import INDUSTRY, values_by_name
from annotator.services.results import timeline


class CompanySerializer(serializers.ModelSerializer):
    number = serializers.CharField(source="shown_number", help_text="Its customer number.")
    industry = serializers.CharField()
    attributes = serializers.DictField(
        child=serializers.CharField(), help_text="All but the industry, by name."
    )

    class Meta:
        model = Company
        fields = ["id", "name", "code", "number", "industry", "attributes"]

    def to_representation(self, company: Company) -> dict[str, Any]:
        if not hasattr(company, "attributes"):  # A list fetches those of its whole page at once.
            attach_attributes([company])
        return super().to_representation(company)


class ListedCompanySerializer(CompanySerializer):
    documents = serializers.IntegerField()
    latest = serializers.DateField(allow_null=True, help_text="The date of its latest document.")
    up = serializers.IntegerField(help_text="How many causes helped it.")
    down = serializers.IntegerField(help_text="How many causes hurt it.")

    class Meta(CompanySerializer.Meta):
        fields = [*CompanySerializer.Meta.fields, "documents", "latest", "up", "down"]


@extend_schema(parameters=[inputs.CompanySearch])
class Companies(ProjectView, generics.ListAPIView):
    serializer_class = ListedCompanySerializer
    read_role = Role.VIEWER
    queryset = Company.objects.none()

    def paginate_queryset(self, queryset: Any) -> Any:
        companies = CompanyList(self.project, self.user)
        ids: Any = companies.ids(inputs.checked(inputs.CompanySearch, self.request.query_params))
        return companies.rows(super().paginate_queryset(ids) or [])


class AttributeSerializer(serializers.Serializer):
    name = serializers.CharField()
    values = serializers.ListField(child=serializers.CharField())


class Attributes(ProjectView):
    """The attributes that the project's companies have, with the values that conditions can ask for."""

    serializer_class = AttributeSerializer
    read_role = Role.VIEWER
    pagination_class = None

    @extend_schema(responses=AttributeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return Response(
            [{"name": name, "values": values} for name, values in values_by_name(self.project).items()]
        )


class CompanyDetailSerializer(CompanySerializer):
    spellings = serializers.SerializerMethodField(
        help_text="Its other names and codes. Each can be split off."
    )
    keywords = json_of(list[str] | None)

    class Meta(CompanySerializer.Meta):
        fields = [*CompanySerializer.Meta.fields, "keywords", "spellings"]

    def get_spellings(self, company: Company) -> list[Spelling]:
        return other_spellings(company)


class CompanyDetail(Erasable):
    serializer_class = CompanyDetailSerializer
    table = Company
    read_role = Role.VIEWER

    def get(self, request: Request, pk: int) -> Response:
        """`keywords` is null at first: asking starts the job that finds them."""
        keywords.request_for(self.row)
        return self.reply(self.row)

    @extend_schema(request=inputs.CompanyChange)
    @transaction.atomic
    def patch(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.CompanyChange)
        values = given.pop("attributes", {})
        if INDUSTRY in given:
            values[INDUSTRY] = given.pop(INDUSTRY)
        edit_company(company=self.row, **given)
        if values:
            edit_attributes(company=self.row, values=values)
        return self.reply(self.row)


class MergeCompany(RowView):
    serializer_class = CompanySerializer
    table = Company

    @extend_schema(request=inputs.Merge)
    def post(self, request: Request, pk: int) -> Response:
        into = get_object_or_404(find_companies(self.row.project), pk=self.checked(inputs.Merge)["into"])
        merge_companies(company=self.row, into=into, user=self.user)
        return self.reply(into)


class SplitCompany(RowView):
    """Make a company of one of its other names or codes, with the documents that came under that."""

    serializer_class = CompanySerializer
    table = Company

    @extend_schema(request=inputs.Split, responses={201: CompanySerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(split_company(company=self.row, user=self.user, **self.checked(inputs.Split)), 201)


class TimelineSerializer(serializers.ModelSerializer):
    factors = SentenceSerializer(many=True)

    class Meta:
        model = Document
        fields = ["id", "name", "title", "kind", "period", "date", "factors"]


class Timeline(RowView, generics.ListAPIView):
    """A company's documents, newest first, each with its factor sentences."""

    serializer_class = TimelineSerializer
    table = Company
    read_role = Role.VIEWER

    def get_serializer_context(self) -> Any:
        has_row = hasattr(self, "row")  # The schema has none.
        is_viewer = has_row and not self.row.project.allows(Role.REVIEWER)
        return {**super().get_serializer_context(), "hides_scores": is_viewer}

    def get_queryset(self) -> Any:
        return timeline.documents_of(self.row)

    def paginate_queryset(self, queryset: Any) -> Any:
        documents = super().paginate_queryset(queryset) or []
        timeline.attach_factors(self.row.project, self.user, documents)
        return documents
