from typing import IO, Any

import orjson
from rest_framework.parsers import JSONParser

from extractor.errors import InputError

MAX_JSON_BYTES = 2**20
MAX_JSON_DEPTH = 20


class BoundedJSONParser(JSONParser):
    """Refuses a body that is too long or too deep, which DRF's own parser would read whole."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(MAX_JSON_BYTES + 1)
        if len(body) > MAX_JSON_BYTES:
            raise InputError("A JSON body holds up to 1 MB.")
        return parse_json(body)


def parse_json(text: bytes) -> Any:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InputError("The body is not valid JSON: %(cause)s", cause=str(error)) from error
    _check_depth(value, MAX_JSON_DEPTH)
    return value


def _check_depth(value: Any, room: int) -> None:
    """orjson takes more levels than Python can print, as every message about a bad value does."""
    if isinstance(value, dict | list):
        if not room:
            raise InputError("JSON may be nested %(limit)s levels deep at most.", limit=MAX_JSON_DEPTH)
        for part in value.values() if isinstance(value, dict) else value:
            _check_depth(part, room - 1)
