"""What a sentence counts as: what people have decided, or else what the model found."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotator.models import ExtractedSentence, Extraction, Label, Project, Ruling, User
from annotator.selectors import blindness, consensus, scores
from extractor.sentences import FACTOR, RELATED, WRONG


class Outcome(NamedTuple):
    label: str | None = None
    label_source: str | None = None  # "person" or "model"
    p_factor: float | None = None
    p_related: float | None = None


def visible_labels(project: Project, viewer: User | None) -> QuerySet[Label]:
    labels = Label.objects.standing(project)
    return labels.filter(~blindness.is_blind_to(viewer)) if viewer else labels


def _rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(project=project, is_current=True)


def of(
    project: Project, viewer: User, extraction: Extraction | None, ids: Collection[int]
) -> dict[int, Outcome]:
    answers = (
        table.filter(sentence__among=ids) for table in (visible_labels(project, viewer), _rulings(project))
    )
    decided, scored = consensus.gather(*answers).agreed, scores.of(extraction, ids)  # type: ignore[arg-type]
    found = {}
    for pk in ids:
        score = scored.get(pk)
        shares = score[:2] if score else ()
        if pk in decided:
            found[pk] = Outcome(decided[pk], "person", *shares)
        elif score:
            is_related = score.p_related > 1 - score.p_factor - score.p_related
            found[pk] = Outcome(
                FACTOR if score.is_extracted else RELATED if is_related else WRONG, "model", *shares
            )
        else:
            found[pk] = Outcome()
    return found


def decided_as(project: Project, viewer: User | None, value: str) -> Any:
    """A subquery of sentence ids."""
    same = {"sentence": OuterRef("sentence"), "is_current": True}
    unanimous = visible_labels(project, viewer).filter(
        ~Exists(Ruling.objects.filter(**same)),
        ~Exists(Label.objects.filter(**same).exclude(value=value)),
        value=value,
    )
    return unanimous.values("sentence").union(
        _rulings(project).filter(value=value).values("sentence"), all=True
    )


def factors(project: Project, viewer: User | None, extraction: Extraction | None) -> Any:
    """A subquery of sentence ids: the extracted ones that people have not overruled, and those that people found."""
    overruled = decided_as(project, viewer, RELATED).union(decided_as(project, viewer, WRONG), all=True)
    extracted = ExtractedSentence.objects.filter(extraction=extraction.pk if extraction else 0).values(
        "sentence"
    )
    return extracted.difference(overruled).union(decided_as(project, viewer, FACTOR))
