"""What an erasure takes."""

from rest_framework import serializers


class ErasureOptions(serializers.Serializer):
    keep_models = serializers.BooleanField(
        default=False, help_text="Keep the models that hold words of the text."
    )
