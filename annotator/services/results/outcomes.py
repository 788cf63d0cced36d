"""What a sentence counts as: what people have decided, or else what the model found."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.models import ExtractedSentence, Extraction, Import, Label, Project, Ruling, User
from annotator.services.results import blindness, consensus, scores
from extractor.sentences import FACTOR, RELATED, WRONG

CONFLICT = "conflict"
ANYWHERE = Q()


class Outcome(NamedTuple):
    label: str | None = None
    label_source: str | None = None  # "person", "model", or CONFLICT with no label
    p_factor: float | None = None
    p_related: float | None = None


def _rulings(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(project=project, is_current=True)


def for_sentences(
    project: Project, viewer: User | None, extraction: Extraction | None, ids: Collection[int]
) -> dict[int, Outcome]:
    labels = blindness.visible_to(Label.objects.counted(project), project, viewer).filter(sentence__among=ids)
    rulings = blindness.visible_to(_rulings(project), project, viewer).filter(sentence__among=ids)
    given = list(labels.values_list("sentence", "value"))
    decided = consensus.decide(given, rulings.values_list("sentence", "value"))
    labelled = {pk for pk, _ in given}
    scored = scores.for_sentences(extraction, ids)
    return {pk: combine(decided.get(pk), pk in labelled, scored.get(pk)) for pk in ids}


def combine(decided: str | None, is_labelled: bool, score: scores.Score | None) -> Outcome:
    """Once a person has answered, the model has no say: not even where people disagree."""
    p_factor, p_related = score[:2] if score else (None, None)
    if decided:
        return Outcome(decided, "person", p_factor, p_related)
    if is_labelled:
        return Outcome(None, CONFLICT, p_factor, p_related)
    return Outcome(_model_label(score), "model", p_factor, p_related) if score else Outcome()


def _model_label(score: scores.Score) -> str:
    if score.is_extracted:
        return FACTOR
    p_wrong = 1 - score.p_factor - score.p_related
    return RELATED if score.p_related > p_wrong else WRONG


def without_scores(row: Mapping[str, Any]) -> dict[str, Any]:
    """A sentence as a viewer gets it. `label_source` and `causes_source` still tell a model's from a person's."""
    shown = {name: None if name in ("p_factor", "p_related") else value for name, value in row.items()}
    if row.get("causes"):
        shown["causes"] = [
            {name: value for name, value in cause.items() if name != "confidence"} for cause in row["causes"]
        ]
    return shown


def candidates(
    project: Project, value: str, extracted: QuerySet[ExtractedSentence] | None = None, *, place: Q = ANYWHERE
) -> QuerySet[Any, Any]:
    """A subquery of the few sentences that could count as `value`, so that the rest are never looked at.

    `place` is a condition on `sentence` that only keeps the subquery small.
    """
    labelled = Label.objects.filter(place, project=project, is_current=True, value=value).values("sentence")
    others: list[QuerySet[Any, Any]] = [_rulings(project).filter(place, value=value).values("sentence")]
    if extracted is not None:
        others.append(extracted.filter(place).values("sentence"))
    return labelled.union(*others, all=True)


def labelled_twice(project: Project) -> QuerySet[Any, Any]:
    """A subquery of the sentences with more than one label."""
    current = Label.objects.filter(project=project, is_current=True)
    return current.values("sentence").annotate(total=Count("*")).filter(total__gt=1).values("sentence")


def is_answered(project: Project) -> Q:
    """For sentences: it has a label that counts, or a ruling."""
    labels = Label.objects.filter(
        Q(imported_in=None) | Q(imported_in__status=Import.Status.READY), is_current=True
    )
    return Q(Exists(labels.filter(sentence=OuterRef("pk")))) | Q(
        Exists(_rulings(project).filter(sentence=OuterRef("pk")))
    )


class Corrections(NamedTuple):
    """How people's answers change an extraction's list of factors."""

    added: int
    removed: int
    factors: int


def corrections(project: Project, viewer: User, extractions: Iterable[Extraction]) -> list[Corrections]:
    labels = blindness.visible_to(Label.objects.counted(project), project, viewer)
    rulings = blindness.visible_to(consensus.current_rulings(project), project, viewer)
    given = list(labels.values_list("sentence", "value"))
    decided = consensus.decide(given, rulings.values_list("sentence", "value"))
    factors = {pk for pk, value in decided.items() if value == FACTOR}
    others = ({pk for pk, _ in given} | decided.keys()) - factors
    found = []
    for extraction in extractions:
        extracted = extraction.extractedsentence_set
        added = len(factors) - extracted.filter(sentence__among=factors).count()
        removed = extracted.filter(sentence__among=others).count()
        found.append(Corrections(added, removed, extraction.extracted_count + added - removed))
    return found
