"""Sentences as the pages and the API show them: plain dictionaries, which are far quicker to make than models."""

import datetime
import functools
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypedDict

from django.db.models import F, OuterRef, QuerySet, Subquery, Value

from annotator.db.queries import compiled
from annotator.models import Comment, Extraction, Label, Project, Role, Ruling, Sentence, User
from annotator.services.results import blindness, causes, consensus, outcomes, scores
from annotator.services.results.causes import CauseRow


class SentenceSource(TypedDict):
    """A sentence, and where it is from."""

    id: int
    text: str
    position: int
    section: str
    page: int | None
    document_id: int
    document: str
    title: str  # The document's, for people to read.
    date: datetime.date | None
    details: dict[str, Any] | None
    company_id: int | None
    company: str
    code: str


class ShownAnswer(TypedDict):
    id: int
    user: str | None
    value: str  # A label, or a comment's text.
    is_imported: bool


class SentenceDetails(SentenceSource):
    labels: list[ShownAnswer]
    rulings: list[ShownAnswer]
    comments: list[ShownAnswer]
    # As in `outcomes.Outcome`.
    label: str | None
    label_source: str | None
    p_factor: float | None
    p_related: float | None
    # As in `causes.KnownCauses`.
    causes: list[CauseRow] | None
    causes_source: str | None


class Neighbours(NamedTuple):
    before: list[str]
    after: list[str]


_SOURCE_LOOKUPS = {
    "id": "id",
    "text": "text",
    "position": "position",
    "section": "section",
    "page": "page",
    "document_id": "document_id",
    "document": "document__name",
    "title": "document__title",
    "date": "document__date",
    "details": "document__details",
    "company_id": "document__company",
    "company": "document__company__name",
    "code": "document__company__code",
}


def sources(ids: Sequence[int]) -> dict[int, SentenceSource]:
    """By id, and in that order."""
    found = {}
    for values in (
        Sentence.objects.filter(id__among=ids).order_by("id").values_list(*_SOURCE_LOOKUPS.values())
    ):
        row: Any = dict(zip(_SOURCE_LOOKUPS, values, strict=True))
        found[row["id"]] = row | {"company": row["company"] or "", "code": row["code"] or ""}
    return found


def titles(ids: Collection[int]) -> dict[int, str]:
    """Of these sentences' documents."""
    return dict(Sentence.objects.filter(id__among=ids).values_list("id", "document__title"))


@functools.cache
def _neighbours_query(window: int) -> compiled[Any]:
    def text_at(step: int) -> Subquery:
        place = {"document": OuterRef("document"), "position": OuterRef("position") + step}
        return Subquery(Sentence.objects.filter(**place).values("text"))

    texts = [text_at(step) for step in range(-window, window + 1) if step]
    return compiled(lambda ids: Sentence.objects.filter(id__among=ids).values_list("id", *texts))


def neighbours(ids: list[int], window: int) -> dict[int, Neighbours]:
    """The texts around each sentence, up to `window` places away."""
    found = {}
    for pk, *texts in _neighbours_query(window)(ids):
        before = [text for text in texts[:window] if text]
        after = [text for text in texts[window:] if text]
        found[pk] = Neighbours(before, after)
    return found


def with_answers(
    project: Project, viewer: User, extraction: Extraction | None, ids: Sequence[int]
) -> list[SentenceDetails]:
    """Each sentence with what it counts as, and the answers that the viewer may see."""

    def visible(answers: QuerySet[Any]) -> defaultdict[int, list[ShownAnswer]]:
        return _by_sentence(blindness.visible_to(answers, project, viewer).filter(sentence__among=ids))

    labels = visible(Label.objects.counted(project).annotate(import_id=F("imported_in")))
    rulings = visible(Ruling.objects.filter(is_current=True).annotate(import_id=Value(0)))
    comments = visible(Comment.objects.annotate(value=F("text"), import_id=Value(0)))
    decided = consensus.decide(_values(labels), _values(rulings))
    scored = scores.for_sentences(extraction, ids)
    combined = {pk: outcomes.combine(decided.get(pk), bool(labels[pk]), scored.get(pk)) for pk in ids}
    known_causes = causes.for_sentences(project, viewer, extraction, combined)

    reads_only = getattr(project, "role", None) == Role.VIEWER  # A job's project has no role.
    details: list[SentenceDetails] = []
    for pk, source in sources(ids).items():
        outcome, known = combined[pk], known_causes.get(pk)
        details.append(
            {
                **source,
                "labels": labels[pk],
                "rulings": rulings[pk],
                "comments": comments[pk],
                "label": outcome.label,
                "label_source": outcome.label_source,
                "p_factor": outcome.p_factor,
                "p_related": outcome.p_related,
                "causes": known["causes"] if known else None,
                "causes_source": known["causes_source"] if known else None,
            }
        )
    return [_without_workings(each) for each in details] if reads_only else details


def _without_workings(sentence: SentenceDetails) -> SentenceDetails:
    """For a viewer, who sees neither who said what, nor any score."""
    return {**sentence, "labels": [], "rulings": [], "comments": [], "p_factor": None, "p_related": None}


def _by_sentence(answers: QuerySet[Any]) -> defaultdict[int, list[ShownAnswer]]:
    found = defaultdict[int, list[ShownAnswer]](list)
    rows = answers.order_by("id").values_list("id", "sentence", "user__username", "value", "import_id")
    for answer_id, pk, user, value, import_id in rows:
        found[pk].append({"id": answer_id, "user": user, "value": value, "is_imported": bool(import_id)})
    return found


def _values(by_sentence: dict[int, list[ShownAnswer]]) -> list[tuple[int, str]]:
    return [(pk, answer["value"]) for pk, answers in by_sentence.items() for answer in answers]
