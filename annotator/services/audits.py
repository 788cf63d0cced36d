"""Draw a precision sample (Kondo et al., section 4.1), take verdicts on it, and report."""

import random
from collections import Counter
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.errors import Conflict
from annotator.models import (
    Audit,
    AuditItem,
    Extraction,
    Project,
    QueueItem,
    Sentence,
    Strategy,
    User,
    Verdict,
)
from annotator.selectors import sampling
from annotator.services import extractions, labels, learning, leases, queue
from extractor.errors import InputError
from extractor.sentences import FACTOR, LABELS, RELATED
from extractor.statistics import wilson

DEFAULT_SIZE = 1000
MAX_SIZE = 10_000


def draw(*, project: Project, user: User, size: int, extraction: Extraction | None = None) -> Audit:
    extraction = extraction or extractions.finished(project).first()
    if extraction is None:
        raise InputError("An audit samples an extraction. Run one first.")
    population = list(
        extractions.extracted(extraction).order_by("sentence").values_list("sentence", flat=True)
    )
    if not population:
        raise InputError("This extraction found no sentences, so there is nothing to audit.")
    seed = learning.new_seed()
    drawn = random.Random(seed).sample(population, min(size, len(population)))
    digests = dict(sampling.fetch(Sentence.objects.values_list("id", "digest"), drawn))

    with transaction.atomic():
        queue.lock(project)
        audit = Audit.objects.create(
            project=project,
            user=user,
            kind=Audit.Kind.PRECISION,
            extraction=extraction,
            seed=seed,
            population=len(population),
            size=len(drawn),
        )
        places: list[dict[str, Any]] = [
            {"audit": audit, "sentence_id": pk, "digest": digests[pk]} for pk in drawn
        ]
        AuditItem.objects.bulk_create(AuditItem(**place) for place in places)
        QueueItem.objects.bulk_create(
            QueueItem(project=project, strategy=Strategy.RANDOM, **p) for p in places
        )
        queue.withdraw_settled(project)
    return audit


@transaction.atomic
def save_verdict(
    *,
    audit: Audit,
    user: User,
    sentence_id: int,
    value: str | None,
    request_id: UUID,
    duration_ms: int | None = None,
) -> Verdict:
    """A value of None takes the user's verdict back."""
    sentence = labels.lock_sentence(audit.project, sentence_id)
    item = get_object_or_404(AuditItem, audit=audit, sentence=sentence)
    history = list(Verdict.objects.filter(item=item))
    if repeated := labels.find_repeat(history, user, value, request_id):
        return repeated
    current = [old for old in history if old.is_current]
    if audit.is_withdrawn or any(old.user_id != user.pk for old in current):
        raise Conflict("Someone else has judged this sentence, or the audit has been withdrawn.")

    verdict = Verdict(
        project=audit.project,
        user=user,
        item=item,
        value=value or "",
        request_id=request_id,
        duration_ms=duration_ms,
    )
    labels.append(verdict, replacing=current)
    if value:
        queue.items(audit.project, audit).filter(sentence=sentence).delete()
    else:
        leases.hand_back(
            project=audit.project, user=user, sentence=sentence, audit=audit, strategy=Strategy.RANDOM
        )
    return verdict


def report(audit: Audit) -> dict[str, Any]:
    """Items are served in random order, so a partial result is a smaller sample, not a biased one."""
    counts = Counter(
        Verdict.objects.filter(item__audit=audit, is_current=True).values_list("value", flat=True)
    )
    reviewed = counts.total()
    return {
        "reviewed": reviewed,
        "is_partial": reviewed < audit.size,
        "counts": {label: counts[label] for label in LABELS},
        "precision": wilson(counts[FACTOR], reviewed)._asdict(),
        "lenient_precision": wilson(counts[FACTOR] + counts[RELATED], reviewed)._asdict(),
    }
