"""How the models are getting on, and the labels that they doubt."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, LabelValue, Project, Role
from annotator.services.labelling import rulings
from annotator.services.learning import schedule
from annotator.services.learning.reports import open_disputes
from annotator.services.projects.settings import update_project
from annotator.views.base import Request, action, page, paged, show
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
    return show(
        request,
        "learning/disputes.html",
        project,
        page=paged(request, open_disputes(project, request.user)),
        job=project.job_set.newest(Job.Kind.DISPUTES),
        choices=LabelValue.choices,
    )


@action(Role.REVIEWER)
def check_labels(request: Request, project: Project) -> None:
    schedule.start_label_check(project=project, user=request.user)


@action(Role.REVIEWER)
def rule(request: Request, project: Project) -> HttpResponse | None:
    reply = inputs.reply_of(request.user, inputs.checked(inputs.Answer, request.POST))
    ruling = rulings.save(project=project, reply=reply)
    context = {"sentence": ruling.sentence, "chosen": ruling.value, "choices": LabelValue.choices}
    return show(request, "team/_rule.html", project, **context) if request.htmx else None
