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
from annotator.services.companies.edit import merge_companies, rename_company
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
    class Meta:
        model = Company
        fields = ["id", "name", "code", "keywords"]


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
        rename_company(company=self.row, **self.checked(inputs.CompanyName))
        return self.reply(self.row)


class MergeCompany(RowView):
    serializer_class = CompanySerializer
    table = Company

    @extend_schema(request=inputs.Merge)
    def post(self, request: Request, pk: int) -> Response:
        into = get_object_or_404(self.row.project.company_set, pk=self.checked(inputs.Merge)["into"])
        merge_companies(company=self.row, into=into, user=self.user)
        return self.reply(into)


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
