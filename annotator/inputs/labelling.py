"""What the labelling calls take."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.fields import empty

from annotator.inputs.base import Id
from annotator.models import LabelValue, User
from annotator.services.labelling.answers import Reply


class LabelOrNull(serializers.ChoiceField):
    def __init__(self) -> None:
        super().__init__(LabelValue.values, allow_null=True, help_text="null takes the answer back.")

    def run_validation(self, data: Any = empty) -> Any:
        if data == "":  # DRF would read it as null.
            self.fail("invalid_choice", input=data)
        return super().run_validation(data)


class Line(serializers.Serializer):
    audit = Id(required=False, allow_null=True, help_text="Work on this audit.")
    recheck = Id(required=False, allow_null=True, help_text="Work on this re-check.")
    ruling = serializers.BooleanField(required=False, help_text="Work on disagreements and comments.")
    confirming = serializers.BooleanField(
        required=False, help_text="Work on causes: the project's, or the audit's."
    )
    screen = serializers.UUIDField(
        required=False, help_text="Names one of your windows or programs. Each gets sentences of its own."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("recheck") and any(given.get(name) for name in ("audit", "ruling", "confirming")):
            raise serializers.ValidationError(_("A re-check takes only labels."))
        return given


class Next(Line):
    count = serializers.IntegerField(min_value=1, max_value=200, default=10)
    release = serializers.ListField(
        child=Id(), max_length=400, default=list, help_text="Sentences to give back."
    )


class About(Line):
    sentence = Id()


class Later(About):
    undo = serializers.BooleanField(default=False, help_text="Take the sentence back, if nobody else has.")


class TimedAnswer(About):
    request_id = serializers.UUIDField()
    duration_ms = serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False, allow_null=True)
    guideline_version = serializers.IntegerField(
        min_value=1,
        max_value=2**31 - 1,
        required=False,
        help_text="The one that you followed. By default, the newest.",
    )


class Answer(TimedAnswer):
    label = LabelOrNull()  # type: ignore[assignment]
    last_comment = serializers.IntegerField(
        min_value=0,
        max_value=2**63 - 1,
        required=False,
        help_text="Of a ruling, as on its card. Later ones stay open.",
    )
    reason = serializers.CharField(
        max_length=2000,
        allow_blank=True,
        default="",
        help_text="Of a ruling. Those whom it overrides see it.",
    )


def screen_of(given: dict[str, Any]) -> str:
    return given["screen"].hex if "screen" in given else ""


def reply_of(user: User, answer: dict[str, Any]) -> Reply:
    return Reply(
        user,
        answer["sentence"],
        answer["label"],
        answer["request_id"],
        answer.get("duration_ms"),
        screen_of(answer),
        answer.get("guideline_version"),
    )


class NewComment(serializers.Serializer):
    sentence = Id()
    text = serializers.CharField(max_length=2000)
    request_id = serializers.UUIDField()
