"""Causes in a page. cause_marks.js draws the same in the browser, from `cause_names`."""

from collections.abc import Mapping
from typing import Any

import orjson
from django import template
from django.utils.html import format_html, format_html_join, json_script
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotator.models import Direction, Driver
from annotator.services.results.causes import ARROWS, CauseRow, from_rows
from extractor.sentences import DOUBTFUL_BELOW, Cause

DRIVER_KEYS = "qwertyasdfghzxcvb"  # The menu is laid out as these lie on a keyboard.

register = template.Library()


@register.filter
def mark_causes(text: str, rows: list[CauseRow] | None) -> SafeString:
    """With nothing between the pieces: in Japanese, a space would show."""
    pieces, reached = [], 0
    for cause in from_rows(rows or ()):
        pieces += [text[reached : cause.start], marked_cause(cause, text[cause.start : cause.end])]
        reached = cause.end
    return format_html_join("", "{}", ((piece,) for piece in [*pieces, text[reached:]]))


def marked_cause(cause: Cause, phrase: str) -> SafeString:
    """The stylesheet writes the chip, so that the sentence can still be copied, or found in the page, whole."""
    driver = Driver(cause.driver).label
    chip, spoken = f"{ARROWS[cause.direction]} {driver}", f"{Direction(cause.direction).label} · {driver}"
    classes = cause.direction
    if cause.is_doubtful:
        classes, chip, spoken = f"{classes} doubtful", f"{chip} ?", f"{spoken} · {_('Doubtful')}"
    return format_html(
        '<span class="cause {classes}"><mark>{phrase}</mark>'
        '<span class="chip" role="img" title="{spoken}" data-chip="{chip}"></span></span>',
        classes=classes,
        phrase=phrase,
        spoken=spoken,
        chip=chip,
    )


@register.simple_tag
def editable_causes(sentence: Mapping[str, Any], own: Mapping[int, list[CauseRow]]) -> str:
    """What the reader's editor starts from."""
    state = {"text": sentence["text"], "causes": sentence["causes"], "mine": own.get(sentence["id"])}
    return orjson.dumps(state).decode()


@register.simple_tag
def cause_names() -> SafeString:
    names = {
        "directions": dict(Direction.choices),
        "drivers": dict(Driver.choices),
        "arrows": ARROWS,
        "doubtful": _("Doubtful"),
        "doubtful_below": DOUBTFUL_BELOW,
        "remove": _("Remove"),
    }
    return json_script(names, "cause-names")


@register.simple_tag
def driver_menu() -> list[tuple[str, str, Any]]:
    return [(key, *choice) for key, choice in zip(DRIVER_KEYS, Driver.choices, strict=True)]
