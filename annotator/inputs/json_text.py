"""Parse JSON that a user sent, as a body or as a form's field."""

from typing import Any

import orjson

from extractor.errors import InputError

MAX_JSON_DEPTH = 20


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
