"""Gold sets."""

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import JobSerializer, ProjectView, RowView, accepted
from annotator.api.downloads import CONTENT_TYPES, TABLES, DownloadView
from annotator.api.shapes import json_of
from annotator.models import Evaluation, GoldSet, Role
from annotator.services.gold_sets.compare import compare_gold_sets
from annotator.services.gold_sets.downloads import Contents, checksum_with_names, export_gold_set
from annotator.services.gold_sets.draft import Summary, preview_gold_set
from annotator.services.gold_sets.evaluate import start_evaluation
from annotator.services.gold_sets.excluded import HeldLabels, excluded_since
from annotator.services.gold_sets.freeze import discard_gold_set, freeze_gold_set, set_terms
from annotator.services.jobs.payloads import GoldFigures
from extractor.gold import CauseCounts

FORMATS = (*TABLES, "zip", "md")


class GoldSetSerializer(serializers.ModelSerializer):
    size = serializers.IntegerField()
    counts = json_of(dict[str, dict[str, int]])
    causes = json_of(CauseCounts | None)
    guideline_versions = json_of(list[int] | None)

    class Meta:
        model = GoldSet
        exclude = ["user", "folder_name", "sha256_with_names"]


class GoldSets(ProjectView, generics.ListAPIView):
    serializer_class = GoldSetSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[GoldSet]:
        return self.project.goldset_set.order_by("-number")

    @extend_schema(request=inputs.NewGoldSet, responses={201: GoldSetSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(
            freeze_gold_set(project=self.project, user=self.user, **self.checked(inputs.NewGoldSet)), 201
        )


class GoldPreviewSerializer(serializers.ModelSerializer):
    counts = json_of(dict[str, dict[str, int]])
    causes = json_of(CauseCounts | None)

    class Meta:
        model = GoldSet
        fields = list(Summary.__annotations__)


class GoldSetPreview(ProjectView):
    read_role = Role.REVIEWER

    @extend_schema(responses=GoldPreviewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What a gold set that was frozen now would hold, and leave out."""
        return Response(preview_gold_set(self.project))


class GoldSetView(RowView):
    table = GoldSet
    read_role = write_role = Role.REVIEWER


class GoldSetDetailSerializer(GoldSetSerializer):
    sha256_with_names = serializers.SerializerMethodField()
    excluded_since = serializers.SerializerMethodField(
        help_text="The people whose labels it holds, though they have since been excluded."
    )

    class Meta(GoldSetSerializer.Meta):
        exclude = ["user", "folder_name"]

    def get_sha256_with_names(self, record: GoldSet) -> str | None:
        return None if record.is_withdrawn else checksum_with_names(record)

    def get_excluded_since(self, record: GoldSet) -> list[HeldLabels]:
        return excluded_since(record)


class GoldSetDetail(GoldSetView, generics.RetrieveAPIView):
    serializer_class = GoldSetDetailSerializer

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Discard one that has never been downloaded or scored."""
        discard_gold_set(record=self.row, user=self.user)
        return Response(status=204)


class GoldSetLicence(GoldSetView):
    serializer_class = GoldSetSerializer
    write_role = Role.OWNER

    @extend_schema(request=inputs.GoldTerms)
    def put(self, request: Request, pk: int) -> Response:
        """Replace its licence and citation. A download has them with `licence=true`."""
        set_terms(record=self.row, user=self.user, **self.checked(inputs.GoldTerms))
        return self.reply(self.row)


class GoldDifferenceSerializer(serializers.Serializer):
    added = serializers.ListField(child=serializers.DictField(), help_text="Rows, as in the JSONL download.")
    removed = serializers.ListField(child=serializers.DictField())
    changed = serializers.ListField(
        child=serializers.ListField(child=serializers.DictField()), help_text="The old row and the new one."
    )
    same = serializers.IntegerField()


class GoldSetDifference(GoldSetView):
    @extend_schema(parameters=[inputs.Since], responses=GoldDifferenceSerializer)
    def get(self, request: Request, pk: int) -> Response:
        since = inputs.checked(inputs.Since, request.query_params)["since"]
        return Response(
            compare_gold_sets(old=get_object_or_404(self.row.project.goldset_set, pk=since), new=self.row)
        )


class EvaluationSerializer(serializers.ModelSerializer):
    figures = json_of(dict[str, GoldFigures])

    class Meta:
        model = Evaluation
        fields = ["model", "threshold", "figures"]


class Evaluations(GoldSetView, generics.ListAPIView):
    serializer_class = EvaluationSerializer

    def get_queryset(self) -> QuerySet[Evaluation]:
        return self.row.evaluation_set.defer("predictions").order_by("model")

    @extend_schema(request=inputs.GivenModel, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        model = get_object_or_404(
            self.row.project.trainedmodel_set, pk=self.checked(inputs.GivenModel)["model"]
        )
        return accepted(start_evaluation(gold_set=self.row, model=model, user=self.user))


class GoldSetExport(DownloadView):
    """The extension is jsonl, csv, xlsx, zip (a folder for Hugging Face `datasets`) or md (the data card)."""

    table = GoldSet

    @extend_schema(
        parameters=[inputs.GoldExport], responses={(200, CONTENT_TYPES[kind]): bytes for kind in FORMATS}
    )
    def get(self, request: Request, pk: int, extension: str) -> StreamingHttpResponse:
        if extension not in FORMATS:
            raise Http404
        # Read as a form, an option that is left out would be false, whatever its default.
        contents = Contents(**inputs.checked(inputs.GoldExport, request.query_params.dict()))
        content = export_gold_set(self.row, extension, contents)
        held = {} if extension == "md" else {"rows": self.row.size, "with_names": contents.names}
        if contents.votes and extension != "md":
            held["with_votes"] = True
        return self.export(content, f"gold-set-{self.row.number}.{extension}", **held)
