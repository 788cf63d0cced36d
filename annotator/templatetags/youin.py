"""The templates' own filters and tags."""

import math
from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from annotator import errors
from annotator.models import Job, LabelValue, Project, Role, Strategy
from annotator.services.results.sentence_details import ShownAnswer
from annotator.web.navigation import Navigation, navigation_for
from extractor.explaining import WordEffect
from extractor.gold import SPLITS
from extractor.rules.highlight import highlight

PUSH_STEPS = 3  # Shades of highlight.

register = template.Library()
register.filter("explain", errors.translate)
register.simple_tag(lambda: bool(settings.OIDC_ISSUER), name="has_single_sign_on")

# This preset escapes raw HTML and refuses script links.
_markdown = MarkdownIt("js-default").disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


@register.filter
def percent(share: float | None, digits: int = 1) -> str:
    return f"{share:.{digits}%}" if isinstance(share, int | float) else "–"


@register.filter
def decimal(value: float | None) -> str:
    return f"{value:.2f}" if isinstance(value, int | float) else "–"


@register.filter
def label_name(value: str) -> Any:
    return LabelValue(value).label


@register.filter
def label_given_by(labels: list[ShownAnswer], username: str) -> str:
    return "".join(label["value"] for label in labels if label["user"] == username)


@register.filter
def strategy_name(value: str) -> Any:
    return Strategy(value).label


@register.filter
def split_name(value: str) -> str:
    names = {"all": _("All"), "train": _("Training"), "validation": _("Validation"), "test": _("Test")}
    return names[value]


@register.filter
def ordered_items(by_name: dict[str, Any]) -> list[tuple[str, Any]]:
    """Items by label or by split. PostgreSQL does not keep the order of a JSON object's keys."""
    order = [*LabelValue.values, "all", *SPLITS]
    return [(name, by_name[name]) for name in order if name in by_name]


@register.filter
def paired_with(first: list[Any], second: list[Any]) -> list[tuple[Any, Any]]:
    return list(zip(first, second, strict=True))


@register.filter
def appended_to(value: object, start: str) -> str:
    return f"{start}{value}"


@register.filter
def percentage_points(difference: float | None) -> str:
    return f"{100 * difference:+.1f}" if isinstance(difference, int | float) else "–"


@register.filter
def coefficient(value: float | None) -> str:
    return decimal(value) if isinstance(value, int | float) else _("undefined")


@register.filter
def role_name(value: str) -> Any:
    return Role(value).label


@register.filter
def logged_counts(details: dict[str, Any]) -> list[tuple[str, int]]:
    titles = {
        "rows": _("Rows"),
        "documents": _("Documents"),
        "sentences": _("Sentences"),
        "duplicates": _("Duplicates"),
        "verdicts": _("Verdicts"),
        "labels": _("Labels"),
    }
    return [(title, details[name]) for name, title in titles.items() if name in details]


@register.filter
def mark_clue(text: str, clue: str) -> SafeString:
    pieces = highlight(text, (clue,), ())
    return _joined([format_html("<mark>{}</mark>", piece) if kind else piece for piece, kind in pieces])


@register.filter
def mark_pushes(words: list[WordEffect]) -> SafeString:
    """A sentence, with the words marked that pushed its score up or down."""
    strongest = max((abs(word["push"]) for word in words), default=0)
    return _joined([_marked_push(word, strongest) for word in words])


def _marked_push(word: WordEffect, strongest: float) -> str:
    strength = math.floor(PUSH_STEPS * abs(word["push"]) / max(strongest, 0.5) + 0.3)
    if not strength:
        return word["text"]
    return format_html(
        '<span class="push {direction} by-{strength}" title="{push}">{text}</span>',
        direction="for" if word["push"] > 0 else "against",
        strength=strength,
        push=decimal(word["push"]),
        text=word["text"],
    )


def _joined(pieces: list[str]) -> SafeString:
    """Escape the plain pieces, and put nothing between them: in Japanese, a space would show."""
    return format_html_join("", "{}", ((piece,) for piece in pieces))


@register.simple_tag
def erasures_under_way(project: Project) -> dict[str, object]:
    subjects = list(project.erasure_set.order_by("id").values_list("subject", flat=True))
    jobs = project.job_set.filter(kind__in=Job.ERASURES).order_by("id")
    return {"subjects": subjects, "job": jobs.last() if subjects else None}


@register.simple_tag(takes_context=True)
def navigation(context: dict[str, Any]) -> Navigation:
    return navigation_for(context["project"], context["request"].resolver_match.url_name)


@register.simple_tag(takes_context=True)
def auto_refresh(context: dict[str, Any], element_id: str, is_busy: Any, idle_seconds: int = 0) -> SafeString:
    """The attributes of an element that redraws itself from its own page while a job runs."""
    seconds = 1 if is_busy else idle_seconds
    if not seconds:
        return format_html('id="{}"', element_id)
    return format_html(
        'id="{0}" hx-get="{1}" hx-select="#{0}" hx-trigger="every {2}s" hx-swap="outerHTML" hx-disinherit="*"',
        element_id,
        context["request"].get_full_path(),
        seconds,
    )
