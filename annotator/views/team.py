"""The team's pace and agreement, adjudication, and a sentence's history."""

from typing import Any

from django.http import HttpResponse

from annotator.models import LabelValue, Project, Role, Ruling, Sentence
from annotator.services.labelling import rulings, team
from annotator.services.labelling.history import sentence_history
from annotator.services.results import sentence_details
from annotator.views.base import Request, page, show
from annotator.views.labelling import show_screen


@page(Role.REVIEWER)
def overview(request: Request, project: Project) -> HttpResponse:
    found = team.report(project, request.user)
    confusion = list(zip(LabelValue.labels, found["agreement"]["confusion"], strict=True))
    return show(
        request,
        "team/overview.html",
        project,
        undecided=len(rulings.undecided(project)),
        confusion=confusion,
        **found,
    )


@page(Role.REVIEWER)
def adjudicate(request: Request, project: Project) -> HttpResponse:
    done = Ruling.objects.filter(project=project, user=request.user, is_current=True).count()
    return show_screen(request, project, done=done, scope={"ruling": True}, is_ruling=True)


@page(Role.REVIEWER, Sentence)
def history(request: Request, sentence: Any) -> HttpResponse:
    context = {
        "sentence": sentence_details.with_answers(sentence.project, request.user, None, [sentence.pk])[0],
        "events": sentence_history(sentence, request.user),
        "choices": LabelValue.choices,
    }
    return show(request, "team/history.html", sentence.project, **context)
