"""Draw an audit from one or two frozen extractions."""

import functools
import json
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.db import bulk
from annotator.db.locks import lock_project
from annotator.models import (
    Audit,
    AuditItem,
    Document,
    Event,
    Extraction,
    Label,
    Project,
    QueueItem,
    Sentence,
    Strategy,
    User,
)
from annotator.services import events
from annotator.services.corpus import rows, sampling
from annotator.services.labelling import queue
from annotator.services.learning import model_store
from annotator.services.results import scores
from extractor import audits
from extractor.errors import InputError

DEFAULT_SIZES = {Audit.Kind.PRECISION: 1000, Audit.Kind.COMPANIES: 10, Audit.Kind.STRATIFIED: 300}
MAX_AUDIT_SIZE = 10_000
MAX_ITEMS = 100_000
ITEM_FIELDS = (
    "audit",
    "sentence",
    "digest",
    "group",
    "extracted",
    "counts_for",
    "was_trained_on",
    "was_labelled",
)
QUEUE_FIELDS = (
    "sentence",
    "digest",
    "rank",
    "project",
    "line",
    "strategy",
    "suggestion",
    "screen",
    "is_deferred",
    "is_repeat",
    "is_stale",
)


class AuditPreview(TypedDict):
    seed: int
    sentences: int
    companies: NotRequired[int]
    margin: NotRequired[float | None]  # Of a precision sample.


def _sources(project: Project, extraction: int | None, rival: int | None) -> list[Extraction]:
    finished = scores.finished_extractions(project)
    sources = [(finished.filter(pk=extraction) if extraction else finished).first()]
    if rival:
        sources.append(finished.filter(pk=rival).first())
    found = [source for source in sources if source]
    if len(found) < len(sources):
        raise InputError("An audit samples an extraction. Run one first.")
    if any(source.has_erasures for source in found):
        raise InputError("Some of this extraction's text has been erased. Run it again.")
    if len(set(found)) < len(found):
        raise InputError("Choose a different extraction to compare with.")
    return found


def _companies(source: Extraction) -> list[int]:
    documents = Document.objects.filter(imported_in__in=source.import_ids, company=OuterRef("pk"))
    present = list(source.project.company_set.filter(Exists(documents)).values_list("id", flat=True))
    if not present:
        raise InputError("These documents name no company. Use a stratified sample instead.")
    return present


def _sentences_of(source: Extraction, companies: Sequence[int]) -> QuerySet[Sentence]:
    return Sentence.objects.filter(imported_in__in=source.import_ids, document__company__among=companies)


def preview_audit(
    *,
    project: Project,
    kind: str,
    size: int | None,
    extraction: int | None,
    rival: int | None,
    seed: int | None,
) -> AuditPreview:
    """How much work the audit is, and what that buys. Drawing with the same seed gives the same sample."""
    sources = _sources(project, extraction, rival)
    size = size or DEFAULT_SIZES[Audit.Kind(kind)]
    preview = AuditPreview(seed=seed or sampling.new_seed(), sentences=0)
    if kind == Audit.Kind.COMPANIES:
        companies = audits.choose_companies(_companies(sources[0]), size, preview["seed"])
        return {
            **preview,
            "companies": len(companies),
            "sentences": _sentences_of(sources[0], companies).count(),
        }
    if kind == Audit.Kind.PRECISION:
        smallest = min(size, *(source.extracted_count for source in sources))
        preview |= {"sentences": smallest, "margin": audits.margin(smallest) if smallest else None}
    if kind == Audit.Kind.STRATIFIED or rival:  # Only drawing shows how many that makes.
        preview["sentences"] = len(_plan(kind, sources, size, preview["seed"]).items)
    return preview


def _plan(kind: str, sources: list[Extraction], size: int, seed: int) -> audits.Plan:
    score_blocks = functools.partial(scores.blocks, sources)
    if kind == Audit.Kind.PRECISION:
        return audits.draw_precision(score_blocks, size, seed)
    if kind == Audit.Kind.STRATIFIED:
        return audits.draw_stratified(score_blocks, size, seed)

    companies = _companies(sources[0])
    chosen = audits.choose_companies(companies, size, seed)
    owned = _sentences_of(sources[0], chosen).values_list("id", "document__company")[: MAX_ITEMS + 1]
    nameless = Sentence.objects.filter(imported_in__in=sources[0].import_ids, document__company=None)
    if len(owned) > MAX_ITEMS:
        raise InputError("These companies have more than %(limit)s sentences. Draw fewer.", limit=MAX_ITEMS)
    plan = audits.draw_companies(score_blocks, dict(owned), chosen, seed, nameless.count())
    plan.design["company_count"] = len(companies)
    return plan


def draw_audit(
    *,
    project: Project,
    user: User,
    kind: str,
    size: int | None = None,
    extraction: int | None = None,
    rival: int | None = None,
    seed: int | None = None,
) -> Audit:
    """`size` counts companies in an audit by company, and sentences in the others."""
    sources = _sources(project, extraction, rival)
    seed = seed or sampling.new_seed()
    plan = _plan(kind, sources, size or DEFAULT_SIZES[Audit.Kind(kind)], seed)
    audit = Audit(
        project=project,
        user=user,
        kind=kind,
        extraction=sources[0],
        rival=sources[1] if rival else None,
        seed=seed,
        size=len(plan.items),
        design=plan.design,
    )
    digests = rows.digests([item.id for item in plan.items])
    item_values = _item_values(project, plan, sources, digests)
    with transaction.atomic():
        lock_project(project)
        _sources(project, sources[0].pk, rival)  # An erasure may have come meanwhile.
        audit.save()
        events.record(
            project=project,
            user=user,
            action=Event.Action.DRAW_AUDIT,
            subject=f"#{audit.pk}",
            sentences=audit.size,
        )
        bulk.insert(AuditItem, ITEM_FIELDS, ((audit.pk, *values) for values in item_values))
        shared = (project.pk, audit.line, Strategy.RANDOM.value, "", "", False, False, False)
        queued = ((item.id, digests[item.id], rank, *shared) for rank, item in enumerate(plan.items))
        bulk.insert(QueueItem, QUEUE_FIELDS, queued)
        queue.remove_answered(project)
    return audit


def _item_values(
    project: Project, plan: audits.Plan, sources: list[Extraction], digests: dict[int, int]
) -> list[tuple[object, ...]]:
    """For `ITEM_FIELDS`, from `sentence` on."""
    trained_on: set[int] = set()
    for source in sources:
        trained_on.update(model_store.training_digests(source.model).values())
    labels = Label.objects.filter(project=project, is_current=True, digest__among=digests.values())
    labelled = set(labels.values_list("digest", flat=True))
    return [
        (
            item.id,
            digests[item.id],
            item.group,
            json.dumps(item.extracted),
            json.dumps(item.counts_for),
            digests[item.id] in trained_on,
            digests[item.id] in labelled,
        )
        for item in plan.items
    ]
