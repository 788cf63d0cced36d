"""What the actions on gold sets take."""

from rest_framework import serializers

from annotator.inputs.base import Id


class NewGoldSet(serializers.Serializer):
    name = serializers.CharField(max_length=100, allow_blank=True, default="")


class GoldExport(serializers.Serializer):
    names = serializers.BooleanField(
        default=False,
        help_text="Add who labelled each row, and all of its company's attributes.",
    )


class Since(serializers.Serializer):
    since = Id(help_text="The gold set to compare with.")


class GivenModel(serializers.Serializer):
    model = Id()
