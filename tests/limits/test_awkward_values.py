"""What schemathesis seldom or never sends: a good request to each call, with one value at a time made awkward."""

import json
from urllib.parse import urlencode

import pytest

from tests.limits.calls import TABLE

# As JSON. A form or an address gets the same text, less its quotes.
AWKWARD = [
    *('"a\\u0000b"', '"\\ud800"', '" "', '"%_\\\\"', '"㍿\\u0301😀"', f'"{"ﷺ" * 50}"', '"²"'),
    *("0", "-1", str(2**31), str(2**63 - 1), str(2**64), "9" * 5000, "1e308", '"NaN"', "NaN", '"Infinity"'),
    *('"0001-01-01"', '"9999-12-31"', "null", "true", "[]", "{}", "[" * 1000 + "]" * 1000),
]
FILE_NAMES = [
    "a\0.csv",
    "..",
    "../a.csv",
    "\\.csv",
    " .csv",
    "あ" * 300 + ".csv",
    "a." + "b" * 300,
    "%s.zip",
    "a.xlsx",
]
CONTENT_TYPES = [
    *("multipart/form-data", "multipart/form-data; boundary=a", "application/json; charset=none", "text/xml"),
    *("application/x-www-form-urlencoded; charset=hex", "application/x-www-form-urlencoded; charset=utf-16"),
]
HOLE = "(the awkward value)"


def resolved(schema, caller):
    return (
        caller.schema["components"]["schemas"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    )


def good_fields(fields, required, caller):
    """The fields that a request needs, and those for which the project has a real value."""
    plain = {name: fields[name].get("enum", ["a"])[0] for name in required}
    return plain | {name: caller.values[name] for name in fields if name in caller.values}


def with_each_hole(value):
    """Copies of the value, each with one part of it left open."""
    yield HOLE
    if isinstance(value, dict):
        yield from (value | {name: part} for name in value for part in with_each_hole(value[name]))
    elif isinstance(value, list) and value:
        yield from ([part] for part in with_each_hole(value[0]))


def forms(good, names):
    for name in names:
        for value in AWKWARD:
            text = json.loads(value) if value.startswith('"') else value
            yield urlencode(good | {name: text}, errors="surrogatepass")


def json_bodies(good, names):
    shapes = [*with_each_hole(good), *(good | {name: HOLE} for name in names if name not in good)]
    return (json.dumps(shape).replace(f'"{HOLE}"', value).encode() for shape in shapes for value in AWKWARD)


def queries(operation, caller):
    given = [field for field in operation.get("parameters", []) if field["in"] == "query"]
    fields = {field["name"]: field["schema"] for field in given}
    good = good_fields(fields, [field["name"] for field in given if field.get("required")], caller)
    return [{"params": good}, *({"params": form} for form in forms(good, fields))]


def body_fields(operation, caller):
    """The schema of each field, and a good body."""
    schema = resolved(next(iter(operation["requestBody"]["content"].values()))["schema"], caller)
    fields = {name: field for name, field in schema["properties"].items() if not field.get("readOnly")}
    return fields, good_fields(fields, schema.get("required", []), caller)


def bodies(operation, caller):
    fields, good = body_fields(operation, caller)
    if "file" in fields:
        good.pop("file", None)
        yield from ({"data": good, "files": {"file": (name, TABLE)}} for name in ["a.csv", *FILE_NAMES])
        yield {"data": good, "files": {"file": ("words.txt", "受注残".encode())}}
    if "application/json" in operation["requestBody"]["content"]:
        yield {"json": good}
        as_json = {"Content-Type": "application/json"}
        yield from ({"data": body, "headers": as_json} for body in json_bodies(good, fields))
        as_form = {"Content-Type": "application/x-www-form-urlencoded"}
        plain = {name: value for name, value in good.items() if not isinstance(value, dict | list)}
        yield from ({"data": form, "headers": as_form} for form in forms(plain, fields))
    yield from ({"data": b"name=\xff", "headers": {"Content-Type": kind}} for kind in CONTENT_TYPES)


@pytest.mark.timeout(900)
def test_no_awkward_value_is_a_server_error(caller):
    for path, operations in caller.schema["paths"].items():
        real = caller.path_parameters(path)
        for verb, operation in operations.items():
            label, address = f"{verb} {path}", "http://testserver" + path
            for request in (bodies if "requestBody" in operation else queries)(operation, caller):
                caller.send(label, method=verb, url=address.format(**real), **request)
            for name in real:
                for value in ("0", 2**63, "9" * 5000, "md"):
                    caller.send(label, method=verb, url=address.format(**real | {name: value}))
    print(caller.summary())
    assert caller.faults == {}
    assert [label for label, statuses in caller.statuses.items() if min(statuses) >= 300] == []


def just_past(field):
    if "maxLength" in field:
        yield "あ" * (field["maxLength"] + 1)
    if "maxItems" in field:
        yield [1] * (field["maxItems"] + 1)
    yield from (field[bound] + step for bound, step in (("maximum", 1), ("minimum", -1)) if bound in field)


def test_each_bound_in_the_schema_is_kept(caller):
    for path, operations in caller.schema["paths"].items():
        url = "http://testserver" + path.format(**caller.path_parameters(path))
        for verb, operation in operations.items():
            if "application/json" in operation.get("requestBody", {}).get("content", {}):
                fields, good = body_fields(operation, caller)
                for name, field in fields.items():
                    for value in just_past(field):
                        caller.send(f"{verb} {path} {name}", method=verb, url=url, json=good | {name: value})
    assert len(caller.statuses) > 30
    assert [field for field, statuses in caller.statuses.items() if set(statuses) != {400}] == []
