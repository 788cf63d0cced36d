"""The errors that services raise. One is stored as its template and values, and translated when it is shown."""

from typing import Any, TypedDict

from django.utils.translation import gettext

from extractor.errors import InputError


class Conflict(InputError):
    """The request is well formed, but clashes with what is stored."""


class NotFound(Exception):
    """The request names something that is not in the project. Pages and the API answer 404."""


class StoredError(TypedDict):
    template: str
    values: dict[str, Any]


def reader_failed() -> InputError:
    return InputError(
        "Reading this file failed, or took more memory than there is. Save it again, in parts or in another format."
    )


def serialise(error: InputError) -> StoredError:
    return {"template": error.template, "values": error.values}


def deserialise(stored: Any) -> InputError:
    return InputError(stored["template"], **stored["values"])


def translate(error: InputError | StoredError | None) -> str:
    """The message in the reader's language."""
    if not error:
        return ""
    stored = serialise(error) if isinstance(error, InputError) else error
    text = gettext(stored["template"])
    return text % stored["values"] if stored["values"] else text
