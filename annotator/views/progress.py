"""How the models are getting on, and the labels that they doubt."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, LabelValue, Project, Role
from annotator.services.learning import schedule
from annotator.services.learning.reports import open_disputes
from annotator.services.projects.settings import update_project
from annotator.views.base import Request, action, answered_ids, page, paged, show
from annotator.web import charts


@page(Role.REVIEWER)
def progress(request: Request, project: Project) -> HttpResponse:
    measured = project.job_set.done().newest(Job.Kind.ASSESS)
    result = measured.result if measured else {}
    is_of_current_model = project.model and result.get("model") == project.model.number
    points = result["precision_recall"] if is_of_current_model else []
    if not any(point["recall"] for point in points):
        points = []  # With no factor to find, every threshold would read 0%.
    threshold = project.threshold_for(project.model) if project.model else 0.5
    return show(
        request,
        "learning/progress.html",
        project,
        job=project.job_set.newest(Job.Kind.ASSESS),
        measured=measured,
        threshold=threshold,
        learning_chart=charts.learning_curve(result.get("learning_curve", {}).get("points", [])),
        threshold_chart=charts.precision_recall(points, threshold),
    )


@action(Role.REVIEWER)
def assess(request: Request, project: Project) -> None:
    schedule.start_assessment(project=project, user=request.user)


@action(Role.OWNER)
def choose_threshold(request: Request, project: Project) -> str:
    update_project(project=project, user=request.user, **inputs.checked(inputs.Threshold, request.POST))
    return _("The threshold applies to suggestions, new extractions and the downloaded model.")


@page(Role.REVIEWER)
def disputes(request: Request, project: Project) -> HttpResponse:
    disputed = open_disputes(project, request.user, only=answered_ids(request))
    return show(
        request,
        "learning/disputes.html",
        project,
        page=paged(request, disputed),
        job=project.job_set.newest(Job.Kind.DISPUTES),
        choices=LabelValue.choices,
    )


@action(Role.REVIEWER)
def check_labels(request: Request, project: Project) -> None:
    schedule.start_label_check(project=project, user=request.user)
