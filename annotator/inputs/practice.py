"""What practice takes."""

from rest_framework import serializers

from annotator.models import LabelValue


class PracticeAnswer(serializers.Serializer):
    round = serializers.IntegerField(min_value=1, max_value=2**31 - 1, help_text="The round's `number`.")
    question = serializers.CharField(max_length=40, help_text="The question's `key`.")
    label = serializers.ChoiceField(LabelValue.values)  # type: ignore[assignment]


class PracticeReason(serializers.Serializer):
    reason = serializers.CharField(
        max_length=2000, allow_blank=True, default="", help_text="By default, the ruling's own."
    )
    label = serializers.ChoiceField(  # type: ignore[assignment]
        LabelValue.values, required=False, help_text="The ruling that it explains. Another by now is a 409."
    )
