"""The labelling screen, and a person's own labels. The screen's script talks to the API."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.urls import reverse

from annotator.models import AuditItem, Comment, LabelValue, Project, Role, Sentence
from annotator.services.corpus import search_index
from annotator.services.labelling import labels
from annotator.services.projects.settings import guideline_of
from annotator.services.results import sentence_details
from annotator.views.base import Request, answered_ids, page, paged, query_of, show


def show_screen(
    request: Request,
    project: Project,
    *,
    done: int,
    scope: dict[str, Any],
    template: str = "labelling/screen.html",
    answers: str = "labels",
    **context: Any,
) -> HttpResponse:
    """`scope` goes with each of the screen's calls, and says which queue it is working on."""
    calls = {name: name for name in ("next", "labels", "later", "comments")} | {"answers": answers}
    urls = {name: reverse(f"api:{call}", args=[project.pk]) for name, call in calls.items()}
    context.setdefault("guideline", guideline_of(project))
    config = {"urls": urls, "scope": scope, "done": done}
    return show(request, template, project, config=config, choices=LabelValue.choices, **context)


@page(Role.ANNOTATOR)
def screen(request: Request, project: Project) -> HttpResponse:
    done = labels.visible_labels(project).filter(user=request.user).count()
    return show_screen(
        request,
        project,
        done=done,
        scope={},
        held_for_audits=AuditItem.objects.reserved(project).filter(was_labelled=False).exists(),
    )


def _with_sentences(request: Request, mine: list[Any]) -> list[Any]:
    """Give each label its `source`, with its author's own comments."""
    sources = sentence_details.sources([label.sentence_id for label in mine])
    comments = Comment.objects.filter(user=request.user, sentence__among=sources).order_by("id")
    for label in mine:
        label.source = sources[label.sentence_id]
        label.comments = [comment.text for comment in comments if comment.sentence_id == label.sentence_id]
    return mine


@page(Role.ANNOTATOR)
def my_labels(request: Request, project: Project) -> HttpResponse:
    mine = labels.current_labels_of(project, request.user)
    query = query_of(request)
    value = request.GET.get("label")
    if query:
        matching = Sentence.objects.filter(search_index.text_filter(query), pk=OuterRef("sentence"))
        mine = mine.filter(Exists(matching))
    if value in LabelValue.values:
        mine = mine.filter(value=value)
    if only := answered_ids(request):
        mine = labels.current_labels_of(project, request.user).filter(sentence__among=only)
    listed = paged(request, mine)
    context = {"page": listed, "query": query, "value": value, "choices": LabelValue.choices}
    return show(
        request, "labelling/mine.html", project, labels=_with_sentences(request, list(listed)), **context
    )
