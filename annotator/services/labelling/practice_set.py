"""The sentences to practise on: a fictional set that ships, and the rulings that reviewers add to a project's own."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import TypedDict

import orjson
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from annotator.errors import Conflict
from annotator.models import PracticeSentence, Project, Ruling, Sentence, User
from annotator.services.labelling import rechecks
from annotator.services.labelling.answers import lock_sentence
from annotator.services.labelling.cards import NEIGHBOURS
from annotator.services.results import blindness, sentence_details

OWN_PREFIX = "own-"


class Question(TypedDict):
    key: str
    company: str
    text: str
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Exercise:
    question: Question
    label: str
    reason: str


class _Shipped(TypedDict):
    key: str  # Stored rounds name it, so none is ever removed.
    point: str  # What it teaches. Each point has several sentences, so that a second round is not the first again.
    company: str
    before: list[str]
    text: str
    label: str
    reason: dict[str, str]  # By language.


class Entry(TypedDict):
    """One of a project's own. It is served while it has a label."""

    sentence: int
    text: str
    label: str | None  # None while it has no ruling, or is blind.
    reason: str  # Blank too when its ruling has changed, and nobody has said why.
    is_blind: bool


@functools.cache
def _shipped() -> dict[str, _Shipped]:
    lines = (files("annotator") / "content" / "practice.jsonl").read_bytes().splitlines()
    return {row["key"]: row for row in map(orjson.loads, lines)}


def shipped_keys() -> list[list[str]]:
    """For each point, those of its sentences."""
    by_point: dict[str, list[str]] = {}
    for key, row in _shipped().items():
        by_point.setdefault(row["point"], []).append(key)
    return list(by_point.values())


def own_keys(project: Project, user: User) -> list[str]:
    return [f"{OWN_PREFIX}{entry['sentence']}" for entry in entries(project, user) if entry["label"]]


def exercise(project: Project, user: User, key: str) -> Exercise | None:
    """None if it has been removed or erased, has lost its ruling, or is blind to this person."""
    if row := _shipped().get(key):
        question = Question(key=key, company=row["company"], text=row["text"], before=row["before"], after=[])
        return Exercise(question, row["label"], row["reason"][translation.get_language() or "ja"])
    pk = int(key.removeprefix(OWN_PREFIX))
    entry = entry_for(project, user, pk)
    if not (entry and entry["label"]):
        return None
    near = sentence_details.neighbours([pk], NEIGHBOURS)[pk]
    company = Sentence.objects.filter(pk=pk).values_list("document__company__name", flat=True).first()
    question = Question(
        key=key, company=company or "", text=entry["text"], before=near.before, after=near.after
    )
    return Exercise(question, entry["label"], entry["reason"])


def _visible(project: Project) -> QuerySet[PracticeSentence]:
    return project.practicesentence_set.filter(sentence__imported_in__in=project.import_set.corpus())


def entries(project: Project, viewer: User) -> list[Entry]:
    """Newest first."""
    return _described(_visible(project).order_by("-id"), viewer)


def entry_for(project: Project, viewer: User, sentence_id: int) -> Entry | None:
    return next(iter(_described(_visible(project).filter(sentence=sentence_id), viewer)), None)


def _is_blind_to(user: User, sentence: str = "sentence") -> Q:
    return blindness.is_blind_to(user, sentence) | rechecks.is_waiting(sentence)


def _described(chosen: QuerySet[PracticeSentence], viewer: User) -> list[Entry]:
    rows = list(chosen.select_related("sentence"))
    blind = set(chosen.filter(_is_blind_to(viewer)).values_list("sentence", flat=True))
    rulings = _rulings({row.sentence_id for row in rows} - blind)
    found = []
    for row in rows:
        ruling = rulings.get(row.sentence_id)
        found.append(
            Entry(
                sentence=row.sentence_id,
                text=row.sentence.text,
                label=ruling.value if ruling else None,
                reason=_reason(row, ruling) if ruling else "",
                is_blind=row.sentence_id in blind,
            )
        )
    return found


def _rulings(sentence_ids: Iterable[int]) -> dict[int, Ruling]:
    current = Ruling.objects.filter(sentence__among=list(sentence_ids), is_current=True)
    return {ruling.sentence_id: ruling for ruling in current}


def _reason(row: PracticeSentence, ruling: Ruling) -> str:
    """The latest that was given for this answer. One for another answer would mislead."""
    if ruling.value != row.explains or (ruling.reason and ruling.created_at > row.created_at):
        return ruling.reason
    return row.reason


@transaction.atomic
def add(
    *, project: Project, user: User, sentence_id: int, reason: str = "", label: str | None = None
) -> Entry:
    """Adding it again replaces its reason. `label` is the ruling that the reason was written for, if known."""
    sentence = lock_sentence(project, sentence_id)
    if Sentence.objects.filter(_is_blind_to(user, "pk"), pk=sentence.pk).exists():
        raise Conflict("This sentence is waiting for another label. Add it once that has come.")
    ruling = _rulings([sentence.pk]).get(sentence.pk)
    if ruling is None:
        raise Conflict("Give this sentence a ruling first. That will be its right answer.")
    if label and label != ruling.value:
        raise Conflict("The ruling has changed since you opened this page. Read it, and try again.")
    if not (reason := reason or ruling.reason):
        raise Conflict("Say why this is the right answer.")
    fields = {"user": user, "reason": reason, "explains": ruling.value, "created_at": timezone.now()}
    row, _ = PracticeSentence.objects.update_or_create(project=project, sentence=sentence, defaults=fields)
    return _described(PracticeSentence.objects.filter(pk=row.pk), user)[0]


def remove(*, project: Project, sentence_id: int) -> None:
    project.practicesentence_set.filter(sentence=sentence_id).delete()
