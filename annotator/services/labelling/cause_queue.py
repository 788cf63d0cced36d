"""The line of factors whose causes wait to be confirmed. It is filled from stored causes, so it needs no worker."""

import random
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.db.queries import compiled, insert_missing
from annotator.models import (
    AuditItem,
    Confirmation,
    ExtractedSentence,
    Extraction,
    FoundCause,
    Import,
    Job,
    Label,
    Project,
    QueueItem,
    Ruling,
    Sentence,
)
from annotator.models.queue import CAUSE_LINE, LABEL_LINE
from annotator.services.corpus import sampling
from annotator.services.jobs import runner
from annotator.services.labelling import leases, queue, rechecks
from annotator.services.labelling.answers import is_excluded
from annotator.services.results import consensus, outcomes, scores
from extractor.sentences import FACTOR

PICKS = 200
SAMPLED_SENTENCES = 3000  # About one in ten is a factor.


def _is_eligible(project: Any) -> Q:
    """For sentences. Serving one tells that it is taken for a factor, which no label or verdict to come may know."""
    same_text = {"digest": OuterRef("digest")}
    is_to_be_labelled = queue.items(project, LABEL_LINE).filter(
        Q(is_repeat=True) | Q(suggestion=""), **same_text
    )
    return ~(
        Q(Exists(Confirmation.objects.filter(project=project, is_current=True, **same_text)))
        | Q(Exists(is_to_be_labelled))
        | rechecks.is_waiting("pk")
        | Q(Exists(AuditItem.objects.reserved(project).filter(**same_text)))
    )


_eligible = compiled(
    lambda project_id, ids: (
        Sentence.objects.corpus(project_id).filter(_is_eligible(project_id), id__among=ids).values_list("id")
    )
)
_labels = compiled(
    lambda project_id, ids: (
        Label.objects.counted(project_id).filter(sentence__among=ids).values_list("sentence", "value")
    )
)
_rulings = compiled(
    lambda ids: Ruling.objects.filter(sentence__among=ids, is_current=True).values_list("sentence", "value")
)
_extracted = compiled(
    lambda extraction_id, ids: ExtractedSentence.objects.filter(
        extraction=extraction_id, sentence__among=ids
    ).values_list("sentence")
)
_extractions = compiled(
    lambda project_id: scores.finished_extractions(project_id).only("cause_model", "cause_import_ids")
)
_free = compiled(
    lambda project_id, now: (
        queue.items(project_id, CAUSE_LINE).filter(queue.is_free(now), is_deferred=False).values_list("id")
    )
)


def next_cards(
    *, project: Project, holder: leases.Holder, count: int, release: Sequence[int]
) -> list[leases.ServedCard]:
    """As `leases.next_cards`. What has stopped waiting leaves the line here, so that saving a label need not see to it."""
    if is_excluded(project, holder.user):  # What they confirm would come round to them again.
        return []
    extraction = next(iter(_extractions(project.pk, limit=1)), None)
    while True:
        if len(_free(project.pk, timezone.now(), limit=count + leases.LOW_WATER)) < count + leases.LOW_WATER:
            _fill(project, extraction)
        cards = leases.next_cards(
            project=project, holder=holder, line=CAUSE_LINE, count=count, release=release
        )
        ids = {card["id"] for card in cards}
        if ids <= _waiting(project, extraction, ids):
            return cards
        line = queue.items(project, CAUSE_LINE)
        queued = {*ids, *line.values_list("sentence", flat=True)}
        line.filter(sentence__among=queued - _waiting(project, extraction, queued)).delete()


def _waiting(project: Project, extraction: Extraction | None, among: Collection[int]) -> set[int]:
    """Those that count as factors, and may be served."""
    ids = [pk for (pk,) in _eligible(project.pk, list(among))]
    labels = _labels(project.pk, ids)
    decided = consensus.decide(labels, _rulings(ids))
    extracted = {pk for (pk,) in _extracted(extraction.pk, ids)} if extraction else set()
    answered = {pk for pk, _ in labels} | decided.keys()
    return (extracted - answered) | {pk for pk, value in decided.items() if value == FACTOR}


def _fill(project: Project, extraction: Extraction | None) -> None:
    """The factors that people labelled come first, then the extraction's at random."""
    line = queue.items(project, CAUSE_LINE)
    source = Q(extraction=None) | Q(extraction=extraction)
    was_read = Exists(FoundCause.objects.filter(source, sentence=OuterRef("pk")))
    unqueued = Sentence.objects.corpus(project).filter(
        was_read, _is_eligible(project), ~queue.is_queued(line)
    )
    picks = _pick(project, extraction, unqueued.filter(pk__in=outcomes.candidates(project, FACTOR)))
    if extraction and len(picks) < PICKS:
        imports = Import.objects.filter(project=project).corpus()
        sampled = sampling.sample_ids(imports, SAMPLED_SENTENCES, random.Random())
        picks |= _pick(project, extraction, unqueued.filter(id__among=sampled))
        if not picks and extraction.cause_import_ids:  # Too few are left to come upon by chance.
            picks = _pick(project, extraction, unqueued.filter(extractedsentence__extraction=extraction))
    if picks:
        _add(project, picks)
        if extraction and extraction.cause_model_id != project.cause_model_id:
            request_single_causes(project=project)


def _pick(project: Project, extraction: Extraction | None, shortlist: QuerySet[Sentence]) -> dict[int, int]:
    """Sentence ids by digest. It reads on past those that people have rejected, or disagree on."""
    last = 0
    while batch := dict(
        shortlist.filter(id__gt=last).order_by("id").values_list("id", "digest")[:SAMPLED_SENTENCES]
    ):
        if waiting := list(_waiting(project, extraction, batch)):
            return {batch[pk]: pk for pk in random.sample(waiting, min(PICKS, len(waiting)))}
        last = max(batch)
    return {}


@transaction.atomic
def _add(project: Project, picks: dict[int, int]) -> None:
    lock_project(project)
    shared = {"project_id": project.pk, "line": CAUSE_LINE}
    ranked = enumerate(picks.items(), start=queue.last_rank(project, CAUSE_LINE) + 1)
    insert_missing(
        QueueItem,
        ({**shared, "sentence_id": pk, "digest": digest, "rank": rank} for rank, (digest, pk) in ranked),
    )


def request_single_causes(*, project: Project) -> None:
    """Have the cause model in use read the factors that people made, and those in this line."""
    runner.submit(project, Job.Kind.SINGLE_CAUSES)
