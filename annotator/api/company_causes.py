"""One company's causes over time."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import inputs
from annotator.api.base import RowView
from annotator.api.drivers import CitedDocumentSerializer, CitedSentenceSerializer, QuotationSerializer
from annotator.inputs.drivers import Comparison, PeriodField
from annotator.models import Company, Driver, Role
from annotator.services.results import changes
from annotator.services.results.brief import brief_for


class MentionsSerializer(serializers.Serializer):
    sentences = serializers.IntegerField()
    is_doubtful = serializers.BooleanField()


class GridCellSerializer(serializers.Serializer):
    quarter = PeriodField()
    up = MentionsSerializer(allow_null=True)
    down = MentionsSerializer(allow_null=True)


class GridRowSerializer(serializers.Serializer):
    driver = serializers.ChoiceField(Driver.values)
    cells = GridCellSerializer(many=True)


class ChangeSerializer(serializers.Serializer):
    change = serializers.ChoiceField(changes.ChangeKind.values)
    driver = serializers.ChoiceField(Driver.values)
    earlier = QuotationSerializer(allow_null=True)
    later = QuotationSerializer(allow_null=True)


class HistorySerializer(serializers.Serializer):
    grid = GridRowSerializer(many=True)
    earlier = PeriodField()
    later = PeriodField()
    changes = ChangeSerializer(many=True)


class BriefSerializer(serializers.Serializer):
    period = PeriodField()
    compared_with = PeriodField()
    tailwinds = QuotationSerializer(many=True)
    headwinds = QuotationSerializer(many=True)
    changes = ChangeSerializer(many=True)
    changes_left_out = serializers.IntegerField()
    notes = CitedSentenceSerializer(many=True)
    sources = CitedDocumentSerializer(many=True)


@extend_schema(parameters=[Comparison])
class CompanyDrivers(RowView):
    """Its drivers in each quarter in which it has documents, and what changed between two periods."""

    serializer_class = HistorySerializer
    table = Company
    read_role = Role.VIEWER

    def get(self, request: Request, pk: int) -> Response:
        history = changes.history_of(self.row, self.user)
        earlier, later = history.periods_to_compare(**inputs.checked(Comparison, request.query_params))
        return self.reply(
            {
                "grid": history.grid(history.quarters),
                "earlier": earlier,
                "later": later,
                "changes": history.changes(earlier, later),
            }
        )


@extend_schema(parameters=[Comparison])
class CompanyBrief(RowView):
    """What its printed brief holds, with each sentence whole."""

    serializer_class = BriefSerializer
    table = Company
    read_role = Role.VIEWER

    def get(self, request: Request, pk: int) -> Response:
        return self.reply(brief_for(self.row, self.user, **inputs.checked(Comparison, request.query_params)))
