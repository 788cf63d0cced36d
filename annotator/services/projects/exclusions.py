"""Stop a person's labels from counting, and take that back.

Their rows are set aside, so every query of current answers leaves them out with no condition of its own.
"""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.errors import NotFound
from annotator.models import Confirmation, Event, Exclusion, Label, Project, SetAside, TrainedModel, User
from annotator.services import events
from annotator.services.corpus.versions import documents_changed
from annotator.services.labelling import cause_queue, leases, overlap, queue, rechecks
from annotator.services.labelling.answers import lock_person
from annotator.services.learning import assessment, cause_models, current_model, model_store, schedule
from annotator.services.results import blindness, consensus
from extractor.errors import InputError

IS_EXCLUDED = Q(set_aside=SetAside.EXCLUDED)


@dataclass
class Effect:
    """What an exclusion would do, compared with none."""

    labels: int
    confirmations: int
    unlabelled: int  # Sentences that nobody else has labelled or ruled on.
    settled: int  # Disagreements that would end.
    returned: int  # Sentences that would be in the queue again.
    rulings: int  # The person's own, which stay.
    models: list[int]  # The numbers of those that were trained since the first of these labels.
    gold_sets: list[str]  # Frozen since then. They stay as they are.


def _people(project: Project) -> QuerySet[User]:
    """Members, and whoever has answered here."""
    member, labelled, confirmed = (
        Exists(rows.filter(user=OuterRef("pk")))
        for rows in (project.membership_set, project.label_set, project.confirmation_set)
    )
    return User.objects.filter(member | labelled | confirmed)


def names_in(project: Project) -> list[str]:
    return list(_people(project).order_by("username").values_list("username", flat=True))


def find_person(project: Project, name: str) -> User:
    """Of anyone outside the project, it is not even told that they exist."""
    person = _people(project).filter(username=name).first()
    if person is None:
        raise InputError(
            "Nobody called %(name)s is a member of this project, or has labelled in it.", name=name
        )
    return person


def start_of(day: date | None, by: User) -> datetime | None:
    """In the owner's own time zone."""
    if day is None:
        return None
    start = datetime.combine(max(day, date(2000, 1, 1)), time(), ZoneInfo(by.time_zone))
    if start > timezone.now():
        raise InputError("That day has not come yet. Choose today or an earlier day.")
    return start


def _given(person: User, since: datetime | None) -> Q:
    return Q(user=person, created_at__gte=since) if since else Q(user=person)


def effect(project: Project, viewer: User, person: User, since: datetime | None) -> Effect:
    covered = _given(person, since)
    theirs = Label.objects.given_by(project, person).exclude(set_aside=SetAside.CHECK)
    going = theirs.filter(covered)
    others = Label.objects.counted(project).exclude(user=person)
    staying = others | theirs.exclude(covered)
    rulings = consensus.current_rulings(project)

    labels = dict(going.values_list("sentence", "value"))
    ruled = set(rulings.values_list("sentence", flat=True))
    beside = others.filter(sentence__among=labels.keys() - ruled)
    seen = blindness.visible_to(beside, project, viewer).values_list("sentence", "value")
    agreed = consensus.decide(list(seen), [])
    first = going.aggregate(id=Min("id"), time=Min("created_at"))
    gold_sets = project.goldset_set.filter(
        is_withdrawn=False, created_at__gte=first["time"] or timezone.now()
    )
    return Effect(
        labels=len(labels),
        confirmations=Confirmation.objects.given_by(project, person).filter(covered).count(),
        unlabelled=len(labels.keys() - ruled - set(beside.values_list("sentence", flat=True))),
        settled=sum(value != labels[pk] for pk, value in agreed.items()),
        returned=len(labels.keys() & overlap.short_of_labels(project, staying, going).keys()),
        rulings=rulings.filter(covered).count(),
        models=[model.number for model in _trained_since(project, first["id"])],
        gold_sets=list(gold_sets.order_by("number").values_list("name", flat=True)),
    )


def _trained_since(project: Project, label_id: int | None) -> list[TrainedModel]:
    return [
        model for model in model_store.all_usable(project) if label_id and model.labels_through >= label_id
    ]


@transaction.atomic
def exclude(*, project: Project, by: User, person: User, since: datetime | None = None) -> Exclusion:
    """It covers what they give later, too. A person has one exclusion, so another date replaces the first."""
    lock_person(person)
    lock_project(project)
    exclusion = project.exclusion_set.filter(person=person).first()
    if exclusion and exclusion.since == since:
        return exclusion
    exclusion, _ = Exclusion.objects.update_or_create(
        project=project, person=person, defaults={"since": since, "user": by, "created_at": timezone.now()}
    )
    restored = _restore(project, person)
    covered = Q(project=project, is_current=True) & _given(person, since)
    set_aside = _update(covered, is_current=False, set_aside=SetAside.EXCLUDED)
    leases.release_all(project=project, user=person)
    _log(Event.Action.EXCLUDE, exclusion, by, set_aside)
    _follow_up(project, by, restored, set_aside)
    return exclusion


@transaction.atomic
def take_back(*, exclusion: Exclusion, by: User) -> int:
    """Returns how many labels count again. Those that colleagues have given meanwhile stay beside them."""
    project = exclusion.project
    lock_person(exclusion.person)
    lock_project(project)
    if not Exclusion.objects.filter(pk=exclusion.pk).delete()[0]:
        raise NotFound
    restored = _restore(project, exclusion.person)
    _log(Event.Action.TAKE_BACK_EXCLUSION, exclusion, by, restored)
    _follow_up(project, by, restored)
    return restored.labels


@dataclass
class _Changed:
    labels: int
    first_label: int | None
    confirmations: int


def _update(condition: Q, **values: Any) -> _Changed:
    labels = Label.objects.filter(condition)
    first = labels.aggregate(first=Min("id"))["first"]
    return _Changed(labels.update(**values), first, Confirmation.objects.filter(condition).update(**values))


def _restore(project: Project, person: User) -> _Changed:
    return _update(IS_EXCLUDED & Q(project=project, user=person), is_current=True, set_aside="")


def _log(action: Event.Action, exclusion: Exclusion, by: User, changed: _Changed) -> None:
    events.record(
        project=exclusion.project,
        user=by,
        action=action,
        subject=exclusion.person.username,
        labels=changed.labels,
        confirmations=changed.confirmations,
        since=exclusion.since and exclusion.since.astimezone(ZoneInfo(by.time_zone)).date().isoformat(),
    )


def _follow_up(project: Project, by: User, *changes: _Changed) -> None:
    """Bring up to date all that was worked out from the answers."""
    overlap.rebuild(project)
    queue.remove_answered(project)
    for recheck in project.recheck_set.filter(closed_at=None):
        rechecks.sync_line(recheck)
    documents_changed(project)
    queue.request_refill(project=project)
    Project.objects.filter(pk=project.pk).update(causes_found_through=0)
    cause_queue.request_single_causes(project=project)

    first = min((changed.first_label for changed in changes if changed.first_label), default=None)
    if outdated := _trained_since(project, first):
        _replace_model(project, by, outdated)
    if any(changed.confirmations for changed in changes) and project.causes_trained_through:
        if cause_models.has_enough(project):
            cause_models.retrain(project=project, user=by)
        elif not project.cause_model_pinned:
            cause_models.use(project=project, model=None)


def _replace_model(project: Project, by: User, outdated: list[TrainedModel]) -> None:
    """Where too few labels are left to train on, go back to the starter."""
    if schedule.has_two_kinds(project):
        schedule.retrain(project=project, user=by)
        return
    current_model.lock_choice(project)
    if project.model in outdated and not project.model_pinned:
        starter = next(m for m in model_store.all_usable(project) if m.source == TrainedModel.Source.STARTER)
        current_model.use(
            project=project, model=starter, threshold=assessment.threshold_for_aim(project, starter)
        )


def excluded_labels(exclusion: Exclusion) -> QuerySet[Label]:
    return overlap.excluded_labels(exclusion.project).filter(user=exclusion.person_id)
