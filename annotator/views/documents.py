"""Reading a document, with its sentences' labels, scores and explanations."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotator.models import Document, LabelValue, Role, Sentence
from annotator.services.companies.documents import printed_pages
from annotator.services.labelling import confirmations
from annotator.services.learning.explain import context_scores, explain_score
from annotator.services.results import causes, scores, sentence_details, timeline
from annotator.views.base import Request, answered_ids, page, paged, show


def _reader_page(request: Request, document: Document) -> Any:
    return paged(
        request, document.sentence_set.order_by("position").values_list("id", flat=True), timeline.READER_PAGE
    )


def _with_breaks(sentences: list[Any]) -> list[Any]:
    """Say of each whether a page of the file, or a section, begins with it."""
    pages, section = set(), ""
    for sentence in sentences:
        sentence["starts_page"] = sentence["page"] and sentence["page"] not in pages
        sentence["starts_section"] = sentence["section"] not in ("", section)
        pages.add(sentence["page"])
        section = sentence["section"]
    return sentences


@page(Role.VIEWER, Document)
def reader(request: Request, document: Any) -> HttpResponse:
    project, listed = document.project, _reader_page(request, document)
    extraction = scores.finished_extractions(project).first()
    only = set(answered_ids(request))
    ids = [pk for pk in listed if pk in only or not only]
    return show(
        request,
        "documents/reader.html" if project.allows(Role.REVIEWER) else "documents/read_only.html",
        project,
        document=document,
        page=listed,
        sentences=_with_breaks(sentence_details.with_answers(project, request.user, extraction, ids)),
        printed_pages=printed_pages(document, timeline.READER_PAGE),
        extraction=extraction,
        own_causes=causes.confirmed(
            confirmations.current_of(project, request.user).filter(sentence__among=ids)
        ),
        names=dict(LabelValue.choices),
    )


@page(Role.REVIEWER, Document)
def strip(request: Request, document: Any) -> HttpResponse:
    bars = context_scores(document.project, list(_reader_page(request, document)))
    return show(request, "documents/_strip.html", document.project, bars=bars)


@page(Role.VIEWER, Sentence)
def place(request: Request, sentence: Sentence) -> HttpResponse:
    return redirect(
        f"{reverse('document', args=[sentence.document_id])}?page={timeline.page_of(sentence)}#s{sentence.pk}"
    )


@page(Role.REVIEWER, Sentence)
def why(request: Request, sentence: Any) -> HttpResponse:
    explanation, model = explain_score(sentence.project, sentence.text)
    return show(request, "documents/_why.html", sentence.project, why=explanation, model=model)
