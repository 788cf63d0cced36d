"""Turn an audit's verdicts into their reviewers' labels, to be trained on. Its report does not change."""

from typing import TypedDict

from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Audit, Event, Label, Sentence, SetAside, Strategy, User, Verdict
from annotator.models.labels import IS_LATEST
from annotator.services import events
from annotator.services.audits.verdicts import locked
from annotator.services.results import consensus


class ReleaseCounts(TypedDict):
    verdicts: int
    usable: int  # By the next retrain.
    held_back: int  # By another audit, or as validation.
    disputed: int  # Someone else has labelled the sentence otherwise.


def release_verdicts(*, audit: Audit, user: User) -> ReleaseCounts:
    with transaction.atomic():
        current = locked(audit)
        if current.is_open or current.is_withdrawn:
            raise Conflict("Only a finished audit's verdicts can be released.")
        verdicts = list(Verdict.objects.filter(item__audit=audit, is_current=True).select_related("item"))
        if not current.is_released:
            _add_labels(audit, verdicts)
            events.record(
                project=audit.project,
                user=user,
                action=Event.Action.RELEASE_AUDIT,
                subject=f"#{audit.pk}",
                verdicts=len(verdicts),
            )
        audit.is_released = True
        audit.save(update_fields=["is_released"])
    found = consensus.for_project(audit.project)
    reserved = consensus.reserved_digests(audit.project, found)
    agreed = [verdict.item for verdict in verdicts if verdict.item.sentence_id in found.agreed]
    held_back = sum(item.digest in reserved for item in agreed)
    return ReleaseCounts(
        verdicts=len(verdicts),
        usable=len(agreed) - held_back,
        held_back=held_back,
        disputed=len(verdicts) - len(agreed),
    )


def _add_labels(audit: Audit, verdicts: list[Verdict]) -> None:
    """Of a person's verdict and their own label, the later stands."""
    ids = [verdict.item.sentence_id for verdict in verdicts]
    list(Sentence.objects.filter(id__among=ids).select_for_update(no_key=True).order_by("id").values("id"))
    own = {
        (old.sentence_id, old.user_id): old
        for old in Label.objects.filter(IS_LATEST, sentence__among=ids, imported_in=None)
    }
    exclusions = list(audit.project.exclusion_set.all())
    labels, replaced = [], []
    for verdict in verdicts:
        old = own.get((verdict.item.sentence_id, verdict.user_id))
        if (
            old
            and old.strategy != Strategy.CHECK
            and (old.value == verdict.value or old.created_at > verdict.created_at)
        ):
            continue
        if old:
            replaced.append(old.pk)
        is_excluded = any(exclusion.covers(verdict) for exclusion in exclusions)
        labels.append(
            Label(
                project=audit.project,
                user_id=verdict.user_id,
                sentence_id=verdict.item.sentence_id,
                digest=verdict.item.digest,
                value=verdict.value,
                is_current=not is_excluded,
                set_aside=SetAside.EXCLUDED if is_excluded else "",
                guideline_version=verdict.guideline_version,
                duration_ms=verdict.duration_ms,
                # A validation sentence stays one.
                strategy=old.strategy if old and old.strategy != Strategy.CHECK else Strategy.AUDIT,
                created_at=verdict.created_at,
            )
        )
    Label.objects.filter(id__among=replaced).update(is_current=False, set_aside="")
    Label.objects.bulk_create(labels)
