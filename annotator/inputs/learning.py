"""What training, choosing and trying a model take."""

from rest_framework import serializers

from annotator.inputs.base import Id
from annotator.services.learning import schedule


class Trial(serializers.Serializer):
    text = serializers.CharField(max_length=200_000, allow_blank=True, default="")
    file = serializers.FileField(required=False, allow_empty_file=True)


class Threshold(serializers.Serializer):
    threshold = serializers.FloatField(min_value=0.01, max_value=0.99, allow_null=True)


class Preset(serializers.Serializer):
    preset = serializers.ChoiceField(["paper"], allow_blank=True, default="")


class Training(Preset):
    method = serializers.ChoiceField(
        list(schedule.METHODS),
        allow_null=True,
        default=None,
        help_text="Leave out for the ensemble and ELMo-LSTM.",
    )
    tune = serializers.BooleanField(default=False)


class AutomaticTraining(Preset):
    method = serializers.ChoiceField(list(schedule.METHODS), default=schedule.MAIN_METHOD)


class Similarity(serializers.Serializer):
    size = serializers.IntegerField(min_value=10, max_value=200_000, default=30_000)


class ModelChoice(serializers.Serializer):
    model = Id(allow_null=True, default=None)
