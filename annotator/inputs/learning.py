"""What training, choosing and trying a model take."""

from rest_framework import serializers

from annotator.inputs.base import Id
from annotator.models import Project
from annotator.services.learning import schedule
from extractor.methods import ALL_METHODS, METHODS


class Trial(serializers.Serializer):
    text = serializers.CharField(max_length=200_000, allow_blank=True, default="")
    file = serializers.FileField(required=False, allow_empty_file=True)


class Threshold(serializers.Serializer):
    threshold = serializers.FloatField(min_value=0.01, max_value=0.99, allow_null=True)


class Aim(serializers.Serializer):
    aim = serializers.ChoiceField(Project.AimKind.choices, allow_blank=True)
    percent = serializers.IntegerField(min_value=1, max_value=99, allow_null=True, default=None)


class Preset(serializers.Serializer):
    preset = serializers.ChoiceField(["paper"], allow_blank=True, default="")


class Training(Preset):
    method = serializers.ChoiceField(
        list(ALL_METHODS),
        allow_null=True,
        default=None,
        help_text="Leave out for the ensemble and ELMo-LSTM. `GET /api/methods/` lists those on offer.",
    )
    tune = serializers.BooleanField(default=False)
    on_starter = serializers.BooleanField(default=False, help_text="Build the named method on the starter.")


class AutomaticTraining(Preset):
    method = serializers.ChoiceField(list(METHODS), default=schedule.MAIN_METHOD)


class Similarity(serializers.Serializer):
    size = serializers.IntegerField(min_value=10, max_value=200_000, default=30_000)


class ModelChoice(serializers.Serializer):
    model = Id(allow_null=True, default=None)
