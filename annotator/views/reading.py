"""Company pages, the document reader, explanations, and trying text out."""

import math
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from annotator import inputs
from annotator.errors import explain
from annotator.models import Company, Document, LabelValue, Role, Sentence
from annotator.selectors import described, reading, scores
from annotator.services import insight, keywords
from annotator.views.base import Request, complaints, page, paged, show
from extractor.errors import InputError
from extractor.sentences import FACTOR

TIMELINE_PAGE = 12
SHOWN_KEYWORDS = 20
PUSH_STEPS = 3


@page(Role.REVIEWER, Company)
def company(request: Request, shown: Company) -> HttpResponse:
    documents = paged(request, reading.documents_of(shown), TIMELINE_PAGE)
    words = shown.keywords or []
    reading.with_factors(shown.project, request.user, list(documents))
    return show(
        request,
        "corpus/company.html",
        shown.project,
        company=shown,
        page=documents,
        keywords=[word for word in words if not any(word in other for other in words if other != word)][
            :SHOWN_KEYWORDS
        ],
        is_waiting=keywords.request_for(shown),
        extraction=scores.finished(shown.project).first(),
    )


def _reader_page(request: Request, document: Document) -> Any:
    return paged(
        request, document.sentence_set.order_by("position").values_list("id", flat=True), reading.READER_PAGE
    )


@page(Role.REVIEWER, Document)
def reader(request: Request, document: Any) -> HttpResponse:
    project, listed = document.project, _reader_page(request, document)
    extraction = scores.finished(project).first()
    return show(
        request,
        "corpus/reader.html",
        project,
        document=document,
        page=listed,
        sentences=described.with_answers(project, request.user, extraction, list(listed)),
        extraction=extraction,
        names=dict(LabelValue.choices),
    )


@page(Role.REVIEWER, Document)
def strip(request: Request, document: Any) -> HttpResponse:
    bars = insight.context_strip(document.project, list(_reader_page(request, document)))
    return show(request, "corpus/_strip.html", document.project, bars=bars)


@page(Role.REVIEWER, Sentence)
def place(request: Request, sentence: Sentence) -> HttpResponse:
    return redirect(
        f"{reverse('document', args=[sentence.document_id])}?page={reading.page_of(sentence)}#s{sentence.pk}"
    )


@page(Role.REVIEWER, Sentence)
def why(request: Request, sentence: Any) -> HttpResponse:
    found = insight.explain(sentence.project, sentence.text)
    strongest = max((abs(word["push"]) for word in found["words"]), default=0)
    for word in found["words"]:
        word["strength"] = math.floor(PUSH_STEPS * abs(word["push"]) / max(strongest, 0.5) + 0.3)
    return show(request, "corpus/_why.html", sentence.project, why=found)


def trial(request: Request) -> HttpResponse:
    context: dict[str, Any] = {"text": request.POST.get("text", ""), "max_bytes": insight.MAX_TRIAL_BYTES}
    if request.method == "POST":
        try:
            found = insight.try_out(
                **inputs.checked(inputs.Trial, {"text": context["text"], **request.FILES.dict()})
            )
        except InputError as error:
            context["error"] = explain(error)
        except ValidationError as error:
            context["error"] = " ".join(complaints(error.detail))
        else:
            context |= {
                "found": found,
                "factors": [row for row in found["sentences"] if row["label"] == FACTOR],
            }
    return render(request, "corpus/trial.html", context)
