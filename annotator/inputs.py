"""What each action takes. Pages and the API check their input with the same serializers."""

import functools
import zoneinfo
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from annotator.api.parsers import parse_json
from annotator.models import Audit, Clue, Import, LabelValue, Role, User
from annotator.selectors.search import UNLABELLED
from annotator.services import audit_draws, learning
from annotator.services.labels import Reply


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class LabelOrNull(serializers.ChoiceField):
    def __init__(self) -> None:
        super().__init__(LabelValue.values, allow_null=True, help_text="null takes the answer back.")

    def run_validation(self, data: Any = empty) -> Any:
        if data == "":  # DRF would read it as null.
            self.fail("invalid_choice", input=data)
        return super().run_validation(data)


@functools.cache
def _validator(kind: Any) -> serializers.Serializer:
    return kind()  # Building one costs more than the check itself, and checking does not change it.


def checked(kind: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    return _validator(kind).run_validation(data)


class Name(serializers.Serializer):
    name = serializers.CharField(max_length=100)


class RoleChoice(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)


class Line(serializers.Serializer):
    audit = Id(required=False, allow_null=True, help_text="Work on this audit.")
    ruling = serializers.BooleanField(required=False, help_text="Work on disagreements and comments.")


class Next(Line):
    count = serializers.IntegerField(min_value=1, max_value=200, default=10)
    release = serializers.ListField(
        child=Id(), max_length=400, default=list, help_text="Sentences to give back."
    )


class About(Line):
    sentence = Id()


class Later(About):
    undo = serializers.BooleanField(default=False, help_text="Take the sentence back, if nobody else has.")


class Answer(About):
    label = LabelOrNull()  # type: ignore[assignment]
    request_id = serializers.UUIDField()
    duration_ms = serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False, allow_null=True)


def reply_of(user: User, answer: dict[str, Any]) -> Reply:
    return Reply(user, answer["sentence"], answer["label"], answer["request_id"], answer.get("duration_ms"))


class NewComment(serializers.Serializer):
    sentence = Id()
    text = serializers.CharField(max_length=2000)
    request_id = serializers.UUIDField()


class Search(serializers.Serializer):
    q = serializers.CharField(max_length=200, allow_blank=True, default="")


class Scope(Search):
    """A search for sentences, as JSON that holds only the conditions given."""

    company = Id(allow_null=True, default=None)
    document = Id(allow_null=True, default=None)
    date_from = serializers.DateField(allow_null=True, default=None)
    date_to = serializers.DateField(allow_null=True, default=None)
    section = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="A part of the heading."
    )
    label = serializers.ChoiceField(  # type: ignore[assignment]
        [*LabelValue.values, UNLABELLED], allow_blank=True, default="", help_text="As people have decided."
    )
    annotator = serializers.CharField(max_length=150, allow_blank=True, default="")
    factors = serializers.BooleanField(
        default=False, help_text="By the model, unless people have decided otherwise."
    )
    score_from = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)
    score_to = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)
    extraction = Id(allow_null=True, default=None, help_text="Whose scores to use. Leave out for the newest.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        present = {name: value for name, value in given.items() if value or isinstance(value, float)}
        return {
            name: value if isinstance(value, int | float) else str(value) for name, value in present.items()
        }


@extend_schema_field(Scope)
class ScopeField(serializers.JSONField):
    """A search that is stored. A form sends it as JSON text."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        return checked(Scope, parse_json(data.encode(errors="replace")) if isinstance(data, str) else data)


class Trial(serializers.Serializer):
    text = serializers.CharField(max_length=200_000, allow_blank=True, default="")
    file = serializers.FileField(required=False, allow_empty_file=True)


class TimeZone(serializers.Serializer):
    time_zone = serializers.CharField(max_length=64, help_text="Such as Asia/Tokyo.")

    def validate_time_zone(self, name: str) -> str:
        if name not in zoneinfo.available_timezones():
            raise serializers.ValidationError(_("There is no such time zone."))
        return name


class Threshold(serializers.Serializer):
    threshold = serializers.FloatField(min_value=0.01, max_value=0.99, allow_null=True)


class Upload(serializers.Serializer):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    purpose = serializers.ChoiceField(Import.Purpose.choices, default=Import.Purpose.CORPUS)
    preview = serializers.BooleanField(
        default=False, help_text="Propose columns and wait, instead of starting."
    )


class TableColumns(serializers.Serializer):
    FIELDS = ("text", "company", "code", "date", "label", "document")

    def get_fields(self) -> dict[str, serializers.Field]:
        place: dict[str, serializers.Field] = {
            "file": Id(),
            "table": serializers.CharField(allow_blank=True, trim_whitespace=False, default=""),
        }
        columns = {
            name: serializers.IntegerField(min_value=0, allow_null=True, default=None) for name in self.FIELDS
        }
        return {**place, **columns}


class Columns(serializers.Serializer):
    columns = TableColumns(many=True, default=list)


class CompanyName(serializers.Serializer):
    name = serializers.CharField(max_length=200)


class Merge(serializers.Serializer):
    into = Id()


class Preset(serializers.Serializer):
    preset = serializers.ChoiceField(["paper"], allow_blank=True, default="")


class Training(Preset):
    method = serializers.ChoiceField(
        list(learning.METHODS),
        allow_null=True,
        default=None,
        help_text="Leave out for the ensemble and ELMo-LSTM.",
    )
    tune = serializers.BooleanField(default=False)


class AutomaticTraining(Preset):
    method = serializers.ChoiceField(list(learning.METHODS), default=learning.MAIN_METHOD)


class Similarity(serializers.Serializer):
    size = serializers.IntegerField(min_value=10, max_value=200_000, default=30_000)


class ModelChoice(serializers.Serializer):
    model = Id(allow_null=True, default=None)


class NewExtraction(ModelChoice):
    full_model = serializers.BooleanField(default=False, help_text="Decline the fast path.")


class NewClue(serializers.Serializer):
    text = serializers.CharField(max_length=50)


class ClueState(serializers.Serializer):
    state = serializers.ChoiceField(Clue.State.choices)


class ClueSearch(serializers.Serializer):
    source = serializers.ChoiceField(Import.Purpose.choices, default=Import.Purpose.CORPUS)  # type: ignore[assignment]
    seeds = serializers.ListField(child=serializers.CharField(max_length=50), max_length=100, default=list)


class WordList(serializers.Serializer):
    file = serializers.FileField()


class NewAudit(serializers.Serializer):
    kind = serializers.ChoiceField(Audit.Kind.choices, default=Audit.Kind.PRECISION)
    size = serializers.IntegerField(
        min_value=1,
        max_value=audit_draws.MAX_SIZE,
        allow_null=True,
        default=None,
        help_text="Sentences, or companies.",
    )
    extraction = Id(allow_null=True, default=None, help_text="Leave out for the newest.")
    rival = Id(allow_null=True, default=None, help_text="A second extraction, to share the audit.")
    seed = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, allow_null=True, default=None, help_text="As a preview gave it."
    )


class NewGoldSet(serializers.Serializer):
    name = serializers.CharField(max_length=100, allow_blank=True, default="")


class GoldExport(serializers.Serializer):
    names = serializers.BooleanField(default=False, help_text="Add who labelled each row.")


class Since(serializers.Serializer):
    since = Id(help_text="The gold set to compare with.")


class GivenModel(serializers.Serializer):
    model = Id()
