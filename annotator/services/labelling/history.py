"""Everything that has been said about one sentence."""

from datetime import datetime
from typing import Any, NotRequired, TypedDict

from django.db.models import QuerySet

from annotator.models import Comment, Confirmation, Label, Ruling, Sentence, User
from annotator.services.results import blindness
from annotator.services.results.causes import CauseRow

_ANSWER = ("created_at", "user__username", "value", "is_current", "duration_ms")
_SHORT_NAMES = {"user__username": "user", "model__number": "model"}


class HistoryEntry(TypedDict):
    kind: str  # "label", "ruling", "causes" or "comment"
    created_at: datetime
    user: str | None
    # Of all but a comment:
    value: NotRequired[str]
    is_current: NotRequired[bool]
    duration_ms: NotRequired[int | None]
    # Of a label:
    strategy: NotRequired[str]
    suggestion: NotRequired[str]
    model: NotRequired[int | None]
    # Of causes:
    causes: NotRequired[list[CauseRow]]
    # Of a comment:
    text: NotRequired[str]


def sentence_history(sentence: Sentence, viewer: User) -> list[HistoryEntry] | None:
    """Every label, undo, ruling, confirmation and comment, oldest first; None while the sentence is blind to the viewer."""
    if Sentence.objects.filter(blindness.is_blind_to(viewer, "pk"), pk=sentence.pk).exists():
        return None
    tables: dict[str, QuerySet[Any, Any]] = {
        "label": Label.objects.values(*_ANSWER, "strategy", "suggestion", "model__number"),
        "ruling": Ruling.objects.values(*_ANSWER),
        "causes": Confirmation.objects.values(*_ANSWER, "causes"),
        "comment": Comment.objects.values("created_at", "user__username", "text"),
    }
    entries: list[Any] = []
    for kind, table in tables.items():
        for row in table.filter(sentence=sentence).order_by("id"):
            fields = {_SHORT_NAMES.get(name, name): value for name, value in row.items()}
            entries.append({"kind": kind, **fields})
    return sorted(entries, key=lambda entry: entry["created_at"])
