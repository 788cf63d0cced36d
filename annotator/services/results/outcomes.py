"""What a sentence counts as: what people have decided, or else what the model found."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.models import ExtractedSentence, Extraction, Label, Project, Ruling, User
from annotator.services.results import blindness, consensus, scores
from extractor.sentences import FACTOR, RELATED, WRONG


class Outcome(NamedTuple):
    label: str | None = None
    label_source: str | None = None  # "person" or "model"
    p_factor: float | None = None
    p_related: float | None = None


def _rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(project=project, is_current=True)


def for_sentences(
    project: Project, viewer: User, extraction: Extraction | None, ids: Collection[int]
) -> dict[int, Outcome]:
    labels = blindness.visible_to(Label.objects.counted(project), project, viewer).filter(sentence__among=ids)
    rulings = _rulings(project).filter(sentence__among=ids)
    decided = consensus.decide(
        list(labels.values_list("sentence", "value")), rulings.values_list("sentence", "value")
    )
    scored = scores.for_sentences(extraction, ids)
    return {pk: combine(decided.get(pk), scored.get(pk)) for pk in ids}


def combine(decided: str | None, score: scores.Score | None) -> Outcome:
    if score is None:
        return Outcome(decided, "person") if decided else Outcome()
    if decided:
        return Outcome(decided, "person", score.p_factor, score.p_related)
    return Outcome(_model_label(score), "model", score.p_factor, score.p_related)


def _model_label(score: scores.Score) -> str:
    if score.is_extracted:
        return FACTOR
    p_wrong = 1 - score.p_factor - score.p_related
    return RELATED if score.p_related > p_wrong else WRONG


def candidates(
    project: Project, value: str, extracted: QuerySet[ExtractedSentence] | None = None
) -> QuerySet[Any, Any]:
    """A subquery of the few sentences that could count as `value`, so that the rest are never looked at."""
    labelled = Label.objects.filter(project=project, is_current=True, value=value).values("sentence")
    others: list[QuerySet[Any, Any]] = [_rulings(project).filter(value=value).values("sentence")]
    if extracted is not None:
        others.append(extracted.values("sentence"))
    return labelled.union(*others, all=True)
