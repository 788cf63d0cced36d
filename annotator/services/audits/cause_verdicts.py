"""Judging the causes of an audit's sample. It follows the verdicts, since a cause shows what the model extracted."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from annotator.db.queries import insert_missing
from annotator.errors import Conflict, NotFound
from annotator.models import Audit, AuditItem, CauseVerdict, Extraction, QueueItem
from annotator.services.audits.cause_report import verdicts_by_item
from annotator.services.audits.verdicts import UNDO_WINDOW, locked
from annotator.services.labelling import confirmations, leases, queue
from annotator.services.labelling.answers import Reply, lock_sentence
from annotator.services.learning import model_store
from annotator.services.results import causes
from extractor.sentences import FACTOR, Cause


@transaction.atomic
def start_judging_causes(*, audit: Audit) -> Audit:
    """Copy the causes as they stand, so that finding them again changes no figure, and queue the factors."""
    audit = locked(audit)
    if audit.is_open or audit.is_withdrawn:
        raise Conflict("Only a finished audit's causes can be judged.")
    if audit.judges_causes:
        return audit
    verdicts = verdicts_by_item(audit)
    items = [item for item in audit.items.order_by("id") if item.pk in verdicts and any(item.is_audited)]
    if not items:
        raise Conflict("No extracted sentence of this audit has a verdict, so it has no causes to judge.")
    _copy_causes(audit, items)
    shared = {"project_id": audit.project_id, "line": audit.cause_line}
    factors = (item for item in items if verdicts[item.pk] == FACTOR)
    insert_missing(
        QueueItem,
        (
            {**shared, "sentence_id": item.sentence_id, "digest": item.digest, "rank": rank}
            for rank, item in enumerate(factors)
        ),
    )
    audit.judges_causes = True
    audit.save(update_fields=["judges_causes"])
    return audit


def _copy_causes(audit: Audit, items: list[AuditItem]) -> None:
    ids = [item.sentence_id for item in items]
    found = [causes.found_by_model(each.pk, ids).in_extraction for each in audit.extractions]
    learnt = {digest for each in audit.extractions for digest in _learnt_digests(each)}
    for item in items:
        item.causes = [own.get(item.sentence_id) for own in found]
        item.causes_were_trained_on = item.digest in learnt
        if any(
            is_audited and own is None for is_audited, own in zip(item.is_audited, item.causes, strict=True)
        ):
            raise Conflict(
                "This audit's extraction has no causes yet. Find them on the Extractions page first."
            )
    AuditItem.objects.bulk_update(items, ["causes", "causes_were_trained_on"], batch_size=200)


def _learnt_digests(extraction: Extraction) -> list[int]:
    model = extraction.cause_model
    if model and not model.can_find_causes:
        raise Conflict(
            "The model that found these causes has been erased. Find them again on the Extractions page."
        )
    return list(model_store.training_digests(model).values()) if model else []


@transaction.atomic
def save_cause_verdict(*, audit: Audit, reply: Reply, given: Sequence[Cause]) -> CauseVerdict:
    """The causes as the reviewer has corrected them. They measure the model's, and change no result."""
    audit = locked(audit)
    sentence = lock_sentence(audit.project, reply.sentence_id)
    judged_factors = audit.items.filter(verdict__is_current=True, verdict__value=FACTOR)
    item = judged_factors.filter(sentence=sentence, causes__isnull=False).first()
    if item is None:
        raise NotFound
    rows = confirmations.checked(sentence, given)
    history = list(CauseVerdict.objects.filter(item=item))
    if repeated := reply.repeat_in(history):
        confirmations.require_same(repeated.causes, rows)
        return repeated
    current = [old for old in history if old.is_current]
    if any(old.user_id != reply.user.pk for old in current):
        raise Conflict("Someone else has judged this sentence.")
    _require_open(audit)

    verdict = reply.append(CauseVerdict, replacing=current, project=audit.project, item=item, causes=rows)
    if reply.value:
        queue.items(audit.project, audit.cause_line).filter(sentence=sentence).delete()
    else:
        leases.requeue(project=audit.project, reply=reply, sentence=sentence, line=audit.cause_line)
    return verdict


def _require_open(audit: Audit) -> None:
    """Once every sentence is judged, the figures stand, but for a moment in which to undo."""
    recent = CauseVerdict.objects.filter(item__audit=audit, created_at__gt=timezone.now() - UNDO_WINDOW)
    if audit.is_withdrawn or not (queue.items(audit.project, audit.cause_line).exists() or recent.exists()):
        raise Conflict("This audit is closed, and takes no more verdicts.")
