"""For the dashboard, a company's page and its brief."""

import re
from typing import Any
from urllib.parse import urlencode

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotator.models import Direction, Driver
from annotator.services.corpus import attributes
from annotator.services.results.causes import ARROWS
from annotator.services.results.periods import Period
from annotator.services.results.quotations import Quotation
from extractor.sentences import Cause

ELLIPSIS = "…"
LEAD_IN = 0.3  # Of the room around a cause. What it led to comes after it, and says more.
_FIGURE = r"[\d,.，．兆億万千百円%％]"
_LEADING_FIGURE = re.compile(f"^{_FIGURE}+")
_TRAILING_FIGURE = re.compile(rf"([（(][^）)]*|\d{_FIGURE}*)$")

register = template.Library()
register.filter("arrow", lambda direction: ARROWS[direction])
register.filter("driver_name", lambda value: Driver(value).label)
register.filter("direction_name", lambda value: Direction(value).label)
register.filter("attribute_name", attributes.title_of)
register.filter("number_in", lambda document, numbers: numbers[document])


@register.filter
def excerpt(quotation: Quotation, length: int) -> SafeString:
    """At most about so many characters of the sentence, around its cause. An ellipsis marks each cut."""
    text, start = quotation["text"], quotation["cause"]["start"]
    end = min(quotation["cause"]["end"], start + length)
    first = max(0, min(start - round(LEAD_IN * (length - (end - start))), len(text) - length))
    last = first + length
    return format_html(
        '<span class="cause {classes}">{before}<mark>{phrase}</mark>{after}</span>',
        classes=quotation["cause"]["direction"] + (" doubtful" if is_doubtful(quotation) else ""),
        before=ELLIPSIS + _from_a_break(text[first:start]) if first else text[:start],
        phrase=text[start:end],
        after=shortened(text[end:], last - end),
    )


@register.filter
def shortened(text: str, length: int) -> str:
    """Cut at a comma, or else before a figure, since half of a figure reads as another."""
    if len(text) <= length:
        return text
    kept, comma, _ = text[:length].rpartition("、")
    return (kept + comma if len(kept) > length // 2 else _TRAILING_FIGURE.sub("", text[:length])) + ELLIPSIS


def _from_a_break(text: str) -> str:
    return text.partition("、")[2] if "、" in text else _LEADING_FIGURE.sub("", text)


@register.filter
def phrase(quotation: Quotation) -> str:
    return quotation["text"][quotation["cause"]["start"] : quotation["cause"]["end"]]


@register.filter
def is_doubtful(quotation: Quotation) -> bool:
    return Cause(**quotation["cause"]).is_doubtful


@register.simple_tag(takes_context=True)
def driver_url(context: dict[str, Any], driver: str, **changed: str) -> str:
    """The companies of a driver, under what the picker has chosen."""
    query = urlencode({**context["picked"], "driver": driver, **changed}, doseq=True)
    return f"{context['driver_page']}?{query}"


@register.filter
def as_query(period: Period) -> str:
    return urlencode(period.as_conditions())


@register.simple_tag(takes_context=True)
def list_page_query(context: dict[str, Any], name: str, number: int) -> str:
    """For a page with two lists, each paged by a parameter of its own."""
    query = context["request"].GET.copy()
    query[name] = number
    return f"?{query.urlencode()}"


@register.filter
def date_beside_title(source: dict[str, Any]) -> str:
    """Blank where the title has it already."""
    day = source["date"].isoformat() if source["date"] else ""
    return "" if day in source["title"] else day
