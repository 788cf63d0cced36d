"""Everything that has been said about one sentence, as far as the viewer may know it."""

from datetime import datetime
from typing import Any, NotRequired, TypedDict

from django.db.models import Q, QuerySet

from annotator.errors import NotFound
from annotator.models import (
    Comment,
    Confirmation,
    Label,
    Project,
    Role,
    Ruling,
    Sentence,
    Served,
    User,
    Verdict,
)
from annotator.services.labelling import feedback, served
from annotator.services.results import blindness
from annotator.services.results.causes import CauseRow

_WHO = ("created_at", "user__username")
_ANSWER = (*_WHO, "value", "is_current", "duration_ms")
_SHORT_NAMES = {"user__username": "user", "model__number": "model", "item__audit": "audit"}
_Tables = dict[str, QuerySet[Any, Any]]


class HistoryEntry(TypedDict):
    kind: str  # "label", "ruling", "verdict", "causes" or "comment"
    created_at: datetime
    user: str | None
    # Of all but a comment:
    value: NotRequired[str]
    is_current: NotRequired[bool]
    duration_ms: NotRequired[int | None]
    # Of a label or causes, for reviewers: "excluded", "check" or blank.
    set_aside: NotRequired[str]
    # Of a label, for reviewers:
    strategy: NotRequired[str]
    suggestion: NotRequired[str]
    model: NotRequired[int | None]
    # Of a ruling:
    reason: NotRequired[str]
    # Of a verdict:
    audit: NotRequired[int]
    # Of causes:
    causes: NotRequired[list[CauseRow]]
    # Of a comment:
    text: NotRequired[str]
    is_reply: NotRequired[bool]


def sentence_history(project: Project, sentence: Sentence, viewer: User) -> list[HistoryEntry] | None:
    """Oldest first; None while the viewer may yet be asked to label it blind."""
    if project.allows(Role.REVIEWER):
        return _for_reviewer(sentence, viewer)
    return _for_annotator(sentence, viewer)


def _for_reviewer(sentence: Sentence, viewer: User) -> list[HistoryEntry] | None:
    if Sentence.objects.filter(blindness.is_blind_to(viewer, "pk"), pk=sentence.pk).exists():
        return None
    # An open audit is still being judged blind, and a withdrawn one counts for nothing.
    verdicts = Verdict.objects.filter(
        item__sentence=sentence, item__audit__finished_at__isnull=False, item__audit__is_withdrawn=False
    )
    labels = sentence.label_set.values(*_ANSWER, "set_aside", "strategy", "suggestion", "model__number")
    entries = _merged(
        {
            "label": labels,
            "ruling": sentence.ruling_set.values(*_ANSWER, "reason"),
            "verdict": verdicts.values(*_ANSWER, "item__audit"),
            "causes": sentence.confirmation_set.values(*_ANSWER, "set_aside", "causes"),
            "comment": sentence.comment_set.values(*_WHO, "text", "is_reply"),
        }
    )
    has_ruling = any(entry["kind"] == "ruling" for entry in entries)
    if has_ruling and not Served.objects.filter(sentence=sentence, user=viewer).exists():
        served.record(viewer, [sentence.pk])  # They know the answer now, so it is no check for them.
    return entries


def _for_annotator(sentence: Sentence, viewer: User) -> list[HistoryEntry] | None:
    """Their own answers and their feedback. Nothing in it tells a check from a label."""
    own = {"sentence": sentence, "user": viewer}
    if not any(table.objects.filter(**own).exists() for table in (Label, Confirmation, Comment)):
        raise NotFound
    if Sentence.objects.filter(blindness.is_withheld_from(viewer, "pk"), pk=sentence.pk).exists():
        return None
    rulings = Ruling.objects.filter(feedback.is_told_to(viewer.pk), sentence=sentence, is_current=True)
    thread = sentence.comment_set.filter(Q(user=viewer) | feedback.is_reply_to(viewer.pk))
    entries = _merged(
        {
            "label": Label.objects.filter(**own).values(*_ANSWER, "set_aside"),
            "ruling": rulings.values(*_ANSWER, "reason"),
            "causes": Confirmation.objects.filter(**own).values(*_ANSWER, "set_aside", "causes"),
            "comment": thread.values(*_WHO, "text", "is_reply"),
        }
    )
    for entry in entries:
        if entry.pop("set_aside", ""):
            entry["is_current"] = True
    return entries


def _merged(tables: _Tables) -> list[HistoryEntry]:
    entries: list[Any] = []
    for kind, table in tables.items():
        for row in table.order_by("id"):
            fields = {_SHORT_NAMES.get(name, name): value for name, value in row.items()}
            entries.append({"kind": kind, **fields})
    return sorted(entries, key=lambda entry: entry["created_at"])
