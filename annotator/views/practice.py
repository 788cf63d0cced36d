"""Practice, and a project's own sentences for it."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import LabelValue, Project, Role, Sentence
from annotator.services.labelling import practice, practice_set
from annotator.services.projects.guidelines import guideline_of
from annotator.views.base import Request, action, page, paged, show


@page(Role.ANNOTATOR)
def home(request: Request, project: Project) -> HttpResponse:
    """The guideline to read first, and afterwards the result."""
    user = request.user
    latest = practice.latest_round(project, user)
    finished = latest if latest and latest.finished_at else None
    return show(
        request,
        "practice/home.html",
        project,
        size=practice.ROUND_SIZE,
        latest=latest,
        best=practice.best_round(project, user),
        mistakes=practice.mistakes(project, user, finished) if finished else [],
        must_pass=practice.must_pass(project, user),
        guideline=guideline_of(project),
    )


@action(Role.ANNOTATOR)
def start(request: Request, project: Project) -> HttpResponse:
    practice.start(project=project, user=request.user)
    return redirect("practice-round", project.pk)


@page(Role.ANNOTATOR)
def question(request: Request, project: Project) -> HttpResponse:
    """The next sentence; or with `answered`, that one with its right answer."""
    user = request.user
    current = practice.latest_round(project, user)
    if current is None:
        return redirect("practice", project.pk)
    progress = practice.describe(project, user, current)
    marked = practice.marked(project, user, current, request.GET.get("answered", ""))
    shown = marked["question"] if marked else progress["question"]
    if shown is None:
        return redirect("practice", project.pk)
    return show(
        request,
        "practice/question.html",
        project,
        round=progress,
        place=current.place_of(shown["key"]),
        question=shown,
        marked=marked,
        choices=LabelValue.choices,
        guideline=guideline_of(project),
    )


@action(Role.ANNOTATOR)
def answer(request: Request, project: Project) -> HttpResponse:
    given = inputs.checked(inputs.PracticeAnswer, request.POST)
    key = given["question"]
    practice.answer(project=project, user=request.user, number=given["round"], key=key, label=given["label"])
    return redirect(reverse("practice-round", args=[project.pk], query={"answered": key}))


@page(Role.REVIEWER)
def own_sentences(request: Request, project: Project) -> HttpResponse:
    entries = practice_set.entries(project, request.user)
    return show(
        request,
        "practice/sentences.html",
        project,
        page=paged(request, entries),
        size=practice.ROUND_SIZE,
        is_topped_up=sum(bool(entry["label"]) for entry in entries) < practice.ROUND_SIZE,
    )


@action(Role.REVIEWER, Sentence)
def add(request: Request, sentence: Any) -> str:
    given = inputs.checked(inputs.PracticeReason, request.POST)
    practice_set.add(project=sentence.project, user=request.user, sentence_id=sentence.pk, **given)
    return _("This sentence is in the project's practice, with this reason.")


@action(Role.REVIEWER, Sentence)
def remove(request: Request, sentence: Any) -> str:
    practice_set.remove(project=sentence.project, sentence_id=sentence.pk)
    return _("This sentence is no longer in the project's practice. Its ruling stands.")
