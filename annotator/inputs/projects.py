"""What a project's members, clue expressions and dictionary take."""

from typing import Any

from rest_framework import serializers

from annotator.models import Clue, Import, Role


class RoleChoice(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    can_download = serializers.BooleanField(
        allow_null=True,
        default=None,
        help_text="For a viewer or a reviewer. If it is left out, a new reviewer can and a new viewer cannot.",
    )


class MemberChange(RoleChoice):
    role = serializers.ChoiceField(Role.choices, required=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if "role" not in given and given["can_download"] is None:
            raise serializers.ValidationError({"role": self.fields["role"].error_messages["required"]})
        return given


class NewClue(serializers.Serializer):
    text = serializers.CharField(max_length=50)


class ClueState(serializers.Serializer):
    state = serializers.ChoiceField(Clue.State.choices)


class ClueSearch(serializers.Serializer):
    source = serializers.ChoiceField(Import.Purpose.of_text(), default=Import.Purpose.CORPUS)  # type: ignore[assignment]
    seeds = serializers.ListField(child=serializers.CharField(max_length=50), max_length=100, default=list)


class WordList(serializers.Serializer):
    file = serializers.FileField()
