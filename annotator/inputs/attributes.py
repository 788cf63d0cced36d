"""Conditions on companies' attributes."""

from rest_framework import serializers

MAX_CONDITIONS = 20


class AttributeConditions(serializers.Serializer):
    industry = serializers.CharField(max_length=200, allow_blank=True, default="")
    attribute = serializers.ListField(
        child=serializers.RegexField(r"^[^:]+:.", max_length=301, allow_blank=True),
        max_length=MAX_CONDITIONS,
        default=list,
        help_text="`name:value`, such as `支店:本店`. Give it again for each further attribute.",
    )

    def validate_attribute(self, given: list[str]) -> list[str]:
        return [each for each in given if each]
