"""The guided path through labelling what reads like the Economy Watchers survey."""

from django.http import HttpResponse

from annotator import inputs
from annotator.models import Job, Project, Role, Strategy
from annotator.services.learning import schedule
from annotator.services.learning.reports import final_extractor, watchers_path
from annotator.services.projects.settings import update_project
from annotator.views.base import Request, action, page, show

WATCHERS_JOBS = (Job.Kind.IMPORT, Job.Kind.SIMILARITY, Job.Kind.REFILL, Job.Kind.MIXED)


@page(Role.OWNER)
def watchers(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "learning/watchers.html",
        project,
        similarity_job=project.job_set.newest(Job.Kind.SIMILARITY),
        ranking_job=project.job_set.active().filter(kind=Job.Kind.REFILL).first(),
        is_busy=project.job_set.active().filter(kind__in=WATCHERS_JOBS).exists(),
        final_job=project.job_set.newest(Job.Kind.MIXED),
        extractor=final_extractor(project),
        **watchers_path(project, request.user),
    )


@action(Role.OWNER)
def train_similarity(request: Request, project: Project) -> None:
    schedule.train_similarity(
        project=project, user=request.user, **inputs.checked(inputs.Similarity, request.POST)
    )


@action(Role.OWNER)
def queue_lookalikes(request: Request, project: Project) -> None:
    update_project(project=project, user=request.user, strategy=Strategy.WATCHERS)


@action(Role.OWNER)
def train_final(request: Request, project: Project) -> None:
    schedule.train_mixed(project=project, user=request.user, **inputs.checked(inputs.Preset, request.POST))
