"""The labelling screen, and a person's own labels and confirmations. The screen's script talks to the API."""

import re
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotator.models import AuditItem, Comment, Label, LabelValue, Project, Role, Sentence
from annotator.services.corpus import search_index
from annotator.services.labelling import confirmations, labels, practice, queue, tally
from annotator.services.projects import guidelines
from annotator.services.projects.notices import notices_for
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
    user = request.user
    if practice.must_pass(project, user):
        return redirect("practice", project.pk)
    calls = {name: name for name in ("next", "labels", "later", "comments")} | {"answers": answers}
    urls = {name: reverse(f"api:{call}", args=[project.pk]) for name, call in calls.items()}
    is_reviewing = bool(scope.keys() & {"audit", "ruling"})
    follows_guideline = "guideline" not in context  # Causes have a guide of their own.
    gives_labels = follows_guideline and not is_reviewing
    config = {"urls": urls, "scope": scope, "done": done, "follows_guideline": follows_guideline}
    config["deck_size"] = queue.deck_size(project)
    if follows_guideline:
        since = guidelines.last_followed(project, user) if gives_labels else project.guideline_version
        context |= _guideline(request, project, since)
    if gives_labels:
        config["today"] = tally.today(project, user)
    if not is_reviewing:
        context |= notices_for(project, user)
    return show(request, template, project, config=config, choices=LabelValue.choices, **context)


def _guideline(request: Request, project: Project, since: int) -> dict[str, Any]:
    """With what has changed since that version, or since the one that an open screen says it has shown."""
    if stated := re.fullmatch(r"[1-9][0-9]{0,8}", request.GET.get("guideline_since", "")):
        since = int(stated[0])
    current = project.guideline_version
    return {
        "guideline": guidelines.guideline_of(project),
        "guideline_since": since,
        "guideline_changes": guidelines.changes(project, since, current) if since < current else [],
    }


@page(Role.ANNOTATOR)
def screen(request: Request, project: Project) -> HttpResponse:
    return show_screen(
        request,
        project,
        done=Label.objects.given_by(project, request.user).count(),
        scope={},
        held_for_audits=AuditItem.objects.reserved(project).filter(was_labelled=False).exists(),
        is_main_queue=True,
    )


def _page_of_mine(request: Request, mine: QuerySet[Any]) -> dict[str, Any]:
    """The answers that the request asks for, each with its `source` and its author's own comments."""
    query = query_of(request)
    if only := answered_ids(request):
        mine = mine.filter(sentence__among=only)
    elif query:
        matching = Sentence.objects.filter(search_index.text_filter(query), pk=OuterRef("sentence"))
        mine = mine.filter(Exists(matching))
    listed = paged(request, mine)
    answers = list(listed)
    sources = sentence_details.sources([answer.sentence_id for answer in answers])
    comments = Comment.objects.filter(user=request.user, sentence__among=sources).order_by("id")
    for answer in answers:
        answer.source = sources[answer.sentence_id]
        answer.comments = [comment.text for comment in comments if comment.sentence_id == answer.sentence_id]
    return {"page": listed, "query": query, "answers": answers}


def _my_confirmations(request: Request, project: Project) -> HttpResponse:
    context = _page_of_mine(request, confirmations.current_of(project, request.user))
    for confirmation in context["answers"]:
        confirmation.source["causes"] = confirmation.causes
    own = {confirmation.sentence_id: confirmation.causes for confirmation in context["answers"]}
    return show(request, "causes/mine.html", project, own_causes=own, **context)


@page(Role.ANNOTATOR)
def my_labels(request: Request, project: Project) -> HttpResponse:
    if request.GET.get("show") == "causes":
        return _my_confirmations(request, project)
    mine, value = labels.current_labels_of(project, request.user), request.GET.get("label")
    if value in LabelValue.values and not answered_ids(request):  # A changed label is still drawn again.
        mine = mine.filter(value=value)
    context = _page_of_mine(request, mine)
    return show(request, "labelling/mine.html", project, value=value, choices=LabelValue.choices, **context)
