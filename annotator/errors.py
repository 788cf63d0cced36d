"""Errors in the reader's language. An error is stored as its template and values, and translated when shown."""

from typing import Any

from django.utils.translation import gettext

from extractor.errors import InputError


class Conflict(InputError):
    """The request is well formed, but clashes with what is stored."""


def store(error: InputError) -> dict[str, Any]:
    return {"template": error.template, "values": error.values}


def restore(stored: Any) -> InputError:
    return InputError(stored["template"], **stored["values"])


def explain(error: InputError | dict[str, Any] | None) -> str:
    if not error:
        return ""
    stored = store(error) if isinstance(error, InputError) else error
    text = gettext(stored["template"])
    return text % stored["values"] if stored["values"] else text
