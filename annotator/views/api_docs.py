"""The API's reference, drawn from its OpenAPI schema, with no script and nothing from another host."""

import functools
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator

from annotator.views.base import Request


def reference(request: Request) -> HttpResponse:
    return render(request, "accounts/api.html", {"calls": _calls(), "base": request.build_absolute_uri("/")})


@functools.cache
def _calls() -> list[dict[str, Any]]:
    with translation.override("en"):
        schema = SchemaGenerator().get_schema(public=True)
    return [
        {
            "verb": verb.upper(),
            "path": path,
            "description": operation.get("description", ""),
            "query": [
                _field(p["name"], p | p["schema"], False)
                for p in operation.get("parameters", [])
                if p["in"] == "query"
            ],
            "body": _fields(schema, operation.get("requestBody", {})),
            "replies": [(status, _fields(schema, reply)) for status, reply in operation["responses"].items()],
        }
        for path, operations in sorted(schema["paths"].items())
        for verb, operation in operations.items()
    ]


def _fields(schema: dict[str, Any], message: dict[str, Any]) -> list[dict[str, Any]]:
    """The fields of a message; for a list or a page, those of its items."""
    shape: Any = next((media["schema"] for media in message.get("content", {}).values()), {})
    while inner := "$ref" in shape or shape.get("items") or shape.get("properties", {}).get("results"):
        shape = schema["components"]["schemas"][shape["$ref"].rpartition("/")[2]] if inner is True else inner
    required = shape.get("required", ())
    return [_field(name, field, name in required) for name, field in shape.get("properties", {}).items()]


def _field(name: str, field: dict[str, Any], is_required: bool) -> dict[str, Any]:
    choices = " | ".join(str(choice) for choice in field.get("enum", ()) if choice)
    note = str(field.get("description", "")).partition("* `")[0]
    return {
        "name": name,
        "kind": choices or field.get("type", "object"),
        "note": note,
        "is_required": is_required,
    }
