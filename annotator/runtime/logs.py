"""Logs that hold no confidential text.

Any exception's message may quote a sentence, and any address a search word or a one-time link. So a line is built
from what is known to be safe (code, numbers, and the names of errors), rather than cleaned of what is not.
"""

import logging
import logging.config
import os
import threading
import traceback
import warnings
from collections.abc import Mapping
from typing import Any

from annotator.runtime.outages import causes

# These write nothing but ids, host names and settings.
TRUSTED = ("annotator.", "celery.worker.consumer", "kombu.", "django.security.DisallowedHost")
WEB_SERVER = "_granian"  # It reports on processes. The loggers below it can quote an error.
WITHHELD = "[withheld]"


def configure(config: dict[str, Any]) -> None:
    """Warnings and the errors of threads would otherwise go straight to standard error."""
    logging.config.dictConfig(config)
    logger = logging.getLogger(__name__)
    warnings.showwarning = lambda warning, _, file, line, *__: logger.warning(
        "%s (%s, line %s)", warning, file, line
    )
    threading.excepthook = lambda failure: logger.error("A thread failed", exc_info=failure.exc_value)


class WithoutText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"
        error = record.exc_info[1] if record.exc_info else None
        return f"{line}\n{_traceback(error)}" if error else line


def _message(record: logging.LogRecord) -> str:
    match = getattr(getattr(record, "request", None), "resolver_match", None)
    if match and record.name == "django.request":
        return f"{getattr(record, 'status_code', '')} from /{match.route}"
    is_trusted = record.name.startswith(TRUSTED) or record.name == WEB_SERVER

    def shown(value: Any) -> Any:
        if isinstance(value, BaseException):
            return _name(value)
        return value if is_trusted or isinstance(value, int | float) else WITHHELD

    place = f"{WITHHELD} ({record.filename}, line {record.lineno})"
    if not record.args:  # From a library, it may be a finished string with anything in it.
        return str(shown(record.msg)) if is_trusted else place
    try:
        if isinstance(record.args, Mapping):
            return str(record.msg) % {name: shown(value) for name, value in record.args.items()}
        return str(record.msg) % tuple(map(shown, record.args))
    except (TypeError, ValueError):  # Logging would report this by printing the values.
        return place


def _name(error: BaseException) -> str:
    """Its class, which for PostgreSQL names the condition, and the code of SQLite or of the system."""
    code = getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        code = os.strerror(error.errno)
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    return f"{name}: {code}" if code else name


def _traceback(error: BaseException) -> str:
    parts = []
    for link in reversed(causes(error)):
        frames = "".join(traceback.format_tb(link.__traceback__))
        parts.append(f"Traceback (most recent call last):\n{frames}{_name(link)}")
    return "\nThat led to:\n".join(parts)
