"""What starting an extraction takes."""

from rest_framework import serializers

from annotator.inputs.learning import ModelChoice


class NewExtraction(ModelChoice):
    full_model = serializers.BooleanField(default=False, help_text="Decline the fast path.")
