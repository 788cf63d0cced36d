"""What an audit has found."""

from typing import NotRequired, TypedDict, cast

from django.db.models import Count, QuerySet

from annotator.errors import Conflict
from annotator.models import Audit, Extraction, QueueItem, Verdict
from annotator.services.audits.cause_report import CauseFigures, cause_figures
from annotator.services.corpus import rows
from annotator.services.results import sentence_details
from extractor import audits
from extractor.sentences import FACTOR

SKIPPED = "skipped"


class AuditedExtraction(TypedDict):
    id: int
    title: str
    model: int  # Its number.
    method: str
    threshold: float
    clue_filter: bool
    short_filter: bool
    extracted: int


class ReviewerCount(TypedDict):
    name: str | None
    verdicts: int


class AuditFigures(audits.Report, audits.Measures):
    """The measures at its top are the first extraction's, read strictly."""

    trained_on: audits.Report | None
    not_trained_on: audits.Report | None
    reviewers: list[ReviewerCount]


class AuditReport(AuditFigures):
    population: int  # The sentences that the first extraction's sample could have been drawn from.
    corpus: int
    extractions: list[AuditedExtraction]
    causes: CauseFigures | None


class JudgedSentence(TypedDict):
    """It starts with the fields of `Sentence.as_row`."""

    document: str
    company: str
    position: int
    text: str
    date: NotRequired[str]
    id: int
    title: str  # The document's.
    label: str
    reviewer: str | None
    extracted: list[bool]  # By each of the audit's extractions.
    in_sample: list[bool]  # Whether it counts in each one's figures.
    group: int  # Its stratum's place in the design, or its company's id.
    was_trained_on: bool


def _verdicts(audit: Audit) -> QuerySet[Verdict]:
    return Verdict.objects.filter(item__audit=audit, is_current=True)


def audit_report(audit: Audit) -> AuditReport:
    """The figures for every item, and apart for those that a model was and was not trained on."""
    figures: AuditFigures = audit.final_report or current_figures(audit)
    design = audit.design
    extractions = zip(audit.extractions, design["extracted"], strict=True)
    if audit.kind == Audit.Kind.PRECISION:
        population = design["extracted"][0]
    else:
        population = design["population"] - design.get("without_company", 0)
    return {
        **figures,
        "population": population,
        "corpus": design["population"],
        "extractions": [_describe(extraction, extracted) for extraction, extracted in extractions],
        "causes": cause_figures(audit),
    }


def current_figures(audit: Audit) -> AuditFigures:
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
    reviewers = _verdicts(audit).values_list("user__username").annotate(total=Count("*")).order_by("-total")
    return {
        **whole,
        "trained_on": audits.estimate(plan, answers, only=trained_on) if trained_on else None,
        "not_trained_on": audits.estimate(plan, answers, only=not_trained_on) if trained_on else None,
        **whole["methods"][0]["strict"],
        "reviewers": [ReviewerCount(name=name, verdicts=total) for name, total in reviewers],
    }


def _describe(extraction: Extraction, extracted: int) -> AuditedExtraction:
    return {
        "id": extraction.pk,
        "title": extraction.title,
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
    found = list(_verdicts(audit).select_related("item", "user").order_by("item"))
    sentences = rows.DocumentNames().apply(rows.by_id([verdict.item.sentence_id for verdict in found]))
    titles = sentence_details.titles(sentences)
    return [
        {
            **cast(JudgedSentence, sentences[verdict.item.sentence_id].as_row()),
            "id": verdict.item.sentence_id,
            "title": titles[verdict.item.sentence_id],
            "label": verdict.value,
            "reviewer": verdict.user.username if verdict.user else None,
            "extracted": verdict.item.extracted,
            "in_sample": verdict.item.counts_for,
            "group": verdict.item.group,
            "was_trained_on": verdict.item.was_trained_on,
        }
        for verdict in found
    ]


def audit_errors(audit: Audit) -> list[JudgedSentence]:
    """Those that an extraction took wrongly, or missed."""
    return [row for row in judged_sentences(audit) if _is_error(row)]


def _is_error(row: JudgedSentence) -> bool:
    is_factor = row["label"] == FACTOR
    return any(was_extracted != is_factor for was_extracted in row["extracted"])
