"""For showing what changed in a guideline."""

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from annotator.services.projects.text_changes import Piece

_ELEMENTS = {"same": "span", "removed": "del", "added": "ins"}

register = template.Library()


@register.filter
def mark_changes(line: list[Piece]) -> SafeString:
    return format_html_join(
        "", "<{0}>{1}</{0}>", ((_ELEMENTS[piece["kind"]], piece["text"]) for piece in line)
    )
