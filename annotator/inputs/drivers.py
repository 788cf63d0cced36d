"""What the dashboard and a company's page are asked for."""

from typing import Any

from rest_framework import serializers

from annotator.inputs.attributes import AttributeConditions
from annotator.inputs.search import MAX_QUERY
from annotator.models import Driver
from annotator.services.results.periods import PATTERN, Period


class PeriodField(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(PATTERN, allow_null=True, default=None, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        written = super().run_validation(data)
        return Period.parse(written) if written else None

    def to_representation(self, period: Any) -> str:
        return period.key


class Picker(AttributeConditions):
    period = PeriodField()
    driver = serializers.ChoiceField(Driver.values, default=Driver.DEMAND.value)
    q = serializers.CharField(max_length=MAX_QUERY, allow_blank=True, default="")


class Comparison(serializers.Serializer):
    later = PeriodField(
        help_text="`2024Q2` (April to June) or `2024`. Leave out for the last quarter with a cause."
    )
    earlier = PeriodField(help_text="Leave out for the one nearest to a year before.")
