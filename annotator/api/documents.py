"""Documents, with their companies and dates."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.models import Document, Role
from annotator.services.companies.documents import attach_companies, edit_documents, find_documents


class DocumentSerializer(serializers.ModelSerializer):
    company = serializers.CharField(source="company.name", default="")
    code = serializers.CharField(source="company.code", default="")
    company_id = serializers.IntegerField(allow_null=True)
    industry = serializers.CharField(source="company.industry", default="")
    attributes = serializers.DictField(
        source="company.attributes", child=serializers.CharField(), default=dict
    )

    class Meta:
        model = Document
        fields = [
            "id",
            "name",
            "title",
            "kind",
            "period",
            "company",
            "code",
            "company_id",
            "industry",
            "attributes",
            "date",
        ]


@extend_schema(parameters=[inputs.DocumentSearch])
class Documents(ProjectView, generics.ListAPIView):
    serializer_class = DocumentSerializer
    read_role = Role.VIEWER

    def paginate_queryset(self, queryset: Any) -> Any:
        listed = super().paginate_queryset(queryset) or []
        attach_companies(listed)
        return listed

    def get_queryset(self) -> QuerySet[Document]:
        return find_documents(
            self.project, **inputs.checked(inputs.DocumentSearch, self.request.query_params)
        )


class DocumentDetail(RowView, generics.RetrieveAPIView):
    serializer_class = DocumentSerializer
    table = Document
    read_role = Role.VIEWER

    def get_object(self) -> Document:
        attach_companies([self.row])
        return self.row

    @extend_schema(request=inputs.DocumentChange)
    def patch(self, request: Request, pk: int) -> Response:
        change = inputs.checked(inputs.DocumentChange, request.data)
        edit_documents(project=self.row.project, changes=[(self.row, change)])
        return self.reply(self.get_object())
