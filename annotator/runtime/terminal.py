"""The language of what `youin` prints. It follows the locale, and needs no Django, which may have failed to start."""

import locale
import os
import re
from gettext import translation
from pathlib import Path

from extractor.errors import InputError

CATALOGUES = Path(__file__).parents[1] / "locale"


def gettext(message: str) -> str:
    if not re.match(r"(ja|japanese)(_|\b)", _locale_name(), re.IGNORECASE):
        return message
    return translation("django", CATALOGUES, ["ja"]).gettext(message)


def describe(error: Exception) -> str:
    if not isinstance(error, InputError):
        return str(error)
    text = gettext(error.template)
    return text % error.values if error.values else text


def _locale_name() -> str:
    """Such as ja_JP.UTF-8. Windows sets none of the variables, and calls it Japanese_Japan."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    return locale.setlocale(locale.LC_CTYPE)
