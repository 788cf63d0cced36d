"""A factor's causes: those that people have confirmed, or else those that the model found."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, NotRequired, TypedDict, cast

from django.db.models import QuerySet

from annotator.db.queries import compiled
from annotator.models import Confirmation, Extraction, FoundCause, Project, User
from annotator.services.results import blindness
from annotator.services.results.outcomes import Outcome
from extractor.sentences import FACTOR, Cause

ARROWS = {"up": "▲", "down": "▼"}


class CauseRow(TypedDict):
    """As `Cause.as_row`."""

    start: int
    end: int
    direction: str
    driver: str
    confidence: NotRequired[float]


class KnownCauses(TypedDict):
    causes: list[CauseRow]
    causes_source: str  # "person" or "model"


class Found(NamedTuple):
    """By sentence id, for those that a model has read."""

    in_extraction: dict[int, list[CauseRow]]
    singly: dict[int, list[CauseRow]]


_found = compiled(
    lambda ids: (
        FoundCause.objects.filter(sentence__among=ids)
        .order_by("sentence", "start")
        .values_list("extraction", "sentence", "start", "end", "direction", "driver", "confidence")
    )
)


def as_rows(causes: Iterable[Cause]) -> list[CauseRow]:
    return [cast(CauseRow, cause.as_row()) for cause in causes]


def from_rows(rows: Iterable[Mapping[str, Any]]) -> tuple[Cause, ...]:
    return tuple(Cause(**row) for row in rows)


def found_by_model(extraction_id: int | None, ids: Collection[int]) -> Found:
    found = Found({}, {})
    for source, pk, start, end, direction, driver, confidence in _found(list(ids)):
        if source in (None, extraction_id):
            causes = (found.in_extraction if source else found.singly).setdefault(pk, [])
            if driver:
                causes.append(
                    CauseRow(start=start, end=end, direction=direction, driver=driver, confidence=confidence)
                )
    return found


def confirmed(confirmations: QuerySet[Confirmation]) -> dict[int, list[CauseRow]]:
    """By sentence id. A reviewer's beat an annotator's, which beat a file's. Among equals, the latest hold."""
    holding = dict(confirmations.order_by("authority", "id").values_list("sentence", "causes"))
    # Built anew, since PostgreSQL does not keep the order of an object's keys.
    return {pk: as_rows(from_rows(rows)) for pk, rows in holding.items()}


def visible_confirmations(project: Project, viewer: User | None) -> QuerySet[Confirmation]:
    """Another's would tell that they took the sentence for a factor."""
    counted = Confirmation.objects.counted(project)
    if not (viewer and project.second_percent):
        return counted
    return blindness.visible_to(counted, project, viewer) | counted.filter(user=viewer)


def for_sentences(
    project: Project, viewer: User | None, extraction: Extraction | None, outcomes: Mapping[int, Outcome]
) -> dict[int, KnownCauses]:
    """For those that count as factors, and whose causes have been confirmed or looked for."""
    factors = [pk for pk, outcome in outcomes.items() if outcome.label == FACTOR]
    if not factors:
        return {}
    found = found_by_model(extraction.pk if extraction else None, factors)
    # That a sentence was read singly may tell of a label that the viewer may not see yet.
    singly = {pk: causes for pk, causes in found.singly.items() if outcomes[pk].label_source == "person"}
    by_people = confirmed(visible_confirmations(project, viewer).filter(sentence__among=factors))
    return {
        pk: KnownCauses(causes=causes, causes_source=source)
        for source, known in (("model", singly | found.in_extraction), ("person", by_people))
        for pk, causes in known.items()
    }
