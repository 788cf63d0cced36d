"""Middleware that holds every reply of the API, in every test, to what the reference says of it."""

import functools
import json
import re

from django.utils import translation
from drf_spectacular.generators import SchemaGenerator

TYPES = {"object": dict, "array": list, "string": str, "boolean": bool, "integer": int, "number": int | float}


def as_documented(get_response):
    def checked(request):
        response = get_response(request)
        route = getattr(request.resolver_match, "route", "")
        if route.startswith("api/") and response.status_code < 300 and request.method != "OPTIONS":
            _check(request.method.lower().replace("head", "get"), route, response)
        return response

    return checked


@functools.cache
def _schema():
    with translation.override("en"):
        return SchemaGenerator().get_schema(public=True)


def _check(verb, route, response):
    path = "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route).replace("{pk}", "{id}")
    if path in ("/api/docs/", "/api/schema/"):
        return
    replies = _schema()["paths"][path][verb]["responses"]
    status = str(response.status_code)
    found = [] if status in replies else [f"the status {status} is not listed"]
    if not found and not response.streaming and response.content:
        shape = replies[status].get("content", {}).get("application/json", {}).get("schema")
        found = (
            sorted(set(faults(json.loads(response.content), shape, ""))) if shape else ["no body is listed"]
        )
    assert not found, f"{verb.upper()} {path}: {found}"


def faults(value, shape, place):
    """Unlike a validator of JSON Schema, it objects to fields that are not listed."""
    if value is None and shape.get("nullable"):
        return
    if "$ref" in shape:
        shape = _schema()["components"]["schemas"][shape["$ref"].rpartition("/")[2]]
    if options := shape.get("oneOf") or shape.get("allOf"):
        yield from min((list(faults(value, option, place)) for option in options), key=len)
    elif not isinstance(value, TYPES.get(shape.get("type"), object)):
        yield f"{place} is {type(value).__name__}, not {shape['type']}"
    elif value not in shape.get("enum", [value]):
        yield f"{place} is {value!r}, which is not listed"
    elif isinstance(value, list):
        for item in value[:20]:
            yield from faults(item, shape.get("items", {}), f"{place}[]")
    elif "properties" in shape:
        yield from (f"{place}.{name} is missing" for name in shape.get("required", ()) if name not in value)
        for name, field in value.items():
            if name in shape["properties"]:
                yield from faults(field, shape["properties"][name], f"{place}.{name}")
            else:
                yield f"{place}.{name} is not listed"
