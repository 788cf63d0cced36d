"""Sentences and companies."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, RowView, accepted
from annotator.api.downloads import CONTENT_TYPES, TABLES, Download, download_rows
from annotator.models import Company, Role
from annotator.selectors import search
from annotator.services import companies, erasing, keywords


class AnswerSerializer(serializers.Serializer):
    user = serializers.CharField(allow_null=True)
    value = serializers.CharField(help_text="The label, or a comment's text.")
    is_imported = serializers.BooleanField()


class SentenceSerializer(serializers.Serializer):
    """A sentence, what it counts as, and the answers that the caller may see."""

    id = serializers.IntegerField()
    text = serializers.CharField()
    document = serializers.CharField()
    document_id = serializers.IntegerField()
    position = serializers.IntegerField()
    company = serializers.CharField()
    company_id = serializers.IntegerField(allow_null=True)
    code = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    section = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    details = serializers.JSONField(allow_null=True)
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    label_source = serializers.ChoiceField(["person", "model"], allow_null=True)
    p_factor = serializers.FloatField(allow_null=True)
    p_related = serializers.FloatField(allow_null=True)
    labels = AnswerSerializer(many=True)
    rulings = AnswerSerializer(many=True)
    comments = AnswerSerializer(many=True)

    def to_representation(self, instance: Any) -> Any:
        return instance  # `described` gives this shape already, and going through the fields takes longer than the search.


@extend_schema(parameters=[inputs.Scope])
class Sentences(ProjectView, generics.ListAPIView):
    serializer_class = SentenceSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> Any:
        return search.Results(
            self.project, self.user, inputs.checked(inputs.Scope, self.request.query_params)
        )


class SentenceExport(ProjectView, Download):
    """All the results of a search. The extension is jsonl, csv or xlsx."""

    read_role = Role.REVIEWER

    @extend_schema(
        parameters=[inputs.Scope], responses={(200, CONTENT_TYPES[kind]): bytes for kind in TABLES}
    )
    def get(self, request: Request, pk: int, extension: str) -> StreamingHttpResponse:
        found = search.Results(self.project, self.user, inputs.checked(inputs.Scope, request.query_params))
        return download_rows(found.export(), search.EXPORT_COLUMNS, f"sentences.{extension}")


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
        return search.companies(self.project, inputs.checked(inputs.Search, self.request.query_params)["q"])

    def paginate_queryset(self, queryset: Any) -> Any:
        search.count_documents(self.project, listed := super().paginate_queryset(queryset) or [])
        return listed


class CompanyDetailSerializer(serializers.ModelSerializer):
    class Meta:
        model = Company
        fields = ["id", "name", "code", "keywords"]


class CompanyDetail(RowView):
    serializer_class = CompanyDetailSerializer
    table = Company
    read_role = Role.REVIEWER

    def get(self, request: Request, pk: int) -> Response:
        """`keywords` is null at first: asking starts the job that finds them."""
        keywords.request_for(self.row)
        return self.reply(self.row)

    @extend_schema(request=inputs.CompanyName)
    def patch(self, request: Request, pk: int) -> Response:
        companies.rename(company=self.row, **self.checked(inputs.CompanyName))
        return self.reply(self.row)

    @extend_schema(responses={202: JobSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        return accepted(erasing.erase_company(target=self.row, user=self.user))


class MergeCompany(RowView):
    serializer_class = CompanySerializer
    table = Company

    @extend_schema(request=inputs.Merge)
    def post(self, request: Request, pk: int) -> Response:
        into = get_object_or_404(self.row.project.company_set, pk=self.checked(inputs.Merge)["into"])
        companies.merge(company=self.row, into=into, user=self.user)
        return self.reply(into)
