"""A project's models and jobs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, Project, Role, TrainedModel
from annotator.services.jobs import runner
from annotator.services.learning import (
    assessment,
    cause_models,
    current_model,
    methods,
    model_store,
    schedule,
    starters,
)
from annotator.services.learning.reports import misses_aim, model_rows
from annotator.views.base import Request, action, page, paged, show
from extractor.methods import METHODS

LISTED_JOBS = 10


@page(Role.REVIEWER)
def models(request: Request, project: Project) -> HttpResponse:
    if not request.htmx:  # Or a page left open would keep a worker measuring while people label.
        assessment.refresh(project)
    measured, compared = assessment.latest(project), assessment.compared_models(project)
    others = model_store.sentence_models(project).exclude(pk__in=[record.pk for record in compared])
    newest_first = project.job_set.order_by("-id")
    active = list(newest_first.active())
    routine = [*Job.MAINTENANCE, Job.Kind.ASSESS]
    ended = newest_first.exclude(state__in=Job.ACTIVE).exclude(kind__in=routine, state=Job.State.DONE)
    automatic = (
        project.trainedmodel_set.filter(source=TrainedModel.Source.AUTOMATIC).order_by("number").last()
    )
    return show(
        request,
        "learning/models.html",
        project,
        page=paged(request, others, size=12),
        comparison=model_rows(project, compared, measured),
        measured=measured,
        is_current=assessment.is_current(project, measured),
        threshold=project.model and project.threshold_for(project.model),
        misses_aim=misses_aim(project, measured),
        starter=starters.current(project),
        offers_starter=starters.can_adopt(project),
        jobs=[*active, *ended[:LISTED_JOBS]],
        is_busy=bool(active),
        cause_models=cause_models.listed(project),
        can_train_causes=cause_models.has_enough(project),
        automatic=automatic,
        methods=methods.offered(),
        paper_methods=METHODS,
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
def pin(request: Request, project: Project) -> str:
    chosen = inputs.checked(inputs.ModelChoice, request.POST)["model"]
    current_model.pin(
        project=project, model=chosen and get_object_or_404(project.trainedmodel_set, pk=chosen)
    )
    if not (chosen and project.model):
        return _("No model is pinned. The next one that passes its test takes over.")
    return _("#%(number)s is pinned, at a threshold of %(threshold).2f.") % {
        "number": project.model.number,
        "threshold": project.threshold_for(project.model),
    }


@action(Role.OWNER)
def adopt_starter(request: Request, project: Project) -> HttpResponse:
    schedule.adopt_starter(project=project, user=request.user)
    messages.success(
        request, _("The new starter is being added. The list below will show whether it takes over.")
    )
    return redirect("models", project.pk)


@action(Role.OWNER, Job)
def cancel(request: Request, job: Job) -> None:
    runner.cancel(job=job)
