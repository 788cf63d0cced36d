"""A worker takes seconds to load its first model. When bulk work is near, idle workers do that beforehand."""

from annotator.models import Job, TrainedModel
from annotator.services import jobs, model_store

TASK_NAME = "youin.warm_up"
BULK = 10_000  # Sentences. For fewer, it is not worth every worker's memory.


def call_workers(job: Job, sentences: int) -> None:
    if sentences >= BULK:
        others = jobs.live_workers().filter(lane__in={Job.Lane.SCORING, Job.Lane.SHARDS} - {job.lane})
        for lane in others.values_list("lane", flat=True):
            jobs.nudge(TASK_NAME, job.pk, lane)


def warm_up(job_id: int) -> None:
    for record in TrainedModel.objects.filter(pk__in=Job.objects.filter(pk=job_id).values("project__model")):
        model_store.load(record)
