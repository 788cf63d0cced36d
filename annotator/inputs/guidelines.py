"""What the guideline's pages and calls take."""

from rest_framework import serializers

from annotator.models import Project


class GuidelineChoice(serializers.Serializer):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="By default, the newest."
    )


class GuidelineDraft(serializers.Serializer):
    guideline = serializers.CharField(
        max_length=Project._meta.get_field("guideline").max_length, allow_blank=True, default=""
    )
