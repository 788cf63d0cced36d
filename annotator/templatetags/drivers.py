"""For the dashboard, a company's page and its brief."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.http import QueryDict
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotator.models import Direction, Driver
from annotator.services.corpus import attributes
from annotator.services.results.periods import Period
from annotator.services.results.quotations import Quotation
from annotator.templatetags.causes import ARROWS
from extractor.sentences import Cause

ELLIPSIS = "…"
LEAD_IN = 0.3  # Of the room around a cause. What it led to comes after it, and says more.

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
        before=(ELLIPSIS if first else "") + text[first:start],
        phrase=text[start:end],
        after=text[end:last] + (ELLIPSIS if last < len(text) else ""),
    )


@register.filter
def is_doubtful(quotation: Quotation) -> bool:
    return Cause(**quotation["cause"]).is_doubtful


@register.simple_tag(takes_context=True)
def driver_url(context: dict[str, Any], driver: str, **changed: str) -> str:
    """The companies of a driver, under what the picker has chosen."""
    query = QueryDict(mutable=True)
    for name in ("period", "industry", "attribute"):
        query.setlist(name, [value for value in context["request"].GET.getlist(name) if value])
    for name, value in {"driver": driver, **changed}.items():
        query[name] = value
    return f"{reverse('driver', args=[context['project'].pk])}?{query.urlencode()}"


@register.filter
def as_query(period: Period) -> str:
    return urlencode(period.as_conditions())


@register.simple_tag(takes_context=True)
def page_query(context: dict[str, Any], name: str, number: int) -> str:
    """For a page with two lists, each paged by a parameter of its own."""
    query = context["request"].GET.copy()
    query[name] = number
    return f"?{query.urlencode()}"


@register.filter
def date_beside_title(source: dict[str, Any]) -> str:
    """Blank where the title has it already."""
    day = source["date"].isoformat() if source["date"] else ""
    return "" if day in source["title"] else day
