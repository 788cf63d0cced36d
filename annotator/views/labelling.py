"""The labelling screen, and a person's own labels. The screen's script talks to the API."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from annotator import inputs
from annotator.models import Comment, Label, LabelValue, Project, Role, Sentence
from annotator.selectors import search
from annotator.services import labels, projects
from annotator.views.base import Request, action, page, paged, query_of, show


def show_screen(
    request: Request, project: Project, *, done: int, scope: dict[str, Any], **context: Any
) -> HttpResponse:
    """`scope` goes with each of the screen's calls, and says which queue it is working on."""
    urls = {
        name: reverse(f"api:{name}", args=[project.pk]) for name in ("next", "labels", "later", "comments")
    }
    return show(
        request,
        "labelling/screen.html",
        project,
        config={"urls": urls, "scope": scope, "done": done},
        choices=LabelValue.choices,
        guideline=projects.guideline(project),
        **context,
    )


@page(Role.ANNOTATOR)
def screen(request: Request, project: Project) -> HttpResponse:
    done = Label.objects.filter(project=project, user=request.user, is_current=True).count()
    return show_screen(request, project, done=done, scope={})


def _own_labels(request: Request, project: Project) -> Any:
    comments = Comment.objects.filter(user=request.user).order_by("id")
    mine = search.labels_by(project, request.user)
    return mine.prefetch_related(Prefetch("sentence__comment_set", comments, to_attr="comments"))


@page(Role.ANNOTATOR)
def my_labels(request: Request, project: Project) -> HttpResponse:
    mine, query, value = _own_labels(request, project), query_of(request), request.GET.get("label")
    if query:
        mine = mine.filter(Exists(Sentence.objects.filter(pk=OuterRef("sentence")).containing(query)))
    if value in LabelValue.values:
        mine = mine.filter(value=value)
    context = {"page": paged(request, mine), "query": query, "value": value, "choices": LabelValue.choices}
    return show(request, "labelling/mine.html", project, **context)


@action(Role.ANNOTATOR)
def change_label(request: Request, project: Project) -> HttpResponse | None:
    given = inputs.checked(inputs.Answer, request.POST)
    labels.save(project=project, reply=inputs.reply_of(request.user, given))
    if not request.htmx:
        return None
    label = get_object_or_404(_own_labels(request, project), sentence=given["sentence"])
    return show(request, "labelling/_label.html", project, label=label, choices=LabelValue.choices)
