"""What renaming and merging a company take."""

from rest_framework import serializers

from annotator.inputs.base import Id


class CompanyName(serializers.Serializer):
    name = serializers.CharField(max_length=200)


class Merge(serializers.Serializer):
    into = Id()
