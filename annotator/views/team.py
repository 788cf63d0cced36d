"""The team's pace and agreement, adjudication, and a sentence's history."""

from typing import Any
from uuid import uuid4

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
        busiest_day=max((count for person in found["people"] for count in person["by_day"]), default=0),
        **found,
    )


@page(Role.REVIEWER)
def adjudicate(request: Request, project: Project) -> HttpResponse:
    done = Ruling.objects.filter(project=project, user=request.user, is_current=True).count()
    return show_screen(request, project, done=done, scope={"ruling": True}, is_ruling=True)


@page(Role.ANNOTATOR, Sentence)
def history(request: Request, sentence: Any) -> HttpResponse:
    project = sentence.project
    events = sentence_history(project, sentence, request.user)
    if not project.allows(Role.REVIEWER):
        source = sentence_details.sources([sentence.pk])[sentence.pk]
        return show(request, "team/own_history.html", project, sentence=source, events=events)
    details = sentence_details.with_answers(project, request.user, None, [sentence.pk])[0]
    said = events or []
    return show(
        request,
        "team/history.html",
        project,
        sentence=details,
        events=events,
        ruling=next((each for each in said if each["kind"] == "ruling" and each["is_current"]), None),
        can_reply=any(
            each["kind"] == "comment" and not each["is_reply"] and each["user"] != request.user.username
            for each in said
        ),
        request_id=uuid4(),
        choices=LabelValue.choices,
    )
