"""Searches in a page."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotator.services.results.causes import from_rows
from annotator.services.results.search import Scope
from annotator.templatetags.causes import marked_cause
from extractor.sentences import Cause
from extractor.text import query

register = template.Library()
register.filter("as_phrase", query.quoted)


@register.filter
def mark_hits(sentence: Mapping[str, Any], scope: Scope) -> SafeString:
    """Its text, with causes underlined and the words highlighted. A hit that crosses a cause's edge is cut there.

    Beside the causes that were searched for, the others keep only their arrows.
    """
    text, causes = sentence["text"], from_rows(sentence["causes"] or ())
    words = query.wanted_words(query.parse(scope.get("q", "")))
    hits = query.find(words, text) if words else []
    wanted = [cause for cause in causes if _is_wanted(cause, scope, hits)] or causes
    pieces, reached = [], 0
    for cause in causes:
        marked = marked_cause(cause, _highlighted(text, hits, cause.start, cause.end))
        pieces.append(_highlighted(text, hits, reached, cause.start))
        pieces.append(marked if cause in wanted else format_html('<span class="aside">{}</span>', marked))
        reached = cause.end
    return _joined([*pieces, _highlighted(text, hits, reached, len(text))])


def _is_wanted(cause: Cause, scope: Scope, hits: list[tuple[int, int]]) -> bool:
    if scope.keys() & {"driver", "direction"}:
        asked = scope.get("driver", cause.driver), scope.get("direction", cause.direction)
        return asked == (cause.driver, cause.direction)
    return any(start < cause.end and cause.start < end for start, end in hits)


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
