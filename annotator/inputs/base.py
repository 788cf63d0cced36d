"""Checking input against a serializer, and the fields that several features share."""

import functools
from typing import Any

from rest_framework import serializers


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


@functools.cache
def _validator(kind: Any) -> serializers.Serializer:
    return kind()  # Building one costs more than the check itself, and checking does not change it.


def checked(kind: type[serializers.Serializer], data: Any) -> Any:
    return _validator(kind).run_validation(data)


class Name(serializers.Serializer):
    name = serializers.CharField(max_length=100)
