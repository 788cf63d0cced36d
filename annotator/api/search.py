"""Searching and exporting sentences."""

from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request

from annotator import inputs
from annotator.api.base import CauseSerializer, ProjectView
from annotator.api.downloads import CONTENT_TYPES, TABLES, Download
from annotator.inputs.search import Order, scope_for
from annotator.models import Role
from annotator.services.results import by_company, outcomes, search
from annotator.services.results.export import export_search
from annotator.services.results.report import export_report


class AnswerSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    user = serializers.CharField(allow_null=True)
    value = serializers.CharField(help_text="The label, or a comment's text.")
    is_imported = serializers.BooleanField()


class SentenceSerializer(serializers.Serializer):
    """A sentence, what it counts as, and the answers that the caller may see."""

    id = serializers.IntegerField()
    text = serializers.CharField()
    document = serializers.CharField()
    title = serializers.CharField(help_text="The document's, for people to read.")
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
    label_source = serializers.ChoiceField(["person", "model", "conflict"], allow_null=True)
    p_factor = serializers.FloatField(allow_null=True)
    p_related = serializers.FloatField(allow_null=True)
    causes = CauseSerializer(
        many=True, allow_null=True, help_text="null unless it is a factor whose causes are known."
    )
    causes_source = serializers.ChoiceField(["person", "model"], allow_null=True)
    labels = AnswerSerializer(many=True)
    rulings = AnswerSerializer(many=True)
    comments = AnswerSerializer(many=True)

    def to_representation(self, instance: Any) -> Any:
        # `SentenceDetails` has this shape already, and going through the fields takes longer than the search.
        return outcomes.without_scores(instance) if self.context.get("hides_scores") else instance


class CompanyMatchesSerializer(serializers.Serializer):
    company_id = serializers.IntegerField(
        allow_null=True, help_text="null gathers the documents that have none."
    )
    company = serializers.CharField()
    code = serializers.CharField()
    count = serializers.IntegerField()
    sentences = SentenceSerializer(many=True, help_text=f"The first {by_company.SHOWN}.")


class SearchView(ProjectView):
    read_role = Role.VIEWER

    @property
    def scope(self) -> search.Scope:
        return scope_for(self.project, self.request.query_params)

    @property
    def sort(self) -> str:
        return inputs.checked(Order, self.request.query_params)["sort"]

    def results(self) -> search.Results:
        return search.Results(self.project, self.user, self.scope, sort=self.sort)

    def get_serializer_context(self) -> dict[str, Any]:
        # The schema is made with no project.
        hides_scores = hasattr(self, "project") and not self.project.allows(Role.REVIEWER)
        return {**super().get_serializer_context(), "hides_scores": hides_scores}


@extend_schema(parameters=[inputs.Scope, Order])
class Sentences(SearchView, generics.ListAPIView):
    serializer_class = SentenceSerializer

    def get_queryset(self) -> Any:
        return self.results()


@extend_schema(parameters=[inputs.Scope, Order])
class SentencesByCompany(SearchView, generics.ListAPIView):
    """The companies that a search finds, in the order of their first sentences."""

    serializer_class = CompanyMatchesSerializer

    def get_queryset(self) -> Any:
        return by_company.Groups(self.results())


class SentenceExport(SearchView, Download):
    """All the results of a search. The extension is jsonl, csv or xlsx."""

    @extend_schema(
        parameters=[inputs.Scope, Order], responses={(200, CONTENT_TYPES[kind]): bytes for kind in TABLES}
    )
    def get(self, request: Request, pk: int, extension: str) -> StreamingHttpResponse:
        if extension not in TABLES:
            raise Http404
        pieces = export_search(self.project, self.user, self.scope, extension, self.sort)
        return self.export_stream(pieces, f"sentences.{extension}", with_names=False)


class SentenceReport(SearchView, Download):
    """All the results of a search as a workbook to read, in the caller's language. It cannot be imported."""

    @extend_schema(parameters=[inputs.Scope, Order], responses={(200, CONTENT_TYPES["xlsx"]): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        pieces = export_report(self.project, self.user, self.scope, self.sort)
        return self.export_stream(pieces, _("Search results") + ".xlsx", with_names=False)
