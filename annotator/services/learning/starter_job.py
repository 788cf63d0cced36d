"""The job that gives a project the starter that this Youin ships."""

from annotator.services.jobs.payloads import TrainResult
from annotator.services.jobs.runner import Run
from annotator.services.learning import model_store, promotion, schedule, starters
from annotator.services.results import consensus


def adopt(run: Run[None, TrainResult]) -> None:
    """It joins the project's models like any other, so it displaces neither a pin nor a better model."""
    project = run.project
    if not starters.has_newer(project):  # It was asked for again while the first job ran.
        run.finish({"model": starters.current(project).pk})
        return
    record = starters.shipped(project)
    record.user = run.job.user
    handover = promotion.check(record, model_store.load(record), consensus.split_labels(project).validation)
    can_retrain = schedule.has_two_kinds(project)
    with run.writing():
        model_store.register(record)
        promotion.settle(record, handover)
        if can_retrain:
            schedule.retrain(project=project, user=run.job.user)
        run.finish({"model": record.pk})
