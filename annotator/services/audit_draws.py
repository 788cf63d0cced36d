"""Draw an audit from one or two frozen extractions."""

import functools
import json
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotator.models import (
    Audit,
    AuditItem,
    Document,
    Extraction,
    Label,
    Project,
    QueueItem,
    Sentence,
    Strategy,
    User,
)
from annotator.selectors import rows, scores
from annotator.services import bulk, learning, model_store, queue
from extractor import audits
from extractor.errors import InputError

DEFAULT_SIZES = {Audit.Kind.PRECISION: 1000, Audit.Kind.COMPANIES: 10, Audit.Kind.STRATIFIED: 300}
MAX_SIZE = 10_000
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
    *("sentence", "digest", "rank"),
    *("project", "line", "strategy", "suggestion", "is_deferred", "is_repeat", "is_stale"),
)


def _sources(project: Project, extraction: int | None, rival: int | None) -> list[Extraction]:
    finished = scores.finished(project)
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


def _companies(source: Extraction, count: int, seed: int) -> list[int]:
    documents = Document.objects.filter(imported_in__in=source.import_ids, company=OuterRef("pk"))
    present = list(source.project.company_set.filter(Exists(documents)).values_list("id", flat=True))
    if not present:
        raise InputError("These documents name no company. Use a stratified sample instead.")
    return audits.choose_companies(present, count, seed)


def _sentences_of(source: Extraction, companies: Sequence[int]) -> Any:
    return Sentence.objects.filter(imported_in__in=source.import_ids, document__company__among=companies)


def preview(
    *,
    project: Project,
    kind: str,
    size: int | None,
    extraction: int | None,
    rival: int | None,
    seed: int | None,
) -> dict[str, Any]:
    """How much work the audit is, and what that buys. Drawing with the same seed gives the same companies."""
    source = _sources(project, extraction, rival)[0]
    size, seed = size or DEFAULT_SIZES[Audit.Kind(kind)], seed or learning.new_seed()
    if kind == Audit.Kind.COMPANIES:
        companies = _companies(source, size, seed)
        return {
            "seed": seed,
            "companies": len(companies),
            "sentences": _sentences_of(source, companies).count(),
        }
    if kind == Audit.Kind.STRATIFIED:
        return {"seed": seed, "sentences": min(size, source.sentence_count)}
    size = min(size, source.extracted_count)
    return {"seed": seed, "sentences": size, "margin": audits.margin(size) if size else None}


def _plan(kind: str, sources: list[Extraction], size: int, seed: int) -> audits.Plan:
    methods = functools.partial(scores.blocks, sources)
    if kind == Audit.Kind.PRECISION:
        return audits.draw_precision(methods, size, seed)
    if kind == Audit.Kind.STRATIFIED:
        return audits.draw_stratified(methods, size, seed)

    chosen = _companies(sources[0], size, seed)
    owned = _sentences_of(sources[0], chosen).values_list("id", "document__company")[: MAX_ITEMS + 1]
    nameless = Sentence.objects.filter(imported_in__in=sources[0].import_ids, document__company=None)
    if len(owned) > MAX_ITEMS:
        raise InputError("These companies have more than %(limit)s sentences. Draw fewer.", limit=MAX_ITEMS)
    return audits.draw_companies(methods, dict(owned), chosen, seed, nameless.count())


def draw(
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
    sources, seed = _sources(project, extraction, rival), seed or learning.new_seed()
    plan = _plan(kind, sources, size or DEFAULT_SIZES[Audit.Kind(kind)], seed)
    digests = rows.digests([item.id for item in plan.items])
    seen = {digest for source in sources for digest in model_store.inputs(source.model).values()}
    audit = Audit(project=project, user=user, kind=kind, seed=seed, size=len(plan.items), design=plan.design)
    audit.extraction, audit.rival = sources[0], (sources[1] if rival else None)

    labels = Label.objects.filter(project=project, is_current=True, digest__among=digests.values())
    labelled = set(labels.values_list("digest", flat=True))
    places = [(item.id, digests[item.id]) for item in plan.items]
    facts = [
        (
            item.group,
            json.dumps(item.extracted),
            json.dumps(item.counts_for),
            digest in seen,
            digest in labelled,
        )
        for item, (_, digest) in zip(plan.items, places, strict=True)
    ]
    with transaction.atomic():
        queue.lock(project)
        audit.save()
        drawn = ((audit.pk, *place, *fact) for place, fact in zip(places, facts, strict=True))
        bulk.insert(AuditItem, ITEM_FIELDS, drawn)
        shared = (project.pk, audit.line, Strategy.RANDOM.value, "", False, False, False)
        bulk.insert(QueueItem, QUEUE_FIELDS, ((*place, rank, *shared) for rank, place in enumerate(places)))
        queue.withdraw_settled(project)
    return audit
