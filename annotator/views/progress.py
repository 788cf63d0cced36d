"""How the models are getting on, and the labels that they doubt."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, LabelValue, Project, Role
from annotator.services.learning import assessment, model_store, schedule
from annotator.services.learning.reports import misses_aim, model_rows, open_disputes
from annotator.services.projects.settings import update_project
from annotator.views.base import Request, action, answered_ids, page, paged, show
from annotator.web import charts

SUGGESTED_AIM = 0.9


@page(Role.REVIEWER)
def progress(request: Request, project: Project) -> HttpResponse:
    if not request.htmx:  # Or a page left open would keep a worker measuring while people label.
        assessment.refresh(project)
    measured, in_use = assessment.latest(project), model_store.require_usable(project.model)
    result = measured.result if measured else {}
    points = result["precision_recall"] if result.get("model") == in_use.number else []
    if not any(point["recall"] for point in points):
        points = []  # With no factor to find, every threshold would read 0%.
    threshold = project.threshold_for(in_use)
    own, *others = model_rows(project, assessment.compared_models(project), measured)
    return show(
        request,
        "learning/progress.html",
        project,
        job=project.job_set.newest(Job.Kind.ASSESS),
        measured=measured,
        is_current=assessment.is_current(project, measured),
        verdict=assessment.verdict(project, measured),
        better=next((row.record for row in others if row.is_better), None),
        threshold=threshold,
        figures=own.measured["figures"] if own.measured and own.measured["threshold"] == threshold else None,
        misses_aim=misses_aim(project, measured),
        aim_kinds=Project.AimKind.choices,
        aim_percent=round(100 * (project.aim_value or SUGGESTED_AIM)),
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


@action(Role.OWNER)
def choose_aim(request: Request, project: Project) -> str:
    given = inputs.checked(inputs.Aim, request.POST)
    value = given["percent"] / 100 if given["aim"] and given["percent"] else None
    update_project(project=project, user=request.user, aim=given["aim"], aim_value=value, threshold=None)
    return _("Saved. The threshold below applies to suggestions, new extractions and the downloaded model.")


@page(Role.REVIEWER)
def disputes(request: Request, project: Project) -> HttpResponse:
    disputed = open_disputes(project, request.user, only=answered_ids(request))
    return show(
        request,
        "learning/disputes.html",
        project,
        page=paged(request, disputed),
        job=project.job_set.newest(Job.Kind.DISPUTES),
        checked=project.job_set.done().newest(Job.Kind.DISPUTES),
        choices=LabelValue.choices,
    )


@action(Role.REVIEWER)
def check_labels(request: Request, project: Project) -> None:
    schedule.start_label_check(project=project, user=request.user)
