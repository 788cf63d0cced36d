"""How the models are getting on, and the labels that they doubt."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator import charts, inputs
from annotator.models import Job, LabelValue, Project, Role
from annotator.selectors import standing
from annotator.services import jobs, learning, projects, rulings
from annotator.views.base import Request, action, page, paged, show


@page(Role.REVIEWER)
def progress(request: Request, project: Project) -> HttpResponse:
    measured = jobs.last_done(project, Job.Kind.ASSESS)
    result = measured.result if measured else {}
    points = (
        result["precision_recall"] if project.model and result.get("model") == project.model.number else []
    )
    if not any(point["recall"] for point in points):
        points = []  # With no factor to find, every threshold would read 0%.
    threshold = project.threshold_for(project.model) if project.model else 0.5
    return show(
        request,
        "learning/progress.html",
        project,
        job=jobs.latest(project, Job.Kind.ASSESS),
        measured=measured,
        threshold=threshold,
        learning_chart=charts.learning_curve(result.get("learning_curve", {}).get("points", [])),
        threshold_chart=charts.precision_recall(points, threshold),
    )


@action(Role.REVIEWER)
def assess(request: Request, project: Project) -> None:
    learning.assess(project=project, user=request.user)


@action(Role.OWNER)
def choose_threshold(request: Request, project: Project) -> str:
    projects.update(project=project, user=request.user, **inputs.checked(inputs.Threshold, request.POST))
    return _("The threshold applies to suggestions, new extractions and the downloaded model.")


@page(Role.REVIEWER)
def disputes(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "learning/disputes.html",
        project,
        page=paged(request, standing.disputes(project, request.user)),
        job=jobs.latest(project, Job.Kind.DISPUTES),
        choices=LabelValue.choices,
    )


@action(Role.REVIEWER)
def check_labels(request: Request, project: Project) -> None:
    learning.check_labels(project=project, user=request.user)


@action(Role.REVIEWER)
def rule(request: Request, project: Project) -> HttpResponse | None:
    ruling = rulings.save(
        project=project, reply=inputs.reply_of(request.user, inputs.checked(inputs.Answer, request.POST))
    )
    context = {"sentence": ruling.sentence, "chosen": ruling.value, "choices": LabelValue.choices}
    return show(request, "team/_rule.html", project, **context) if request.htmx else None
