"""What a sentence counts as: what people have decided, or else what the model found."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.models import ExtractedSentence, Extraction, Label, Project, Ruling, User
from annotator.selectors import blindness, consensus, scores
from extractor.sentences import FACTOR, RELATED, WRONG


class Outcome(NamedTuple):
    label: str | None = None
    label_source: str | None = None  # "person" or "model"
    p_factor: float | None = None
    p_related: float | None = None


def _rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(project=project, is_current=True)


def of(
    project: Project, viewer: User, extraction: Extraction | None, ids: Collection[int]
) -> dict[int, Outcome]:
    labels = blindness.in_view(Label.objects.standing(project), project, viewer).filter(sentence__among=ids)
    rulings = _rulings(project).filter(sentence__among=ids)
    decided = consensus.decide(*(list(given.values_list("sentence", "value")) for given in (labels, rulings)))
    scored = scores.of(extraction, ids)
    return {pk: combine(decided.get(pk), scored.get(pk)) for pk in ids}


def combine(decided: str | None, score: scores.Score | None) -> Outcome:
    shares = score[:2] if score else ()
    if decided:
        return Outcome(decided, "person", *shares)
    if score is None:
        return Outcome()
    is_related = score.p_related > 1 - score.p_factor - score.p_related
    return Outcome(FACTOR if score.is_extracted else RELATED if is_related else WRONG, "model", *shares)


def candidates(project: Project, value: str, *extracted: QuerySet[ExtractedSentence]) -> Any:
    """A subquery of the few sentences that could count as `value`, so that the rest are never looked at."""
    tables: list[Any] = [Label.objects.filter(project=project, is_current=True), _rulings(project)]
    labelled, ruled = (table.filter(value=value).values("sentence") for table in tables)
    return labelled.union(ruled, *(rows.values("sentence") for rows in extracted), all=True)
