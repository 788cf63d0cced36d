"""Documents, with their companies and dates."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ProjectView, RowView
from annotator.models import Document, Role
from annotator.services.companies.documents import edit_document, find_documents


class DocumentSerializer(serializers.ModelSerializer):
    company = serializers.CharField(source="company.name", default="")
    code = serializers.CharField(source="company.code", default="")
    company_id = serializers.IntegerField(allow_null=True)

    class Meta:
        model = Document
        fields = ["id", "name", "company", "code", "company_id", "date"]


@extend_schema(parameters=[inputs.DocumentSearch])
class Documents(ProjectView, generics.ListAPIView):
    serializer_class = DocumentSerializer
    read_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Document]:
        return find_documents(
            self.project, **inputs.checked(inputs.DocumentSearch, self.request.query_params)
        )


class DocumentDetail(RowView, generics.RetrieveAPIView):
    serializer_class = DocumentSerializer
    table = Document
    read_role = Role.REVIEWER

    @extend_schema(request=inputs.DocumentChange)
    def patch(self, request: Request, pk: int) -> Response:
        edit_document(
            project=self.row.project,
            document=self.row,
            change=inputs.checked(inputs.DocumentChange, request.data),
        )
        return self.reply(self.row)
