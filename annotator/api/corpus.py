"""Sentences and companies."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, RowView, accepted
from annotator.models import Company, Role, Sentence
from annotator.selectors import search
from annotator.services import companies, erasing


class GivenSerializer(serializers.Serializer):
    user = serializers.CharField(source="user.username", allow_null=True)
    value = serializers.CharField()
    is_imported = serializers.BooleanField(default=False)


class CommentSerializer(serializers.Serializer):
    user = serializers.CharField(source="user.username", allow_null=True)
    text = serializers.CharField()


class SentenceSerializer(serializers.ModelSerializer):
    document = serializers.CharField(source="document.name")
    document_id = serializers.IntegerField()
    company = serializers.CharField(source="document.company.name", default="")
    code = serializers.CharField(source="document.company.code", default="")
    date = serializers.DateField(source="document.date", allow_null=True)
    details = serializers.JSONField(source="document.details", allow_null=True)
    labels = GivenSerializer(many=True)
    rulings = GivenSerializer(many=True)
    comments = CommentSerializer(many=True)

    class Meta:
        model = Sentence
        fields = [
            *("id", "text", "document", "document_id", "position", "company", "code", "date"),
            *("section", "page", "details", "labels", "rulings", "comments"),
        ]


@extend_schema(parameters=[inputs.Scope])
class Sentences(ProjectView, generics.ListAPIView):
    serializer_class = SentenceSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Sentence]:
        found = search.sentences(self.project, **inputs.checked(inputs.Scope, self.request.query_params))
        return search.with_answers(self.project, found, self.user)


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


class CompanyDetail(RowView, generics.RetrieveAPIView):
    serializer_class = CompanySerializer
    table = Company
    read_role = Role.REVIEWER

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
