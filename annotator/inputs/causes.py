"""What confirming causes, finding them and choosing their model take."""

from rest_framework import serializers

from annotator.inputs.base import Id
from annotator.inputs.labelling import TimedAnswer
from annotator.models import Direction, Driver

MAX_CAUSES = 200


class GivenCause(serializers.Serializer):
    start = serializers.IntegerField(
        min_value=0, max_value=2**31 - 1, help_text="In code points of the text."
    )
    end = serializers.IntegerField(min_value=1, max_value=2**31 - 1)
    direction = serializers.ChoiceField(Direction.values)
    driver = serializers.ChoiceField(Driver.values)


class NewConfirmation(TimedAnswer):
    ruling = confirming = None  # type: ignore[assignment]
    causes = serializers.ListField(
        child=GivenCause(),
        max_length=MAX_CAUSES,
        allow_null=True,
        help_text="All of the sentence's causes. Empty says that it has none, and null takes your answer back.",
    )


class CauseSearch(serializers.Serializer):
    extraction = Id(allow_null=True, default=None, help_text="Leave out for the newest.")


class CauseModelChoice(serializers.Serializer):
    model = Id(allow_null=True, default=None, help_text="null is the one that ships.")
    pinned = serializers.BooleanField(
        default=True, help_text="false ignores `model`, and lets a retrain replace the one in use again."
    )
