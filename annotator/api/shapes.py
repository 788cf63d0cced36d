"""Describe a reply in the schema by the TypedDict that its service returns, so that its fields are written once."""

from typing import Any, ClassVar

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers


class Shaped(serializers.Serializer):
    """A serializer that adds the keys of `shape` to its own fields."""

    shape: ClassVar[type]
    is_whole: ClassVar[bool] = True  # If not, any of those keys may be missing.


def shaped(typed_dict: type, *, is_whole: bool = True, **fields: serializers.Field) -> type[Shaped]:
    """For `extend_schema`. `fields` are added to its keys, or take their place."""
    members = {"shape": typed_dict, "is_whole": is_whole, "__doc__": "", **fields}
    return type(f"{typed_dict.__name__}Reply", (Shaped,), members)


def json_of(hint: Any) -> serializers.Field:
    """A JSON column that holds this type."""

    @extend_schema_field(resolve_type_hint(hint))
    class Typed(serializers.JSONField):
        pass

    return Typed(read_only=True)


class _ShapedSchema(OpenApiSerializerExtension):
    target_class = Shaped
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        own = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        added = resolve_type_hint(self.target.shape)
        declared = own.get("properties", {})
        required = [
            name for name in added.get("required", ()) if self.target.is_whole and name not in declared
        ]
        schema = {"type": "object", "properties": added["properties"] | declared}
        required = sorted([*required, *own.get("required", ())])
        return schema | {"required": required} if required else schema
