"""Gold sets."""

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ProjectView
from annotator.api.downloads import JSONL, DownloadView
from annotator.models import GoldSet, Role
from annotator.services import gold_sets


class GoldSetSerializer(serializers.ModelSerializer):
    size = serializers.IntegerField()

    class Meta:
        model = GoldSet
        fields = ["id", "number", "created_at", "size", "counts", "conflicts", "sha256", "is_withdrawn"]


class GoldSets(ProjectView, generics.ListAPIView):
    serializer_class = GoldSetSerializer
    read_role = write_role = Role.REVIEWER

    def get_queryset(self) -> QuerySet[GoldSet]:
        return self.project.goldset_set.defer("sentence_ids").order_by("-number")

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(gold_sets.freeze(project=self.project, user=self.user), 201)


class GoldSetExport(DownloadView):
    table = GoldSet

    @extend_schema(responses={(200, JSONL): bytes})
    def get(self, request: Request, pk: int) -> FileResponse:
        name = f"gold-set-{self.row.number}.jsonl"
        return FileResponse(
            gold_sets.open_file(self.row), as_attachment=True, filename=name, content_type=JSONL
        )
