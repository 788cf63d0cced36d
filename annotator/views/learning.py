"""A project's models and jobs."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, Project, Role, TrainedModel
from annotator.services.jobs import runner
from annotator.services.learning import current_model, schedule
from annotator.services.learning.reports import comparable_models
from annotator.views.base import Request, action, page, paged, show

LISTED_JOBS = 10


@page(Role.REVIEWER)
def models(request: Request, project: Project) -> HttpResponse:
    newest_first = project.job_set.order_by("-id")
    active = list(newest_first.active())
    ended = newest_first.exclude(state__in=Job.ACTIVE).exclude(kind__in=Job.MAINTENANCE, state=Job.State.DONE)
    automatic = (
        project.trainedmodel_set.filter(source=TrainedModel.Source.AUTOMATIC).order_by("number").last()
    )
    return show(
        request,
        "learning/models.html",
        project,
        page=paged(request, project.trainedmodel_set.order_by("-number"), size=12),
        comparison=comparable_models(project),
        jobs=[*active, *ended[:LISTED_JOBS]],
        is_busy=bool(active),
        automatic=automatic,
        methods=schedule.METHODS,
        main_method=schedule.MAIN_METHOD,
    )


@action(Role.OWNER)
def train(request: Request, project: Project) -> str:
    schedule.retrain(project=project, user=request.user, **inputs.checked(inputs.Training, request.POST))
    return _("Training has started. Labelling can go on meanwhile.")


@action(Role.OWNER)
def train_automatically(request: Request, project: Project) -> str:
    given = inputs.checked(inputs.AutomaticTraining, request.POST)
    schedule.train_automatically(project=project, user=request.user, **given)
    return _("Training has started. Labelling can go on meanwhile.")


@action(Role.OWNER)
def pin(request: Request, project: Project) -> None:
    chosen = inputs.checked(inputs.ModelChoice, request.POST)["model"]
    current_model.pin(
        project=project, model=chosen and get_object_or_404(project.trainedmodel_set, pk=chosen)
    )


@action(Role.OWNER, Job)
def cancel(request: Request, job: Job) -> None:
    runner.cancel(job=job)
