"""Models and jobs, and the guided path through Economy Watchers-similar labelling."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Job, Project, Role, Strategy, TrainedModel
from annotator.selectors import standing
from annotator.services import jobs, learning, projects
from annotator.views.base import Request, action, page, paged, show

LISTED_JOBS = 10
WATCHERS_JOBS = (Job.Kind.IMPORT, Job.Kind.SIMILARITY, Job.Kind.REFILL, Job.Kind.MIXED)


@page(Role.REVIEWER)
def models(request: Request, project: Project) -> HttpResponse:
    newest_first = project.job_set.order_by("-id")
    active, ended = (
        list(newest_first.filter(state__in=Job.ACTIVE)),
        newest_first.exclude(state__in=Job.ACTIVE),
    )
    return show(
        request,
        "learning/models.html",
        project,
        page=paged(request, project.trainedmodel_set.order_by("-number"), size=12),
        comparison=standing.comparison(project),
        jobs=[*active, *ended.exclude(kind__in=Job.CHORES, state=Job.State.DONE)[:LISTED_JOBS]],
        is_busy=bool(active),
        automatic=project.trainedmodel_set.filter(source=TrainedModel.Source.AUTOMATIC)
        .order_by("number")
        .last(),
        methods=learning.METHODS,
        main_method=learning.MAIN_METHOD,
    )


@action(Role.OWNER)
def train(request: Request, project: Project) -> str:
    learning.retrain(project=project, user=request.user, **inputs.checked(inputs.Training, request.POST))
    return _("Training has started. Labelling can go on meanwhile.")


@action(Role.OWNER)
def train_automatically(request: Request, project: Project) -> str:
    given = inputs.checked(inputs.AutomaticTraining, request.POST)
    learning.train_automatically(project=project, user=request.user, **given)
    return _("Training has started. Labelling can go on meanwhile.")


@action(Role.OWNER)
def pin(request: Request, project: Project) -> None:
    chosen = inputs.checked(inputs.ModelChoice, request.POST)["model"]
    learning.pin(project=project, model=chosen and get_object_or_404(project.trainedmodel_set, pk=chosen))


@action(Role.OWNER, Job)
def cancel(request: Request, job: Job) -> None:
    jobs.cancel(job=job)


@page(Role.OWNER)
def watchers(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "learning/watchers.html",
        project,
        similarity_job=jobs.latest(project, Job.Kind.SIMILARITY),
        ranking_job=jobs.active().filter(project=project, kind=Job.Kind.REFILL).first(),
        is_busy=jobs.active().filter(project=project, kind__in=WATCHERS_JOBS).exists(),
        final_job=jobs.latest(project, Job.Kind.MIXED),
        **standing.watchers_path(project),
    )


@action(Role.OWNER)
def train_similarity(request: Request, project: Project) -> None:
    learning.train_similarity(
        project=project, user=request.user, **inputs.checked(inputs.Similarity, request.POST)
    )


@action(Role.OWNER)
def queue_lookalikes(request: Request, project: Project) -> None:
    projects.update(project=project, user=request.user, strategy=Strategy.WATCHERS)


@action(Role.OWNER)
def train_final(request: Request, project: Project) -> None:
    learning.train_mixed(project=project, user=request.user, **inputs.checked(inputs.Preset, request.POST))
