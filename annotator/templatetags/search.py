"""Searches in a page."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotator.services.results.causes import from_rows
from annotator.templatetags.causes import _marked as marked_cause
from extractor.text import query

register = template.Library()
register.filter("as_phrase", query.quoted)


@register.filter
def mark_hits(sentence: Mapping[str, Any], words: list[str]) -> SafeString:
    """Its text, with causes underlined and the words highlighted. A hit that crosses a cause's edge is cut there."""
    text = sentence["text"]
    hits = query.find(words, text) if words else []
    pieces, reached = [], 0
    for cause in from_rows(sentence["causes"] or ()):
        pieces.append(_highlighted(text, hits, reached, cause.start))
        pieces.append(marked_cause(cause, _highlighted(text, hits, cause.start, cause.end)))
        reached = cause.end
    return _joined([*pieces, _highlighted(text, hits, reached, len(text))])


def _highlighted(text: str, hits: list[tuple[int, int]], start: int, end: int) -> SafeString:
    pieces = []
    for first, last in hits:
        first, last = max(first, start), min(last, end)
        if first < last:
            pieces += [text[start:first], format_html('<mark class="hit">{}</mark>', text[first:last])]
            start = last
    return _joined([*pieces, text[start:end]])


def _joined(pieces: list[Any]) -> SafeString:
    return format_html_join("", "{}", ((piece,) for piece in pieces))
