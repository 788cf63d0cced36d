"""Sentences as the pages and the API show them: plain dictionaries, which are far quicker to make than models."""

import functools
from collections.abc import Sequence
from typing import Any

from django.db.models import F, OuterRef, Subquery, Value

from annotator.models import Comment, Extraction, Label, Project, Ruling, Sentence, User
from annotator.models.queries import compiled
from annotator.selectors import blindness, consensus, outcomes, scores

FIELDS = {
    **{name: name for name in ("id", "text", "position", "section", "page", "document_id")},
    "document": "document__name",
    "date": "document__date",
    "details": "document__details",
    "company_id": "document__company",
    "company": "document__company__name",
    "code": "document__company__code",
}


def sources(ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    """Each sentence and where it is from, by id and in that order."""
    found = {}
    for values in Sentence.objects.filter(id__among=ids).order_by("id").values_list(*FIELDS.values()):
        row = dict(zip(FIELDS, values, strict=True))
        found[row["id"]] = row | {"company": row["company"] or "", "code": row["code"] or ""}
    return found


@functools.cache
def _nearby(window: int) -> compiled[Any]:
    def text_at(step: int) -> Subquery:
        place = {"document": OuterRef("document"), "position": OuterRef("position") + step}
        return Subquery(Sentence.objects.filter(**place).values("text"))

    texts = [text_at(step) for step in range(-window, window + 1) if step]
    return compiled(lambda ids: Sentence.objects.filter(id__among=ids).values_list("id", *texts))


def neighbours(ids: list[int], window: int) -> dict[int, tuple[list[str], list[str]]]:
    """The texts before each sentence, and those after it, up to `window` places away."""
    return {
        row[0]: ([*filter(None, row[1 : window + 1])], [*filter(None, row[window + 1 :])])
        for row in _nearby(window)(ids)
    }


def with_answers(
    project: Project, viewer: User, extraction: Extraction | None, ids: Sequence[int]
) -> list[dict[str, Any]]:
    """Also what each counts as, and the `labels`, `rulings` and `comments` that the viewer may see."""
    found = sources(ids)
    tables: dict[str, Any] = {
        "labels": Label.objects.standing(project).annotate(source=F("imported_in")),
        "rulings": Ruling.objects.filter(is_current=True).annotate(source=Value(0)),
        "comments": Comment.objects.annotate(value=F("text"), source=Value(0)),
    }
    for name, table in tables.items():
        for row in found.values():
            row[name] = []
        answers = blindness.in_view(table, project, viewer).filter(sentence__among=ids).order_by("id")
        for pk, user, value, source in answers.values_list("sentence", "user__username", "value", "source"):
            found[pk][name].append({"user": user, "value": value, "is_imported": bool(source)})

    labels, rulings = (
        [(pk, answer["value"]) for pk, row in found.items() for answer in row[name]]
        for name in ("labels", "rulings")
    )
    decided, scored = consensus.decide(labels, rulings), scores.of(extraction, ids)
    for pk, row in found.items():
        row |= outcomes.combine(decided.get(pk), scored.get(pk))._asdict()
    return list(found.values())
