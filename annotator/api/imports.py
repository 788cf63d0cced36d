"""Imports, with their previews and reports."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import ErrorField, JobSerializer, ProjectView, RowView, accepted
from annotator.api.erasure import Erasable
from annotator.api.shapes import json_of
from annotator.models import Import, ImportedFile
from annotator.services.companies.lists import ListReport, list_report
from annotator.services.companies.mentions import Joined, joined_by_code
from annotator.services.companies.namesakes import Unnumbered, unnumbered_documents
from annotator.services.imports import uploads
from annotator.services.imports.columns import Preview
from annotator.services.imports.filings import Copy


class SkippedSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    rows = serializers.ListField(child=serializers.IntegerField())
    reason = ErrorField(source="error")


class ImportedFileSerializer(serializers.ModelSerializer):
    error = ErrorField()
    skipped = SkippedSerializer(many=True)
    previews = json_of(list[Preview])
    copies = json_of(list[Copy])
    kept_columns = json_of(list[str] | None)
    dropped_columns = json_of(list[str] | None)

    class Meta:
        model = ImportedFile
        fields = [
            "id",
            "name",
            "previews",
            "documents",
            "sentences",
            "labels",
            "confirmations",
            "predictions",
            "unmatched",
            "duplicates",
            "copies",
            "listed",
            "kept_columns",
            "dropped_columns",
            "skipped_count",
            "skipped",
            "error",
        ]


class ImportSerializer(serializers.ModelSerializer):
    status = serializers.ChoiceField(
        [value for value in Import.Status.values if value != Import.Status.BIN], source="shown_status"
    )

    class Meta:
        model = Import
        fields = [
            "id",
            "name",
            "purpose",
            "labels_by",
            "source_name",
            "status",
            "job",
            "sentence_count",
            "created_at",
        ]


class ReportSerializer(ImportSerializer):
    files = ImportedFileSerializer(many=True)
    joined = serializers.SerializerMethodField(help_text="Unlike names that a code has made one company.")
    companies = serializers.SerializerMethodField(
        help_text="How the rows of its lists of companies stand now."
    )
    unnumbered = serializers.SerializerMethodField(
        help_text="Documents with no customer number, under a name that several clients share."
    )

    class Meta(ImportSerializer.Meta):
        fields = [*ImportSerializer.Meta.fields, "files", "joined", "companies", "unnumbered"]

    def get_joined(self, source: Import) -> list[Joined]:
        return joined_by_code(source)

    def get_companies(self, source: Import) -> ListReport | None:
        return list_report(source)

    def get_unnumbered(self, source: Import) -> list[Unnumbered]:
        return unnumbered_documents(source)


class Imports(ProjectView, generics.ListAPIView):
    serializer_class = ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        return self.project.import_set.listed().order_by("-id")

    @extend_schema(
        request={"multipart/form-data": inputs.Upload}, responses={202: JobSerializer, 201: ReportSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        given = self.checked(inputs.Upload)
        files, wants_preview = given.pop("file"), given.pop("preview")
        draft = uploads.draft_from_uploads(project=self.project, user=self.user, uploads=files, **given)
        if wants_preview:
            uploads.propose_columns(draft=draft)
            return Response(ReportSerializer(draft).data, status=201)
        return accepted(uploads.start_import(draft=draft, user=self.user))


class ImportDetail(Erasable, generics.RetrieveAPIView):
    serializer_class = ReportSerializer
    table = Import


class StartImport(RowView):
    table = Import

    @extend_schema(request=inputs.Columns, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(uploads.start_import(draft=self.row, user=self.user, **self.checked(inputs.Columns)))
