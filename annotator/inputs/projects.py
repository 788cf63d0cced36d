"""What a project's members, clue expressions and dictionary take."""

from rest_framework import serializers

from annotator.models import Clue, Import, Role


class RoleChoice(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)


class NewClue(serializers.Serializer):
    text = serializers.CharField(max_length=50)


class ClueState(serializers.Serializer):
    state = serializers.ChoiceField(Clue.State.choices)


class ClueSearch(serializers.Serializer):
    source = serializers.ChoiceField(Import.Purpose.choices, default=Import.Purpose.CORPUS)  # type: ignore[assignment]
    seeds = serializers.ListField(child=serializers.CharField(max_length=50), max_length=100, default=list)


class WordList(serializers.Serializer):
    file = serializers.FileField()
