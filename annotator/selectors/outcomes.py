"""What a sentence counts as: what people have decided, or else what the model found."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import F, Max, Min, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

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
    return labels.filter(~blindness.is_blind_to(viewer)) if viewer and project.second_percent else labels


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


def _decision(project: Project, viewer: User | None) -> Coalesce:
    """For a sentence: its ruling, or its labels' value where they are unanimous, or null."""
    here = {"sentence": OuterRef("pk")}
    spread = (
        visible_labels(project, viewer)
        .filter(**here)
        .values("sentence")
        .annotate(low=Min("value"), high=Max("value"))
    )
    return Coalesce(
        Subquery(_rulings(project).filter(**here).values("value")),
        Subquery(spread.filter(low=F("high")).values("low")),
    )


def _answered(project: Project, value: str) -> Any:
    """The few sentences that could count as `value`, so that the rest of the corpus is never looked at."""
    labels = Label.objects.filter(project=project, is_current=True, value=value)
    return labels.values("sentence").union(_rulings(project).filter(value=value).values("sentence"), all=True)


def decided_as(project: Project, viewer: User | None, value: str) -> Q:
    return Q(Exact(_decision(project, viewer), value), pk__in=_answered(project, value))


def is_factor(project: Project, viewer: User | None, extraction: Extraction | None) -> Q:
    """Found by people, or extracted and not overruled by them."""
    extracted = ExtractedSentence.objects.filter(extraction=extraction.pk if extraction else 0)
    by_model = Subquery(extracted.filter(sentence=OuterRef("pk")).values(label=Value(FACTOR)))
    candidates = _answered(project, FACTOR).union(extracted.values("sentence"), all=True)
    return Q(Exact(Coalesce(_decision(project, viewer), by_model), FACTOR), pk__in=candidates)
