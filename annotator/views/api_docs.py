"""The API's reference, drawn from its OpenAPI schema, with no script and nothing from another host."""

import functools
from typing import Any, TypedDict

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator

from annotator.views.base import Request


class Field(TypedDict):
    name: str
    kind: str
    note: str
    is_required: bool


class Call(TypedDict):
    verb: str
    path: str
    description: str
    query: list[Field]
    body: list[Field]
    replies: list[tuple[str, list[Field]]]  # With their status.


def reference(request: Request) -> HttpResponse:
    return render(request, "accounts/api.html", {"calls": _calls(), "base": request.build_absolute_uri("/")})


@functools.cache
def _calls() -> list[Call]:
    with translation.override("en"):
        schema = SchemaGenerator().get_schema(public=True)
    return [
        _call(schema, verb, path, operation)
        for path, operations in sorted(schema["paths"].items())
        for verb, operation in operations.items()
    ]


def _call(schema: dict[str, Any], verb: str, path: str, operation: dict[str, Any]) -> Call:
    in_query = [parameter for parameter in operation.get("parameters", []) if parameter["in"] == "query"]
    return {
        "verb": verb.upper(),
        "path": path,
        "description": operation.get("description", ""),
        "query": [_field(each["name"], each | each["schema"], is_required=False) for each in in_query],
        "body": _fields(schema, operation.get("requestBody", {})),
        "replies": [(status, _fields(schema, reply)) for status, reply in operation["responses"].items()],
    }


def _fields(schema: dict[str, Any], message: dict[str, Any]) -> list[Field]:
    shapes = [media["schema"] for media in message.get("content", {}).values()]
    shape = _item_shape(schema, shapes[0]) if shapes else {}
    required = shape.get("required", ())
    return [_field(name, field, name in required) for name, field in shape.get("properties", {}).items()]


def _item_shape(schema: dict[str, Any], shape: dict[str, Any]) -> dict[str, Any]:
    """Follow references, and go from a list or a page to its items."""
    if "$ref" in shape:
        component = shape["$ref"].rpartition("/")[2]
        return _item_shape(schema, schema["components"]["schemas"][component])
    inner = shape.get("items") or shape.get("properties", {}).get("results")
    return _item_shape(schema, inner) if inner else shape


def _field(name: str, field: dict[str, Any], is_required: bool) -> Field:
    choices = " | ".join(str(choice) for choice in field.get("enum", ()) if choice)
    note = str(field.get("description", "")).partition("* `")[0]  # After that, it lists the choices again.
    return {
        "name": name,
        "kind": choices or field.get("type", "object"),
        "note": note,
        "is_required": is_required,
    }
