"""Reviewing clue expressions."""

import re

from django.db.models import Count, F
from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Clue, Import, Job, Project, Role
from annotator.services.projects import clues
from annotator.views.base import Request, action, page, paged, show
from extractor.rules.bootstrap import SEEDS


@page(Role.REVIEWER)
def clue_list(request: Request, project: Project) -> HttpResponse:
    counts = dict(project.clue_set.values_list("state").annotate(total=Count("*")).order_by())
    state = request.GET.get("state")
    if state not in Clue.State.values:
        state = Clue.State.PROPOSED if counts.get(Clue.State.PROPOSED) else Clue.State.ACCEPTED
    listed = project.clue_set.filter(state=state).order_by(F("entropy").desc(nulls_last=True), "id")
    return show(
        request,
        "clues/list.html",
        project,
        page=paged(request, listed),
        state=state,
        tabs=[(value, title, counts.get(value, 0)) for value, title in Clue.State.choices],
        job=project.job_set.newest(Job.Kind.CLUES),
        has_reference=Import.objects.filter(project=project).reference().exists(),
        seeds=" ".join(SEEDS),
    )


@action(Role.REVIEWER)
def search(request: Request, project: Project) -> None:
    data = {
        "source": request.POST.get("source"),
        "seeds": re.findall(r"[^\s、，,]+", request.POST.get("seeds", "")),
    }
    clues.start_search(project=project, user=request.user, **inputs.checked(inputs.ClueSearch, data))


@action(Role.REVIEWER)
def add(request: Request, project: Project) -> str:
    clue = clues.add(project=project, **inputs.checked(inputs.NewClue, request.POST))
    return _("%(clue)s is now a clue expression.") % {"clue": clue.text}


@action(Role.REVIEWER, Clue)
def judge(request: Request, clue: Clue) -> HttpResponse | None:
    clues.judge(clue=clue, **inputs.checked(inputs.ClueState, request.POST))
    return show(request, "clues/_clue.html", clue.project, clue=clue) if request.htmx else None
