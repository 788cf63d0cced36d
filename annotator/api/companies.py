"""Companies, and their factors over time."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.api.erasure import Erasable
from annotator.api.search import SentenceSerializer
from annotator.models import Company, Document, Role
from annotator.services.companies import keywords
from annotator.services.companies.edit import (
    Spelling,
    edit_company,
    merge_companies,
    other_spellings,
    split_company,
)
from annotator.services.companies.lookup import count_documents, find_companies
from annotator.services.results import timeline


class CompanySerializer(serializers.ModelSerializer):
    documents = serializers.IntegerField(required=False)

    class Meta:
        model = Company
        fields = ["id", "name", "code", "documents"]


@extend_schema(parameters=[inputs.Search])
class Companies(ProjectView, generics.ListAPIView):
    serializer_class = CompanySerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Company]:
        return find_companies(self.project, inputs.checked(inputs.Search, self.request.query_params)["q"])

    def paginate_queryset(self, queryset: Any) -> Any:
        listed = super().paginate_queryset(queryset) or []
        count_documents(self.project, listed)
        return listed


class CompanyDetailSerializer(serializers.ModelSerializer):
    spellings = serializers.SerializerMethodField(
        help_text="Its other names and codes. Each can be split off."
    )

    class Meta:
        model = Company
        fields = ["id", "name", "code", "keywords", "spellings"]

    def get_spellings(self, company: Company) -> list[Spelling]:
        return other_spellings(company)


class CompanyDetail(Erasable):
    serializer_class = CompanyDetailSerializer
    table = Company
    read_role = Role.REVIEWER

    def get(self, request: Request, pk: int) -> Response:
        """`keywords` is null at first: asking starts the job that finds them."""
        keywords.request_for(self.row)
        return self.reply(self.row)

    @extend_schema(request=inputs.CompanyName)
    def patch(self, request: Request, pk: int) -> Response:
        edit_company(company=self.row, **self.checked(inputs.CompanyName))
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
        fields = ["id", "name", "date", "factors"]


class Timeline(RowView, generics.ListAPIView):
    """A company's documents, newest first, each with its factor sentences."""

    serializer_class = TimelineSerializer
    table = Company
    read_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return timeline.documents_of(self.row)

    def paginate_queryset(self, queryset: Any) -> Any:
        documents = super().paginate_queryset(queryset) or []
        timeline.attach_factors(self.row.project, self.user, documents)
        return documents
