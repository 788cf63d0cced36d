"""What an audit has found."""

from typing import NotRequired, TypedDict, cast

from django.db.models import Count, QuerySet

from annotator.errors import Conflict
from annotator.models import Audit, Extraction, QueueItem, Verdict
from annotator.services.corpus import rows
from extractor import audits
from extractor.sentences import FACTOR

SKIPPED = "skipped"


class AuditedExtraction(TypedDict):
    id: int
    model: int  # Its number.
    method: str
    threshold: float
    clue_filter: bool
    short_filter: bool
    extracted: int


class ReviewerCount(TypedDict):
    name: str | None
    verdicts: int


class AuditReport(audits.Report, audits.Measures):
    """The measures at its top are the first extraction's, read strictly."""

    trained_on: audits.Report | None
    not_trained_on: audits.Report | None
    population: int
    extractions: list[AuditedExtraction]
    reviewers: list[ReviewerCount]


class JudgedSentence(TypedDict):
    """It starts with the fields of `Sentence.as_row`."""

    document: str
    company: str
    position: int
    text: str
    date: NotRequired[str]
    id: int
    label: str
    reviewer: str | None
    extracted: list[bool]  # By each of the audit's extractions.
    was_trained_on: bool


def _verdicts(audit: Audit) -> QuerySet[Verdict]:
    return Verdict.objects.filter(item__audit=audit, is_current=True)


def audit_report(audit: Audit) -> AuditReport:
    """The figures for every item, and apart for those that a model was and was not trained on."""
    if audit.final_report:
        return audit.final_report
    fields = ("sentence", "group", "extracted", "counts_for", "was_trained_on")
    drawn = list(audit.items.order_by("id").values_list(*fields, named=True))
    items = [
        audits.Item(row.sentence, row.group, tuple(row.extracted), tuple(row.counts_for)) for row in drawn
    ]
    plan = audits.Plan(audit.kind, items, audit.design)

    deferred = QueueItem.objects.filter(project=audit.project_id, line=audit.line, is_deferred=True)
    answers = dict.fromkeys(deferred.values_list("sentence", flat=True), SKIPPED)
    answers |= dict(_verdicts(audit).values_list("item__sentence", "value"))

    trained_on = {row.sentence for row in drawn if row.was_trained_on}
    not_trained_on = {item.id for item in items} - trained_on
    whole = audits.estimate(plan, answers)
    extractions = zip(audit.extractions, audit.design["extracted"], strict=True)
    reviewers = _verdicts(audit).values_list("user__username").annotate(total=Count("*")).order_by("-total")
    return {
        **whole,
        "trained_on": audits.estimate(plan, answers, only=trained_on) if trained_on else None,
        "not_trained_on": audits.estimate(plan, answers, only=not_trained_on) if trained_on else None,
        **whole["methods"][0]["strict"],
        "population": audit.design["population"],
        "extractions": [_describe(extraction, extracted) for extraction, extracted in extractions],
        "reviewers": [ReviewerCount(name=name, verdicts=total) for name, total in reviewers],
    }


def _describe(extraction: Extraction, extracted: int) -> AuditedExtraction:
    return {
        "id": extraction.pk,
        "model": extraction.model.number,
        "method": extraction.model.method,
        "threshold": extraction.threshold,
        "clue_filter": extraction.clues is not None,
        "short_filter": extraction.short_filter,
        "extracted": extracted,
    }


def judged_sentences(audit: Audit) -> list[JudgedSentence]:
    """Each sentence with its verdict and who extracted it. Not before the end: it would unblind the reviewers."""
    if audit.is_open or audit.is_withdrawn:
        raise Conflict("The sentences are shown once the audit is finished.")
    fields = ("item__sentence", "value", "user__username", "item__extracted", "item__was_trained_on")
    found = list(_verdicts(audit).order_by("item").values_list(*fields))
    sentences = rows.DocumentNames().apply(rows.by_id([pk for pk, *_ in found]))
    return [
        {
            **cast(JudgedSentence, sentences[pk].as_row()),
            "id": pk,
            "label": value,
            "reviewer": reviewer,
            "extracted": extracted,
            "was_trained_on": was_trained_on,
        }
        for pk, value, reviewer, extracted, was_trained_on in found
    ]


def audit_errors(audit: Audit) -> list[JudgedSentence]:
    """Those that an extraction took wrongly, or missed."""
    return [row for row in judged_sentences(audit) if _is_error(row)]


def _is_error(row: JudgedSentence) -> bool:
    is_factor = row["label"] == FACTOR
    return any(was_extracted != is_factor for was_extracted in row["extracted"])
